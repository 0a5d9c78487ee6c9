//! The features of words that a rename left behind. Their sorts are a message, and a method's repeated lines.

use rustc_hash::FxHashSet;

use super::super::commons::Commons;
use super::super::leftovers::Leftover;
use super::super::phrase::has_words_of;
use super::super::repeats::Run;
use super::super::safeguards::LOGGING;
use super::super::sibling::{Origin, Sibling};
use super::super::signs::AROUND;
use super::{Features, Named, kinship, named, share, size};
use crate::clones::drift::is_declared_at;
use crate::java::Kind::*;
use crate::java::{has_word, words};

/// Words that join others, and name nothing.
const PARTICLES: &str = "a an and as at be by for from get in is no not of on or set the to with";
/// A message with one of these is about some other call than the one that failed.
const ORDERS: &str = "already before after first previous nested instead use called until while";
/// How many places of a file are tried for the name that was meant, and how many uses of a word are counted.
const MAX_HITS: usize = 300;
const MAX_USES: usize = 20;
/// The tokens within the braces of a short body, and of one that is about one plain statement.
const SHORT: usize = 38;
const TINY: usize = 12;

/// `own` is the original and `other` the copy. With a `run` they are one method.
pub fn of_leftover(
    [own, other]: [&Sibling; 2],
    left: &Leftover,
    run: Option<Run>,
    commons: &Commons,
) -> Features {
    let of_run = |value: &dyn Fn(Run) -> f32| run.map_or(0.0, value);
    let company = named! {
        files_with_it = size(commons.files_with(other.tokens[left.at[1]]).saturating_sub(2));
        shared_after = if run.is_some() { 0.0 } else { other.shared(left.at[1]..left.at[1] + AROUND) };
        repeated_tokens = of_run(&|_| size(left.scopes[1].len()));
        variety = of_run(&|run| share(run.variants - 1, run.repetitions - 1));
        keepers = of_run(&|run| size(run.keepers.saturating_sub(2)));
        unexplained = of_run(&|run| size(run.changes - left.swap.places.len()));
        gap = of_run(&|run| size(run.gap));
        operands = run.is_some_and(|run| run.gap == 1);
        backwards = run.is_some() && left.side == 1;
    };
    let kinship =
        kinship::of(own, other).map(|(name, value)| (name, if run.is_some() { 0.0 } else { value }));
    let groups: [&[Named]; 6] = [
        &rename(own, other, left),
        &word(own, other, left),
        &mending(own, other, left),
        &message(own, other, left),
        &company,
        &kinship,
    ];
    Features::new(&groups, [other.kind(left.at[1]) == Text, run.is_some()])
}

/// How surely the words were renamed, and whether the copy has other uses for the old ones.
fn rename(own: &Sibling, other: &Sibling, left: &Leftover) -> [Named; 26] {
    let (swap, kept, [old, new]) = (&left.swap, left.at[1], left.swap.words);
    let [a, b] = [own, other].map(|copy| &copy.method.signature);
    let [old_words, new_words] = swap.words.map(|phrase| words(phrase.text()).count());
    let lower = swap.words.map(|phrase| phrase.text().to_lowercase());
    named! {
        places = size(swap.places.len());
        names = size(swap.places.iter().collect::<FxHashSet<_>>().len());
        texts = size(swap.places.iter().filter(|token| token.kind == Text).count());
        same_name_renamed = swap.places.contains(&other.tokens[kept]);
        renamed_names_remain = swap.places.iter().any(|token| other.tokens[left.scopes[1].clone()].contains(token));
        in_method_name = swap.in_method_name;
        in_class_name = swap.in_class_name;
        in_header = swap.in_header;
        old_words = size(old_words - 1);
        extended = new.has(old);
        related = lower[0].contains(&lower[1]) || lower[1].contains(&lower[0]);
        plural = lower[0].trim_end_matches('s') == lower[1].trim_end_matches('s');
        like_lengths = share(lower[0].len().min(lower[1].len()), lower[0].len().max(lower[1].len()));
        like_words = old_words == new_words;
        old_in_file = uses(other, old.text());
        new_in_file = uses(other, new.text());
        rest_of_name_kept = swap.in_method_name && words(a.name()).count() > old_words;
        rest_of_class_kept = swap.in_class_name && words(a.owner()).count() > old_words;
        of_particles = old_words == 1 && has_word(old.text(), PARTICLES);
        of_numbers = old.text().bytes().all(|byte| byte.is_ascii_digit());
        original_has_new = left.scopes[0].clone().any(|at| new.is_in_apart_from(old, own.spelling(at)));
        left = size(left.count - 1);
        old_elsewhere = size(left.elsewhere);
        old_in_header = (0..other.body).any(|at| swap.is_old(other.spelling(at)));
        old_in_class = swap.is_old(b.owner());
        old_in_comment = other.comments(&left.scopes[1]).any(|comment| swap.is_old(comment));
    }
}

