//! The statistics of `compare`.

/// The median and the range of some measurements.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(super) struct Spread {
    pub median: f64,
    pub min: f64,
    pub max: f64,
}

impl Spread {
    pub fn single(value: f64) -> Self {
        Self { median: value, min: value, max: value }
    }

    pub fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        Self { median: convert(self.median), min: convert(self.min), max: convert(self.max) }
    }

    pub fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        let min = *values.first()?;
        let max = *values.last()?;
        let median = values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]);
        Some(Self { median, min, max })
    }
}

/// The fewest rounds that give an interval.
pub(crate) const MIN_ROUNDS: usize = 3;

/// How often the times may be looked at before a decision. Each look is a further chance of a false
/// one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Looks {
    #[default]
    One,
    /// After 30, 60, 120, 240 and 480 rounds. Each look gets a fifth of the 5% risk (Bonferroni's
    /// correction).
    Five,
}

/// One program's figure over another's, with the bounds within which it may lie.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ratio {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

/// Whether a figure has been the same in two runs or more, as a count of work may be.
pub(super) fn is_steady(figures: &[f64]) -> bool {
    figures.len() >= 2 && figures.iter().all(|&figure| figure == figures[0])
}

impl Ratio {
    /// The ratio with a 95% interval. It pairs the figures of each round, which cancels slow
    /// changes in the machine's speed. `None` if there are too few, or if one is not above 0.
    ///
    /// This is the Tukey-McLaughlin interval for the mean of the logarithms of the ratios. If it
    /// `trims`, a fifth is cut from each end, so that a few disturbed runs do not widen it.
    pub fn paired(figures: &[f64], reference: &[f64], looks: Looks, trims: bool) -> Option<Self> {
        let mut logs: Vec<_> = figures
            .iter()
            .zip(reference)
            .map(|(figure, reference)| figure.ln() - reference.ln())
            .collect();
        if logs.len() < MIN_ROUNDS || !logs.iter().all(|log| log.is_finite()) {
            return None;
        }
        logs.sort_by(f64::total_cmp);
        let cut = if trims { logs.len() / 5 } else { 0 };
        let kept = &logs[cut..logs.len() - cut];
        let winsorized: Vec<_> =
            logs.iter().map(|log| log.clamp(kept[0], kept[kept.len() - 1])).collect();
        let centre = mean(&winsorized);
        let squares: f64 = winsorized.iter().map(|log| (log - centre).powi(2)).sum();
        let freedom = kept.len() - 1;
        let standard_error = (squares / (kept.len() * freedom) as f64).sqrt();
        let margin = student_quantile(freedom, looks) * standard_error;
        let log = mean(kept);
        Some(Self { estimate: log.exp(), low: (log - margin).exp(), high: (log + margin).exp() })
    }

    pub fn is_within_noise(self) -> bool {
        self.low <= 1.0 && 1.0 <= self.high
    }

    /// Whether the whole interval lies above `1 + share`.
    pub fn is_slower_by(self, share: f64) -> bool {
        self.low > 1.0 + share
    }

    /// Whether `1 + share` lies inside the interval, so that the program may be on either side of
    /// it.
    pub fn straddles(self, share: f64) -> bool {
        (self.low..self.high).contains(&(1.0 + share))
    }
}

const MAX_GATE_ROUNDS: usize = 480;

