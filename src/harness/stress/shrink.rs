//! Makes a failing batch as small as it can be while it still fails.

use std::io;
use std::ops::Range;

use crate::puzzle::{StressTest, halving_ranges};

/// Scenarios are edited only in batches up to this size. A larger one fails because of its length.
const MAX_EDITED_BATCH: usize = 30;

/// In a batch up to this size, each scenario is tried alone.
const MAX_TRIED_ALONE: usize = 8;

/// Whether a candidate still fails, or `None` once the time for shrinking is up.
pub(super) type StillFails<'a, S> = dyn FnMut(&[S]) -> io::Result<Option<bool>> + 'a;

/// Why shrinking ends before it is done.
enum Stopped {
    TimeIsUp,
    Error(io::Error),
}

struct Shrinker<'a, 'b, P: StressTest> {
    /// The smallest batch so far that fails.
    batch: Vec<P::Scenario>,
    still_fails: &'a mut StillFails<'b, P::Scenario>,
}

/// Tries smaller and smaller batches. The last one that `still_fails` is the result. `suspect` is
/// the index of the first wrong answer, if that is known.
pub(super) fn shrink<P: StressTest>(
    batch: Vec<P::Scenario>,
    suspect: Option<usize>,
    still_fails: &mut StillFails<P::Scenario>,
) -> io::Result<()> {
    let mut shrinker = Shrinker::<P> { batch, still_fails };
    match shrinker.cut_to_length(suspect).and_then(|()| shrinker.edit()) {
        Ok(()) | Err(Stopped::TimeIsUp) => Ok(()),
        Err(Stopped::Error(error)) => Err(error),
    }
}

impl<P: StressTest> Shrinker<'_, '_, P> {
    /// Keeps a candidate if it fails, and returns whether it did.
    fn try_candidate(&mut self, candidate: Vec<P::Scenario>) -> Result<bool, Stopped> {
        let fails =
            (self.still_fails)(&candidate).map_err(Stopped::Error)?.ok_or(Stopped::TimeIsUp)?;
        if fails {
            self.batch = candidate;
        }
        Ok(fails)
    }

    fn try_range(&mut self, range: Range<usize>) -> Result<bool, Stopped> {
        Ok(range.len() < self.batch.len() && self.try_candidate(self.batch[range].to_vec())?)
    }

    /// Finds the shortest start of the batch that fails, and then the shortest end of that.
    fn cut_to_length(&mut self, suspect: Option<usize>) -> Result<(), Stopped> {
        // Most bugs need just that scenario, or it and the one before.
        if let Some(index) = suspect
            && (self.try_range(index..index + 1)?
                || index > 0 && self.try_range(index - 1..index + 1)?)
        {
            return Ok(());
        }
        // A crash may lose the answers before it, and with them the place of the failure.
        if self.batch.len() <= MAX_TRIED_ALONE {
            for index in 0..self.batch.len() {
                if Some(index) != suspect && self.try_range(index..index + 1)? {
                    return Ok(());
                }
            }
        }
        for keeps_start in [true, false] {
            let mut too_short = 0;
            while too_short + 1 < self.batch.len() {
                let whole = self.batch.len();
                let length = too_short.midpoint(whole);
                if !self.try_range(if keeps_start { 0..length } else { whole - length..whole })? {
                    too_short = length;
                }
            }
        }
        Ok(())
    }

    /// Removes and simplifies scenarios until no edit keeps the failure.
    fn edit(&mut self) -> Result<(), Stopped> {
        loop {
            let mut has_shrunk = self.remove_scenarios()?;
            if self.batch.len() <= MAX_EDITED_BATCH {
                for index in 0..self.batch.len() {
                    // A bug that needs a scenario twice needs both copies to stay alike.
                    let copies = self.copies_of(index);
                    if copies.len() > 1 {
                        has_shrunk |= self.edit_scenarios(&copies)?;
                    }
                    has_shrunk |= self.edit_scenarios(&[index])?;
                }
            }
            if !has_shrunk {
                return Ok(());
            }
        }
    }

    /// The indices of the scenarios that have the same text as this one.
    fn copies_of(&self, index: usize) -> Vec<usize> {
        let text = P::own_text(&self.batch[index]);
        (0..self.batch.len())
            .filter(|&other| other == index || P::own_text(&self.batch[other]) == text)
            .collect()
    }

    fn remove_scenarios(&mut self) -> Result<bool, Stopped> {
        self.sweep(
            |batch| halving_ranges(batch.len()).skip(1).take(2 * MAX_EDITED_BATCH).collect(),
            |batch, range| Some([&batch[..range.start], &batch[range.end..]].concat()),
        )
    }

    /// Makes each edit to all of these scenarios at once. They must be equal.
    fn edit_scenarios(&mut self, indices: &[usize]) -> Result<bool, Stopped> {
        self.sweep(
            |batch| P::edits(&batch[indices[0]]),
            |batch, edit| {
                let smaller = P::apply(&batch[indices[0]], edit)?;
                let pick = |index| if indices.contains(&index) { &smaller } else { &batch[index] };
                Some((0..batch.len()).map(pick).cloned().collect())
            },
        )
    }

    /// Goes once through the edits, and keeps each that still fails. Returns whether any did.
    fn sweep<E>(
        &mut self,
        list_edits: impl Fn(&[P::Scenario]) -> Vec<E>,
        apply: impl Fn(&[P::Scenario], &E) -> Option<Vec<P::Scenario>>,
    ) -> Result<bool, Stopped> {
        let mut edits = list_edits(&self.batch);
        let mut next = 0;
        let mut has_shrunk = false;
        while let Some(edit) = edits.get(next) {
            if let Some(candidate) = apply(&self.batch, edit)
                && self.try_candidate(candidate)?
            {
                // The new list's edit at this place is much like the next one of the old list.
                edits = list_edits(&self.batch);
                has_shrunk = true;
            } else {
                next += 1;
            }
        }
        Ok(has_shrunk)
    }
}
