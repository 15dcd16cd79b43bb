//! Pairs boards with the lists of moves in a text, and scores each list. `check`, `grade`, `compare` and `stress` all do it here.

use std::io::Read;
use std::sync::OnceLock;

use super::solver::Solver;
use crate::error::Error;
use crate::input::Input;
use crate::parallel::Budget;
use crate::picture::Picture;
use crate::puzzle::{Optimum, Status};
use crate::text::Fault;
use crate::traffic::formats::move_list::MAX_LIST_BYTES;
use crate::traffic::formats::move_lists::{ListLayout, ListText};
use crate::traffic::play::replay::PlayedList;
use crate::traffic::scenario::Scenario;

/// A board, which is solved at most once however many lists are scored on it.
pub(crate) struct Question {
    board: Scenario,
    optimum: OnceLock<Box<Optimum>>,
}

impl Question {
    pub fn new(board: Scenario) -> Self {
        Self { board, optimum: OnceLock::new() }
    }

    /// `None` until the board has been solved.
    pub fn optimum(&self) -> Option<&Optimum> {
        self.optimum.get().map(|it| &**it)
    }
}

/// What a list must do to pass, and how much is to be said about it.
#[derive(Clone, Copy)]
pub(crate) struct Standard {
    pub needs_optimum: bool,
    /// Whether a list that fails gets its optimum and its distance left too, which takes solving.
    pub is_detailed: bool,
}

/// A [`Score`](crate::Score) of one list, whose board may have stayed undecided.
pub(crate) struct ListScore {
    /// `None` if it depends on an optimum that is not known.
    pub status: Option<Status>,
    /// `None` if that too is not known.
    pub passes: Option<bool>,
    pub message: String,
    pub metric: &'static str,
    pub cost: u32,
    pub legal_moves: usize,
    pub optimum: Option<u32>,
    pub distance_left: Option<u32>,
    /// Advice that does not change the status.
    pub remark: Option<&'static str>,
    /// Why the text is no list of moves.
    pub fault: Option<Fault>,
}

/// The lists of a text that have not been scored yet.
pub(crate) struct MoveLists {
    /// A sentence, unless there is one list for each board.
    pub mismatch: Option<String>,
    lists: Box<dyn Iterator<Item = ListText>>,
}

impl MoveLists {
    /// `open` is called twice, since how a text is cut depends on its number of lines.
    pub fn read(open: &dyn Fn() -> Result<Input, Error>, boards: u64) -> Result<Self, Error> {
        let (name, reader) = open()?.into_reader()?;
        let layout =
            ListLayout::of(reader, boards).map_err(|source| Error::Read { name, source })?;
        Ok(Self {
            mismatch: layout.mismatch(boards),
            lists: Box::new(layout.lists(open()?.into_reader()?.1)),
        })
    }
}

impl Solver {
    /// Solves boards ahead of the lists that will be scored on them.
    pub(crate) fn solve_questions(&self, questions: &[Question]) {
        self.map_budgeted(questions, |question, budget| _ = self.optimum_of(question, budget));
    }

    /// Scores the next list on each of these boards, as far as there are lists.
    pub(crate) fn score_lists(
        &self,
        questions: &[Question],
        lists: &mut MoveLists,
        standard: Standard,
    ) -> Vec<ListScore> {
        let pairs: Vec<_> = questions.iter().zip(&mut lists.lists).collect();
        self.map_budgeted(&pairs, |(question, list), budget| {
            self.score_list(question, list, standard, budget)
        })
    }

    fn optimum_of<'a>(&self, question: &'a Question, budget: &mut Budget) -> &'a Optimum {
        question.optimum.get_or_init(|| {
            Box::new(
                question
                    .board
                    .distance(budget)
                    .map_err(|error| error.undecided(self.settings.time_limit)),
            )
        })
    }

    fn score_list(
        &self,
        question: &Question,
        list: &ListText,
        standard: Standard,
        budget: &mut Budget,
    ) -> ListScore {
        let metric = question.board.metric;
        let played =
            PlayedList::of_text(&question.board.board(), &list.text, list.lines_before, metric);
        let replay = &played.replay;
        let needs_solving = standard.is_detailed || replay.failure().is_none();
        let optimum = if needs_solving { self.optimum_of(question, budget) } else { &Ok(None) };
        let (status, mut message) = replay.status(optimum);
        let passes = match status {
            Some(Status::Longer) if standard.needs_optimum => {
                message.insert_str(0, "too long: ");
                Some(false)
            }
            Some(status) => Some(matches!(status, Status::Optimal | Status::Longer)),
            None => {
                (replay.has_won() && optimum.is_err() && !standard.needs_optimum).then_some(true)
            }
        };
        let optimum = optimum.as_ref().ok().copied().flatten();
        let distance_left = if standard.is_detailed {
            played.distance_left(optimum, budget).ok().flatten()
        } else {
            None
        };
        ListScore {
            status,
            passes,
            message,
            metric: metric.name(),
            cost: replay.cost,
            legal_moves: replay.legal_moves,
            optimum,
            distance_left,
            remark: played.remark,
            fault: played.fault,
        }
    }
}

/// Draws a board after each legal move of the one list that an input holds.
pub(crate) fn draw_list(board: &Scenario, list: Input) -> Result<Picture, Error> {
    let (name, reader) = list.into_reader()?;
    let mut text = Vec::new();
    if let Err(source) = reader.take(MAX_LIST_BYTES as u64 + 1).read_to_end(&mut text) {
        return Err(Error::Read { name, source });
    }
    board.board().draw_list(&text, board.metric).map_err(|fault| Error::input(&name, *fault))
}
