//! A class's ranking as one page, with no script and nothing to fetch.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use askama::Template;
use rayon::prelude::*;

use super::{ClassReport, printable, shown};
use crate::clones::{Difference, Excerpt};
use crate::report::html::side_by_side;
use crate::submissions::{Pair, Passage};

/// Rows of the table of pairs. A browser stalls on many more, and the CSV has them all.
const MAX_ROWS: usize = 2000;
/// Characters of a quoted literal or comment.
const MAX_QUOTED: usize = 120;

#[derive(Template)]
#[template(path = "submissions/page.html")]
struct Page<'a> {
    report: &'a ClassReport<'a>,
    unread: Vec<String>,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    names: [Cow<'a, str>; 2],
    score: String,
    details: Option<Details>,
}

struct Details {
    quotations: [(&'static str, Vec<String>); 2],
    /// HTML.
    tables: Vec<String>,
}

impl ClassReport<'_> {
    pub fn write_html(&self, out: &mut dyn Write) -> Result<()> {
        let empty = self.class.without_java.iter().map(|name| format!("{name}: no Java"));
        let skipped =
            self.class.skipped.iter().map(|each| format!("{}: {}", each.path.display(), each.reason));
        let row = |(at, pair): (usize, &Pair)| Row {
            names: self.names(pair).map(printable),
            score: shown(pair.score),
            details: (at < self.top).then(|| self.details(pair)),
        };
        let rows = self.ranking.pairs.par_iter().take(MAX_ROWS.max(self.top)).enumerate().map(row).collect();
        let page = Page { report: self, unread: empty.chain(skipped).collect(), rows };
        Ok(writeln!(out, "{}", page.render()?)?)
    }

    fn details(&self, pair: &Pair) -> Details {
        let contents = pair.sides().map(|submission| self.class.contents(submission));
        let evidence = self.class.evidence(contents.each_ref().map(|each| &each.files[..]));
        Details {
            tables: evidence.matches.iter().map(table).collect(),
            quotations: [("literals", evidence.literals), ("comments", evidence.comments)]
                .map(|(sort, texts)| (sort, texts.into_iter().map(quotation).collect())),
        }
    }
}

fn table(passages: &[Passage; 2]) -> String {
    let [a, b] =
        passages.each_ref().map(|passage| Excerpt { text: &passage.file.text, bytes: passage.bytes.clone() });
    let titles = passages.each_ref().map(|Passage { file, method, .. }| match method {
        Some(method) => format!("{} · {method}", file.path),
        None => file.path.clone(),
    });
    side_by_side::table(&Difference::between(a, b), [&titles[0], &titles[1]])
}

fn quotation(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let cut: String = line.chars().take(MAX_QUOTED).collect();
    format!("{}{}", printable(&cut), if cut.len() < line.len() { "…" } else { "" })
}
