//! The memory that a method may hold during a turn.
//!
//! Quotas are handed out between rounds. So no turn waits for memory, and whether a method must
//! stop does not depend on what the others do meanwhile.

use crate::sys::has_memory_for;

#[derive(Default)]
pub(crate) struct Quota {
    pub granted: usize,
    /// What the method last asked for.
    pub wanted: usize,
    /// Whether the system has refused memory that the quota allowed, as under `ulimit -v`.
    pub is_refused: bool,
}

impl Quota {
    /// Whether the method may hold `bytes`, of which `more` are not yet allocated. If not, it must
    /// end its turn, and may ask again in the next.
    pub fn covers(&mut self, bytes: usize, more: usize) -> bool {
        self.wanted = bytes;
        if bytes > self.granted {
            return false;
        }
        self.is_refused = !has_memory_for(more);
        !self.is_refused
    }
}
