//! The Model Context Protocol server, which lets a coding agent ask about clones: [`serve`].

mod answer;
mod live;
mod questions;

use std::path::PathBuf;

use anyhow::Result;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{Json, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::workspace::Overrides;
use answer::Answer;
use live::{LiveIndex, Workspace};

/// Serves a canonical folder over standard input and output, until the client leaves.
pub fn serve(folder: PathBuf, overrides: Overrides) -> Result<()> {
    let server = Server { index: LiveIndex::start(folder, overrides)? };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let served = runtime.block_on(async {
        server.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(())
    });
    // A read of standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    served
}

struct Server {
    index: LiveIndex,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Snippet {
    /// Java source: one or more methods, a class, or a run of statements.
    code: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct File {
    /// A Java file, absolute or relative to the project's folder.
    path: PathBuf,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Changes {
    /// Only in this file or folder, absolute or relative to the project's folder.
    #[serde(default)]
    path: PathBuf,
    /// A git revision, such as "origin/main", to include the commits since HEAD left it.
    #[serde(default = "head")]
    since: String,
}

fn head() -> String {
    "HEAD".to_owned()
}

type Reply = Result<Json<Answer>, String>;

#[tool_router]
impl Server {
    /// Does something like this Java code exist in the project already? Ask with a draft of a method
    /// before adding it. Finds exact, renamed and edited copies, and gives the source of the best.
    /// It compares code, so a name or a description alone finds nothing.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn find_similar(&self, Parameters(Snippet { code }): Parameters<Snippet>) -> Reply {
        self.ask(move |workspace| workspace.similar_to(&code)).await
    }

    /// Lists the methods and blocks of a Java file that have copies, in it or elsewhere in the project.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn clones_in_file(&self, Parameters(File { path }): Parameters<File>) -> Reply {
        self.ask(move |workspace| workspace.clones_in_file(&path)).await
    }

    /// Lists the duplication that uncommitted work adds: staged, unstaged and untracked. Clones that
    /// were there before are left out. Ask after editing Java, and before committing.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn clones_in_changes(&self, Parameters(Changes { path, since }): Parameters<Changes>) -> Reply {
        self.ask(move |workspace| workspace.clones_in_changes(&path, &since)).await
    }
}

impl Server {
    async fn ask(&self, question: impl FnOnce(&mut Workspace) -> Result<Answer> + Send + 'static) -> Reply {
        self.index.ask(question).await.map(Json).map_err(|error| format!("{error:#}"))
    }
}

#[tool_handler(
    name = "twinlens",
    instructions = "Finds duplicated Java code in this project. Before writing a method, ask find_similar with a \
                    draft, and reuse what exists. After editing, ask clones_in_changes. Answers follow the files on disk."
)]
impl ServerHandler for Server {}
