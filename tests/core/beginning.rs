//! What a half-typed method looks like the start of.

use twinlens::clones::Detector;
use twinlens::clones::beginning::{Continuation, Draft, Features, Network, caution, statement_ends};
use twinlens::index::{Change, MethodId};
use twinlens::java::{self, Method};

use crate::fixtures::{FETCH, TOTAL, WRAP, class, detect, project, put};
use crate::loners::loners;

/// `New.java` has `indexed` after its `neighbours`, and the method `draft` is typed in that place.
struct Scene {
    detector: Detector,
    draft: Method,
}

impl Scene {
    fn new(neighbours: &str, indexed: &str, draft: &str) -> Scene {
        let new = |last| class("New", &[neighbours, last].concat());
        let files = [("Old.java", class("Old", &[FETCH, WRAP, TOTAL].concat())), ("New.java", new(indexed))];
        let draft = java::parse(&new(draft), 1).unwrap().methods.pop().unwrap();
        Scene { detector: detect(&files).detector, draft }
    }

    fn draft(&self, typed: usize) -> Draft<'_> {
        let index = self.detector.index();
        let file = index.files()[0];
        let indexed = index.methods_of(file).find(|&id| index.method(id).overlaps(&self.draft));
        Draft { file, method: &self.draft, indexed, typed }
    }

    fn continuations(&self, typed: usize) -> Vec<Continuation> {
        self.detector.search(self.draft(typed)).continuations(&self.draft.code.body()[..typed])
    }

    /// What is named after each token, without repeats.
    fn hints(&self) -> Vec<Option<&str>> {
        let name = |id| self.detector.index().method(id).signature.qualified_name();
        let hint = |typed| self.detector.beginning(self.draft(typed)).map(name);
        let mut hints: Vec<_> = (0..self.draft.code.body().len()).map(hint).collect();
        hints.dedup();
        hints
    }
}

#[test]
fn the_evidence_is_the_same_whether_or_not_the_index_has_the_draft() {
    let draft = TOTAL.replace("total", "turnover");
    let [with, without] = [&draft, ""].map(|indexed| Scene::new(WRAP, indexed, &draft));
    for typed in [25, 50, 80] {
        let features = |scene: &Scene| -> Vec<Features> {
            scene.continuations(typed).into_iter().map(|found| found.features).collect()
        };
        assert!(!features(&with).is_empty());
        assert_eq!(features(&with), features(&without), "{typed}");
    }
}

#[test]
fn neighbours_with_twins_beside_a_method_speak_for_it() {
    let weight = |neighbours: &str| {
        Network::shipped().weigh(&Scene::new(neighbours, "", TOTAL).continuations(12)[0].features)
    };
    assert!(weight(&[FETCH, WRAP].concat()) > weight("") + 0.5);
}

#[test]
fn a_hint_lasts_until_the_method_returns() {
    let scene = Scene::new("", "", &TOTAL.replace("total", "turnover"));
    assert_eq!(scene.hints(), [None, Some("Old.total"), None]);
    let before_last_semicolon = scene.draft.code.body().len() - 2;
    assert!(scene.detector.beginning(scene.draft(before_last_semicolon)).is_some());
}

#[test]
fn a_hint_ends_when_the_draft_goes_its_own_way() {
    let start = &TOTAL[..TOTAL.find("            for (Line").unwrap()];
    let own_way = "do { this.ready = !this.ready; } while (~mask[0] != 0);".repeat(4);
    let scene = Scene::new("", "", &format!("{start}{own_way} }} }}"));
    assert_eq!(scene.hints(), [None, Some("Old.total"), None]);
}

#[test]
fn of_two_near_copies_the_one_in_the_same_file_is_named() {
    let near_copy = TOTAL.replace("total", "revenue").replace("Math.max", "Math.min");
    assert_eq!(Scene::new(&near_copy, "", TOTAL).hints(), [None, Some("New.revenue"), None]);
}

fn add(detector: &mut Detector, files: &[(String, String)]) {
    let project = project("");
    detector.update(files.iter().map(|(path, text)| put(&project, path, text)));
}

fn calibrated(files: &[(String, String)]) -> Detector {
    let mut detector = detect(&[]).detector;
    add(&mut detector, files);
    while detector.calibrate() {}
    detector
}

fn hinted_loners(detector: &Detector) -> usize {
    let index = detector.index();
    let is_hinted = |&id: &MethodId| {
        let method = index.method(id);
        let draft = |typed| Draft { file: id.file, method, indexed: Some(id), typed };
        statement_ends(method.code.body()).any(|typed| detector.beginning(draft(typed)).is_some())
    };
    let all = index.methods();
    all.filter(|&id| detector.is_loner(id)).filter(is_hinted).count()
}

#[test]
fn a_workspace_sets_its_own_threshold() {
    let mut files = loners(60, false);
    assert!(calibrated(&files).caution() < -1.0);
    files[..20].clone_from_slice(&loners(20, true));
    let mut detector = detect(&[]).detector;
    add(&mut detector, &files);
    let before = hinted_loners(&detector);
    while detector.calibrate() {}
    let after = hinted_loners(&detector);
    assert!(detector.caution() > 0.0 && after < before, "{before} {after} {}", detector.caution());
    files.reverse();
    assert_eq!(calibrated(&files).caution(), detector.caution());
}

#[test]
fn the_threshold_stands_until_a_large_change_has_been_measured() {
    let files = loners(55, false);
    let mut detector = calibrated(&files[..45]);
    let first = detector.caution();
    add(&mut detector, &files[45..46]);
    assert!(!detector.calibrate());
    add(&mut detector, &files[46..]);
    assert!((0..20).all(|_| detector.calibrate() && detector.caution() == first));
    // Methods of the sample vanish while it is replayed.
    detector.update([Change::Remove(project("").root().join(&files[0].0))]);
    add(&mut detector, &[(files[1].0.clone(), class("Store", ""))]);
    while detector.calibrate() {}
    assert!(detector.caution() < first);
}

#[test]
fn few_or_odd_loners_move_the_threshold_little() {
    assert_eq!([vec![], vec![99.0; 73]].map(caution), [0.0; 2]);
    assert_eq!([vec![99.0; 150], vec![f32::MIN; 150]].map(caution), [3.0, -1.5]);
    let weights: Vec<f32> = (0..1000).map(|step| step as f32 / 100.0 - 9.5).collect();
    let caution = caution(weights.clone());
    assert_eq!(weights.iter().filter(|&&weight| weight > caution).count(), 28);
}
