//! Text to methods: [`parse`]. Knows nothing of files or of other methods.

mod code;
mod counts;
mod escapes;
mod finder;
mod header;
mod lexer;
mod lines;
mod marks;
mod method;
mod runs;
pub mod shingles;
mod signature;
mod suppress;
mod symbol_set;
mod token;
mod vectors;
mod word_set;

use xxhash_rust::xxh3::xxh3_64;

pub use code::{Code, CodeKind, hash_symbols};
pub use counts::{Counts, Vocabulary, is_work};
pub use lexer::{Lexed, Lexeme, lex};
pub use lines::{LineSpan, Lines, Position};
pub use method::Method;
pub use signature::{Signature, has_word, words};
pub use suppress::{Insertion, line_ending, suppress_lines, suppress_method};
pub use symbol_set::SymbolSet;
pub use token::{Kind, Token, TokenType};
pub(crate) use vectors::{retain_unpredictably, scratch};
pub use word_set::WordSet;

use header::Tokens;
use lines::LineSet;

/// How deep classes and methods may nest. Each level holds a copy of the tokens inside it.
pub const MAX_NESTING: usize = 64;

/// How many tokens a text may have: as many as 25 MB of usual code.
pub const MAX_TOKENS: usize = 4_000_000;

/// The limit that a text is past.
#[derive(Debug)]
pub enum PastLimit {
    Nesting,
    Tokens,
}

impl std::fmt::Display for PastLimit {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            PastLimit::Nesting => write!(out, "classes and methods nest more than {MAX_NESTING} deep"),
            PastLimit::Tokens => {
                write!(out, "more than the limit of {} million tokens", MAX_TOKENS / 1_000_000)
            }
        }
    }
}

impl std::error::Error for PastLimit {}

/// What is kept of one text.
#[derive(Clone, Debug, Default)]
pub struct JavaFile {
    /// In the order in which their bodies open, so an inner method follows the one around it.
    pub methods: Vec<Method>,
    pub package: String,
    pub lines: u32,
    /// Whether it has JUnit or TestNG tests.
    pub has_tests: bool,
    /// Whether it imports a toolkit for user interfaces.
    pub has_widgets: bool,
    /// The lines that marks in the source exempt.
    suppressed: LineSet,
    pub text_hash: u64,
}

impl JavaFile {
    /// Whether this was read from `text`, so that its offsets fit it.
    pub fn is_of(&self, text: &str) -> bool {
        self.text_hash == xxh3_64(text.as_bytes())
    }

    /// The index of the innermost method on a line.
    pub fn method_at(&self, line: u32) -> Option<usize> {
        self.methods.iter().rposition(|method| method.lines.contains(line))
    }

    /// Whether marks exempt at least half of these lines.
    pub fn suppresses(&self, lines: LineSpan) -> bool {
        2 * self.suppressed.overlap(lines) >= lines.count()
    }
}

/// The methods of `text` whose bodies have at least `min_tokens` tokens, braces included.
pub fn parse(text: &str, min_tokens: usize) -> Result<JavaFile, PastLimit> {
    read(text, min_tokens, false)
}

/// The same, and as a block each field that has a value: from its name, with `=` and `;` for its braces.
pub fn parse_with_fields(text: &str, min_tokens: usize) -> Result<JavaFile, PastLimit> {
    read(text, min_tokens, true)
}

fn read(text: &str, min_tokens: usize, with_fields: bool) -> Result<JavaFile, PastLimit> {
    let Lexed { lexemes, comments } = lexer::lex_up_to(text, MAX_TOKENS);
    if lexemes.len() > MAX_TOKENS {
        return Err(PastLimit::Tokens);
    }
    let lines = Lines::new(text);
    let mut tokens = Tokens { text, lexemes: &lexemes, openers: Vec::new() };
    let declarations = finder::find(&mut tokens, &lines, with_fields)?;
    let kept = declarations.iter().filter(|declaration| !declaration.is_type());
    if kept.map(|method| method.tokens.len()).sum::<usize>() > MAX_TOKENS {
        return Err(PastLimit::Tokens);
    }
    let marks = marks::read(&tokens, &comments, &declarations, &lines);
    let mut methods = method::build(&tokens, &declarations, &lines, min_tokens);
    let generated = LineSet::new(marks.generated);
    for method in &mut methods {
        method.generated = marks.generated_header || generated.overlap(method.lines) == method.lines.count();
    }
    Ok(JavaFile {
        methods,
        package: package(&tokens),
        lines: lines.count(),
        has_tests: marks.test,
        has_widgets: marks::imports_widgets(&tokens),
        suppressed: LineSet::new(marks.suppressed),
        text_hash: xxh3_64(text.as_bytes()),
    })
}

fn package(tokens: &Tokens) -> String {
    if tokens.kind(0) != Kind::Package {
        return String::new();
    }
    let name = (1..).take_while(|&at| matches!(tokens.kind(at), Kind::Name | Kind::Dot));
    name.map(|at| tokens.spelling(at)).collect()
}
