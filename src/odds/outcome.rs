//! Names a line's outcomes, and puts them in the order of their type.

use super::Outcome;
use super::reach::Reaches;
use crate::model::{Model, Slot, Type};
use crate::program::RoutineId;
use crate::run::Game;
use crate::value::{Names, Value};
use std::ops::AddAssign;

pub(super) struct Tabulator<'a> {
    model: &'a Model,
    game: &'a Game,
    ty: &'a Type,
    /// If the line gives units and may add or rename some, each outcome has these slots after its value.
    pub naming: Vec<Slot>,
}

impl<'a> Tabulator<'a> {
    pub fn new(model: &'a Model, game: &'a Game, ty: &'a Type, reaches: &Reaches) -> Self {
        Tabulator::of_routine(RoutineId::FIRST, model, game, ty, reaches)
    }

    pub fn of_routine(
        routine: RoutineId,
        model: &'a Model,
        game: &'a Game,
        ty: &'a Type,
        reaches: &Reaches,
    ) -> Self {
        let has_units = ty.any(&|ty| matches!(ty, Type::Unit(_)));
        let naming = reaches
            .naming
            .intersection(&reaches.routines[routine].writes)
            .filter(|_| has_units)
            .map(Slot::new)
            .collect();
        Tabulator { model, game, ty, naming }
    }

    pub fn is_ordered(&self) -> bool {
        *self.ty != Type::Never && (self.ty.is_numeric() || self.model.is_ladder(self.ty))
    }

    /// `figure` makes what is kept of each outcome's whole weight.
    pub fn tabulate<'v, W: AddAssign + PartialEq, F: Clone>(
        &self,
        finished: impl Iterator<Item = (&'v [Value], W)>,
        stopped: impl Iterator<Item = (&'v Value, W)>,
        mut figure: impl FnMut(W) -> F,
    ) -> Vec<(Outcome, F)> {
        let by_score = if let Type::Text(Some(texts)) = self.ty {
            Some(texts).filter(|texts| texts.by_score)
        } else {
            None
        };
        let rank = |value: &Value| {
            by_score
                .and_then(|texts| texts.known.get_index_of(value.as_text().ok()?))
                .unwrap_or(usize::MAX)
        };
        let (mut finished, mut stopped): (Vec<_>, Vec<_>) = (finished.collect(), stopped.collect());
        // Totals mostly come in order, each is an outcome of its own, and fair dice fall alike from both ends.
        let is_rising = finished.is_sorted_by(
            |(a, _), (b, _)| matches!((a, b), ([Value::Int(a)], [Value::Int(b)]) if a < b),
        );
        if !is_rising {
            finished.sort_by(|(a, _), (b, _)| (rank(&a[0]), a).cmp(&(rank(&b[0]), b)));
        }
        let (count, mut pairs) = (finished.len(), finished.iter().zip(finished.iter().rev()));
        let is_mirrored = is_rising && pairs.all(|((_, a), (_, b))| a == b);
        stopped.sort_by_key(|(why, _)| *why);
        let mut game = self.game.clone();
        let (mut outcomes, mut last) = (Vec::<(_, F)>::with_capacity(count), None::<(Outcome, W)>);
        let mut keep = |(outcome, weight)| {
            let twin = count.checked_sub(outcomes.len() + 1).filter(|_| is_mirrored);
            let figure = match twin.and_then(|twin| outcomes.get(twin)) {
                Some((_, known)) => {
                    // Its memory will do for the copy.
                    drop(weight);
                    known.clone()
                }
                None => figure(weight),
            };
            outcomes.push((outcome, figure));
        };
        for (values, weight) in finished {
            self.naming
                .iter()
                .zip(&values[1..])
                .for_each(|(slot, names)| game.slots[*slot] = names.clone());
            let outcome = Outcome::Value(game.names(self.model).datum(&values[0]));
            match &mut last {
                Some(last) if last.0 == outcome => last.1 += weight,
                _ => last.replace((outcome, weight)).into_iter().for_each(&mut keep),
            }
        }
        let stop = |(why, weight)| (Outcome::Stopped(self.model.show(why)), weight);
        last.into_iter().chain(stopped.into_iter().map(stop)).for_each(keep);
        outcomes
    }
}
