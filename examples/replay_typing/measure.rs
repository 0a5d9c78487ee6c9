//! What the built-in network says, asked as the server asks it.

use std::time::Duration;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use twinlens::clones::Detector;
use twinlens::clones::beginning::EARLY_PERCENT;

use crate::percent;
use crate::replays::{LONERS, Replay, Sort, Workspace, is_early};

struct Outcome {
    sort: Sort,
    hinted: bool,
    /// What was named early.
    named_clone: bool,
    named_partner: bool,
    named_other: bool,
    /// The hint went away, and came back.
    blinked: bool,
    times: Vec<Duration>,
}

pub fn measure(workspaces: impl Iterator<Item = Result<(Workspace, String)>>) -> Result<()> {
    let (mut outcomes, mut steps) = (Vec::new(), Vec::new());
    println!(
        "Each project's caution, the CPU time to find it, and its methods with no clone that got a hint:"
    );
    for workspace in workspaces {
        let ((mut workspace, name), first) = (workspace?, outcomes.len());
        let (caution, times) = workspace.calibrate();
        for replay in workspace.replays(LONERS, 0)? {
            outcomes.push(workspace.without(&replay, |detector| outcome(detector, &replay))?);
        }
        let loners = outcomes[first..].iter().filter(|one| one.sort == Sort::Loner);
        let (count, hinted) = (loners.clone().count(), loners.filter(|one| one.hinted).count());
        let seconds = times.iter().sum::<Duration>().as_secs_f32();
        println!("{caution:>+6.2} {seconds:>4.1} s {:>6} of {count:>5} {name}", percent(hinted, count));
        steps.extend(times);
    }
    let tell = |what: &str, among: fn(&Outcome) -> bool, test: fn(&Outcome) -> bool| {
        let (whole, part) = (outcomes.iter().filter(|one| among(one)), |one: &&Outcome| test(one));
        let count = whole.clone().count();
        println!("{:>6} of {count:>5} {what}", percent(whole.filter(part).count(), count));
    };
    let is_clone = |one: &Outcome| matches!(one.sort, Sort::Labelled(_));
    println!("Methods with a labelled clone, by {EARLY_PERCENT}% of the body:");
    tell("were told of that clone, or another twin of the finished method", is_clone, |one| one.named_clone);
    tell("were told of that very clone", is_clone, |one| one.named_partner);
    tell("were told of a method that is no clone", is_clone, |one| one.named_other);
    println!("At any point:");
    tell("methods with no clone got a hint", |one| one.sort == Sort::Loner, |one| one.hinted);
    tell("methods too short to be compared got one", |one| one.sort == Sort::Short, |one| one.hinted);
    tell("methods with a hint lost it and got it back", |one| one.hinted, |one| one.blinked);
    let mut times: Vec<Duration> = outcomes.iter().flat_map(|one| &one.times).copied().collect();
    ensure!(!times.is_empty(), "there is no method to type");
    times.sort();
    let [median, slow] = [50, 95].map(|percent| times[times.len() * percent / 100]);
    println!("One question took {median:.0?} of CPU at the median, and {slow:.1?} at the 95th percentile.");
    steps.sort();
    let [slow, slowest] = [steps[steps.len() * 99 / 100], steps[steps.len() - 1]];
    println!("One step of calibration took {slow:.1?} at the 99th percentile, and {slowest:.1?} at most.");
    Ok(())
}

fn outcome(detector: &Detector, replay: &Replay) -> Outcome {
    let (mut times, mut shown, mut early) = (Vec::new(), Vec::new(), Vec::new());
    for draft in replay.drafts() {
        let started = ThreadTime::now();
        let named = detector.beginning(draft);
        times.push(started.elapsed());
        shown.push(named.is_some());
        early.extend(named.filter(|_| is_early(&draft)));
    }
    shown.dedup();
    let index = detector.index();
    Outcome {
        sort: replay.sort,
        hinted: shown.contains(&true),
        named_clone: early.iter().any(|&id| replay.is_right(index, id)),
        named_partner: early.iter().any(|&id| replay.is_partner(index, id)),
        named_other: early.iter().any(|&id| !replay.is_right(index, id)),
        blinked: shown.iter().filter(|&&shown| shown).count() > 1,
        times,
    }
}
