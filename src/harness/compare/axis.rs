//! The range and the ticks of a plot's axis.

use super::statistics::Spread;

const LEAST_TICKS: usize = 3;
const MOST_TICKS: usize = 7;

/// The leading digits of the ticks of a logarithmic axis, from the coarsest set to the finest. The
/// last has three ticks within any factor of 2.25, which is the least that an axis spans.
const LEADING_DIGITS: [&[f64]; 4] = [
    &[1.0],
    &[1.0, 2.0, 5.0],
    &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
    &[1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0],
];

pub(super) struct Axis {
    pub ticks: Vec<f64>,
    low: f64,
    high: f64,
    is_logarithmic: bool,
}

/// The numbers with these leading digits, from the lowest.
fn round_numbers(digits: &[f64]) -> impl Iterator<Item = f64> {
    (-20..40).flat_map(move |power| digits.iter().map(move |digit| digit * 10f64.powi(power)))
}

impl Axis {
    /// The values must be above 0.
    pub fn logarithmic(values: Spread) -> Self {
        let low = values.min / 1.5;
        let high = values.max * 1.5;
        let mut ticks = Vec::new();
        for digits in LEADING_DIGITS {
            if ticks.len() < LEAST_TICKS {
                ticks = round_numbers(digits).filter(|tick| (low..=high).contains(tick)).collect();
            }
        }
        let stride = ticks.len().div_ceil(MOST_TICKS).max(1);
        Self { ticks: ticks.into_iter().step_by(stride).collect(), low, high, is_logarithmic: true }
    }

    pub fn linear(values: Spread) -> Self {
        let span = values.max - values.min;
        // Counts and depths get ticks at whole numbers.
        let is_whole =
            span == 0.0 || span >= 3.0 || values.min.fract() == 0.0 && values.max.fract() == 0.0;
        let least_step = if is_whole { 1.0 } else { 0.0 };
        let fits = |&step: &f64| step >= least_step && step * MOST_TICKS as f64 > span;
        let step = round_numbers(&[1.0, 2.0, 5.0]).find(fits).unwrap_or(span);
        let mut first = (values.min / step).ceil() as i64;
        let mut last = (values.max / step).floor() as i64;
        while last - first + 1 < LEAST_TICKS as i64 {
            if first > 0 && first as f64 * step > values.min { first -= 1 } else { last += 1 }
        }
        let low = values.min.min(first as f64 * step);
        let high = values.max.max(last as f64 * step);
        let margin = (high - low) / 20.0;
        let ticks = (first..=last).map(|index| index as f64 * step).collect();
        Self { ticks, low: low - margin, high: high + margin, is_logarithmic: false }
    }

    /// An axis with a tick for each of some names, from 0.
    pub fn of_categories(count: usize) -> Self {
        let ticks =
            (0..count).step_by(count.div_ceil(MOST_TICKS)).map(|index| index as f64).collect();
        Self { ticks, low: -0.5, high: count as f64 - 0.5, is_logarithmic: false }
    }

    /// Where a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        if self.is_logarithmic {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_axis_has_three_ticks_and_holds_its_values() {
        for min in (0..400).map(|index| 1e-8 * 1.13f64.powi(index)).chain([1.0, 2.0, 7.0]) {
            for factor in [1.0, 1.01, 1.5, 2.0, 9.0, 45.0, 1e3, 1e9] {
                let values = Spread { median: min, min, max: min * factor };
                for axis in [Axis::logarithmic(values), Axis::linear(values)] {
                    assert!((LEAST_TICKS..=MOST_TICKS).contains(&axis.ticks.len()), "{values:?}");
                    for &value in axis.ticks.iter().chain([&values.min, &values.max]) {
                        assert!((0.0..=1.0).contains(&axis.share(value)), "{values:?}");
                    }
                }
            }
        }
    }
}
