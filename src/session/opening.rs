//! Starts a game, or opens a saved one.

use super::{CommandRunner, Facts, Journal, Opened, Recipe, Rules, Save, Session, Store, Watcher};
use crate::diagnostic::{Code, Diagnostic, Faults};
use crate::load::{Files, LoadRequest};
use crate::syntax::Trees;
use crate::wording::same_but_case;

/// The fact that says where the paths of the rules start from, if any are on disk.
pub(super) const FOLDER: &str = "folder";

impl Opened {
    /// Where the paths of its rules started from.
    pub fn folder(&self) -> Option<&str> {
        self.journal.facts().get(FOLDER)?.as_str()
    }
}

impl Session {
    /// The game as it stands in a save, only to be looked at. It keeps the rules of `earlier` if they are the same.
    pub fn following(earlier: Option<Session>, opened: &Opened) -> Result<Session, Faults> {
        let (facts, files) = (opened.journal.facts(), &crate::load::InMemory(&[]));
        match earlier {
            Some(mut session) => session.return_to(facts, files).map(|()| session),
            None => {
                let rules = Rules::from_recipe(files, Recipe::read(facts)?, 0, &Trees::default())?;
                Session::restore(rules.into(), facts)
            }
        }
    }
}

impl CommandRunner {
    pub fn begin(
        request: LoadRequest,
        seed: u64,
        files: Box<dyn Files>,
        store: Box<dyn Store>,
    ) -> Result<CommandRunner, Faults> {
        // Its trees are kept, since a line may declare something.
        let loaded = crate::load::load_again(&*files, &request, &Trees::default());
        let session = Session::open(Rules::check(loaded, request, &[])?, seed)?;
        let facts = facts_here(&session, &*files);
        let (save, journal) = (Save::new(&facts), Journal::new(facts));
        Ok(CommandRunner::new(session, journal, save, files, store).kept())
    }

    /// Goes on under the rules in the save, or under those in `named`, which can be undone.
    pub fn resume(
        opened: Opened,
        named: LoadRequest,
        files: Box<dyn Files>,
        store: Box<dyn Store>,
        watcher: &dyn Watcher,
    ) -> Result<CommandRunner, Faults> {
        let Opened { save, journal, was_torn, .. } = opened;
        if was_torn {
            let torn = "the save's last line was cut short, and is left out";
            let torn = Diagnostic::warning(Code::SaveTorn, torn);
            watcher.warn(&torn.help("`log` shows how far the game had got").into());
        }
        let saved = Recipe::read(journal.facts())?;
        let (rules, warnings) = rules_to_resume(saved.clone(), named, &*files)?;
        let has_moved = Recipe::of(&rules) != saved;
        let session = if has_moved {
            let (session, lost) = Session::moved(rules, journal.facts().clone(), &Facts::new())?;
            let sources = &session.model().book.sources;
            watcher.warn(&Faults::new(warnings.into_iter().chain(lost), sources));
            session
        } else {
            Session::restore(rules.into(), journal.facts())?
        };
        let mut runner = CommandRunner::new(session, journal, save, files, store);
        if has_moved {
            runner.record_reload();
        }
        Ok(runner.kept())
    }

    fn new(
        session: Session,
        journal: Journal,
        save: Save,
        files: Box<dyn Files>,
        store: Box<dyn Store>,
    ) -> CommandRunner {
        let player = Default::default();
        CommandRunner { session, player, journal, save, files, store, last: None }
    }

    fn kept(mut self) -> CommandRunner {
        self.store.keep(&self.save);
        self
    }
}

fn rules_to_resume(
    mut recipe: Recipe,
    named: LoadRequest,
    files: &dyn Files,
) -> Result<(Rules, Vec<Diagnostic>), Faults> {
    let is_set_again =
        |old: &str| named.settings.iter().any(|(new, _)| same_but_case(old.trim(), new.trim()));
    recipe.request.settings.retain(|(name, _)| !is_set_again(name));
    recipe.request.settings.extend(named.settings.iter().cloned());
    if named.rules.is_empty() {
        return Ok((Rules::from_recipe(files, recipe, 0, &Trees::default())?, Vec::new()));
    }
    if !named.settings.is_empty() {
        // A slip on the command line is an error, unlike a saved setting that has gone.
        Rules::load(files, named.clone())?;
    }
    Rules::afresh(files, LoadRequest { rules: named.rules, ..recipe.request }, &Trees::default())
}

/// The game's facts, and where its rules' files are.
pub(super) fn facts_here(session: &Session, files: &dyn Files) -> Facts {
    let mut facts = session.facts();
    let is_on_disk = session.model().book.archive.files.iter().any(|file| !file.bundled);
    facts.extend(files.folder().filter(|_| is_on_disk).map(|it| (FOLDER.into(), it.into())));
    facts
}
