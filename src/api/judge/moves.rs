//! Judges an output that has a list of moves for each board.

use std::ops::Range;
use std::time::Duration;

use super::judgement::{Earnings, Flaw, Judgement};
use crate::api::solver::Solver;
use crate::error::Error;
use crate::input::Input;
use crate::parallel::{Budget, JOBS_PER_THREAD, OrderedQueue, Weighed};
use crate::puzzle::{Optimum, Pose, Score, Status};
use crate::text::{Fault, counted};
use crate::traffic::formats::move_lists::{ListCount, ListReader, ListText, ListTexts};
use crate::traffic::play::replay::PlayedList;
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::Scenario as Board;

/// Unless the optimum is required, a board that takes longer than this is left undecided.
const SOLVING_TIME: Duration = Duration::from_secs(60);

/// What a list must do to pass, and how much is to be said about it.
#[derive(Clone, Copy)]
pub(crate) struct ListStandard {
    pub needs_optimum: bool,
    /// Whether a list that fails gets its optimum and its distance left too, which takes solving.
    pub is_detailed: bool,
}

/// The score of a list that a program has printed.
pub(crate) struct ScoredList {
    pub score: Score,
    /// `None` if that depends on an optimum that is not known.
    pub passes: Option<bool>,
    /// Advice that does not change the status.
    pub remark: Option<&'static str>,
    /// Why the text is no list of moves.
    pub fault: Option<Fault>,
}

impl ScoredList {
    /// `find_optimum` is called only if the optimum is needed.
    fn new(
        board: &Board,
        list: ListText,
        standard: ListStandard,
        budget: &mut Budget,
        find_optimum: impl FnOnce(&mut Budget) -> Optimum,
    ) -> Self {
        let played = PlayedList::of_text(board, list.text, list.lines_before);
        let needs_solving = standard.is_detailed || played.replay.failure().is_none();
        let optimum = if needs_solving { find_optimum(budget) } else { Ok(None) };
        let distance_left = if standard.is_detailed || played.replay.has_won() {
            let known_optimum = optimum.as_ref().ok().copied().flatten();
            played.distance_left(known_optimum, budget).ok().flatten()
        } else {
            None
        };
        let mut score = played.replay.score_within(&optimum, distance_left);
        let passes = match score.status {
            Status::Longer if standard.needs_optimum => {
                score.message.insert_str(0, "too long: ");
                Some(false)
            }
            Status::Undecided
                if standard.needs_optimum || !score.is_accepted() || optimum.is_ok() =>
            {
                None
            }
            _ => Some(score.is_accepted()),
        };
        Self { score, passes, remark: played.remark, fault: played.fault }
    }

    fn earnings(&self) -> Earnings {
        let cost = u64::from(self.score.cost);
        let won = Earnings { has_any: self.score.is_accepted(), cost, ..Earnings::default() };
        match (self.score.status, self.score.optimum) {
            (Status::Optimal, _) => Earnings { optimum: cost, credit: 1.0, ..won },
            (Status::Longer, Some(least)) => {
                Earnings { optimum: least.into(), credit: f64::from(least) / cost as f64, ..won }
            }
            (Status::Longer | Status::Undecided, _) => Earnings { is_open: true, ..won },
            _ => Earnings::default(),
        }
    }

    /// Adds the list to the judgement of its output.
    fn tally(&self, judgement: &mut Judgement) {
        judgement.judged += 1;
        judgement.earnings.add(self.earnings());
        let number = judgement.judged;
        let message = &self.score.message;
        match self.passes {
            Some(true) => {
                judgement.right += 1;
                judgement.remark = judgement.remark.or(self.remark);
            }
            Some(false) if judgement.flaw.is_none() => {
                let reason = match (self.remark, self.score.status) {
                    (Some(remark), Status::Illegal | Status::Unfinished) => {
                        format!("{message} ({remark})")
                    }
                    _ => message.clone(),
                };
                judgement.flaw = Some(Flaw::List(number, reason));
            }
            Some(false) => {}
            None => {
                judgement
                    .open_question
                    .get_or_insert_with(|| format!("scenario {number}: {message}"));
            }
        }
    }
}

/// Starts the judgement of an output. There is no reader unless it has a list for each board:
/// nothing then tells which board a list is meant for, so none is scored.
fn open_lists(
    open: &dyn Fn() -> Result<Input, Error>,
    boards: u64,
) -> Result<(Judgement, Option<ListReader<'static>>), Error> {
    let (name, text) = open()?.into_reader()?;
    let mut judgement = Judgement::new(&name);
    let count = ListCount::of(text, boards).map_err(|source| Error::Read { name, source })?;
    if count.lists == boards {
        return Ok((judgement, Some(count.reader(open()?.into_reader()?.1))));
    }
    let lists = counted(count.lists as usize, "list");
    judgement.flaw = Some(Flaw::Lists(format!(
        "found {lists} of moves for {}",
        counted(boards as usize, "board")
    )));
    judgement.answers_only_first = count.lists == 1;
    Ok((judgement, None))
}

