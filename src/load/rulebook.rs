//! What loading gives the checker: one merged set of declarations.

use super::Archive;
use crate::source::{FileId, Sources, Span};
use crate::syntax::{Declaration, Test};
use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

#[derive(Debug, Clone, Default)]
pub(crate) struct Rulebook {
    pub sources: Sources,
    /// One for each source, spreadsheets included, at its [`FileId`].
    pub files: Vec<LoadedFile>,
    /// The rules files in the order that they apply: what a file uses comes before it.
    pub order: Vec<FileId>,
    /// Everything but rosters, by name, in the order first declared.
    pub entries: IndexMap<String, Entry>,
    /// One for each kind that has units: all its rosters, joined and amended.
    pub rosters: Vec<Declaration>,
    /// Every `assumed` that no `replace` has cleared.
    pub assumptions: Vec<Assumption>,
    /// Every file that was read, for a save to hold.
    pub archive: Archive,
    /// The paths on disk that were read or tried: a change to one may change the rules.
    pub disk_paths: Vec<String>,
    /// A file could not be read, so names may be missing through no fault of those that use them.
    pub incomplete: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct LoadedFile {
    pub title: Option<String>,
    pub description: Option<String>,
    pub tests: Vec<Test>,
    /// Itself, and what it uses, however indirectly. Two files are related if one uses the other.
    pub uses: FixedBitSet,
    /// The files whose names it sees: `uses`, and those stacked before it.
    pub sees: FixedBitSet,
    /// The bundled game that it is part of.
    pub game: Option<String>,
    /// Whether it is a declaration typed in play.
    pub is_typed: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    /// The declaration, then each `replace`, each with the `amend`s that followed it applied.
    /// The last is in force, and `original` in one means the one before.
    pub versions: Vec<Declaration>,
    /// The house rules' files that amended or replaced it, in order.
    pub changed_by: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Assumption {
    /// Such as "chart casualties" or "amend modifiers morale_factors".
    pub what: String,
    pub why: String,
    pub span: Span,
}
