//! twinlens finds duplicated Java methods. `docs/architecture.md` says what each module is for.

pub mod astnn;
pub mod cli;
pub mod clones;
pub mod forest;
pub mod fragments;
pub mod index;
pub mod java;
pub mod labels;
pub mod lsp;
pub mod mcp;
pub mod report;
pub mod similarity;
pub mod submissions;
pub mod web;
pub mod workspace;
