//! The command line: [`run`].

mod astnn;
mod compare;
mod formats;
mod history;
mod known;
mod load;
mod lsp;
mod manual;
mod mcp;
mod output;
mod scan;
mod serve;
mod submissions;
mod train;

use std::process::ExitCode;

use anstream::eprintln;
use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::report::printable;
use crate::workspace::Settings;

/// Finds duplicated Java methods as you type, on the command line and in CI.
#[derive(Parser)]
#[command(version, name = "twinlens")]
enum Command {
    /// Serve an editor over the Language Server Protocol.
    Lsp(lsp::Lsp),
    /// Serve a coding agent over the Model Context Protocol.
    Mcp(mcp::Mcp),
    /// List the clones in files and folders.
    Scan(scan::Scan),
    /// Give the verdict on two methods or files, and show how they differ.
    Compare(compare::Compare),
    /// Rank the submissions of a class by how likely they are to be copied from each other.
    Submissions(submissions::Submissions),
    /// Serve a page, on this machine only, that compares two files with both models.
    Serve(serve::Serve),
    /// Train a model on labelled pairs.
    Train(train::Train),
    /// Measure a model's precision and recall on labelled pairs.
    Eval(train::Eval),
    /// Train a Siamese ASTNN on groups of texts that do the same job.
    TrainAstnn(astnn::Train),
    /// Measure how well a Siamese ASTNN finds texts that do the same job.
    EvalAstnn(astnn::Eval),
    /// Print the JSON schema of twinlens.toml.
    Schema,
    /// Print a shell's completion script.
    Completions {
        /// The shell to complete in.
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff.
    Man,
}

/// How a command ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    Findings = 1,
    Error = 2,
}

pub fn run() -> ExitCode {
    let status = dispatch(Command::parse()).unwrap_or_else(|error| {
        eprintln!("twinlens: {}", printable(&format!("{error:#}")));
        Status::Error
    });
    ExitCode::from(status as u8)
}

fn dispatch(command: Command) -> Result<Status> {
    match command {
        Command::Lsp(lsp) => lsp.run(),
        Command::Mcp(mcp) => mcp.run()?,
        Command::Completions { shell } => manual::completions(shell, Command::command())?,
        Command::Man => manual::man(Command::command())?,
        Command::Scan(scan) => return scan.run(),
        Command::Compare(compare) => compare.run()?,
        Command::Submissions(submissions) => return submissions.run(),
        Command::Serve(serve) => serve.run()?,
        Command::Train(train) => train.run()?,
        Command::Eval(eval) => eval.run()?,
        Command::TrainAstnn(train) => train.run()?,
        Command::EvalAstnn(eval) => eval.run()?,
        Command::Schema => {
            output::write_plain(|out| Ok(writeln!(out, "{:#}", Settings::json_schema().as_value())?))?
        }
    }
    Ok(Status::Done)
}
