//! Groups: methods that are all clones of one centre. They are disjoint and do not chain.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::model::Scorer;
use super::{Detector, Hidden, MethodFinding, Score};
use crate::index::{FileId, MethodId};
use crate::java::Token;
use crate::similarity::{CloneKind, Pattern, Similarity, View, aligned};

/// Two loose twins of one centre are often no clones of each other. So a group of more than two
/// takes only members with this probability.
const CLOSE: f32 = 0.75;

#[derive(Clone, Debug)]
pub struct Group {
    /// The member that matches the others best.
    pub centre: MethodId,
    /// The centre included, in order of path and position.
    pub members: Vec<MethodId>,
    /// The lines of the other members that match the centre. No line counts in two groups.
    pub removable_lines: u32,
    /// Of the member that is least like the centre.
    pub similarity: Similarity,
    pub kind: CloneKind,
}

/// Shown twins as edges in both directions. Nodes are numbered in order of path and position.
struct Graph {
    methods: Vec<MethodId>,
    neighbours: Vec<Vec<u32>>,
    /// How well each method matches its twins.
    weights: Vec<u32>,
}

impl Detector {
    /// The groups, most removable lines first.
    pub(super) fn groups(&self, findings: &[MethodFinding]) -> Vec<Group> {
        let graph = self.graph(findings);
        let mut groups: Vec<Group> =
            components(&graph).into_par_iter().flat_map_iter(|nodes| self.split(&graph, nodes)).collect();
        let matching: Vec<_> = groups.par_iter().map(|group| self.matching_lines(group)).collect();
        let mut by_size: Vec<usize> = (0..groups.len()).collect();
        by_size.sort_by_key(|&at| Reverse(matching[at].len()));
        let mut counted: FxHashMap<FileId, Vec<bool>> = FxHashMap::default();
        for at in by_size {
            for lines in matching[at].chunk_by(|a, b| a.0 == b.0) {
                let file = lines[0].0;
                let counted = counted
                    .entry(file)
                    .or_insert_with(|| vec![false; self.index.file(file).java.lines as usize + 1]);
                let is_new =
                    |&&(_, line): &&(FileId, u32)| !std::mem::replace(&mut counted[line as usize], true);
                groups[at].removable_lines += lines.iter().filter(is_new).count() as u32;
            }
        }
        groups.sort_by_key(|group| (Reverse(group.removable_lines), self.index.order(group.centre)));
        groups
    }

    fn graph(&self, findings: &[MethodFinding]) -> Graph {
        let methods = findings.iter().map(|finding| finding.id).collect::<Vec<_>>();
        let numbers: FxHashMap<MethodId, u32> = methods.iter().copied().zip(0..).collect();
        let (mut neighbours, mut weights) = (vec![Vec::new(); methods.len()], vec![0; methods.len()]);
        for finding in findings {
            let own = numbers[&finding.id];
            for twin in finding.shown() {
                let other = numbers[&twin.id];
                for (from, to) in [(own, other), (other, own)] {
                    neighbours[from as usize].push(to);
                    weights[from as usize] += u32::from(twin.score.similarity.percent()).pow(2);
                }
            }
        }
        Graph { methods, neighbours, weights }
    }

    /// Grows groups in one component, each from the heaviest method that is still free.
    fn split(&self, graph: &Graph, mut nodes: Vec<u32>) -> Vec<Group> {
        // A test may copy production code, but is never the copy to keep.
        let is_test = |node: u32| self.index.entry(graph.methods[node as usize]).role.test;
        nodes.sort_unstable_by_key(|&node| (is_test(node), Reverse(graph.weights[node as usize]), node));
        let (mut taken, mut groups) = (FxHashSet::default(), Vec::new());
        for &seed in &nodes {
            if !taken.contains(&seed) {
                groups.extend(self.grow(graph, seed, &mut taken));
            }
        }
        groups
    }

