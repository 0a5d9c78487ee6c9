//! A logistic regression on grades, by Newton's method. smartcore's takes only whole labels.

use anyhow::{Context, Result};
use rayon::prelude::*;
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::linalg::traits::cholesky::CholeskyDecomposable;
use twinlens::clones::divergence::{SORTS, Scale};

use crate::labels::Graded;

/// The chance that a sign of each grade deserves a look.
const TARGETS: [f64; 4] = [0.0, 0.125, 1.0, 1.0];
/// How strongly the weights are drawn to 0.
const PENALTY: f64 = 3.0;
const STEPS: usize = 8;

pub fn fit(signs: &[&Graded]) -> Result<Scale> {
    let first = &signs.first().context("there is no graded sign of some kind")?.features;
    let terms = |sign: &&Graded| -> Vec<(usize, f64)> {
        sign.features.terms().map(f64::from).enumerate().filter(|&(_, term)| term != 0.0).collect()
    };
    let rows: Vec<_> = signs.par_iter().map(terms).collect();
    let count = first.terms().count();
    let mut weights = vec![0.0; count];
    for _ in 0..STEPS {
        // The bias is left free.
        let penalty = |at: usize| if at == 0 { 0.0 } else { PENALTY };
        let mut slopes: Vec<f64> = (0..count).map(|at| penalty(at) * weights[at]).collect();
        let mut curves = vec![0.0; count * count];
        (0..count).for_each(|at| curves[at * count + at] = penalty(at));
        for (row, sign) in rows.iter().zip(signs) {
            let chance = 1.0 / (1.0 + (-row.iter().map(|&(at, term)| term * weights[at]).sum::<f64>()).exp());
            for &(at, term) in row {
                slopes[at] += (chance - TARGETS[usize::from(sign.grade)]) * term;
                row.iter().for_each(|&(by, other)| {
                    curves[at * count + by] += chance * (1.0 - chance) * (term * other)
                });
            }
        }
        let step = DenseMatrix::new(count, count, curves, false)?
            .cholesky_solve_mut(DenseMatrix::new(count, 1, slopes, false)?)?;
        weights.iter_mut().enumerate().for_each(|(at, weight)| *weight -= step.get((at, 0)));
    }
    let rows = weights.as_chunks::<SORTS>().0.iter().map(|row| row.map(|weight| weight as f32));
    Ok(Scale { rows: first.names().map(str::to_owned).zip(rows).collect() })
}
