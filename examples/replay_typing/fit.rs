//! Trains the network on all projects, and sets the threshold that a workspace starts from by projects
//! that were held out.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use twinlens::clones::beginning::{HINTED_LONERS, Network, caution};

use crate::descent::train;
use crate::lessons::{Candidate, Course, Lesson};
use crate::percent;
use crate::replays::{LONERS, Sort};

/// Each project is held out of one of this many trainings.
const FOLDS: usize = 3;

pub fn fit(courses: &[Course], files: &[PathBuf]) -> Result<Network> {
    ensure!(courses.len() >= 2 * FOLDS, "training needs at least {} projects", 2 * FOLDS);

    // The last network holds nothing out. Each gets the threshold that suits its own loners, and then
    // all are adjusted by what the held-out ones need.
    let train_without = |fold| {
        let seen =
            || courses.iter().enumerate().filter(|(at, _)| at % FOLDS != fold).map(|(_, course)| course);
        let mut network = train(&seen().flat_map(|course| &course.lessons).collect::<Vec<_>>());
        network.threshold +=
            least_weight(&seen().map(|course| loner_weights(course, &network)).collect::<Vec<_>>());
        network
    };
    let mut networks: Vec<Network> = (0..=FOLDS).into_par_iter().map(train_without).collect();
    let held_out = |(at, course)| loner_weights(course, &networks[at % FOLDS]);
    let rise = least_weight(&courses.par_iter().enumerate().map(held_out).collect::<Vec<_>>());
    networks.iter_mut().for_each(|network| network.threshold += rise);
    report(courses, files, &networks);
    Ok(networks.swap_remove(FOLDS))
}

/// Above 0 if a replay gets a hint. For a clone, only a right one counts.
fn weight(lesson: &Lesson, network: &Network) -> f32 {
    let named =
        |step: &Vec<Candidate>| network.weightiest(step.iter().map(|one| (one.is_right, &one.features)), 0.0);
    let verdicts = lesson.steps.iter().filter_map(named);
    let counted = verdicts.filter(|&(is_right, _)| is_right || lesson.sort == Sort::Loner);
    counted.map(|(_, weight)| weight).fold(f32::MIN, f32::max)
}

/// Of the loners that a measurement would draw, the highest first.
fn loner_weights(course: &Course, network: &Network) -> Vec<f32> {
    let loners = course.lessons.iter().filter(|lesson| lesson.sort == Sort::Loner).take(LONERS);
    let mut weights: Vec<f32> = loners.map(|lesson| weight(lesson, network)).collect();
    weights.sort_by(|a, b| b.total_cmp(a));
    weights
}

/// The weight that [`HINTED_LONERS`] of the projects' loners exceed. The projects in which most and fewest
/// do are left out, since one that keeps two editions of its sources would set it alone.
fn least_weight(projects: &[Vec<f32>]) -> f32 {
    let is_too_low = |&least: &f32| {
        let count = |weights: &Vec<f32>| (weights.partition_point(|&weight| weight > least), weights.len());
        let mut counts: Vec<(usize, usize)> = projects.iter().map(count).collect();
        counts.sort_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1)));
        let usual = &counts[1..counts.len() - 1];
        usual.iter().map(|&(hinted, all)| hinted as f64 - HINTED_LONERS * all as f64).sum::<f64>() > 0.0
    };
    let mut weights = projects.concat();
    weights.sort_by(f32::total_cmp);
    weights[weights.partition_point(is_too_low)]
}

/// Half of a project's loners set its caution, and the others are counted.
fn report(courses: &[Course], files: &[PathBuf], networks: &[Network]) {
    let row = |projects: &[usize], is_labelled: &dyn Fn(Sort) -> bool, name: &str| {
        let mut columns = [const { Vec::new() }; 3];
        for &at in projects {
            let weights = |wanted: &dyn Fn(Sort) -> bool| -> Vec<f32> {
                let lessons = courses[at].lessons.iter().filter(|lesson| wanted(lesson.sort));
                lessons.map(|lesson| weight(lesson, &networks[at % FOLDS])).collect()
            };
            let mut loners = weights(&|sort| sort == Sort::Loner);
            let caution = caution(loners.split_off(loners.len() / 2));
            let all = [weights(is_labelled), weights(&|sort| sort == Sort::Twinned), loners];
            for (column, weights) in columns.iter_mut().zip(all) {
                column.extend(weights.into_iter().map(|weight| weight > caution));
            }
        }
        for column in columns {
            let hinted = column.iter().filter(|&&is_hinted| is_hinted).count();
            print!("{:>6} of {:>5} ", percent(hinted, column.len()), column.len());
        }
        println!(" {name}");
    };
    println!("Held out: labelled clones and twinned methods named early, and methods with no clone hinted");
    for (at, course) in courses.iter().enumerate() {
        row(&[at], &|sort| matches!(sort, Sort::Labelled(_)), &course.name);
    }
    for (at, file) in files.iter().enumerate() {
        let is_labelled = |sort| sort == Sort::Labelled(at);
        let has_labels = |&at: &usize| courses[at].lessons.iter().any(|lesson| is_labelled(lesson.sort));
        row(
            &Vec::from_iter((0..courses.len()).filter(has_labels)),
            &is_labelled,
            &file.display().to_string(),
        );
    }
}
