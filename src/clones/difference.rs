//! How two methods differ, token by token and line by line, with renames told apart from changes.

use std::ops::Range;

use super::correspondence::{Correspondence, gaps};
use crate::java::{Kind, Lexeme, Lines, Method, Token, lex};

/// A method or block, as bytes of its file's text.
#[derive(Clone)]
pub struct Excerpt<'t> {
    pub text: &'t str,
    pub bytes: Range<u32>,
}

impl<'t> Excerpt<'t> {
    /// A whole declaration, from the text that it was found in.
    pub fn of(method: &Method, text: &'t str) -> Excerpt<'t> {
        Excerpt { text, bytes: method.bytes.clone() }
    }

    /// With their offsets in the whole text.
    pub fn lexemes(&self) -> Vec<Lexeme> {
        let offset = self.bytes.start;
        let mut lexemes = lex(&self.text[offset as usize..self.bytes.end as usize]).lexemes;
        for lexeme in &mut lexemes {
            (lexeme.start, lexeme.end) = (lexeme.start + offset, lexeme.end + offset);
        }
        lexemes
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Same,
    /// One name for another, throughout.
    Renamed,
    /// Another literal or name in the same place, or a token that the other side lacks.
    Changed,
}

/// One of the two excerpts.
pub struct Side<'t> {
    /// The whole file, which the offsets of `lexemes` refer to.
    pub text: &'t str,
    pub lexemes: Vec<Lexeme>,
    /// One for each lexeme.
    pub marks: Vec<Mark>,
    pub lines: Vec<Line<'t>>,
}

#[derive(Clone, Debug)]
pub struct Line<'t> {
    pub number: u32,
    pub text: &'t str,
    /// The offset of `text` in the file.
    pub start: u32,
    /// The lexemes that start on it.
    pub lexemes: Range<usize>,
    /// The strongest mark among them.
    pub mark: Mark,
}

/// A row of a side-by-side view: an index into each side's lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub lines: [Option<usize>; 2],
    pub mark: Mark,
}

/// Neighbouring changed tokens: a range of lexemes on each side, of which one may be empty.
pub type Hunk = [Range<usize>; 2];

pub struct Difference<'t> {
    pub sides: [Side<'t>; 2],
    /// The lexemes that stand in the same place, in order.
    pub pairs: Vec<[usize; 2]>,
    /// In order of first use.
    pub renames: Vec<[&'t str; 2]>,
}

impl<'t> Difference<'t> {
    pub fn between(a: Excerpt<'t>, b: Excerpt<'t>) -> Difference<'t> {
        let excerpts = [a, b];
        let mut sides = excerpts.each_ref().map(Side::unmatched);
        let tokens = sides.each_ref().map(Side::tokens);
        let Correspondence { pairs, mut marks, mut renames, .. } =
            Correspondence::between([&tokens[0], &tokens[1]], sides.each_ref().map(Side::body_start));
        let spellings = |[a, b]: [usize; 2]| [sides[0].spelling(a..a + 1), sides[1].spelling(b..b + 1)];
        // `Mode.UP` for `Mode.DOWN` is another value, however consistently it is used.
        let is_constant =
            |&[a, b]: &[usize; 2]| sides[0].is_qualified_constant(a) && sides[1].is_qualified_constant(b);
        renames.retain(|pair| !is_constant(pair));
        for (pair, mark) in pairs.iter().zip(&mut marks) {
            if *mark == Mark::Renamed && is_constant(pair) {
                *mark = Mark::Changed;
            }
        }
        let renames = renames.into_iter().map(spellings).collect();
        for (at, side) in sides.iter_mut().enumerate() {
            pairs.iter().zip(&marks).for_each(|(pair, &mark)| side.marks[pair[at]] = mark);
            side.split_lines(&excerpts[at].bytes);
        }
        Difference { sides, pairs, renames }
    }

    /// The real changes, renames aside.
    pub fn hunks(&self) -> Vec<Hunk> {
        let unchanged = self.pairs.iter().filter(|pair| self.sides[0].marks[pair[0]] != Mark::Changed);
        gaps(unchanged.copied(), self.sides.each_ref().map(|side| side.lexemes.len()))
    }

    /// The hunks that lie in the bodies.
    pub fn body_hunks(&self) -> Vec<Hunk> {
        let body = self.sides.each_ref().map(Side::body_start);
        self.hunks().into_iter().filter(|[a, b]| a.end > body[0] || b.end > body[1]).collect()
    }

    /// Every line of both sides, with lines that match in one row.
    pub fn rows(&self) -> Vec<Row> {
        let line_of = |side: usize, lexeme: usize| {
            self.sides[side].lines.partition_point(|line| line.lexemes.end <= lexeme)
        };
        let linked = self.pairs.iter().map(|&[a, b]| [line_of(0, a), line_of(1, b)]);
        let end = self.sides.each_ref().map(|side| side.lines.len());
        let (mut next, mut rows) = ([0, 0], Vec::new());
        for link in linked.chain([end]) {
            if link[0] < next[0] || link[1] < next[1] {
                continue;
            }
            for step in 0..(link[0] - next[0]).max(link[1] - next[1]) {
                rows.push(
                    self.row([0, 1].map(|side| Some(next[side] + step).filter(|&line| line < link[side]))),
                );
            }
            if link != end {
                rows.push(self.row(link.map(Some)));
            }
            next = link.map(|line| line + 1);
        }
        rows
    }

    fn row(&self, lines: [Option<usize>; 2]) -> Row {
        let marks = self.sides.iter().zip(lines).filter_map(|(side, line)| Some(side.lines[line?].mark));
        Row { lines, mark: marks.max().unwrap_or(Mark::Same) }
    }
}

