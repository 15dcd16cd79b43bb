//! Proves a board trapped from the pairs of positions that might occur together (h² in planning).
//!
//! The set starts with the pairs of the first position. A vehicle at `p` may take a step if every
//! other vehicle has a position that is paired with `p`, is clear of the new square, and is paired
//! with such a position of each third vehicle. The step pairs the new position with all of those.
//!
//! At the fixed point, every pair of every reachable state is in the set. That holds at the start.
//! If it holds before a step, then the positions of that very state pass all three tests, so the
//! pairs after the step are added too. So if the own car's last position is in no pair, the board
//! is trapped.

use super::model::{Model, Slider};
use crate::parallel::{Budget, SolveError};
use crate::sys::{bits, with_best_instructions};
use crate::traffic::board::MAX_SIDE;

/// A bit for each position of a vehicle.
type Positions = u16;

/// Rows are padded to a multiple of this many vehicles, so that they are compared as whole vectors.
const LANES: usize = 16;

struct Pairs<'a> {
    sliders: &'a [Slider],
    /// The length of a row.
    width: usize,
    /// A row for each vehicle and position, with the positions of every vehicle that it is paired
    /// with.
    rows: Vec<Positions>,
    /// A row for each square, with the positions of every vehicle that do not cover it.
    clear: Vec<Positions>,
}

pub(super) fn proves_trapped(model: &Model, budget: &mut Budget) -> Result<bool, SolveError> {
    let mut pairs = Pairs::new(&model.sliders);
    loop {
        budget.check()?;
        budget.states += model.sliders.len() as u64 * 8;
        let has_grown = with_best_instructions(
            #[inline(always)]
            |_| pairs.sweep(),
        );
        if pairs.row(0, model.sliders[0].high)[0] != 0 || !has_grown {
            return Ok(pairs.row(0, model.sliders[0].high)[0] == 0);
        }
    }
}

impl<'a> Pairs<'a> {
    fn new(sliders: &'a [Slider]) -> Self {
        let width = sliders.len().next_multiple_of(LANES);
        let rows = vec![0; sliders.len() * MAX_SIDE * width];
        let clear = vec![Positions::MAX; MAX_SIDE * MAX_SIDE * width];
        let mut pairs = Self { sliders, width, rows, clear };
        // The padding is vehicles that stand at position 0 for ever.
        let start: Vec<_> =
            (0..width).map(|index| 1 << sliders.get(index).map_or(0, Slider::start)).collect();
        for (index, slider) in sliders.iter().enumerate() {
            pairs.rows[(index * MAX_SIDE + slider.start()) * width..][..width]
                .copy_from_slice(&start);
            for at in slider.low..=slider.high {
                for (row, column) in slider.vehicle.at(at).squares() {
                    pairs.clear[(row * MAX_SIDE + column) * width + index] &= !(1 << at);
                }
            }
        }
        pairs
    }

    #[inline(always)]
    fn row(&self, vehicle: usize, at: usize) -> &[Positions] {
        &self.rows[(vehicle * MAX_SIDE + at) * self.width..][..self.width]
    }

    /// Tries every step once, and returns whether any added a pair.
    #[inline(always)]
    fn sweep(&mut self) -> bool {
        let mut kept = vec![0; self.width];
        let mut has_grown = false;
        for (vehicle, slider) in self.sliders.iter().enumerate() {
            for at in slider.low..slider.high {
                has_grown |=
                    self.step(vehicle, [at, at + 1], at + slider.vehicle.length, &mut kept);
            }
            for at in (slider.low..slider.high).rev() {
                has_grown |= self.step(vehicle, [at + 1, at], at, &mut kept);
            }
        }
        has_grown
    }

    /// `entered` is the place in the lane that the step newly covers.
    #[inline(always)]
    fn step(
        &mut self,
        vehicle: usize,
        [from, to]: [usize; 2],
        entered: usize,
        kept: &mut [Positions],
    ) -> bool {
        let (row, column) = self.sliders[vehicle].vehicle.square_at(entered);
        let clear = &self.clear[(row * MAX_SIDE + column) * self.width..][..self.width];
        kept.iter_mut()
            .zip(self.row(vehicle, from).iter().zip(clear))
            .for_each(|(kept, (paired, clear))| *kept = paired & clear);
        let mut has_shrunk = true;
        while std::mem::take(&mut has_shrunk) {
            let news = kept
                .iter()
                .zip(self.row(vehicle, to))
                .fold(0u16, |count, (kept, old)| count + u16::from(kept & !old != 0));
            // The vehicle's own entry always differs.
            if news < 2 && self.row(vehicle, to)[vehicle] != 0 || !all_meet(kept, kept) {
                return false;
            }
            for other in 0..self.sliders.len() {
                for at in bits(kept[other].into()) {
                    let is_dropped = !all_meet(self.row(other, at as usize), kept);
                    kept[other] &= !(u16::from(is_dropped) << at);
                    has_shrunk |= is_dropped;
                }
            }
        }
        kept[vehicle] = 1 << to;
        let mut has_grown = false;
        let width = self.width;
        for (other, &kept) in kept.iter().enumerate() {
            let paired = &mut self.rows[(vehicle * MAX_SIDE + to) * width + other];
            let added = kept & !std::mem::replace(paired, *paired | kept);
            if other >= self.sliders.len() {
                continue;
            }
            for at in bits(added.into()) {
                self.rows[(other * MAX_SIDE + at as usize) * width + vehicle] |= 1 << to;
                has_grown = true;
            }
        }
        has_grown
    }
}

/// Whether two rows share a position of every vehicle.
#[inline(always)]
fn all_meet(first: &[Positions], second: &[Positions]) -> bool {
    let first = first.as_chunks::<LANES>().0;
    let second = second.as_chunks::<LANES>().0;
    let meet = |(a, b): (&[u16; LANES], &[u16; LANES])| {
        a.iter().zip(b).fold(true, |all, (a, b)| all & (a & b != 0))
    };
    first.iter().zip(second).fold(true, |all, pair| all & meet(pair))
}
