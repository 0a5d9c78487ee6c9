//! Renames that were missed in a copy: between methods, within one, and in code too small to be a clone.

use serde_json::json;

use crate::diverged::titles;
use crate::ignored::{LOAD, OVERLOADS};
use crate::java::{FETCH, TOTAL, UNQUOTE};
use crate::unedited::CHOICES;
use crate::{BINARY, Workspace};

const SETTERS: &str = r#"    void setWidth(int width) {
        this.width = positive(width, "width must be positive");
    }
    void setHeight(int height) {
        this.height = positive(height, "width must be positive");
    }
"#;

const MOVE: &str = r#"    void move(Point source, Point target) {
        if (source == null) {
            throw new IllegalArgumentException("source is missing");
        }
        if (source == null) {
            throw new IllegalArgumentException("target is missing");
        }
        journal.add(source.distance(target));
    }
"#;

fn within(members: &str) -> Vec<String> {
    titles(members, UNQUOTE)
}

#[test]
fn a_missed_rename_is_a_name_of_the_same_sort_as_its_replacement() {
    let height = "int fitHeight(List<Label> labels, Insets insets) {
        int most = insets.top() + border;
        for (Label label : labels) {
            if (label.isVisible() && label.measure(font) + insets.top() > most) {
                most = label.measure(font) + insets.top();
            }
        }
        return Math.min(most, screen.limit());
    }";
    let width = height.replace("Height", "Width").replacen("top", "left", 2);
    assert_eq!(titles(height, &width), ["`top` became `left` in B.fitWidth, but not on line 6"]);
    // A field that shares the name of a variable.
    let total = TOTAL.replace("id(), sum", "id(), this.sum");
    assert_eq!(titles(&total, &total.replace("sum", "net").replace("this.net", "this.sum")), [""; 0]);
    // A supertype that is still right in one place.
    let fetch = FETCH.replace("pool.release(", "Connection spare = null; Connection.idle(");
    assert_eq!(titles(&fetch, &fetch.replacen("Connection", "TlsConnection", 2)), [""; 0]);
}

#[test]
fn a_message_that_names_the_original_is_found() {
    let original = FETCH
        .replace(" did not answer", " did not answer in fetchPage()")
        .replace("fetch(URI", "fetchPage(URI");
    let copy = original.replace("fetchPage(URI", "fetchImage(URI");
    assert_eq!(titles(&original, &copy), ["`Page` became `Image` in B.fetchImage, but not on line 10"]);
    assert_eq!(titles(&original, &original.replace("Page", "Image")), [""; 0]);
}

#[test]
fn repeated_lines_of_one_method_are_compared() {
    assert_eq!(within(MOVE), ["`source` became `target` in repeated lines of A.move, but not on line 6"]);
    let mended = MOVE.replace("}\n        if (source", "}\n        if (target");
    assert_eq!(within(&mended), [""; 0]);
}

#[test]
fn operands_of_one_shape_are_compared() {
    let same = "boolean isLike(Box other) {
        return left == other.left && top == other.top && right == other.top && bottom == other.bottom;
    }
    int right;";
    assert_eq!(within(same), ["`top` became `right` in repeated lines of A.isLike, but not on line 3"]);
    assert_eq!(within(&same.replace("right == other.top", "right == other.right")), [""; 0]);
}

#[test]
fn methods_too_short_to_be_clones_are_compared() {
    assert_eq!(within(SETTERS), ["`Width` became `Height` in A.setHeight, but not on line 6"]);
    assert_eq!(within(&SETTERS.replace("height, \"width", "height, \"height")), [""; 0]);
}

#[test]
fn a_field_that_was_copied_from_another_class_is_compared() {
    let found = |named: &str| {
        let workspace = Workspace::new();
        let logger =
            |class: &str| format!("static final Logger LOG = LoggerFactory.getLogger({class}.class);\n");
        workspace.write_class("OrderReader.java", &logger("OrderReader"));
        workspace.write_class("OrderWriter.java", &logger(named));
        workspace.run(BINARY, &["scan", "--diverged"])
    };
    assert!(found("OrderReader").contains("`Reader` became `Writer` in OrderWriter.LOG, but not on line 2"));
    assert!(found("OrderWriter").starts_with("No diverged copies"));
}

