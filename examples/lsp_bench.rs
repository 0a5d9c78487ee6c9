//! Measures the language server as an editor meets it, on a copy of a project, and then soaks it:
//!
//! ```text
//! cargo build --release && cargo run --release --example lsp_bench -- PROJECT [--steps N] [--seed N]
//! ```
//!
//! It fails if the diagnostics after the soak are not those of a fresh scan. Memory and CPU
//! figures need Linux.

#[allow(dead_code)]
#[path = "../tests/lsp/editor.rs"]
mod editor;
#[allow(dead_code)]
#[path = "../tests/lsp/java.rs"]
mod java;
#[path = "../tests/lsp/oracle.rs"]
mod oracle;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fastrand::Rng;
use serde_json::json;
use twinlens::workspace::{Overrides, Project};

use editor::{Editor, initialize_params, uri};

const LARGE_FILE_LINES: usize = 10_000;
const OPEN_FILES: usize = 10;
const TYPED: &str = "if (limit > orders.size()) { audit.note(\"short\", limit - orders.size()); } ";
const REQUESTS: [&str; 3] = ["textDocument/hover", "textDocument/codeLens", "textDocument/codeAction"];

#[derive(Parser)]
struct Options {
    /// A folder of Java sources. It is left as it is.
    project: PathBuf,
    /// The length of the soak.
    #[arg(long, default_value_t = 100_000)]
    steps: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The binary to measure, if not the one of this build.
    #[arg(long)]
    server: Option<PathBuf>,
}

struct Bench {
    random: Rng,
    binary: PathBuf,
    root: PathBuf,
    /// The files that the benchmark may open and change.
    files: Vec<PathBuf>,
    editor: Editor,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let built =
        std::env::current_exe()?.with_file_name(format!("../twinlens{}", std::env::consts::EXE_SUFFIX));
    let binary = dunce::canonicalize(options.server.unwrap_or(built)).context("build the server first")?;
    let folder = tempfile::Builder::new().prefix("twinlens-bench").tempdir()?;
    let root = dunce::canonicalize(folder.path())?;
    oracle::copy_tree(&options.project, &root);

    let mut random = Rng::with_seed(options.seed);
    let mut files = Project::open(&root, &Overrides::default())?.discover(&root, None).files;
    // The editor here knows only UTF-8 and LF.
    files.retain(|file| fs::read_to_string(file).is_ok_and(|text| !text.contains(['\r', '\u{feff}'])));
    random.shuffle(&mut files);
    let large = merge_into_large_file(&root, &mut files)?;
    // The server reads files twice that are too young for their time to be trusted.
    std::thread::sleep(Duration::from_secs(3));

    let editor = Editor::spawn(Command::new(&binary).arg("lsp"));
    let mut bench = Bench { random, binary, root, files, editor };
    bench.index(&large);
    bench.type_in(&uri(&large));
    bench.groups(&uri(&large));
    bench.switch_branch(2000);
    bench.idle();
    println!("peak memory: {}", bench.memory("VmHWM"));
    bench.editor.close(&uri(&large));
    bench.soak(options.steps);
    bench.compare_with_scan()
}

/// Moves files into one, so that it has the project's usual share of clones. It ends with a certain
/// clone, which gets each of its versions published.
fn merge_into_large_file(root: &Path, files: &mut Vec<PathBuf>) -> Result<PathBuf> {
    let mut text = String::new();
    while text.lines().count() < LARGE_FILE_LINES {
        let file = files.pop().context("the project is too small")?;
        let part = fs::read_to_string(&file)?;
        if !part.contains("Test") && !part.to_lowercase().contains("generated") {
            text += &part;
            fs::remove_file(file)?;
        }
    }
    ensure!(files.len() > OPEN_FILES, "the project is too small");
    fs::write(root.join("Twin.java"), java::class("Twin", &[java::TOTAL, java::FETCH]))?;
    fs::write(root.join("Large.java"), text + &java::class("Large", &[java::TOTAL, java::FETCH]))?;
    Ok(root.join("Large.java"))
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100];
    println!("{what}: p50 {:.1?}, p95 {:.1?}, max {:.1?}, of {}", at(50), at(95), at(100), times.len());
}

impl Bench {
    fn open(&mut self, file: &Path) {
        self.editor.open(&uri(file), &fs::read_to_string(file).unwrap());
    }

    fn any_file(&mut self) -> PathBuf {
        self.random.choice(&self.files).unwrap().clone()
    }

