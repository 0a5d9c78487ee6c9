//! Reading a block at a time, against reading by the rules alone.

use logos::Logos;
use twinlens::java::{Kind, Lines, MAX_TOKENS, lex, parse};

use crate::fixtures::{FETCH, WRAP, class};

/// Pieces that change their meaning by what stands beside them.
const PIECES: &str = r#"a total if int e x p f L _ $ é 漢 \u00e9 \ aNameOfTwentyThreeBytes aNameOfTwentyFourBytes__
    0 1 07 0x1 0b1 1e . ... + - ++ > >> >= < <<= = == ======= <<<<<<< ! & && | ? : :: -> * / // /* */ @ ( ) { } [ ] ; ,
    " "text" """ ' 'c' # `"#;
const BLANKS: [&str; 10] = [" ", " ", "\n", "\n", "\r\n", "\r", "\t", "\u{a0}", "\x0c", "\0"];

fn random_text(random: &mut fastrand::Rng) -> String {
    let pieces: Vec<&str> = PIECES.split_whitespace().collect();
    let piece = |_| match random.usize(..100) {
        0 => random.choice([" ", "w", "+", "\n"]).unwrap().repeat(random.usize(20..140)),
        1..30 => random.choice(BLANKS).unwrap().to_owned(),
        _ => random.choice(&pieces).unwrap().to_string(),
    };
    (0..400).map(piece).collect()
}

#[test]
fn tokens_are_those_of_the_rules_whatever_was_read_before() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..1000 {
        let text = random_text(&mut random);
        let (mut rules, mut expected, mut comments) = (Kind::lexer(text.as_bytes()), Vec::new(), Vec::new());
        while let Some(kind) = rules.next() {
            rules.bump(text.ceil_char_boundary(rules.span().end) - rules.span().end);
            match kind.unwrap_or(Kind::Stray) {
                Kind::Comment => comments.push(rules.span()),
                kind => expected.push((kind, rules.span())),
            }
        }
        for at in 1..expected.len() {
            if (expected[at - 1].0, expected[at].0) == (Kind::Name, Kind::OpenParen) {
                expected[at - 1].0 = Kind::Call;
            }
        }
        let lexed = lex(&text);
        let found: Vec<_> = lexed.lexemes.iter().map(|lexeme| (lexeme.kind(), lexeme.bytes())).collect();
        assert_eq!((found, lexed.comments), (expected, comments), "{text:?}");
        for name in lexed.lexemes.iter().filter(|lexeme| lexeme.kind() == Kind::Name) {
            assert_eq!(name.token, lex(&text[name.bytes()]).lexemes[0].token, "{text:?}");
        }
    }
}

#[test]
fn lines_end_at_lf_crlf_and_cr_wherever_blocks_end() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..300 {
        let text = random_text(&mut random);
        let (lines, plain) = (Lines::new(&text), text.replace("\r\n", "\n").replace('\r', "\n"));
        let found: Vec<&str> = (1..=lines.count()).map(|line| lines.text(line)).collect();
        assert_eq!(found, plain.lines().collect::<Vec<_>>());
    }
}

#[test]
fn an_escaped_spelling_is_the_plain_one() {
    let token = |text: &str| lex(text).lexemes[0].token;
    assert_eq!(token(r#""\u00e9t\uuu00e9 \ud83d\ude00\n""#), token(r#""été 😀\n""#));
    assert_ne!(token(r#""\\u00e9""#), token(r#""\é""#));
    assert_ne!(token(r#""\u00e""#), token(r#""\u00f""#));
}

#[test]
fn any_character_may_be_escaped() {
    let (text, mut random) = (class("A", &[FETCH, WRAP].concat()), fastrand::Rng::with_seed(7));
    for _ in 0..20 {
        let escape = |plain: char| match random.usize(..4) {
            0 => format!("\\u{:04x}", u32::from(plain)),
            _ => plain.to_string(),
        };
        let escaped = text.replace("\\n", "n").chars().map(escape).collect::<String>();
        let [plain, found] =
            [&text.replace("\\n", "n"), &escaped].map(|text| parse(text, 0).unwrap().methods);
        assert_eq!(found.len(), 2, "{escaped}");
        for (plain, found) in plain.iter().zip(found) {
            assert_eq!(plain.code.hash, found.code.hash);
            let last = &escaped[..found.bytes.end as usize];
            assert!(last.ends_with('}') || last.ends_with("\\u007d"), "{last}");
        }
    }
}

#[test]
fn too_many_tokens_are_refused_however_they_come_about() {
    let flat = ";".repeat(MAX_TOKENS + 1000);
    let nested = "class A { void f() {".repeat(20) + &flat[..MAX_TOKENS / 19];
    for text in [&flat, &nested] {
        assert_eq!(parse(text, 0).unwrap_err().to_string(), "more than the limit of 4 million tokens");
    }
}
