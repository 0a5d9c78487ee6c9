//! `twinlens submissions`.

use std::io::{Cursor, Write};

use twinlens::submissions::{MAX_FILES, MAX_SUBMISSIONS, MAX_UNPACKED_BYTES};
use zip::write::SimpleFileOptions;

use crate::fixtures::*;

/// Five solutions to one task: the mean and the highest of some marks.
const SOLUTIONS: [(&str, &str); 5] = [
    (
        "ann",
        r#"public static void main(String[] args) {
            Scanner in = new Scanner(System.in);
            System.out.print("How many marks? ");
            int count = in.nextInt();
            double sum = 0.0;
            double best = -1e9;
            // keep going until all of the marks are in
            for (int i = 1; i <= count; i++) {
                double mark = in.nextDouble();
                sum += mark;
                if (mark > best) { best = mark; }
            }
            System.out.println("Mean mark: " + sum / count);
            System.out.println("Top mark: " + best);
        }"#,
    ),
    (
        "bob",
        r#"public static void main(String[] args) {
            DoubleSummaryStatistics stats = new Scanner(System.in).tokens().skip(1)
                .mapToDouble(Double::parseDouble).summaryStatistics();
            System.out.printf("mean=%.2f max=%.2f%n", stats.getAverage(), stats.getMax());
        }"#,
    ),
    (
        "cat",
        r#"public static void main(String[] args) throws IOException {
            BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
            int n = Integer.parseInt(reader.readLine().trim());
            float[] all = new float[n];
            while (n-- > 0) all[n] = Float.parseFloat(reader.readLine());
            Arrays.sort(all);
            float total = 0;
            for (float one : all) total = total + one;
            System.out.println(total / all.length + " " + all[all.length - 1]);
        }"#,
    ),
    (
        "dan",
        r#"public static void main(String[] args) {
            Scanner keyboard = new Scanner(System.in);
            List<Double> marks = new ArrayList<>();
            keyboard.nextInt();
            do { marks.add(keyboard.nextDouble()); } while (keyboard.hasNextDouble());
            System.out.println("Average is " + marks.stream().reduce(0d, Double::sum) / marks.size());
            System.out.println("Highest is " + Collections.max(marks));
        }"#,
    ),
    (
        "eve",
        r#"public static void main(String[] args) {
            Scanner s = new Scanner(System.in);
            int left = s.nextInt(), size = left;
            double t = 0, m = Double.NEGATIVE_INFINITY;
            for (; left != 0; left--) { double x = s.nextDouble(); t = x + t; m = Math.max(m, x); }
            s.close();
            System.out.format("%s, %s", t / size, m);
        }"#,
    ),
];

/// Ann's, renamed, reordered, and split into two methods.
const DISGUISED: &str = r#"
    static double top = -1e9;
    static void show(double all, int n) {
        System.out.println("Mean mark: " + all / n);
        System.out.println("Top mark: " + top);
    }
    public static void main(String[] argv) {
        double all; int n;
        all = 0.0;
        System.out.print("How many marks? ");
        final Scanner input = new Scanner(System.in);
        n = input.nextInt();
        for (int k = 1; k <= n; k++) {
            double next = input.nextDouble();
            if (next > top) top = next;
            all += next;
        }
        show(all, n);
    }"#;

fn ann() -> String {
    class("Marks", SOLUTIONS[0].1)
}

/// Everyone's own solution, in `class/`.
fn honest_class() -> Folder {
    let folder = Folder::new();
    for (name, code) in SOLUTIONS {
        folder.write(&format!("class/{name}.java"), class("Marks", code));
    }
    folder
}

