//! How a program's figure differs from that of its reference, and how sure that is.

use super::measure::{Measure, Measures};
use super::statistics::{Looks, Ratio, Spread, is_steady};
use crate::text::spell_number;

#[derive(Clone, Copy, Debug)]
pub(super) enum Difference {
    /// Each of the two counts was the same in every run.
    Exact { count: f64, reference: f64 },
    /// The two ran in the same rounds, which gives a 95% interval.
    Paired(Ratio),
    /// Against saved counts or memory. The bounds hold every run.
    Range(Ratio),
    /// Against a saved time. A machine's speed drifts from day to day, so there are no bounds.
    SavedTime(f64),
}

/// Where a program stands against a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Within,
    Open,
    Beyond,
}

fn percent(ratio: f64) -> String {
    format!("{:+.1}%", 100.0 * (ratio - 1.0))
}

impl Difference {
    fn exact(measure: Measure, values: &[f64], reference: &[f64]) -> Option<Self> {
        let is_exact = measure.is_counter() && is_steady(values) && is_steady(reference);
        is_exact.then(|| Self::Exact { count: values[0], reference: reference[0] })
    }

    /// For values from the same rounds.
    pub fn paired(
        measure: Measure,
        values: &[f64],
        reference: &[f64],
        looks: Looks,
    ) -> Option<Self> {
        // The machine disturbs times and peaks, but every count is the program's own doing.
        let trims = !measure.is_counter();
        Self::exact(measure, values, reference)
            .or_else(|| Ratio::paired(values, reference, looks, trims).map(Self::Paired))
    }

    /// For values from an earlier export.
    pub fn from_saved(measure: Measure, values: &[f64], saved: &[f64]) -> Option<Self> {
        if let Some(exact) = Self::exact(measure, values, saved) {
            return Some(exact);
        }
        let new = Spread::of(values.iter().copied())?;
        let old = Spread::of(saved.iter().copied())?;
        if new.min < 0.0 || old.min <= 0.0 {
            return None;
        }
        let low = new.min / old.max;
        Some(match measure {
            Measure::Wall | Measure::Cpu => Self::SavedTime(new.median / old.median),
            // Sampling can only miss a peak, so the greatest peaks are the true ones.
            Measure::Memory => {
                Self::Range(Ratio { estimate: new.max / old.max, low, high: new.max / old.max })
            }
            Measure::Counter(_) => Self::Range(Ratio {
                estimate: new.median / old.median,
                low,
                high: new.max / old.min,
            }),
        })
    }

    /// `None` if there are no bounds, or no ratio.
    pub fn bounds(self) -> Option<Ratio> {
        match self {
            Self::Exact { .. } => {
                self.ratio().map(|ratio| Ratio { estimate: ratio, low: ratio, high: ratio })
            }
            Self::Paired(ratio) | Self::Range(ratio) => Some(ratio),
            Self::SavedTime(_) => None,
        }
    }

    /// `None` if the reference's count is 0, or if either is negative.
    pub fn ratio(self) -> Option<f64> {
        match self {
            Self::Exact { count, reference } => {
                (count >= 0.0 && reference > 0.0).then(|| count / reference)
            }
            Self::Paired(ratio) | Self::Range(ratio) => Some(ratio.estimate),
            Self::SavedTime(ratio) => Some(ratio),
        }
    }

    /// The limit is this share above the reference.
    pub fn side(self, share: f64) -> Side {
        match (self.bounds(), self) {
            (Some(bounds), _) if bounds.is_slower_by(share) => Side::Beyond,
            (Some(bounds), _) if bounds.straddles(share) => Side::Open,
            (Some(_), _) => Side::Within,
            (None, Self::Exact { count, reference }) if count == reference => Side::Within,
            // Any share of 0 is 0.
            (None, Self::Exact { count, reference: 0.0 }) if count > 0.0 => Side::Beyond,
            (None, _) => Side::Open,
        }
    }

    /// The difference in words, to follow the program's name.
    pub fn describe(self, measures: &Measures) -> String {
        let measure = measures.ranking;
        let unit = if measure.is_time() { "time" } else { measures.name(measure) };
        let direction = |is_less: bool| match (measure.is_time(), is_less) {
            (true, true) => "faster than the reference",
            (true, false) => "slower than the reference",
            (false, true) => "lower than the reference",
            (false, false) => "higher than the reference",
        };
        match self {
            Self::Exact { count, reference } => {
                let finding = if count == reference {
                    "equal to the reference"
                } else {
                    direction(count < reference)
                };
                let amount = match self.ratio() {
                    Some(ratio) => format!("{} {unit}", percent(ratio)),
                    None => format!(
                        "{} {unit} against {}",
                        spell_number(count),
                        spell_number(reference)
                    ),
                };
                format!("{finding}: {amount} (the same in every run)")
            }
            Self::Paired(ratio) | Self::Range(ratio) => {
                let finding = if ratio.is_within_noise() {
                    "the difference from the reference is within the noise"
                } else {
                    direction(ratio.estimate < 1.0)
                };
                let bounds =
                    if matches!(self, Self::Paired(_)) { "95% interval" } else { "over all runs" };
                let [estimate, low, high] = [ratio.estimate, ratio.low, ratio.high].map(percent);
                format!("{finding}: {estimate} {unit} ({bounds}: {low} to {high})")
            }
            Self::SavedTime(ratio) => {
                format!(
                    "{} time beside the baseline, which may be the machine's drift; only \
                     --reference can tell",
                    percent(ratio)
                )
            }
        }
    }
}