    fn grow(&self, graph: &Graph, seed: u32, taken: &mut FxHashSet<u32>) -> Option<Group> {
        let centre = graph.methods[seed as usize];
        let scorer = Scorer::new(self, &self.index.method(centre).code);
        let (mut close, mut tried) = (Vec::new(), FxHashSet::from_iter([seed]));
        let mut best_loose: Option<(u32, Score)> = None;
        let mut unexplored = vec![seed];
        while let Some(member) = unexplored.pop() {
            for &node in &graph.neighbours[member as usize] {
                let id = graph.methods[node as usize];
                if taken.contains(&node)
                    || !tried.insert(node)
                    || !self.are_apart(centre, id)
                    || self.hides(id, centre).is_some()
                {
                    continue;
                }
                match self.pair_score(&scorer, centre, id) {
                    Some(score) if score.probability.0 >= CLOSE => {
                        close.push((node, score));
                        unexplored.push(node);
                    }
                    Some(score)
                        if best_loose.is_none_or(|(_, best)| score.probability > best.probability) =>
                    {
                        best_loose = Some((node, score))
                    }
                    _ => {}
                }
            }
        }
        let mut others = if close.is_empty() { vec![best_loose?] } else { close };
        taken.extend(others.iter().map(|&(node, _)| node).chain([seed]));
        self.keep_one_of_each_family(graph, &mut others);
        let similarity = others.iter().map(|(_, score)| score.similarity).min()?;
        let kind = others.iter().map(|(_, score)| score.kind).max()?;
        let mut members: Vec<u32> = others.into_iter().map(|(node, _)| node).chain([seed]).collect();
        members.sort_unstable();
        let members = members.iter().map(|&node| graph.methods[node as usize]).collect();
        Some(Group { centre, members, removable_lines: 0, similarity, kind })
    }

    /// Of hidden overloads that are all like the centre, keeps the one most like it.
    fn keep_one_of_each_family(&self, graph: &Graph, members: &mut Vec<(u32, Score)>) {
        members.sort_by_key(|&(node, score)| (Reverse(score.similarity), node));
        let mut first_named = FxHashMap::default();
        members.retain(|&(node, _)| {
            let id = graph.methods[node as usize];
            let first =
                *first_named.entry((id.file, self.index.method(id).signature.qualified_name())).or_insert(id);
            first == id || self.hides(id, first) != Some(Hidden::Overloads)
        });
    }

    /// The lines of the other members whose tokens nearly all match the centre's.
    fn matching_lines(&self, group: &Group) -> Vec<(FileId, u32)> {
        let centre = self.index.method(group.centre).code.body();
        let pattern = std::cell::LazyCell::new(|| Pattern::new(aligned(centre)));
        let mut lines = Vec::new();
        for &id in group.members.iter().filter(|&&id| id != group.centre) {
            let method = self.index.method(id);
            let body = method.code.body();
            let same =
                centre.iter().map(|token| token.calls_view()).eq(body.iter().map(|token| token.calls_view()));
            let mut matched = vec![same; body.len()];
            if !same {
                pattern
                    .align(aligned(body), View::Calls)
                    .into_iter()
                    .for_each(|(_, token)| matched[token] = true);
                slide_to_statements(&mut matched, body);
            }
            let matches =
                |tokens: &[bool]| 10 * tokens.iter().filter(|&&matched| matched).count() >= 9 * tokens.len();
            lines.extend(
                method
                    .body_lines()
                    .filter(|(_, tokens)| matches(&matched[tokens.clone()]))
                    .map(|(line, _)| (id.file, line)),
            );
        }
        lines
    }
}

/// An added statement ends with the same tokens as the one before it, and an alignment may match
/// either. This moves each unmatched run on until it starts where a statement does.
fn slide_to_statements(matched: &mut [bool], body: &[Token]) {
    let mut start = 1;
    while let Some(offset) = matched[start..].iter().position(|&matched| !matched) {
        start += offset;
        let mut end = start + matched[start..].iter().take_while(|&&matched| !matched).count();
        while matched.get(end) == Some(&true)
            && !body[start - 1].kind.ends_statement()
            && body[start].calls_view() == body[end].calls_view()
        {
            matched.swap(start, end);
            (start, end) = (start + 1, end + 1);
        }
        start = end;
    }
}

fn components(graph: &Graph) -> Vec<Vec<u32>> {
    let mut seen = vec![false; graph.methods.len()];
    let mut components = Vec::new();
    for first in 0..graph.methods.len() {
        if std::mem::replace(&mut seen[first], true) {
            continue;
        }
        let (mut nodes, mut next) = (vec![first as u32], 0);
        while let Some(&node) = nodes.get(next) {
            next += 1;
            nodes.extend(
                graph.neighbours[node as usize]
                    .iter()
                    .filter(|&&other| !std::mem::replace(&mut seen[other as usize], true)),
            );
        }
        components.push(nodes);
    }
    components
}
