//! A whole run of `compare`: the races on all inputs, and what is reported of them.

use std::io;
use std::sync::{Mutex, MutexGuard};

use serde_json::{Map, Value, json};

use super::baseline::Baseline;
use super::chart::{Abscissa, chart};
use super::depths::{Band, Hardness};
use super::gate::Gate;
use super::parameters::Parameter;
use super::ranking::{Ranked, Ranking};
use super::rounds::Race;
use super::tables::{depth_table, depth_text, per_scenario_title};
use crate::error::Error;
use crate::harness::report::table::{Export, Table, json_document, markdown_text};
use crate::harness::run::entrant::Entrant;
use crate::harness::run::test_case::{Delivery, TestCase};
use crate::harness::run::verdict::Verdict;
use crate::sys::Machine;
use crate::sys::locked;
use crate::text::counted;

/// An input to race on.
pub(crate) struct RaceInput<'a> {
    pub case: &'a TestCase,
    /// The depths of its file's scenarios that it has, if it has only some.
    pub band: Option<Band>,
    /// By scenario, if a study or a plot needs it.
    pub hardness: Vec<Hardness>,
}

#[derive(Default)]
struct Progress {
    /// The rankings of each file. A file has several if it is split by depth.
    finished: Vec<Vec<Ranking>>,
    /// Those of the file that is under way, as far as they have figures.
    current: Vec<Ranking>,
    /// What is missing, if the comparison has ended early.
    partial_note: Option<String>,
}

impl Progress {
    fn rankings(&self) -> impl Iterator<Item = &Ranking> {
        self.finished.iter().flatten()
    }
}

pub(crate) struct Comparison {
    pub race: Race,
    pub baseline: Option<Baseline>,
    pub parameters: Vec<Parameter>,
    /// Whether the exports have a row for each scenario.
    pub lists_scenarios: bool,
    /// An interrupt reads it from another thread.
    progress: Mutex<Progress>,
}

impl Comparison {
    pub fn new(race: Race) -> Self {
        Self {
            race,
            baseline: None,
            parameters: Vec::new(),
            lists_scenarios: false,
            progress: Mutex::default(),
        }
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        locked(&self.progress)
    }

    /// Races the programs on one input. `on_round` gets the number of rounds that are planned.
    pub fn race_on(
        &self,
        input: RaceInput,
        entrants: &[Entrant],
        on_round: &dyn Fn(usize),
    ) -> io::Result<()> {
        let RaceInput { case, band, hardness } = input;
        let race = &self.race;
        let has_short_runs = band.is_some() || case.input.delivery == Delivery::PerScenario;
        let mut rows = Vec::new();
        for (index, entrant) in entrants.iter().enumerate() {
            let label = entrant.label.clone();
            let saved = self
                .baseline
                .as_ref()
                .map(|baseline| baseline.result(&case.input, &label.name, &race.measures));
            let saved = saved.transpose().map_err(|error: Error| io::Error::other(error))?;
            let start_up = if has_short_runs { case.start_up(entrant, race.limits)? } else { None };
            let is_reference = race.has_reference && index == 0;
            rows.push(Ranked { index, label, saved, start_up, is_reference, ..Ranked::default() });
        }
        let mut unlisted = Some(Ranking::new(case, band, hardness, rows));
        race.run(entrants, case, &mut |planned, results| {
            if let Some(results) = results {
                let mut progress = self.progress();
                progress.current.extend(unlisted.take());
                progress.current.last_mut().expect("listed above").update(results, race);
            }
            on_round(planned);
        })
    }

    /// Ends the current file, and returns its results as the terminal shows them.
    pub fn finish_file(&self) -> String {
        let mut progress = self.progress();
        let rankings = std::mem::take(&mut progress.current);
        let text = match rankings.first() {
            None => return String::new(),
            Some(ranking) if ranking.band.is_none() => ranking.to_text(&self.race),
            Some(_) => depth_text(&rankings, &self.race.measures),
        };
        progress.finished.push(rankings);
        if progress.finished.len() > 1 { format!("\n{text}") } else { text }
    }

    /// Ends the comparison early, and returns what the terminal has yet to show. `None` if there
    /// are no results at all.
    pub fn mark_partial(&self, planned_files: usize) -> Option<String> {
        let whole = self.progress().finished.len();
        let text = self.finish_file();
        let more = if text.is_empty() { "" } else { ", and some rounds on the next" };
        let note = format!(
            "These results are partial: they cover {whole} of {}{more}.",
            counted(planned_files, "input")
        );
        let mut progress = self.progress();
        if progress.finished.is_empty() {
            return None;
        }
        Some(format!("{text}\n{}\n", progress.partial_note.insert(note)))
    }

    /// Lists each program's slowest scenarios of the last input. `extraction` gives the command
    /// that extracts some.
    pub fn slowest(&self, count: usize, extraction: &dyn Fn(&[usize]) -> String) -> String {
        self.progress()
            .rankings()
            .last()
            .map(|ranking| ranking.slowest(count, extraction))
            .unwrap_or_default()
    }

    /// The first failure, or else whether any result is undecided.
    pub fn verdict(&self) -> Verdict {
        let progress = self.progress();
        let rows = progress.rankings().flat_map(|ranking| &ranking.rows);
        rows.map(|row| row.result.verdict).fold(Verdict::Accepted, Verdict::and)
    }

