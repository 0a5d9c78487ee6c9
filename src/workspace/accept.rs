//! Adds an accepted group to `twinlens.toml`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Project, SETTINGS_FILE, Settings, replace_file, settings_bytes};
use crate::java::line_ending;

impl Project {
    /// Appends an `[[accept]]` table of methods, each PATH#NAME, and returns the file's path.
    /// What the file holds already stays as it is.
    pub fn accept(&self, methods: &[String]) -> Result<PathBuf> {
        let path = self.root.join(SETTINGS_FILE);
        let mut text = String::from_utf8(settings_bytes(&path)?)
            .with_context(|| format!("{} is not in UTF-8", path.display()))?;
        let gap = match text.chars().next_back() {
            None => "",
            Some('\n') => "\n",
            Some(_) => "\n\n",
        };
        let list: String =
            methods.iter().map(|method| format!("    {},\n", toml::Value::from(&**method))).collect();
        let table = format!("{gap}[[accept]]\nreason = \"Meant to be alike\"\nmethods = [\n{list}]\n");
        text += &table.replace('\n', line_ending(&text));
        Settings::parse(text.trim_start_matches('\u{feff}')).with_context(|| {
            format!("{} would not be valid with another [[accept]] table", path.display())
        })?;
        replace_file(&path, |file| Ok(file.write_all(text.as_bytes())?))?;
        Ok(path)
    }
}