    /// A request on the name of the large file's certain clone.
    fn request(&mut self, method: &str, large: &str) -> Duration {
        let params = self.editor.at(large, self.editor.text(large).rfind("fetch(").unwrap());
        let time = timed(|| _ = self.editor.request(method, params));
        self.editor.heard.clear();
        time
    }

    fn index(&mut self, large: &Path) {
        let (start, mut times) = (Instant::now(), Vec::new());
        self.editor.initialize(initialize_params(&[&self.root]));
        self.files[..OPEN_FILES].to_owned().iter().for_each(|file| self.open(file));
        self.open(large);
        while self.editor.status["state"] != "ready" {
            times.push(self.request(REQUESTS[times.len() % REQUESTS.len()], &uri(large)));
            self.editor.comes_true(Duration::from_millis(10), |editor| editor.status["state"] == "ready");
        }
        println!("ready: {:.2?}, {}", start.elapsed(), self.editor.status);
        report("hover, lens and action while indexing", times);
        for method in REQUESTS {
            report(method, (0..100).map(|_| self.request(method, &uri(large))).collect());
        }
    }

    /// Types one character, and waits for the diagnostics of that version.
    fn keystroke(&mut self, large: &str, key: char) -> Duration {
        let at = self.editor.text(large).rfind("return Math.max(sum").unwrap();
        timed(|| {
            self.editor.edit(large, at..at, &key.to_string());
            let version = self.editor.buffers[large].1;
            self.editor
                .take(|message| message["params"]["uri"] == large && message["params"]["version"] == version);
        })
    }

    fn type_in(&mut self, large: &str) {
        let times = TYPED.repeat(3).chars().map(|key| self.keystroke(large, key)).collect();
        report(&format!("typing in {} lines", self.editor.text(large).lines().count()), times);
    }

    fn groups(&mut self, large: &str) {
        let ask = |bench: &mut Bench| timed(|| _ = bench.editor.request("twinlens/groups", json!({})));
        println!("groups at first: {:.1?}; unchanged: {:.1?}", ask(self), ask(self));
        let after_edit = "count++; ".chars().map(|key| {
            self.keystroke(large, key);
            ask(self)
        });
        report("groups after one edit", after_edit.collect());

        self.keystroke(large, ' ');
        let (id, mut times) = (self.editor.ask("twinlens/groups", json!({})), Vec::new());
        let is_answered = |editor: &Editor| {
            editor.heard.iter().any(|message| message["id"] == id && message["result"].is_object())
        };
        let hover = self.editor.at(large, 0);
        while times.is_empty() || !self.editor.comes_true(Duration::from_millis(2), is_answered) {
            times.push(timed(|| _ = self.editor.request(REQUESTS[0], hover.clone())));
        }
        report("hover while groups are worked out", times);
    }

    /// Gives some files one method more, or takes it away again, the way git writes files.
    /// Returns the change in the count of methods.
    fn check_out(&mut self, count: usize) -> i64 {
        const ADDED: &str = "\nclass AddedOnBranch {";
        self.random.shuffle(&mut self.files);
        let closed = self.files.iter().filter(|file| !self.editor.buffers.contains_key(&uri(file)));
        let switch = |file: &PathBuf| {
            let text = fs::read_to_string(file).unwrap();
            let calls = java::UNQUOTE.replace("append", &format!("call{}", self.random.u16(..)));
            fs::remove_file(file).unwrap();
            let (text, change) = match text.split_once(ADDED) {
                Some((before, _)) => (before.to_owned(), -1),
                None => (format!("{text}{ADDED}\n{calls}}}\n"), 1),
            };
            fs::write(file, text).unwrap();
            change
        };
        closed.take(count).map(switch).sum()
    }

    fn switch_branch(&mut self, count: usize) {
        let (start, before) = (Instant::now(), self.editor.status["methods"].as_i64().unwrap());
        let added = self.check_out(count);
        let settling = timed(|| self.editor.until(|editor| editor.status["methods"] == before + added));
        println!(
            "branch switch of {added} files: settled {settling:.1?} after the last write, {:.1?} after the first",
            start.elapsed()
        );
    }

    fn process_file(&self, name: &str) -> String {
        fs::read_to_string(format!("/proc/{}/{name}", self.editor.server.id())).unwrap_or_default()
    }

    fn memory(&self, field: &str) -> String {
        let status = self.process_file("status");
        let kilobytes =
            status.split(field).nth(1).and_then(|rest| rest.split_whitespace().nth(1)?.parse::<u64>().ok());
        kilobytes.map_or("unknown".to_owned(), |kilobytes| format!("{} MB", kilobytes >> 10))
    }

