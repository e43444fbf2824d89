//! The text of a saved game: JSON Lines that are only ever added to. `docs/saves.md` describes it.

use super::{Facts, Journal, Record};
use crate::diagnostic::Diagnostic;
use serde::Serialize;
use serde_json::{Value as Json, json};

/// How every save starts, whatever its version.
const START: &str = r#"{"format":"sandtable save","version":"#;
const VERSION: u64 = 1;
/// The length of `,"crc":"01234567"}`.
const SEAL: usize = 18;

#[derive(Debug, Default)]
pub(crate) struct Save {
    text: String,
    /// Of all the lines so far, so that a line that is lost or out of order shows too.
    checksum: crc32fast::Hasher,
}

/// A save that was read.
pub(crate) struct Opened {
    pub save: Save,
    pub journal: Journal,
    /// Whether a last line that was never finished has been left out.
    pub was_torn: bool,
}

impl Save {
    pub fn new(facts: &Facts) -> Save {
        let mut save = Save::default();
        save.push(&json!({ "format": "sandtable save", "version": VERSION, "facts": facts }));
        save
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn push(&mut self, record: &impl Serialize) {
        let object = json!(record).to_string();
        self.seal(&object[..object.len() - 1]);
    }

    fn seal(&mut self, open: &str) {
        self.checksum.update(open.as_bytes());
        self.text += open;
        self.text += &format!(",\"crc\":\"{:08x}\"}}\n", self.checksum.clone().finalize());
    }

    /// Adds a line that was read, if its checksum holds.
    fn accept(&mut self, line: &[u8]) -> Option<Json> {
        let line = str::from_utf8(line).ok()?.trim_end();
        let (length, checksum) = (self.text.len(), self.checksum.clone());
        self.seal(line.get(..line.len().checked_sub(SEAL)?)?);
        let object =
            serde_json::from_str(line).ok().filter(|_| self.text[length..].trim_end() == line);
        if object.is_none() {
            self.text.truncate(length);
            self.checksum = checksum;
        }
        object
    }

    pub fn read(bytes: &[u8]) -> Result<Opened, Diagnostic> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        check_version(bytes)?;
        let lines = (1..).zip(bytes.split_inclusive(|byte| *byte == b'\n'));
        let mut lines = lines.filter(|(_, line)| !line.trim_ascii().is_empty()).peekable();
        let mut save = Save::default();
        let head = lines.next().and_then(|(_, line)| save.accept(line));
        let Some(Json::Object(facts)) = head.map(|mut head| head["facts"].take()) else {
            return Err(damaged("its first line has been changed or cut short"));
        };
        let mut journal = Journal::new(facts.into_iter().collect());
        while let Some((number, line)) = lines.next() {
            let Some(object) = save.accept(line) else {
                // A write that the machine never finished leaves no line end, or a hole of zeros.
                if lines.peek().is_none() && (!line.ends_with(b"\n") || line.contains(&0)) {
                    return Ok(Opened { save, journal, was_torn: true });
                }
                return Err(damaged(&format!("line {number} is not as it was written")).help(format!(
                    "the file is untouched; a copy of its first {} opens the game as it stood then",
                    crate::wording::counted(number - 1, "line")
                )));
            };
            let record: Option<Record> = serde_json::from_str(&object.to_string()).ok();
            if record.and_then(|record| journal.apply(record)).is_none() {
                return Err(damaged(&format!("line {number} makes no sense")));
            }
        }
        Ok(Opened { save, journal, was_torn: false })
    }
}

fn check_version(bytes: &[u8]) -> Result<(), Diagnostic> {
    let first = serde_json::Deserializer::from_slice(bytes).into_iter::<Json>().next();
    let head = first.and_then(Result::ok).filter(|head| head["format"] == "sandtable save");
    match head.map(|head| head["version"].as_u64()) {
        Some(Some(version)) if version > VERSION => {
            let message = format!(
                "this game was saved by a newer Sandtable, in version {version} of the format"
            );
            Err(Diagnostic::error("save-newer", message)
                .help("the file is untouched: update Sandtable to open it"))
        }
        None if !bytes.starts_with(START.as_bytes()) => Err(Diagnostic::error(
            "save-foreign",
            "this is not a saved game, or its start is damaged",
        )
        .help("the file is untouched: give the save another name")),
        _ => Ok(()),
    }
}

pub(super) fn damaged(how: &str) -> Diagnostic {
    Diagnostic::error("save-damaged", format!("this save is damaged: {how}")).help(
        "the file is untouched: open a copy if you have one, or start again under another name",
    )
}
