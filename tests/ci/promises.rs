//! What counts as new. Each case must come out the same by a baseline and by `--since`.

use crate::fixtures::{FETCH, Folder, TOTAL, WRAP, edited_total, renamed_total};

/// A repository with a baseline, on a branch off `main`.
fn start(prepare: impl FnOnce(&Folder)) -> Folder {
    let folder = Folder::repository();
    prepare(&folder);
    assert_eq!(folder.run("scan --write-baseline known.json").status, 0);
    folder.commit();
    folder.git("checkout -q -b work");
    folder
}

fn plain() -> Folder {
    start(|_| ())
}

#[track_caller]
fn new_in(folder: &Folder, flags: &str) -> Vec<String> {
    assert!(!folder.failing("", flags).is_empty(), "without any clone, the case shows nothing");
    let new = folder.failing("", &format!("--baseline known.json {flags}"));
    // An edit to one copy is no new duplication, though it is drift.
    assert_eq!(folder.failing("", &format!("--since main --drift=false {flags}")), new);
    new
}

#[track_caller]
fn assert_new(folder: &Folder, classes: &[&str]) {
    assert_eq!(new_in(folder, ""), classes.iter().map(|name| format!("src/{name}.java")).collect::<Vec<_>>());
}

/// The statements of [`FETCH`], less the last.
fn block() -> &'static str {
    &FETCH[FETCH.find("IOException failure").unwrap()..FETCH.find("throw failure").unwrap()]
}

/// A method that is like no other, and far longer than the block that it may hold.
fn long_method(name: &str, inside: &str) -> String {
    let steps = |range: std::ops::Range<usize>| -> String {
        range.map(|step| format!("if ({name}Ready{step}(state)) {name}Step{step}(state, next);\n")).collect()
    };
    format!("void {name}() {{\n{}{inside}{}}}\n", steps(0..20), steps(20..40))
}

#[test]
fn nothing_is_new_without_a_change() {
    assert_new(&plain(), &[]);
}

#[test]
fn a_third_copy_is_new_whatever_its_kind_and_wherever_it_sorts() {
    for copy in [TOTAL.to_owned(), renamed_total(), edited_total()] {
        for name in ["$First", "Last"] {
            let folder = plain();
            folder.class(name, &copy);
            assert_new(&folder, &[name]);
        }
    }
}

#[test]
fn a_copy_of_a_method_that_had_no_twin_is_new_and_the_original_is_not() {
    let folder = plain();
    folder.class("Before", WRAP);
    assert_new(&folder, &["Before"]);
}

#[test]
fn a_copy_under_the_same_class_name_is_new() {
    let folder = plain();
    folder.write("other/A.java", folder.read("src/A.java"));
    assert_eq!(new_in(&folder, ""), ["other/A.java"]);
}

#[test]
fn a_copy_that_overloads_a_known_clone_is_new() {
    let folder = plain();
    folder.class("A", &format!("{TOTAL}{}", WRAP.replace("wrap", "total")));
    assert_new(&folder, &["A"]);
}

#[test]
fn a_body_replaced_by_a_copy_is_new() {
    let folder = plain();
    folder.class("C", &TOTAL.replace("total(List<Order> orders, int limit)", "wrap(String text, int width)"));
    assert_new(&folder, &["C"]);
}

#[test]
fn lines_comments_and_layout_do_not_count() {
    let folder = plain();
    folder.class("A", &format!("\n\n int field;\n{}", TOTAL.replace(";\n", "; // note\r\n\r\n")));
    folder.class("B", &TOTAL.replace('\n', " "));
    assert_new(&folder, &[]);
}

#[test]
fn renamed_files_methods_and_variables_stay_known() {
    let folder = plain();
    folder.remove("src/A.java");
    folder.class("Other", &renamed_total());
    folder.class("B", &TOTAL.replace("total", "addUp"));
    assert_new(&folder, &[]);
}

#[test]
fn renaming_a_method_does_not_change_its_callers() {
    let folder = start(|folder| folder.class("E", WRAP));
    let renamed = WRAP.replace("append", "add").replace("length", "size").replace("trim", "strip");
    folder.class("C", &renamed);
    folder.class("E", &renamed);
    assert_new(&folder, &[]);
}

#[test]
fn a_method_moved_to_another_class_stays_known_even_with_an_edit() {
    for moved in [TOTAL.to_owned(), edited_total()] {
        let folder = plain();
        folder.class("B", "");
        folder.class("C", &format!("{WRAP}{moved}"));
        assert_new(&folder, &[]);
    }
}

