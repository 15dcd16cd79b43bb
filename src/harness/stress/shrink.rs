//! Makes a failing batch as small as it can be while it still fails.

use std::io;
use std::ops::Range;

use crate::puzzle::{StressTest, halving_ranges};

/// Scenarios are edited only in batches up to this size. A larger one fails because of its length.
const MAX_EDITED_BATCH: usize = 30;

const MAX_TRIED_ALONE: usize = 8;

/// Whether a candidate still fails, or `None` once the time for shrinking is up.
pub(super) type StillFails<'a, S> = dyn FnMut(&[S]) -> io::Result<Option<bool>> + 'a;

/// Why shrinking ends before it is done: an error, or `None` if the time is up.
type Stopped = Option<io::Error>;

/// Shrinks `batch`. `suspect` is the index of the first wrong answer, if that is known.
pub(super) fn shrink<P: StressTest>(
    batch: &mut Vec<P::Scenario>,
    suspect: Option<usize>,
    still_fails: &mut StillFails<P::Scenario>,
) -> io::Result<()> {
    let mut fails = |candidate: &[P::Scenario]| still_fails(candidate).map_err(Some)?.ok_or(None);
    match cut_to_length(batch, suspect, &mut fails).and_then(|()| edit::<P>(batch, &mut fails)) {
        Err(Some(error)) => Err(error),
        _ => Ok(()),
    }
}

type Fails<'a, S> = dyn FnMut(&[S]) -> Result<bool, Stopped> + 'a;

/// Finds the shortest start of the batch that fails, and then the shortest end of that.
fn cut_to_length<S: Clone>(
    batch: &mut Vec<S>,
    suspect: Option<usize>,
    fails: &mut Fails<S>,
) -> Result<(), Stopped> {
    // Most bugs need just that scenario, or it and the one before.
    for candidate in
        suspect.into_iter().flat_map(|last| [last..=last, last.saturating_sub(1)..=last])
    {
        if candidate.clone().count() < batch.len() && fails(&batch[candidate.clone()])? {
            *batch = batch[candidate].to_vec();
            return Ok(());
        }
    }
    // A crash may lose the answers before it, and with them the place of the failure.
    if (2..=MAX_TRIED_ALONE).contains(&batch.len()) {
        for index in (0..batch.len()).filter(|&index| Some(index) != suspect) {
            if fails(&batch[index..=index])? {
                *batch = vec![batch.swap_remove(index)];
                return Ok(());
            }
        }
    }
    for keeps_start in [true, false] {
        let mut too_short = 0;
        while too_short + 1 < batch.len() {
            let length = too_short.midpoint(batch.len());
            let candidate =
                if keeps_start { &batch[..length] } else { &batch[batch.len() - length..] };
            if fails(candidate)? {
                *batch = candidate.to_vec();
            } else {
                too_short = length;
            }
        }
    }
    Ok(())
}

/// Removes and simplifies scenarios until no edit keeps the failure.
fn edit<P: StressTest>(
    batch: &mut Vec<P::Scenario>,
    fails: &mut Fails<P::Scenario>,
) -> Result<(), Stopped> {
    loop {
        let removals = |batch: &Vec<_>| {
            halving_ranges(batch.len()).skip(1).take(2 * MAX_EDITED_BATCH).collect()
        };
        let without = |batch: &Vec<P::Scenario>, range: &Range<usize>| {
            Some([&batch[..range.start], &batch[range.end..]].concat())
        };
        let mut has_shrunk = sweep(batch, removals, without, fails)?;
        for index in 0..if batch.len() > MAX_EDITED_BATCH { 0 } else { batch.len() } {
            // A bug that needs a scenario twice needs both copies to stay alike.
            for edits_twins in [true, false] {
                let edited = |batch: &Vec<P::Scenario>, edit: &P::Edit| {
                    let smaller = P::apply(&batch[index], edit)?;
                    let is_target = |at: usize| {
                        at == index
                            || edits_twins
                                && own_text::<P>(&batch[at]) == own_text::<P>(&batch[index])
                    };
                    let targets = (0..batch.len()).filter(|&at| is_target(at)).count();
                    let pick =
                        |at: usize| if is_target(at) { &smaller } else { &batch[at] }.clone();
                    (edits_twins == (targets > 1)).then(|| (0..batch.len()).map(pick).collect())
                };
                let text = own_text::<P>(&batch[index]);
                if !edits_twins
                    || batch.iter().filter(|other| own_text::<P>(other) == text).count() > 1
                {
                    has_shrunk |= sweep(batch, |batch| P::edits(&batch[index]), edited, fails)?;
                }
            }
        }
        if !has_shrunk {
            return Ok(());
        }
    }
}

pub(super) fn own_text<P: StressTest>(scenario: &P::Scenario) -> Vec<u8> {
    let mut text = Vec::new();
    P::write_own_text(scenario, &mut text);
    text
}

/// Goes once through the edits, keeping each that still fails. Returns whether any did.
fn sweep<S, E>(
    batch: &mut Vec<S>,
    list: impl Fn(&Vec<S>) -> Vec<E>,
    apply: impl Fn(&Vec<S>, &E) -> Option<Vec<S>>,
    fails: &mut Fails<S>,
) -> Result<bool, Stopped> {
    let (mut edits, mut next, mut has_shrunk) = (list(batch), 0, false);
    while let Some(edit) = edits.get(next) {
        match apply(batch, edit) {
            // The new list's edit at this place is much like the next one of the old list.
            Some(candidate) if fails(&candidate)? => {
                (edits, *batch, has_shrunk) = (list(&candidate), candidate, true);
            }
            _ => next += 1,
        }
    }
    Ok(has_shrunk)
}
