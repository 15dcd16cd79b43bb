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

    pub fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        let (min, max) = (*values.first()?, *values.last()?);
        Some(Self {
            median: values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]),
            min,
            max,
        })
    }
}

/// The fewest rounds that give an interval.
pub(crate) const MIN_ROUNDS: usize = 3;

/// How often the times may be looked at before a decision. Each look is a further chance of a false one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Looks {
    #[default]
    One,
    /// After 30, 60, 120, 240 and 480 rounds. Each look gets a fifth of the 5% risk (Bonferroni's correction).
    Five,
}

/// How many times as long one program takes as another, with a 95% confidence interval.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ratio {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

/// Whether a figure has been the same in two runs or more, as a count of work may be.
pub(super) fn is_steady(figures: &[f64]) -> bool {
    figures.len() >= 2 && figures.iter().all(|&it| it == figures[0])
}

/// The logarithm of a figure, which may be 0.
fn logarithm(figure: f64) -> f64 {
    figure.max(1e-6).ln()
}

/// The 20% trimmed mean of some values. Trimming keeps a few disturbed runs from widening an interval.
struct TrimmedMean {
    mean: f64,
    /// The square of its standard error.
    variance: f64,
    freedom: f64,
}

impl TrimmedMean {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.collect();
        if values.len() < MIN_ROUNDS && !is_steady(&values) {
            return None;
        }
        values.sort_by(f64::total_cmp);
        let cut = values.len() / 5;
        let kept = &values[cut..values.len() - cut];
        let winsorized: Vec<_> =
            values.iter().map(|value| value.clamp(kept[0], kept[kept.len() - 1])).collect();
        let centre = mean(&winsorized);
        let squares: f64 = winsorized.iter().map(|value| (value - centre).powi(2)).sum();
        let size = kept.len() as f64;
        Some(Self {
            mean: mean(kept),
            variance: squares / (size * (size - 1.0)),
            freedom: size - 1.0,
        })
    }

    /// The ratio of which this is the logarithm.
    fn as_ratio(&self, looks: Looks) -> Ratio {
        let margin = student_quantile((self.freedom as usize).max(1), looks) * self.variance.sqrt();
        let [low, estimate, high] = [-margin, 0.0, margin].map(|offset| (self.mean + offset).exp());
        Ratio { estimate, low, high }
    }
}

impl Ratio {
    /// The ratio of two figures that no noise moves.
    fn exact(figures: &[f64], reference: &[f64]) -> Option<Self> {
        let ratio = (is_steady(figures) && is_steady(reference))
            .then(|| figures[0].max(1e-6) / reference[0].max(1e-6))?;
        Some(Self { estimate: ratio, low: ratio, high: ratio })
    }

    /// Pairs the figures of each round, which cancels slow changes in the machine's speed.
    ///
    /// This is the Tukey-McLaughlin interval for the trimmed mean of the logarithms of the ratios.
    pub fn paired(figures: &[f64], reference: &[f64], looks: Looks) -> Option<Self> {
        let logs = figures
            .iter()
            .zip(reference)
            .map(|(&figure, &reference)| logarithm(figure) - logarithm(reference));
        Self::exact(figures, reference).or_else(|| Some(TrimmedMean::of(logs)?.as_ratio(looks)))
    }

    /// For figures from different runs of `compare`: Yuen's interval for the difference of the trimmed means of the logarithms.
    pub fn unpaired(figures: &[f64], reference: &[f64]) -> Option<Self> {
        Self::exact(figures, reference).or_else(|| {
            let new = TrimmedMean::of(figures.iter().copied().map(logarithm))?;
            let old = TrimmedMean::of(reference.iter().copied().map(logarithm))?;
            let variance = new.variance + old.variance;
            let freedom = variance.powi(2)
                / (new.variance.powi(2) / new.freedom + old.variance.powi(2) / old.freedom);
            // Rounding must not cost a whole degree of freedom.
            Some(
                TrimmedMean { mean: new.mean - old.mean, variance, freedom: freedom + 1e-9 }
                    .as_ratio(Looks::One),
            )
        })
    }

    pub fn is_exact(self) -> bool {
        self.low == self.high
    }

    pub fn is_within_noise(self) -> bool {
        self.low <= 1.0 && 1.0 <= self.high
    }

    /// Whether the whole interval lies above `1 + share`.
    pub fn is_slower_by(self, share: f64) -> bool {
        self.low > 1.0 + share
    }

    /// Whether the interval holds `1 + share`, so that the program may be on either side of that limit.
    pub fn straddles(self, share: f64) -> bool {
        (self.low..self.high).contains(&(1.0 + share))
    }
}

pub(crate) const MAX_GATE_ROUNDS: usize = 480;

