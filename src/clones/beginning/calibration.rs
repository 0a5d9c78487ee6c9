//! A workspace sets its own threshold: [`Detector::calibrate`] types a sample of its loners again, and
//! takes the weight that few of them exceed. Any hint that a loner gets is false, so this needs no labels.

use std::path::PathBuf;

use super::{Draft, MAX_TYPED_TOKENS, Network, statement_ends};
use crate::clones::Detector;
use crate::clones::model::Scorer;
use crate::index::{Index, MethodId, Role};

/// The share of the loners that may get a hint. The promise is 3%, and a sample errs: see the margin in
/// `docs/already-exists.md`.
pub const HINTED_LONERS: f64 = 0.027;
/// With so many loners that share is known to a third of a point.
const SAMPLE: usize = 2000;
/// The search for them ends after so many methods, where nearly all have twins.
const DRAWN: usize = 8 * SAMPLE;
/// Not the seed of `examples/replay_typing`, which must measure with a sample of its own.
const SEED: u64 = 0x6c6f_6e65_7273;
/// The shipped threshold counts for as much as so many loners.
const PRIOR_LONERS: f32 = 50.0;
/// Few projects need more or less.
const LEAST_CAUTION: f32 = -2.0;
const MOST_CAUTION: f32 = 4.0;
/// Statements replayed in one step, between which edits get their turn.
const STATEMENTS_PER_STEP: usize = 8;
/// It starts again when the number of methods has changed by one in so many.
const DRIFT: usize = 16;

#[derive(Default)]
pub(in crate::clones) struct Calibration {
    caution: f32,
    /// The number of methods when the latest sample was drawn.
    methods: Option<usize>,
    sample: Option<Sample>,
}

impl Calibration {
    /// The last result stands until there is a new one.
    pub fn start_again(&mut self) {
        self.methods = None;
    }
}

/// Files may change between two steps, so it holds no ids.
struct Sample {
    paths: Vec<PathBuf>,
    /// The methods yet to be looked at, by their place in `paths` and in the file. The next is the last.
    waiting: Vec<(usize, u32)>,
    /// How many statements of the next have been replayed.
    replayed: usize,
    /// The highest that each loner has reached.
    weights: Vec<f32>,
}

impl Detector {
    /// How much more weight a hint needs in this workspace than [`Network::shipped`] asks for.
    pub fn caution(&self) -> f32 {
        self.calibration.caution
    }

    /// Works on [`Detector::caution`] for a few milliseconds, and says whether there was anything to do.
    pub fn calibrate(&mut self) -> bool {
        let methods = self.index.entry_count();
        if self.calibration.methods.is_none_or(|before| DRIFT * before.abs_diff(methods) > before) {
            self.calibration.methods = Some(methods);
            self.calibration.sample = Some(Sample::draw(&self.index));
            return true;
        }
        let Some(mut sample) = self.calibration.sample.take() else { return false };
        if sample.step(self) {
            self.calibration.sample = Some(sample);
        } else {
            self.calibration.caution = caution(sample.weights);
        }
        true
    }

    /// Whether a method's twins, or its lack of them, say which hints are right for it. An inner method
    /// has no twins of its own where the one around it has.
    pub fn is_replayable(&self, id: MethodId) -> bool {
        let method = self.index.method(id);
        self.index.entry(id).role == Role::default() && method.code.is_comparable() && method.parent.is_none()
    }

    /// Whether a method has neither a twin nor a copied block.
    pub fn is_loner(&self, id: MethodId) -> bool {
        let scorer = Scorer::new(self, &self.index.method(id).code);
        self.twins_within(id, &scorer, 1).is_empty() && self.copied_blocks(id, &scorer, &[]).is_empty()
    }
}

impl Sample {
    fn draw(index: &Index) -> Sample {
        let (mut paths, mut waiting) = (Vec::new(), Vec::new());
        for file in index.files().into_iter().filter(|&file| !index.file(file).test) {
            waiting.extend(index.methods_of(file).map(|id| (paths.len(), id.index)));
            paths.push(index.file(file).path.clone());
        }
        fastrand::Rng::with_seed(SEED).shuffle(&mut waiting);
        waiting.truncate(DRAWN);
        Sample { paths, waiting, replayed: 0, weights: Vec::new() }
    }

    /// Replays some statements of the next method if it is a loner, and says whether more is to be done.
    fn step(&mut self, detector: &Detector) -> bool {
        let Some((path, place)) = self.waiting.pop() else { return false };
        let (index, replayed) = (&detector.index, std::mem::take(&mut self.replayed));
        let id = index.file_id(&self.paths[path]).and_then(|file| index.methods_of(file).nth(place as usize));
        if let Some(id) = id.filter(|&id| detector.is_replayable(id) && detector.is_loner(id)) {
            let (method, body) = (index.method(id), index.method(id).code.body());
            let mut ends = statement_ends(body).take_while(|&end| end <= MAX_TYPED_TOKENS).skip(replayed);
            let mut search = detector.search(Draft { file: id.file, method, indexed: Some(id), typed: 0 });
            let so_far = self.weights.pop_if(|_| replayed > 0).unwrap_or(f32::MIN);
            let found =
                ends.by_ref().take(STATEMENTS_PER_STEP).flat_map(|end| search.continuations(&body[..end]));
            self.weights
                .push(found.map(|one| Network::shipped().weigh(&one.features)).fold(so_far, f32::max));
            if ends.next().is_some() {
                self.waiting.push((path, place));
                self.replayed = replayed + STATEMENTS_PER_STEP;
            }
        }
        self.replayed > 0 || self.weights.len() < SAMPLE
    }
}

/// The caution for a workspace whose loners reach these weights.
pub fn caution(mut weights: Vec<f32>) -> f32 {
    let loners = weights.len() as f32;
    // One loner more is as likely to take any rank, so it beats this one in at most that share of cases.
    let rank = (HINTED_LONERS * (weights.len() + 1) as f64) as usize;
    // One method would decide, and that may be the copy which is being typed.
    if rank < 2 {
        return 0.0;
    }
    let (_, needed, _) = weights.select_nth_unstable_by(rank - 1, |a, b| b.total_cmp(a));
    needed.clamp(LEAST_CAUTION, MOST_CAUTION) * loners / (loners + PRIOR_LONERS)
}
