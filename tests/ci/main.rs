//! Tests of what CI uses, through the real binary and in real git repositories.

mod baseline_file;
#[allow(dead_code, reason = "shared with the tests of detection")]
#[path = "../core/fixtures.rs"]
mod fixtures;
mod formats;
mod git;
mod mishaps;
mod promises;
mod repository;
mod since;
