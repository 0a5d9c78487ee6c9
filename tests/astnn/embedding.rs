//! The built-in network, distances and scores.

use twinlens::astnn::{Astnn, Calibration, Embedding, Retrieval};

use crate::fixtures::{TOTAL, WRAP, renamed_total};
use crate::jobs::*;

fn embed(texts: &[&str]) -> Vec<Embedding> {
    Astnn::shipped().unwrap().embed(texts).into_iter().map(Result::unwrap).collect()
}

#[test]
fn methods_that_do_one_job_are_clones_and_no_others_are() {
    let calibration = Astnn::shipped().unwrap().calibration();
    let embeddings = embed(&[JOBS.as_flattened(), &[TOTAL, &renamed_total(), WRAP]].concat());
    for (a, one) in embeddings.iter().enumerate() {
        for (b, other) in embeddings.iter().enumerate() {
            let distance = one.distance(other);
            assert_eq!(calibration.is_clone(distance), a / 2 == b / 2, "{a} and {b}: {distance}");
        }
    }
}

#[test]
fn the_order_of_operands_counts_only_where_it_changes_the_meaning() {
    let distance = |a: &str, b: &str| {
        let [a, b] = [a, b].map(|value| format!("Object f(int a, int b) {{ return {value}; }}"));
        let embeddings = embed(&[&a, &b]);
        embeddings[0].distance(&embeddings[1])
    };
    assert!(distance("a + b", "b + a") < 1e-3 && distance("a > b", "b < a") < 1e-3);
    assert!(distance("a -= b", "a = a - b") < 1e-3);
    assert!(distance("a - b", "b - a") > 0.02 && distance("a > b", "a < b") > 0.02);
}

#[test]
fn an_embedding_does_not_depend_on_the_rest_of_its_batch() {
    let texts: Vec<&str> = [TOTAL, "", WRAP, GCD[0], SUM[1]].into_iter().cycle().take(400).collect();
    let together = Astnn::shipped().unwrap().embed(&texts);
    assert_eq!(together.len(), texts.len());
    for (text, embedding) in texts.iter().zip(together).step_by(7) {
        match embedding {
            Ok(embedding) => assert!(embedding.distance(&embed(&[text])[0]) < 1e-3),
            Err(_) => assert_eq!(*text, ""),
        }
    }
}

fn assert_unit(embedding: &Embedding) {
    let length: f32 = embedding.values().iter().map(|value| value * value).sum();
    assert!((length - 1.0).abs() < 1e-3, "{length}");
}

#[test]
fn deep_and_wide_code_is_embedded() {
    let nested =
        |open: &str, close: &str| format!("void f() {{ {}g();{} }}", open.repeat(5000), close.repeat(5000));
    let chain = format!("int f() {{ return {}1{}; }}", "g(".repeat(1500), ")".repeat(1500));
    let table = format!("int[] f() {{ return new int[] {{ {} }}; }}", "7, ".repeat(70_000));
    embed(&[&nested("if (a) {", "}"), &nested("{", "}"), &chain, &table]).iter().for_each(assert_unit);
}

#[test]
fn broken_code_is_embedded_or_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces = ["", "}", "{", "(", "else", "++", "+=", "\"", "é", "->", "class", "int a[] =", "for (", ";"];
    let mangled = |_| {
        let mut text = [TOTAL, WRAP, LINES[1]][random.usize(..3)].to_owned();
        for _ in 0..random.usize(1..8) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..12));
            text.replace_range(start..end, pieces[random.usize(..pieces.len())]);
        }
        text
    };
    let embedded = Astnn::shipped().unwrap().embed(&(0..400).map(mangled).collect::<Vec<_>>());
    assert!(embedded.iter().flatten().inspect(|embedding| assert_unit(embedding)).count() > 390);
}

#[test]
fn the_score_falls_from_one_through_a_half_at_the_threshold_to_nothing_at_the_margin() {
    let calibration = Calibration::new(0.5, 1.5).unwrap();
    assert_eq!(
        [0.0, 0.25, 0.5, 1.0, 1.5, 2.0].map(|it| calibration.score(it)),
        [1.0, 0.75, 0.5, 0.25, 0.0, 0.0]
    );
    let raised = calibration.overridden(Some(1.75), None).unwrap();
    assert_eq!((raised.margin(), raised.score(1.75), raised.score(1.8)), (1.75, 0.5, 0.0));
    for (threshold, margin) in [(0.0, 1.0), (f32::NAN, 1.0), (1.0, 0.5), (1.0, 2.5)] {
        assert!(Calibration::new(threshold, margin).is_err());
    }
}

#[test]
fn map_at_r_counts_only_the_r_nearest() {
    let embeddings = embed(&[GCD[0], GCD[0], GCD[1], LINES[0], LINES[0], LINES[1]]);
    let measured = |groups| Retrieval::measure(&embeddings, groups).unwrap();
    assert_eq!(measured(&[0, 0, 0, 1, 1, 1]), Retrieval { queries: 6, map_at_r: 1.0, precision_at_1: 1.0 });
    // Each of the first two finds the other and then a stranger: 1/2. The last finds two strangers: 0.
    let third = 1.0 / 3.0;
    assert_eq!(
        measured(&[0, 0, 1, 2, 3, 0]),
        Retrieval { queries: 3, map_at_r: third, precision_at_1: 2.0 * third }
    );
}

#[test]
fn the_model_file_is_small_and_checked() {
    let bytes = Astnn::shipped().unwrap().to_bytes().unwrap();
    assert!(bytes == include_bytes!("../../models/astnn.model") && bytes.len() <= 5_000_000);
    let error = |bytes: &[u8]| Astnn::from_bytes(bytes).err().unwrap().to_string();
    let changed = |at: usize| [&bytes[..at], &[bytes[at].wrapping_add(1)], &bytes[at + 1..]].concat();
    assert!(error(&bytes[..bytes.len() - 1]).contains("damaged"));
    assert!(error(&changed(22)).contains("damaged"));
    assert!(error(&changed(21)).contains("newer twinlens"));
    assert!(error(b"something else").contains("not a twinlens astnn model"));
}
