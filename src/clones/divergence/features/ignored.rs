//! The features of a variable that one copy ignores. Its sorts are a parameter of a method of one or two
//! statements, and a caught exception.

use std::ops::Range;

use super::super::ignored::{Ignored, WAIVERS, is_caught, parameters, scope};
use super::super::sibling::{Sibling, is_punctuation};
use super::{Features, Named, kinship, named, share, size};
use crate::java::Kind::*;
use crate::java::{Method, has_word, words};

/// What frameworks hand to every method, whether it needs them or not.
const CONTEXTS: &str = "context ctx monitor event session data env state parent";
/// How many of the file's methods are asked whether they ignore the same name.
const MAX_METHODS: usize = 200;

pub fn of_ignored([own, other]: [&Sibling; 2], ignored: &Ignored) -> Features {
    let is_caught = is_caught(other, ignored.declared[1]);
    let is_short = other.tokens.iter().filter(|token| token.kind == Semicolon).count() <= 2;
    let groups: [&[Named]; 4] = [
        &usage(own, other, ignored),
        &variable(own, other, ignored),
        &forwarding(own, other, ignored),
        &kinship::of(own, other),
    ];
    Features::new(&groups, [is_short && !is_caught, is_caught])
}

/// What one copy does with the variable, and what the other does instead.
fn usage(own: &Sibling, other: &Sibling, ignored: &Ignored) -> [Named; 15] {
    let Ignored { at, statements: [statement, theirs], .. } = ignored;
    let lone = |copy: &Sibling, range: &Range<usize>| {
        range.clone().filter(|&at| copy.partner(at).is_none() && !is_punctuation(copy.kind(at))).count()
    };
    let (name, instead) = (other.spelling(ignored.declared[1]), own.opposite(&(*at..at + 1), other));
    let is_named_alike = |at: usize| other.kind(at) == Name && words(name).any(|word| other.says(at, word));
    let [declared, idle] = ignored.declared;
    // The block before a `catch`.
    let tried = |copy: &Sibling, at: usize| {
        let end = copy.mate(at + 1).saturating_sub(2);
        if is_caught(copy, at) { copy.shared(copy.mate(end)..end) } else { 0.0 }
    };
    named! {
        tried_shared = tried(own, declared).min(tried(other, idle));
        scope_shared = own.shared(scope(own, declared)).min(other.shared(scope(other, idle)));
        both_throw = own.kind(statement.start) == Throw && other.has(&scope(other, idle), &[Throw]);
        empty = scope(other, idle).is_empty();
        uses = size(ignored.uses - 1);
        statement_lone = size(lone(own, statement));
        theirs_lone = size(lone(other, theirs));
        no_statement = theirs.is_empty();
        literal_instead = instead.len() <= 3 && other.has(&instead, &[Null, True, False, Decimal, Text]);
        like_name_instead = instead.clone().take(3).any(is_named_alike);
        receiver = own.kind(at + 1) == Dot;
        stored = [own.kind(at - 1), own.kind(at + 1)] == [Assign, Semicolon];
        tested = own.kind(statement.start) == If;
        in_message = own.has(statement, &[Text]);
        refuses = other.kind(other.body + 1) == Throw;
    }
}

/// The variable, and what is said of it.
fn variable(own: &Sibling, other: &Sibling, ignored: &Ignored) -> [Named; 14] {
    let [declared, idle] = ignored.declared;
    let (name, documentation) = (other.spelling(idle), other.documentation());
    let ignores_it = |method: &&Method| {
        method.code.tokens().iter().filter(|&&token| token == other.tokens[idle]).count() == 1
    };
    named! {
        same_variable = own.tokens[declared] == other.tokens[idle];
        same_type = own.tokens[declared - 1] == other.tokens[idle - 1];
        aligned = other.partner(idle).is_some();
        primitive = other.kind(idle - 1).is_primitive();
        last = other.kind(idle + 1) == CloseParen;
        parameters = size(parameters(other).count());
        name_words = size(words(name).count().saturating_sub(1));
        context = has_word(name, CONTEXTS) || other.says(idle - 1, CONTEXTS);
        commented = other.comments(&scope(other, idle)).any(|comment| !own.has_comment(comment));
        documented = documentation.contains(&format!("@param {name}"));
        waived = has_word(documentation, WAIVERS) || documentation.contains("not used");
        inherited = documentation.contains("inheritDoc") || documentation.contains("@see");
        ignored_in_file = size(other.file.java.methods.iter().take(MAX_METHODS).filter(ignores_it).count());
        is_static = other.has(&(0..other.body), &[Static]);
    }
}

/// Whether the copy hands its other parameters on to a namesake, as an overload does.
fn forwarding(own: &Sibling, other: &Sibling, ignored: &Ignored) -> [Named; 6] {
    let [own_arguments, arguments] = [own, other].map(forwarded);
    let [own_count, count] = [own, other].map(|copy| parameters(copy).count());
    let is_passed = |&at: &usize| {
        arguments.iter().any(|argument| other.tokens[argument.clone()].contains(&other.tokens[at]))
    };
    let are_overloads = own.overloads(other) && ignored.declared[1] < other.body;
    named! {
        forwards = !arguments.is_empty();
        forwards_the_rest = share(parameters(other).filter(is_passed).count(), count.saturating_sub(1));
        forwards_as_many = arguments.len() >= count;
        same_arity = !arguments.is_empty() && arguments.len() == own_arguments.len();
        calls_it = are_overloads && arguments.len() == own_count;
        called_by_it = are_overloads && own_arguments.len() == count;
    }
}

/// The arguments of a method's first call to a namesake.
fn forwarded(copy: &Sibling) -> Vec<Range<usize>> {
    let is_namesake = |&at: &usize| {
        copy.kind(at + 1) == OpenParen
            && (matches!(copy.kind(at), This | Super) || copy.spelling(at) == &*copy.method.code.name)
    };
    copy.inside().find(is_namesake).map_or_default(|call| copy.arguments(call))
}
