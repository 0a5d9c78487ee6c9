//! `twinlens train` and `eval` on a team's own pairs, and the model file.

use serde_json::{Value, json};

use crate::fixtures::*;

/// Pairs from a team that calls only exact copies clones, trained into `team.forest`.
fn trained() -> Folder {
    let folder = Folder::with_clone();
    let mut pairs = String::new();
    for method in [TOTAL, WRAP, FETCH].repeat(10) {
        let edited = method.replacen(';', "; audit.record(this);", 1);
        for (label, other) in [("clone", method), ("different", &edited)] {
            pairs += &format!("{}\n", json!({"label": label, "a": {"code": method}, "b": {"code": other}}));
        }
    }
    pairs += &json!({"label": "different", "a": {"path": "src/A.java", "start": 2}, "b": {"path": "src/B.java", "start": 2}}).to_string();
    folder.write("pairs.jsonl", pairs);
    assert_eq!(folder.run("train pairs.jsonl -o team.forest").status, 0);
    folder
}

#[test]
fn a_trained_model_gives_the_teams_verdicts() {
    let folder = trained();
    let f1 = |arguments| {
        serde_json::from_str::<Value>(&folder.run(arguments).out).unwrap()["all"]["f1"].as_f64().unwrap()
    };
    assert_eq!(f1("eval pairs.jsonl --model team.forest"), 1.0);
    assert!(f1("eval pairs.jsonl") < 0.7);
    assert_eq!((folder.reported("scan").len(), folder.reported("scan --model team.forest").len()), (2, 0));
}

#[test]
fn training_gives_the_same_bytes_on_any_number_of_threads() {
    let folder = trained();
    assert!(
        folder
            .command("train pairs.jsonl -o again.forest")
            .env("RAYON_NUM_THREADS", "1")
            .output()
            .unwrap()
            .status
            .success()
    );
    let [first, again] =
        ["team.forest", "again.forest"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
    assert_eq!(first, again);
}

#[test]
fn a_damaged_or_foreign_model_is_a_clear_error() {
    let folder = trained();
    let model = std::fs::read(folder.path().join("team.forest")).unwrap();
    let changed = |at: usize| [&model[..at], &[model[at] + 1], &model[at + 1..]].concat();
    for (bytes, message) in [
        (model[..model.len() / 2].to_vec(), "truncated or damaged"),
        (changed(40), "truncated or damaged"),
        (changed(16), "needs a newer twinlens"),
        (b"PK\x03\x04".to_vec(), "not a twinlens forest model"),
    ] {
        folder.write("bad.forest", bytes);
        let ran = folder.run("scan --model bad.forest");
        assert!(ran.status == 2 && ran.err.contains(message), "{}", ran.err);
    }
}

#[test]
fn a_bad_pair_is_named_by_its_line() {
    let folder = Folder::with_clone();
    folder.write(
        "pairs.jsonl",
        "\n{\"label\": \"clone\", \"a\": {\"path\": \"src/A.java\", \"start\": 99}, \"b\": {}}",
    );
    let ran = folder.run("train pairs.jsonl -o team.forest");
    assert!(ran.status == 2 && ran.err.contains("pairs.jsonl:2: no method at"), "{}", ran.err);
}
