//! Where results and progress go.
//!
//! Messages go through `anstream::eprintln`, since the standard one panics on a closed pipe.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::workspace::{is_java, replace_file};

/// Writes to standard output, with colours only on a terminal.
pub fn write_coloured(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    write_buffered(anstream::stdout().lock(), write)
}

/// Writes to standard output, byte for byte.
pub fn write_plain(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    write_buffered(std::io::stdout().lock(), write)
}

/// A reader that stops early, such as `head`, is no error.
fn write_buffered(out: impl Write, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let closed = |error: &anyhow::Error| {
        error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    };
    write(&mut out)
        .and_then(|()| Ok(out.flush()?))
        .or_else(|error| if closed(&error) { Ok(()) } else { Err(error) })
}

/// Replaces a file only once all of its new content is written.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    replace_file(path, |file| write_buffered(file, write))
}

/// Refuses an output that would replace a source file, an input or another output.
pub fn check_outputs<'p>(
    outputs: impl IntoIterator<Item = &'p PathBuf>,
    inputs: impl IntoIterator<Item = &'p PathBuf>,
) -> Result<()> {
    let real = |path: &PathBuf| dunce::canonicalize(path).or_else(|_| std::path::absolute(path));
    let mut taken = inputs.into_iter().map(real).collect::<Result<Vec<_>, _>>()?;
    for output in outputs {
        let (path, name) = (real(output)?, output.display());
        ensure!(!is_java(&path), "will not write over {name}, which names a Java file");
        ensure!(!taken.contains(&path), "will not write over {name}, which is an input or another output");
        taken.push(path);
    }
    Ok(())
}

/// A bar on standard error, drawn only on a terminal, which clears itself when dropped.
pub fn progress_bar(task: &'static str, files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:9} {wide_bar} {human_pos}/{human_len} files");
    let bar = ProgressBar::new(files as u64).with_message(task).with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
