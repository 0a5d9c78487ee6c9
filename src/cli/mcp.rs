//! `twinlens mcp`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::load::{canonical, from_working_directory};
use crate::workspace::Overrides;

#[derive(clap::Args)]
pub struct Mcp {
    /// The project's folder.
    #[arg(value_name = "FOLDER", default_value = ".")]
    folder: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

impl Mcp {
    pub fn run(self) -> Result<()> {
        let folder = canonical(&self.folder)?;
        ensure!(folder.is_dir(), "{} is not a folder", self.folder.display());
        crate::mcp::serve(folder, from_working_directory(&self.overrides)?)
    }
}
