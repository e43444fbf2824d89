//! What is still to be read at one point of the code, and how finely.

use super::plan::Wanted;
use super::reach::Reach;
use super::views::Views;
use crate::model::Slot;
use crate::program::Register;
use crate::syntax::End;
use fixedbitset::FixedBitSet;

#[derive(Clone, Default)]
pub(super) struct Live {
    /// In order. Every point has a copy, and a map would take several times the memory.
    registers: Vec<(Register, Views<Register>)>,
    pub slots: FixedBitSet,
}

impl Live {
    pub fn registers(&self) -> impl ExactSizeIterator<Item = Register> {
        self.registers.iter().map(|(register, _)| *register)
    }

    /// The registers that the tests and depths of all the views depend on.
    pub fn bounds(&self) -> impl Iterator<Item = Register> {
        self.registers.iter().flat_map(|(_, views)| views.bounds()).copied()
    }

    pub fn views(&self, register: Register) -> Option<&Views<Register>> {
        self.place(register).ok().map(|place| &self.registers[place].1)
    }

    pub fn has(&self, register: Register) -> bool {
        self.place(register).is_ok()
    }

    fn place(&self, register: Register) -> Result<usize, usize> {
        self.registers.binary_search_by_key(&register, |(own, _)| *own)
    }

    /// Gives whether that added anything.
    pub fn read(&mut self, register: Register, views: &Views<Register>) -> bool {
        let found = self.place(register);
        let place = found.unwrap_or_else(|place| {
            self.registers.reserve_exact(1);
            self.registers.insert(place, (register, Views::NONE));
            place
        });
        self.registers[place].1.add(views) | found.is_err()
    }

    /// Gives whether that added anything.
    pub fn add(&mut self, other: &Live) -> bool {
        let grows = !other.slots.is_subset(&self.slots);
        self.slots.union_with(&other.slots);
        let read = |grew, (register, views): &(Register, _)| self.read(*register, views) | grew;
        other.registers.iter().fold(grows, read)
    }

    /// Goes back past the setting of a register. Gives how it was read.
    pub fn set(&mut self, register: Register) -> Option<Views<Register>> {
        for (_, views) in &mut self.registers {
            if views.bounds().any(|bound| *bound == register) {
                views.widen();
            }
        }
        self.place(register).ok().map(|place| self.registers.remove(place).1)
    }

    /// Goes back to before a loop's next turns. What they read at the counter lies no deeper than `last`.
    pub fn count_on(&mut self, counter: Register, last: Register) {
        for (_, views) in &mut self.registers {
            if let Some(at) = views.depths.iter().position(|it| *it == (None, counter)) {
                views.depths.remove(at);
                views.add(&Views { depths: vec![(Some(End::Highest), last)], ..Views::NONE });
            }
        }
    }

    /// What a call must give back.
    pub fn wanted(&self, to: Register, callee: &Reach, is_recursive: bool) -> Wanted {
        let slots = callee.writes.ones().filter(|slot| is_recursive || self.slots.contains(*slot));
        Wanted { result: is_recursive || self.has(to), slots: slots.map(Slot::new).collect() }
    }
}
