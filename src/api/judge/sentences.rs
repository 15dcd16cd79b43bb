//! Judges an output that has the statement's own answers.

use std::ops::{ControlFlow, Range};

use super::judgement::{CheckError, Flaw, Judgement};
use crate::api::registry::Registered;
use crate::api::run::Run;
use crate::error::Error;
use crate::input::Input;
use crate::parallel::Budget;
use crate::puzzle::{Check, Transcript};
use crate::tasks::Expect;

/// The answers to an input of any puzzle.
pub(super) trait AnswerKey: Send + Sync {
    fn len(&self) -> usize;
    /// What the judge prints.
    fn text(&self) -> Vec<u8>;
    /// The length of that text for some of the scenarios.
    fn text_bytes(&self, scenarios: Range<usize>) -> usize;
    fn judge(&self, scenarios: Range<usize>, name: &str, output: &[u8]) -> Judgement;
    /// Whether a line could be meant as part of an answer, even a wrong or misspelled one.
    fn may_be_answer(&self, line: &[u8]) -> bool;
}

struct Answers<P: Check> {
    expected: Vec<P::Expected>,
    /// The length of the whole text, which every run needs for its limit on output.
    text_bytes: usize,
}

impl<P: Check> Answers<P> {
    fn boxed(expected: Vec<P::Expected>) -> Box<dyn AnswerKey> {
        Box::new(Self { text_bytes: measure_text::<P>(&expected), expected })
    }
}

fn measure_text<P: Check>(answers: &[P::Expected]) -> usize {
    let mut text = Vec::new();
    let mut bytes = 0;
    for (number, expected) in (1..).zip(answers) {
        text.clear();
        P::append_answer(P::answer(expected), number, &mut text);
        bytes += text.len();
    }
    bytes
}

impl<P: Check> AnswerKey for Answers<P> {
    fn len(&self) -> usize {
        self.expected.len()
    }

    fn text(&self) -> Vec<u8> {
        let mut text = Vec::with_capacity(self.text_bytes);
        for (number, expected) in (1..).zip(&self.expected) {
            P::append_answer(P::answer(expected), number, &mut text);
        }
        text
    }

    fn text_bytes(&self, scenarios: Range<usize>) -> usize {
        if scenarios.len() == self.len() {
            self.text_bytes
        } else {
            measure_text::<P>(&self.expected[scenarios])
        }
    }

    fn judge(&self, scenarios: Range<usize>, name: &str, output: &[u8]) -> Judgement {
        let mut marking = Marking::new(name, Transcript::buffered(output));
        for expected in &self.expected[scenarios] {
            marking.mark::<P>(expected);
        }
        marking.finish()
    }

    fn may_be_answer(&self, line: &[u8]) -> bool {
        let line = String::from_utf8_lossy(line).to_lowercase();
        let mut words = line.split(|character: char| !character.is_alphanumeric());
        line.trim().is_empty() || words.any(P::is_word_of_answer)
    }
}

/// One output while it is being judged.
struct Marking<'a> {
    transcript: Transcript<'a>,
    judgement: Judgement,
    /// The last line of the first answer.
    end_of_first: u64,
}

impl<'a> Marking<'a> {
    fn new(name: &str, transcript: Transcript<'a>) -> Self {
        Self { transcript, judgement: Judgement::new(name), end_of_first: 0 }
    }

    /// Judges the next answer.
    fn mark<P: Check>(&mut self, expected: &P::Expected) {
        self.judgement.judged += 1;
        let number = self.judgement.judged;
        match P::judge(expected, number, &mut self.transcript) {
            Ok(()) => self.judgement.right += 1,
            Err(mismatch) => _ = self.judgement.flaw.get_or_insert(Flaw::Answer(number, mismatch)),
        }
        if number == 1 {
            self.end_of_first = self.transcript.last_filled_line();
        }
    }

    /// Judges what follows the last answer.
    fn finish(&mut self) -> Judgement {
        if self.judgement.flaw.is_none()
            && let Err(mismatch) = self.transcript.expect_end()
        {
            self.judgement.flaw = Some(Flaw::Surplus(mismatch));
        }
        let ends_after_first =
            self.end_of_first > 0 && self.transcript.last_filled_line() == self.end_of_first;
        self.judgement.answers_only_first = self.judgement.judged > 1 && ends_after_first;
        self.judgement.clone()
    }
}

pub(super) fn solve_input<P: Check + Registered>(run: Run) -> Result<Box<dyn AnswerKey>, Error> {
    let mut expected = Vec::new();
    run.stopping_at_faults().perform::<P, _>(Expect, &mut |batch| {
        expected.extend(batch);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(Answers::<P>::boxed(expected))
}

pub(super) fn solve_scenarios<P: Check>(scenarios: &[P::Scenario]) -> Box<dyn AnswerKey> {
    let solve = |scenario: &P::Scenario| {
        Budget::unlimited(|budget| P::expect(&mut scenario.clone(), budget))
    };
    Answers::<P>::boxed(scenarios.iter().map(solve).collect())
}

pub(super) fn stream<P: Check + Registered>(
    run: Run,
    output: Input,
    allows_byte_order_mark: bool,
) -> Result<Judgement, CheckError> {
    let (name, reader) = output.into_reader().map_err(CheckError::Output)?;
    let mut marking = Marking::new(&name, Transcript::new(reader));
    marking.transcript.allows_mark = allows_byte_order_mark;
    let mut mark_batch = |batch: Vec<P::Expected>| {
        for expected in &batch {
            marking.mark::<P>(expected);
            if marking.judgement.flaw.is_some() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    };
    run.stopping_at_faults().perform::<P, _>(Expect, &mut mark_batch).map_err(CheckError::Input)?;
    let judgement = marking.finish();
    match marking.transcript.failure {
        Some(source) => Err(CheckError::Output(Error::Read { name, source })),
        None => Ok(judgement),
    }
}
