//! The request `twinlens/twins`: the twins of the method at a position.

use gen_lsp_types::Position;
use serde::Serialize;

use super::convert::lines_of;
use super::view::{OpenFile, Side, Target};
use crate::clones::Twin;
use crate::report::json::rounded;
use crate::similarity::CloneKind;

#[derive(Serialize)]
pub struct Twins {
    method: Side,
    twins: Vec<ScoredTarget>,
}

#[derive(Serialize)]
struct ScoredTarget {
    #[serde(flatten)]
    target: Target,
    similarity: f64,
    probability: f64,
    kind: CloneKind,
}

/// Those of the innermost method around the position that has any.
pub fn twins(file: &OpenFile, position: Position) -> Option<Twins> {
    let (view, line) = (&file.view, lines_of(gen_lsp_types::Range { start: position, end: position }).start);
    let (method, twins) =
        file.methods().rfind(|(method, _)| view.index().method(method.id).lines.contains(line))?;
    let scored = |twin: &Twin| ScoredTarget {
        target: view.method(twin.id),
        similarity: twin.score.similarity.share(),
        probability: rounded(twin.score.probability.0),
        kind: twin.score.kind,
    };
    Some(Twins { method: view.method(method.id).side, twins: twins.iter().map(scored).collect() })
}
