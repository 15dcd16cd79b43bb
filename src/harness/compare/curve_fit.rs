//! Fits a power law to the cost of a program on inputs of several sizes.

use super::statistics::Spread;

/// The root mean square of the relative errors, for the best `constant + factor × size^power` with
/// neither below 0.
fn misfit(points: &[(f64, f64)], power: f64) -> f64 {
    let largest = points.iter().map(|point| point.0).fold(0.0, f64::max);
    // Dividing by the value makes the errors relative. Each point then asks that
    // `constant × u + factor × v` be 1.
    let terms: Vec<_> = points
        .iter()
        .map(|&(size, value)| (1.0 / value, (size / largest).powf(power) / value))
        .collect();
    let sum = |term: fn(f64, f64) -> f64| terms.iter().map(|&(u, v)| term(u, v)).sum::<f64>();
    let sum_u = sum(|u, _| u);
    let sum_v = sum(|_, v| v);
    let sum_uu = sum(|u, _| u * u);
    let sum_uv = sum(|u, v| u * v);
    let sum_vv = sum(|_, v| v * v);
    // The least squares of both, and of each alone in case the other would be negative.
    let determinant = sum_uu * sum_vv - sum_uv * sum_uv;
    let constant = (sum_u * sum_vv - sum_v * sum_uv) / determinant;
    let factor = (sum_v * sum_uu - sum_u * sum_uv) / determinant;
    let mut least = f64::INFINITY;
    for (constant, factor) in [(constant, factor), (0.0, sum_v / sum_vv), (sum_u / sum_uu, 0.0)] {
        if constant >= 0.0 && factor >= 0.0 {
            let squares: f64 =
                terms.iter().map(|(u, v)| (constant * u + factor * v - 1.0).powi(2)).sum();
            least = least.min((squares / terms.len() as f64).sqrt());
        }
    }
    least
}

/// The power in `value = constant + factor × size^power`, for (size, value) points. The constant is
/// a program's start-up.
///
/// `None` if the points cannot support one: if no such curve fits them, if the best power may lie
/// outside those that are tried, or if quite different powers fit about as well.
pub(super) fn exponent(points: &[(f64, f64)]) -> Option<f64> {
    const WORST_FIT: f64 = 0.15;
    /// Errors this much above the best one are within the noise of timing.
    const NOISE: f64 = 0.02;
    const WIDEST_RANGE: f64 = 0.6;
    let powers = || (10..=600).map(|hundredths| f64::from(hundredths) / 100.0);
    let best =
        powers().min_by(|&one, &other| misfit(points, one).total_cmp(&misfit(points, other)))?;
    let least = misfit(points, best);
    let close = Spread::of(powers().filter(|&power| misfit(points, power) <= least + NOISE))?;
    let is_inside = powers().next()? < close.min && close.max < powers().next_back()?;
    let is_clear = is_inside && close.max - close.min <= WIDEST_RANGE;
    (points.len() >= 3 && least <= WORST_FIT && is_clear).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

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
