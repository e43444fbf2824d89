//! The core as the app meets it: one JSON message in, and one out. `web/src/core/messages.ts` has their shapes.
//!
//! None of this is public API. The app and the core are always built together.

mod army;
mod asking;
#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "a function can't be exported or imported without the word")]
mod entry;
mod outcome;
mod project;
mod table;
#[cfg(feature = "web-full")]
mod workbench;

use crate::diagnostic::{Code, Diagnostic, Faults, REPORT_IT};
use crate::load::InMemory;
use crate::odds::Effort;
use crate::report::html;
use crate::session::{Method, Save, Session, Trials, USUAL_TRIALS, Watcher};
use crate::view::sheet::{Cards, ReferenceSheet};
use crate::view::{GameListing, Input, Setup};
use project::{Folder, Project};
use serde::{Deserialize, Serialize};
use table::{Table, TableRequest};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Request {
    Games,
    Setup {
        project: Project,
    },
    /// Which of some files is the one to play.
    Main {
        files: Folder,
    },
    /// A rules file that puts the units of a spreadsheet in place of a game's own.
    Army {
        project: Project,
        path: String,
    },
    /// A game's units, as a spreadsheet to start an army from.
    Roster {
        project: Project,
    },
    /// How a value that was touched or entered is written.
    Write {
        input: Input,
        values: Vec<String>,
    },
    /// A seed is text, since JavaScript's numbers can't hold them all.
    Begin {
        project: Project,
        seed: String,
    },
    Resume {
        save: String,
    },
    Table {
        request: TableRequest,
    },
    /// Takes the game in a save as the one that `odds` and `sheet` are about.
    Follow {
        save: String,
    },
    /// The same, for a new game.
    Load {
        project: Project,
    },
    Odds {
        question: String,
        may_estimate: bool,
    },
    Sheet {
        cards: bool,
    },
    #[cfg(feature = "web-full")]
    Workbench {
        request: workbench::WorkbenchRequest,
    },
}

/// What one worker holds.
#[derive(Default)]
pub(crate) struct Core {
    table: Option<Table>,
    followed: Option<Session>,
    #[cfg(feature = "web-full")]
    workbench: workbench::Workbench,
}

/// A reply, as JSON.
type Answer = Result<String, Faults>;

fn answer(value: &impl Serialize) -> Answer {
    Ok(crate::json::to_text(value))
}

fn misuse(message: impl Into<String>) -> Faults {
    Diagnostic::error(Code::Internal, message).help(REPORT_IT).into()
}

impl Core {
    /// Gives `{"ok": …}` or `{"faults": […]}`.
    pub fn handle(&mut self, message: &str, watcher: &dyn Watcher) -> String {
        let request = serde_json::from_str(message).map_err(|error| misuse(error.to_string()));
        match request.and_then(|request| self.obey(request, watcher)) {
            Ok(value) => format!("{{\"ok\":{value}}}"),
            Err(faults) => format!("{{\"faults\":{}}}", crate::json::to_text(&faults)),
        }
    }

    fn obey(&mut self, request: Request, watcher: &dyn Watcher) -> Answer {
        match request {
            Request::Games => answer(&GameListing::all(&InMemory(&[]))),
            Request::Setup { project } => {
                let session = project.load()?;
                let warnings =
                    Faults::new(session.rules().warnings.clone(), &session.model().book.sources);
                answer(&Setup::of(session.scene(), warnings))
            }
            Request::Main { files } => answer(&files.main()),
            Request::Army { project, path } => answer(&army::rules_for(project, &path)?),
            Request::Roster { project } => answer(&army::template(&project.load()?)),
            Request::Write { input, values } => answer(&input.written(&values)),
            Request::Begin { project, seed } => {
                let seed = seed.parse().map_err(|_| misuse("a seed is a whole number"))?;
                answer(&self.table.insert(Table::begin(project, seed)?).opening())
            }
            Request::Resume { save } => answer(&self.table.insert(Table::resume(&save)?).opening()),
            Request::Table { request } => {
                self.table.as_mut().ok_or_else(|| misuse("no game is open"))?.obey(request, watcher)
            }
            Request::Follow { save } => {
                let opened = Save::read(save.as_bytes())?;
                self.followed = Some(Session::following(self.followed.take(), &opened)?);
                answer(&())
            }
            Request::Load { project } => {
                self.followed = Some(project.load()?);
                answer(&())
            }
            Request::Odds { question, may_estimate } => {
                let past_budget = may_estimate.then_some(Trials { count: USUAL_TRIALS, seed: 1 });
                answer(&self.followed()?.ask(
                    &question,
                    Method::Exact { times: 1, past_budget },
                    watcher,
                )?)
            }
            Request::Sheet { cards } => answer(&sheet(self.followed()?, cards)?),
            #[cfg(feature = "web-full")]
            Request::Workbench { request } => self.workbench.obey(request, watcher),
        }
    }

    fn followed(&self) -> Result<&Session, Faults> {
        self.followed.as_ref().ok_or_else(|| misuse("no game is being followed"))
    }
}

fn sheet(session: &Session, cards: bool) -> Result<String, Faults> {
    let (model, game) = (session.model(), session.game());
    Ok(match cards {
        true => html::cards(
            &Cards::of(model, game, Effort::USUAL).map_err(|it| session.rules().placed(*it))?,
        ),
        false => html::reference(&ReferenceSheet::of(model, game, Effort::USUAL)),
    })
}
