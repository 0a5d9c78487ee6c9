//! `compare --model astnn`, `train-astnn` and `eval-astnn`, through the real binary.

use serde_json::{Value, json};

use crate::fixtures::{FETCH, Folder, WRAP, class};
use crate::jobs::*;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("A.java", format!("class A {{\n{}\n{}\n}}", GCD[0], SUM[0]));
    folder.write("B.java", format!("class B {{\n{}\n{}\n}}", SUM[1], GCD[1]));
    folder.write("C.java", class("C", LINES[0]));
    folder.write("groups.jsonl", groups());
    folder
}

#[test]
fn compares_methods() {
    let folder = folder();
    let same = folder.json("compare A.java:2 B.java:3 --model astnn");
    assert!(same["clone"] == true && same["score"].as_f64() > Some(0.5), "{same}");
    assert_eq!(same["pairs"][0]["distance"], same["distance"]);
    let other = folder.json("compare A.java:2 C.java --model astnn");
    assert!(other["clone"] == false && other["score"].as_f64() < Some(0.5), "{other}");
    let text = folder.run("compare A.java:2 A.java:2 --model astnn").out;
    assert!(text.starts_with("Clone: score 1.00; distance 0.00, threshold"), "{text}");
}

#[test]
fn compares_files_and_pairs_their_methods() {
    let answer = folder().json("compare A.java B.java --model astnn");
    let names = |pair: &Value| json!([pair["a"]["name"], pair["b"]["name"]]).to_string();
    let mut pairs: Vec<_> = answer["pairs"].as_array().unwrap().iter().map(names).collect();
    pairs.sort();
    assert_eq!(answer["clone"], true);
    assert_eq!(
        pairs,
        [r#"["A.gcd(int, int)","B.divisor(int, int)"]"#, r#"["A.sum(int[])","B.total(int[])"]"#]
    );
}

#[test]
fn long_files_are_compared_method_by_method() {
    let folder = folder();
    let long = |methods: &[&str]| class("Long", &methods.concat().repeat(8));
    folder.write("One.java", long(&[GCD[0], SUM[0], LINES[0]]));
    folder.write("Same.java", long(&[LINES[1], SUM[1], GCD[1]]));
    folder.write("Other.java", long(&[WRAP, FETCH]));
    for (other, is_clone) in [("Same", true), ("Other", false), ("C", true)] {
        let answer = folder.json(&format!("compare One.java {other}.java --model astnn"));
        assert!(
            answer["by_method"] == true && answer["clone"] == is_clone,
            "{other}: {}",
            answer["distance"]
        );
    }
    assert_eq!(folder.json("compare A.java B.java --model astnn")["by_method"], false);
}

#[test]
fn the_threshold_and_the_margin_are_distances() {
    let answer = folder().json("compare A.java C.java --model astnn --threshold 1.9 --margin 2");
    assert_eq!(
        [&answer["clone"], &answer["threshold"], &answer["margin"]],
        [&json!(true), &json!(1.9), &json!(2.0)]
    );
}

#[test]
fn trains_resumes_and_uses_a_network() {
    let folder = folder();
    let train = "train-astnn groups.jsonl --validation groups.jsonl -o own --checkpoint state --steps 20 \
                 --report-every 10 --statement-width 16 --state-width 8 --embedding-width 8";
    let first = folder.run(train);
    assert!(
        first.status == 0 && first.err.contains("Step 10/20") && first.err.contains("MAP@R"),
        "{}",
        first.err
    );
    let model = std::fs::read(folder.path().join("own")).unwrap();
    assert!(folder.run(train).err.starts_with("Resuming after step 20"));
    assert!(model == std::fs::read(folder.path().join("own")).unwrap());
    let figures: Value =
        serde_json::from_str(&folder.run("eval-astnn groups.jsonl --model own").out).unwrap();
    assert_eq!(figures["retrieval"], json!({"queries": 6, "map_at_r": 1.0, "precision_at_1": 1.0}));
    let distance =
        |model| folder.json(&format!("compare A.java C.java --model {model}"))["distance"].as_f64().unwrap();
    assert_ne!(distance("own"), distance("astnn"));
}

#[test]
fn bad_input_gets_a_clear_error() {
    let folder = folder();
    folder.write("bad.jsonl", groups() + "{\"group\": 1}\n");
    folder.write("one.jsonl", groups().lines().next().unwrap());
    folder.write("cut", "twinlens astnn model\n");
    for (arguments, error) in [
        ("compare A.java B.java --model astnn --threshold 3", "the threshold is a distance"),
        ("compare A.java B.java --margin 1", "--margin needs --model astnn"),
        ("compare A.java B.java --model cut", "cut: the file is truncated or damaged"),
        ("train-astnn bad.jsonl -o own", "bad.jsonl: line 7: missing field `code`"),
        ("train-astnn one.jsonl -o own", "at least two groups"),
        ("train-astnn groups.jsonl -o own --state-width 0", "width must be from 1"),
        ("train-astnn groups.jsonl -o own --checkpoint cut", "cut: not a twinlens astnn checkpoint"),
    ] {
        let ran = folder.run(arguments);
        assert!(ran.status == 2 && ran.err.contains(error), "{arguments}: {}", ran.err);
    }
}
