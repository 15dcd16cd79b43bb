//! Draws the results of `compare`: curves against the size of the input, bars for one size, or a study of the scenarios.

use super::depths::{Hardness, bands, median};
use super::measure::{Measure, Measures};
use super::plot::{Curve, Page, Plot, Quantity, bytes, count, seconds, short};
use super::standing::Standing;
use super::statistics::{Spread, exponent, growth_factor};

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

    fn title(self) -> &'static str {
        [
            "size of the input",
            "scenarios",
            "mean depth of the solvable scenarios",
            "mean size of a scenario",
        ][self as usize]
    }

    fn quantity(self) -> Quantity {
        // Work grows by a factor with each move, and by a power of the other sizes.
        Quantity {
            title: self.title().into(),
            spell: if self == Self::Bytes { bytes } else { short },
            is_logarithmic: self != Self::Depth,
        }
    }

    fn place(self, rows: &[Standing], hardness: &[Hardness]) -> f64 {
        let mean =
            |values: Vec<usize>| values.iter().sum::<usize>() as f64 / values.len().max(1) as f64;
        match self {
            Self::Bytes => rows[0].input_bytes as f64,
            Self::Scenarios => rows[0].scenarios as f64,
            Self::Depth => mean(hardness.iter().filter_map(|it| it.depth).collect()),
            Self::Size => mean(hardness.iter().map(|it| it.size).collect()),
        }
    }
}

/// What a vertical axis or a bar shows.
#[derive(Clone, Copy)]
enum Shown {
    Measure(Measure),
    Memory,
}

impl Shown {
    fn all(measures: &Measures) -> Vec<Self> {
        [Self::Measure(measures.clock()), Self::Memory]
            .into_iter()
            .chain(measures.each_counter().map(Self::Measure))
            .collect()
    }

    /// `pattern` has `{}` in place of the name.
    fn quantity(self, measures: &Measures, pattern: &str) -> Quantity {
        let (name, spell): (_, fn(f64) -> String) = match self {
            Self::Measure(Measure::Wall) => ("wall time", seconds),
            Self::Measure(Measure::Cpu) => ("CPU time", seconds),
            Self::Measure(counter) => (measures.name(counter), count),
            Self::Memory => ("peak memory", bytes),
        };
        Quantity { title: pattern.replace("{}", name), spell, is_logarithmic: true }
    }

    /// A program's figure for a whole input, which it must have solved. A logarithmic axis has no place for 0.
    fn of(self, row: &Standing) -> Option<Spread> {
        let spread =
            if let Self::Measure(measure) = self { row.spread(measure) } else { row.peak_bytes() };
        spread.filter(|it| it.min > 0.0 && row.solved == row.scenarios)
    }
}

/// How one program's curves grow, in words. It is empty if no curve supports a fit.
fn fits(plots: &[Plot], entrant: usize) -> String {
    let fit = |plot: &Plot| {
        let curve = plot.curves.iter().find(|curve| curve.entrant == entrant)?;
        let medians: Vec<_> = curve.points.iter().map(|&(place, it)| (place, it.median)).collect();
        let value =
            if plot.x.is_logarithmic { exponent(&medians) } else { growth_factor(&medians) }?;
        Some(format!("{} {value:.2}", plot.y.title))
    };
    let found: Vec<_> = plots.iter().filter_map(fit).collect();
    match plots.first().filter(|_| !found.is_empty()) {
        Some(plot) if plot.x.is_logarithmic => format!("exponent: {}", found.join(", ")),
        Some(_) => format!("factor for each further move: {}", found.join(", ")),
        None => String::new(),
    }
}

fn joined(remarks: [String; 2]) -> String {
    remarks.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("; ")
}

fn draw_bars(page: &mut Page, rows: &[Standing], measures: &Measures) {
    page.heading(&format!("{}: median, and the range of the runs", rows[0].file));
    for pair in Shown::all(measures).chunks(2) {
        let quantities: Vec<_> = pair.iter().map(|shown| shown.quantity(measures, "{}")).collect();
        page.bar_titles(&quantities);
        for row in rows {
            let remark = if row.has_figures() {
                String::new()
            } else {
                format!("{}: no figures", row.verdict.code())
            };
            page.key(row.entrant, &row.name, &remark);
            let longest = |shown: Shown| {
                rows.iter().filter_map(|row| shown.of(row)).map(|it| it.max).fold(0.0, f64::max)
            };
            page.bars(
                row.entrant,
                pair.iter()
                    .zip(&quantities)
                    .map(|(&shown, quantity)| (quantity, shown.of(row), longest(shown))),
            );
        }
    }
}

