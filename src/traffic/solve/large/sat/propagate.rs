//! Holds the clauses and the assignment, and finds what the one implies of the other.

use std::ops::Range;

use super::literal::Lit;

pub(super) const FALSE: u8 = 0;
pub(super) const UNSET: u8 = 1;
pub(super) const TRUE: u8 = 3;

/// The clause that implied a literal.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    /// Its other literals. A decision has only [`Lit::FALSE`].
    Short([Lit; 2]),
    /// Where it starts among the long clauses.
    Long(u32),
}

impl Reason {
    pub const NONE: Self = Self::Short([Lit::FALSE; 2]);
}

#[derive(Clone, Copy)]
pub(super) struct Watch {
    /// Another literal of the clause. While that is true, the clause need not be read.
    blocker: Lit,
    start: u32,
}

#[derive(Default)]
pub(super) struct Propagator {
    /// By literal: its value, the other two literals of each short clause that has it, and the long
    /// ones watching it.
    pub values: Vec<u8>,
    pub short: Vec<Vec<[Lit; 2]>>,
    pub watches: Vec<Vec<Watch>>,
    /// Each long clause is its length and then its literals. The first two are watched.
    pub long: Vec<Lit>,
    /// By variable: its decision level and its reason.
    pub causes: Vec<(u32, Reason)>,
    /// The true literals in order, where each decision level starts among them, and how many are
    /// propagated.
    pub trail: Vec<Lit>,
    pub level_starts: Vec<usize>,
    pub head: usize,
    /// The clauses looked at so far.
    pub work: u64,
}

impl Propagator {
    #[inline]
    pub fn value(&self, literal: Lit) -> u8 {
        self.values[literal.index()]
    }

    #[inline]
    pub fn level(&self, literal: Lit) -> usize {
        self.causes[literal.variable()].0 as usize
    }

    #[inline]
    pub fn assign(&mut self, literal: Lit, reason: Reason) {
        self.values[literal.index()] = TRUE;
        self.values[(!literal).index()] = FALSE;
        self.causes[literal.variable()] = (self.level_starts.len() as u32, reason);
        self.trail.push(literal);
    }

    #[inline]
    pub fn long_clause(&self, start: u32) -> Range<usize> {
        start as usize + 1..start as usize + 1 + self.long[start as usize].index()
    }

    /// The false literals that implied the value of a literal's variable.
    #[inline]
    pub fn antecedents(&self, literal: Lit) -> &[Lit] {
        match &self.causes[literal.variable()].1 {
            Reason::Short(others) => others,
            &Reason::Long(start) => &self.long[self.long_clause(start)][1..],
        }
    }

    /// Stores a clause of at least two literals, and returns it as a reason for its first.
    pub fn attach(&mut self, clause: &[Lit]) -> Reason {
        if clause.len() <= 3 {
            let first = clause[0];
            let second = clause[1];
            let third = clause.get(2).copied().unwrap_or(Lit::FALSE);
            for (literal, others) in
                [(first, [second, third]), (second, [first, third]), (third, [first, second])]
                    .into_iter()
                    .take(clause.len())
            {
                self.short[literal.index()].push(others);
            }
            return Reason::Short([second, third]);
        }
        let start = self.long.len() as u32;
        self.long.push(Lit(clause.len() as u32));
        self.long.extend(clause);
        self.watches[clause[0].index()].push(Watch { blocker: clause[1], start });
        self.watches[clause[1].index()].push(Watch { blocker: clause[0], start });
        Reason::Long(start)
    }

    /// Assigns all that is implied. If a clause turns false, it puts that in `conflict` and returns
    /// false.
    pub fn propagate(&mut self, conflict: &mut Vec<Lit>) -> bool {
        conflict.clear();
        while conflict.is_empty()
            && let Some(&literal) = self.trail.get(self.head)
        {
            self.head += 1;
            self.visit_short(!literal, conflict);
            if conflict.is_empty() && !self.watches[(!literal).index()].is_empty() {
                self.visit_long(!literal, conflict);
            }
        }
        conflict.is_empty()
    }

    #[inline]
    fn visit_short(&mut self, falsified: Lit, conflict: &mut Vec<Lit>) {
        let Self { values, short, causes, trail, level_starts, work, .. } = self;
        let values = &mut values[..];
        let clauses = &short[falsified.index()];
        *work += 8 + clauses.len() as u64;
        for &[first, second] in clauses {
            let first_value = values[first.index()];
            let second_value = values[second.index()];
            if first_value + second_value == UNSET {
                let (implied, other) = std::hint::select_unpredictable(
                    first_value == UNSET,
                    (first, second),
                    (second, first),
                );
                values[implied.index()] = TRUE;
                values[(!implied).index()] = FALSE;
                causes[implied.variable()] =
                    (level_starts.len() as u32, Reason::Short([falsified, other]));
                trail.push(implied);
            } else if first_value + second_value == FALSE {
                return conflict.extend([falsified, first, second]);
            }
        }
    }

    fn visit_long(&mut self, falsified: Lit, conflict: &mut Vec<Lit>) {
        let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
        let mut index = 0;
        self.work += watches.len() as u64;
        while let Some(watch) = watches.get_mut(index) {
            index += 1;
            if self.value(watch.blocker) == TRUE {
                continue;
            }
            self.work += 8;
            let range = self.long_clause(watch.start);
            let clause = &mut self.long[range];
            let values = &self.values;
            clause[0] = Lit(clause[0].0 ^ clause[1].0 ^ falsified.0);
            clause[1] = falsified;
            watch.blocker = clause[0];
            if values[clause[0].index()] == TRUE {
                continue;
            }
            if let Some(open) =
                clause[2..].iter().position(|literal| values[literal.index()] != FALSE)
            {
                clause.swap(1, open + 2);
                index -= 1;
                self.watches[clause[1].index()].push(watches.swap_remove(index));
            } else if values[clause[0].index()] == UNSET {
                self.assign(watch.blocker, Reason::Long(watch.start));
            } else {
                conflict.extend(&*clause);
                break;
            }
        }
        self.watches[falsified.index()] = watches;
    }
}
