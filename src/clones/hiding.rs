//! Which true clones users are not shown, and why.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::{Detector, overloads};
use crate::forest::Probability;
use crate::index::{MethodId, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hidden {
    /// Java needs one for each primitive or array type.
    Overloads = 1,
    Tests,
    Generated,
    /// By a mark in the source, or because the group is accepted.
    Suppressed,
}

/// The settings that bear on verdicts.
#[derive(Clone, Debug)]
pub struct Policy {
    pub threshold: Probability,
    pub show_tests: bool,
    pub show_overloads: bool,
    pub show_generated: bool,
    pub fragments: bool,
    pub accepted: Accepted,
}

/// Groups of methods, each named by its file and signature, that are meant to be alike.
#[derive(Clone, Debug, Default)]
pub struct Accepted {
    by_file: FxHashMap<PathBuf, Vec<(String, usize)>>,
    groups: usize,
}

impl Accepted {
    pub fn add_group(&mut self, methods: impl IntoIterator<Item = (PathBuf, String)>) {
        for (path, signature) in methods {
            self.by_file.entry(path).or_default().push((signature, self.groups));
        }
        self.groups += 1;
    }
}

impl Policy {
    /// Why a method in the `own` role is not told of one in the `other`.
    ///
    /// A production method copied into a test is shown in the test only.
    pub(super) fn hides(&self, own: Role, other: Role) -> Option<Hidden> {
        if own.suppressed || other.suppressed {
            Some(Hidden::Suppressed)
        } else if !self.show_generated && (own.generated || other.generated) {
            Some(Hidden::Generated)
        } else {
            (!self.show_tests && other.test).then_some(Hidden::Tests)
        }
    }

    /// Whether code of some role is told of its own kind.
    pub(super) fn shows(&self, role: Role) -> bool {
        self.hides(role, role).is_none()
    }
}

/// A small number for each answer of [`Policy::hides`].
pub(super) fn class(hidden: Option<Hidden>) -> u8 {
    hidden.map_or(0, |reason| reason as u8)
}

impl Detector {
    /// Why `own` is not told of `other`.
    pub(super) fn hides(&self, own: MethodId, other: MethodId) -> Option<Hidden> {
        if self.accepts(own, other) {
            return Some(Hidden::Suppressed);
        }
        self.policy.hides(self.index.entry(own).role, self.index.entry(other).role).or_else(|| {
            let (a, b) = (&self.index.method(own).signature, &self.index.method(other).signature);
            let forced = !self.policy.show_overloads && overloads::are_forced(a, b, own.file == other.file);
            forced.then_some(Hidden::Overloads)
        })
    }

    fn accepts(&self, a: MethodId, b: MethodId) -> bool {
        let groups = |id: MethodId| {
            let listed =
                self.policy.accepted.by_file.get(&self.index.file(id.file).path).into_iter().flatten();
            let signature = self.index.method(id).signature.as_str();
            listed.filter(move |(listed, _)| listed == signature).map(|&(_, group)| group)
        };
        self.policy.accepted.groups > 0 && groups(a).any(|group| groups(b).any(|other| other == group))
    }
}
