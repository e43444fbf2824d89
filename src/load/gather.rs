//! Follows `use` and `from` to every file of a game, and works out what each file sees.

use super::reader::{Reader, Wanted, check_size};
use super::sheet::{self, Vocabulary};
use super::{LoadedFile, Rulebook, bundle};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::FileId;
use crate::syntax::{Body, Declaration, Name, parse_file};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

/// The name of each typed declaration's source.
const TYPED: &str = "typed";

/// A rulebook with no entries yet, and the declarations of each file at its [`FileId`].
pub(super) fn gather(
    reader: Reader,
    typed: &[String],
    faults: &mut Vec<Diagnostic>,
) -> (Rulebook, Vec<Vec<Declaration>>) {
    let mut gatherer = Gatherer {
        reader,
        book: Rulebook { incomplete: !faults.is_empty(), ..Rulebook::default() },
        nodes: Vec::new(),
        declared: Vec::new(),
        ids: FxHashMap::default(),
        bytes: 0,
        faults,
    };
    for root in gatherer.reader.archive.roots.clone() {
        let stacked_on = gatherer.nodes.len();
        match gatherer.admit(root, Wanted::Rules) {
            Ok(file) => gatherer.visit(file, stacked_on),
            Err(fault) => gatherer.fail(fault),
        }
    }
    for text in typed {
        let file = gatherer.add(TYPED.to_owned(), text.clone(), None);
        gatherer.book.files[file].is_typed = true;
        gatherer.visit(file, file);
    }
    gatherer.read_spreadsheets();
    gatherer.work_out_sight();

    let Gatherer { reader, mut book, declared, .. } = gatherer;
    book.archive = reader.archive;
    book.disk_paths = reader.disk_paths.into_iter().collect();
    (book, declared)
}

struct Gatherer<'a, 'f> {
    reader: Reader<'a>,
    book: Rulebook,
    nodes: Vec<Node>,
    declared: Vec<Vec<Declaration>>,
    /// The source of each file in the archive.
    ids: FxHashMap<usize, FileId>,
    bytes: usize,
    faults: &'f mut Vec<Diagnostic>,
}

#[derive(Default)]
struct Node {
    archived: Option<usize>,
    visited: bool,
    /// The rules files and spreadsheets that it names.
    names: Vec<FileId>,
    /// For a spreadsheet, the files that name it.
    named_by: Vec<FileId>,
    /// How many files came before the one on the command line that led to it.
    stacked_on: usize,
}

impl Gatherer<'_, '_> {
    fn add(&mut self, name: String, text: String, archived: Option<usize>) -> FileId {
        self.nodes.push(Node { archived, ..Node::default() });
        self.declared.push(Vec::new());
        self.book.files.push(LoadedFile::default());
        self.book.sources.add(name, text)
    }

    fn fail(&mut self, fault: Diagnostic) {
        self.book.incomplete = true;
        self.faults.push(fault);
    }

    /// Makes an archived file a source, within the limits.
    fn admit(&mut self, archived: usize, wanted: Wanted) -> Result<FileId, Diagnostic> {
        let (file, known) = (&self.reader.archive.files[archived], self.ids.get(&archived));
        // A spreadsheet's rows are made anew for each declaration that names it, so each time counts.
        if known.is_none() || wanted == Wanted::Spreadsheet {
            check_size(&file.name, file.text.len())?;
            self.bytes += file.text.len();
            limits::GAME_BYTES.check(self.bytes)?;
        }
        if let Some(&known) = known {
            return Ok(known);
        }
        limits::FILES.check(self.ids.len() + 1)?;
        let game = file.bundled.then(|| bundle::game_of(&file.name).to_owned());
        let id = self.add(file.name.clone(), file.text.clone(), Some(archived));
        self.book.files[id].game = game;
        self.ids.insert(archived, id);
        Ok(id)
    }

    fn follow(&mut self, from: FileId, path: &Name, wanted: Wanted) -> Option<FileId> {
        // The file that passed a limit has been reported.
        let is_full = self.bytes > limits::GAME_BYTES.most || self.reader.has_too_many_files();
        if is_full && self.book.incomplete {
            return None;
        }
        let opened = self.reader.open(self.nodes[from].archived, &path.text, wanted);
        match opened.and_then(|archived| self.admit(archived, wanted)) {
            Ok(file) => {
                self.nodes[from].names.push(file);
                Some(file)
            }
            Err(fault) => {
                self.fail(fault.at(path.span));
                None
            }
        }
    }

    fn visit(&mut self, file: FileId, stacked_on: usize) {
        if std::mem::replace(&mut self.nodes[file].visited, true) {
            return;
        }
        self.nodes[file].stacked_on = stacked_on;
        let (parsed, faults) = parse_file(file, &self.book.sources.get(file).text);
        self.faults.extend(faults);
        for path in &parsed.uses {
            if let Some(used) = self.follow(file, path, Wanted::Rules) {
                self.visit(used, stacked_on);
            }
        }
        let loaded = &mut self.book.files[file];
        loaded.title = parsed.title.map(|title| title.text);
        loaded.description = parsed.description;
        loaded.tests = parsed.tests;
        self.declared[file] = parsed.declarations;
        self.book.order.push(file);
    }

    fn read_spreadsheets(&mut self) {
        if self.declared.iter().flatten().all(|declaration| declaration.from.is_none()) {
            return;
        }
        let order = self.book.order.clone();
        let vocabulary = Vocabulary::new(order.iter().flat_map(|&file| &self.declared[file]));
        for file in order {
            let mut declarations = std::mem::take(&mut self.declared[file]);
            for declaration in &mut declarations {
                let Some(path) = declaration.from.clone() else { continue };
                let was_roster = matches!(declaration.body, Body::Roster(_));
                let read = self.follow(file, &path, Wanted::Spreadsheet).is_some_and(|id| {
                    self.nodes[id].named_by.push(file);
                    sheet::read(declaration, id, &self.book.sources, &vocabulary, self.faults)
                });
                if !read && was_roster {
                    self.book.incomplete = true;
                } else if !read {
                    declaration.body = Body::Broken;
                }
            }
            self.declared[file] = declarations;
        }
    }

    fn work_out_sight(&mut self) {
        let count = self.nodes.len();
        for node in &mut self.nodes {
            node.names.sort_unstable();
            node.names.dedup();
            node.named_by.dedup();
        }
        for (id, file) in self.book.files.iter_mut().enumerate() {
            file.uses = FixedBitSet::with_capacity(count);
            let mut waiting = vec![id];
            while let Some(next) = waiting.pop() {
                if !file.uses.put(next) {
                    waiting.extend(&self.nodes[next].names);
                }
            }
            if file.is_typed {
                file.uses.insert_range(..);
            }
            file.sees = file.uses.clone();
            file.sees.insert_range(..self.nodes[id].stacked_on);
        }
        // A spreadsheet is part of each file that names it: it sees as they do, and is seen with them.
        for (sheet, node) in self.nodes.iter().enumerate() {
            for &owner in &node.named_by {
                let LoadedFile { uses, sees, .. } = &self.book.files[owner];
                let (uses, sees) = (uses.clone(), sees.clone());
                self.book.files[sheet].uses.union_with(&uses);
                self.book.files[sheet].sees.union_with(&sees);
            }
        }
        for file in &mut self.book.files {
            for (sheet, node) in self.nodes.iter().enumerate() {
                if node.named_by.iter().any(|&owner| file.sees.contains(owner)) {
                    file.sees.insert(sheet);
                }
            }
        }
    }
}