/// The token that was left, and where it stands.
fn word(own: &Sibling, other: &Sibling, left: &Leftover) -> [Named; 21] {
    let (swap, kept, old) = (&left.swap, left.at[1], left.swap.words[0]);
    let (kind, spelling, statement) = (other.kind(kept), other.spelling(kept), other.statement_around(kept));
    // The condition that the statement hangs on, if it is the first of a block.
    let head = match other.kind(statement.start - 1) {
        OpenBrace if statement.start - 1 > other.body => other.statement_around(statement.start - 2).start,
        _ => statement.start,
    };
    named! {
        call = kind == Call && other.kind(kept - 1) != New;
        constant = kind == Name && !spelling.contains(char::is_lowercase) && spelling.len() > 1;
        class = kind != Text && (kind.is_primitive() || other.is_capitalised(kept) && spelling.contains(char::is_lowercase));
        class_literal = other.kind(kept + 2) == Class;
        member = other.is_member(kept);
        local = kind == Name && !other.is_member(kept) && matches!(other.origin(other.tokens[kept]), Origin::Local(_));
        unchanged = own.tokens[left.at[0]] == other.tokens[kept];
        other_words = size(words(spelling).count().saturating_sub(words(old.text()).count()));
        uses_in_file = uses(other, spelling);
        uses_in_original_file = uses(own, spelling);
        same_case = spelling.contains(old.text());
        logged = statement.clone().take(8).any(|at| other.kind(at).is_name() && other.says(at, LOGGING));
        tested = other.kind(statement.start) == If;
        old_beside = (head..statement.end).any(|at| at != kept && other.kind(at).is_name() && old.is_in(other.spelling(at)));
        statement_unchanged = own.tokens[own.statement_around(left.at[0])] == other.tokens[statement.clone()];
        old_after_rename = swap.first.is_some_and(|first| first[1] < kept);
        same_statement_again = own.tokens.windows(statement.len()).filter(|run| *run == &other.tokens[statement.clone()]).count() > 1;
        deprecated = (0..other.body).any(|at| other.spelling(at) == "Deprecated");
        short = other.inside().len() < SHORT;
        tiny = other.inside().len() < TINY;
        field = other.kind(other.body) == Assign;
    }
}

/// Whether what the token would be with the new words is a thing that the copy knows.
fn mending(own: &Sibling, other: &Sibling, left: &Leftover) -> [Named; 9] {
    let (kept, kind, [old, new]) = (left.at[1], other.kind(left.at[1]), left.swap.words);
    let mended = old.replaced(other.spelling(kept), new);
    let wanted: Vec<&str> = words(&mended).collect();
    let is_wanted = |&at: &usize| other.kind(at).has_spelling() && has_words_of(other.spelling(at), &wanted);
    let wanted_places: Vec<usize> = (0..other.tokens.len()).filter(is_wanted).collect();
    let is_wanted_in_file = !wanted_places.is_empty() || file_has(other.nearby(), &wanted, kind == Text);
    let is_declared = |&at: &usize| is_declared_at(other.tokens, at);
    let neighbours = |at: usize| [at - 1, at + 1, at + 2].map(|at| other.tokens.get(at));
    let says = |name: &str| mended.replace(' ', "").to_lowercase().contains(&name.to_lowercase());
    named! {
        wanted_here = !wanted_places.is_empty();
        wanted_in_parallel = wanted_places.iter().any(|&at| at > 0 && neighbours(at) == neighbours(kept));
        wanted_declared = wanted_places.iter().any(is_declared);
        wanted_unused = matches!(wanted_places[..], [only] if is_declared(&only));
        wanted_too_late = kind == Name && wanted_places.first().is_some_and(|at| *at > kept && is_declared(at));
        wanted_in_original = kind != Text && left.scopes[0].clone().any(|at| has_words_of(own.spelling(at), &wanted));
        wanted_in_file = is_wanted_in_file;
        short_and_wanted = other.inside().len() < SHORT && is_wanted_in_file;
        wanted_is_own_name = kind == Text && (says(other.method.signature.name()) || says(other.method.signature.class_name()));
    }
}

/// Whether the token tells of the original: its method, its class or one of its variables.
fn message(own: &Sibling, other: &Sibling, left: &Leftover) -> [Named; 9] {
    let (kept, old) = (left.at[1], left.swap.words[0]);
    let (kind, spelling) = (other.kind(kept), other.spelling(kept));
    let [original, copy] = [own, other].map(|one| one.method.signature.name());
    let has = |name: &str| kind == Text && name.len() > 2 && spelling.contains(name);
    let tells_of_method = has(original) && !spelling.contains(copy);
    let is_gone =
        |&at: &usize| own.kind(at) == Name && !other.tokens[left.scopes[1].clone()].contains(&own.tokens[at]);
    let mut parts = spelling.split(|letter: char| !letter.is_alphanumeric());
    named! {
        sentence = kind == Text && spelling.contains(' ');
        within_identifier = kind == Text && parts.any(|part| old.is_in(part) && words(part).count() > words(old.text()).count());
        starts_with_method = tells_of_method && spelling.trim_start_matches(|letter: char| !letter.is_alphabetic()).starts_with(original);
        tells_of_long_method = tells_of_method && words(original).count() > 1;
        tells_of_call = has(&format!("{original}(")) && !spelling.contains(copy);
        tells_of_class = spelling.contains(own.method.signature.class_name()) && !spelling.contains(other.method.signature.class_name());
        tells_of_variable = left.scopes[0].clone().filter(is_gone).any(|at| has(own.spelling(at)));
        precondition = kind == Text && has_word(spelling, ORDERS);
        thrown = other.kind(other.statement_around(kept).start) == Throw;
    }
}

fn uses(copy: &Sibling, text: &str) -> f32 {
    size(memchr::memmem::find_iter(copy.nearby().as_bytes(), text).take(MAX_USES).count())
}

/// Whether a file has a name, or a message, of just these words.
fn file_has(text: &str, wanted: &[&str], is_message: bool) -> bool {
    // Past its initial, the longest word is all in one case, and rare enough to search for.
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
