//! On positions from random play of every bundled game: what is on offer is never refused before its
//! first roll, and looking changes nothing.

use super::*;
use crate::diagnostic::Code;
use crate::load::{InMemory, LoadRequest, bundled_games};
use crate::odds::Effort;
use crate::run::{Event, Generator, Host};
use crate::session::Session;
use crate::value::Datum;

const SKIRMISH: &str = include_str!("../../tests/cases/moves/skirmish.rules");
const FILES: InMemory = InMemory(&[("skirmish.rules", SKIRMISH)]);

/// A random row on offer, with a random option for each argument. Figures are made up.
/// Also gives whether every argument could be listed.
fn random_line(session: &Session, whim: &mut Generator) -> Option<(String, bool)> {
    let (model, game) = (session.model(), session.game());
    let program = menus_program(model);
    let mut mover = Mover::new(&program, model, game);
    let mut offers = mover.offers();
    let picked = whim.below(offers.len().max(1) as u32) as usize;
    let (mut call, mut is_listed) =
        ((!offers.is_empty()).then(|| offers.swap_remove(picked))?.call, true);
    for place in Vec::from_iter(call.open()) {
        let ty = &call.action.parameters[place].ty;
        let value = match mover.candidates(&call, place) {
            Some(mut options) => {
                options.retain(|option| option.refusal.is_none() || !is_listed);
                assert!(!options.is_empty(), "{call:?} is on offer, but has no option");
                let value = options.swap_remove(whim.below(options.len() as u32) as usize).value;
                if matches!(ty, crate::model::Type::List(_)) {
                    Value::list(vec![value])
                } else {
                    value
                }
            }
            None => {
                is_listed = false;
                if ty.is_numeric() { Value::Int(whim.below(9).into()) } else { Value::text("x") }
            }
        };
        call.arguments[place] = ArgumentState::Given(value);
    }
    assert_eq!(mover.machine.game, *game, "looking changed the game");
    Some((call.line(model, &game.names(model)), is_listed))
}

#[test]
fn a_move_on_offer_is_not_refused_before_its_first_roll_and_can_changes_nothing() {
    let mut checked = 0;
    for game in bundled_games().into_iter().chain(["skirmish.rules".to_owned()]) {
        let request = LoadRequest { rules: vec![game.clone()], ..LoadRequest::default() };
        let (mut session, mut whim) =
            (Session::load(&FILES, request, 1).unwrap(), Generator::seeded(2));
        for _ in 0..120 {
            let Some((line, is_listed)) = random_line(&session, &mut whim) else { break };
            let before = session.facts();
            let can = session.run(&format!("can {line}"), &FILES, Effort::USUAL);
            assert!(session.facts() == before, "{game}: `can {line}` changed the game");
            let played = session.run(&line, &FILES, Effort::USUAL);
            if !is_listed {
                continue;
            }
            let can = can.unwrap_or_else(|it| panic!("{game}: can {line}: {it:?}"));
            assert_eq!(
                (can.value, can.events),
                (Some(Datum::Flag(true)), Vec::new()),
                "{game}: {line}"
            );
            if let Err(stopped) = played {
                let by_chance = |event: &Event| {
                    matches!(
                        event,
                        Event::Roll { .. } | Event::Card { .. } | Event::Decision { .. }
                    )
                };
                let is_todo = stopped.faults.list[0].code == Code::Todo;
                assert!(
                    is_todo || stopped.events.iter().any(by_chance),
                    "{game}: {line}: {stopped:?}"
                );
            }
            checked += 1;
        }
    }
    assert!(checked > 100, "only {checked} moves were checked");
}
