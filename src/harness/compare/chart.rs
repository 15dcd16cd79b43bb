//! Chooses the plots for the results of `compare`.

use super::curve_fit::exponent;
use super::depths::bands;
use super::measure::{Measure, Measures};
use super::parameters::Parameter;
use super::plot::{Curve, Page, Plot, Quantity, bytes, count, mebibytes, seconds, short};
use super::ranking::{Ranked, Ranking};
use super::statistics::Spread;
use super::tables::{per_scenario, per_scenario_title};

/// A plot by depth has at most this many points on a curve.
const MAX_BANDS: usize = 16;

/// What places an input along the horizontal axis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Abscissa {
    Bytes,
    Scenarios,
    Depth,
    Size,
}

impl Abscissa {
    pub const ALL: &[Self] = &[Self::Bytes, Self::Scenarios, Self::Depth, Self::Size];

    pub fn name(self) -> &'static str {
        ["bytes", "scenarios", "depth", "size"][self as usize]
    }

    /// Work grows by a factor with each move, and by a power of the other sizes.
    fn quantity(self) -> Quantity {
        match self {
            Self::Bytes => Quantity::logarithmic("size of the input", bytes),
            Self::Scenarios => Quantity::logarithmic("scenarios", short),
            Self::Depth => Quantity::linear("mean depth of the solvable scenarios"),
            Self::Size => Quantity::logarithmic("mean size of a scenario", short),
        }
    }

    fn place(self, ranking: &Ranking) -> f64 {
        let mean =
            |values: Vec<usize>| values.iter().sum::<usize>() as f64 / values.len().max(1) as f64;
        match self {
            Self::Bytes => ranking.bytes as f64,
            Self::Scenarios => ranking.scenarios as f64,
            Self::Depth => {
                mean(ranking.hardness.iter().filter_map(|scenario| scenario.depth).collect())
            }
            Self::Size => mean(ranking.hardness.iter().map(|scenario| scenario.size).collect()),
        }
    }
}

/// The measures that get a plot or a column of bars.
fn shown(measures: &Measures) -> Vec<Measure> {
    [measures.clock(), Measure::Memory].into_iter().chain(measures.each_counter()).collect()
}

fn quantity(measure: Measure, title: &str) -> Quantity {
    let spell = match measure {
        Measure::Wall | Measure::Cpu => seconds,
        Measure::Memory => mebibytes,
        Measure::Counter(_) => count,
    };
    Quantity::logarithmic(title, spell)
}

/// A program's figure as it is drawn. `None` unless the program solved the whole input, and for 0,
/// which has no place on a logarithmic axis.
fn drawn(measure: Measure, row: &Ranked) -> Option<Spread> {
    let spread = measure.spread(&row.result)?;
    if spread.min <= 0.0 || !row.result.is_accepted() {
        return None;
    }
    Some(if measure == Measure::Memory {
        spread.map(|bytes| bytes / f64::from(1 << 20))
    } else {
        spread
    })
}

/// One program's results, each with its place on the horizontal axis.
struct Series<'a> {
    name: String,
    points: Vec<(f64, &'a Ranking, &'a Ranked)>,
}

impl Series<'_> {
    fn failures(&self) -> String {
        let failed = self.points.iter().filter(|(.., row)| row.result.verdict.is_failure()).count();
        if failed > 0 {
            format!("not AC at {failed} of {} points", self.points.len())
        } else {
            String::new()
        }
    }
}

/// A series for each program, over inputs that have these places.
fn series_by_program<'a>(inputs: &[(f64, &'a Ranking)]) -> Vec<Series<'a>> {
    let mut all = Vec::new();
    for index in 0..inputs.first().map_or(0, |(_, ranking)| ranking.rows.len()) {
        let point = |&(place, ranking): &(f64, &'a Ranking)| {
            Some((place, ranking, ranking.rows.iter().find(|row| row.index == index)?))
        };
        let mut points: Vec<_> = inputs.iter().filter_map(point).collect();
        points.sort_by(|(one, ..), (other, ..)| one.total_cmp(other));
        let (.., first) = points[0];
        all.push(Series { name: first.label.name.clone(), points });
    }
    all
}

/// A plot for each measure. With `is_per_scenario`, a batch's figure is divided among its
/// scenarios.
fn plots_of(
    all: &[Series],
    across: &Quantity,
    measures: &Measures,
    is_per_scenario: bool,
) -> Vec<Plot> {
    let plot = |measure: Measure| {
        let point = |&(place, ranking, row): &(f64, &Ranking, &Ranked)| {
            let spread = drawn(measure, row)?;
            Some((
                place,
                if is_per_scenario {
                    spread.map(|value| per_scenario(measure, value, ranking))
                } else {
                    spread
                },
            ))
        };
        let curve = |(style, series): (usize, &Series)| Curve {
            style,
            points: series.points.iter().filter_map(point).collect(),
        };
        let title = if is_per_scenario {
            per_scenario_title(measure, measures)
        } else {
            measures.title(measure).into()
        };
        Plot {
            x: across.clone(),
            y: quantity(measure, &title),
            curves: all.iter().enumerate().map(curve).collect(),
        }
    };
    shown(measures).into_iter().map(plot).collect()
}

