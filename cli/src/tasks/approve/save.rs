//! Replaces a file in one step, so that it is never seen half written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Gives `file` the content `new`, if it still holds `old`. After an error it is as it was.
/// The error reads on from the file's name.
pub(super) fn replace(file: &Path, old: &[u8], new: &[u8]) -> Result<(), String> {
    let unwritable = |error: io::Error| format!("cannot be written: {error}");
    // Renaming asks only the folder for permission, and would replace a read-only file.
    let original = File::options().write(true).open(file);
    let metadata = original.and_then(|it| it.metadata()).map_err(unwritable)?;
    let mut copy = tempfile::Builder::new()
        .prefix(".poolwarden-")
        .tempfile_in(file.parent().unwrap_or(file))
        .map_err(unwritable)?;
    let mut fill = || {
        copy.as_file_mut().write_all(new)?;
        #[cfg(unix)]
        keep_owner(copy.as_file(), &metadata);
        copy.as_file().set_permissions(metadata.permissions())?;
        // Some file systems report a full disk only now.
        copy.as_file().sync_all()
    };
    fill().map_err(unwritable)?;
    if fs::read(file).map_err(unwritable)? != old {
        return Err("changed while approve ran".into());
    }
    let renamed = copy.persist(file);
    renamed
        .map(drop)
        .map_err(|failure| unwritable(failure.error))
}

/// Only root may give a file away. For anyone else the copy stays their own, as with an editor.
#[cfg(unix)]
fn keep_owner(copy: &File, original: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(copy, None, Some(original.gid()));
    let _ = fchown(copy, Some(original.uid()), None);
}
