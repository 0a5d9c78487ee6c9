//! The reports. `.ci/parts/reports` also gives them to their schemas and to real readers.

use quick_xml::events::Event;
use serde_json::{Value, json};

use crate::fixtures::{FETCH, Folder, TOTAL, WRAP, class, edited_total};
use crate::repository::assert_refused;

const FORMATS: [&str; 6] = ["text", "json", "sarif", "cpd-xml", "gitlab", "html"];

fn report(folder: &Folder, format: &str) -> String {
    folder.run(&format!("scan --format {format}")).out
}

fn sarif_results(folder: &Folder) -> Vec<Value> {
    serde_json::from_str::<Value>(&report(folder, "sarif")).unwrap()["runs"][0]["results"]
        .as_array()
        .unwrap()
        .clone()
}

/// With three copies of a method, and a block in two.
fn varied() -> Folder {
    let folder = Folder::repository();
    folder.class("E", &edited_total());
    let steps: String = (0..40).map(|step| format!("if (ready{step}()) step{step}(state);\n")).collect();
    folder.class("F", &FETCH.replace("throw failure", &format!("{steps} throw failure")));
    folder
}

#[test]
fn one_run_writes_several_reports_with_the_same_bytes_on_any_number_of_threads() {
    let folder = varied();
    (0..60).for_each(|number| {
        folder.class(&format!("G{number}"), &WRAP.replace("trim", &format!("t{}", number % 7)))
    });
    let flags = FORMATS.map(|format| format!("--report {format}=out/{format}")).join(" ");
    for threads in ["1", "7"] {
        let ran =
            folder.command(&format!("scan {flags}")).env("RAYON_NUM_THREADS", threads).output().unwrap();
        assert!(ran.status.success());
        for format in FORMATS {
            assert!(folder.read(&format!("out/{format}")) == report(&folder, format), "{format}");
        }
    }
}

#[test]
fn a_bad_report_flag_is_refused_before_anything_is_written() {
    let folder = Folder::with_clone();
    assert_refused(folder.run("scan --report sarif"), "FORMAT=FILE");
    assert_refused(folder.run("scan --report pdf=a"), "cpd-xml");
    assert_refused(folder.run("scan --report json=a --report html=a"), "another output");
    assert_refused(folder.run("scan --write-baseline src/A.java"), "Java file");
    assert_eq!(folder.read("src/A.java"), class("A", TOTAL));
}

#[test]
fn the_ci_formats_have_exactly_the_diagnostics() {
    let folder = varied();
    let flagged = ["src/A.java", "src/B.java", "src/D.java", "src/E.java", "src/F.java"];
    assert_eq!(folder.failing("", ""), flagged);
    let results = sarif_results(&folder);
    let places = results.iter().map(|result| &result["locations"][0]["physicalLocation"]);
    assert_eq!(places.map(|place| &place["artifactLocation"]["uri"]).collect::<Vec<_>>(), flagged);
    assert_eq!(results[2]["ruleId"], "copied-block");
    assert_eq!(
        results[0]["relatedLocations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "src/B.java"}, "region": {"startLine": 2, "endLine": 18}})
    );
    let xml = report(&folder, "cpd-xml");
    assert_eq!((xml.matches("<duplication ").count(), xml.matches("<file ").count()), (2, 5));
    assert!(
        xml.contains(r#"path="src/A.java" line="2" endline="18" column="5" endcolumn="6" begintoken="3""#),
        "{xml}"
    );
}

#[test]
fn fingerprints_are_distinct_and_survive_edits() {
    let folder = varied();
    let anonymous = format!("Object o = new Object() {{{WRAP}}};");
    folder.class("C", &anonymous.repeat(2));
    folder.class("H", WRAP);
    let fingerprints = || -> Vec<String> {
        sarif_results(&folder).iter().map(|result| result["partialFingerprints"].to_string()).collect()
    };
    let before = fingerprints();
    assert_eq!(std::collections::BTreeSet::from_iter(&before).len(), 8);
    folder.class("A", &format!("\n\nint field;{}", TOTAL.replace("seen++;", "seen++; tick();")));
    assert_eq!(fingerprints(), before);
}

#[cfg(unix)]
#[test]
fn source_text_and_file_names_stay_text() {
    let folder = Folder::new();
    let method = TOTAL.replace("more than ", "</td><script>x()</script> ]]> &lt; \u{1b}[2J\u{202e}\u{ffff}");
    folder.write("src/<img src=x>\"'&\u{1b}[x](y){0}#%.java", class("A", &method));
    folder.class("B", &method);
    for format in FORMATS {
        assert!(!report(&folder, format).contains(['\u{1b}', '\u{202e}']), "{format}");
    }
    let html = report(&folder, "html");
    assert!(!html.contains("<img") && !html.contains("<script>x"));
    assert!(html.contains("&lt;/td&gt;&lt;script&gt;x()&lt;/script&gt; ]]&gt; &amp;lt;"));

    let xml = report(&folder, "cpd-xml");
    assert!(!xml.contains('\u{ffff}'));
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&xml), 0);
    loop {
        match reader.read_event().unwrap() {
            Event::Eof => break,
            event => elements += usize::from(matches!(event, Event::Start(_) | Event::Empty(_))),
        }
    }
    assert_eq!(elements, 5);

    let result = &sarif_results(&folder)[1];
    let uri = &result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(uri, "src/%3Cimg%20src%3Dx%3E%22%27%26%1B%5Bx%5D%28y%29%7B0%7D%23%25.java");
    assert!(result["message"]["text"].as_str().unwrap().contains(r"\[x\](y){{0}}"));
}

#[test]
fn the_page_marks_renames_and_changes() {
    let html = report(&Folder::with_clone(), "html");
    assert!(html.contains(r#"<mark class="r">amount</mark>"#));
    assert!(html.contains(r#"<mark><span class="f">record</span></mark>"#));
}

#[test]
fn an_unreadable_file_is_named_in_the_formats_that_can() {
    let folder = Folder::with_clone();
    folder.write("src/Binary.java", [0; 64]);
    for format in ["json", "sarif", "cpd-xml", "html"] {
        let ran = folder.run(&format!("scan --format {format}"));
        assert!(ran.status == 2 && ran.out.contains("src/Binary.java"), "{format}");
    }
}

#[test]
fn completions_and_the_manual_have_every_flag_of_scan() {
    let folder = Folder::new();
    let help = folder.run("scan -h").out;
    let starts = help.lines().filter_map(|line| line.strip_prefix("      --"));
    let flags: Vec<&str> = starts.filter_map(|line| line.split([' ', '[']).next()).collect();
    assert!(flags.contains(&"write-baseline"));
    for command in
        ["man", "completions bash", "completions zsh", "completions fish", "completions powershell"]
    {
        let text = folder.run(command).out.replace("\\-", "-");
        assert!(flags.iter().all(|flag| text.contains(flag)), "{command}");
    }
}
