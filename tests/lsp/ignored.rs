//! Parameters and caught exceptions that one copy uses and the other ignores.

use serde_json::json;

use crate::diverged::titles;
use crate::java::UNQUOTE;
use crate::{BINARY, Workspace};

pub const OVERLOADS: &str = r#"    Page open(File file, Charset charset, boolean strict) {
        return open(file.toPath(), charset, strict);
    }
    Page open(String name, Charset charset, boolean strict) {
        return open(Path.of(name), charset, true);
    }
"#;

pub const LOAD: &str = r#"    Catalogue load(Path path) {
        try {
            List<String> lines = Files.readAllLines(path, UTF_8);
            return Catalogue.parse(lines.subList(1, lines.size()), currency);
        } catch (IOException cause) {
            throw new StoreException("cannot read " + path, cause);
        }
    }
"#;

fn within(members: &str) -> Vec<String> {
    titles(members, UNQUOTE)
}

#[test]
fn an_overload_that_drops_a_parameter_is_found() {
    let title = ["A.open uses a parameter that its overload ignores: `strict`"];
    assert_eq!(within(OVERLOADS), title);
    assert_eq!(within(&OVERLOADS.replace("charset, true", "charset")), title);
    assert_eq!(within(&OVERLOADS.replace("charset, true", "charset, strict")), [""; 0]);
}

#[test]
fn a_name_or_an_annotation_excuses_it() {
    let second = "Page open(String name, Charset charset, boolean strict)";
    for header in [
        second.replace("strict", "ignored"),
        format!("@Deprecated {second}"),
        format!("@SuppressWarnings(\"unused\") {second}"),
    ] {
        assert_eq!(within(&OVERLOADS.replace(second, &header)), [""; 0], "{header}");
    }
}

#[test]
fn a_cause_that_one_copy_loses_is_found() {
    let losing = LOAD.replace("path, cause", "path");
    assert_eq!(titles(LOAD, &losing), ["A.load uses an exception that B.load ignores: `cause`"]);
    assert_eq!(titles(LOAD, &LOAD.replace("cause", "error")), [""; 0]);
    assert_eq!(titles(LOAD, &losing.replace("IOException", "TimeoutException")), [""; 0]);
}

#[test]
fn the_editors_go_to_both_statements() {
    let workspace = Workspace::new();
    workspace.write_class("A.java", OVERLOADS);
    let answer = workspace.editor().request("twinlens/groups", json!({"diverged": true}));
    let copies = [0, 1].map(|side| &answer["diverged"][0]["copies"][side]);
    assert_eq!(copies.map(|copy| &copy["selectionRange"]["start"]["line"]), [2, 5]);
    assert_eq!(copies[1]["code"], "return open(Path.of(name), charset, true)");
    assert!(
        workspace.run(BINARY, &["scan", "--diverged", "--format", "json"]).contains(r#""kind":"ignored""#)
    );
}
