//! What a half-typed method looks like the start of.

use twinlens::clones::Detector;
use twinlens::clones::beginning::{Continuation, Draft, Features, Network};
use twinlens::index::Change;
use twinlens::java::{self, Method};

use crate::fixtures::{FETCH, TOTAL, WRAP, class, detect, project, put};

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

#[test]
fn the_share_of_twinned_methods_follows_the_workspace() {
    let files = [("Old.java", class("Old", &[FETCH, WRAP, TOTAL].concat()))];
    let (mut detector, project) = (detect(&files).detector, project(""));
    let without_copies = detector.twinned_share();
    let path = |number| format!("Copy{number}.java");
    let copy = |number| class("Copy", &TOTAL.replace("total", &format!("total{number}")));
    detector.update((0..100).map(|number| put(&project, &path(number), &copy(number))));
    assert!(without_copies < 0.3 && detector.twinned_share() > 0.7);
    detector.update((0..100).map(|number| Change::Remove(project.root().join(path(number)))));
    assert_eq!(detector.twinned_share(), without_copies);
}

#[test]
fn a_hint_needs_more_evidence_where_much_is_copied() {
    let found = Scene::new("", "", TOTAL).continuations(25).remove(0);
    let weight = |share| Network::shipped().weightiest([((), &found.features)].into_iter(), share).unwrap().1;
    assert!(weight(0.2) > weight(0.8) + 1.0);
}
