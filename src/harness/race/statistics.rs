//! The statistics of `compare`.

/// The median and the range of some measurements.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(super) struct Spread {
    pub median: f64,
    pub min: f64,
    pub max: f64,
}

impl Spread {
    pub fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        let (min, max) = (*values.first()?, *values.last()?);
        Some(Self { median: values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]), min, max })
    }
}

/// The fewest rounds that give an interval.
pub(crate) const MIN_ROUNDS: usize = 3;

/// How many times as long one program takes as another, with a 95% confidence interval.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ratio {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Ratio {
    /// Pairs the times of each round, which cancels slow changes in the machine's speed.
    ///
    /// This is the Tukey-McLaughlin interval for the 20% trimmed mean of the logarithms of the ratios. Trimming keeps
    /// a few disturbed runs from widening it.
    pub fn paired(times: &[f64], reference: &[f64]) -> Option<Self> {
        let mut logs: Vec<_> =
            times.iter().zip(reference).map(|(time, reference)| (time / reference).ln()).collect();
        let (count, cut) = (Some(logs.len()).filter(|&count| count >= MIN_ROUNDS)?, logs.len() / 5);
        logs.sort_by(f64::total_cmp);
        let kept = &logs[cut..count - cut];
        let winsorized: Vec<_> = logs.iter().map(|log| log.clamp(kept[0], kept[kept.len() - 1])).collect();
        let (centre, size) = (mean(&winsorized), kept.len() as f64);
        let squares: f64 = winsorized.iter().map(|log| (log - centre).powi(2)).sum();
        let margin = student_quantile(kept.len() - 1) * (squares / (size * (size - 1.0))).sqrt();
        let [low, estimate, high] = [-margin, 0.0, margin].map(|offset| (mean(kept) + offset).exp());
        Some(Self { estimate, low, high })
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
///
/// Each look at the times is a further chance of a false verdict, so the rounds double and the looks are few.
pub(super) fn more_rounds(programs: &[Vec<f64>], reference: &[f64], share: f64) -> Option<usize> {
    let is_open =
        programs.iter().filter_map(|times| Ratio::paired(times, reference)).any(|it| it.straddles(share));
    (is_open && reference.len() < MAX_GATE_ROUNDS).then(|| (2 * reference.len()).min(MAX_GATE_ROUNDS))
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The 97.5% quantile of Student's t. Past the table, the Cornish-Fisher series is right to three decimals.
fn student_quantile(freedom: usize) -> f64 {
    const TABLE: [f64; 6] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
    let series = |x: f64| 1.959_964 + x * (2.372_272 + x * (2.822_499 + x * (2.555_850 + x * 1.589_534)));
    TABLE.get(freedom - 1).copied().unwrap_or_else(|| series(1.0 / freedom as f64))
}

/// The root mean square of the relative errors, for the best `constant + factor × size^power` with neither below 0.
fn misfit(points: &[(f64, f64)], power: f64) -> f64 {
    let largest = points.iter().map(|point| point.0).fold(0.0, f64::max);
    // Dividing by the value makes the errors relative. Each point then asks that `constant × u + factor × v` be 1.
    let terms: Vec<_> =
        points.iter().map(|&(size, value)| (1.0 / value, (size / largest).powf(power) / value)).collect();
    let sum = |term: &dyn Fn(f64, f64) -> f64| terms.iter().map(|&(u, v)| term(u, v)).sum::<f64>();
    let [u, v, uu, uv, vv] =
        [sum(&|u, _| u), sum(&|_, v| v), sum(&|u, _| u * u), sum(&|u, v| u * v), sum(&|_, v| v * v)];
    let determinant = uu * vv - uv * uv;
    let fits =
        [((u * vv - v * uv) / determinant, (v * uu - u * uv) / determinant), (0.0, v / vv), (u / uu, 0.0)];
    let error = |(constant, factor): (f64, f64)| {
        (sum(&|u, v| (constant * u + factor * v - 1.0).powi(2)) / terms.len() as f64).sqrt()
    };
    fits.into_iter().filter(|fit| fit.0 >= 0.0 && fit.1 >= 0.0).map(error).fold(f64::INFINITY, f64::min)
}

/// The power in `value = constant + factor × size^power`, for (size, value) points. The constant is a program's start-up.
///
/// `None` if the points cannot support one: if no such curve fits them, or if quite different powers fit about as well.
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
    (points.len() >= 3 && least <= WORST_FIT && close.max - close.min <= WIDEST_RANGE).then_some(power)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Rng;

    fn of_logs(logs: &[f64]) -> Ratio {
        Ratio::paired(&logs.iter().map(|log| 3.0 * log.exp()).collect::<Vec<_>>(), &vec![3.0; logs.len()])
            .unwrap()
    }

    #[test]
    fn intervals_match_worked_examples() {
        // Nothing is trimmed: the mean is 0.2, and the standard error 0.1 / √3.
        let ratio = of_logs(&[0.1, 0.3, 0.2]);
        assert!((ratio.estimate.ln() - 0.2).abs() < 1e-9 && (ratio.high.ln() - 0.4484).abs() < 1e-4);
        assert!(ratio.is_within_noise());
        // The outliers become 0.29 and 0.31, so the standard error is √(0.0004 / 6).
        let ratio = of_logs(&[0.3, 5.0, 0.29, -2.0, 0.31]);
        assert!(
            (ratio.low.ln() - 0.2649).abs() < 1e-4 && ratio.is_slower_by(0.30) && !ratio.is_slower_by(0.31)
        );
        assert!(Ratio::paired(&[1.0; 2], &[1.0; 2]).is_none());
        for (freedom, published) in [(7, 2.365), (10, 2.228), (30, 2.042), (120, 1.980)] {
            assert!((student_quantile(freedom) - published).abs() < 1e-3);
        }
    }

    #[test]
    fn about_95_in_100_intervals_hold_the_true_ratio() {
        let mut rng = Rng::new(1, 0);
        let mut time = || 1.0 + rng.below(1000) as f64 / 5000.0 + if rng.percent(10) { 1.0 } else { 0.0 };
        let mut times = || (0..20).map(|_| time()).collect::<Vec<_>>();
        let held = (0..2000).filter(|_| Ratio::paired(&times(), &times()).unwrap().is_within_noise()).count();
        assert!((1870..1960).contains(&held), "{held}");
    }

    /// How often the gate at 10% fails, passes and stays open in 200 trials, where a third of the runs take up to twice as long.
    fn gate_outcomes(slowdown: f64) -> [usize; 3] {
        let mut rng = Rng::new(2, 0);
        let mut time = || {
            1.0 + rng.below(200) as f64 / 1000.0
                + if rng.percent(33) { rng.below(1000) as f64 / 1000.0 } else { 0.0 }
        };
        let mut outcomes = [0; 3];
        for _ in 0..200 {
            let (mut reference, mut program) = (Vec::new(), [Vec::new()]);
            let mut planned = Some(30);
            while let Some(rounds) = planned {
                reference.resize_with(rounds, &mut time);
                program[0].resize_with(rounds, || slowdown * time());
                planned = more_rounds(&program, &reference, 0.1);
            }
            let ratio = Ratio::paired(&program[0], &reference).unwrap();
            outcomes[if ratio.is_slower_by(0.1) { 0 } else { 1 + usize::from(ratio.straddles(0.1)) }] += 1;
        }
        outcomes
    }

    #[test]
    fn the_gate_goes_on_until_it_can_tell() {
        assert_eq!(gate_outcomes(1.3), [200, 0, 0]);
        assert!(matches!(gate_outcomes(1.0), [0..=1, _, 0]));
        assert!(gate_outcomes(1.1)[2] > 140);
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
        assert_eq!(exponent(&curve(0.0, 1.0)[..2]), None);
        assert_eq!(exponent(&[(1.0, 1.0), (10.0, 9.0), (100.0, 2.0), (1000.0, 30.0)]), None);
    }

    #[test]
    fn a_power_law_gives_its_exponent() {
        assert!((exponent(&[(10.0, 3.0), (100.0, 300.0), (1000.0, 30_000.0)]).unwrap() - 2.0).abs() < 1e-9);
        assert_eq!(exponent(&[(7.0, 1.0), (7.0, 2.0), (7.0, 3.0)]), None);
        assert_eq!(
            Spread::of([4.0, 1.0, 2.0, 9.0].into_iter()),
            Some(Spread { median: 3.0, min: 1.0, max: 9.0 })
        );
    }
}
