//! Text to a sequence of statement trees: [`Trees::parse`].

mod members;
mod walk;

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tree_sitter::{ParseOptions, ParseState, Parser, Tree};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::java::{Kind, lex};

/// The longest text that is embedded.
pub const MAX_BYTES: usize = 1 << 20;
/// The most nodes in one text's statement trees: about 10,000 lines of code.
pub const MAX_NODES: usize = 100_000;
/// The most names and operators in one statement. tree-sitter takes memory that is quadratic in an
/// ambiguous run such as `a < a < a`, and the clock cannot interrupt it there.
const MAX_STATEMENT: usize = 5000;
/// Recovering from errors can take tree-sitter quadratic time. Real Java needs a hundredth of this.
const MAX_PARSING: Duration = Duration::from_secs(10);

/// What a node stands for. Each class has an embedding, which is added to that of the spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Syntax,
    /// A name that the text declares, and that a copy may therefore change.
    Declared,
    /// One word of such a name.
    DeclaredWord,
    Name,
    Call,
    Type,
    Word,
    Number,
    Text,
}

impl Class {
    pub const COUNT: usize = Class::Text as usize + 1;
}

/// A class and a hash of a spelling. A model holds these hashes, so changing them needs a new format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub class: Class,
    pub spelling: u32,
}

impl Label {
    /// Names and words of every class share their spellings, whatever their case.
    pub fn new(class: Class, text: &str) -> Label {
        let hash = match class {
            Class::Syntax | Class::Number | Class::Text => {
                xxh3_64_with_seed(text.as_bytes(), class as u64 + 1)
            }
            _ => xxh3_64(text.to_ascii_lowercase().as_bytes()),
        };
        Label { class, spelling: hash as u32 }
    }
}

/// The child that the encoder tells from the others: a receiver, a target or a left operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lead {
    None,
    First,
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub label: Label,
    pub lead: Lead,
    pub children: u32,
}

/// The statements of a method or a file. A compound statement is its header, then the statements
/// inside it, then an end mark.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Trees {
    /// Each node follows its children, so nothing that reads them needs recursion.
    nodes: Vec<Node>,
    ends: Vec<u32>,
}

impl Trees {
    /// Reads a file, a method or loose statements, with or without syntax errors.
    pub fn parse(text: &str) -> Result<Trees> {
        ensure!(
            text.len() <= MAX_BYTES,
            "too large for the ASTNN, which reads up to {} MiB",
            MAX_BYTES >> 20
        );
        ensure!(
            longest_statement(text) <= MAX_STATEMENT,
            "too large for the ASTNN, which reads up to {MAX_STATEMENT} names and operators in one statement"
        );
        let deadline = Instant::now() + MAX_PARSING;
        let tree = syntax(text, deadline)?;
        if tree.root_node().has_error() {
            // A constructor is valid only inside a class.
            let wrapped = format!("class C {{{text}\n}}");
            let tree = syntax(&wrapped, deadline)?;
            if !tree.root_node().has_error() {
                return Trees::of(&tree, &wrapped);
            }
        }
        Trees::of(&tree, text)
    }

    fn of(tree: &Tree, text: &str) -> Result<Trees> {
        let walked = walk::walk(tree, text)?;
        let mut trees = Trees { nodes: Vec::new(), ends: Vec::new() };
        for statement in members::in_reading_order(&walked).filter(|statement| !statement.is_empty()) {
            trees.nodes.extend(statement);
            trees.ends.push(trees.nodes.len() as u32);
        }
        ensure!(!trees.ends.is_empty(), "no statements to compare");
        trees.nodes.shrink_to_fit();
        Ok(trees)
    }

    pub fn statements(&self) -> impl ExactSizeIterator<Item = &[Node]> {
        let start = |at: usize| at.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        (0..self.ends.len()).map(move |at| &self.nodes[start(at)..self.ends[at] as usize])
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }
}

/// Tables of literals are long but never ambiguous, so their tokens do not count.
fn longest_statement(text: &str) -> usize {
    let counts = |kind: Kind| !kind.is_literal() && !matches!(kind, Kind::Comma | Kind::Minus);
    let lexemes = lex(text).lexemes;
    let statements = lexemes.split(|lexeme| lexeme.kind().ends_statement());
    statements.map(|tokens| tokens.iter().filter(|lexeme| counts(lexeme.kind())).count()).max().unwrap_or(0)
}

fn syntax(text: &str, deadline: Instant) -> Result<Tree> {
    thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
    PARSER.with_borrow_mut(|parser| {
        // This also forgets a parse that was given up.
        parser.set_language(&tree_sitter_java_orchard::LANGUAGE.into())?;
        let mut progress = |_: &ParseState| match Instant::now() < deadline {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let options = ParseOptions::new().progress_callback(&mut progress);
        let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options)).context("too many syntax errors to parse")
    })
}
