//! Writes a file so that a failure leaves the old one whole: [`replace_file`].

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Replaces a file only once all of its new content is written. A link leads to the file to replace,
/// and a device or a pipe is written to as it is.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let replace = || -> Result<()> {
        let path = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let existing = std::fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return write(&mut File::create(&path)?);
        }
        let folder = path.parent().context("not a file name")?;
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(existing) = existing {
            // Renaming would get past this mark, which some version control systems set.
            ensure!(!existing.permissions().readonly(), "it is read-only");
            file.as_file().set_permissions(existing.permissions())?;
        }
        write(file.as_file_mut())?;
        file.persist(&path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    #[test]
    fn a_failed_write_or_a_read_only_file_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        std::fs::write(&path, "old").unwrap();
        let failed = super::replace_file(&path, |file| {
            file.write_all(b"half")?;
            anyhow::bail!("the disk is full")
        });
        let mut permissions = std::fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(&path, permissions).unwrap();
        let refused = super::replace_file(&path, |file| Ok(file.write_all(b"new")?));
        assert!(failed.is_err() && format!("{:#}", refused.unwrap_err()).ends_with("read-only"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
