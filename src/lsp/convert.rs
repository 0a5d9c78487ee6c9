//! Between the protocol's positions and URIs and the library's offsets, lines and paths.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, Range, Uri};
use percent_encoding::{percent_decode_str, percent_encode};
use ropey::Rope;

use crate::java::{self, LineSpan};
use crate::report::ESCAPED_IN_URI;
use crate::workspace::path_from_bytes;

/// A column past any line's end, which the protocol reads as the end. The index keeps no line lengths.
const LINE_END: u32 = i32::MAX as u32;

/// The made-up folder of buffers that have no file.
const UNTITLED: &str = "untitled:";

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    pub fn position(self, position: java::Position) -> Position {
        let character = if self == Encoding::Utf8 { position.utf8_column } else { position.utf16_column };
        Position { line: position.line - 1, character }
    }

    pub fn range(self, start: java::Position, end: java::Position) -> Range {
        Range { start: self.position(start), end: self.position(end) }
    }

    /// The index of the character at a position. Past the end of a line or of the text, that end.
    pub fn char_index(self, text: &Rope, position: Position) -> usize {
        let Some(line) = text.get_line(position.line as usize) else { return text.len_chars() };
        let ending =
            line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\r' | '\n')).count();
        let (line, column) = (line.slice(..line.len_chars() - ending), position.character as usize);
        text.line_to_char(position.line as usize)
            + match self {
                Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
                Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            }
    }
}

pub fn whole_lines(lines: LineSpan) -> Range {
    Range {
        start: Position { line: lines.start - 1, character: 0 },
        end: Position { line: lines.end - 1, character: LINE_END },
    }
}

/// The lines that a range touches.
pub fn lines_of(range: Range) -> LineSpan {
    let [start, end] = [range.start.line, range.end.line].map(|line| line.min(LINE_END) + 1);
    LineSpan { start: start.min(end), end: start.max(end) }
}

/// The canonical path of a `file:` URI, or a made-up one for a buffer without a file.
/// Other schemes, such as `jdt:` and `git:`, show code that is not the workspace's.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let (scheme, rest) = uri.0.split_once(':')?;
    let untitled = |name: &str| Path::new(UNTITLED).join(decoded(name.trim_start_matches('/')));
    match &*scheme.to_ascii_lowercase() {
        "untitled" => Some(untitled(rest)),
        // Neovim's URI for a buffer with no name.
        "file" if rest == "//" => Some(untitled("Untitled")),
        "file" => Some(canonical(&spelt_path(rest, cfg!(windows)))),
        _ => None,
    }
}

/// The path in what follows `file:`. Editors escape different characters, and some none.
fn spelt_path(rest: &str, windows: bool) -> PathBuf {
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", rest),
    };
    if !windows {
        return decoded(path);
    }
    let path = percent_decode_str(path).decode_utf8_lossy();
    let path = match path.as_bytes() {
        _ if !matches!(host, "" | "localhost") => format!("//{host}{path}"),
        [b'/', drive, b':', ..] => format!("{}{}", drive.to_ascii_uppercase() as char, &path[2..]),
        _ => path.into_owned(),
    };
    path.replace('/', "\\").into()
}

fn decoded(text: &str) -> PathBuf {
    path_from_bytes(&Vec::from_iter(percent_decode_str(text)))
}

/// Resolves the links in as much of a path as exists.
fn canonical(path: &Path) -> PathBuf {
    let resolve = |above: &Path| {
        let mut real = dunce::canonicalize(above).ok()?;
        real.extend(path.strip_prefix(above).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned())
}

/// A workspace folder, as the editor spells it and as it really is.
pub struct Folder {
    pub uri: Uri,
    pub path: PathBuf,
}

impl Folder {
    pub fn new(uri: Uri) -> Option<Folder> {
        Some(Folder { path: path_of(&uri).filter(|path| path.is_absolute())?, uri })
    }
}

/// The URI of a file. It goes through the editor's own name for the folder, which may be a link.
pub fn uri_of(path: &Path, folders: &[Folder]) -> Uri {
    let inside = |folder: &Folder| {
        let inside = path.strip_prefix(&folder.path).ok()?.as_os_str().as_encoded_bytes();
        let base = folder.uri.0.trim_suffix('/');
        Some(Uri(format!("{base}/{}", encoded(inside, cfg!(windows)))))
    };
    folders.iter().find_map(inside).unwrap_or_else(|| file_uri(path, cfg!(windows)))
}

fn file_uri(path: &Path, windows: bool) -> Uri {
    let path = path.as_os_str().as_encoded_bytes();
    Uri(match path {
        [drive, b':', ..] if windows => {
            format!("file:///{}:{}", *drive as char, encoded(&path[2..], windows))
        }
        [b'\\', b'\\', ..] if windows => format!("file:{}", encoded(path, windows)),
        _ => format!("file://{}", encoded(path, windows)),
    })
}

fn encoded(path: &[u8], windows: bool) -> String {
    let path: Vec<u8> = path.iter().map(|&byte| if windows && byte == b'\\' { b'/' } else { byte }).collect();
    percent_encode(&path, ESCAPED_IN_URI).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_path_is_read() {
        for (rest, path) in [
            ("///a b/é[1]/50%/A.java", "/a b/é[1]/50%/A.java"),
            ("///a%20b/%c3%A9%5B1%5d/50%25/C%23.java", "/a b/é[1]/50%/C#.java"),
            ("/a/A.java", "/a/A.java"),
            ("//localhost/a/A.java", "/a/A.java"),
        ] {
            assert_eq!(spelt_path(rest, false), Path::new(path));
        }
        for rest in ["///c%3A/My%20Code/A.java", "///C:/My Code/A.java", "/c:/My%20Code/A.java"] {
            assert_eq!(spelt_path(rest, true), Path::new(r"C:\My Code\A.java"));
        }
        assert_eq!(spelt_path("//host/share/A.java", true), Path::new(r"\\host\share\A.java"));
    }

    #[test]
    fn paths_become_strict_uris() {
        assert_eq!(file_uri(Path::new("/a b/é[1]%.java"), false).0, "file:///a%20b/%C3%A9%5B1%5D%25.java");
        assert_eq!(file_uri(Path::new(r"C:\My Code\A.java"), true).0, "file:///C:/My%20Code/A.java");
        assert_eq!(file_uri(Path::new(r"\\host\share\A.java"), true).0, "file://host/share/A.java");
    }

    #[test]
    fn positions_are_clamped_to_lines_and_characters() {
        let text = Rope::from_str("é😀x\r\nb\rc");
        let at =
            |encoding: Encoding, line, character| encoding.char_index(&text, Position { line, character });
        assert_eq!([1, 2, 3, 4, 99].map(|column| at(Encoding::Utf16, 0, column)), [1, 1, 2, 3, 3]);
        assert_eq!([1, 2, 6, 7, 99].map(|column| at(Encoding::Utf8, 0, column)), [0, 1, 2, 3, 3]);
        assert_eq!([1, 2, 3].map(|line| at(Encoding::Utf16, line, 9)), [6, 8, 8]);
    }
}
