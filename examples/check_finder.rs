//! Compares the method finder with tree-sitter, byte for byte and in time, on folders of Java:
//! `cargo run --release --example check_finder -- FOLDER...`
//!
//! With `--list` first, it prints the path and the lines of each body instead, as JSON.

#[path = "../tests/core/oracle.rs"]
mod oracle;

use std::time::{Duration, Instant};

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}

fn main() -> anyhow::Result<()> {
    let (mut methods, mut rejected, mut differing) = (0, 0, 0);
    let (mut ours, mut theirs) = (Duration::ZERO, Duration::ZERO);
    let mut folders = std::env::args().skip(1).peekable();
    let list = folders.next_if_eq("--list").is_some();
    for entry in folders.flat_map(ignore::Walk::new) {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "java") || !path.is_file() {
            continue;
        }
        let text = String::from_utf8_lossy_owned(std::fs::read(&path)?);
        if list {
            for method in twinlens::java::parse(&text, 0)?.methods {
                println!("{}", serde_json::json!([path, method.line_of(0), method.lines.end]));
            }
            continue;
        }
        let found = timed(&mut ours, || oracle::twinlens_methods(&text));
        let Some(expected) = timed(&mut theirs, || oracle::tree_sitter_methods(&text)) else {
            rejected += 1;
            continue;
        };
        methods += expected.len();
        if found != expected {
            differing += 1;
            let odd = expected.iter().chain(&found).find(|at| !found.contains(at) || !expected.contains(at));
            let line = odd.map_or(0, |odd| text[..odd.start as usize].matches('\n').count() + 1);
            println!("{}:{line}", path.display());
        }
    }
    eprintln!("{methods} methods; {differing} files differ; tree-sitter rejects {rejected} files");
    eprintln!("twinlens {ours:.2?}, tree-sitter {theirs:.2?}");
    anyhow::ensure!(differing == 0, "the finders disagree");
    Ok(())
}
