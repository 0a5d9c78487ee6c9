//! Files to texts, and texts to what the index keeps.

use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::iter::Either;
use rayon::prelude::*;

use super::{Project, layout};
use crate::index::SourceFile;
use crate::java;

/// Several times the largest generated sources.
pub const MAX_FILE_BYTES: usize = 32 << 20;

/// A file or folder that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    pub path: PathBuf,
    pub reason: String,
}

impl Skipped {
    pub fn new(path: PathBuf, reason: &dyn Display) -> Skipped {
        Skipped { path, reason: format!("{reason:#}") }
    }
}

fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_FILE_BYTES as u64, "larger than the limit of {} MB", MAX_FILE_BYTES >> 20);
    Ok(())
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    // Asked before opening, which would wait for ever on a named pipe.
    let metadata = std::fs::metadata(path)?;
    ensure!(metadata.is_file(), "not a regular file");
    check_size(metadata.len())?;
    let mut bytes = java::scratch(metadata.len() as usize + 1);
    // With a limit, the file is not asked for its size again.
    std::fs::File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

impl Project {
    /// The text of a file's bytes. A byte-order mark wins over the `encoding` setting, and bytes
    /// that fit neither become U+FFFD.
    pub fn decode<'b>(&self, bytes: &'b [u8]) -> Result<std::borrow::Cow<'b, str>> {
        let text = self.encoding.decode(bytes).0;
        // Java allows a control character in a literal, so one alone proves nothing.
        let is_binary = text.bytes().take(1024).filter(|&byte| byte < b'\t').count() > 8;
        ensure!(!is_binary, "a binary file, or UTF-16 without a byte-order mark");
        Ok(text)
    }

    pub fn read(&self, path: &Path) -> Result<String> {
        Ok(self.decode(&read_bytes(path)?)?.into_owned())
    }

    /// What the index keeps of a text, whether it comes from the disk or from an editor.
    pub fn source(&self, path: &Path, text: &str) -> Result<SourceFile> {
        check_size(text.len() as u64)?;
        let java = java::parse(text, self.settings.min_tokens)?;
        let layout = layout::classify(&self.root, path, &java.package);
        let test = layout.test || java.has_tests;
        Ok(SourceFile {
            path: path.to_owned(),
            java,
            test,
            generated: layout.generated,
            sample: layout.sample,
            module: layout.module,
        })
    }

    /// Reads files on all threads, and calls `on_file` after each.
    pub fn load(&self, paths: &[PathBuf], on_file: impl Fn() + Sync) -> (Vec<SourceFile>, Vec<Skipped>) {
        paths.par_iter().with_max_len(16).partition_map(|path| {
            let source = read_bytes(path).and_then(|bytes| self.source(path, &self.decode(&bytes)?));
            on_file();
            source.map_or_else(|error| Either::Right(Skipped::new(path.clone(), &error)), Either::Left)
        })
    }
}
