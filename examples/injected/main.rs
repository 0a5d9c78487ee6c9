//! Plants mutated copies of a project's own methods in it, one at a time, and counts those found:
//! `cargo run --release --example injected -- FOLDER [COPIES]`. Misses go to standard error.
//!
//! With `--pairs` after those, it prints renamed copies as labelled pairs instead. Real clones
//! mostly keep their names, so a model trained on them alone would miss the ones that do not.

mod mutate;

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use mutate::Draft;
use serde_json::json;
use twinlens::clones::{Detector, MAX_TWINS};
use twinlens::index::{Change, MethodId};
use twinlens::java::CodeKind;
use twinlens::similarity::Subject;
use twinlens::workspace::{Overrides, Project};

/// A name, whether to rename, and the share of statements to change.
const MUTATIONS: [(&str, bool, f64); 6] = [
    ("exact", false, 0.0),
    ("renamed", true, 0.0),
    ("a tenth changed", false, 0.1),
    ("a quarter changed", false, 0.25),
    ("renamed, a tenth changed", true, 0.1),
    ("renamed, a quarter changed", true, 0.25),
];
const SIZES: [Range<usize>; 2] = [40..500, 500..5001];

struct Bed {
    project: Project,
    detector: Detector,
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let folder = dunce::canonicalize(arguments.next().context("usage: injected FOLDER [COPIES]")?)?;
    let copies: usize = arguments.next().map_or(Ok(1000), |count| count.parse())?;
    let project = Project::open(&folder, &Overrides { overloads: Some(true), ..Overrides::default() })?;
    let mut bed = Bed { detector: project.filled_detector(&folder)?, project };
    let mut random = Rng::with_seed(1);
    if arguments.next().is_some_and(|flag| flag == "--pairs") {
        print_pairs(&folder, &bed.sample(SIZES[0].start..SIZES[1].end, copies, &mut random), &mut random);
        return Ok(());
    }
    let samples = SIZES.map(|size| bed.sample(size, copies, &mut random));

    println!("| copy | 40 to 499 tokens | 500 to 5,000 tokens |\n|---|---|---|");
    for (name, renamed, share) in MUTATIONS {
        print!("| {name} |");
        for sample in &samples {
            let (mut planted, mut found) = (0, 0);
            // One statement must be no more than about the share asked for.
            let can_take = |draft: &Draft| share == 0.0 || draft.statement_count() as f64 * share >= 0.75;
            for (original, draft) in sample.iter().filter(|(_, draft)| can_take(draft)) {
                let (mut copy, donor) = (draft.clone(), &samples[0][random.usize(..samples[0].len())].1);
                if share > 0.0 {
                    copy.edit(share, donor, &mut random);
                }
                if renamed {
                    copy.rename(donor, &mut random);
                }
                let Some(is_found) = bed.finds(*original, &copy.text(&mut random), name)? else { continue };
                planted += 1;
                found += usize::from(is_found);
            }
            print!(" {:.1}% of {planted} |", 100.0 * found as f64 / f64::from(planted));
        }
        println!();
    }
    Ok(())
}

fn print_pairs(folder: &Path, sample: &[(MethodId, Draft)], random: &mut Rng) {
    for (_, draft) in sample {
        let (mut copy, donor) = (draft.clone(), &sample[random.usize(..sample.len())].1);
        if draft.statement_count() >= 6 && random.bool() {
            copy.edit(0.15, donor, random);
        }
        copy.rename(donor, random);
        let [a, b] = [draft, &copy].map(|draft| json!({"code": draft.text(random)}));
        let project = folder.file_name().map(|name| name.to_string_lossy());
        println!("{}", json!({"project": project, "label": "clone", "a": a, "b": b}));
    }
}

impl Bed {
    /// Production methods, other than those whose form makes them idioms: `equals`, `hashCode`,
    /// `toString`, data tables, and constructors without a branch or loop.
    fn sample(&self, size: Range<usize>, count: usize, random: &mut Rng) -> Vec<(MethodId, Draft)> {
        let index = self.detector.index();
        let is_fit = |&id: &MethodId| {
            let (code, counts) = (&index.method(id).code, index.method(id).code.counts());
            let only_assigns = code.kind == CodeKind::Constructor && counts.decisions() == 0;
            let is_idiom = !code.is_comparable() || code.is_object_method() || only_assigns;
            size.contains(&code.body().len()) && index.entry(id).role == Default::default() && !is_idiom
        };
        let methods = index.methods().filter(is_fit);
        let draft = |id: MethodId| {
            let (text, bytes) = (self.project.read(&index.file(id.file).path).ok()?, &index.method(id).bytes);
            Some((id, Draft::of(&text[bytes.start as usize..bytes.end as usize])))
        };
        random.choose_multiple(methods, count).into_iter().filter_map(draft).collect()
    }

    /// Whether the copy's twins hold the original, or are a full list with one that is as close.
    /// `None` if the copy has fallen below the minimum size.
    fn finds(&mut self, original: MethodId, copy: &str, mutation: &str) -> Result<Option<bool>> {
        let path = self.project.root().join("Planted.java");
        self.detector
            .update([Change::Put(self.project.source(&path, &format!("class Planted {{\n{copy}}}"))?)]);
        let index = self.detector.index();
        let planted: Vec<MethodId> = index.methods_of(index.file_id(&path).context("not planted")?).collect();
        let Some(&copy) = planted.first() else { return Ok(None) };
        let direct = self
            .detector
            .model()
            .score(&Subject::new(&index.method(copy).code).compare(&index.method(original).code));
        let mut twins = self.detector.twins(copy);
        twins.retain(|twin| twin.hidden.is_none());
        let found = twins.iter().any(|twin| {
            twin.id == original || twins.len() == MAX_TWINS && twin.score.similarity >= direct.similarity
        });
        if !found {
            let method = index.method(original);
            eprintln!("{mutation}: {} has {:?}, {:?}", method.signature, method.code.counts(), direct);
        }
        Ok(Some(found))
    }
}
