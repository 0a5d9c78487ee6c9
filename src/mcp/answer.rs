//! What every tool returns. An agent pays for each word, so it is bounded.

use schemars::JsonSchema;
use serde::Serialize;

use super::live::Workspace;
use crate::clones::{Findings, Score};
use crate::report::relative;
use crate::report::spot::Spot;
use crate::report::wording::counted;

const MAX_FINDINGS: usize = 50;
/// For a snippet: how many findings come with the source of their best copy, and how much of it.
const MAX_SOURCES: usize = 3;
const MAX_SOURCE_CHARACTERS: usize = 6000;

#[derive(Serialize, JsonSchema)]
pub struct Answer {
    summary: String,
    /// The code that has copies, with the diagnostics first.
    findings: Vec<Finding>,
    /// Why the answer may be incomplete.
    warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Finding {
    #[serde(flatten)]
    place: Place,
    /// Whether this is a block of statements, and not the whole method.
    block: bool,
    /// Whether it is worth acting on: the editor would mark it.
    diagnostic: bool,
    /// The best first.
    copies: Vec<Copy>,
}

#[derive(Serialize, JsonSchema)]
struct Place {
    path: String,
    /// The method's signature.
    name: String,
    start_line: u32,
    end_line: u32,
}

#[derive(Serialize, JsonSchema)]
struct Copy {
    #[serde(flatten)]
    place: Place,
    /// The share of the code that matches, from 0 to 1, names and literals aside.
    similarity: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

/// A finding before it is put into words. Blocks have no score.
struct Found {
    spot: Spot,
    diagnostic: bool,
    copies: Vec<(Spot, Option<Score>)>,
}

impl Answer {
    pub fn on_files(workspace: &Workspace, files: Vec<Findings>) -> Answer {
        Answer::new(workspace, gather(workspace, files), 0)
    }

    /// Only copies in the project count, and not those in the snippet itself.
    pub fn on_snippet(workspace: &Workspace, findings: Findings) -> Answer {
        let mut found = gather(workspace, vec![findings]);
        for Found { spot, copies, .. } in &mut found {
            copies.retain(|(copy, _)| copy.method.file != spot.method.file);
        }
        let mut answer = Answer::new(workspace, found, MAX_SOURCES);
        answer.findings.iter_mut().for_each(|finding| finding.place.path = "(snippet)".to_owned());
        answer
    }

    fn new(workspace: &Workspace, mut found: Vec<Found>, sources: usize) -> Answer {
        found.retain(|found| !found.copies.is_empty());
        found.sort_by_key(|found| !found.diagnostic);
        let flagged = found.partition_point(|found| found.diagnostic);
        let summary = match found.len() {
            0 => "No copies found.".to_owned(),
            all @ ..=MAX_FINDINGS => format!("{}, {flagged} worth acting on.", counted(all, "finding")),
            all => format!("{all} findings, {flagged} worth acting on. The first {MAX_FINDINGS} are listed."),
        };
        let describe = |(at, found): (usize, &Found)| {
            let copy = |(rank, (spot, score)): (usize, &(Spot, Option<Score>))| Copy {
                place: place(workspace, spot),
                similarity: score.map_or(1.0, |score| score.similarity.share()),
                source: (at < sources && rank == 0).then(|| source(workspace, spot)).flatten(),
            };
            Finding {
                place: place(workspace, &found.spot),
                block: found.copies[0].1.is_none(),
                diagnostic: found.diagnostic,
                copies: found.copies.iter().enumerate().map(copy).collect(),
            }
        };
        let findings = found.iter().take(MAX_FINDINGS).enumerate().map(describe).collect();
        Answer { summary, findings, warnings: workspace.warnings() }
    }
}

fn gather(workspace: &Workspace, files: Vec<Findings>) -> Vec<Found> {
    let index = workspace.detector.index();
    let mut found = Vec::new();
    for Findings { methods, blocks, .. } in files {
        found.extend(methods.iter().map(|method| {
            Found {
                spot: Spot::of_method(index, method.id),
                diagnostic: method.diagnostic,
                copies: method
                    .shown()
                    .iter()
                    .map(|twin| (Spot::of_method(index, twin.id), Some(twin.score)))
                    .collect(),
            }
        }));
        found.extend(blocks.iter().map(|block| Found {
            spot: Spot::of_block(&block.place),
            diagnostic: block.diagnostic,
            copies: block.copies.iter().map(|copy| (Spot::of_block(copy), None)).collect(),
        }));
    }
    found
}

fn place(workspace: &Workspace, spot: &Spot) -> Place {
    let index = workspace.detector.index();
    Place {
        path: relative(&index.file(spot.method.file).path, &workspace.folder),
        name: index.method(spot.method).signature.as_str().to_owned(),
        start_line: spot.lines.start,
        end_line: spot.lines.end,
    }
}

fn source(workspace: &Workspace, spot: &Spot) -> Option<String> {
    let index = workspace.detector.index();
    let file = index.file(spot.method.file);
    let text = workspace.project().read(&file.path).ok().filter(|text| file.java.is_of(text))?;
    let bytes = spot.excerpt(index, &text).bytes;
    let code = &text[bytes.start as usize..bytes.end as usize];
    Some(match code.char_indices().nth(MAX_SOURCE_CHARACTERS) {
        Some((end, _)) => format!("{}…", &code[..end]),
        None => code.to_owned(),
    })
}
