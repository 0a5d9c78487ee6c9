//! `--format text`: the list to refactor from, and a summary.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use super::wording::{self, counted};
use super::{Report, printable};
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
    write_summary(out, report, top)
}

fn write_entry(out: &mut dyn Write, report: &Report, rank: usize, entry: &Entry) -> Result<()> {
    let groups = &report.survey.groups;
    let title = wording::entry_title(report.index, entry, groups);
    let lines = counted(entry.removable_lines as usize, "removable line");
    let modules = if entry.crosses_modules { ", across modules" } else { "" };
    writeln!(out, "{TITLE}{rank:>2}. {}{TITLE:#}, {lines}{modules}", printable(&title))?;
    let most = if entry.groups.len() == 1 { MAX_PLACES } else { MAX_PLACES_AMONG_GROUPS };
    for group in entry.groups.iter().take(MAX_GROUPS).map(|&at| &groups[at]) {
        let others = group.members.iter().filter(|&&member| member != group.centre);
        let members: Vec<MethodId> = [&group.centre].into_iter().chain(others).copied().collect();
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
    let Report { index, survey, .. } = report;
    let files = index.files();
    let sum = |count: fn(&crate::java::JavaFile) -> usize| {
        files.iter().map(|&file| count(&index.file(file).java)).sum()
    };
    let scanned =
        format!("{} ({})", counted(files.len(), "file"), counted(sum(|java| java.lines as usize), "line"));
    if survey.groups.is_empty() && survey.fragments.is_empty() {
        writeln!(out, "{TITLE}No clones{TITLE:#} in {scanned}.")?;
    } else {
        let members = counted(survey.groups.iter().map(|group| group.members.len()).sum(), "method");
        let removable =
            counted(survey.groups.iter().map(|group| group.removable_lines as usize).sum(), "removable line");
        let (groups, blocks) =
            (counted(survey.groups.len(), "clone group"), counted(survey.fragments.len(), "copied block"));
        writeln!(out, "{TITLE}{groups}{TITLE:#} ({members}, {removable}) and {blocks} in {scanned}.")?;
        writeln!(out, "The editor would show {}.", counted(survey.diagnostic_count(), "diagnostic"))?;
    }
    if survey.entries.len() > top || survey.fragments.len() > top.div_ceil(4) {
        writeln!(out, "The largest are listed: --top N lists more, and --format json all.")?;
    }
    let hidden = survey.hidden;
    let kinds = [
        (hidden.tests, "test method"),
        (hidden.overloads, "forced overload"),
        (hidden.generated, "generated method"),
    ];
    let kinds: Vec<String> =
        kinds.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun)).collect();
    if !kinds.is_empty() {
        writeln!(out, "Left out: {}. --all shows them.", kinds.join(", "))?;
    }
    if hidden.suppressed > 0 {
        writeln!(out, "Suppressed or accepted: {}.", counted(hidden.suppressed, "method"))?;
    }
    Ok(())
}