/// The number of rounds to go on to while a gate is open.
pub(super) fn more_rounds(rounds: usize) -> Option<usize> {
    (rounds < MAX_GATE_ROUNDS).then(|| (2 * rounds).min(MAX_GATE_ROUNDS))
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The quantile of Student's t that leaves 2.5% on one side over all looks.
///
/// Past the table, the Cornish-Fisher series is right to three decimals. Five looks have at least
/// 17 degrees of freedom.
fn student_quantile(freedom: usize, looks: Looks) -> f64 {
    const TABLE: [f64; 6] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
    let series = match looks {
        Looks::One if freedom <= TABLE.len() => return TABLE[freedom - 1],
        Looks::One => [1.959_964, 2.372_272, 2.822_499, 2.555_850, 1.589_534],
        Looks::Five => [2.575_829, 4.916_548, 8.834_762, 12.144_296, 12.055_127],
    };
    series.iter().rev().fold(0.0, |sum, term| sum / freedom as f64 + term)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Rng;

    fn of_logs(logs: &[f64]) -> Ratio {
        Ratio::paired(
            &logs.iter().map(|log| 3.0 * log.exp()).collect::<Vec<_>>(),
            &vec![3.0; logs.len()],
            Looks::One,
            true,
        )
        .unwrap()
    }

    #[test]
    fn intervals_match_worked_examples() {
        // Nothing is trimmed: the mean is 0.2, and the standard error 0.1 / √3.
        let ratio = of_logs(&[0.1, 0.3, 0.2]);
        assert!(
            (ratio.estimate.ln() - 0.2).abs() < 1e-9 && (ratio.high.ln() - 0.4484).abs() < 1e-4
        );
        assert!(ratio.is_within_noise());
        // The outliers become 0.29 and 0.31, so the standard error is √(0.0004 / 6).
        let ratio = of_logs(&[0.3, 5.0, 0.29, -2.0, 0.31]);
        assert!(
            (ratio.low.ln() - 0.2649).abs() < 1e-4
                && ratio.is_slower_by(0.30)
                && !ratio.is_slower_by(0.31)
        );
        assert!(Ratio::paired(&[1.0, 1.1], &[1.0; 2], Looks::One, true).is_none());
        assert!(Ratio::paired(&[1.0, 0.0, 2.0], &[1.0; 3], Looks::One, true).is_none());
        for (freedom, published) in [(7, 2.365), (10, 2.228), (30, 2.042), (120, 1.980)] {
            assert!((student_quantile(freedom, Looks::One) - published).abs() < 1e-3);
        }
        for (freedom, published) in [(17, 2.898), (30, 2.750), (120, 2.617)] {
            assert!((student_quantile(freedom, Looks::Five) - published).abs() < 1e-3);
        }
    }

    #[test]
    fn about_95_in_100_intervals_hold_the_true_ratio() {
        let mut rng = Rng::new(1, 0);
        let mut time =
            || 1.0 + rng.below(1000) as f64 / 5000.0 + if rng.percent(10) { 1.0 } else { 0.0 };
        let mut times = || (0..20).map(|_| time()).collect::<Vec<_>>();
        let held = (0..2000)
            .filter(|_| {
                Ratio::paired(&times(), &times(), Looks::One, true).unwrap().is_within_noise()
            })
            .count();
        assert!((1870..1960).contains(&held), "{held}");
    }

    /// How often the gate at 10% fails, passes and stays open in some trials, where a third of the
    /// runs take up to twice as long.
    fn gate_outcomes(slowdown: f64, trials: usize) -> [usize; 3] {
        let mut rng = Rng::new(2, 0);
        let mut time = || {
            1.0 + rng.below(200) as f64 / 1000.0
                + if rng.percent(33) { rng.below(1000) as f64 / 1000.0 } else { 0.0 }
        };
        let mut outcomes = [0; 3];
        for _ in 0..trials {
            let mut reference = Vec::new();
            let mut program = Vec::new();
            let mut rounds = 30;
            let outcome = loop {
                reference.resize_with(rounds, &mut time);
                program.resize_with(rounds, || slowdown * time());
                let ratio = Ratio::paired(&program, &reference, Looks::Five, true).unwrap();
                match more_rounds(rounds) {
                    _ if ratio.is_slower_by(0.1) => break 0,
                    _ if !ratio.straddles(0.1) => break 1,
                    Some(more) => rounds = more,
                    None => break 2,
                }
            };
            outcomes[outcome] += 1;
        }
        outcomes
    }

    #[test]
    fn the_gate_goes_on_until_it_can_tell() {
        assert_eq!(gate_outcomes(1.3, 200), [200, 0, 0]);
        assert!(matches!(gate_outcomes(1.0, 200), [0, _, 0..=2]));
    }

    #[test]
    fn at_its_limit_the_gate_errs_in_at_most_one_trial_of_forty_on_each_side() {
        let [failed, passed, open] = gate_outcomes(1.1, 10_000);
        println!("of 10000 trials {failed} fail, {passed} pass and {open} stay open");
        assert!(
            (100..=250).contains(&failed) && (100..=250).contains(&passed),
            "{failed} {passed}"
        );
    }
}
