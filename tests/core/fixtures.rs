//! Java for the tests, and ways to put it before the library and the binary.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use twinlens::clones::{Detector, Survey};
use twinlens::index::Change;
use twinlens::workspace::{Project, Settings};

pub const TOTAL: &str = r#"
    long total(List<Order> orders, int limit) {
        long sum = 0;
        int seen = 0;
        for (Order order : orders) {
            if (order.isCancelled() || order.lines().isEmpty()) {
                continue;
            }
            if (seen >= limit) {
                throw new IllegalStateException("more than " + limit + " orders");
            }
            for (Line line : order.lines()) {
                sum += line.price() * line.quantity() - line.discount();
            }
            seen++;
        }
        return Math.max(sum, 0);
    }
"#;

pub const WRAP: &str = r#"
    String wrap(String text, int width) {
        StringBuilder out = new StringBuilder();
        int column = 0;
        for (String word : text.split(" ")) {
            if (column > 0 && column + word.length() > width) {
                out.append('\n');
                column = 0;
            } else if (column > 0) {
                out.append(' ');
                column++;
            }
            out.append(word);
            column += word.length();
        }
        return out.toString().trim();
    }
"#;

pub const FETCH: &str = r#"
    byte[] fetch(URL address) throws IOException {
        IOException failure = null;
        int attempt = 1;
        while (attempt <= retries) {
            try (InputStream in = address.openStream()) {
                return in.readAllBytes();
            } catch (IOException e) {
                log.warn("attempt {} failed", attempt, e);
                failure = e;
                sleeper.pause(100L << attempt);
            }
            attempt = attempt + 1;
        }
        throw failure == null ? new IOException("no attempt") : failure;
    }
"#;

/// [`TOTAL`] under other names.
pub fn renamed_total() -> String {
    TOTAL.replace("total", "turnover").replace("sum", "amount").replace("seen", "count")
}

/// The same with one statement more.
pub fn edited_total() -> String {
    renamed_total().replace("count++;", "count++;\n            audit.record(order);")
}

pub fn class(name: &str, members: &str) -> String {
    format!("class {name} {{{members}}}\n")
}

pub fn project(settings: &str) -> Project {
    Project::new(PathBuf::from("/project"), Settings::parse(settings).unwrap()).unwrap()
}

pub fn put(project: &Project, path: &str, text: &str) -> Change {
    Change::Put(project.source(&project.root().join(path), text).unwrap())
}

pub struct Found {
    pub detector: Detector,
    pub survey: Survey,
}

pub fn detect(files: &[(&str, String)]) -> Found {
    detect_with("", files)
}

pub fn detect_with(settings: &str, files: &[(&str, String)]) -> Found {
    let project = project(settings);
    let mut detector = project.detector().unwrap();
    detector.update(files.iter().map(|(path, text)| put(&project, path, text)));
    let survey = detector.survey(|| ());
    Found { detector, survey }
}

impl Found {
    pub fn name(&self, id: twinlens::index::MethodId) -> &str {
        self.detector.index().method(id).signature.qualified_name()
    }

    pub fn groups(&self) -> Vec<Vec<&str>> {
        self.survey
            .groups
            .iter()
            .map(|group| group.members.iter().map(|&id| self.name(id)).collect())
            .collect()
    }

    /// The methods that have a diagnostic on their name.
    pub fn flagged(&self) -> Vec<&str> {
        self.survey
            .methods
            .iter()
            .filter(|method| method.diagnostic)
            .map(|method| self.name(method.id))
            .collect()
    }
}

/// A folder of files to run the binary in.
pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// With `A.total` and its copy `B.turnover`.
    pub fn with_clone() -> Folder {
        let folder = Folder::new();
        folder.write("src/A.java", class("A", TOTAL));
        folder.write("src/B.java", class("B", &edited_total()));
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_twinlens"));
        command.args(arguments.split_whitespace()).current_dir(self.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), out, err }
    }

    pub fn json(&self, arguments: &str) -> Value {
        let ran = self.run(&format!("{arguments} --format json"));
        serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("no JSON, but: {}", ran.err))
    }

    /// The paths of the methods that a scan reports.
    pub fn reported(&self, arguments: &str) -> Vec<String> {
        let methods = self.json(arguments)["methods"].as_array().unwrap().clone();
        methods.iter().map(|method| method["path"].as_str().unwrap().to_owned()).collect()
    }
}
