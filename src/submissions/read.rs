//! The Java in a file, folder or zip: [`Contents::read`]. Zips are read in memory, never unpacked.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use anyhow::{Result, ensure};
use ignore::WalkBuilder;
use zip::ZipArchive;

use crate::workspace::{Project, Skipped};

/// Of one submission's Java files and inner zips, as read and not as a zip declares them.
pub const MAX_UNPACKED_BYTES: usize = 32 << 20;
/// Of one submission's Java files and zips.
pub const MAX_FILES: usize = 10_000;
/// A course platform's zip can hold a student's, which can hold a project's.
const MAX_ZIP_DEPTH: usize = 3;

pub struct SourceText {
    /// From the class's folder, with `/`. A zip counts as a folder.
    pub path: String,
    pub text: String,
}

#[derive(Default)]
pub struct Contents {
    /// By path.
    pub files: Vec<SourceText>,
    pub skipped: Vec<Skipped>,
}

/// Ends the reading of a submission, where any other error costs one file.
#[derive(Debug)]
struct OverLimit(String);

impl std::fmt::Display for OverLimit {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "more than the limit of {}", self.0)
    }
}

impl std::error::Error for OverLimit {}

struct Reader<'p> {
    project: &'p Project,
    contents: Contents,
    bytes: usize,
    files: usize,
}

impl Contents {
    pub fn read(path: &Path, project: &Project) -> Contents {
        let mut reader = Reader { project, contents: Contents::default(), bytes: 0, files: 0 };
        match reader.tree(path) {
            Ok(()) => {
                reader.contents.files.sort_by(|a, b| a.path.cmp(&b.path));
                reader.contents
            }
            Err(error) => {
                Contents { files: Vec::new(), skipped: vec![Skipped::new(name_of(path).into(), &error)] }
            }
        }
    }
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// What tools leave in a folder. Ignore files are not honoured, since a student writes them.
pub(super) fn is_litter(name: &str) -> bool {
    matches!(name, ".git" | ".mvn" | ".gradle" | "__MACOSX") || name.starts_with("._")
}

fn has_extension(name: &str, wanted: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
}

fn is_wanted(name: &str) -> bool {
    has_extension(name, "java") || has_extension(name, "zip")
}

impl Reader<'_> {
    /// Links inside a submission are not followed: they could lead to any of the teacher's files.
    fn tree(&mut self, root: &Path) -> Result<()> {
        let metadata = std::fs::metadata(root)?;
        if !metadata.is_dir() {
            ensure!(metadata.is_file(), "not a regular file");
            return self.file(root, &name_of(root));
        }
        let mut walker = WalkBuilder::new(root);
        walker.standard_filters(false).sort_by_file_name(Ord::cmp);
        for entry in walker.filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy())).build() {
            let (name, outcome) = match entry {
                Err(error) => (name_of(root), Err(error.into())),
                Ok(entry) => {
                    let name = format!("{}/{}", name_of(root), crate::report::relative(entry.path(), root));
                    let outcome = match entry.file_type() {
                        Some(kind) if kind.is_file() => self.file(entry.path(), &name),
                        Some(kind) if !kind.is_dir() && is_wanted(&name) => {
                            Err(anyhow::anyhow!("a link or a special file"))
                        }
                        _ => Ok(()),
                    };
                    (name, outcome)
                }
            };
            self.skip_on_error(&name, outcome)?;
        }
        Ok(())
    }

    fn file(&mut self, path: &Path, name: &str) -> Result<()> {
        if has_extension(name, "zip") {
            self.count_file()?;
            self.zip(BufReader::new(File::open(path)?), name, 1)
        } else if has_extension(name, "java") {
            self.member(File::open(path)?, name, 0)
        } else {
            Ok(())
        }
    }

    fn zip(&mut self, source: impl Read + Seek, name: &str, depth: usize) -> Result<()> {
        ensure!(depth <= MAX_ZIP_DEPTH, "zips nest more than {MAX_ZIP_DEPTH} deep");
        let mut archive = ZipArchive::new(source)?;
        for index in 0..archive.len() {
            let inner = archive.name_for_index(index).transpose()?.unwrap_or_default().replace('\\', "/");
            if is_wanted(&inner) && !inner.split('/').any(is_litter) {
                let name = format!("{name}/{inner}");
                let opened = archive.by_index(index).map_err(anyhow::Error::from);
                let outcome = opened.and_then(|member| self.member(member, &name, depth));
                self.skip_on_error(&name, outcome)?;
            }
        }
        Ok(())
    }

    /// A Java file or a zip, inside `depth` zips.
    fn member(&mut self, source: impl Read, name: &str, depth: usize) -> Result<()> {
        self.count_file()?;
        let mut bytes = Vec::new();
        let outcome = source.take((MAX_UNPACKED_BYTES - self.bytes) as u64 + 1).read_to_end(&mut bytes);
        self.bytes += bytes.len();
        ensure!(
            self.bytes <= MAX_UNPACKED_BYTES,
            OverLimit(format!("{} MB unpacked", MAX_UNPACKED_BYTES >> 20))
        );
        outcome?;
        if has_extension(name, "zip") {
            return self.zip(Cursor::new(bytes), name, depth + 1);
        }
        let text = self.project.decode(&bytes)?.into_owned();
        self.contents.files.push(SourceText { path: name.to_owned(), text });
        Ok(())
    }

    fn count_file(&mut self) -> Result<()> {
        self.files += 1;
        ensure!(self.files <= MAX_FILES, OverLimit(format!("{MAX_FILES} files")));
        Ok(())
    }

    fn skip_on_error(&mut self, name: &str, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(error) if !error.is::<OverLimit>() => {
                self.contents.skipped.push(Skipped::new(name.into(), &error))
            }
            outcome => outcome?,
        }
        Ok(())
    }
}
