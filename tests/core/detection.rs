//! Twins and groups.

use twinlens::clones::Detector;
use twinlens::index::Change;
use twinlens::report::wording;
use twinlens::similarity::CloneKind;

use crate::fixtures::*;

#[test]
fn tells_exact_renamed_and_edited_copies_apart() {
    let relaid = TOTAL.replace("\n            ", " /* why */ ");
    for (copy, kind, percent) in [
        (relaid, CloneKind::Exact, 100),
        (renamed_total(), CloneKind::Renamed, 100),
        (edited_total(), CloneKind::NearMiss, 96),
    ] {
        let found = detect(&[
            ("A.java", class("A", &[TOTAL, WRAP].concat())),
            ("B.java", class("B", &[FETCH, &copy].concat())),
        ]);
        assert_eq!(found.flagged().len(), 2);
        let score = found.survey.methods[0].twins[0].score;
        assert_eq!((score.kind, score.similarity.percent()), (kind, percent));
    }
}

#[test]
fn different_methods_are_not_twins() {
    assert!(detect(&[("A.java", class("A", &[TOTAL, WRAP, FETCH].concat()))]).survey.methods.is_empty());
}

#[test]
fn the_message_names_the_best_twin() {
    let found = detect(&[
        ("A.java", class("A", TOTAL)),
        ("B.java", class("B", &edited_total())),
        ("C.java", class("C", &renamed_total())),
    ]);
    assert_eq!(
        wording::clone_message(found.detector.index(), found.survey.methods[0].shown()),
        "Possible clone of C.turnover (C.java:2), 100% similar, and 1 more"
    );
}

#[test]
fn removable_lines_are_those_that_match_the_centre() {
    let found = detect(&[
        ("A.java", class("A", TOTAL)),
        ("B.java", class("B", &edited_total())),
        ("C.java", class("C", TOTAL)),
    ]);
    assert_eq!(found.groups(), [["A.total", "B.turnover", "C.total"]]);
    assert_eq!(found.name(found.survey.groups[0].centre), "A.total");
    assert_eq!(found.survey.groups[0].removable_lines, 2 * 17);
}

#[test]
fn a_large_family_is_one_group() {
    let copy = |n: usize| TOTAL.replace("seen++;", &format!("seen++; step{}(); note{}();", n % 150, n % 7));
    let paths: Vec<String> = (0..2500).map(|n| format!("C{n}.java")).collect();
    let files: Vec<_> = paths
        .iter()
        .enumerate()
        .map(|(n, path)| (path.as_str(), class("C", &copy(n).replace("sum", &format!("sum{n}")))))
        .collect();
    let found = detect(&files);
    assert_eq!(found.flagged().len(), 2500);
    assert_eq!(found.groups().iter().map(Vec::len).collect::<Vec<_>>(), [2500]);
}

#[test]
fn a_copied_class_is_one_entry() {
    let members = [TOTAL, WRAP, FETCH].concat();
    let found =
        detect(&[("shop/src/A.java", class("A", &members)), ("bank/src/B.java", class("B", &members))]);
    let [entry] = &found.survey.entries[..] else { panic!("{:?}", found.survey.entries) };
    assert_eq!(
        wording::entry_title(found.detector.index(), entry, &found.survey.groups),
        "A and B share 3 methods"
    );
    assert_eq!((entry.removable_lines, entry.crosses_modules), (17 + 16 + 15, true));
}

#[test]
fn inner_methods_are_not_reported_again_nor_against_their_outer() {
    let outer = format!("\n    Object make() {{ return new Object() {{{TOTAL}}}; }}\n");
    assert!(detect(&[("A.java", class("A", &outer))]).survey.methods.is_empty());
    let found = detect(&[("A.java", class("A", &outer)), ("B.java", class("B", &outer))]);
    assert!(
        found.survey.methods.iter().all(|method| found.name(method.id).ends_with("make")),
        "{:?}",
        found.groups()
    );
    assert_eq!(found.groups(), [["A.make", "B.make"]]);
    assert!(found.survey.fragments.is_empty());
}

