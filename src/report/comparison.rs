//! The answer of `twinlens compare`: the verdict, with the features and an aligned difference from
//! the forest, or with the nearest methods from the ASTNN.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use serde_json::json;

use super::json::rounded;
use super::text::{FAINT, PLACE, TITLE};
use super::{printable, wording};
use crate::astnn::{Calibration, Likeness, NearPair};
use crate::clones::{self, Difference, Excerpt, Mark, Match, Pairing};
use crate::java::Method;
use crate::similarity::{CloneKind, FEATURE_NAMES};

pub const BY_METHOD: &str = "Too long to take whole, so this is the mean over paired methods.";

pub struct Side<'a> {
    pub path: String,
    pub text: &'a str,
    pub methods: &'a [Method],
}

pub struct Compared<'a> {
    pub pairing: Pairing,
    pub sides: [Side<'a>; 2],
}

impl Compared<'_> {
    fn methods(&self, found: &Match) -> [&Method; 2] {
        [0, 1].map(|side| &self.sides[side].methods[found.methods[side]])
    }

    fn difference(&self, found: &Match) -> Difference<'_> {
        let [a, b] = self.methods(found);
        Difference::between(Excerpt::of(a, self.sides[0].text), Excerpt::of(b, self.sides[1].text))
    }

    /// The matches that are clones, or else the best one.
    fn shown(&self) -> &[Match] {
        let matches = &self.pairing.matches;
        &matches[..matches.partition_point(|found| found.score.probability >= self.pairing.threshold).max(1)]
    }
}

/// Two sides as the ASTNN sees them.
pub struct Measured<'a> {
    pub likeness: Likeness,
    pub calibration: Calibration,
    pub sides: [Side<'a>; 2],
}

impl Measured<'_> {
    /// The pairs of methods that are clones, or else the nearest one.
    fn shown(&self) -> impl Iterator<Item = &NearPair> {
        let pairs = self.likeness.pairs.iter().enumerate();
        pairs
            .take_while(|(at, pair)| *at == 0 || self.calibration.is_clone(pair.distance))
            .map(|(_, pair)| pair)
    }

    pub fn write_json(&self, out: &mut dyn Write) -> Result<()> {
        let (distance, calibration) = (self.likeness.distance, self.calibration);
        let describe = |pair: &NearPair| {
            let [a, b] = places(&self.sides, pair.methods);
            json!({"a": a, "b": b, "distance": rounded(pair.distance),
                   "score": rounded(calibration.score(pair.distance)), "clone": calibration.is_clone(pair.distance)})
        };
        let answer = json!({"version": 1, "score": rounded(calibration.score(distance)),
            "clone": calibration.is_clone(distance), "distance": rounded(distance),
            "threshold": rounded(calibration.threshold()), "margin": rounded(calibration.margin()),
            "by_method": self.likeness.is_by_method, "pairs": self.shown().map(describe).collect::<Vec<_>>()});
        Ok(writeln!(out, "{answer:#}")?)
    }

    pub fn write_text(&self, out: &mut dyn Write) -> Result<()> {
        let (distance, calibration) = (self.likeness.distance, self.calibration);
        writeln!(
            out,
            "{}; distance {distance:.2}, threshold {:.2}, margin {:.2}",
            verdict(calibration.is_clone(distance), calibration.score(distance)),
            calibration.threshold(),
            calibration.margin()
        )?;
        if self.likeness.is_by_method {
            writeln!(out, "{FAINT}{BY_METHOD}{FAINT:#}")?;
        }
        for pair in self.shown() {
            write_places(out, &self.sides, pair.methods)?;
            writeln!(out, "distance {:.2}, score {:.2}", pair.distance, calibration.score(pair.distance))?;
        }
        Ok(())
    }
}

fn verdict(is_clone: bool, score: f32) -> String {
    format!("{TITLE}{}{TITLE:#}: score {score:.2}", if is_clone { "Clone" } else { "Not a clone" })
}

fn places(sides: &[Side; 2], methods: [usize; 2]) -> [serde_json::Value; 2] {
    [0, 1].map(|side| {
        let method = &sides[side].methods[methods[side]];
        json!({"path": sides[side].path, "name": method.signature.as_str(),
               "start_line": method.lines.start, "end_line": method.lines.end})
    })
}

fn write_places(out: &mut dyn Write, sides: &[Side; 2], methods: [usize; 2]) -> Result<()> {
    writeln!(out)?;
    for ((side, method), sign) in sides.iter().zip(methods).zip(['-', '+']) {
        let method = &side.methods[method];
        let (path, name) = (printable(&side.path), printable(method.signature.as_str()));
        writeln!(out, "{sign} {PLACE}{path}:{}{PLACE:#}  {name}", method.name_start.line)?;
    }
    Ok(())
}