/// The number of rounds to go on to, if the gate is still open for some program.
pub(super) fn more_rounds(programs: &[Vec<f64>], reference: &[f64], share: f64) -> Option<usize> {
    let is_open = programs
        .iter()
        .filter_map(|times| Ratio::paired(times, reference, Looks::Five))
        .any(|it| it.straddles(share));
    (is_open && reference.len() < MAX_GATE_ROUNDS)
        .then(|| (2 * reference.len()).min(MAX_GATE_ROUNDS))
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The quantile of Student's t that leaves 2.5% on one side over all looks.
///
/// Past the table, the Cornish-Fisher series is right to three decimals. Five looks have at least 17 degrees of freedom.
fn student_quantile(freedom: usize, looks: Looks) -> f64 {
    const TABLE: [f64; 6] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
    let series = match looks {
        Looks::One if freedom <= TABLE.len() => return TABLE[freedom - 1],
        Looks::One => [1.959_964, 2.372_272, 2.822_499, 2.555_850, 1.589_534],
        Looks::Five => [2.575_829, 4.916_548, 8.834_762, 12.144_296, 12.055_127],
    };
    series.iter().rev().fold(0.0, |sum, term| sum / freedom as f64 + term)
}

/// The root mean square of the relative errors, for the best `constant + factor × size^power` with neither below 0.
fn misfit(points: &[(f64, f64)], power: f64) -> f64 {
    let largest = points.iter().map(|point| point.0).fold(0.0, f64::max);
    // Dividing by the value makes the errors relative. Each point then asks that `constant × u + factor × v` be 1.
    let terms: Vec<_> = points
        .iter()
        .map(|&(size, value)| (1.0 / value, (size / largest).powf(power) / value))
        .collect();
    let sum = |term: &dyn Fn(f64, f64) -> f64| terms.iter().map(|&(u, v)| term(u, v)).sum::<f64>();
    let [u, v, uu, uv, vv] = [
        sum(&|u, _| u),
        sum(&|_, v| v),
        sum(&|u, _| u * u),
        sum(&|u, v| u * v),
        sum(&|_, v| v * v),
    ];
    let determinant = uu * vv - uv * uv;
    let fits = [
        ((u * vv - v * uv) / determinant, (v * uu - u * uv) / determinant),
        (0.0, v / vv),
        (u / uu, 0.0),
    ];
    let error = |(constant, factor): (f64, f64)| {
        (sum(&|u, v| (constant * u + factor * v - 1.0).powi(2)) / terms.len() as f64).sqrt()
    };
    fits.into_iter()
        .filter(|fit| fit.0 >= 0.0 && fit.1 >= 0.0)
        .map(error)
        .fold(f64::INFINITY, f64::min)
}

/// The power in `value = constant + factor × size^power`, for (size, value) points. The constant is a program's start-up.
///
/// `None` if the points cannot support one: if no such curve fits them, if the best power may lie outside those that are
/// tried, or if quite different powers fit about as well.
pub(super) fn exponent(points: &[(f64, f64)]) -> Option<f64> {
    const WORST_FIT: f64 = 0.15;
    /// Errors this much above the best one are within the noise of timing.
    const NOISE: f64 = 0.02;
    const WIDEST_RANGE: f64 = 0.6;
    let fits: Vec<_> = (10..=600)
        .map(|hundredths| f64::from(hundredths) / 100.0)
        .map(|power| (power, misfit(points, power)))
        .collect();
    let &(power, least) = fits.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let close = Spread::of(fits.iter().filter(|fit| fit.1 <= least + NOISE).map(|fit| fit.0))?;
    let is_inside = fits[0].0 < close.min && close.max < fits[fits.len() - 1].0;
    (points.len() >= 3 && is_inside && least <= WORST_FIT && close.max - close.min <= WIDEST_RANGE)
        .then_some(power)
}

/// The factor by which a value grows with each further unit of depth, for (depth, value) points, by least squares on the logarithms.
///
/// `None` if there are fewer than three points, or if the line explains less than 70% of their variance.
pub(super) fn growth_factor(points: &[(f64, f64)]) -> Option<f64> {
    let (depths, logs): (Vec<_>, Vec<_>) =
        points.iter().map(|&(depth, value)| (depth, value.ln())).unzip();
    let covariance = |one: &[f64], other: &[f64]| {
        let centres = (mean(one), mean(other));
        one.iter().zip(other).map(|(a, b)| (a - centres.0) * (b - centres.1)).sum::<f64>()
    };
    let slope = covariance(&depths, &logs) / covariance(&depths, &depths);
    let explained = slope * covariance(&depths, &logs) / covariance(&logs, &logs);
    (points.len() >= 3 && explained >= 0.7).then(|| slope.exp())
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
        assert!(Ratio::paired(&[1.0, 1.1], &[1.0; 2], Looks::One).is_none());
        for (freedom, published) in [(7, 2.365), (10, 2.228), (30, 2.042), (120, 1.980)] {
            assert!((student_quantile(freedom, Looks::One) - published).abs() < 1e-3);
        }
        for (freedom, published) in [(17, 2.898), (30, 2.750), (120, 2.617)] {
            assert!((student_quantile(freedom, Looks::Five) - published).abs() < 1e-3);
        }
    }

    #[test]
    fn unpaired_intervals_match_a_worked_example_and_steady_counts_need_none() {
        // Each mean has a variance of 0.01 / 3, so there are 4 degrees of freedom and the margin is 2.776 × √(0.02 / 3).
        let ratio = Ratio::unpaired(&[0.4, 0.5, 0.6].map(f64::exp), &[0.1, 0.3, 0.2].map(f64::exp))
            .unwrap();
        assert!(
            (ratio.estimate.ln() - 0.3).abs() < 1e-9 && (ratio.high.ln() - 0.5267).abs() < 1e-4
        );
        for ratio in [
            Ratio::unpaired(&[110.0; 2], &[100.0; 5]),
            Ratio::paired(&[110.0; 2], &[100.0; 2], Looks::Five),
        ] {
            let ratio = ratio.unwrap();
            assert!(
                ratio.is_exact()
                    && ratio.is_slower_by(0.09)
                    && !ratio.is_slower_by(0.1)
                    && !ratio.straddles(0.1)
            );
        }
    }

    #[test]
    fn exponential_growth_gives_its_factor_and_noise_gives_none() {
        assert!(
            (growth_factor(&[(2.0, 5.0), (4.0, 45.0), (5.0, 135.0)]).unwrap() - 3.0).abs() < 1e-9
        );
        assert_eq!(growth_factor(&[(1.0, 5.0), (2.0, 9.0), (3.0, 4.0), (4.0, 7.0)]), None);
        assert_eq!(growth_factor(&[(1.0, 5.0), (2.0, 5.0), (3.0, 5.0)]), None);
        assert_eq!(growth_factor(&[(1.0, 1.0), (2.0, 2.0)]), None);
    }

    #[test]
    fn about_95_in_100_intervals_hold_the_true_ratio() {
        let mut rng = Rng::new(1, 0);
        let mut time =
            || 1.0 + rng.below(1000) as f64 / 5000.0 + if rng.percent(10) { 1.0 } else { 0.0 };
        let mut times = || (0..20).map(|_| time()).collect::<Vec<_>>();
        let held = (0..2000)
            .filter(|_| Ratio::paired(&times(), &times(), Looks::One).unwrap().is_within_noise())
            .count();
        assert!((1870..1960).contains(&held), "{held}");
    }

    /// How often the gate at 10% fails, passes and stays open in some trials, where a third of the runs take up to twice as long.
    fn gate_outcomes(slowdown: f64, trials: usize) -> [usize; 3] {
        let mut rng = Rng::new(2, 0);
        let mut time = || {
            1.0 + rng.below(200) as f64 / 1000.0
                + if rng.percent(33) { rng.below(1000) as f64 / 1000.0 } else { 0.0 }
        };
        let mut outcomes = [0; 3];
        for _ in 0..trials {
            let (mut reference, mut program) = (Vec::new(), [Vec::new()]);
            let mut planned = Some(30);
            while let Some(rounds) = planned {
                reference.resize_with(rounds, &mut time);
                program[0].resize_with(rounds, || slowdown * time());
                planned = more_rounds(&program, &reference, 0.1);
            }
            let ratio = Ratio::paired(&program[0], &reference, Looks::Five).unwrap();
            outcomes[if ratio.is_slower_by(0.1) {
                0
            } else {
                1 + usize::from(ratio.straddles(0.1))
            }] += 1;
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

    #[test]
    fn start_up_does_not_flatten_an_exponent_and_too_little_growth_gives_none() {
        let curve = |constant: f64, power: f64| {
            [1.0, 3.0, 10.0, 30.0].map(|size: f64| (1000.0 * size, constant + size.powf(power)))
        };
        assert_eq!(
            [curve(10.0, 1.0), curve(100.0, 2.0)].map(|points| exponent(&points)),
            [Some(1.0), Some(2.0)]
        );
        assert_eq!(exponent(&curve(500.0, 1.0)), None);
        assert_eq!(exponent(&curve(0.0, 6.05)), None);
        assert_eq!(exponent(&curve(0.0, 1.0)[..2]), None);
        assert_eq!(exponent(&[(1.0, 1.0), (10.0, 9.0), (100.0, 2.0), (1000.0, 30.0)]), None);
    }

    #[test]
    fn a_power_law_gives_its_exponent() {
        assert!(
            (exponent(&[(10.0, 3.0), (100.0, 300.0), (1000.0, 30_000.0)]).unwrap() - 2.0).abs()
                < 1e-9
        );
        assert_eq!(exponent(&[(7.0, 1.0), (7.0, 2.0), (7.0, 3.0)]), None);
        assert_eq!(
            Spread::of([4.0, 1.0, 2.0, 9.0].into_iter()),
            Some(Spread { median: 3.0, min: 1.0, max: 9.0 })
        );
    }
}
