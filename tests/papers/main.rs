//! Tests of `submissions`, `serve` and the Toma paper's configuration, through the real binary.

#[expect(dead_code, reason = "the core tests use the rest")]
#[path = "../core/fixtures.rs"]
mod fixtures;
mod serve;
mod submissions;
mod toma;
