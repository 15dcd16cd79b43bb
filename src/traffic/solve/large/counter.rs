//! Counts in unary, as clauses (a sequential counter). A level is encoded when it is first asked
//! for.

use super::sat::{Lit, Sat};

/// What a counter counts in its list of literals.
#[derive(Clone, Copy)]
pub(super) enum Counted {
    Trues,
    /// How often the value changes along the list. It is false before the list.
    Changes,
}

pub(super) struct Counter {
    counted: Counted,
    inputs: Vec<Lit>,
    /// Entry `k` of a level is true if the first `k` inputs reach that count. Only this direction
    /// is encoded, which is all that an upper limit needs. The last level is kept, since the next
    /// is built on it.
    last_level: Vec<Lit>,
    /// By level from 1, the entry for all the inputs.
    totals: Vec<Lit>,
}

impl Counter {
    pub fn new(counted: Counted, inputs: Vec<Lit>) -> Self {
        Self { counted, last_level: vec![Lit::TRUE; inputs.len() + 1], inputs, totals: Vec::new() }
    }

    /// A literal that is true if the count is at least `level`.
    pub fn reaches(&mut self, level: usize, sat: &mut Sat) -> Lit {
        while self.totals.len() < level {
            let is_odd = self.totals.len().is_multiple_of(2);
            let mut entries = vec![Lit::FALSE];
            for (index, &input) in self.inputs.iter().enumerate() {
                let entry = sat.fresh();
                let rises = if matches!(self.counted, Counted::Changes) && !is_odd {
                    !input
                } else {
                    input
                };
                sat.add([!self.last_level[index], !rises, entry]);
                sat.add([!entries[index], entry]);
                entries.push(entry);
            }
            self.totals.push(entries[self.inputs.len()]);
            self.last_level = entries;
        }
        self.totals[level - 1]
    }
}
