//! Statement trees.

use twinlens::astnn::{MAX_BYTES, MAX_NODES, Trees};

use crate::fixtures::class;
use crate::jobs::GCD;

fn trees(text: &str) -> Trees {
    Trees::parse(text).unwrap()
}

#[test]
fn a_compound_statement_is_a_header_its_statements_and_an_end() {
    // The method, `while`, three assignments, an end, `return` and an end.
    let sizes: Vec<_> = trees(GCD[0]).statements().map(<[_]>::len).collect();
    assert_eq!(sizes, [9, 6, 11, 7, 7, 1, 4, 1]);
}

#[test]
fn layout_and_the_class_around_a_method_make_no_difference() {
    for (a, b) in [
        (
            "void f(int a) { if (a < 1) g(a); }",
            "public void f(final int a) { /* c */ if ((a) < 1) { g(a); } }",
        ),
        ("void f(int a) { a++; }", "void f(int a) { a += 1; }"),
        ("void f() { int a = 1, b = 2; }", "void f() { int a = 1; int b; b = 2; }"),
        (GCD[0], &format!("package p; import q.R; {}", class("A", GCD[0]))),
        ("A(int a) { this.a = a; }", "class A { A(int a) { this.a = a; } }"),
    ] {
        assert_eq!(trees(a), trees(b), "{b}");
    }
    assert_ne!(trees("void f(int a) { a++; }"), trees("void f(int a) { a--; }"));
}

#[test]
fn only_a_program_on_its_own_loses_what_it_never_uses() {
    let main = "public static void main(String[] args) { System.out.println(gcd(4, 6)); }";
    let used = class("Main", &[main, GCD[0]].concat());
    let with_unused = class("Main", &[GCD[1], GCD[0], main].concat());
    assert_eq!(trees(&used), trees(&with_unused));
    let count = |text: &str| trees(text).statements().len();
    assert_eq!(count(&used), 3 + count(GCD[0]));
    assert_eq!(count(&format!("package p; {with_unused}")), count(&used) + count(GCD[1]));
}

#[test]
fn texts_past_the_limits_or_with_no_code_are_refused() {
    let doubling = format!("void f() {{ {}i{}; }}", "a[".repeat(60), "]++".repeat(60));
    for (text, reason) in [
        (" ".repeat(MAX_BYTES + 1), "too large"),
        (format!("void f() {{ {} }}", "g(1);".repeat(MAX_NODES / 2)), "too large"),
        (format!("int f() {{ {} }}", "a < ".repeat(3000)), "in one statement"),
        (doubling, "too large"),
        (String::new(), "no statements"),
        ("// nothing\nclass A { }".to_owned(), "no statements"),
    ] {
        assert!(Trees::parse(&text).unwrap_err().to_string().contains(reason), "{reason}");
    }
}
