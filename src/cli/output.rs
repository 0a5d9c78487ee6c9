//! Where results and progress go.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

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
    let replace = || -> Result<()> {
        let path = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let existing = std::fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return write_buffered(std::fs::File::create(&path)?, write);
        }
        let folder = path.parent().context("not a file name")?;
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        write_buffered(file.as_file_mut(), write)?;
        file.persist(&path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// A bar on standard error, drawn only on a terminal, which clears itself when dropped.
pub fn progress_bar(task: &'static str, files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:9} {wide_bar} {human_pos}/{human_len} files");
    let bar = ProgressBar::new(files as u64).with_message(task).with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