    /// The hint sets its threshold in the first pause, and must be done within a minute.
    fn idle(&mut self) {
        let busy = (0..60).map(|_| self.ticks_within(Duration::from_secs(1))).take_while(|&ticks| ticks > 0);
        println!("the first pause: {} clock ticks of CPU", busy.sum::<u64>());
        println!("idle: {} clock ticks of CPU in 3 s", self.ticks_within(Duration::from_secs(3)));
    }

    fn ticks_within(&mut self, pause: Duration) -> u64 {
        // User and system time are the 14th and 15th fields.
        let ticks = |stat: String| stat.split(' ').skip(13).take(2).flat_map(str::parse::<u64>).sum::<u64>();
        let before = ticks(self.process_file("stat"));
        self.editor.comes_true(pause, |_| false);
        ticks(self.process_file("stat")) - before
    }

    fn soak(&mut self, steps: usize) {
        let start = Instant::now();
        for step in 1..=steps {
            self.soak_step();
            self.editor.heard.clear();
            if step.is_multiple_of(steps.div_ceil(10)) {
                println!("soak, step {step}: {:.0?}, memory {}", start.elapsed(), self.memory("VmRSS"));
            }
        }
    }

    fn soak_step(&mut self) {
        let open = self.random.choice(self.editor.buffers.keys()).unwrap().clone();
        let file = self.any_file();
        let is_closed = !self.editor.buffers.contains_key(&uri(&file));
        match self.random.u32(..2000) {
            0 => _ = self.check_out(200),
            1..10 if is_closed => {
                let name = format!("Moved{}.java", self.random.u64(..));
                let moved = self.any_file().with_file_name(name);
                fs::rename(&file, &moved).unwrap();
                self.files
                    .iter_mut()
                    .filter(|known| **known == file)
                    .for_each(|known| known.clone_from(&moved));
            }
            10..50 if is_closed => {
                self.editor.close(&open);
                self.open(&file);
            }
            50..80 => self.save(&open),
            _ => self.edit(&open, &file),
        }
    }

    fn save(&mut self, open: &str) {
        fs::write(url::Url::parse(open).unwrap().to_file_path().unwrap(), self.editor.text(open)).unwrap();
        self.editor.notify("textDocument/didSave", json!({"textDocument": {"uri": open}}));
    }

    /// Types, deletes, or pastes from another file, and waits until the server has worked it through.
    fn edit(&mut self, open: &str, other: &Path) {
        let mut piece = |text: &str, longest: usize| {
            let start = self.random.usize(..=text.len());
            text.floor_char_boundary(start)..text.floor_char_boundary(start + self.random.usize(..=longest))
        };
        let [place, short] = [0, 12].map(|longest| piece(self.editor.text(open), longest));
        let other = fs::read_to_string(other).unwrap();
        let pasted = &other[piece(&other, 2000)];
        match self.random.u8(..200) {
            0 => self.editor.edit(open, place, pasted),
            1..50 => self.editor.edit(open, short, ""),
            _ => self.editor.edit(open, place, &TYPED[self.random.usize(..TYPED.len())..][..1]),
        }
        self.editor.request(REQUESTS[0], self.editor.at(open, 0));
    }

    fn compare_with_scan(&mut self) -> Result<()> {
        self.editor.buffers.keys().cloned().collect::<Vec<_>>().iter().for_each(|open| self.save(open));
        let scan = oracle::scan(&self.binary, &self.root, &self.root);
        // Opening a file reads it afresh, so they are opened a few at a time, against an index
        // that still holds its history.
        let (files, mut compared, mut disagreements) = (self.files.clone(), 0, Vec::new());
        for files in files.chunks(OPEN_FILES).take(100) {
            let closed: Vec<_> =
                files.iter().filter(|file| !self.editor.buffers.contains_key(&uri(file))).collect();
            closed.iter().for_each(|file| self.open(file));
            self.editor
                .buffers
                .keys()
                .cloned()
                .collect::<Vec<_>>()
                .iter()
                .for_each(|open| _ = self.editor.lenses(open));
            disagreements.extend(oracle::disagreements(&self.editor, &scan));
            for open in self.editor.buffers.keys().cloned().collect::<Vec<_>>() {
                compared += self.editor.diagnostics.get(&open).map_or(0, Vec::len);
                self.editor.close(&open);
            }
            self.editor.heard.clear();
        }
        ensure!(
            disagreements.is_empty(),
            "the server and a fresh scan disagree:\n{}",
            disagreements.join("\n")
        );
        println!("{compared} diagnostics are those of a fresh scan");
        Ok(())
    }
}
