//! Trains the network on all projects, and sets its threshold by projects that were held out.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use twinlens::clones::beginning::Network;

use crate::descent::train;
use crate::lessons::{Candidate, Course, Lesson};
use crate::percent;
use crate::replays::{LONERS, Sort};

/// Each project is held out of one of this many trainings.
const FOLDS: usize = 3;
/// The share of the methods with no clone that get a hint in those. The target is 3%, on other projects.
const HINTED_LONERS: f64 = 0.028;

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
    let held_out = |networks: &[Network]| -> Vec<Vec<f32>> {
        courses
            .par_iter()
            .enumerate()
            .map(|(at, course)| loner_weights(course, &networks[at % FOLDS]))
            .collect()
    };
    let caution = caution(courses, &held_out(&networks));
    networks.iter_mut().for_each(|network| network.caution = caution);
    let rise = least_weight(&held_out(&networks));
    networks.iter_mut().for_each(|network| network.threshold += rise);
    report(courses, files, &networks);
    Ok(networks.swap_remove(FOLDS))
}

/// Above 0 if a replay gets a hint. For a clone, only a right one counts.
fn weight(lesson: &Lesson, course: &Course, network: &Network) -> f32 {
    let named = |step: &Vec<Candidate>| {
        network.weightiest(step.iter().map(|one| (one.is_right, &one.features)), course.twinned_share)
    };
    let verdicts = lesson.steps.iter().filter_map(named);
    let counted = verdicts.filter(|&(is_right, _)| is_right || lesson.sort == Sort::Loner);
    counted.map(|(_, weight)| weight).fold(f32::MIN, f32::max)
}

/// Of the loners that a measurement would draw, the highest first.
fn loner_weights(course: &Course, network: &Network) -> Vec<f32> {
    let loners = course.lessons.iter().filter(|lesson| lesson.sort == Sort::Loner).take(LONERS);
    let mut weights: Vec<f32> = loners.map(|lesson| weight(lesson, course, network)).collect();
    weights.sort_by(|a, b| b.total_cmp(a));
    weights
}

/// The slope of the threshold that each project would need alone, over its share of twinned methods.
fn caution(courses: &[Course], loners: &[Vec<f32>]) -> f32 {
    let mean = courses.iter().map(|course| course.twinned_share).sum::<f32>() / courses.len() as f32;
    let offsets = || courses.iter().map(|course| course.twinned_share - mean);
    let needed = loners.iter().map(|weights| weights[(HINTED_LONERS * weights.len() as f64) as usize]);
    let together: f32 = offsets().zip(needed).map(|(offset, needed)| offset * needed).sum();
    together / offsets().map(|offset| offset * offset).sum::<f32>()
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

fn report(courses: &[Course], files: &[PathBuf], networks: &[Network]) {
    let row = |projects: &[usize], is_labelled: &dyn Fn(Sort) -> bool, name: &str| {
        let [mut labelled, mut twinned, mut loners] = [const { Vec::new() }; 3];
        for &at in projects {
            let (course, network) = (&courses[at], &networks[at % FOLDS]);
            let weights = |wanted: &dyn Fn(Sort) -> bool| -> Vec<f32> {
                let lessons = course.lessons.iter().filter(|lesson| wanted(lesson.sort));
                lessons.map(|lesson| weight(lesson, course, network)).collect()
            };
            labelled.extend(weights(is_labelled));
            twinned.extend(weights(&|sort| sort == Sort::Twinned));
            loners.extend(loner_weights(course, network));
        }
        for weights in [labelled, twinned, loners] {
            let hinted = weights.iter().filter(|&&weight| weight > 0.0).count();
            print!("{:>6} of {:>5} ", percent(hinted, weights.len()), weights.len());
        }
        println!(" {name}");
    };
    println!("Held out: labelled clones and twinned methods named early, and methods with no clone hinted");
    for (at, course) in courses.iter().enumerate() {
        let name = format!("{} ({:.0}% twinned)", course.name, 100.0 * course.twinned_share);
        row(&[at], &|sort| matches!(sort, Sort::Labelled(_)), &name);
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
