//! The features, against their definitions and against slower ways to the same values.

use std::sync::Arc;

use twinlens::clones::{Detector, Model};
use twinlens::java::{self, Code};
use twinlens::similarity::{FEATURE_NAMES, Pattern, Subject, TomaMeasures, View, token_types};

use crate::fixtures::{FETCH, TOTAL, WRAP, class, detect, detect_with, project};

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-6
}

fn longest_common<T>(a: &[T], b: &[T], same: impl Fn(&T, &T) -> bool) -> usize {
    let mut table = vec![vec![0; b.len() + 1]; a.len() + 1];
    for (i, x) in a.iter().enumerate() {
        for (j, y) in b.iter().enumerate() {
            table[i + 1][j + 1] =
                if same(x, y) { table[i][j] + 1 } else { table[i][j + 1].max(table[i + 1][j]) };
        }
    }
    table[a.len()][b.len()]
}

fn random_text(random: &mut fastrand::Rng) -> String {
    let lines: Vec<&str> = [TOTAL, WRAP, FETCH]
        .iter()
        .flat_map(|text| text.lines())
        .filter(|line| line.ends_with(';'))
        .collect();
    let body: String = (0..random.usize(1..40)).map(|_| lines[random.usize(..lines.len())]).collect();
    let name = ["getTotal", "setTotalOf", "equals"][random.usize(..3)];
    format!("void {name}() {{{body}}}")
}

fn random_method(random: &mut fastrand::Rng) -> Arc<Code> {
    java::parse(&random_text(random), 0).unwrap().methods.remove(0).code
}

fn feature(a: &Code, b: &Code, name: &str) -> f64 {
    f64::from(
        Subject::new(a).compare(b).features[FEATURE_NAMES.iter().position(|&known| known == name).unwrap()],
    )
}

#[test]
fn tomas_measures_follow_their_definitions() {
    // Shared with repeats: 1 1 2 3. Jaro matches those four, with 2 and 3 transposed.
    let measures = TomaMeasures::between(&[1u8, 1, 2, 3, 4], &[1, 1, 3, 2, 5, 1]);
    let jaro = (4.0 / 5.0 + 4.0 / 6.0 + 3.0 / 4.0) / 3.0;
    assert!(close(measures.jaccard, 4.0 / 7.0));
    assert!(close(measures.dice, 8.0 / 11.0));
    assert!(close(measures.jaro, jaro));
    assert!(close(measures.jaro_winkler, jaro + 2.0 * 0.1 * (1.0 - jaro)));
    assert!(close(measures.levenshtein_distance, 3.0));
    assert!(close(measures.levenshtein_ratio, 6.0 / 11.0));

    let unlike = TomaMeasures::between(&[1u8, 2, 2, 2], &[1, 3, 3, 3]);
    assert!(close(unlike.jaro, 0.5) && close(unlike.jaro_winkler, 0.5), "no prefix bonus up to 0.7");
}

#[test]
fn tomas_features_agree_with_strsim() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..100 {
        let (a, b) = (random_method(&mut random), random_method(&mut random));
        let (x, y) = (token_types(&a), token_types(&b));
        let total = (x.len() + y.len()) as f64;
        let count = |types: &[u8], wanted| types.iter().filter(|&&of| of == wanted).count();
        let shared = (0..15).map(|of| count(&x, of).min(count(&y, of))).sum::<usize>() as f64;
        let expected = [
            ("jaccard", shared / (total - shared)),
            ("dice", 2.0 * shared / total),
            ("jaro", strsim::generic_jaro(&x, &y)),
            ("jaro_winkler", strsim::generic_jaro_winkler(&x, &y)),
            ("levenshtein_distance", strsim::generic_levenshtein(&x, &y) as f64),
            ("levenshtein_ratio", 2.0 * longest_common(&x, &y, u8::eq) as f64 / total),
        ];
        for (name, value) in expected {
            assert!(close(feature(&a, &b, name), value), "{name}: {} for {value}", feature(&a, &b, name));
        }
    }
}

