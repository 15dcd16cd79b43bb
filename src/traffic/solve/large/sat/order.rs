//! Picks the next variable to decide: the unassigned one that was last in a conflict (move to
//! front).

#[derive(Clone, Copy, Default)]
struct Link {
    older: u32,
    newer: u32,
    stamp: u64,
}

/// A ring of the variables, which starts and ends at variable 0. That one is the constant, and is
/// never decided.
pub(super) struct VariableHeap {
    links: Vec<Link>,
    /// Every newer variable is assigned.
    cursor: usize,
    clock: u64,
}

impl VariableHeap {
    pub fn new() -> Self {
        Self { links: vec![Link::default()], cursor: 0, clock: 0 }
    }

    /// Adds an unassigned variable.
    pub fn push(&mut self) {
        self.cursor = self.links.len();
        self.links.push(Link::default());
        self.put_first(self.cursor);
    }

    fn put_first(&mut self, variable: usize) {
        let newest = std::mem::replace(&mut self.links[0].older, variable as u32);
        self.clock += 1;
        self.links[newest as usize].newer = variable as u32;
        self.links[variable] = Link { older: newest, newer: 0, stamp: self.clock };
    }

    /// Moves assigned variables to the front, keeping their order.
    pub fn bump(&mut self, variables: &mut [usize]) {
        variables.sort_unstable_by_key(|&variable| self.links[variable].stamp);
        for &mut variable in variables {
            let Link { older, newer, .. } = self.links[variable];
            self.links[older as usize].newer = newer;
            self.links[newer as usize].older = older;
            self.put_first(variable);
        }
    }

    #[inline]
    pub fn unassign(&mut self, variable: usize) {
        if self.links[variable].stamp > self.links[self.cursor].stamp {
            self.cursor = variable;
        }
    }

    pub fn next(&mut self, is_assigned: impl Fn(usize) -> bool) -> Option<usize> {
        while self.cursor != 0 && is_assigned(self.cursor) {
            self.cursor = self.links[self.cursor].older as usize;
        }
        (self.cursor != 0).then_some(self.cursor)
    }
}
