//! Tokens and methods.

use twinlens::java::{self, CodeKind, TokenType};

use crate::fixtures::{FETCH, TOTAL, WRAP, class};
use crate::oracle;

const MODERN: &str = r#"
package shapes;

import module java.base;

public sealed interface Shape permits Circle, Box {
    default <T extends Comparable<? super T> & Serializable> Map<T, List<int[]>> index(T key, int[] more[], String... rest)
            throws java.io.IOException, @Rare("x") Oops { return null; }
    double area();

    record Circle(@Range({1, 2}) double r) implements Shape {
        Circle { if (r < 0) throw new IllegalArgumentException(); }
        Circle(int r) { var d = (double) r; this(d); }
        @Override public double area() { return switch (this) { case Circle(double x) when x > 1 -> { yield x; } default -> 0; }; }
    }

    enum Turn {
        LEFT(1) { int sign() { return -1; } }, RIGHT { int sign() { return 1; } };
        static { register(Turn.class); }
        Turn(int... n) { }
        int sign() { return 0; }
    }

    non-sealed class Box implements Shape {
        Runnable hook = () -> { run(); };
        int[] sizes = { 1, 2 };
        @SuppressWarnings({"a", "b"})
        public static @Nullable Map.Entry<String, String>[] parse(final Map<String, List<String>> record) {
            class Local { int twice(int n) { return n >> 1 >>> 2; } }
            if (record.isEmpty()) { synchronized (record) { record.clear(); } }
            Object text = """
                { void fake() { } \"""
                """ + '{' + "}";
            return sort(new java.util.Comparator<>() { public int compare(String a, String _) { return 0; } });
        }
    }

    @interface Range { int[] value() default { 1 }; }
}
"#;

fn names(text: &str) -> Vec<String> {
    java::parse(text, 0).unwrap().methods.iter().map(|method| method.signature.to_string()).collect()
}

#[test]
fn finds_every_kind_of_method() {
    assert_eq!(
        names(MODERN),
        [
            "Shape.index(T, int[][], String...)",
            "Shape.Circle.Circle()",
            "Shape.Circle.Circle(int)",
            "Shape.Circle.area()",
            "Shape.Turn.LEFT.sign()",
            "Shape.Turn.RIGHT.sign()",
            "Shape.Turn.<static>",
            "Shape.Turn.Turn(int...)",
            "Shape.Turn.sign()",
            "Shape.Box.hook",
            "Shape.Box.parse(Map)",
            "Shape.Box.Local.twice(int)",
            "Shape.Box.{Comparator}.compare(String, String)",
        ]
    );
    let file = java::parse(MODERN, 0).unwrap();
    assert_eq!(file.methods.iter().filter(|method| method.code.kind == CodeKind::Constructor).count(), 3);
    assert_eq!(file.package, "shapes");
}

#[test]
fn agrees_with_tree_sitter() {
    assert_eq!(Some(oracle::twinlens_methods(MODERN)), oracle::tree_sitter_methods(MODERN));
}

#[test]
fn finds_the_methods_of_a_compact_source_file() {
    assert_eq!(names("String name = \"x\";\nvoid main() { IO.println(name); }"), ["main()"]);
}

#[test]
fn tokens_have_tomas_types() {
    use TokenType::*;
    let lexed =
        java::lex("; if x public int + @ \"s\" 'c' true 12L 0xFF 017 1.5e3f 0x1p3 null 0b1 # /* no */ // no");
    let types: Vec<_> = lexed.lexemes.iter().map(|lexeme| lexeme.kind().token_type()).collect();
    let expected = [
        Separator,
        Keyword,
        Identifier,
        Modifier,
        BasicType,
        Operator,
        Annotation,
        String,
        String,
        Boolean,
        DecimalInteger,
        HexInteger,
        OctalInteger,
        DecimalFloat,
        HexFloat,
        Null,
        Null,
        Null,
    ];
    assert_eq!(types, expected);
}

#[test]
fn the_minimum_counts_body_tokens() {
    let text = "class A { void a(int one, int two) { x = 1; } }";
    assert_eq!([6, 7].map(|least| java::parse(text, least).unwrap().methods.len()), [1, 0]);
}

#[test]
fn damage_costs_only_its_own_method() {
    let hashes = |text: &str| -> Vec<u64> {
        let methods = java::parse(text, 0).unwrap().methods.into_iter();
        methods
            .filter(|method| ["A.total", "A.fetch"].contains(&method.signature.qualified_name()))
            .map(|method| method.code.hash)
            .collect()
    };
    let clean = hashes(&class("A", &[TOTAL, WRAP, FETCH].concat()));
    let mut broken: Vec<String> =
        (WRAP.find('{').unwrap()..WRAP.len()).map(|end| format!("{}\n", &WRAP[..end])).collect();
    for insert in [
        "{",
        "}",
        "(",
        ")",
        "\"",
        "'",
        "new Task() { void run() {",
        "x -> {",
        "class",
        "\n<<<<<<< HEAD\nif (a) {\n=======\nif (b) {\n>>>>>>> it's\n",
    ] {
        broken.push(WRAP.replace("column++;", &format!("column++; {insert}")));
    }
    for middle in broken {
        let text = class("A", &[TOTAL, &middle, FETCH].concat());
        assert_eq!(hashes(&text), clean, "{middle}");
        assert!(java::parse(&text, 0).unwrap().methods.last().unwrap().parent.is_none(), "{middle}");
    }
}

#[test]
fn any_text_parses_to_spans_inside_it() {
    let pieces: Vec<&str> = MODERN
        .split_inclusive([' ', '(', '<', '.'])
        .chain(["é", "\r", "\\u00", "😀", "/*", "\"\"\"\n", "\\"])
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text: String = (0..random.usize(..80)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for method in java::parse(&text, 0).unwrap().methods {
            let bytes = method.bytes.start as usize..method.bytes.end as usize;
            assert!(text.get(bytes).is_some_and(|code| code.contains('{')), "{text}");
        }
    }
}

#[test]
fn deep_brackets_are_read_and_deep_declarations_refused() {
    let brackets = format!("class A {{ void a() {}{} }}", "{(".repeat(100_000), ")}".repeat(100_000));
    assert_eq!(names(&brackets), ["A.a()"]);
    assert!(java::parse(&"class A {".repeat(java::MAX_NESTING + 1), 0).is_err());
}

#[test]
fn columns_count_along_one_long_line() {
    let file = java::parse(
        "\u{feff}package p; class É { void é() { new R() { void b() { \"😀\"; } }; } void c() { } }",
        0,
    )
    .unwrap();
    let columns: Vec<_> = file
        .methods
        .iter()
        .map(|method| (method.name_start.utf8_column, method.name_start.utf16_column))
        .collect();
    assert_eq!((file.package.as_str(), columns), ("p", vec![(30, 27), (52, 48), (78, 72)]));
}