#[test]
fn bit_parallel_matching_agrees_with_the_plain_way() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..60 {
        let (a, b) = (random_method(&mut random), random_method(&mut random));
        type Symbol = fn(java::Token) -> u32;
        let views: [(&str, Symbol); 3] = [
            ("raw", |token| token.raw()),
            ("blank", |token| token.kind.blank() as u32),
            ("calls", |token| token.calls_view()),
        ];
        for (name, view) in views {
            let [x, y] = [&a, &b].map(|code| code.body().iter().copied().map(view).collect::<Vec<_>>());
            let total = (x.len() + y.len()) as f64;
            let common = longest_common(&x, &y, u32::eq);
            assert!(close(feature(&a, &b, &format!("{name}_subsequence")), 2.0 * common as f64 / total));
            let found = |of: &[u32], among: &[u32]| {
                of.windows(4).filter(|&one| among.windows(4).any(|other| one == other)).count()
            };
            assert!(close(
                feature(&a, &b, &format!("{name}_shingles")),
                (found(&x, &y) + found(&y, &x)) as f64 / (total - 6.0)
            ));
            if name == "calls" {
                let pairs = Pattern::new(a.body()).align(b.body(), View::Calls);
                assert_eq!(pairs.len(), common);
                assert!(
                    pairs.iter().all(|&(i, j)| x[i] == y[j])
                        && pairs.is_sorted_by(|p, q| p.0 < q.0 && p.1 < q.1)
                );
            }
        }
    }
}

#[test]
fn every_feature_is_symmetric() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let (a, b) = (random_method(&mut random), random_method(&mut random));
        assert_eq!(Subject::new(&a).compare(&b).features, Subject::new(&b).compare(&a).features);
    }
}

#[test]
fn the_screens_stop_many_pairs_that_the_forest_rejects_and_hardly_any_others() {
    let (mut random, model) = (fastrand::Rng::with_seed(7), Model::shipped().unwrap());
    // By the forest's verdict, then by that of the screens.
    let mut counts = [[0; 2]; 2];
    for _ in 0..1500 {
        // The copy goes its own way from a random statement on.
        let texts = [random_text(&mut random), random_text(&mut random)];
        let [first, second] = [0, 1].map(|at| texts[at].split_inclusive(';').collect::<Vec<_>>());
        let kept = random.usize(1..first.len());
        let mixed = [&first[..kept], &second[kept.min(second.len() - 1)..]].concat().concat();
        let [a, b] = [&texts[0], &mixed].map(|text| java::parse(text, 0).unwrap().methods.remove(0).code);
        let subject = Subject::new(&a);
        let is_clone = model.score(&subject.compare(&b)).probability.0 >= 0.55;
        counts[usize::from(is_clone)][usize::from(subject.compare_if_promising(&b).is_some())] += 1;
    }
    let [[spared, asked], [lost, kept]] = counts;
    assert!(2 * spared > asked && kept > 300 && 100 * lost < kept, "{counts:?}");
}

#[test]
fn lowering_the_threshold_brings_back_the_screened_pairs() {
    let mut random = fastrand::Rng::with_seed(8);
    let names = ["A.java", "B.java", "C.java", "D.java", "E.java", "F.java", "G.java", "H.java"];
    let files = names.map(|name| (name, class("A", &random_text(&mut random))));
    let twins = |detector: &Detector| -> usize {
        detector.survey(|| {}).methods.iter().map(|method| method.twins.len()).sum()
    };
    let mut detector = detect(&files).detector;
    let before = twins(&detector);
    detector.set_policy(project("threshold = 0.05").policy().unwrap());
    assert!(twins(&detector) > before);
    assert_eq!(twins(&detector), twins(&detect_with("threshold = 0.05", &files).detector));
}
