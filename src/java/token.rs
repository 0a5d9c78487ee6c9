//! Java's tokens, their Toma types, and the views of them that methods are compared in.

use bytemuck::NoUninit;
use logos::Logos;

use super::lexer::{block_comment, conflict_mark, line_comment, string, text_block};

/// The 15 token types of the Toma paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenType {
    Separator,
    Keyword,
    Identifier,
    Modifier,
    BasicType,
    Operator,
    Annotation,
    String,
    Boolean,
    DecimalInteger,
    HexInteger,
    OctalInteger,
    DecimalFloat,
    HexFloat,
    /// The literal, and whatever fits no other type.
    Null,
}

macro_rules! kinds {
    ($($type:ident: $($(#[$rule:meta])* $kind:ident $($text:literal)?),+;)+) => {
        /// What a token is: one variant for each keyword, separator and operator.
        #[derive(Logos, NoUninit, Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[logos(utf8 = false)]
        #[logos(skip r"[ \t\r\n\x0c\x1a]+")]
        // A no-break space, as in code pasted from a web page.
        #[logos(skip r"(?-u:\xc2\xa0)")]
        #[logos(subpattern letter = r"(?-u:[A-Za-z_$\x80-\xc1\xc3-\xff]|\xc2[\x80-\x9f\xa1-\xbf])")]
        #[logos(subpattern escape = r"\\u+[0-9a-fA-F]{4}")]
        #[repr(u8)]
        pub enum Kind {
            $($($(#[$rule])* $(#[token($text)])? $kind,)+)+
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$($(Kind::$kind,)+)+];
            const TYPES: &[TokenType] = &[$($({ let _ = Kind::$kind; TokenType::$type },)+)+];
        }
    };
}

kinds! {
    Separator: OpenParen "(", CloseParen ")", OpenBrace "{", CloseBrace "}", OpenBracket "[",
        CloseBracket "]", Semicolon ";", Comma ",", Dot ".";
    Keyword: Assert "assert", Break "break", Case "case", Catch "catch", Class "class",
        Continue "continue", Do "do", Else "else", Enum "enum", Extends "extends",
        Finally "finally", For "for", If "if", Implements "implements", Import "import",
        Instanceof "instanceof", Interface "interface", New "new", Package "package",
        Return "return", Super "super", Switch "switch", This "this", Throw "throw",
        Throws "throws", Try "try", Void "void", While "while";
    Modifier: Abstract "abstract", Default "default", Final "final", Native "native",
        Private "private", Protected "protected", Public "public", Static "static",
        Strictfp "strictfp", Synchronized "synchronized", Transient "transient",
        Volatile "volatile";
    BasicType: Boolean "boolean", Byte "byte", Char "char", Double "double", Float "float",
        Int "int", Long "long", Short "short";
    // `>>` is two tokens, so that it closes two lists of type arguments.
    Operator: Assign "=", Greater ">", Less "<", Not "!", Tilde "~", Question "?", Colon ":",
        Arrow "->", Reference "::", Ellipsis "...", Equal "==", AtLeast ">=", AtMost "<=",
        Unequal "!=", AndAlso "&&", OrElse "||", Increment "++", Decrement "--", Plus "+",
        Minus "-", Times "*", Divide "/", And "&", Or "|", Xor "^", Remainder "%", ShiftLeft "<<",
        PlusAssign "+=", MinusAssign "-=", TimesAssign "*=", DivideAssign "/=", AndAssign "&=",
        OrAssign "|=", XorAssign "^=", RemainderAssign "%=", ShiftLeftAssign "<<=";
    Annotation: At "@";
    Identifier:
        #[regex(r"((?&letter)|(?&escape))((?&letter)|[0-9]|(?&escape))*")]
        Name,
        /// A name before `(`.
        Call;
    String:
        #[token("\"", string)]
        #[token("\"\"\"", text_block)]
        #[regex(r"'(?-u:[^'\\\r\n]|\\[^\r\n]){1,8}'")]
        Text;
    Boolean: True "true", False "false";
    DecimalInteger: #[regex(r"(0|[1-9][0-9_]*)[lL]?")] Decimal;
    HexInteger: #[regex(r"0[xX][0-9a-fA-F_]+[lL]?")] Hex;
    OctalInteger: #[regex(r"0[0-9_]+[lL]?")] Octal;
    DecimalFloat:
        #[regex(r"([0-9][0-9_]*\.([0-9][0-9_]*)?|\.[0-9][0-9_]*)([eE][+-]?[0-9_]+)?[fFdD]?")]
        #[regex(r"[0-9][0-9_]*([eE][+-]?[0-9_]+[fFdD]?|[fFdD])")]
        Fraction;
    HexFloat:
        #[regex(r"0[xX][0-9a-fA-F_]*(\.[0-9a-fA-F_]*)?[pP][+-]?[0-9_]+[fFdD]?")]
        HexFraction;
    Null: Null "null",
        #[regex(r"0[bB][01_]+[lL]?")]
        Binary,
        #[token("//", line_comment)]
        #[token("/*", block_comment)]
        #[regex(r"<{7} |={7}|>{7} |\|{7} ", conflict_mark)]
        Comment,
        /// Text that is not Java.
        Stray;
}

impl Kind {
    /// An upper bound on `kind as usize`, for tables.
    pub const COUNT: usize = 128;

    const BLANKS: [Kind; Kind::COUNT] = {
        let mut blanks = [Kind::Stray; Kind::COUNT];
        let mut at = 0;
        while at < Kind::ALL.len() {
            blanks[at] = match Kind::ALL[at] {
                Kind::Call => Kind::Name,
                kind if kind.is_primitive() => Kind::Name,
                kind if kind.is_literal() => Kind::Text,
                kind => kind,
            };
            at += 1;
        }
        blanks
    };

    pub const fn token_type(self) -> TokenType {
        Kind::TYPES[self as usize]
    }

    /// One kind for all names and types, and one for all literals but `null`.
    pub fn blank(self) -> Kind {
        Kind::BLANKS[self as usize]
    }

    pub const fn is_primitive(self) -> bool {
        matches!(self.token_type(), TokenType::BasicType)
    }

    pub const fn is_literal(self) -> bool {
        matches!(self, Kind::Text | Kind::True | Kind::False) || self.is_number()
    }

    pub const fn is_number(self) -> bool {
        use Kind::*;
        matches!(self, Decimal | Hex | Octal | Fraction | HexFraction | Binary)
    }

    pub const fn is_name(self) -> bool {
        matches!(self, Kind::Name | Kind::Call)
    }

    /// Whether tokens of this kind differ in their text.
    pub const fn has_spelling(self) -> bool {
        self.is_name() || self.is_number() || matches!(self, Kind::Text)
    }

    /// Whether a statement, or the head of one, can end here.
    pub const fn ends_statement(self) -> bool {
        matches!(self, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace)
    }
}

/// A kind and a hash of the spelling. Hashing instead of interning leaves no table to share
/// between threads or to free, and makes a token independent of what was read before it.
#[derive(NoUninit, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(4))]
pub struct Token {
    pub kind: Kind,
    spelling: [u8; 3],
}

impl Token {
    pub(super) fn new(kind: Kind, spelling_hash: u64) -> Token {
        let [a, b, c, ..] = spelling_hash.to_le_bytes();
        Token { kind, spelling: [a, b, c] }
    }

    /// The raw view: equal for tokens with the same text.
    pub fn raw(self) -> u32 {
        u32::from_le_bytes(bytemuck::cast(self))
    }

    /// The calls view: names and literals blanked, but called names kept.
    pub fn calls_view(self) -> u32 {
        let blank = self.kind.blank() as u32;
        std::hint::select_unpredictable(self.kind == Kind::Call, self.raw(), blank)
    }
}
