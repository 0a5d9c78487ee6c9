//! `--format cpd-xml`: the report of PMD's CPD, version 1.0.0 of its schema.

use std::cmp::Reverse;
use std::io::Write;

use anyhow::Result;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::issues::issues;
use super::spot::Spot;
use super::{Report, printable};
use crate::index::FileId;
use crate::java::{Lines, lex};

const ROOT: [(&str, &str); 4] = [
    ("xmlns", "https://pmd-code.org/schema/cpd-report"),
    ("version", "1.0.0"),
    ("pmdVersion", concat!("twinlens ", env!("CARGO_PKG_VERSION"))),
    // The schema demands one, and the same sources are to give the same bytes.
    ("timestamp", "1970-01-01T00:00:00Z"),
];

/// What only a file's text can tell of a spot.
struct Detail {
    columns: [u32; 2],
    first_token: usize,
    code: String,
}

pub fn write(out: &mut dyn Write, report: &Report) -> Result<()> {
    let duplications = duplications(report);
    let details = details(report, duplications.iter().flatten());
    let mut xml = Writer::new_with_indent(out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("pmd-cpd").with_attributes(ROOT).write_inner_content(|xml| {
        for spots in &duplications {
            write_duplication(xml, report, spots, &details)?;
        }
        for skipped in report.skipped {
            let (path, reason) = (legal(&report.relative(&skipped.path)), legal(&skipped.reason));
            xml.create_element("error")
                .with_attributes([("filename", &*path), ("msg", &*reason)])
                .write_empty()?;
        }
        Ok(())
    })?;
    Ok(writeln!(xml.into_inner())?)
}

fn write_duplication(
    xml: &mut Writer<&mut dyn Write>,
    report: &Report,
    spots: &[Spot],
    details: &FxHashMap<&Spot, Detail>,
) -> std::io::Result<()> {
    // For a file that changed during the scan.
    let unknown = Detail { columns: [1, 1], first_token: 0, code: String::new() };
    let detail = |spot| details.get(spot).unwrap_or(&unknown);
    let tokens = |spot: &Spot| spot.tokens(report.index).len();
    let (lines, size) = (spots[0].lines.count().to_string(), tokens(&spots[0]).to_string());
    let element = xml.create_element("duplication").with_attributes([("lines", &*lines), ("tokens", &*size)]);
    element.write_inner_content(|xml| {
        for spot in spots {
            let Detail { columns, first_token, .. } = detail(spot);
            let attributes = [
                ("path", legal(report.path(spot.method.file))),
                ("line", spot.lines.start.to_string()),
                ("endline", spot.lines.end.to_string()),
                ("column", columns[0].to_string()),
                ("endcolumn", columns[1].to_string()),
                ("begintoken", first_token.to_string()),
                ("endtoken", (first_token + tokens(spot) - 1).to_string()),
            ];
            let attributes = attributes.iter().map(|(name, value)| (*name, value.as_str()));
            xml.create_element("file").with_attributes(attributes).write_empty()?;
        }
        xml.create_element("codefragment")
            .write_text_content(BytesText::new(&detail(&spots[0]).code))
            .map(drop)
    })?;
    Ok(())
}

/// The diagnostics of each group or fragment with the copies that they name, the largest first.
fn duplications(report: &Report) -> Vec<Vec<Spot>> {
    let Report { index, survey, .. } = report;
    let groups = survey
        .groups
        .iter()
        .map(|group| group.members.iter().map(|&id| Spot::of_method(index, id)).collect());
    let fragments =
        survey.fragments.iter().map(|fragment| fragment.places.iter().map(Spot::of_block).collect());
    let mut family_of: FxHashMap<Spot, usize> = FxHashMap::default();
    for (family, spots) in groups.chain::<Vec<Vec<Spot>>>(fragments.collect()).enumerate() {
        family_of.extend(spots.into_iter().map(|spot| (spot, family)));
    }
    let mut duplications: Vec<Vec<Spot>> = Vec::new();
    let (mut by_family, mut told) = (FxHashMap::default(), FxHashSet::default());
    for mut issue in issues(report).into_iter().filter(|issue| issue.rule != super::issues::Rule::Drift) {
        let best = issue.copies.swap_remove(0);
        let family = family_of.get(&issue.spot).filter(|&family| family_of.get(&best) == Some(family));
        if family.is_none() && told.contains(&issue.spot) {
            continue;
        }
        let at = family
            .map_or(duplications.len(), |family| *by_family.entry(family).or_insert(duplications.len()));
        duplications.resize_with(duplications.len().max(at + 1), Vec::new);
        told.extend([issue.spot.clone(), best.clone()]);
        duplications[at].extend([issue.spot, best]);
    }
    for spots in &mut duplications {
        spots
            .sort_by_key(|spot| (index.order(spot.method), spot.tokens(index).start, spot.tokens(index).end));
        spots.dedup();
    }
    duplications.sort_by_key(|spots| Reverse(spots[0].tokens(index).len()));
    duplications
}

fn details<'s>(report: &Report, spots: impl Iterator<Item = &'s Spot>) -> FxHashMap<&'s Spot, Detail> {
    let mut by_file: FxHashMap<FileId, Vec<&Spot>> = FxHashMap::default();
    spots.for_each(|spot| by_file.entry(spot.method.file).or_default().push(spot));
    let of_file = |(file, spots): (FileId, Vec<&'s Spot>)| {
        let text = report.text(file)?;
        let (lexemes, lines) = (lex(&text).lexemes, Lines::new(&text));
        let detail = |spot: &Spot| {
            let bytes = spot.excerpt(report.index, &text).bytes;
            let before = &text[lines.start(spot.lines.start) as usize..bytes.start as usize];
            let indent = &before[before.trim_end().len()..];
            let code = format!("{indent}{}", &text[bytes.start as usize..bytes.end as usize]);
            let code = code.replace("\r\n", "\n").replace('\r', "\n");
            let line = |line: &str| line.split('\t').map(legal).collect::<Vec<_>>().join("\t");
            Detail {
                columns: [bytes.start, bytes.end].map(|offset| lines.position(offset).utf16_column + 1),
                first_token: lexemes.partition_point(|lexeme| lexeme.start < bytes.start),
                code: code.split('\n').map(line).collect::<Vec<_>>().join("\n"),
            }
        };
        Some(spots.into_iter().map(|spot| (spot, detail(spot))).collect::<Vec<_>>())
    };
    by_file.into_par_iter().filter_map(of_file).flatten_iter().collect()
}

/// XML has no way to write control characters, U+FFFE or U+FFFF.
fn legal(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
