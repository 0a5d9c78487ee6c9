//! `twinlens serve`.

use anstream::eprintln;
use anyhow::Result;

use super::load::{canonical, open_project};
use super::output::write_plain;
use crate::web::Server;
use crate::workspace::Overrides;

#[derive(clap::Args)]
pub struct Serve {
    /// The port on 127.0.0.1, or 0 for any that is free.
    #[arg(long, value_name = "N", default_value_t = 7341)]
    port: u16,
    /// A forest made by `twinlens train`, in place of the built-in one.
    #[arg(long, value_name = "FILE")]
    model: Option<String>,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let overrides = Overrides { model: self.model, ..Overrides::default() };
        let server = Server::bind(self.port, &open_project(&canonical(".".as_ref())?, &overrides)?)?;
        write_plain(|out| Ok(writeln!(out, "{}", server.url())?))?;
        eprintln!("Open that address in a browser on this machine. Ctrl+C stops the server.");
        server.run()
    }
}
