//! Training on a tiny set.

use twinlens::astnn::Widths;
use twinlens::astnn::training::{Examples, Groups, Loss, Pair, Pairs, Recipe, Trainer};

use crate::jobs::groups;

fn recipe(loss: Loss) -> Recipe {
    let widths = Widths { statement: 16, state: 12, embedding: 8 };
    Recipe { loss, widths, steps: 80, rate: 0.02, ..Recipe::default() }
}

fn finish(trainer: &mut Trainer) {
    while !trainer.is_done() {
        trainer.step().unwrap();
    }
}

#[test]
fn each_loss_learns_labels_that_looks_do_not_give_away() {
    let texts = Groups::parse(&groups()).unwrap().texts;
    let all = (0..6).flat_map(|a| (0..a).map(move |b| [a, b]));
    let pairs: Vec<_> = all.map(|[a, b]| Pair { texts: [a, b], is_clone: a % 2 == b % 2 }).collect();
    let pairs = Pairs { texts: &texts, pairs: &pairs };
    let relabelled = groups()
        .lines()
        .zip([7, 8].into_iter().cycle())
        .map(|(line, group)| {
            let code = &serde_json::from_str::<serde_json::Value>(line).unwrap()["code"];
            format!("{}\n", serde_json::json!({"group": group, "code": code}))
        })
        .collect::<String>();
    let sets = [(Groups::parse(&relabelled).unwrap(), 1)];
    for (loss, examples) in [
        (Loss::Contrastive, Examples::Pairs(pairs)),
        (Loss::CrossEntropy, Examples::Pairs(pairs)),
        (Loss::InBatch, Examples::Groups(&sets)),
    ] {
        let is_learnt = |trainer: &Trainer| {
            let leanings = trainer.judge(pairs).unwrap().leanings;
            let of = |is_clone| {
                leanings.iter().zip(pairs.pairs).filter(move |(_, pair)| pair.is_clone == is_clone)
            };
            of(true).all(|(clone, _)| of(false).all(|(other, _)| clone > other))
        };
        let mut trainer = Trainer::start(recipe(loss), examples).unwrap();
        assert!(!is_learnt(&trainer), "{loss:?}");
        finish(&mut trainer);
        assert!(is_learnt(&trainer), "{loss:?}");
    }
}

#[test]
fn the_contrastive_loss_is_the_standard_one() {
    let set = Groups::parse(&groups()).unwrap();
    let pairs =
        [(1, true), (2, false), (0, false)].map(|(other, is_clone)| Pair { texts: [0, other], is_clone });
    let examples = Pairs { texts: &set.texts, pairs: &pairs };
    let mut trainer =
        Trainer::start(Recipe { margin: 2.0, ..recipe(Loss::Contrastive) }, Examples::Pairs(examples))
            .unwrap();
    // The last pair is at a distance of 0, where a bare square root has no gradient.
    assert!((0..3).all(|_| trainer.step().unwrap().is_finite()));
    let embeddings = set.embedded_by(&trainer.model().unwrap()).unwrap();
    let [clone, other, _] = pairs.map(|pair| pair.distance(&embeddings));
    let expected = (clone.powi(2) + (2.0 - other).powi(2) + 4.0) / 3.0;
    assert!((trainer.judge(examples).unwrap().loss - expected).abs() < 1e-3);
}

#[test]
fn a_resumed_run_ends_with_the_same_weights() {
    let sets = [(Groups::parse(&groups()).unwrap(), 1)];
    let (recipe, examples) = (Recipe { steps: 10, ..recipe(Loss::InBatch) }, Examples::Groups(&sets));
    let mut whole = Trainer::start(recipe.clone(), examples).unwrap();
    (0..4).for_each(|_| assert!(whole.step().is_ok()));
    let checkpoint = whole.checkpoint().unwrap();
    let mut resumed = Trainer::resume(recipe.clone(), examples, &checkpoint).unwrap();
    assert_eq!(resumed.steps_done(), 4);
    finish(&mut whole);
    finish(&mut resumed);
    assert!(whole.checkpoint().unwrap() == resumed.checkpoint().unwrap());
    let other = Trainer::resume(Recipe { seed: 2, ..recipe }, examples, &checkpoint);
    assert!(other.err().unwrap().to_string().contains("other examples or settings"));
}
