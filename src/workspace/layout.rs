//! What a file's place in the project says about it.
//!
//! Only the folders above the package make a file a test or generated, so a package called `test` or `build`
//! is source.

use std::path::Path;

use crate::java::has_word;

const SAMPLES: &str = "sample samples example examples demo demos benchmark benchmarks test tests";

pub(super) struct Layout {
    pub test: bool,
    pub generated: bool,
    pub sample: bool,
    pub module: u64,
}

/// `path` lies under `root`, and holds the package `package`.
pub(super) fn classify(root: &Path, path: &Path, package: &str) -> Layout {
    let mut folders: Vec<&str> =
        path.parent().into_iter().flatten().map(|name| name.to_str().unwrap_or_default()).collect();
    for name in package.rsplit('.') {
        if folders.pop_if(|last| *last == name).is_none() {
            break;
        }
    }
    // A root may be a source set itself, such as `src/test/java`. Nothing else above it counts.
    let above = if path.starts_with(root) { root.iter().count().min(folders.len()) } else { folders.len() };
    let source = folders.iter().rposition(|&name| name == "src").filter(|&at| at + 3 >= above);
    let (module, source_set) = folders.split_at(source.unwrap_or(folders.len()));
    let inside = &folders[above..];
    let test = source_set.iter().any(|&name| is_test_folder(name) || name == "it" || name.ends_with("Test"))
        || source_set.get(1) != Some(&"main") && inside.iter().any(|name| is_test_folder(name));
    let after_source = inside.rsplit(|&name| name == "src").next().unwrap_or_default();
    let generated =
        inside.iter().any(|&name| name.starts_with("generated") || matches!(name, "src-gen" | "gen-src"))
            || source.is_none_or(|at| at < above)
                && after_source.iter().any(|&name| matches!(name, "target" | "build"));
    let module = module.strip_suffix(&["java"]).or(module.strip_suffix(&["test"])).unwrap_or(module);
    let sample = has_word(package, SAMPLES) || inside.iter().any(|name| has_word(name, SAMPLES));
    Layout { test, generated, sample, module: xxhash_rust::xxh3::xxh3_64(module.join("/").as_bytes()) }
}

fn is_test_folder(name: &str) -> bool {
    matches!(name, "test" | "tests" | "testcases" | "testFixtures" | "javatests")
}