impl Solver {
    fn optimum_of(&self, board: &Board, budget: &mut Budget) -> Optimum {
        board.distance(budget).map_err(|error| error.undecided(self.settings.time_limit))
    }

    /// Scores a list on each board, and solves the boards as far as that needs.
    fn score_lists(
        &self,
        boards: &[(u64, Board)],
        lists: &ListTexts,
        standard: ListStandard,
    ) -> Vec<ScoredList> {
        let pairs: Vec<_> =
            (0..lists.len()).map(|index| (&boards[index].1, lists.get(index))).collect();
        self.map_budgeted(&pairs, |&(board, list), budget| {
            ScoredList::new(board, list, standard, budget, |budget| self.optimum_of(board, budget))
        })
    }
}

/// The boards of an input, each solved once.
pub(super) struct SolvedBoards {
    boards: Vec<Board>,
    optima: Vec<Optimum>,
    needs_optimum: bool,
}

impl SolvedBoards {
    pub fn new(boards: Vec<Board>, needs_optimum: bool, solver: &Solver) -> Self {
        let limit = if needs_optimum { None } else { Some(SOLVING_TIME) };
        let solver = solver.clone().time_limit(limit);
        let optima = solver.map_budgeted(&boards, |board, budget| solver.optimum_of(board, budget));
        Self { boards, optima, needs_optimum }
    }

    pub fn len(&self) -> usize {
        self.boards.len()
    }

    pub fn total_optimum(&self) -> Option<u64> {
        let cost = |optimum: &Optimum| Some(u64::from(optimum.as_ref().ok()?.unwrap_or(0)));
        self.optima.iter().map(cost).sum()
    }

    pub fn model_output(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for board in &self.boards {
            text.extend(Budget::unlimited(|budget| Traffic::model_answer(board, budget)).text);
            text.push(b'\n');
        }
        text
    }

    pub fn judge(&self, boards: Range<usize>, name: &str, output: &[u8]) -> Judgement {
        // A file that a program writes may be in any encoding that an input may have.
        let open = || Ok(Input::from_bytes(name, output));
        let (mut judgement, reader) =
            open_lists(&open, boards.len() as u64).unwrap_or_else(|error| {
                let mut unreadable = Judgement::new(name);
                unreadable.flaw = Some(Flaw::Lists(error.to_string()));
                (unreadable, None)
            });
        let Some(mut reader) = reader else { return judgement };
        let standard = ListStandard { needs_optimum: self.needs_optimum, is_detailed: false };
        for index in boards {
            let list = reader.take(1);
            let optimum = |_: &mut Budget| self.optima[index].clone();
            let score = |budget: &mut Budget| {
                Ok(ScoredList::new(&self.boards[index], list.get(0), standard, budget, optimum))
            };
            Budget::unlimited(score).tally(&mut judgement);
        }
        judgement
    }
}

/// `visit` gets some scores in a row, and the number of the first.
pub(super) fn stream(
    solver: &Solver,
    open_boards: &dyn Fn() -> Result<Input, Error>,
    open_output: &dyn Fn() -> Result<Input, Error>,
    standard: ListStandard,
    visit: &mut dyn FnMut(u64, Vec<ScoredList>) -> Result<(), Error>,
) -> Result<Judgement, Error> {
    /// About what a score holds, with its message.
    const SCORE_BYTES: usize = size_of::<ScoredList>() + 64;

    let counting = solver.clone().time_limit(None).open(open_boards()?)?;
    counting.require_boards("‹moves›")?;
    let (mut judgement, reader) = open_lists(open_output, counting.count()?)?;
    let Some(mut reader) = reader else { return Ok(judgement) };

    let mut deliver = |scores: Vec<ScoredList>| {
        let first_number = judgement.judged + 1;
        for scored in &scores {
            scored.tally(&mut judgement);
        }
        visit(first_number, scores)
    };
    let mut queue = OrderedQueue::new(solver.shared_pool(), JOBS_PER_THREAD);
    // The first reading has given the warnings. Reading is quick, so it leaves the threads to the
    // solving.
    let reading = solver.clone().threads(1).time_limit(None).on_warning(drop);
    reading.open(open_boards()?)?.boards(&mut |boards| {
        let lists = reader.take(boards.len());
        let solver = solver.clone();
        queue.push(move || {
            let scores = solver.score_lists(&boards, &lists, standard);
            Weighed { bytes: scores.len() * SCORE_BYTES, result: scores }
        });
        while let Some(scores) = queue.pop_until_room()? {
            deliver(scores)?;
        }
        Ok(())
    })?;
    while let Some(scores) = queue.pop()? {
        deliver(scores)?;
    }
    Ok(judgement)
}
