//! The features of words that a rename left behind. Their sorts are a message, and a method's repeated lines.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::super::leftovers::Leftover;
use super::super::phrase::{Phrase, has_words_of};
use super::super::repeats::Run;
use super::super::safeguards::LOGGING;
use super::super::sibling::{Origin, Sibling, has_word};
use super::lack::closeness;
use super::{Features, kinship, named, share, size};
use crate::clones::drift::is_declared_at;
use crate::java::Kind::*;
use crate::java::words;

const TYPES: &str = "boolean byte char short int long float double integer string object";
/// Words that join others, and name nothing.
const PARTICLES: &str = "a an and as at be by for from get in is no not of on or set the to with";
/// A message with one of these is about some other call than the one that failed.
const ORDERS: &str = "already before after first previous nested instead use called until while";
/// How many places of a file are tried for the name that was meant.
const MAX_HITS: usize = 300;

/// What makes two pieces of code copies of each other.
pub enum Bond {
    Methods { is_close: bool },
    Repeat(Run),
}

/// `copies` are the original and the one that missed the rename.
pub fn of_leftover([own, other]: [&Sibling; 2], left: &Leftover, bond: Bond) -> Features {
    let (swap, kept, [old, new]) = (&left.swap, left.at[1], left.swap.words);
    let (kind, spelling, statement) = (other.kind(kept), other.spelling(kept), other.statement_around(kept));
    let [a, b] = [own, other].map(|copy| &copy.method.signature);
    let mended = old.replaced(spelling, new);
    let wanted: Vec<&str> = words(&mended).collect();
    let [said, old_words, new_words] = [spelling, old.text(), new.text()].map(|text| words(text).count());
    let is_wanted = |&at: &usize| other.kind(at).has_spelling() && has_words_of(other.spelling(at), &wanted);
    let neighbours = |at: usize| [at - 1, at + 1, at + 2].map(|at| other.tokens.get(at));
    let tells_of = |name: &str, not: &str| {
        kind == Text && name.len() > 2 && spelling.contains(name) && !spelling.contains(not)
    };
    let [own_class, class] = [a, b].map(|signature| signature.owner().rsplit('.').next().unwrap_or_default());
    let is_gone =
        |&at: &usize| own.kind(at) == Name && !other.tokens[left.scopes[1].clone()].contains(&own.tokens[at]);
    let origin = (kind == Name && !other.is_member(kept)).then(|| other.origin(other.tokens[kept]));
    let is_assigned = |at: usize| other.kind(at + 1) == Assign;
    let wanted_places: Vec<usize> = (0..other.tokens.len()).filter(is_wanted).collect();
    let is_wanted_in_file = !wanted_places.is_empty() || file_has(other.nearby(), &wanted, kind == Text);
    let is_declared = |&at: &usize| is_declared_at(other.tokens, at);
    // The condition that the statement hangs on, if it is the first of a block.
    let head = match other.kind(statement.start - 1) {
        OpenBrace if statement.start - 1 > other.body => other.statement_around(statement.start - 2).start,
        _ => statement.start,
    };
    let is_in_names = |phrase: Phrase, copy: &Sibling, range: Range<usize>| {
        range.into_iter().any(|at| at != kept && copy.kind(at).is_name() && phrase.is_in(copy.spelling(at)))
    };
    let original = own.statement_around(left.at[0]);
    let run = if let Bond::Repeat(run) = bond { Some(run) } else { None };
    let of_run = |value: &dyn Fn(Run) -> f32| run.map_or(0.0, value);
    let rename = named! {
        places = size(swap.places.len());
        names = size(swap.places.iter().collect::<FxHashSet<_>>().len());
        texts = size(swap.places.iter().filter(|token| token.kind == Text).count());
        same_name_renamed = swap.places.contains(&other.tokens[kept]);
        renamed_names_remain = swap.places.iter().any(|token| other.tokens[left.scopes[1].clone()].contains(token));
        in_method_name = swap.in_method_name;
        in_class_name = swap.in_class_name;
        in_header = swap.in_header;
        old_words = size(old_words - 1);
        new_words = size(new_words - 1);
        old_letters = size(old.text().len());
        extended = new.has(old);
        shortened = old.has(new);
        of_types = has_word(old.text(), TYPES);
        of_particles = old_words == 1 && has_word(old.text(), PARTICLES);
        of_numbers = old.text().bytes().all(|byte| byte.is_ascii_digit());
        mirrored = left.is_mirrored;
        original_has_new = left.scopes[0].clone().any(|at| new.is_in(own.spelling(at)) && !(old.has(new) && old.is_in(own.spelling(at))));
        left = size(left.count - 1);
        old_elsewhere = size(left.elsewhere);
        old_in_header = (0..other.body).any(|at| swap.is_old(other.spelling(at)));
        old_in_class = swap.is_old(b.owner());
        old_in_comment = other.comments(&left.scopes[1]).any(|comment| swap.is_old(comment));
    };
    let word = named! {
        call = kind == Call && other.kind(kept - 1) != New;
        constant = kind == Name && !spelling.contains(char::is_lowercase) && spelling.len() > 1;
        class = kind != Text && (kind.is_primitive() || other.is_capitalised(kept) && spelling.contains(char::is_lowercase));
        class_literal = other.kind(kept + 2) == Class;
        member = other.is_member(kept);
        receiver = other.kind(kept + 1) == Dot;
        assigned = is_assigned(kept);
        local = matches!(origin, Some(Origin::Local(_)));
        parameter = matches!(origin, Some(Origin::Parameter(_)));
        captured = origin == Some(Origin::Outside) && own.origin(other.tokens[kept]) != Origin::Outside;
        unchanged = own.tokens[left.at[0]] == other.tokens[kept];
        other_words = size(said.saturating_sub(old_words));
        whole = said == old_words;
        sentence = kind == Text && spelling.contains(' ');
        wanted_here = !wanted_places.is_empty();
        wanted_in_copy = size(wanted_places.iter().filter(|at| left.scopes[1].contains(at)).count());
        wanted_in_parallel = wanted_places.iter().any(|&at| at > 0 && neighbours(at) == neighbours(kept));
        wanted_declared = wanted_places.iter().any(is_declared);
        wanted_unused = matches!(wanted_places[..], [only] if is_declared(&only));
        wanted_last_assigned = wanted_places.last().is_some_and(|&at| at < kept && is_assigned(at));
        wanted_too_late = kind == Name && wanted_places.first().is_some_and(|at| *at > kept && is_declared(at));
        wanted_in_original = kind != Text && left.scopes[0].clone().any(|at| has_words_of(own.spelling(at), &wanted));
        made_in_original = run.is_some() && left.scopes[0].clone().any(|at| own.tokens[at] == other.tokens[kept] && is_assigned(at));
        wanted_in_file = is_wanted_in_file;
        uses_in_file = size(memchr::memmem::find_iter(other.nearby().as_bytes(), spelling).take(20).count());
        tells_of_method = tells_of(a.name(), b.name());
        starts_with_method = tells_of(a.name(), b.name()) && spelling.trim_start_matches(|letter: char| !letter.is_alphabetic()).starts_with(a.name());
        tells_of_long_method = tells_of(a.name(), b.name()) && words(a.name()).count() > 1;
        tells_of_call = tells_of(&format!("{}(", a.name()), b.name());
        tells_of_class = spelling.contains(own_class) && !spelling.contains(class);
        tells_of_variable = left.scopes[0].clone().filter(is_gone).any(|at| tells_of(own.spelling(at), "\0"));
        original_called = other.inside().any(|at| other.kind(at) == Call && other.spelling(at) == a.name());
        class_used = other.inside().any(|at| at != kept && other.spelling(at) == own_class);
        same_case = spelling.contains(old.text());
        starts_text = kind == Text && words(spelling).next().is_some_and(|word| has_word(old.text(), word));
        precondition = kind == Text && has_word(spelling, ORDERS);
        thrown = other.kind(statement.start) == Throw;
        logged = statement.clone().take(8).any(|at| other.kind(at).is_name() && other.says(at, LOGGING));
        tested = other.kind(statement.start) == If;
        new_beside = statement.clone().any(|at| new.is_in(other.spelling(at)));
        old_beside = is_in_names(old, other, head..statement.end);
        new_in_condition = is_in_names(new, other, head..statement.start);
        statement_unchanged = own.tokens[original.clone()] == other.tokens[statement.clone()];
        statement_renames = size(original.clone().filter(|&at| swap.places.contains(&own.tokens[at])).count());
        old_after_rename = swap.first.is_some_and(|first| first[1] < kept);
        declared = kind == Name && is_declared(&kept);
        same_statement_again = own.tokens.windows(statement.len()).filter(|run| *run == &other.tokens[statement.clone()]).count() > 1;
    };
    let bond = named! {
        close = matches!(bond, Bond::Methods { is_close: true });
        closeness = closeness(own, other, &(0..0));
        shared_after = if run.is_some() { 0.0 } else { other.shared(kept..kept + 25) };
        repetitions = of_run(&|run| size(run.repetitions - 2));
        repeated_tokens = of_run(&|_| size(left.scopes[1].len()));
        variety = of_run(&|run| share(run.variants - 1, run.repetitions - 1));
        keepers = of_run(&|run| size(run.keepers.saturating_sub(2)));
        unexplained = of_run(&|run| size(run.changes - swap.places.len()));
        gap = of_run(&|run| size(run.gap));
        operands = run.is_some_and(|run| run.gap == 1);
        short = other.inside().len() < 38;
        field = other.kind(other.body) == Assign;
        tiny = other.inside().len() < 12;
        tiny_and_wanted = other.inside().len() < 38 && is_wanted_in_file;
        last_repetition = run.is_some_and(|run| run.is_last);
        backwards = run.is_some() && left.side == 1;
    };
    let kinship =
        kinship::of(own, other).map(|(name, value)| (name, if run.is_some() { 0.0 } else { value }));
    Features::new(&[&rename, &word, &bond, &kinship], [kind == Text, run.is_some()])
}

/// Whether a file has a name, or a message, of just these words.
fn file_has(text: &str, wanted: &[&str], is_message: bool) -> bool {
    // The middle of the longest word is spelled in one of two ways, and is rare enough to search for.
    let Some(longest) = wanted.iter().max_by_key(|word| word.len()) else { return false };
    let tail = longest.get(usize::from(longest.len() > 1)..).unwrap_or(longest);
    let is_edge = |letter: char| {
        if is_message { matches!(letter, '"' | '\n') } else { !letter.is_alphanumeric() && letter != '_' }
    };
    [tail.to_lowercase(), tail.to_uppercase()].iter().any(|tail| {
        memchr::memmem::find_iter(text.as_bytes(), tail).take(MAX_HITS).any(|at| {
            let before = text[..at].rsplit(is_edge).next().unwrap_or_default();
            let after = text[at..].split(is_edge).next().unwrap_or_default();
            has_words_of(&text[at - before.len()..at + after.len()], wanted)
        })
    })
}