    /// `None` if there is no limit, or if the results are partial.
    pub fn gate(&self) -> Option<Gate> {
        let progress = self.progress();
        if progress.partial_note.is_some() {
            return None;
        }
        Some(Gate::new(
            &progress.rankings().collect::<Vec<_>>(),
            self.race.gate?,
            &self.race.measures,
        ))
    }

    /// Any axis but the bytes and the scenarios needs the hardness of the scenarios.
    pub fn to_svg(&self, axis: Option<Abscissa>) -> String {
        let progress = self.progress();
        let heading = progress.partial_note.as_deref();
        chart(
            &progress.finished,
            axis.unwrap_or(Abscissa::Bytes),
            self.parameters.first(),
            &self.race.measures,
            heading,
        )
    }

    fn exported_results(&self) -> Vec<Value> {
        let progress = self.progress();
        let mut rows = Vec::new();
        for ranking in progress.rankings() {
            rows.extend(ranking.rows.iter().map(|row| ranking.exported(row, &self.race)));
        }
        rows
    }

    fn exported_scenarios(&self) -> Vec<Value> {
        self.progress()
            .rankings()
            .flat_map(|ranking| ranking.exported_scenarios(&self.race.measures))
            .collect()
    }

    /// The table with a column for each counter and each parameter.
    fn flattened(&self, mut table: Table) -> Table {
        let counters: Vec<_> =
            self.race.measures.counters.names.iter().map(String::as_str).collect();
        let parameters: Vec<_> =
            self.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        table.split_column("counters", "counter_", &counters);
        table.split_column("parameters", "parameter_", &parameters);
        table
    }

    fn any_ranking(&self, holds: fn(&Ranking) -> bool) -> bool {
        self.progress().rankings().any(holds)
    }

    /// The tables and sentences on all files.
    fn markdown_parts(&self) -> Vec<String> {
        let measures = &self.race.measures;
        let progress = self.progress();
        let mut whole = Table::default();
        let mut parts = Vec::new();
        for rankings in &progress.finished {
            if rankings[0].band.is_some() {
                let title = format!(
                    "{}: {}",
                    rankings[0].file,
                    per_scenario_title(measures.ranking, measures)
                );
                parts.push(format!(
                    "{}\n\n{}",
                    markdown_text(&title),
                    depth_table(rankings, measures).to_markdown()
                ));
                continue;
            }
            let table = rankings[0].table(&self.race);
            whole.headings = [vec!["file".into()], table.headings].concat();
            whole.rows.extend(
                table.rows.into_iter().map(|row| [vec![json!(rankings[0].file)], row].concat()),
            );
            parts.extend(rankings[0].study_table(measures).map(|table| table.to_markdown()));
        }
        if !whole.rows.is_empty() {
            parts.insert(0, whole.to_markdown());
        }
        let sentences = progress.rankings().flat_map(|ranking| {
            [ranking.differences(measures), ranking.failures(measures)].concat()
        });
        parts.extend(sentences.map(|sentence| markdown_text(&sentence) + "\n"));
        parts.extend(progress.partial_note.iter().map(|note| format!("{note}\n")));
        parts
    }
}

impl Export for Comparison {
    fn to_json(&self) -> String {
        let measures = &self.race.measures;
        let unit =
            |(index, name): (usize, &String)| (name.clone(), json!(measures.counters.unit(index)));
        let units: Map<_, _> = measures.counters.names.iter().enumerate().map(unit).collect();
        let is_partial = self.progress().partial_note.is_some();
        let mut document = json!({
            "machine": Machine::this(),
            "measure": measures.name(measures.ranking),
            "per_scenario": self.any_ranking(|ranking| ranking.is_per_scenario),
            "partial": is_partial,
            "counter_units": units,
            "results": self.exported_results(),
        });
        if self.lists_scenarios {
            document["scenarios"] = json!(self.exported_scenarios());
        }
        json_document(document)
    }

    fn to_csv(&self) -> String {
        if self.lists_scenarios {
            return self.flattened(Table::of(self.exported_scenarios())).to_csv();
        }
        let rows = self.exported_results();
        let has_costs = rows.iter().any(|row| !row["cost"].is_null());
        let mut table = Table::of(rows).select(|_, heading| match heading {
            "ratio_low" | "ratio_high" | "within_noise" | "is_reference" => {
                self.race.has_reference || self.baseline.is_some()
            }
            "cost" | "optimum" => has_costs,
            "solved" | "par2_seconds" => self.any_ranking(|ranking| ranking.is_per_scenario),
            "speed_up" => !self.parameters.is_empty(),
            "depth_low" | "depth_high" => self.any_ranking(|ranking| ranking.band.is_some()),
            "input_bytes" | "input_digest" | "samples" => false,
            _ => true,
        });
        table.split_column("wall_seconds", "wall_", &["median", "min", "max"]);
        table.split_column("cpu_seconds", "cpu_", &["median", "min", "max"]);
        self.flattened(table).to_csv()
    }

    fn to_markdown(&self) -> String {
        let mut parts = self.markdown_parts();
        parts.extend(self.gate().map(|gate| gate.to_markdown()));
        if self.lists_scenarios {
            parts.push(self.flattened(Table::of(self.exported_scenarios())).to_markdown());
        }
        parts.join("\n")
    }
}