fn draw_series(page: &mut Page, all: &[Series], plots: &[Plot]) {
    page.plots(plots);
    for (style, series) in all.iter().enumerate() {
        page.key(style, &series.name, &series.failures());
    }
}

/// How one program's curves grow, in words. It is empty if no curve supports a fit.
fn exponents(plots: &[Plot], style: usize) -> String {
    let fit = |plot: &Plot| {
        let medians: Vec<_> = plot.curves[style]
            .points
            .iter()
            .map(|(place, spread)| (*place, spread.median))
            .collect();
        Some(format!("{} {:.2}", plot.y.title, exponent(&medians)?))
    };
    let found: Vec<_> = plots.iter().filter(|plot| plot.x.is_logarithmic).filter_map(fit).collect();
    if found.is_empty() { String::new() } else { format!("exponent: {}", found.join(", ")) }
}

fn draw_scaling(page: &mut Page, inputs: &[(f64, &Ranking)], axis: Abscissa, measures: &Measures) {
    let all = series_by_program(inputs);
    let plots = plots_of(&all, &axis.quantity(), measures, false);
    page.plots(&plots);
    for (style, series) in all.iter().enumerate() {
        let mut remarks = vec![exponents(&plots, style), series.failures()];
        remarks.retain(|remark| !remark.is_empty());
        page.key(style, &series.name, &remarks.join("; "));
    }
}

/// The bands of one file. The scenarios with no solution have no place on the axis.
fn draw_depths(page: &mut Page, rankings: &[Ranking], measures: &Measures) {
    let place = |ranking: &Ranking| {
        ranking.band.as_ref().and_then(|band| band.depths.and(Some(band.mean_depth)))
    };
    let inputs: Vec<_> =
        rankings.iter().filter_map(|ranking| Some((place(ranking)?, ranking))).collect();
    if inputs.is_empty() {
        return draw_bars(page, &rankings[0], measures);
    }
    let all = series_by_program(&inputs);
    page.heading(&rankings[0].file);
    draw_series(page, &all, &plots_of(&all, &Quantity::linear("depth"), measures, true));
}

/// The axis of a parameter, and the place of each of its values. Values that are no numbers stand
/// at even distances.
fn parameter_axis(parameter: &Parameter) -> (Quantity, Vec<f64>) {
    let number = |value: &String| value.parse::<f64>().ok().filter(|number| number.abs() < 1e15);
    let Some(numbers) = parameter.values.iter().map(number).collect::<Option<Vec<_>>>() else {
        let places = (0..parameter.values.len()).map(|index| index as f64).collect();
        return (
            Quantity { categories: parameter.values.clone(), ..Quantity::linear(&parameter.name) },
            places,
        );
    };
    let is_wide = Spread::of(numbers.iter().copied())
        .is_some_and(|spread| spread.min > 0.0 && spread.max >= 30.0 * spread.min);
    let axis = if is_wide {
        Quantity::logarithmic(&parameter.name, count)
    } else {
        Quantity::linear(&parameter.name)
    };
    (axis, numbers)
}

/// Each measure against the first parameter. A command that lacks it is a level line.
fn draw_parameter(page: &mut Page, ranking: &Ranking, parameter: &Parameter, measures: &Measures) {
    let (axis, places) = parameter_axis(parameter);
    let mut all = Vec::<Series>::new();
    for row in &ranking.rows {
        let mut name = row.label.template.clone();
        let mut own_value = None;
        for (other, value) in &row.label.parameters {
            if *other == parameter.name {
                own_value = Some(value);
            } else {
                name += &format!(", {other} = {value}");
            }
        }
        if all.last().is_none_or(|series| series.name != name) {
            all.push(Series { name, points: Vec::new() });
        }
        let last = all.len() - 1;
        for (value, &place) in parameter.values.iter().zip(&places) {
            if own_value.is_none_or(|own| own == value) {
                all[last].points.push((place, ranking, row));
            }
        }
        all[last].points.sort_by(|(one, ..), (other, ..)| one.total_cmp(other));
    }
    page.heading(&ranking.file);
    draw_series(page, &all, &plots_of(&all, &axis, measures, false));
}

fn no_figures(row: &Ranked) -> String {
    format!("{}: no figures", row.result.verdict.code())
}

