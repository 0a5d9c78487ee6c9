//! How a candidate stands among the others. If methods that open like the draft are twins, it is
//! likely to join them. If they go separate ways, it is only a preamble.

use super::likeness::Likeness;
use super::surroundings::Acquaintance;

/// A lead counts as this much at most, and so does having no rival.
const FAR: f32 = 0.4;
/// A rival counts as close if its code is no further behind.
const CLOSE: f32 = 0.08;

type Candidate<'a> = (&'a Acquaintance, &'a Likeness);

/// Allies are the candidate's twins, and dissenters the other rivals.
pub(super) struct Rivals {
    pub close_allies: usize,
    pub close_dissenters: usize,
    /// The share of all the candidates' weight that it and its allies have.
    pub support: f32,
    pub best_ally: f32,
    pub lead: f32,
    /// Over the dissenters: in all, by code alone, and by name.
    pub clear_lead: f32,
    pub code_lead: f32,
    pub name_lead: f32,
}

impl Rivals {
    pub fn of(own: Candidate, all: &[Candidate]) -> Rivals {
        let others = all.iter().copied().filter(|(rival, _)| rival.id != own.0.id);
        let (allies, dissenters): (Vec<Candidate>, Vec<Candidate>) =
            others.partition(|(rival, _)| rival.has_twin(own.0.id) || own.0.has_twin(rival.id));
        let lead = |rivals: &[Candidate], mark: fn(Candidate) -> f32, most: f32| {
            rivals.iter().map(|&rival| mark(own) - mark(rival)).fold(most, f32::min)
        };
        let close = |rivals: &[Candidate]| {
            rivals.iter().filter(|(_, like)| like.closeness() >= own.1.closeness() - CLOSE).count()
        };
        let weight = |rivals: &[Candidate]| -> f32 {
            rivals.iter().map(|&rival| (10.0 * (promise(rival) - promise(own))).exp()).sum()
        };
        let clear_lead = lead(&dissenters, promise, FAR);
        Rivals {
            close_allies: close(&allies),
            close_dissenters: close(&dissenters),
            support: (1.0 + weight(&allies)) / (1.0 + weight(&allies) + weight(&dissenters)),
            best_ally: allies.iter().copied().map(promise).fold(0.0, f32::max),
            lead: lead(&allies, promise, clear_lead),
            clear_lead,
            code_lead: lead(&dissenters, |(_, like)| like.closeness(), FAR),
            name_lead: lead(&dissenters, |(other, _)| other.name_likeness, 1.0),
        }
    }
}

fn promise((other, like): Candidate) -> f32 {
    like.closeness() + 0.25 * other.name_likeness + 0.15 * other.header_likeness
}