pub fn write_json(out: &mut dyn Write, compared: &Compared) -> Result<()> {
    let describe = |found: &Match| {
        let [a, b] = places(&compared.sides, found.methods);
        let features: serde_json::Map<_, _> = FEATURE_NAMES
            .iter()
            .zip(found.features)
            .map(|(&name, value)| (name.to_owned(), rounded(value).into()))
            .collect();
        let difference = compared.difference(found);
        let changes: Vec<_> = difference
            .body_hunks()
            .into_iter()
            .map(|[a, b]| [difference.sides[0].spelling(a), difference.sides[1].spelling(b)])
            .collect();
        json!({"a": a, "b": b, "probability": rounded(found.score.probability.0),
               "similarity": found.score.similarity.share(), "kind": found.score.kind,
               "features": features, "renames": difference.renames, "changes": changes})
    };
    let pairing = &compared.pairing;
    let pairs: Vec<_> = compared.shown().iter().map(describe).collect();
    Ok(writeln!(
        out,
        "{:#}",
        json!({"version": 1, "score": rounded(pairing.score.0), "clone": pairing.is_clone(), "pairs": pairs})
    )?)
}

pub fn write_text(out: &mut dyn Write, compared: &Compared) -> Result<()> {
    let pairing = &compared.pairing;
    writeln!(out, "{}, threshold {:.2}", verdict(pairing.is_clone(), pairing.score.0), pairing.threshold.0)?;
    for found in compared.shown() {
        write_places(out, &compared.sides, found.methods)?;
        let kind = match found.score.kind {
            CloneKind::Exact => ", identical",
            CloneKind::Renamed => ", the same but for names and literals",
            CloneKind::NearMiss => "",
        };
        writeln!(
            out,
            "{}% similar{kind}; probability {:.2}",
            found.score.similarity.percent(),
            found.score.probability.0
        )?;
        let difference = compared.difference(found);
        if !difference.renames.is_empty() {
            writeln!(out, "Renamed: {}", printable(&wording::renames(&difference, 12)))?;
        }
        writeln!(out)?;
        write_difference(out, &difference)?;
    }
    if let [only] = compared.shown() {
        writeln!(out, "\n{TITLE}Features{TITLE:#}")?;
        for (names, values) in FEATURE_NAMES.chunks(2).zip(only.features.chunks(2)) {
            let cells =
                names.iter().zip(values).map(|(name, &value)| format!("  {name:<29}{:<8}", rounded(value)));
            writeln!(out, "{}", cells.collect::<String>().trim_end())?;
        }
    }
    Ok(())
}

/// A unified difference with both line numbers. A line that only renames is given once, after `~`.
fn write_difference(out: &mut dyn Write, difference: &Difference) -> Result<()> {
    let rows = difference.rows();
    for run in rows.chunk_by(|a, b| a.mark == Mark::Changed && b.mark == Mark::Changed) {
        let number = |side: usize, line: Option<usize>| {
            line.map_or(String::new(), |line| difference.sides[side].lines[line].number.to_string())
        };
        if run[0].mark != Mark::Changed {
            let [a, b] = run[0].lines;
            let sign = if run[0].mark == Mark::Renamed { '~' } else { ' ' };
            let (side, line) = a.map_or((1, b.unwrap_or_default()), |line| (0, line));
            let code = highlighted(&difference.sides[side], line, Style::new());
            writeln!(out, "{FAINT}{:>5} {:>5}{FAINT:#} {sign} {code}", number(0, a), number(1, b))?;
            continue;
        }
        for (side, sign, colour) in [(0, '-', AnsiColor::Red), (1, '+', AnsiColor::Green)] {
            for line in run.iter().filter_map(|row| row.lines[side]) {
                let [a, b] = [0, 1].map(|column| number(column, (column == side).then_some(line)));
                let style = colour.on_default();
                let code = highlighted(&difference.sides[side], line, style);
                writeln!(out, "{FAINT}{a:>5} {b:>5}{FAINT:#} {style}{sign} {code}{style:#}")?;
            }
        }
    }
    Ok(())
}

fn highlighted(side: &clones::Side, line: usize, base: Style) -> String {
    let pieces = side.pieces(&side.lines[line]).map(|(text, mark)| {
        let text = printable(&text.replace('\t', "    ")).into_owned();
        let style = match mark {
            Mark::Same => return text,
            Mark::Renamed => base.italic(),
            Mark::Changed => base.bold().underline(),
        };
        format!("{style}{text}{style:#}{base}")
    });
    pieces.collect()
}
