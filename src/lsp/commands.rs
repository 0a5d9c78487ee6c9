//! The commands behind lenses and code actions: how each is written, and the running of the server's own.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use gen_lsp_types::{
    Command, ExecuteCommandParams, Location, MessageType, Position, ShowDocumentParams, Uri,
};
use lsp_server::{ErrorCode, Response};
use serde_json::{Value, from_value, json};

use super::capabilities::Capabilities;
use super::client::{Answer, Failure};
use super::server::Server;
use super::view::{Side, View};
use super::{accept, convert};
use crate::java::Lines;
use crate::report::printable;

/// Run by an editor that lists them in its capabilities.
pub const SHOW_TWINS: &str = "twinlens.showTwins";
pub const COMPARE: &str = "twinlens.compare";
pub const SHOW_SAME_JOB: &str = "twinlens.showSameJob";

/// Answered once its search ends.
pub const FIND_SAME_JOB: &str = "twinlens.findSameJob";
const GO_TO_TWIN: &str = "twinlens.goToTwin";
const SHOW_DIFFERENCE: &str = "twinlens.showDifference";
const ACCEPT_GROUP: &str = "twinlens.acceptGroup";
pub const SERVER_COMMANDS: [&str; 4] = [GO_TO_TWIN, SHOW_DIFFERENCE, ACCEPT_GROUP, FIND_SAME_JOB];

/// Edits wait meanwhile. After this, the rest of two huge methods is shown as replaced.
const MAX_DIFFING: Duration = Duration::from_secs(1);

pub fn show_twins(title: String, uri: &Uri, position: Position, twins: &[Location]) -> Command {
    command(title, SHOW_TWINS, vec![json!(uri), json!(position), json!(twins)])
}

pub fn go_to_twin(title: String, twin: &Location) -> Command {
    command(title, GO_TO_TWIN, vec![json!(twin)])
}

pub fn compare(title: String, client: &Capabilities, sides: [&Side; 2]) -> Command {
    command(
        title,
        if client.compares { COMPARE } else { SHOW_DIFFERENCE },
        sides.map(|side| json!(side)).into(),
    )
}

pub fn accept_group(title: String, uri: &Uri, name: Position) -> Command {
    command(title, ACCEPT_GROUP, vec![json!(uri), json!(name)])
}

pub fn same_job(title: String, client: &Capabilities, uri: &Uri, position: Position) -> Command {
    let name = if client.shows_same_job { SHOW_SAME_JOB } else { FIND_SAME_JOB };
    command(title, name, vec![json!(uri), json!(position)])
}

fn command(title: String, name: &str, arguments: Vec<Value>) -> Command {
    Command { title, tooltip: None, command: name.to_owned(), arguments: Some(arguments) }
}

impl Server {
    pub(super) fn execute(&mut self, params: ExecuteCommandParams) -> Answer {
        let arguments = Value::from(params.arguments.unwrap_or_default());
        match &*params.command {
            GO_TO_TWIN => {
                let [twin]: [Location; 1] = from_value(arguments)?;
                self.show_document(twin.uri, twin.range.start);
            }
            SHOW_DIFFERENCE => self.show_difference(from_value(arguments)?)?,
            ACCEPT_GROUP => {
                let (uri, name) = from_value(arguments)?;
                self.accept_group(&uri, name)?;
            }
            other => return Err(Failure::new(ErrorCode::InvalidParams, format!("unknown command {other}"))),
        }
        Ok(Value::Null)
    }

    /// Asked of every editor, since Helix shows documents without declaring that it can.
    fn show_document(&mut self, uri: Uri, at: Position) {
        let path = convert::path_of(&uri).unwrap_or_default();
        let selection = Some(gen_lsp_types::Range { start: at, end: at });
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection };
        let id = self.client.request("window/showDocument", params);
        self.showing = Some((id, format!("{}:{}", path.display(), u64::from(at.line) + 1)));
    }

    /// Names the place that the editor would not show.
    pub(super) fn receive_shown(&mut self, response: &Response) {
        if let Some((_, place)) = self.showing.take_if(|(id, _)| *id == response.id)
            && !response.response_result.as_ref().is_ok_and(|result| result["success"] == true)
        {
            self.client.show(MessageType::Info, &format!("See {place}"));
        }
    }

    /// Opens a unified difference, from a temporary file that lasts as long as the server.
    fn show_difference(&mut self, sides: [Side; 2]) -> Result<()> {
        let [old, new] = [text_of(&self.view(), &sides[0])?, text_of(&self.view(), &sides[1])?];
        let [a, b] = sides.each_ref().map(|side| printable(&side.name));
        let changes = similar::TextDiff::configure().timeout(MAX_DIFFING).diff_lines(&old, &new);
        let mut text =
            changes.unified_diff().context_radius(old.len() + new.len()).header(&a, &b).to_string();
        if text.is_empty() {
            text = format!("--- {a}\n+++ {b}\n")
                + &old.lines().map(|line| format!(" {line}\n")).collect::<String>();
        }
        let folder = match &self.differences {
            Some(folder) => folder,
            None => self.differences.insert(tempfile::Builder::new().prefix("twinlens-").tempdir()?),
        };
        // Named by content, since an editor does not read a file again that it has open.
        let path = folder
            .path()
            .join(format!("twins-{:08x}.diff", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32));
        std::fs::write(&path, text).with_context(|| path.display().to_string())?;
        self.show_document(convert::uri_of(&path, &[]), Position::default());
        Ok(())
    }

    fn accept_group(&mut self, uri: &Uri, name: Position) -> Result<()> {
        if self.configuration.overrides().is_ok_and(|overrides| overrides.accept.is_some()) {
            return Err(anyhow!(
                "the editor's own `accept` setting hides that of twinlens.toml: remove it first"
            ));
        }
        self.refresh(uri);
        let done = accept::accept(&self.view().open_file(uri).context("the file is not open")?, name)?;
        self.client.show(MessageType::Info, &done);
        self.configure();
        Ok(())
    }
}

/// A side's lines, without the indentation of the first.
fn text_of(view: &View, side: &Side) -> Result<String> {
    let text = view.file_id(&side.uri).and_then(|file| view.analysis.text(file));
    let text = text.with_context(|| format!("the file of {} has changed", side.name))?;
    let (lines, span) = (Lines::new(&text), convert::lines_of(side.range));
    let first = lines.text(span.start);
    let indent = &first[..first.len() - first.trim_start().len()];
    let own = (span.start..=span.end.min(lines.count())).map(|number| lines.text(number));
    Ok(own.map(|line| format!("{}\n", line.trim_prefix(indent))).collect())
}
