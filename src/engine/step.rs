//! Withholds answers that a lost line may have shifted, in formats that do not mark a scenario's start.
//!
//! After a fault, only a blank line shows for sure where the next scenario starts. That blank line may be in a
//! later chunk, so this runs in the serial stage.

use crate::text::{Diagnostic, Severity};

/// Something that a chunk's parser has read.
pub(super) struct ItemRecord {
    /// Its first line.
    pub line: u64,
    pub follows_blank: bool,
    /// Its index among the outcomes, if it has a number.
    pub outcome: Option<usize>,
    pub is_invalid: bool,
    pub is_selected: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Step {
    #[default]
    AtBoundary,
    /// Scenarios have been read since the last blank line, all without a fault.
    InRun,
    JustLost,
    Lost,
}

impl Step {
    /// Goes through a chunk's items. `withhold` is called with the index of each outcome to drop.
    pub fn follow(
        &mut self,
        items: &[ItemRecord],
        faults: &mut Vec<Diagnostic>,
        mut withhold: impl FnMut(usize),
    ) {
        for (index, item) in items.iter().enumerate() {
            let lines = item.line..items.get(index + 1).map_or(u64::MAX, |next| next.line);
            *self = match if item.follows_blank { Self::AtBoundary } else { *self } {
                step @ (Self::JustLost | Self::Lost) => {
                    faults.retain(|fault| !lines.contains(&fault.line));
                    if let Some(index) = item.outcome {
                        withhold(index);
                    }
                    if step == Self::JustLost && item.is_selected {
                        let message = "a row may be missing above, so there are no answers from here to the next blank line";
                        let mut fault = Diagnostic::general(Severity::Error, message.into());
                        (fault.line, fault.scenario) =
                            (item.line, item.outcome.map(|index| index as u64 + 1));
                        faults.push(fault);
                    }
                    Self::Lost
                }
                step if item.is_invalid => {
                    for fault in faults
                        .iter_mut()
                        .filter(|fault| step == Self::InRun && lines.contains(&fault.line))
                    {
                        fault.message += ". A row may be missing here or above, and then earlier answers may be off too";
                    }
                    Self::JustLost
                }
                _ => Self::InRun,
            };
        }
        faults.sort_by_key(|fault| fault.line);
    }
}
