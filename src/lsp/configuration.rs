//! The editor's settings, and putting them and those of `twinlens.toml` into effect.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use lsp_server::{RequestId, Response};
use serde_json::{Map, Value, json};

use super::past::Historian;
use super::server::{Event, Server};
use super::status::Topic;
use crate::workspace::{Mirror, Overrides, Roots, Settings};

const SECTION: &str = "twinlens";

#[derive(Default)]
pub struct Configuration {
    initial: Value,
    section: Value,
    /// The request for the section that is under way.
    awaited: Option<RequestId>,
    last_good: Overrides,
}

impl Configuration {
    /// The options may hold the settings directly, or under the section's name.
    pub fn new(options: &Value) -> Configuration {
        Configuration { initial: options.get(SECTION).unwrap_or(options).clone(), ..Configuration::default() }
    }

    /// The section wins over the initialisation options, and null sets nothing.
    pub fn overrides(&self) -> Result<Overrides> {
        let all = [&self.initial, &self.section].into_iter().filter_map(Value::as_object).flatten();
        let set: Map<_, _> = all
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        // One by one first, since serde does not name the field that it rejects.
        for (key, value) in &set {
            serde_json::from_value::<Overrides>(json!({key: value}))
                .with_context(|| format!("the editor's setting `{key}`"))?;
            // A client may keep keys and tables of its own here, such as `server.path`.
            if !value.is_object() {
                Settings::check_spelling(key).context("in the editor")?;
            }
        }
        Ok(serde_json::from_value(set.into())?)
    }

    /// Reads the settings for some folders. Bad ones give way to the last good ones, and are named.
    pub fn roots(
        &mut self,
        folders: &[PathBuf],
        previous: Option<&Roots>,
    ) -> Result<(Arc<Roots>, Option<String>)> {
        let editor_problem = self.overrides().map(|overrides| self.last_good = overrides).err();
        let (roots, problem) = Roots::open(folders, &self.last_good, previous)?;
        let problem =
            editor_problem.or(problem).map(|error| format!("The last good settings stay in use: {error:#}"));
        Ok((Arc::new(roots), problem))
    }
}

impl Server {
    pub(super) fn subscribe_to_configuration(&mut self) {
        if self.client.capabilities.registers_configuration {
            let registration = json!({
                "id": SECTION,
                "method": "workspace/didChangeConfiguration",
                "registerOptions": {"section": SECTION},
            });
            self.client.request("client/registerCapability", json!({"registrations": [registration]}));
        }
        self.ask_for_configuration();
    }

    /// Some editors send the settings along, and others only say that there are new ones.
    pub(super) fn configuration_changed(&mut self, settings: &Value) {
        match settings.get(SECTION) {
            Some(section) => self.set_section(section),
            None => self.ask_for_configuration(),
        }
    }

    fn ask_for_configuration(&mut self) {
        if self.client.capabilities.gives_configuration {
            let id = self.client.request("workspace/configuration", json!({"items": [{"section": SECTION}]}));
            self.configuration.awaited = Some(id);
        }
    }

    pub(super) fn receive_configuration(&mut self, response: Response) {
        if self.configuration.awaited == Some(response.id)
            && let Ok(sections) = response.response_result
        {
            self.set_section(&sections[0]);
        }
    }

    fn set_section(&mut self, section: &Value) {
        self.configuration.awaited = None;
        if self.configuration.section != *section {
            self.configuration.section = section.clone();
            self.configure();
        }
    }

    /// Reads the settings and ignore rules again, and the whole workspace if they call for it.
    pub(super) fn configure(&mut self) {
        let problem = self.try_configure().unwrap_or_else(|error| Some(format!("{error:#}")));
        self.status.set_problem(Topic::Settings, problem);
    }

    fn try_configure(&mut self) -> Result<Option<String>> {
        let folders: Vec<PathBuf> = self.folders.iter().map(|folder| folder.path.clone()).collect();
        let (roots, problem) = self.configuration.roots(&folders, Some(self.analysis.roots()))?;
        if self.mirror.is_none() || !roots.reads_like(self.analysis.roots()) {
            let (events, generation) = (self.events.clone(), self.generation + 1);
            let report = move |update| _ = events.send(Event::Disk(generation, update));
            self.mirror = Some(Mirror::start(Arc::clone(&roots), report)?);
            (self.generation, self.indexing) = (generation, true);
            self.status.begin_indexing();
        }
        match &self.historian {
            Some(historian) => historian.configure(Arc::clone(&roots)),
            None => {
                let events = self.events.clone();
                let historian =
                    Historian::start(Arc::clone(&roots), move |news| _ = events.send(Event::Past(news)))?;
                self.documents.values().for_each(|document| historian.open(document.path.clone()));
                self.historian = Some(historian);
            }
        }
        self.analysis.set_roots(roots);
        self.reread_documents();
        Ok(problem)
    }
}
