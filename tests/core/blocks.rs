//! Copied blocks.

use twinlens::report::wording;

use crate::fixtures::*;

/// The statements of a method, without its last.
fn statements(method: &str) -> String {
    let lines: Vec<&str> = method.trim_end().lines().collect();
    lines[2..lines.len() - 2].join("\n") + "\n"
}

/// So much other work that two methods around one block are not twins.
fn filler(method: &str) -> String {
    let tagged =
        |tag: usize| statements(method).replace('(', &format!("{tag}(")).replace(&format!(" {tag}("), " (");
    (0..3).map(tagged).collect()
}

fn host(name: &str, before: &str, block: &str) -> String {
    class(name, &format!("\n    void run() {{\n{before}{block}    }}\n"))
}

fn places(found: &Found) -> Vec<Vec<(&str, u32, u32)>> {
    let fragments = found.survey.fragments.iter();
    fragments
        .map(|fragment| {
            fragment
                .places
                .iter()
                .map(|place| (found.name(place.method), place.lines.start, place.lines.end))
                .collect()
        })
        .collect()
}

#[test]
fn a_renamed_block_in_different_methods_is_one_fragment() {
    let files = [
        ("A.java", host("A", &filler(WRAP), &statements(TOTAL))),
        ("B.java", host("B", "", &(statements(&renamed_total()) + &filler(FETCH)))),
    ];
    let found = detect(&files);
    assert!(found.survey.methods.is_empty());
    assert_eq!(places(&found), [[("A.run", 42, 55), ("B.run", 3, 16)]]);
    assert_eq!(
        wording::block_message(found.detector.index(), &found.survey.blocks[0]),
        "These 14 lines are also in B.run (B.java:3)"
    );
    assert_eq!(found.survey.diagnostic_count(), 2);
    assert!(detect_with("fragments = false", &files).survey.fragments.is_empty());
}

#[test]
fn a_block_repeated_in_one_method_is_found() {
    let found =
        detect(&[("A.java", host("A", &(statements(TOTAL) + "        flush();\n"), &statements(TOTAL)))]);
    assert_eq!(places(&found), [[("A.run", 3, 16), ("A.run", 18, 31)]]);
}

#[test]
fn initialisers_and_lambdas_in_fields_are_searched() {
    let block = statements(TOTAL);
    let found = detect(&[(
        "A.java",
        class("A", &format!("\n static {{\n{block}}}\n Runnable hook = () -> {{\n{block}}};\n")),
    )]);
    assert_eq!(places(&found), [[("A.<static>", 3, 16), ("A.hook", 19, 32)]]);
}

#[test]
fn twins_and_suppressed_blocks_are_no_fragments() {
    assert!(
        detect(&[("A.java", class("A", TOTAL)), ("B.java", class("B", &edited_total()))])
            .survey
            .fragments
            .is_empty()
    );
    let marked = format!("// CPD-OFF\n{}// CPD-ON\n", statements(TOTAL));
    let found = detect(&[
        ("A.java", host("A", &filler(WRAP), &marked)),
        ("B.java", host("B", &filler(FETCH), &statements(TOTAL))),
    ]);
    assert!(found.survey.fragments.is_empty());
}

#[test]
fn the_same_steps_on_other_data_get_no_diagnostic() {
    let other = statements(TOTAL).replace("= 0", "= 1").replace("more than", "over");
    let found = detect(&[
        ("A.java", host("A", &filler(WRAP), &statements(TOTAL))),
        ("B.java", host("B", &filler(FETCH), &other)),
    ]);
    assert_eq!((found.survey.fragments.len(), found.survey.diagnostic_count()), (1, 0));
}
