//! Sums up a race with a process for each scenario, by the scenarios' depth.

use std::collections::BTreeMap;

use super::measure::{Measure, Measures};
use super::standing::{Standing, spell_count};
use super::statistics::Spread;
use crate::harness::report::table::Table;

/// The table has about this many rows at most, and never fewer than three bands.
const MAX_ROWS: usize = 24;

/// What makes a scenario hard.
#[derive(Clone)]
pub(crate) struct Hardness {
    pub size: usize,
    /// `None` if it has no solution.
    pub depth: Option<usize>,
    /// Both in words.
    pub words: String,
}

/// The scenarios of some neighbouring depths.
pub(super) struct Band {
    lowest: usize,
    highest: usize,
    pub mean_depth: f64,
    pub scenarios: Vec<usize>,
}

/// Folds the depths into at most this many bands of one width. Scenarios with no solution are in none.
pub(super) fn bands(hardness: &[Hardness], most: usize) -> Vec<Band> {
    let depths = || hardness.iter().enumerate().filter_map(|(index, it)| Some((it.depth?, index)));
    let Some(((least, _), (greatest, _))) = depths().min().zip(depths().max()) else {
        return Vec::new();
    };
    let width = (greatest - least + 1).div_ceil(most);
    let mut members = BTreeMap::<usize, Vec<_>>::new();
    for (depth, index) in depths() {
        members.entry(depth - (depth - least) % width).or_default().push((depth, index));
    }
    let band = |(lowest, members): (usize, Vec<(usize, usize)>)| Band {
        lowest,
        highest: greatest.min(lowest + width - 1),
        mean_depth: members.iter().map(|&(depth, _)| depth as f64).sum::<f64>()
            / members.len() as f64,
        scenarios: members.into_iter().map(|(_, index)| index).collect(),
    };
    members.into_iter().map(band).collect()
}

/// A program's median on some scenarios. One that it did not solve counts as endless, so there is no median unless it solved most.
pub(super) fn median(row: &Standing, scenarios: &[usize], measure: Measure) -> Option<f64> {
    let figure = |&index: &usize| {
        if row.parts[index].is_solved() {
            row.parts[index].figures.get(measure)
        } else {
            Some(f64::INFINITY)
        }
    };
    let figures = scenarios.iter().map(figure).collect::<Option<Vec<_>>>()?;
    Spread::of(figures.into_iter()).map(|it| it.median).filter(|it| it.is_finite())
}

/// A row for each band and each program that has figures.
pub(super) fn table(rows: &[Standing], hardness: &[Hardness], measures: &Measures) -> Table {
    let rows: Vec<_> = rows.iter().filter(|row| row.has_figures()).collect();
    let label = |band: &Band| {
        if band.lowest == band.highest {
            band.lowest.to_string()
        } else {
            format!("{}..{}", band.lowest, band.highest)
        }
    };
    let mut groups: Vec<_> = bands(hardness, (MAX_ROWS / rows.len().max(1)).max(3))
        .into_iter()
        .map(|band| (label(&band), band.scenarios))
        .collect();
    groups.push((
        "none".into(),
        (0..hardness.len()).filter(|&index| hardness[index].depth.is_none()).collect(),
    ));

    let mut lines = Vec::new();
    for (label, scenarios) in groups.iter().filter(|(_, scenarios)| !scenarios.is_empty()) {
        for row in &rows {
            let solved = scenarios.iter().filter(|&&index| row.parts[index].is_solved()).count();
            let time = median(row, scenarios, measures.clock())
                .map_or("-".into(), |seconds| format!("{seconds:.4}"));
            let mut cells = vec![
                label.clone(),
                row.name.clone(),
                format!("{solved}/{}", scenarios.len()),
                time,
            ];
            cells.extend(
                measures
                    .each_counter()
                    .map(|counter| median(row, scenarios, counter).map_or("-".into(), spell_count)),
            );
            lines.push(cells);
        }
    }
    let mut headings = vec![
        "depth".into(),
        "program".into(),
        "solved".into(),
        format!("median {} s", measures.name(measures.clock())),
    ];
    headings.extend(measures.counters.iter().map(|name| format!("median {name}")));
    Table::of_texts(headings, lines)
}
