//! Finds the declarations of a file in one pass over its tokens: [`find`].
//!
//! Bodies are never parsed, so a syntax error inside one costs nothing. A declaration met where
//! only statements can stand shows that a brace is unclosed, and ends the method before it.

use std::ops::Range;

use super::header::{Header, Tokens, UNPAIRED};
use super::lines::Lines;
use super::token::Kind;
use super::{MAX_NESTING, PastLimit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Declared {
    Type,
    /// The body of `new T() {}`; its name is the supertype's.
    Anonymous,
    Method,
    Constructor,
    /// An initialiser block, or a lambda or switch in a field's value.
    Block,
}

/// One declaration. All numbers but `parent` are token indices.
pub(super) struct Declaration {
    pub declared: Declared,
    pub tokens: Range<usize>,
    pub name: usize,
    pub parameters: Range<usize>,
    /// The `{` of the body.
    pub body: usize,
    pub parent: Option<usize>,
    pub closed: bool,
}

impl Declaration {
    pub fn is_type(&self) -> bool {
        matches!(self.declared, Declared::Type | Declared::Anonymous)
    }
}

/// The kinds that [`Finder::step`] acts on.
const STOPS: [bool; Kind::COUNT] = {
    use Kind::*;
    let kinds =
        [OpenParen, CloseParen, OpenBrace, CloseBrace, Semicolon, Assign, Less, Class, Interface, Enum];
    let (mut stops, mut at) = ([false; Kind::COUNT], 0);
    while at < kinds.len() {
        stops[kinds[at] as usize] = true;
        at += 1;
    }
    stops
};

/// An open `{`.
struct Scope {
    /// The innermost declaration that is open here.
    declaration: Option<usize>,
    /// Whether this brace is that declaration's own.
    is_body: bool,
    /// How many declarations are open here.
    depth: usize,
    /// How many `(` were open before this brace.
    parens: usize,
    /// In an enum, before the `;` that ends its constants.
    in_constants: bool,
    /// In a type, the field whose value is being read.
    field: Option<usize>,
}

struct Finder<'a, 't> {
    tokens: &'a mut Tokens<'t>,
    found: Vec<Declaration>,
    scopes: Vec<Scope>,
    parens: Vec<u32>,
    /// The keyword of a type whose `{` is still to come.
    pending_type: Option<usize>,
    /// Set where the braces do not balance, and indentation is the better guide to nesting.
    layout: Option<&'a Lines<'t>>,
    with_fields: bool,
}

/// The declarations in the order in which their bodies open.
pub(super) fn find<'t>(
    tokens: &mut Tokens<'t>,
    lines: &Lines<'t>,
    with_fields: bool,
) -> Result<Vec<Declaration>, PastLimit> {
    let depth = |kind| i32::from(kind == Kind::OpenBrace) - i32::from(kind == Kind::CloseBrace);
    let layout =
        (tokens.lexemes.iter().map(|lexeme| depth(lexeme.kind())).sum::<i32>() != 0).then_some(lines);
    // Most tokens mean nothing here. They are passed over without a branch, which would often be mispredicted.
    let mut stops = super::scratch(tokens.lexemes.len() / 2);
    for (chunk, lexemes) in tokens.lexemes.chunks(64).enumerate() {
        let mut bits = lexemes
            .iter()
            .rev()
            .fold(0u64, |bits, lexeme| bits << 1 | u64::from(STOPS[lexeme.kind() as usize]));
        while bits != 0 {
            stops.push(64 * chunk as u32 + bits.trailing_zeros());
            bits &= bits - 1;
        }
    }
    let end = tokens.lexemes.len();
    tokens.openers = super::scratch(end);
    tokens.openers.resize(end, UNPAIRED);
    let file =
        Scope { declaration: None, is_body: true, depth: 0, parens: 0, in_constants: false, field: None };
    let mut finder = Finder {
        tokens,
        found: Vec::new(),
        scopes: vec![file],
        parens: Vec::new(),
        pending_type: None,
        layout,
        with_fields,
    };
    for at in stops {
        finder.step(at as usize)?;
    }
    while finder.scopes.len() > 1 {
        finder.close(end, false);
    }
    Ok(finder.found)
}

