//! `throughway compare`

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::console::{Console, say};
use super::exit::{Failure, Outcome, exit_code};
use super::options::{
    Threads, as_argument, counter_name, duration, is_stdin, one_of, reading_arguments,
};
use super::output::{Outputs, print_unless_closed, refuse_other_image, unless_closed};
use super::partial::PartialResults;
use super::programs::{Exports, MemoryLimits, Programs, prepare_test, program_files, verdict_code};
use crate::api::Reading;
use crate::harness::{
    Abscissa, Baseline, Comparison, Entrant, INPUT, Label, MIN_ROUNDS, Measures, Parameter,
    Program, Race, RaceInput, Terms, TestInput, expand, hardness_of, mentions, quote_command,
    split_by_depth,
};
use crate::sys::OnInterrupt;

const USUAL_RUNS: u32 = 5;
/// On a noisy machine, an interval needs about this many rounds to show a difference of a fifth.
const RUNS_WITH_REFERENCE: u32 = 30;

/// The words that start throughway, where it is not the program of this process. That program times
/// itself.
pub(super) static LAUNCHER: std::sync::OnceLock<Vec<OsString>> = std::sync::OnceLock::new();

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway compare boards.in --cmd ./bfs --cmd 'python3 astar.py'
  throughway compare mazes.in --cmd ./mine -j 1 --runs 10 --export-markdown race.md
  throughway compare boards.in --reference ./old --cmd ./new --fail-slower 10%
  throughway compare small.in medium.in large.in --cmd ./mine --export-svg scaling.svg
  throughway compare boards.in --cmd './mine --threads {t}' -L t 1,2,4 --export-svg threads.svg
  throughway compare boards.in --cmd ./bfs --cmd ./astar --per-depth
  throughway compare boards.in --cmd ./mine --per-scenario --slowest 5
  throughway compare boards.in --cmd ./astar --cmd ./ida --per-scenario --counter nodes --export-svg study.svg
  throughway compare boards.in --cmd ./mine --baseline main.json --measure nodes --fail-slower 0%")]
#[command(group = clap::ArgGroup::new("any_reference").args(["reference", "baseline"]))]
pub(super) struct Arguments {
    /// Inputs; each program gets each on its standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    programs: Programs,
    /// Run each command that has {NAME} once for each of these values
    #[arg(
        short = 'L',
        long,
        num_args = 2,
        value_names = ["NAME", "A,B,C"],
        allow_hyphen_values = true
    )]
    parameter_list: Vec<String>,
    /// The same for each whole number from MIN to MAX
    #[arg(
        short = 'P',
        long,
        num_args = 3,
        value_names = ["NAME", "MIN", "MAX"],
        allow_hyphen_values = true
    )]
    parameter_scan: Vec<String>,
    /// Run each band of depth as one batch, and give a table of depth by program
    #[arg(long, conflicts_with_all = ["per_scenario", "axis"])]
    per_depth: bool,
    /// Give every ratio against this program, with a 95% interval; throughway is then not timed
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true, requires = "commands")]
    reference: Option<String>,
    /// Show each program beside the one of its name in an earlier --export-json; only counters and
    /// memory can be gated
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Exit with 1 if a program is slower than the reference by more than this, such as 10%, and
    /// with 2 if that stays open
    #[arg(
        long,
        value_name = "PERCENT",
        value_parser = percentage,
        requires = "any_reference",
        allow_hyphen_values = true
    )]
    fail_slower: Option<f64>,
    /// Report the last NAME=NUMBER or NAME: NUMBER that each run writes to standard error;
    /// throughway's own is states
    #[arg(long = "counter", value_name = "NAME", value_parser = counter_name)]
    counters: Vec<String>,
    /// What ranks the programs, and what --fail-slower holds to its limit: wall, cpu, memory, or a
    /// counter's name
    #[arg(long, value_name = "NAME", default_value = "wall", value_parser = counter_name)]
    measure: String,
    /// List each program's N slowest scenarios
    #[arg(
        long,
        value_name = "N",
        requires = "per_scenario",
        value_parser = clap::value_parser!(u32).range(1..)
    )]
    slowest: Option<u32>,
    /// Timed runs of each program [default: 5, or 30 with a reference; up to 480 while
    /// --fail-slower cannot tell, and 2 for a steady counter]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// Untimed runs after the one that checks the answers
    #[arg(long, value_name = "N", default_value_t = 1)]
    warmup: u32,
    /// The CPU time for one run of a program
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "60s")]
    time_limit: Duration,
    #[command(flatten)]
    memory: MemoryLimits,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    exports: Exports,
    /// Give the exports a row for each scenario
    #[arg(long, requires = "per_scenario")]
    export_scenarios: bool,
    /// Plot time and memory against the size of the inputs, or as bars for one input; with
    /// --per-scenario, a cactus plot and the medians by depth
    #[arg(long, value_name = "FILE")]
    export_svg: Option<PathBuf>,
    /// What the plot's horizontal axis shows; depth and size are the means of what `stats` counts
    /// [default: bytes]
    #[arg(long, requires = "export_svg", value_parser = one_of(Abscissa::ALL, Abscissa::name))]
    axis: Option<Abscissa>,
}

