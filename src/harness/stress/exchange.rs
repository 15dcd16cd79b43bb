//! What a tested program is given, and how its output is judged: the judge's text and sentences, or a board and its moves.

use std::ffi::OsString;

use crate::api::{
    Reading, Registered, Solver, is_decided_within, judge_answers, max_text_bytes, model_answer,
    read_all,
};
use crate::harness::run::moves::MoveKey;
use crate::harness::run::program::Execution;
use crate::harness::run::verdict::{Verdict, max_output_bytes};
use crate::input::Input;
use crate::puzzle::{Mismatch, Puzzle, StressTest};
use crate::text::quoted;
use crate::traffic::Format;
use crate::traffic::formats::table::board_file_name;
use crate::traffic::options::BoardOptions;
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::Scenario;

/// A whole input and its answers.
#[derive(Clone, Default)]
pub(crate) struct BatchText {
    pub input: Vec<u8>,
    pub answers: Vec<u8>,
}

fn judge_input<P: StressTest>(batch: &[P::Scenario]) -> Vec<u8> {
    let mut input: Vec<_> = batch.iter().flat_map(P::judge_text).collect();
    input.extend_from_slice(P::terminator(&P::Options::default()));
    input
}

pub(crate) fn batch_text<P: StressTest>(batch: &[P::Scenario]) -> BatchText {
    BatchText { input: judge_input::<P>(batch), answers: judge_answers::<P>(batch) }
}

pub(crate) trait Exchange<P: StressTest>: Sync {
    /// Whether one run may have several scenarios.
    fn is_batched(&self) -> bool;

    /// The scenario under the names that the program sees, unless the program cannot be given it.
    fn as_given(&self, scenario: &P::Scenario) -> Option<P::Scenario>;

    /// Every scenario must be one that the program can be given.
    fn text(&self, batch: &[P::Scenario]) -> BatchText;

    /// The name of an input's file, with `label` in it.
    fn file_name(&self, batch: &[P::Scenario], label: &str) -> String;

    fn max_output(&self, text: &BatchText) -> usize;

    /// The index of the first wrong answer, and what is wrong with it.
    fn first_mismatch(&self, batch: &[P::Scenario], run: &Execution) -> Option<(usize, Mismatch)>;

    /// What `grade` needs to judge a saved input in the same way.
    fn grade_options(&self, _batch: &[P::Scenario]) -> Vec<OsString> {
        Vec::new()
    }
}

/// The program reads and prints what the statement says.
pub(crate) struct JudgeExchange;

impl<P: StressTest + Registered> Exchange<P> for JudgeExchange {
    fn is_batched(&self) -> bool {
        P::IS_BATCHED
    }

    fn as_given(&self, scenario: &P::Scenario) -> Option<P::Scenario> {
        let mut text = Vec::new();
        P::write(scenario, &P::Options::default(), &mut text).ok()?;
        read_all::<P>(&text, &P::Options::default()).ok()?.pop()
    }

    fn text(&self, batch: &[P::Scenario]) -> BatchText {
        batch_text::<P>(batch)
    }

    fn file_name(&self, _: &[P::Scenario], label: &str) -> String {
        format!("{}-{label}.in", P::NAME)
    }

    fn max_output(&self, text: &BatchText) -> usize {
        max_output_bytes(text.answers.len())
    }

    fn first_mismatch(&self, batch: &[P::Scenario], run: &Execution) -> Option<(usize, Mismatch)> {
        let reading = Reading { puzzle: Some(P::KIND), ..Reading::default() };
        let judgement = run.judgement(Input::from_bytes("input", judge_input::<P>(batch)), reading);
        let (number, mismatch) =
            judgement.expect("an input that we have written and solved").mismatch?;
        Some((number.map_or(batch.len(), |number| number as usize) - 1, mismatch))
    }
}

/// The program reads one board in a format of its own, and prints its moves.
pub(crate) struct MoveExchange {
    /// The format is set.
    pub options: BoardOptions,
    pub needs_optimum: bool,
}

impl MoveExchange {
    /// An edit can make a large board far harder for us. It is then not used.
    const SOLVING_TIME: std::time::Duration = std::time::Duration::from_secs(2);

    fn input(&self, scenario: &Scenario) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        Traffic::write(scenario, &self.options, &mut text).ok()?;
        text.extend_from_slice(Traffic::terminator(&self.options));
        Some(text)
    }

    fn read_back(&self, scenario: &Scenario) -> Option<Scenario> {
        let options = BoardOptions {
            size: Some(scenario.board().size()),
            metric: self.options.metric,
            ..BoardOptions::default()
        };
        read_all::<Traffic>(&self.input(scenario)?, &options).ok()?.pop()
    }
}

impl Exchange<Traffic> for MoveExchange {
    fn is_batched(&self) -> bool {
        false
    }

    fn as_given(&self, scenario: &Scenario) -> Option<Scenario> {
        let board = scenario.board();
        let own = board.own_car();
        // Course programs take the own car and its exit for granted.
        let is_course = self.options.format == Some(Format::Csv);
        let due_row = self.options.own_row.or(is_course.then_some((board.rows - 1) / 2));
        let is_usual = due_row.is_none_or(|row| own.row == row)
            && !(is_course && (own.length > 2 || board.is_solved()));
        let has_size = self.options.size.is_none_or(|size| size == board.size());
        let given = self.read_back(scenario).filter(|_| is_usual && has_size)?;
        is_decided_within::<Traffic>(&given, Self::SOLVING_TIME).then_some(given)
    }

    fn text(&self, batch: &[Scenario]) -> BatchText {
        let given = self.read_back(&batch[0]).expect("a board that can be given");
        let answer = model_answer::<Traffic>(&given);
        BatchText {
            input: self.input(&batch[0]).unwrap_or_default(),
            answers: [&answer[..], b"\n"].concat(),
        }
    }

    fn file_name(&self, batch: &[Scenario], label: &str) -> String {
        board_file_name(
            batch[0].board().size(),
            label,
            self.options.format.unwrap_or(Format::Judge),
        )
    }

    fn max_output(&self, _: &BatchText) -> usize {
        max_text_bytes(1) as usize
    }

    fn first_mismatch(&self, batch: &[Scenario], run: &Execution) -> Option<(usize, Mismatch)> {
        let key = MoveKey::new(
            vec![self.read_back(&batch[0])?],
            self.needs_optimum,
            &Solver::new().threads(1),
        );
        let attempt = key.judge(0..1, run);
        let on_one_line = |text: &[u8]| {
            quoted(
                String::from_utf8_lossy(text)
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
                    .as_bytes(),
            )
        };
        (attempt.verdict == Verdict::WrongAnswer).then(|| {
            let expected = format!("for example {}", on_one_line(&self.text(batch).answers));
            (
                0,
                Mismatch {
                    line: 1,
                    expected,
                    found: on_one_line(&run.output),
                    reason: attempt.detail,
                },
            )
        })
    }

    fn grade_options(&self, batch: &[Scenario]) -> Vec<OsString> {
        let (rows, columns) = batch[0].board().size();
        let optimal = if self.needs_optimum { " --optimal" } else { "" };
        let words = format!(
            "--moves{optimal} --size {rows}x{columns} --metric {}",
            self.options.metric.name()
        );
        words.split(' ').map(OsString::from).collect()
    }
}
