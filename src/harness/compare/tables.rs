//! The tables and sentences of `compare`, for the terminal and for Markdown.

use super::depths::{Band, bands};
use super::difference::Difference;
use super::measure::{Measure, Measures};
use super::plot::{count, mebibytes, seconds};
use super::ranking::{Ranked, Ranking};
use super::rounds::Race;
use super::statistics::Spread;
use crate::harness::report::table::{Table, aligned};
use crate::harness::run::result::TestResult;
use crate::text::{counted, printable, spell_number};

/// The table of a study has about this many rows at most, and never fewer than three bands.
const MAX_STUDY_ROWS: usize = 24;
const MIB: f64 = (1 << 20) as f64;

fn or_dash(cell: Option<String>) -> String {
    cell.unwrap_or("-".into())
}

pub(super) fn scenarios_per_second(result: &TestResult) -> Option<f64> {
    Measure::Wall.typical(result).map(|wall| result.right as f64 / wall)
}

/// `None` unless each scenario had a process.
pub(super) fn par2_seconds(result: &TestResult, race: &Race) -> Option<f64> {
    if result.parts.is_empty() {
        return None;
    }
    Spread::of(race.values(race.measures.clock(), result).into_iter()).map(|spread| spread.median)
}

/// Why a result is not AC. A study also names a wrong answer that follows a time-out.
pub(super) fn detail(result: &TestResult) -> String {
    let is_worse = |part: &TestResult| !part.is_accepted() && !part.verdict.is_over_limit();
    match result.parts.iter().position(is_worse) {
        Some(index) if result.verdict.is_over_limit() => {
            format!(
                "{}; scenario {} is {}",
                result.detail,
                index + 1,
                result.parts[index].verdict.code()
            )
        }
        _ => result.detail.clone(),
    }
}

/// A measure over the scenarios of a batch. A peak of memory is no sum, and stays as it is.
pub(super) fn per_scenario(measure: Measure, value: f64, ranking: &Ranking) -> f64 {
    if measure == Measure::Memory { value } else { value / ranking.scenarios as f64 }
}

pub(super) fn per_scenario_title(measure: Measure, measures: &Measures) -> String {
    let title = measures.title(measure);
    if measure == Measure::Memory { title.into() } else { format!("{title} per scenario") }
}

impl Ranking {
    fn headings(&self, measures: &Measures) -> Vec<String> {
        let mut headings = vec!["rank", "program", "verdict"];
        if self.is_per_scenario {
            headings.extend(["solved", "PAR-2 s"]);
        }
        headings.extend(["wall s", "cpu s", "peak MiB", "scenarios/s"]);
        headings.extend(measures.counters.names.iter().map(String::as_str));
        headings.push("ratio");
        if self.has_parameters() {
            headings.push("speed-up");
        }
        headings.into_iter().map(String::from).collect()
    }

    /// The cells from the verdict to the last counter.
    fn figure_cells(&self, result: &TestResult, race: &Race) -> Vec<String> {
        let time =
            |spread: Spread| format!("{:.4} ({:.4}-{:.4})", spread.median, spread.min, spread.max);
        let rate =
            |rate: f64| if rate < 10.0 { format!("{rate:.2}") } else { format!("{rate:.0}") };
        let mut verdict = result.verdict.code().to_owned();
        if result.is_accepted() && result.earnings.has_any && !result.earnings.is_open {
            verdict += &format!(" {}/{}", result.earnings.optimum, result.earnings.cost);
        }
        let mut cells = vec![Some(verdict)];
        if self.is_per_scenario {
            cells.push(
                (!result.samples.is_empty())
                    .then(|| format!("{}/{}", result.right, self.scenarios)),
            );
            cells.push(par2_seconds(result, race).map(|seconds| format!("{seconds:.4}")));
        }
        cells.push(Measure::Wall.spread(result).map(time));
        cells.push(Measure::Cpu.spread(result).map(time));
        cells.push(Measure::Memory.typical(result).map(|bytes| format!("{:.1}", bytes / MIB)));
        cells.push(scenarios_per_second(result).map(rate));
        cells.extend(
            race.measures.each_counter().map(|counter| counter.typical(result).map(spell_number)),
        );
        cells.into_iter().map(or_dash).collect()
    }

