//! Files as people have them.

use crate::fixtures::*;

fn accented(name: &str) -> String {
    class(
        name,
        &TOTAL
            .replace("sum", "größe")
            .replace("more than", "表 😀 über")
            .replace("seen++;", "seen++; // 合計"),
    )
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let text = accented("B").replace("\" orders\"", "\"\"\"\n  orders\n  \"\"\"");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let escaped: String = text
        .encode_utf16()
        .map(|unit| if unit < 128 { (unit as u8 as char).to_string() } else { format!("\\u{unit:04x}") })
        .collect();
    let folder = Folder::new();
    folder.write("A.java", text.replace("class B", "class A"));
    folder.write("B.java", &text);
    let clean = folder.json("scan");
    assert_eq!(clean["methods"][0]["twins"][0]["kind"], "exact");
    for (form, bytes) in [
        ("BOM", format!("\u{feff}{text}").into_bytes()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("CRLF", text.replace('\n', "\r\n").into_bytes()),
        ("CR", text.replace('\n', "\r").into_bytes()),
        ("tabs", text.replace("    ", "\t").into_bytes()),
        ("no-break spaces", text.replace("class ", "class\u{a0}").replace("int ", "int\u{a0}").into_bytes()),
        ("no final newline", text.trim_end().into()),
        ("escapes", escaped.into_bytes()),
    ] {
        folder.write("B.java", bytes);
        assert_eq!(folder.json("scan"), clean, "{form}");
    }
}

#[test]
fn legacy_encodings_cost_no_method_and_the_setting_reads_them_exactly() {
    // In Shift-JIS and GBK, the second byte of the last character is a backslash.
    for (encoding, word) in [
        (encoding_rs::WINDOWS_1252, "café"),
        (encoding_rs::SHIFT_JIS, "一覧表"),
        (encoding_rs::GBK, "订单誠"),
    ] {
        let text = |name| {
            class(
                name,
                &TOTAL
                    .replace(" orders\"", &format!("{word}\""))
                    .replace("seen++;", &format!("seen++; /* {word}*/")),
            )
        };
        let folder = Folder::new();
        folder.write("A.java", format!("\u{feff}{}", text("A")));
        folder.write("B.java", encoding.encode(&text("B")).0);
        assert_eq!(folder.json("scan")["methods"][1]["twins"][0]["similarity"], 1.0, "{}", encoding.name());
        assert_eq!(
            folder.json(&format!("scan --encoding {}", encoding.name()))["methods"][1]["twins"][0]["kind"],
            "exact"
        );
    }
}

#[test]
fn an_unreadable_file_is_named_and_the_rest_is_scanned() {
    let folder = Folder::with_clone();
    folder.write("Binary.java", [0u8; 100]);
    folder.write("Deep.java", "class A {".repeat(100));
    std::fs::File::create(folder.path().join("Huge.java")).unwrap().set_len(200 << 20).unwrap();
    let ran = folder.run("scan");
    assert_eq!(ran.status, 2);
    assert!(ran.out.contains("1 clone group"));
    for message in [
        "Binary.java: a binary file",
        "Deep.java: classes and methods nest more than 64",
        "Huge.java: larger than the limit of 32 MB",
    ] {
        assert!(ran.err.contains(message), "{}", ran.err);
    }
    assert_eq!(folder.json("scan")["skipped"].as_array().unwrap().len(), 3);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_refused_without_waiting() {
    let folder = Folder::with_clone();
    assert!(
        std::process::Command::new("mkfifo").arg(folder.path().join("X.java")).status().unwrap().success()
    );
    assert!(folder.run("scan").err.contains("X.java: not a regular file"));
}

#[cfg(unix)]
#[test]
fn a_file_reached_twice_is_not_its_own_clone() {
    use std::os::unix::fs::symlink;
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    folder.write("src/A.java", class("A", TOTAL));
    symlink("A.java", folder.path().join("src/Link.java")).unwrap();
    symlink("src", folder.path().join("again")).unwrap();
    symlink("..", folder.path().join("src/loop")).unwrap();
    assert!(folder.reported("scan . src again src/Link.java").is_empty());

    elsewhere.write("B.java", class("B", TOTAL));
    symlink(elsewhere.path(), folder.path().join("outside")).unwrap();
    symlink(folder.path(), elsewhere.path().join("back")).unwrap();
    assert_eq!(folder.reported("scan").len(), 2);
}

#[cfg(unix)]
#[test]
fn odd_paths_stay_text() {
    let folder = Folder::new();
    folder.write("a b/é [1] 100%/A.java", class("A", TOTAL));
    folder.write("x\u{1b}[2J\n/B.java", class("B", TOTAL));
    assert_eq!(folder.reported("scan"), ["a b/é [1] 100%/A.java", "x\u{1b}[2J\n/B.java"]);
    assert!(folder.run("scan").out.contains("x\\u{1b}[2J\\n/B.java:2"));
}
