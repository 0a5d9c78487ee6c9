//! `twinlens train` and `eval` in the Toma paper's configuration.

use serde_json::{Value, json};
use twinlens::clones::Model;
use twinlens::forest::{self, Parameters};
use twinlens::java;
use twinlens::similarity::{FEATURE_NAMES, TOKEN_FEATURE_NAMES, TomaMeasures};

use crate::fixtures::*;

/// The same token types, with other operators and calls.
fn other_tokens(method: &str) -> String {
    method
        .replace(" = ", " += ")
        .replace("isEmpty", "isOpen")
        .replace("append", "push")
        .replace("warn", "fail")
}

/// Pairs from three projects in which only a method's exact copy is its clone.
fn labelled(differently: fn(&str) -> String) -> Folder {
    let folder = Folder::new();
    let mut pairs = String::new();
    for (at, method) in [TOTAL, WRAP, FETCH].repeat(9).into_iter().enumerate() {
        for (label, other) in [("clone", method), ("different", &differently(method))] {
            let pair = json!({"project": format!("{}", at / 9), "label": label, "a": {"code": method}, "b": {"code": other}});
            pairs += &format!("{pair}\n");
        }
    }
    folder.write("pairs.jsonl", pairs);
    folder
}

fn trained(folder: &Folder, flags: &str) -> Model {
    assert_eq!(folder.run(&format!("train pairs.jsonl -o toma.forest {flags}")).status, 0);
    Model::from_bytes(&std::fs::read(folder.path().join("toma.forest")).unwrap()).unwrap()
}

fn f1(folder: &Folder, flags: &str) -> f64 {
    let ran = folder.run(&format!("eval pairs.jsonl {flags}"));
    serde_json::from_str::<Value>(&ran.out).unwrap()["all"]["f1"].as_f64().unwrap()
}

#[test]
fn the_papers_forest_has_its_six_features_and_a_hundred_trees() {
    let folder = labelled(|method| method.replacen(';', "; audit.record(this);", 1));
    let model = trained(&folder, "--preset toma");
    assert_eq!(model.forest().features(), &FEATURE_NAMES[..6]);
    assert_eq!(model.forest().tree_count(), 100);
    assert_eq!(f1(&folder, "--model toma.forest"), 1.0);
    assert_eq!(trained(&folder, "--preset toma --trees 7").forest().tree_count(), 7);
}

#[test]
fn tokens_tell_apart_what_their_types_cannot() {
    let folder = labelled(other_tokens);
    assert!(f1(&folder, "--cross-validate --preset toma --threshold 0.4") < 0.7);
    assert_eq!(f1(&folder, "--cross-validate --preset toma-tokens --threshold 0.4"), 1.0);
    assert_eq!(trained(&folder, "--preset toma-tokens").forest().features(), TOKEN_FEATURE_NAMES);
    folder.write("src/A.java", class("A", TOTAL));
    for (other, is_clone) in [(TOTAL.replace("sum", "amount"), true), (other_tokens(TOTAL), false)] {
        folder.write("src/B.java", class("B", &other));
        assert_eq!(folder.json("compare src/A.java src/B.java --model toma.forest")["clone"], is_clone);
        assert_eq!(folder.reported("scan --model toma.forest").len(), if is_clone { 2 } else { 0 });
    }
}

#[test]
fn the_measures_on_tokens_blank_variables_and_keep_calls_and_literals() {
    let code = |text: &str| java::parse(text, 0).unwrap().methods.remove(0).code;
    let (a, b) = (code("int f() { return g(x) + 1; }"), code("int f() { return h(y) + 2; }"));
    let measures = TomaMeasures::of_tokens([&a, &b]);
    assert_eq!((measures.levenshtein_distance, measures.jaccard), (2.0, 12.0 / 16.0));
    assert_eq!(measures, TomaMeasures::of_tokens([&b, &a]));
}

#[test]
fn importance_goes_to_the_feature_that_decides() {
    let rows: Vec<Vec<f32>> = (0..400).map(|at| vec![(at * 37 % 101) as f32, at as f32]).collect();
    let labels: Vec<bool> = (0..400).map(|at| at >= 200).collect();
    let parameters = Parameters { trees: 20, max_depth: 32, min_leaf: 1, seed: 1 };
    let importances = forest::train(&["noise", "signal"], &rows, &labels, parameters).unwrap().importances;
    assert!(importances[1] > 0.9 && (importances.iter().sum::<f64>() - 1.0).abs() < 1e-6, "{importances:?}");
}
