//! `--format text`: the list to refactor from, and a summary.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use super::issues::{Rule, issues};
use super::wording::{self, counted};
use super::{Report, centre_first, printable};
use crate::clones::{Difference, Entry, Excerpt, Fragment, Group};
use crate::index::MethodId;
use crate::java::LineSpan;

pub(super) const TITLE: Style = Style::new().bold();
pub(super) const PLACE: Style = AnsiColor::Cyan.on_default();
pub(super) const FAINT: Style = Style::new().dimmed();

/// How much of one entry is listed.
const MAX_GROUPS: usize = 3;
const MAX_PLACES: usize = 6;
const MAX_PLACES_AMONG_GROUPS: usize = 3;

pub fn write(out: &mut dyn Write, report: &Report, top: usize) -> Result<()> {
    for (rank, entry) in (1..).zip(report.survey.entries.iter().take(top)) {
        write_entry(out, report, rank, entry)?;
    }
    for fragment in report.survey.fragments.iter().take(top.div_ceil(4)) {
        write_fragment(out, report, fragment)?;
    }
    if report.new_since.is_some() {
        if top > 0 {
            write_new(out, report, top)?;
        }
        super::drift::write_text(out, report)?;
    }
    write_summary(out, report, top)
}

/// A group shows old and new copies alike. These lines name the new ones, as a compiler would.
fn write_new(out: &mut dyn Write, report: &Report, top: usize) -> Result<()> {
    let mut issues = issues(report);
    issues.retain(|issue| issue.rule != Rule::Drift);
    for issue in issues.iter().take(top) {
        let path = printable(report.path(issue.spot.method.file));
        writeln!(out, "{PLACE}{path}:{}{PLACE:#}: new: {}", issue.spot.lines.start, issue.message)?;
    }
    if issues.len() > top {
        writeln!(out, "and {} more", issues.len() - top)?;
    }
    if !issues.is_empty() {
        writeln!(out)?;
    }
    Ok(())
}

fn write_entry(out: &mut dyn Write, report: &Report, rank: usize, entry: &Entry) -> Result<()> {
    let groups = &report.survey.groups;
    let title = wording::entry_title(report.index, entry, groups);
    let lines = counted(entry.removable_lines as usize, "removable line");
    let modules = if entry.crosses_modules { ", across modules" } else { "" };
    writeln!(out, "{TITLE}{rank:>2}. {}{TITLE:#}, {lines}{modules}", printable(&title))?;
    let most = if entry.groups.len() == 1 { MAX_PLACES } else { MAX_PLACES_AMONG_GROUPS };
    for group in entry.groups.iter().take(MAX_GROUPS).map(|&at| &groups[at]) {
        let members: Vec<MethodId> = centre_first(group).collect();
        let place =
            |&id: &MethodId| (id, report.index.method(id).name_start.line, report.index.method(id).lines);
        write_places(out, report, members.iter().map(place), most)?;
        writeln!(out, "      {FAINT}{}{FAINT:#}", printable(&how_they_differ(report, group, &members)))?;
    }
    if entry.groups.len() > MAX_GROUPS {
        writeln!(out, "    and {}", counted(entry.groups.len() - MAX_GROUPS, "more method"))?;
    }
    Ok(writeln!(out)?)
}

/// `members` starts with the centre. The changes named are those of the first member that has any.
fn how_they_differ(report: &Report, group: &Group, members: &[MethodId]) -> String {
    let likeness = wording::likeness(group);
    let centre_text = report.text(group.centre.file);
    let changes = |&member: &MethodId| {
        let text = report.text(member.file)?;
        let centre = Excerpt::of(report.index.method(group.centre), centre_text.as_ref()?);
        let changes = wording::changes(
            &Difference::between(centre, Excerpt::of(report.index.method(member), &text)),
            3,
        );
        (!changes.is_empty()).then_some(changes)
    };
    match members[1..].iter().take(MAX_PLACES).find_map(changes) {
        Some(changes) => format!("{likeness}: {changes}"),
        None => likeness,
    }
}

fn write_fragment(out: &mut dyn Write, report: &Report, fragment: &Fragment) -> Result<()> {
    let lines = counted(fragment.places[0].lines.count() as usize, "line");
    writeln!(out, "{TITLE} -  A block of {lines}{TITLE:#} in {} places", fragment.places.len())?;
    write_places(
        out,
        report,
        fragment.places.iter().map(|place| (place.method, place.lines.start, place.lines)),
        MAX_PLACES,
    )?;
    Ok(writeln!(out)?)
}

/// Each place is a method, the line to jump to, and the lines concerned.
fn write_places(
    out: &mut dyn Write,
    report: &Report,
    places: impl ExactSizeIterator<Item = (MethodId, u32, LineSpan)>,
    most: usize,
) -> Result<()> {
    let left_out = if places.len() > most + 1 { places.len() - most } else { 0 };
    let listed = places.len() - left_out;
    for (id, line, lines) in places.take(listed) {
        let (path, name) =
            (printable(report.path(id.file)), printable(report.index.method(id).signature.as_str()));
        writeln!(
            out,
            "    {PLACE}{path}:{line}{PLACE:#}  {name}, {}",
            counted(lines.count() as usize, "line")
        )?;
    }
    if left_out > 0 {
        writeln!(out, "    and {left_out} more")?;
    }
    Ok(())
}

fn write_summary(out: &mut dyn Write, report: &Report, top: usize) -> Result<()> {
    let (survey, totals) = (report.survey, report.totals());
    let (scanned, since) = (totals.scanned(), report.new_since.as_deref().map(printable));
    if totals.groups + totals.blocks == 0 {
        match since {
            Some(since) => writeln!(out, "{TITLE}No new clones{TITLE:#} since {since}, in {scanned}.")?,
            None => writeln!(out, "{TITLE}No clones{TITLE:#} in {scanned}.")?,
        }
    } else {
        let (members, removable) =
            (counted(totals.members, "method"), counted(totals.removable_lines, "removable line"));
        let (groups, blocks) =
            (counted(totals.groups, "clone group"), counted(totals.blocks, "copied block"));
        let new = since.map_or_default(|since| format!("With code that is new since {since}: "));
        writeln!(out, "{new}{TITLE}{groups}{TITLE:#} ({members}, {removable}) and {blocks} in {scanned}.")?;
        writeln!(out, "The editor would show {}.", counted(totals.diagnostics, "diagnostic"))?;
    }
    if survey.entries.len() > top || survey.fragments.len() > top.div_ceil(4) {
        writeln!(out, "The largest are listed: --top N lists more, and --format json all.")?;
    }
    if let count @ 1.. = report.drifted().count() {
        writeln!(out, "{TITLE}{} that a twin did not get.{TITLE:#}", counted(count, "change"))?;
    }
    if let Some(left_out) = report.left_out() {
        writeln!(out, "{left_out}")?;
    }
    if survey.hidden.suppressed > 0 {
        writeln!(out, "Suppressed or accepted: {}.", counted(survey.hidden.suppressed, "method"))?;
    }
    Ok(())
}