/// `10%` as the share 0.1. Without the sign, `0.1` could mean either.
fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    match number {
        Some(percent) if percent.is_finite() && percent >= 0.0 => Ok(percent / 100.0),
        _ => Err("expected a percentage from 0% up, with its sign, such as 10%"),
    }
}

/// The programs, and how they get their inputs.
struct Lineup {
    /// The reference comes first.
    entrants: Vec<Entrant>,
    terms: Terms,
    /// The files that we write.
    own_outputs: Vec<PathBuf>,
    /// Whether throughway is timed among them.
    has_throughway: bool,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let svg = self.export_svg.as_deref();
        refuse_other_image(svg)?;
        let comparison = Arc::new(self.comparison()?);
        let commands = self.commands(&comparison.parameters)?;

        let mut inputs = self.files.clone();
        inputs.extend(self.baseline.clone());
        inputs.extend(commands.iter().flat_map(|(_, words)| program_files(words)));
        let mut outputs = Outputs::beside(inputs);
        let exports = self.exports.open(&mut outputs)?;
        let chart = outputs.open_optional(svg)?;
        if !self.is_quiet() {
            outputs.claim(None)?;
        }

        self.race_all(&comparison, &self.lineup(commands, &comparison))?;
        let exported = exports.write(&*comparison);
        if let Some(chart) = chart {
            unless_closed(chart.write_whole(comparison.to_svg(self.axis).as_bytes()))?;
        }
        exported?;
        let Some(gate) = comparison.gate() else { return Ok(verdict_code(comparison.verdict())) };
        for finding in &gate.findings {
            if self.is_quiet() {
                say(finding);
            } else {
                print_unless_closed(&format!("{finding}\n"))?;
            }
        }
        Ok(exit_code(gate.has_failed(), gate.is_open()))
    }

    /// Whether an export takes standard output, so that the tables must not.
    fn is_quiet(&self) -> bool {
        self.exports.take_stdout() || self.export_svg.as_deref().is_some_and(is_stdin)
    }

    fn comparison(&self) -> Result<Comparison, Failure> {
        let mut comparison = Comparison::new(self.race()?);
        if let Some(path) = &self.baseline {
            comparison.baseline = Some(Baseline::read(path, &comparison.race.measures)?);
        }
        comparison.parameters = self.parameters()?;
        comparison.lists_scenarios = self.export_scenarios;
        Ok(comparison)
    }

    fn race(&self) -> Result<Race, String> {
        let measures = Measures::new(&self.measure, &self.counters);
        let is_timed = measures.ranking.is_time();
        if self.baseline.is_some() && self.fail_slower.is_some() && is_timed {
            return Err(
                "saved times cannot be gated, since a machine's speed drifts from one run \
                to the next; give the old program as --reference, or give --measure a counter or \
                memory"
                    .into(),
            );
        }
        let has_bounds = self.reference.is_some() || self.baseline.is_some() && !is_timed;
        let runs =
            self.runs.unwrap_or(if has_bounds { RUNS_WITH_REFERENCE } else { USUAL_RUNS }) as usize;
        if self.reference.is_some() && is_timed && runs < MIN_ROUNDS {
            return Err(format!(
                "an interval against a reference needs --runs {MIN_ROUNDS} or more"
            ));
        }
        Ok(Race {
            gate: self.fail_slower,
            // The first round only checks the answers. A counter needs no warming up.
            untimed: if measures.ranking.is_counter() { 0 } else { 1 + self.warmup as usize },
            runs,
            adapts_runs: self.runs.is_none(),
            limits: self.memory.with_time(self.time_limit),
            has_reference: self.reference.is_some(),
            measures,
        })
    }

    fn parameters(&self) -> Result<Vec<Parameter>, String> {
        let lists = self
            .parameter_list
            .as_chunks()
            .0
            .iter()
            .map(|[name, values]| Parameter::list(name, values));
        let scans = self
            .parameter_scan
            .as_chunks()
            .0
            .iter()
            .map(|[name, min, max]| Parameter::scan(name, min, max));
        let parameters: Vec<_> = lists.chain(scans).collect::<Result<_, _>>()?;
        let commands = &self.programs.commands;
        for (index, parameter) in parameters.iter().enumerate() {
            let name = &parameter.name;
            if parameters[..index].iter().any(|earlier| earlier.name == *name) {
                return Err(format!("two parameters have the name {name}"));
            }
            if commands
                .reference
                .as_ref()
                .is_some_and(|reference| parameter.is_in(&reference.command))
            {
                return Err(format!("the reference is one program, so it cannot have {{{name}}}"));
            }
            if !commands.others.iter().any(|other| parameter.is_in(&other.command)) {
                return Err(format!(
                    "no --cmd has {{{name}}}, so that parameter would change nothing"
                ));
            }
        }
        Ok(parameters)
    }

    /// The label and the words of each program, with the reference first.
    fn commands(&self, parameters: &[Parameter]) -> Result<Vec<(Label, Vec<OsString>)>, Failure> {
        let mut commands = Vec::new();
        if let Some(reference) = &self.programs.commands.reference {
            commands.push(reference.resolve()?);
        }
        for command in &self.programs.commands.others {
            let (label, words) = command.resolve()?;
            commands.extend(expand(label, words, parameters)?);
        }
        Ok(commands)
    }

    fn lineup(&self, commands: Vec<(Label, Vec<OsString>)>, comparison: &Comparison) -> Lineup {
        let mut own_outputs = self.exports.paths();
        own_outputs.extend(self.export_svg.clone());
        let has_other_yardstick = self.reference.is_some()
            || self.baseline.is_some()
            || !comparison.parameters.is_empty();
        Lineup {
            has_throughway: commands.is_empty() || !has_other_yardstick,
            terms: self.programs.terms(commands.iter().any(|(_, words)| mentions(words, INPUT))),
            entrants: commands
                .into_iter()
                .map(|command| self.programs.entrant(command, &own_outputs))
                .collect(),
            own_outputs,
        }
    }

    /// Races on every input, and writes what has finished if that ends early.
    fn race_all(&self, comparison: &Arc<Comparison>, lineup: &Lineup) -> Result<(), Failure> {
        let partial = Arc::new(PartialResults {
            exports: self.exports.wanted().map(|(path, format)| (path.into(), format)).collect(),
            chart: self.export_svg.clone().map(|path| (path, self.axis)),
            is_quiet: self.is_quiet(),
            planned_files: self.files.len(),
        });
        let on_interrupt = {
            let partial = Arc::clone(&partial);
            let comparison = Arc::clone(comparison);
            OnInterrupt::new(move || partial.write(&comparison))
        };
        let ending =
            self.files.iter().try_for_each(|file| self.race_on_file(file, comparison, lineup));
        drop(on_interrupt);
        ending.inspect_err(|_| partial.write(comparison))
    }

    /// Races the programs on one input, and prints the results.
    fn race_on_file(
        &self,
        file: &Path,
        comparison: &Comparison,
        lineup: &Lineup,
    ) -> Result<(), Failure> {
        let solver = self.threads.solver().reading_as(self.programs.recognition.reading());
        let case = prepare_test(file, lineup.terms, &solver)?;
        let needs_hardness = self.programs.per_scenario
            || matches!(self.axis, Some(Abscissa::Depth | Abscissa::Size));
        let hardness = if needs_hardness { hardness_of(file, &solver)? } else { Vec::new() };
        let bands = if self.per_depth {
            split_by_depth(file, &case, &solver, lineup.terms)?
        } else {
            Vec::new()
        };
        // Our threads end and free their tables before the race.
        drop(solver);

        if bands.is_empty() {
            self.race_on(RaceInput { case: &case, band: None, hardness }, comparison, lineup)?;
        }
        for (band, case) in bands {
            self.race_on(
                RaceInput { case: &case, band: Some(band), hardness: Vec::new() },
                comparison,
                lineup,
            )?;
        }
        let mut text = comparison.finish_file();
        if let Some(count) = self.slowest {
            text += &comparison
                .slowest(count as usize, &|numbers| extraction(file, &case.input, numbers));
        }
        if !self.is_quiet() {
            print_unless_closed(&text)?;
        }
        Ok(())
    }

    fn race_on(
        &self,
        input: RaceInput,
        comparison: &Comparison,
        lineup: &Lineup,
    ) -> io::Result<()> {
        let race = &comparison.race;
        let mut entrants = lineup.entrants.clone();
        if lineup.has_throughway {
            entrants.insert(
                0,
                self.own_entrant(&input.case.input, &race.measures, &lineup.own_outputs)?,
            );
        }
        let console = Console::with_steps((race.untimed + race.runs) as u64);
        let ending =
            comparison.race_on(input, &entrants, &|planned| console.step_of(planned as u64));
        console.close();
        ending
    }

    fn own_entrant(
        &self,
        input: &TestInput,
        measures: &Measures,
        own_outputs: &[PathBuf],
    ) -> io::Result<Entrant> {
        let mut shown = String::from("solve");
        if let Some(count) = self.threads.threads {
            shown += &format!(" -j {count}");
        }
        if self.programs.moves {
            shown += " --format csv";
        }
        let mut words = match LAUNCHER.get() {
            Some(launcher) => launcher.clone(),
            None => vec![std::env::current_exe()?.into()],
        };
        words.extend(shown.split(' ').map(OsString::from));
        words.extend(reading_arguments(&input.reading).into_iter().map(OsString::from));
        if !measures.counters.names.is_empty() {
            words.push("--stats".into());
        }
        let name = format!("throughway {shown}");
        let program = Program {
            times_itself: LAUNCHER.get().is_some(),
            ..Program::in_current_folder(words, &name, own_outputs, say)
        };
        Ok(Entrant::new(Label::new(&name, &name), Arc::new(program)))
    }
}

/// The `filter` command that writes these scenarios of a file.
fn extraction(file: &Path, input: &TestInput, numbers: &[usize]) -> String {
    let numbers = numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    let mut words = vec![
        "throughway".into(),
        "filter".into(),
        as_argument(file),
        "--scenario".into(),
        numbers.into(),
    ];
    // The puzzle is recognised again.
    let reading = Reading { puzzle: None, ..input.own_reading.clone() };
    words.extend(reading_arguments(&reading).into_iter().map(OsString::from));
    if !input.has_judge_text {
        words.extend(["--to".into(), "exit-grid".into()]);
    }
    quote_command(&words)
}
