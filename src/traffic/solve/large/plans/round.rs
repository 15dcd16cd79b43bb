//! One round of iterative deepening.

/// The price of a case that no solution falls into.
pub(super) const IMPOSSIBLE: u32 = 1 << 10;
/// The breadth of a case that costs nothing.
pub(super) const FREE_CASE: u32 = 64;

#[derive(Default)]
pub(super) struct Round {
    /// The round leaves out the plans that cost more. No solution costs less.
    pub bound: u32,
    /// The least cost of those left out.
    pub next_bound: Option<u32>,
    /// The estimate of the node that is being looked at.
    pub cost: u32,
}

impl Round {
    /// What the node may yet cost.
    #[inline(always)]
    pub fn slack(&self) -> u32 {
        self.bound - self.cost
    }

    /// Whether a case that adds `price` to the node's cost belongs to this round. If not, it is
    /// noted for a later one.
    #[inline(always)]
    pub fn admits(&mut self, price: u32) -> bool {
        if price >= IMPOSSIBLE {
            return false;
        }
        let cost = self.cost + price;
        if cost > self.bound {
            self.next_bound = Some(self.next_bound.map_or(cost, |least| least.min(cost)));
        }
        cost <= self.bound
    }

    /// What a case adds to its flaw's *breadth*: a guess at how many nodes lie below it, which
    /// halve with each unit of its price. The breadth only picks the next flaw, so no answer
    /// depends on it.
    #[inline(always)]
    pub fn breadth(&self, price: u32) -> u32 {
        if price <= self.slack() { FREE_CASE >> price.min(FREE_CASE.ilog2()) } else { 0 }
    }
}