    /// A row for each program, and below it one for its baseline.
    pub(super) fn table(&self, race: &Race) -> Table {
        let headings = self.headings(&race.measures);
        let mut lines = Vec::new();
        for row in &self.rows {
            let remark = match row.difference {
                _ if row.is_reference => " (reference)".into(),
                Some(Difference::Paired(ratio) | Difference::Range(ratio)) => {
                    format!(" ({:.2}-{:.2})", ratio.low, ratio.high)
                }
                _ => String::new(),
            };
            let mut cells =
                vec![or_dash(row.rank.map(|rank| rank.to_string())), row.label.name.clone()];
            cells.extend(self.figure_cells(&row.result, race));
            cells.push(or_dash(row.ratio.map(|ratio| format!("{ratio:.2}{remark}"))));
            if self.has_parameters() {
                cells.push(or_dash(row.speed_up.map(|factor| format!("{factor:.2}"))));
            }
            lines.push(cells);
            if let Some(saved) = &row.saved {
                let mut cells = vec!["-".into(), format!("{} (baseline)", row.label.name)];
                cells.extend(self.figure_cells(saved, race));
                cells.resize(headings.len(), "-".into());
                lines.push(cells);
            }
        }
        Table::of_texts(headings, lines)
    }

    /// A row for each band of depth and each program that has figures, if each scenario had a
    /// process.
    pub(super) fn study_table(&self, measures: &Measures) -> Option<Table> {
        let rows: Vec<_> = self.rows.iter().filter(|row| row.has_figures()).collect();
        if !self.is_per_scenario || rows.is_empty() || self.hardness.is_empty() {
            return None;
        }
        let line = |band: &Band, row: &Ranked| {
            let solved = band
                .scenarios
                .iter()
                .filter(|&&index| row.result.parts[index].is_accepted())
                .count();
            let time =
                band.median(&row.result, measures.clock()).map(|seconds| format!("{seconds:.4}"));
            let mut cells = vec![
                band.label(),
                row.label.name.clone(),
                format!("{solved}/{}", band.scenarios.len()),
                or_dash(time),
            ];
            cells.extend(
                measures
                    .each_counter()
                    .map(|counter| or_dash(band.median(&row.result, counter).map(spell_number))),
            );
            cells
        };
        let mut lines = Vec::new();
        for band in bands(&self.hardness, (MAX_STUDY_ROWS / rows.len()).max(3)) {
            lines.extend(rows.iter().map(|row| line(&band, row)));
        }
        let mut headings = vec!["depth".into(), "program".into(), "solved".into()];
        headings.push(format!("median {} s", measures.name(measures.clock())));
        headings.extend(measures.counters.names.iter().map(|name| format!("median {name}")));
        Some(Table::of_texts(headings, lines))
    }

    /// A sentence on how each program differs from its reference.
    pub(super) fn differences(&self, measures: &Measures) -> Vec<String> {
        let sentence = |row: &Ranked| {
            Some(format!("{}: {}", self.subject(row), row.difference?.describe(measures)))
        };
        self.rows.iter().filter_map(sentence).collect()
    }

    /// A sentence for each program that is not AC, or that has no rank.
    pub(super) fn failures(&self, measures: &Measures) -> Vec<String> {
        let mut lines = Vec::new();
        for row in &self.rows {
            let subject = self.subject(row);
            if !row.result.is_accepted() {
                lines.push(format!(
                    "{} {subject}: {}",
                    row.result.verdict.code(),
                    detail(&row.result)
                ));
            }
            if row.has_figures() && row.result.right > 0 && row.rank.is_none() {
                let name = measures.name(measures.ranking);
                lines.push(format!(
                    "note on {subject}: it is not ranked, since it does not always report {name}"
                ));
            }
        }
        lines
    }

    fn subject(&self, row: &Ranked) -> String {
        let name = printable(&row.label.name);
        match &self.band {
            Some(band) => format!("{name} at depth {}", band.label()),
            None => name,
        }
    }

    /// The share of a program's time that goes to starting its processes.
    fn start_up_share(&self, row: &Ranked) -> Option<f64> {
        let processes = if self.is_per_scenario { row.result.right } else { 1 };
        Some(row.start_up? * processes as f64 / Measure::Wall.typical(&row.result)?)
    }

    fn start_up_notes(&self) -> Vec<String> {
        let note = |row: &Ranked| {
            let share = self.start_up_share(row).filter(|&share| share > 0.5)?;
            Some(format!(
                "note on {}: start-up, {:.1} ms a run, is {:.0}% of its time; a counter or \
                 --per-depth shows its search",
                self.subject(row),
                1e3 * row.start_up?,
                100.0 * share.min(1.0)
            ))
        };
        self.rows.iter().filter_map(note).collect()
    }

