//! Makes a failing batch as small as it can be while it still fails.

use std::io;
use std::ops::Range;

use crate::puzzle::{Judge, halving_ranges};

/// Whether a candidate still fails, or `None` once the time for shrinking is up.
pub(super) type StillFails<'a, S> = dyn FnMut(&[S]) -> io::Result<Option<bool>> + 'a;

/// Shrinks `batch`. `suspect` is the index of the first wrong answer, if that is known.
pub(super) fn shrink<P: Judge>(
    batch: &mut Vec<P::Scenario>,
    suspect: Option<usize>,
    still_fails: &mut StillFails<P::Scenario>,
) -> io::Result<()> {
    // Most bugs need just that scenario, or it and the one before.
    for candidate in suspect.into_iter().flat_map(|last| [last..=last, last.saturating_sub(1)..=last]) {
        if candidate.clone().count() < batch.len() && still_fails(&batch[candidate.clone()])? == Some(true) {
            *batch = batch[candidate].to_vec();
            break;
        }
    }
    loop {
        let removals = |batch: &Vec<_>| halving_ranges(batch.len()).skip(1).collect();
        let without = |batch: &Vec<P::Scenario>, range: &Range<usize>| {
            Some([&batch[..range.start], &batch[range.end..]].concat())
        };
        let mut has_shrunk = sweep(batch, removals, without, still_fails)?;
        for index in 0..batch.len() {
            // A bug that needs a scenario twice needs both copies to stay alike.
            for edits_twins in [true, false] {
                let edited = |batch: &Vec<P::Scenario>, edit: &P::Edit| {
                    let (smaller, text) = (P::apply(&batch[index], edit)?, canonical::<P>(&batch[index]));
                    let is_target =
                        |at: usize| at == index || edits_twins && canonical::<P>(&batch[at]) == text;
                    let targets = (0..batch.len()).filter(|&at| is_target(at)).count();
                    let pick = |at: usize| if is_target(at) { &smaller } else { &batch[at] }.clone();
                    (edits_twins == (targets > 1)).then(|| (0..batch.len()).map(pick).collect())
                };
                if batch.len() > 1 || !edits_twins {
                    has_shrunk |= sweep(batch, |batch| P::edits(&batch[index]), edited, still_fails)?;
                }
            }
        }
        if !has_shrunk {
            return Ok(());
        }
    }
}

fn canonical<P: Judge>(scenario: &P::Scenario) -> Vec<u8> {
    let mut text = Vec::new();
    P::write_scenario(scenario, &mut text);
    text
}

/// Goes once through the edits, keeping each that still fails. Returns whether any did.
fn sweep<S, E>(
    batch: &mut Vec<S>,
    list: impl Fn(&Vec<S>) -> Vec<E>,
    apply: impl Fn(&Vec<S>, &E) -> Option<Vec<S>>,
    still_fails: &mut StillFails<S>,
) -> io::Result<bool> {
    let (mut edits, mut next, mut has_shrunk) = (list(batch), 0, false);
    while let Some(edit) = edits.get(next) {
        let Some(candidate) = apply(batch, edit) else {
            next += 1;
            continue;
        };
        match still_fails(&candidate)? {
            // The new list's edit at this place is much like the next one of the old list.
            Some(true) => (edits, *batch, has_shrunk) = (list(&candidate), candidate, true),
            Some(false) => next += 1,
            None => return Ok(false),
        }
    }
    Ok(has_shrunk)
}
