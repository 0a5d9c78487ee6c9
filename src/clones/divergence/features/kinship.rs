//! How two methods are related, and how much of them is the same.

use super::super::intent::swapped_words;
use super::super::sibling::{Sibling, is_punctuation};
use super::{Named, named, share, size};
use crate::java::Kind::{self, *};
use crate::java::{CodeKind, words};

/// `other` is the one that may be at fault.
pub fn of(own: &Sibling, other: &Sibling) -> [Named; 21] {
    let [a, b] = [own, other].map(|copy| &copy.method.signature);
    let shared = |kinds: &[Kind]| {
        own.inside().filter(|&at| kinds.contains(&own.kind(at)) && own.partner(at).is_some()).count()
    };
    let lone = |copy: &Sibling| {
        copy.inside().filter(|&at| copy.partner(at).is_none() && !is_punctuation(copy.kind(at))).count()
    };
    let is_retyped = |at: usize| {
        own.partner(at).is_some_and(|theirs| {
            own.kind(at) != other.kind(theirs)
                && (own.kind(at).is_primitive() || other.kind(theirs).is_primitive())
        })
    };
    let returned = |copy: &Sibling| {
        copy.tokens[..copy.body].windows(2).rfind(|run| run[1].kind == Call).map(|run| run[0])
    };
    let [only_own, only_other] = swapped_words(a.owner(), b.owner());
    named! {
        own_shared = own.shared(own.inside());
        other_shared = other.shared(other.inside());
        header_shared = own.shared(0..own.body).min(other.shared(0..other.body));
        other_lone = size(lone(other));
        shared_calls = size(shared(&[Call]));
        shared_decisions = size(shared(&[If, For, While, Try]));
        shared_texts = size(shared(&[Text]));
        retyped_numbers = (0..own.tokens.len()).any(is_retyped);
        same_name = a.name() == b.name();
        same_verb = words(a.name()).next() == words(b.name()).next();
        same_parameters = a.parameters().eq(b.parameters());
        more_parameters = (a.parameters().count() as f32 - b.parameters().count() as f32).clamp(-2.0, 2.0);
        same_result = returned(own) == returned(other);
        same_file = own.file_id == other.file_id;
        fork = own.file_id != other.file_id && own.file.path.file_name() == other.file.path.file_name();
        class_words = 1.0 - share(only_own.len(), words(a.owner()).count());
        class_swaps = size(only_own.len() + only_other.len());
        constructor = own.method.code.kind == CodeKind::Constructor;
        object_method = own.method.code.is_object_method();
        widgets = other.file.java.has_widgets;
        sample = other.file.sample;
    }
}