#[test]
fn a_small_edit_stays_known() {
    let edits = [
        ("seen++;", "seen++; log.debug(\"order {} of {}\", seen, limit);"),
        ("seen >= limit", "seen > limit"),
        ("long sum = 0;", "if (orders == null) { return 0; } long sum = 0;"),
        ("long sum = 0;\n        int seen = 0;", "int seen = 0; final long sum = 0;"),
        ("int limit)", "long limit, boolean strict)"),
    ];
    for (old, new) in edits {
        let folder = plain();
        folder.class("B", &TOTAL.replace(old, new));
        assert_new(&folder, &[]);
    }
}

#[test]
fn the_same_large_addition_to_both_copies_is_new() {
    let folder = plain();
    for name in ["A", "B"] {
        folder.class(name, &TOTAL.replace("int seen = 0;", &format!("int seen = 0; {}", block())));
    }
    assert_new(&folder, &["A", "B"]);
}

#[test]
fn a_move_does_not_hide_a_copy() {
    let folder = plain();
    folder.remove("src/B.java");
    folder.class("Y", TOTAL);
    folder.class("Z", TOTAL);
    assert_eq!(new_in(&folder, "").len(), 1);
}

#[test]
fn a_large_family_is_counted_when_all_of_it_moves() {
    let copy = |number: usize| TOTAL.replace("seen++;", &format!("seen++; audit{}(order);", number % 50));
    let folder =
        start(|folder| (0..100).for_each(|number| folder.class(&format!("Old{number}"), &copy(number))));
    for number in 0..100 {
        folder.remove(&format!("src/Old{number}.java"));
        folder.class(&format!("New{number}"), &copy(number).replace("continue;", "skip(order); continue;"));
    }
    assert_new(&folder, &[]);
    folder.class("OneMore", TOTAL);
    assert_eq!(new_in(&folder, "").len(), 1);
}

#[test]
fn removing_code_never_fails() {
    let folder = start(|folder| {
        folder.class("E", TOTAL);
        folder.class(
            "F",
            &long_method("first", &WRAP[WRAP.find("StringBuilder").unwrap()..WRAP.rfind('}').unwrap()]),
        );
    });
    folder.remove("src/A.java");
    // What is left of the long method is a clone, where there was none.
    folder.class("F", &WRAP.replace("String wrap(String text, int width)", "void first()"));
    assert!(folder.failing("", "--fragments=false").contains(&"src/F.java".to_owned()));
    assert_new(&folder, &[]);
}

#[test]
fn a_later_detector_that_pairs_more_methods_fails_nothing() {
    let folder = Folder::repository();
    folder.write("src/test/java/T.java", crate::fixtures::class("T", WRAP));
    let blind = "--threshold 1 --min-tokens 5000 --fragments=false";
    assert_eq!(folder.run(&format!("scan {blind} --fail --write-baseline known.json")).status, 0);
    folder.commit();
    assert_eq!(new_in(&folder, "--all --threshold 0.05 --min-tokens 10"), [""; 0]);
}

#[test]
fn a_block_pasted_into_a_long_method_is_new() {
    let folder = start(|folder| folder.class("E", &long_method("first", "")));
    folder.class("E", &long_method("first", block()));
    assert_new(&folder, &["E"]);
}

#[test]
fn a_known_block_stays_known_while_its_method_is_rewritten_or_it_is_extracted() {
    let folder = start(|folder| folder.class("E", &long_method("first", block())));
    assert!(folder.failing("", "").contains(&"src/E.java".to_owned()));
    folder.class(
        "E",
        &long_method("second", block()).replace("second()", "first()").replace("(state)", "(!state)"),
    );
    assert_new(&folder, &[]);
    folder.class("E", &format!("{} void retry() {{ {} }}", long_method("first", "retry();"), block()));
    assert_new(&folder, &[]);
}

#[test]
fn code_that_is_not_scanned_has_not_moved() {
    let folder = plain();
    folder.class("E", TOTAL);
    assert_eq!(new_in(&folder, "--exclude A.java"), ["src/E.java"]);
}

#[test]
fn an_overload_that_is_known_hides_none_of_the_new_blocks_beside_it() {
    let wrapping = &WRAP[WRAP.find('{').unwrap() + 1..WRAP.rfind('}').unwrap()];
    let known = TOTAL.replace("total(", "run(");
    let folder = start(|folder| folder.class("E", &known));
    let new = long_method("run", &format!("{}\nwhile (isBusy()) pause();\n{wrapping}", block()));
    folder.class("E", &format!("{known}{new}"));
    assert_new(&folder, &["E", "E"]);
}
