//! Tests of the Siamese ASTNN: its trees, the built-in network, training, and the commands.

mod commands;
mod embedding;
#[allow(dead_code)]
#[path = "../core/fixtures.rs"]
mod fixtures;
mod jobs;
mod training;
mod trees;