impl<'t> Side<'t> {
    fn unmatched(excerpt: &Excerpt<'t>) -> Side<'t> {
        let lexemes = excerpt.lexemes();
        Side { text: excerpt.text, marks: vec![Mark::Changed; lexemes.len()], lexemes, lines: Vec::new() }
    }

    /// The text from the first of some lexemes to the last.
    pub fn spelling(&self, lexemes: Range<usize>) -> &'t str {
        match &self.lexemes[lexemes] {
            [] => "",
            [first, .., last] | [first @ last] => &self.text[first.start as usize..last.end as usize],
        }
    }

    /// A line's text, cut where its marks change.
    pub fn pieces(&self, line: &Line<'t>) -> impl Iterator<Item = (&'t str, Mark)> {
        let text = line.text;
        let column = move |offset: u32| ((offset - line.start) as usize).min(text.len());
        let marked = line.lexemes.clone().filter(|&at| self.marks[at] != Mark::Same);
        let marked = marked
            .map(move |at| (column(self.lexemes[at].start), column(self.lexemes[at].end), self.marks[at]));
        let mut done = 0;
        let pieces =
            marked.chain([(text.len(), text.len(), Mark::Same)]).flat_map(move |(start, end, mark)| {
                [(&text[std::mem::replace(&mut done, end)..start], Mark::Same), (&text[start..end], mark)]
            });
        pieces.filter(|(text, _)| !text.is_empty())
    }

    /// Some lexemes on one line, without the comments between them.
    pub fn code(&self, lexemes: Range<usize>) -> String {
        let mut code = String::new();
        for at in lexemes.clone() {
            if at > lexemes.start && self.lexemes[at - 1].end < self.lexemes[at].start {
                code.push(' ');
            }
            code.push_str(self.spelling(at..at + 1));
        }
        code
    }

    /// Where the name and the body are, unless the excerpt is a run of statements.
    fn header(&self) -> Option<(usize, usize)> {
        let (mut parens, mut name) = (0, None);
        for (at, lexeme) in self.lexemes.iter().enumerate() {
            let before = at.checked_sub(1).map(|before| self.lexemes[before].kind());
            match lexeme.kind() {
                Kind::OpenParen => parens += 1,
                Kind::CloseParen => parens -= 1,
                _ if parens > 0 => {}
                Kind::Call if !matches!(before, Some(Kind::At | Kind::Dot | Kind::New)) => name = Some(at),
                Kind::OpenBrace => return name.zip(Some(at)),
                Kind::Semicolon => break,
                _ => {}
            }
        }
        None
    }

    fn is_qualified_constant(&self, at: usize) -> bool {
        at > 0
            && self.lexemes[at - 1].kind() == Kind::Dot
            && !self.spelling(at..at + 1).contains(char::is_lowercase)
    }

    fn body_start(&self) -> usize {
        self.header().map_or(0, |(_, body)| body)
    }

    /// With the method's own name as a plain name, since it is no call.
    fn tokens(&self) -> Vec<Token> {
        let mut tokens: Vec<Token> = self.lexemes.iter().map(|lexeme| lexeme.token).collect();
        if let Some((name, _)) = self.header() {
            tokens[name].kind = Kind::Name;
        }
        tokens
    }

    fn split_lines(&mut self, bytes: &Range<u32>) {
        let lines = Lines::new(self.text);
        let first_on = |line: u32| self.lexemes.partition_point(|lexeme| lexeme.start < lines.start(line));
        let line = |number: u32| {
            let lexemes = first_on(number)..first_on(number + 1);
            let mark = self.marks[lexemes.clone()].iter().copied().max().unwrap_or(Mark::Same);
            Line { number, text: lines.text(number), start: lines.start(number), lexemes, mark }
        };
        self.lines =
            (lines.line_of(bytes.start)..=lines.line_of(bytes.end.saturating_sub(1))).map(line).collect();
    }
}
