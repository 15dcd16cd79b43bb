//! Withholds answers that a lost row may have shifted, in formats that do not mark a scenario's
//! start.
//!
//! After a fault, only a blank line shows for sure where the next scenario starts. That blank line
//! may be in a later chunk, so this runs in the serial stage.

use crate::text::{Diagnostic, Severity};

const NO_ANSWERS: &str =
    "a row may be missing above, so there are no answers from here to the next blank line";
const MAY_BE_OFF: &str =
    ". A row may be missing here or above, and then earlier answers may be off too";

/// Something that a chunk's parser has read.
pub(super) struct ItemRecord {
    /// Its first line.
    pub line: u64,
    pub follows_blank: bool,
    /// Its index among the chunk's entries, if it has a number.
    pub entry: Option<usize>,
    pub is_invalid: bool,
    pub is_selected: bool,
}

/// Whether the next row is known to start a scenario.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Alignment {
    #[default]
    AfterBlank,
    /// Scenarios have been read since the last blank line, all without a fault.
    AfterScenario,
    /// The last item had a fault.
    JustLost,
    Lost,
}

impl Alignment {
    /// Goes through a chunk's items. `withhold` is called with the index of each entry to drop.
    pub fn follow(
        &mut self,
        items: &[ItemRecord],
        faults: &mut Vec<Diagnostic>,
        mut withhold: impl FnMut(usize),
    ) {
        for (index, item) in items.iter().enumerate() {
            let lines = item.line..items.get(index + 1).map_or(u64::MAX, |next| next.line);
            let before = if item.follows_blank { Self::AfterBlank } else { *self };
            if matches!(before, Self::JustLost | Self::Lost) {
                faults.retain(|fault| !lines.contains(&fault.line));
                if let Some(entry) = item.entry {
                    withhold(entry);
                }
                if before == Self::JustLost && item.is_selected {
                    let mut fault = Diagnostic::general(Severity::Error, NO_ANSWERS.into());
                    fault.line = item.line;
                    fault.scenario = item.entry.map(|entry| entry as u64 + 1);
                    faults.push(fault);
                }
                *self = Self::Lost;
            } else if item.is_invalid {
                if before == Self::AfterScenario {
                    for fault in faults.iter_mut().filter(|fault| lines.contains(&fault.line)) {
                        fault.message += MAY_BE_OFF;
                    }
                }
                *self = Self::JustLost;
            } else {
                *self = Self::AfterScenario;
            }
        }
        faults.sort_by_key(|fault| fault.line);
    }
}
