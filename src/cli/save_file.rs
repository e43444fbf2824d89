//! A save on disk: locked against other processes, and only ever added to.

use crate::diagnostic::Diagnostic;
use crate::session::{Opened, Save};
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub(super) struct SaveFile {
    pub path: PathBuf,
    /// `None` until the file has been made.
    file: Option<File>,
    /// How many bytes of the save are safely in it.
    written: usize,
    /// Where they end in the file, which differs if another program has changed its line ends.
    end: u64,
    /// Whether the last attempt to write failed.
    pub is_failing: bool,
}

impl SaveFile {
    /// Locks the file and reads it, if it exists and holds anything.
    pub fn open(path: &Path) -> Result<(SaveFile, Option<Opened>), Diagnostic> {
        let mut this =
            SaveFile { path: path.to_owned(), file: None, written: 0, end: 0, is_failing: false };
        let named = |mut fault: Diagnostic| {
            fault.message = format!("`{}`: {}", path.display(), fault.message);
            fault
        };
        if !path.exists() {
            return Ok((this, None));
        }
        let (file, bytes) = read_locked(path).map_err(named)?;
        this.file = Some(file);
        if bytes.is_empty() {
            return Ok((this, None));
        }
        let opened = Save::read(&bytes).map_err(named)?;
        let whole = bytes.trim_ascii_end();
        let last_line = whole.iter().rposition(|byte| *byte == b'\n').unwrap_or(0);
        let sound = if opened.was_torn { whole[..last_line].trim_ascii_end() } else { whole };
        // The last line end is written again, in case it is missing.
        (this.written, this.end) = (opened.save.text().len() - 1, sound.len() as u64);
        Ok((this, Some(opened)))
    }

    /// Writes what the file lacks of `save`, and waits until the disk has it.
    pub fn catch_up(&mut self, save: &Save) -> io::Result<()> {
        let fresh = &save.text().as_bytes()[self.written..];
        let result = match &mut self.file {
            Some(_) if !self.path.exists() => {
                (self.file, self.written, self.end) = (None, 0, 0);
                return self.catch_up(save);
            }
            Some(file) => append(file, self.end, fresh),
            None => create(&self.path, fresh).map(|file| self.file = Some(file)),
        };
        self.is_failing = result.is_err();
        result?;
        self.written += fresh.len();
        self.end += fresh.len() as u64;
        Ok(())
    }

    pub fn is_at(&self, path: &Path) -> bool {
        self.path == path
            || path.canonicalize().is_ok_and(|path| self.path.canonicalize().ok() == Some(path))
    }
}

fn read_locked(path: &Path) -> Result<(File, Vec<u8>), Diagnostic> {
    let unreadable = |error: io::Error| {
        Diagnostic::error("file-unreadable", format!("this save can't be read: {error}"))
            .help("name a file that you may open")
    };
    if !path.is_file() {
        return Err(unreadable(io::Error::other("it is not an ordinary file")));
    }
    // A read-only game can still be played on, and saved elsewhere.
    let opened = File::options().read(true).write(true).open(path).or_else(|_| File::open(path));
    let mut file = opened.map_err(unreadable)?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(Diagnostic::error("save-locked", "this game is open in another Sandtable")
            .help("go on there, or `quit` there first"));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(unreadable)?;
    Ok((file, bytes))
}

fn append(file: &mut File, end: u64, bytes: &[u8]) -> io::Result<()> {
    if file.metadata()?.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    file.seek(SeekFrom::Start(end))?;
    // Whatever lies beyond is a torn line.
    if file.metadata()?.len() > end {
        file.set_len(end)?;
    }
    file.write_all(bytes)?;
    file.sync_data()
}

/// The file appears whole and locked, or not at all.
fn create(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let mut draft = draft_beside(path, bytes)?;
    // Some network drives have no locks, and a save there is still better than none.
    _ = draft.as_file_mut().try_lock();
    let file = draft.persist_noclobber(path)?;
    // Only Unix can flush a folder's list of names.
    _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
    Ok(file)
}

/// A finished temporary file, which can take the place of `path` in one step.
pub(super) fn draft_beside(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let open = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
    let mut draft = tempfile::Builder::new().make_in(folder_of(path), open)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