fn zip_of<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let method =
            if bytes.is_empty() { zip::CompressionMethod::Stored } else { zip::CompressionMethod::Deflated };
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn pairs(folder: &Folder, flags: &str) -> Vec<String> {
    let json = folder.json(&format!("submissions class {flags}"));
    let name =
        |pair: &serde_json::Value| format!("{} {}", pair["a"].as_str().unwrap(), pair["b"].as_str().unwrap());
    json["pairs"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn solving_the_same_task_is_not_copying() {
    let folder = honest_class();
    assert_eq!(pairs(&folder, ""), [""; 0]);
    assert_eq!(pairs(&folder, "--all").len(), 10);
}

#[test]
fn a_disguised_copy_is_found_even_if_it_does_not_compile() {
    let broken = class("Grades", DISGUISED).replace(") {\n", ")\n").replace("0.0;", "0.0 #");
    for copy in [class("Grades", DISGUISED), broken] {
        let folder = honest_class();
        folder.write("class/fay.java", copy);
        assert_eq!(pairs(&folder, ""), ["ann.java fay.java"]);
    }
}

#[test]
fn padding_does_not_hide_a_copy() {
    let folder = honest_class();
    folder.write("class/fay/Marks.java", ann());
    folder.write("class/fay/Padding.java", class("Padding", &[TOTAL, WRAP, FETCH].concat()));
    assert_eq!(
        folder.json("submissions class")["pairs"],
        serde_json::json!([{"a": "ann.java", "b": "fay", "score": 1.0}])
    );
}

#[test]
fn files_folders_and_zips_form_one_cluster() {
    let folder = honest_class();
    let ann = ann();
    let zip = zip_of([("../../src\\Marks.JAVA", ann.as_bytes()), ("__MACOSX/._Marks.java", &[0; 64])]);
    folder.write("class/fay/.gitignore", "*");
    folder.write("class/fay/.hidden/Marks.java", &ann);
    folder.write("class/gus.zip", &zip);
    folder.write("class/hal/upload.zip", zip_of([("project.zip", &zip[..])]));
    folder.write("class/ivy/essay.pdf", "%PDF");
    let json = folder.json("submissions class");
    let members = ["ann.java", "fay", "gus.zip", "hal"];
    assert_eq!(json["clusters"], serde_json::json!([{"members": members, "pairs": 6}]));
    assert_eq!(json["without_java"], serde_json::json!(["ivy"]));
    let ran = folder.run("submissions class");
    assert_eq!((ran.status, ran.err.as_str()), (0, "twinlens: no Java in ivy\n"));
    assert!(ran.out.contains("Cluster 1, of 4: ann.java, fay, gus.zip, hal"), "{}", ran.out);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1, "nothing is unpacked");
}

#[test]
fn base_code_counts_for_nothing() {
    let folder = honest_class();
    let given = [TOTAL, WRAP, FETCH].concat();
    for (name, code) in &SOLUTIONS[..2] {
        folder.write(&format!("class/{name}.java"), class("Marks", &format!("{given}{code}")));
    }
    assert_eq!(pairs(&folder, ""), ["ann.java bob.java"]);
    folder.write("class/starter/Marks.java", class("Marks", &given));
    folder.write("class/fay.java", class("Marks", &format!("{given}{DISGUISED}")));
    assert_eq!(pairs(&folder, "--base-code class/starter"), ["ann.java fay.java"]);
    assert_eq!(pairs(&folder, "--base-code class/starter --all").len(), 15);
}

#[test]
fn what_most_of_the_class_shares_is_discounted_without_base_code() {
    let folder = Folder::new();
    for (name, code) in SOLUTIONS.into_iter().chain([("fay", DISGUISED)]) {
        folder.write(&format!("class/{name}.java"), class("Marks", &[TOTAL, WRAP, FETCH, code].concat()));
    }
    assert_eq!(pairs(&folder, ""), ["ann.java fay.java"]);
}

#[test]
fn a_bad_submission_is_named_and_the_rest_are_compared() {
    let folder = honest_class();
    let names: Vec<String> = (0..=MAX_FILES).map(|number| format!("{number}.java")).collect();
    let nested = (0..4).fold(Vec::new(), |inner, _| zip_of([("inner.zip", &inner[..])]));
    let half = vec![b' '; MAX_UNPACKED_BYTES / 2 + 1];
    folder.write("class/bomb.zip", zip_of([("A.java", &half[..]), ("B.java", &half[..])]));
    folder.write("class/crowd.zip", zip_of(names.iter().map(|name| (name.as_str(), &[][..]))));
    folder.write("class/deep.zip", nested);
    folder.write("class/torn.zip", "PK");
    folder.write("class/fay/Binary.java", [0; 64]);
    folder.write("class/fay/Marks.java", ann());
    let ran = folder.run("submissions class");
    assert_eq!(ran.status, 2);
    for line in [
        "bomb.zip: more than the limit of 32 MB unpacked",
        "crowd.zip: more than the limit of 10000 files",
        "zips nest more than 3 deep",
        "skipped torn.zip: ",
        "fay/Binary.java: a binary file",
    ] {
        assert!(ran.err.contains(line), "{line} in {}", ran.err);
    }
    assert_eq!(pairs(&folder, ""), ["ann.java fay"]);
}

#[cfg(unix)]
#[test]
fn a_link_inside_a_submission_is_not_followed() {
    let folder = honest_class();
    folder.write("class/fay/Own.java", class("Own", WRAP));
    std::os::unix::fs::symlink("../ann.java", folder.path().join("class/fay/Marks.java")).unwrap();
    assert_eq!(pairs(&folder, ""), [""; 0]);
    assert!(folder.run("submissions class").err.contains("fay/Marks.java: a link"));
}

#[test]
fn too_few_or_too_many_submissions_are_refused() {
    let folder = Folder::new();
    folder.write("class/ann.java", ann());
    let refuses = |arguments: &str, message: &str| {
        let ran = folder.run(arguments);
        assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains(message), "{}", ran.err);
    };
    refuses("submissions class", "fewer than two submissions");
    refuses("submissions class --threshold 70", "from 0 to 1");
    folder.write("starter/notes.txt", "");
    refuses("submissions class --base-code starter", "no Java in the base code");
    (0..MAX_SUBMISSIONS).for_each(|number| folder.write(&format!("class/{number}.java"), ""));
    refuses("submissions class", "limit of 10000 submissions");
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let folder = honest_class();
    folder.write("class/=SUM(1,2).java", ann());
    folder.write("class/ @x;-1.java", class("Marks", SOLUTIONS[1].1));
    assert_eq!(
        folder.run("submissions class --format csv").out,
        concat!(
            "\"a\",\"b\",\"score\",\"cluster\"\n",
            "\"' @x;-1.java\",\"bob.java\",1.0000,1\n",
            "\"'=SUM(1,2).java\",\"ann.java\",1.0000,2\n"
        )
    );
}

#[test]
fn the_page_shows_the_evidence_and_keeps_code_as_text() {
    let folder = honest_class();
    let hostile = ann().replace("Top mark", "<script>alert(1)</script>");
    folder.write("class/ann.java", &hostile);
    folder.write(
        "class/fay&co.zip",
        zip_of([("<img src=x>.java", hostile.replace("best", "most").as_bytes())]),
    );
    let page = folder.run("submissions class --format html").out;
    assert!(!page.contains("<script") && !page.contains("<img"));
    for part in [
        "1. ann.java and fay&#38;co.zip: 1.00",
        "fay&amp;co.zip/&lt;img src=x&gt;.java · Marks.main",
        "<code>&#34;&#60;script&#62;alert(1)&#60;/script&#62;: &#34;</code>",
        "<code>// keep going until all of the marks are in</code>",
        r#"<mark class="r">most</mark>"#,
    ] {
        assert!(page.contains(part), "{part} in {page}");
    }
}