fn draw_curves(
    page: &mut Page,
    inputs: &[(f64, &[Standing])],
    axis: Abscissa,
    measures: &Measures,
) {
    let mut rows: Vec<_> =
        inputs.iter().flat_map(|&(place, rows)| rows.iter().map(move |row| (place, row))).collect();
    rows.sort_by(|a, b| a.1.entrant.cmp(&b.1.entrant).then(a.0.total_cmp(&b.0)));
    let programs: Vec<_> = rows.chunk_by(|a, b| a.1.entrant == b.1.entrant).collect();
    let plot = |shown: Shown| {
        let curve = |program: &&[(f64, &Standing)]| Curve {
            entrant: program[0].1.entrant,
            points: program
                .iter()
                .filter_map(|&(place, row)| Some((place, shown.of(row)?)))
                .collect(),
        };
        Plot {
            x: axis.quantity(),
            y: shown.quantity(measures, "{}"),
            curves: programs.iter().map(curve).collect(),
        }
    };
    let plots: Vec<_> = Shown::all(measures).into_iter().map(plot).collect();
    page.plots(&plots);
    for program in &programs {
        let Standing { entrant, name, .. } = program[0].1;
        let failed = program.iter().filter(|(_, row)| row.verdict.is_failure()).count();
        let failures =
            if failed > 0 { format!("not AC on {failed} of the inputs") } else { String::new() };
        page.key(*entrant, name, &joined([fits(&plots, *entrant), failures]));
    }
}

/// For the time and each counter: a cactus plot, and the median by depth.
fn draw_study(page: &mut Page, rows: &[Standing], hardness: &[Hardness], measures: &Measures) {
    let linear =
        |title: &str| Quantity { title: title.into(), spell: count, is_logarithmic: false };
    let curves = |points: &dyn Fn(&Standing) -> Vec<(f64, f64)>| {
        let shown = |row| {
            points(row)
                .into_iter()
                .filter(|&(_, value)| value > 0.0)
                .map(|(place, value)| (place, Spread::single(value)))
        };
        rows.iter()
            .filter(|row| row.has_figures())
            .map(|row| Curve { entrant: row.entrant, points: shown(row).collect() })
            .collect()
    };
    let bands = bands(hardness, MAX_BANDS);
    page.heading(&rows[0].file);
    let mut by_depth = Vec::new();
    for measure in std::iter::once(measures.clock()).chain(measures.each_counter()) {
        let cactus = curves(&|row| {
            let mut figures: Vec<_> = row
                .parts
                .iter()
                .filter(|it| it.is_solved())
                .filter_map(|it| it.figures.get(measure))
                .collect();
            figures.sort_by(f64::total_cmp);
            (1..).map(f64::from).zip(figures).collect()
        });
        let medians = curves(&|row| {
            bands
                .iter()
                .filter_map(|band| Some((band.mean_depth, median(row, &band.scenarios, measure)?)))
                .collect()
        });
        let shown = Shown::Measure(measure);
        let plots = [
            Plot {
                x: linear("scenarios solved within that"),
                y: shown.quantity(measures, "{} for one scenario"),
                curves: cactus,
            },
            Plot { x: linear("depth"), y: shown.quantity(measures, "median {}"), curves: medians },
        ];
        page.plots(&plots);
        let [_, medians] = plots;
        by_depth.push(medians);
    }
    for row in rows {
        let solved = if row.has_figures() {
            format!("solved {} of {}", row.solved, row.scenarios)
        } else {
            format!("{}: no figures", row.verdict.code())
        };
        page.key(row.entrant, &row.name, &joined([solved, fits(&by_depth, row.entrant)]));
    }
}

/// Each input has its results, and what makes its scenarios hard if the axis or a study needs that.
pub(super) fn chart(
    inputs: &[(&[Standing], &[Hardness])],
    axis: Abscissa,
    measures: &Measures,
    heading: Option<&str>,
) -> String {
    let mut page = Page::new();
    if let Some(heading) = heading {
        page.heading(heading);
    }
    // A logarithmic axis has no place for 0, and a curve through nearly equal places would show only noise.
    let mut placed: Vec<_> = inputs
        .iter()
        .map(|&(rows, hardness)| (axis.place(rows, hardness), rows))
        .filter(|&(place, _)| place > 0.0)
        .collect();
    let least_span = if axis == Abscissa::Bytes { 1.5 } else { 1.05 };
    if Spread::of(placed.iter().map(|&(place, _)| place))
        .is_some_and(|it| it.max >= least_span * it.min)
    {
        draw_curves(&mut page, &placed, axis, measures);
    } else {
        placed.clear();
    }
    for &(rows, hardness) in inputs {
        if !rows[0].parts.is_empty() {
            draw_study(&mut page, rows, hardness, measures);
        } else if placed.iter().all(|&(_, drawn)| !std::ptr::eq(drawn, rows)) {
            draw_bars(&mut page, rows, measures);
        }
    }
    page.into_svg()
}