    pub(super) fn to_text(&self, race: &Race) -> String {
        let measures = &race.measures;
        let mut text = format!(
            "{}: {}\n{}",
            self.file,
            counted(self.scenarios as usize, "scenario"),
            self.table(race).to_text()
        );
        for line in
            [self.differences(measures), self.failures(measures), self.start_up_notes()].concat()
        {
            text += &format!("{line}\n");
        }
        if let Some(table) = self.study_table(measures) {
            text += &format!("\n{}", table.to_text());
        }
        text
    }

    /// Lists each program's slowest scenarios. `extraction` gives the command that extracts some.
    pub(super) fn slowest(&self, count: usize, extraction: &dyn Fn(&[usize]) -> String) -> String {
        let mut text = String::new();
        for row in self.rows.iter().filter(|row| !row.result.parts.is_empty()) {
            let parts = &row.result.parts;
            let time = |index: usize| Measure::Wall.typical(&parts[index]).unwrap_or_default();
            let mut indices: Vec<_> = (0..parts.len()).collect();
            indices.sort_by(|&one, &other| time(other).total_cmp(&time(one)));
            indices.truncate(count);
            let line = |&index: &usize| {
                let verdict =
                    if parts[index].is_accepted() { "" } else { parts[index].verdict.code() };
                let words = self.hardness[index].words.clone();
                vec![
                    format!("  scenario {}", index + 1),
                    format!("{:.4} s", time(index)),
                    words,
                    verdict.into(),
                ]
            };
            let lines = aligned(&indices.iter().map(line).collect::<Vec<_>>());
            let mut numbers: Vec<_> = indices.iter().map(|index| index + 1).collect();
            numbers.sort_unstable();
            text += &format!(
                "\nslowest for {}:\n{lines}  {}\n",
                printable(&row.label.name),
                extraction(&numbers)
            );
        }
        text
    }
}

fn in_given_order(ranking: &Ranking) -> Vec<&Ranked> {
    let mut rows: Vec<_> = ranking.rows.iter().collect();
    rows.sort_by_key(|row| row.index);
    rows
}

/// A row for each band of one file, and a column for each program.
pub(super) fn depth_table(bands: &[Ranking], measures: &Measures) -> Table {
    let measure = measures.ranking;
    let spell = |value: f64| match measure {
        Measure::Wall | Measure::Cpu => seconds(value),
        Measure::Memory => mebibytes(value / MIB),
        Measure::Counter(_) => count(value),
    };
    let line = |ranking: &Ranking| {
        let mut cells =
            vec![or_dash(ranking.band.as_ref().map(Band::label)), ranking.scenarios.to_string()];
        for row in in_given_order(ranking) {
            let value = measure
                .typical(&row.result)
                .map(|value| spell(per_scenario(measure, value, ranking)));
            cells.push(if row.result.is_accepted() {
                or_dash(value)
            } else {
                row.result.verdict.code().into()
            });
        }
        cells
    };
    let mut headings = vec!["depth".into(), "scenarios".into()];
    headings.extend(in_given_order(&bands[0]).iter().map(|row| row.label.name.clone()));
    Table::of_texts(headings, bands.iter().map(line))
}

/// The bands of one file as the terminal shows them.
pub(super) fn depth_text(bands: &[Ranking], measures: &Measures) -> String {
    let scenarios: u64 = bands.iter().map(|band| band.scenarios).sum();
    let title = per_scenario_title(measures.ranking, measures);
    let mut text =
        format!("{}: {}; {title}\n", bands[0].file, counted(scenarios as usize, "scenario"));
    text += &depth_table(bands, measures).to_text();
    for line in
        bands.iter().flat_map(|band| [band.differences(measures), band.failures(measures)].concat())
    {
        text += &format!("{line}\n");
    }
    for (index, row) in in_given_order(&bands[0]).into_iter().enumerate() {
        let is_mostly_start_up =
            |band: &&Ranking| band.start_up_share(in_given_order(band)[index]) > Some(0.5);
        let labels: Vec<_> = bands
            .iter()
            .filter(is_mostly_start_up)
            .filter_map(|band| Some(band.band.as_ref()?.label()))
            .collect();
        if measures.ranking.is_time() && !labels.is_empty() {
            let name = printable(&row.label.name);
            text += &format!(
                "note on {name}: start-up is most of its time at depth {}; give more such \
                 scenarios\n",
                labels.join(", ")
            );
        }
    }
    text
}
