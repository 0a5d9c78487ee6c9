//! A class's ranking, written out for teachers, spreadsheets and programs.

mod html;

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::printable;
use crate::submissions::{Class, Cluster, Pair, Ranking};

/// What every format is written from.
pub struct ClassReport<'a> {
    pub class: &'a Class,
    pub ranking: &'a Ranking,
    /// How many pairs the text lists and the page shows side by side.
    pub top: usize,
}

#[derive(Serialize)]
struct Json<'a, P> {
    version: u32,
    threshold: f32,
    submissions: Vec<&'a str>,
    pairs: P,
    clusters: Vec<serde_json::Value>,
    without_java: &'a [String],
    skipped: Vec<serde_json::Value>,
}

#[derive(Serialize)]
struct JsonPair<'a> {
    a: &'a str,
    b: &'a str,
    score: f32,
}

/// Streamed, since there can be millions.
struct JsonPairs<'a>(&'a ClassReport<'a>);

impl Serialize for JsonPairs<'_> {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.ranking.pairs.iter().map(|pair| {
            let [a, b] = self.0.names(pair);
            JsonPair { a, b, score: pair.score }
        }))
    }
}

impl ClassReport<'_> {
    fn name(&self, submission: usize) -> &str {
        &self.class.submissions[submission].name
    }

    fn names(&self, pair: &Pair) -> [&str; 2] {
        pair.sides().map(|submission| self.name(submission))
    }

    fn members(&self, cluster: &Cluster) -> Vec<&str> {
        cluster.members.iter().map(|&member| self.name(member)).collect()
    }

    fn member_list(&self, cluster: &Cluster) -> String {
        printable(&self.members(cluster).join(", ")).into_owned()
    }

    /// Those that say more than the list of pairs does, with their numbers.
    fn clusters_beyond_pairs(&self) -> impl Iterator<Item = (usize, &Cluster)> {
        (1..).zip(&self.ranking.clusters).filter(|(_, cluster)| cluster.members.len() > 2)
    }

    fn summary(&self) -> String {
        let submissions = self.class.submissions.len();
        format!(
            "{submissions} submissions. Pairs that score {} or more: {} of {}.",
            self.ranking.threshold,
            self.ranking.suspicious,
            submissions * (submissions - 1) / 2
        )
    }

    pub fn write_text(&self, out: &mut dyn Write) -> Result<()> {
        let pairs = &self.ranking.pairs;
        writeln!(out, "{}", self.summary())?;
        let listed = &pairs[..pairs.len().min(self.top)];
        let width = listed.iter().map(|pair| printable(self.names(pair)[0]).chars().count()).max();
        if let Some(width) = width {
            writeln!(out)?;
            for pair in listed {
                let [a, b] = self.names(pair).map(printable);
                writeln!(out, "  {}  {a:width$}  {b}", shown(pair.score))?;
            }
        }
        if listed.len() < pairs.len() {
            writeln!(out, "  and {} more: --top N lists them", pairs.len() - listed.len())?;
        }
        for (number, cluster) in self.clusters_beyond_pairs().take(self.top) {
            writeln!(out, "\nCluster {number}, of {}: {}", cluster.members.len(), self.member_list(cluster))?;
        }
        let advice = match pairs.len() {
            0 => "--all ranks the pairs below the threshold too.",
            _ => "A score is a reason to look, not proof: --format html shows the code side by side.",
        };
        Ok(writeln!(out, "\n{advice}")?)
    }

    pub fn write_json(&self, out: &mut dyn Write) -> Result<()> {
        let clusters = self
            .ranking
            .clusters
            .iter()
            .map(|cluster| serde_json::json!({"members": self.members(cluster), "pairs": cluster.pairs}));
        let skipped = self.class.skipped.iter().map(
            |skipped| serde_json::json!({"path": skipped.path.to_string_lossy(), "reason": skipped.reason}),
        );
        let json = Json {
            version: 1,
            threshold: self.ranking.threshold,
            submissions: self.class.submissions.iter().map(|each| each.name.as_str()).collect(),
            pairs: JsonPairs(self),
            clusters: clusters.collect(),
            without_java: &self.class.without_java,
            skipped: skipped.collect(),
        };
        serde_json::to_writer(&mut *out, &json).map_err(std::io::Error::from)?;
        Ok(writeln!(out)?)
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let mut cluster_of = vec![String::new(); self.class.submissions.len()];
        for (number, cluster) in (1..).zip(&self.ranking.clusters) {
            cluster.members.iter().for_each(|&member| cluster_of[member] = format!("{number}"));
        }
        let cells: Vec<_> = self.class.submissions.iter().map(|each| as_text(&each.name)).collect();
        // A spreadsheet that splits at semicolons must not find a formula in the middle of a name.
        let mut csv = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(out);
        let mut write = |record: [&str; 4]| {
            csv.write_record(record).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => std::io::Error::other(format!("{other:?}")),
            })
        };
        write(["a", "b", "score", "cluster"])?;
        for (rank, pair) in self.ranking.pairs.iter().enumerate() {
            let [a, b] = pair.sides();
            let cluster = if rank < self.ranking.suspicious { &cluster_of[a] } else { "" };
            write([&cells[a], &cells[b], &format!("{:.4}", pair.score), cluster])?;
        }
        Ok(csv.flush()?)
    }
}

/// Rounded down, so that 1.00 means all of it.
fn shown(score: f32) -> String {
    format!("{:.2}", (score * 100.0 + 1e-3).floor() / 100.0)
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(name: &str) -> Cow<'_, str> {
    let name = printable(name);
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{name}").into() } else { name }
}