#[test]
fn what_is_hidden_as_a_clone_is_not_searched() {
    for members in [SETTERS, MOVE] {
        let marked = members.replace("    void", "    @SuppressWarnings(\"Duplicates\") void");
        assert_eq!(within(&marked), [""; 0]);
        let workspace = Workspace::new();
        workspace.write_class("src/test/java/BoxTest.java", members);
        assert!(workspace.run(BINARY, &["scan", "--diverged"]).starts_with("No diverged copies"));
        assert!(workspace.run(BINARY, &["scan", "--diverged", "--tests"]).contains("but not on line 6"));
    }
}

#[test]
fn the_report_shows_the_word_that_was_left_and_where_it_was_renamed() {
    let workspace = Workspace::new();
    workspace.write_class("A.java", MOVE);
    let report = workspace.run(BINARY, &["scan", "--diverged"]);
    assert_eq!(
        report.lines().map(str::trim).take(6).collect::<Vec<_>>(),
        [
            "1. `source` became `target` in repeated lines of A.move, but not on line 6",
            "A.java:6  A.move(Point, Point)",
            "3 | if (source == null) {",
            "4 :     throw new IllegalArgumentException(\"source is missing\");",
            "6 | if (source == null) {",
            "7 :     throw new IllegalArgumentException(\"target is missing\");",
        ]
    );
}

#[test]
fn the_editors_list_follows_edits_of_a_short_method() {
    let workspace = Workspace::new();
    workspace.write_class("A.java", SETTERS);
    let mut editor = workspace.editor();
    let answer = editor.request("twinlens/groups", json!({"diverged": true}));
    let copy = &answer["diverged"][0]["copies"][1];
    assert_eq!(
        (&copy["name"], &copy["code"]),
        (&json!("A.setHeight(int)"), &json!("\"width must be positive\""))
    );
    assert_eq!(copy["selectionRange"]["start"]["line"], 5);
    let a = workspace.open(&mut editor, "A.java");
    editor.replace(&a, "height, \"width", "height, \"height");
    assert_eq!(editor.request("twinlens/groups", json!({"diverged": true}))["total"], 0);
}

#[test]
fn small_and_repeated_code_with_any_token_missing_is_searched_without_a_panic() {
    let workspace = Workspace::new();
    let whole = format!(
        "{SETTERS}{MOVE}String größe = \"größe\", höhe = \"größe\"; int[] xy = {{a.x + 1, a.y + 1}};
         {OVERLOADS}{LOAD} int pack() {{ {CHOICES} return a ? max(b, b) : c.equals(c) || d - d; }}"
    );
    for (at, lexeme) in twinlens::java::lex(&whole).lexemes.iter().enumerate() {
        let damaged = [&whole[..lexeme.bytes().start], &whole[lexeme.bytes().end..]].concat();
        workspace.write_class(&format!("Damaged{at}.java"), &damaged);
    }
    assert!(workspace.run(BINARY, &["scan", "--diverged"]).contains("but not on line"));
}

#[test]
fn a_message_that_many_classes_have_ranks_lower() {
    let is_first = |others: usize| {
        let workspace = Workspace::new();
        let method = UNQUOTE.replace("line break at", "QuotedWord has a line break at");
        let names = ["QuotedWord".to_owned(), "QuotedName".to_owned()];
        for name in names.into_iter().chain((0..others).map(|number| format!("Other{number}"))) {
            workspace.write_class(&format!("{name}.java"), &method);
        }
        workspace.write_class("A.java", TOTAL);
        workspace
            .write_class("B.java", &TOTAL.replace("long sum", "if (orders == null) return 0;\nlong sum"));
        workspace.run(BINARY, &["scan", "--diverged"]).starts_with(" 1. `Word` became `Name`")
    };
    assert_eq!([is_first(0), is_first(200)], [true, false]);
}

#[test]
fn folders_above_the_root_do_not_make_its_code_a_sample() {
    let first = |root: &str, folder: &str| {
        let mut workspace = Workspace::new();
        workspace.root = workspace.root.with_file_name(root);
        std::fs::create_dir_all(workspace.root.join(".git")).unwrap();
        // But for the folder they tie, and then the first path comes first.
        workspace.write_class(&format!("{folder}/A.java"), MOVE);
        workspace.write_class("shop/B.java", &MOVE.replace("source", "origin").replace("journal", "diary"));
        workspace.run(BINARY, &["scan", "--diverged"]).lines().next().unwrap().contains("A.move")
    };
    assert!(first("work/project", "core"));
    assert!(!first("work/project", "demo"));
    assert!(!first("examples/project", "demo"));
}