impl Finder<'_, '_> {
    #[inline]
    fn step(&mut self, at: usize) -> Result<(), PastLimit> {
        match self.tokens.kind(at) {
            kind @ (Kind::OpenParen | Kind::Less) => {
                self.parens.extend((kind == Kind::OpenParen).then_some(at as u32));
                if self.opens_record(at) {
                    self.pending_type = Some(at - 2);
                }
            }
            Kind::CloseParen if self.in_parens() => {
                self.tokens.openers[at] = self.parens.pop().unwrap_or(UNPAIRED);
            }
            Kind::OpenBrace => return self.open(at),
            Kind::CloseBrace if self.scopes.len() > 1 => self.close(at + 1, true),
            Kind::Semicolon => {
                self.pending_type = None;
                if self.with_fields {
                    self.found.extend(self.field(at));
                }
                let scope = self.scope_mut();
                (scope.in_constants, scope.field) = (false, None);
            }
            Kind::Assign if self.scope().is_body && !self.in_parens() => {
                let name = (0..at).rev().take(8).find(|&at| self.tokens.kind(at).is_name());
                self.scope_mut().field = name;
            }
            Kind::Class | Kind::Interface | Kind::Enum
                if self.tokens.before(at) != Kind::Dot && self.tokens.kind(at + 1).is_name() =>
            {
                self.pending_type = Some(at);
            }
            _ => {}
        }
        Ok(())
    }

    /// The field with a value that a `;` ends.
    fn field(&self, end: usize) -> Option<Declaration> {
        let name = self
            .scope()
            .field
            .filter(|&name| self.among_members() && self.tokens.kind(name + 1) == Kind::Assign)?;
        let (tokens, body, parent) = (name..end + 1, name + 1, self.scope().declaration);
        Some(Declaration {
            declared: Declared::Block,
            tokens,
            name,
            parameters: body..body,
            body,
            parent,
            closed: true,
        })
    }

    /// Whether the `(` or `<` at `at` follows `record Name`.
    fn opens_record(&self, at: usize) -> bool {
        let tokens = &self.tokens;
        tokens.kind(at.wrapping_sub(2)) == Kind::Name
            && tokens.before(at).is_name()
            && tokens.spelling(at - 2) == "record"
    }

    fn scope(&self) -> &Scope {
        &self.scopes[self.scopes.len() - 1]
    }

    fn scope_mut(&mut self) -> &mut Scope {
        let last = self.scopes.len() - 1;
        &mut self.scopes[last]
    }

    fn in_parens(&self) -> bool {
        self.parens.len() > self.scope().parens
    }

    fn enclosing(&self) -> Option<&Declaration> {
        self.scope().declaration.map(|at| &self.found[at])
    }

    fn among_members(&self) -> bool {
        self.scope().is_body && self.enclosing().is_none_or(Declaration::is_type)
    }

    fn open(&mut self, brace: usize) -> Result<(), PastLimit> {
        let declaration = self.declaration(brace);
        let in_constants = declaration.as_ref().is_some_and(|declaration| {
            declaration.declared == Declared::Type && self.tokens.before(declaration.name) == Kind::Enum
        });
        let is_body = declaration.is_some();
        let outer = self.scope();
        let depth = outer.depth + usize::from(is_body);
        if depth > MAX_NESTING {
            return Err(PastLimit::Nesting);
        }
        self.scopes.push(Scope {
            declaration: if is_body { Some(self.found.len()) } else { outer.declaration },
            is_body,
            depth,
            parens: self.parens.len(),
            in_constants,
            field: None,
        });
        self.found.extend(declaration);
        Ok(())
    }