/// Everything that users could be told, without ids.
fn told(detector: &Detector) -> Vec<String> {
    let (index, survey) = (detector.index(), detector.survey(|| ()));
    let place = |id| wording::method(index, id);
    let twins = survey.methods.iter().map(|method| {
        let twins: Vec<_> = method.twins.iter().map(|twin| (place(twin.id), twin.score)).collect();
        format!("{} {} {twins:?}", place(method.id), method.diagnostic)
    });
    let groups = survey
        .groups
        .iter()
        .map(|group| format!("{} {} {}", place(group.centre), group.members.len(), group.removable_lines));
    twins
        .chain(groups)
        .chain(survey.blocks.iter().map(|block| wording::block_message(index, block)))
        .collect()
}

#[test]
fn answers_do_not_depend_on_the_history_of_updates() {
    let mut random = fastrand::Rng::with_seed(5);
    let project = project("");
    let (mut detector, mut files) = (project.detector().unwrap(), std::collections::BTreeMap::new());
    for round in 0..200 {
        let mut changes = Vec::new();
        for _ in 0..random.usize(1..6) {
            let path =
                format!("{}/F{}.java", ["src", "test"][usize::from(random.u8(..8) == 0)], random.u8(..40));
            let method = |_| {
                let lines = [TOTAL, WRAP, FETCH][random.usize(..3)].lines();
                lines.filter(|line| !line.ends_with(';') || random.u8(..8) > 0).collect::<Vec<_>>().join("\n")
            };
            let text = class("F", &(0..3).map(method).collect::<String>());
            if random.u8(..5) == 0 {
                files.remove(&path);
                changes.push(Change::Remove(project.root().join(path)));
            } else {
                changes.push(put(&project, &path, &text));
                files.insert(path, text);
            }
        }
        detector.update(changes);
        if round % 20 == 19 {
            let mut fresh = project.detector().unwrap();
            fresh.update(files.iter().map(|(path, text)| put(&project, path, text)));
            assert!(!told(&fresh).is_empty());
            assert_eq!(told(&detector), told(&fresh));
            assert_eq!(detector.index().entry_count(), fresh.index().entry_count());
        }
    }
}

#[test]
fn a_copy_of_an_inner_method_is_the_twin_of_that_method() {
    let outer = format!("\n    Object make() {{ return new Object() {{{TOTAL}}}; }}\n");
    let found = detect(&[("A.java", class("A", &outer)), ("B.java", class("B", TOTAL))]);
    assert_eq!(found.flagged(), ["A.{Object}.total", "B.total"]);
}

#[test]
fn a_renamed_copy_needs_no_word_in_common() {
    let mix = "long mix(long v, int n) { v ^= v >>> n; v *= 31L + n; v ^= v << 7; v += (v & 255) * n; v -= v / (n + 3); return v ^ n; }";
    let copy = mix.replace("mix", "stir").replace('v', "seed").replace(" n", " rounds");
    assert_eq!(detect(&[("A.java", class("A", mix)), ("B.java", class("B", &copy))]).groups().len(), 1);
}

#[test]
fn remembered_searches_follow_every_small_edit() {
    let mut random = fastrand::Rng::with_seed(6);
    let project = project("");
    let text = |random: &mut fastrand::Rng| {
        let step = |_| format!("seen++; step{}();", random.u8(..12));
        class("F", &TOTAL.replace("seen++;", &(0..3).map(step).collect::<String>()))
    };
    let mut texts: Vec<String> = (0..60).map(|_| text(&mut random)).collect();
    let load = |texts: &[String]| {
        let mut detector = project.detector().unwrap();
        detector
            .update(texts.iter().enumerate().map(|(at, text)| put(&project, &format!("F{at}.java"), text)));
        detector
    };
    let mut detector = load(&texts);
    for _ in 0..15 {
        assert_eq!(told(&detector), told(&load(&texts)));
        let at = random.usize(..texts.len());
        texts[at] = text(&mut random);
        detector.update([put(&project, &format!("F{at}.java"), &texts[at])]);
    }
}
