//! What both models say of two texts, and which of their methods match: [`Judge::answer`].

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::astnn::{Astnn, Calibration, Likeness, MAX_BYTES, NearPair, Operand};
use crate::clones::{Model, Pairing, Score, compared_methods};
use crate::forest::Probability;
use crate::java::{self, Method};
use crate::similarity::Subject;
use crate::workspace::Project;

/// Of one text. Each is compared with all of the other's.
pub const MAX_METHODS: usize = 2000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    pub texts: [Text; 2],
    /// The forest's threshold.
    probability: Option<f32>,
    /// The ASTNN's.
    threshold: Option<f32>,
    margin: Option<f32>,
}

#[derive(Deserialize)]
pub(super) struct Text {
    pub name: String,
    pub code: String,
}

pub(super) struct Judge {
    model: Model,
    astnn: &'static Astnn,
    pub probability: Probability,
    min_tokens: usize,
}

pub(super) struct Verdicts {
    pub pairing: Pairing,
    /// Between the whole texts. The network refuses some that the forest takes.
    pub distance: Result<f32>,
    /// Whether a text was too long to take whole, so that the distance is a mean over paired methods.
    pub is_by_method: bool,
    pub calibration: Calibration,
    /// What either model calls clones, the forest's first. No method is in two.
    pub matches: Vec<MethodMatch>,
    /// If there are no matches, the pair that the forest finds most alike.
    pub nearest: Option<MethodMatch>,
}

pub(super) struct MethodMatch {
    pub methods: [Method; 2],
    pub score: Score,
    /// If the network pairs them too.
    pub distance: Option<f32>,
}

impl Judge {
    pub fn new(project: &Project) -> Result<Judge> {
        Ok(Judge {
            model: project.model()?,
            astnn: Astnn::shipped()?,
            probability: project.policy()?.threshold,
            min_tokens: project.settings().min_tokens,
        })
    }

    pub fn calibration(&self) -> Calibration {
        self.astnn.calibration()
    }

    pub fn answer(&self, question: &Question) -> Result<Verdicts> {
        let probability = question.probability.map_or(self.probability, Probability);
        ensure!((0.0..=1.0).contains(&probability.0), "the forest's threshold must be from 0 to 1");
        let calibration = self.calibration().overridden(question.threshold, question.margin)?;
        let [a, b] =
            question.texts.each_ref().map(|text| self.methods(&text.code).context(text.name.clone()));
        let methods = [a?, b?];
        let pairing = Pairing::between(&methods[0], &methods[1], &self.model, probability);
        let operands = [0, 1].map(|side| {
            let Text { name, code } = &question.texts[side];
            Operand { name, text: code, file: code, methods: &methods[side] }
        });
        let likeness = Likeness::between(operands, self.astnn);
        let near = likeness.as_ref().map_or(&[][..], |likeness| &likeness.pairs);

        let by_forest = pairing.matches.iter().filter(|found| found.score.probability >= probability);
        let mut pairs: Vec<[usize; 2]> = by_forest.map(|found| found.methods).collect();
        for NearPair { methods: [a, b], .. } in near.iter().filter(|near| calibration.is_clone(near.distance))
        {
            if pairs.iter().all(|taken| taken[0] != *a && taken[1] != *b) {
                pairs.push([*a, *b]);
            }
        }
        let describe = |pair: [usize; 2]| {
            let [a, b] = [0, 1].map(|side| methods[side][pair[side]].clone());
            let score = self.model.score(&Subject::new(&a.code).compare(&b.code));
            let distance = near.iter().find(|near| near.methods == pair).map(|near| near.distance);
            MethodMatch { methods: [a, b], score, distance }
        };
        let nearest =
            pairing.matches.first().filter(|_| pairs.is_empty()).map(|found| describe(found.methods));
        let matches = pairs.into_iter().map(describe).collect();
        Ok(Verdicts {
            is_by_method: likeness.as_ref().is_ok_and(|likeness| likeness.is_by_method),
            distance: likeness.map(|likeness| likeness.distance),
            pairing,
            calibration,
            matches,
            nearest,
        })
    }

    fn methods(&self, code: &str) -> Result<Vec<Method>> {
        ensure!(code.len() <= MAX_BYTES, "larger than the limit of {} MB", MAX_BYTES >> 20);
        let methods = compared_methods(java::parse(code, 0)?, self.min_tokens);
        ensure!(!methods.is_empty(), "no method was found");
        ensure!(methods.len() <= MAX_METHODS, "more than the limit of {MAX_METHODS} methods");
        Ok(methods)
    }
}