    /// The declaration that `brace` opens, once whatever was left open before it is closed.
    fn declaration(&mut self, brace: usize) -> Option<Declaration> {
        let in_annotation = matches!(self.tokens.before(brace), Kind::OpenParen | Kind::Assign);
        let mut parameters = brace..brace;
        let (declared, start, name) = if let Some(keyword) = self.pending_type.take_if(|_| !in_annotation) {
            let sign = usize::from(self.tokens.before(keyword) == Kind::At);
            let start = self.tokens.skip_modifiers(keyword - sign);
            self.recover(start, false);
            (Declared::Type, start, keyword + 1)
        } else {
            match self.tokens.header(brace) {
                Some(Header::Anonymous { name }) => (Declared::Anonymous, brace, name),
                Some(Header::Method { name, .. }) if self.scope().in_constants => {
                    (Declared::Type, name, name)
                }
                Some(Header::Method { name, close }) => {
                    let start = self.tokens.method_start(name);
                    // A bare `name(...) {` among statements is a misspelt `if`, or a call being typed.
                    if start == name && !self.among_members() && !self.names_a_type(name) {
                        return None;
                    }
                    self.recover(start, true);
                    parameters = name + 2..close;
                    let constructs = self.names_a_type(name) && !self.tokens.before(name).is_name();
                    (if constructs { Declared::Constructor } else { Declared::Method }, start, name)
                }
                None => self.without_parameters(brace)?,
            }
        };
        let parent = self.scope().declaration;
        Some(Declaration {
            declared,
            tokens: start..brace,
            name,
            parameters,
            body: brace,
            parent,
            closed: false,
        })
    }

    fn without_parameters(&self, brace: usize) -> Option<(Declared, usize, usize)> {
        let last = brace.checked_sub(1)?;
        let kind = self.tokens.kind(last);
        if self.enclosing().is_some_and(|enclosing| !enclosing.is_type()) {
            return None;
        }
        let switches = self.tokens.opener(last).is_some_and(|open| self.tokens.before(open) == Kind::Switch);
        if kind == Kind::Arrow || switches {
            let body = self.scopes.iter().rev().take(MAX_NESTING).find(|scope| scope.is_body);
            return Some((Declared::Block, brace, body.and_then(|body| body.field).unwrap_or(brace)));
        }
        if !self.among_members() || self.in_parens() {
            return None;
        }
        match kind {
            Kind::Name if self.scope().in_constants => Some((Declared::Type, last, last)),
            Kind::Name if self.names_a_type(last) => {
                Some((Declared::Constructor, self.tokens.skip_modifiers(last), last))
            }
            Kind::Static => Some((Declared::Block, last, last)),
            _ => kind.ends_statement().then_some((Declared::Block, brace, brace)),
        }
    }

    /// Whether `name` is that of the innermost open type.
    fn names_a_type(&self, name: usize) -> bool {
        let mut open =
            std::iter::successors(self.enclosing(), |inner| inner.parent.map(|at| &self.found[at]));
        open.find(|declaration| declaration.is_type())
            .is_some_and(|owner| self.tokens.spelling(owner.name) == self.tokens.spelling(name))
    }

    /// Closes what cannot hold the declaration that starts at `start`.
    fn recover(&mut self, start: usize, is_method: bool) {
        while self.scopes.len() > 1 && (is_method && !self.among_members() || self.is_outdented(start)) {
            self.close(start, false);
        }
        if self.among_members() {
            self.parens.truncate(self.scope().parens);
        }
    }

    /// Whether, by its indentation, the declaration at `start` lies outside one that is open.
    fn is_outdented(&self, start: usize) -> bool {
        let (Some(lines), Some(enclosing)) = (self.layout, self.enclosing()) else { return false };
        let [inner, outer] = [start, enclosing.tokens.start].map(|at| self.tokens.lexemes[at].start);
        // The members of a top-level type are often not indented at all.
        (enclosing.parent.is_some() || !enclosing.is_type())
            && lines.line_of(inner) > lines.line_of(outer)
            && lines.indent(inner) <= lines.indent(outer)
    }

    fn close(&mut self, end: usize, closed: bool) {
        let Some(scope) = self.scopes.pop() else { return };
        if closed {
            self.parens.truncate(scope.parens);
        }
        if let Some(declaration) = scope.declaration.filter(|_| scope.is_body) {
            let declaration = &mut self.found[declaration];
            (declaration.tokens.end, declaration.closed) = (end.max(declaration.body + 1), closed);
        }
    }
}
