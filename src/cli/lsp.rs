//! `twinlens lsp`.

#[derive(clap::Args)]
pub struct Lsp {
    /// Talk over standard input and output. That is the only way, but some editors pass this flag.
    #[arg(long)]
    stdio: bool,
}

impl Lsp {
    /// The exit status is the protocol's, not that of the other commands.
    pub fn run(self) -> ! {
        std::process::exit(crate::lsp::serve())
    }
}
