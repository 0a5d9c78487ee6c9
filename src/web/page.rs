//! The form, and the HTML that answers it.

use askama::Template;

use super::verdicts::{Judge, MethodMatch, Question, Verdicts};
use crate::astnn::{Calibration, Embedding, MAX_BYTES};
use crate::clones::{Difference, Excerpt};
use crate::report::html::side_by_side;
use crate::report::printable;

/// Pairs of methods that are shown side by side.
const SHOWN: usize = 50;

#[derive(Template)]
#[template(path = "serve/page.html")]
pub(super) struct Form {
    probability: f32,
    calibration: Calibration,
    max_distance: f32,
    max_bytes: usize,
}

#[derive(Template)]
#[template(path = "serve/answer.html")]
pub(super) struct Answer<'a> {
    verdicts: &'a Verdicts,
    /// Each with its table, as HTML.
    shown: Vec<(&'a MethodMatch, String)>,
}

impl Form {
    pub fn of(judge: &Judge) -> Form {
        Form {
            probability: judge.probability.0,
            calibration: judge.calibration(),
            max_distance: Embedding::MAX_DISTANCE,
            max_bytes: MAX_BYTES,
        }
    }
}

impl<'a> Answer<'a> {
    pub fn of(question: &Question, verdicts: &'a Verdicts) -> Answer<'a> {
        let table = |found: &'a MethodMatch| {
            let sides = [0, 1].map(|side| (&question.texts[side], &found.methods[side]));
            let [a, b] = sides.map(|(text, method)| Excerpt::of(method, &text.code));
            let titles = sides.map(|(text, method)| format!("{} · {}", text.name, method.signature.as_str()));
            (found, side_by_side::table(&Difference::between(a, b), [&titles[0], &titles[1]]))
        };
        Answer {
            verdicts,
            shown: verdicts.matches.iter().chain(&verdicts.nearest).take(SHOWN).map(table).collect(),
        }
    }

    fn astnn_says(&self, distance: &f32) -> (bool, String) {
        let calibration = self.verdicts.calibration;
        (calibration.is_clone(*distance), format!("{:.2}", calibration.score(*distance)))
    }
}

fn reason(error: &anyhow::Error) -> String {
    printable(&format!("{error:#}")).into_owned()
}