fn draw_bars(page: &mut Page, ranking: &Ranking, measures: &Measures) {
    page.heading(&format!("{}: median, and the range of the runs", ranking.file));
    let longest = |measure| {
        ranking
            .rows
            .iter()
            .filter_map(|row| drawn(measure, row))
            .map(|spread| spread.max)
            .fold(0.0, f64::max)
    };
    for pair in shown(measures).chunks(2) {
        let quantities: Vec<_> =
            pair.iter().map(|&measure| quantity(measure, measures.title(measure))).collect();
        page.bar_titles(&quantities);
        for row in &ranking.rows {
            let remark = if row.has_figures() { String::new() } else { no_figures(row) };
            page.bar_key(row.index, &row.label.name, &remark);
            let bars = pair
                .iter()
                .zip(&quantities)
                .map(|(&measure, quantity)| (quantity, drawn(measure, row), longest(measure)));
            page.bars(row.index, bars);
        }
    }
}

/// For the time and each counter: a cactus plot, and the median by depth.
fn draw_study(page: &mut Page, ranking: &Ranking, measures: &Measures) {
    let curves = |points_of: &dyn Fn(&Ranked) -> Vec<(f64, f64)>| {
        let curve = |row: &Ranked| {
            let positive = points_of(row).into_iter().filter(|&(_, value)| value > 0.0);
            Curve {
                style: row.index,
                points: positive.map(|(place, value)| (place, Spread::single(value))).collect(),
            }
        };
        ranking.rows.iter().filter(|row| row.has_figures()).map(curve).collect()
    };
    let mut bands = bands(&ranking.hardness, MAX_BANDS);
    bands.retain(|band| band.depths.is_some());
    page.heading(&ranking.file);
    for measure in std::iter::once(measures.clock()).chain(measures.each_counter()) {
        let cactus = curves(&|row| {
            let solved = row.result.parts.iter().filter(|part| part.is_accepted());
            let mut figures: Vec<_> = solved.filter_map(|part| measure.typical(part)).collect();
            figures.sort_by(f64::total_cmp);
            (1..).map(f64::from).zip(figures).collect()
        });
        let medians = curves(&|row| {
            bands
                .iter()
                .filter_map(|band| Some((band.mean_depth, band.median(&row.result, measure)?)))
                .collect()
        });
        let title = measures.title(measure);
        page.plots(&[
            Plot {
                x: Quantity::linear("scenarios solved within that"),
                y: quantity(measure, &format!("{title} for one scenario")),
                curves: cactus,
            },
            Plot {
                x: Quantity::linear("depth"),
                y: quantity(measure, &format!("median {title}")),
                curves: medians,
            },
        ]);
    }
    for row in &ranking.rows {
        let remark = if row.has_figures() {
            format!("solved {} of {}", row.result.right, ranking.scenarios)
        } else {
            no_figures(row)
        };
        page.key(row.index, &row.label.name, &remark);
    }
}

/// The inputs that make a curve along an axis. There are none if their places are nearly equal,
/// since such a curve would show only noise.
fn placed_inputs(files: &[Vec<Ranking>], axis: Abscissa) -> Vec<(f64, &Ranking)> {
    let whole_files = files.iter().flatten().filter(|ranking| ranking.band.is_none());
    let placed: Vec<_> = whole_files
        .map(|ranking| (axis.place(ranking), ranking))
        .filter(|&(place, _)| place > 0.0)
        .collect();
    let least_span = if axis == Abscissa::Bytes { 1.5 } else { 1.05 };
    let places = Spread::of(placed.iter().map(|&(place, _)| place));
    if places.is_some_and(|places| places.max >= least_span * places.min) {
        placed
    } else {
        Vec::new()
    }
}

pub(super) fn chart(
    files: &[Vec<Ranking>],
    axis: Abscissa,
    parameter: Option<&Parameter>,
    measures: &Measures,
    heading: Option<&str>,
) -> String {
    let mut page = Page::new();
    if let Some(heading) = heading {
        page.heading(heading);
    }
    let placed = if parameter.is_none() { placed_inputs(files, axis) } else { Vec::new() };
    if !placed.is_empty() {
        draw_scaling(&mut page, &placed, axis, measures);
    }
    for rankings in files {
        let ranking = &rankings[0];
        let is_drawn = placed.iter().any(|&(_, other)| std::ptr::eq(other, ranking));
        if ranking.band.is_some() {
            draw_depths(&mut page, rankings, measures);
        } else if let Some(parameter) = parameter {
            draw_parameter(&mut page, ranking, parameter, measures);
        } else if !ranking.is_per_scenario && !is_drawn {
            draw_bars(&mut page, ranking, measures);
        }
        if ranking.is_per_scenario {
            draw_study(&mut page, ranking, measures);
        }
    }
    page.into_svg()
}
