//! The diagnostics that a fresh scan calls for, and those an editor shows, in one form.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::editor::{Editor, uri};

/// What is flagged in one file, in its order.
#[derive(Clone, Debug, Default)]
pub struct Flagged {
    /// The lines that the name lies in, and the twins with their files and similarity.
    methods: Vec<(u64, u64, Vec<String>)>,
    /// First lines.
    pub blocks: Vec<u64>,
}

/// Scans `folder`. The files are named by the URIs that they would have under `root`.
pub fn scan(binary: &Path, folder: &Path, root: &Path) -> BTreeMap<String, Flagged> {
    let output =
        Command::new(binary).args(["scan", ".", "--format", "json"]).current_dir(folder).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).expect("a report");
    let uri_of = |place: &Value| uri(&root.join(place["path"].as_str().unwrap()));
    let line = |place: &Value, key: &str| place[key].as_u64().unwrap();
    let mut files: BTreeMap<String, Flagged> = BTreeMap::new();
    for method in items(&report["methods"]).filter(|method| method["diagnostic"] == true) {
        let twins = items(&method["twins"]).map(|twin| {
            let other = &report["methods"][twin["id"].as_u64().unwrap() as usize];
            let percent = (100.0 * twin["similarity"].as_f64().unwrap()).round();
            format!("{} {}, {percent}% similar", uri_of(other), other["name"].as_str().unwrap())
        });
        let flagged = (line(method, "start_line"), line(method, "end_line"), twins.collect());
        files.entry(uri_of(method)).or_default().methods.push(flagged);
    }
    let places = items(&report["fragments"]).flat_map(|fragment| items(&fragment["places"]));
    for place in places.filter(|place| place["diagnostic"] == true) {
        files.entry(uri_of(place)).or_default().blocks.push(line(place, "start_line"));
    }
    files.values_mut().for_each(|file| file.blocks.sort_unstable());
    files
}

/// How the diagnostics of each open file differ from those of a scan.
pub fn disagreements(editor: &Editor, scan: &BTreeMap<String, Flagged>) -> Vec<String> {
    let disagreement = |uri: &String| {
        let shown = shown(editor.diagnostics.get(uri).map_or(&[], Vec::as_slice));
        let wanted = scan.get(uri).cloned().unwrap_or_default();
        let agrees = shown.blocks == wanted.blocks
            && shown.methods.len() == wanted.methods.len()
            && shown.methods.iter().all(|(line, _, twins)| {
                wanted
                    .methods
                    .iter()
                    .any(|(start, end, wanted)| (start..=end).contains(&line) && twins == wanted)
            });
        (!agrees).then(|| format!("{uri}\n  shown {shown:?}\n  scan  {wanted:?}"))
    };
    editor.buffers.keys().filter_map(disagreement).collect()
}

fn shown(diagnostics: &[Value]) -> Flagged {
    let mut flagged = Flagged::default();
    for diagnostic in diagnostics {
        let line = diagnostic["range"]["start"]["line"].as_u64().unwrap() + 1;
        let twin = |twin: &Value| {
            format!("{} {}", twin["location"]["uri"].as_str().unwrap(), twin["message"].as_str().unwrap())
        };
        match diagnostic["code"].as_str().unwrap() {
            "clone" => flagged.methods.push((
                line,
                line,
                items(&diagnostic["relatedInformation"]).map(twin).collect(),
            )),
            "copied-block" => flagged.blocks.push(line),
            // Drift and the typing hint depend on what came before, which a plain scan does not know.
            _ => {}
        }
    }
    flagged
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().unwrap().iter()
}

/// Copies the regular files under a folder.
pub fn copy_tree(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (kind, target) = (entry.file_type().unwrap(), to.join(entry.file_name()));
        if kind.is_dir() {
            copy_tree(&entry.path(), &target);
        } else if kind.is_file() {
            std::fs::copy(entry.path(), target).unwrap();
        }
    }
}
