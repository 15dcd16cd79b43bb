//! Every priced lane that a 6×6 board can have, numbered, with the effect of every action on it.
//!
//! There are fewer than 256 of them, so a number fits a byte. The tables are filled when a board
//! first needs them.

use std::sync::LazyLock;

use ahash::AHashMap;

use super::arrangement::{ARRANGEMENTS, Arrangement};
use super::priced::PricedLane;
use crate::sys::bits;
use crate::traffic::options::Metric;
use crate::traffic::solve::packed::board::SIDE;

const FORMS: usize = 256;
const SQUARE_SETS: usize = 1 << SIDE;

/// What a slide does to a square of a crossing lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    None,
    Enter,
    Leave,
    Pass,
    /// Enters, and takes the second part of a lane that falls in two.
    EnterSecond,
}

impl Action {
    /// Numbers the action on this square of a lane.
    pub fn on(self, square: usize) -> u8 {
        8 * square as u8 + self as u8
    }
}

/// A slide within a searched lane. An arrangement has at most four.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct LaneSlide {
    /// The bits of a key that it flips.
    pub change: u64,
    /// A byte for each crossing lane, from [`Action::on`].
    pub actions: u64,
    /// The slides that need not follow this one, unless they enter a square that has gained. They
    /// are the slides of lower lanes, and those that would move the same vehicle again. In steps,
    /// only the step back counts as that.
    pub may_sleep: u64,
}

/// The number of a priced lane in the low byte, and the fields below in the high one.
type Effect = u16;
/// The rise in the lane's cheapest price.
pub(super) const RISE: u8 = 15;
/// The lane has a second part, which is another child.
pub(super) const SPLITS: u8 = 32;

pub(super) const SECOND_PART: u8 = 128;

const SLIDES: usize = 64 * ARRANGEMENTS;
/// The index of a slide that does nothing, and lets none sleep.
pub(super) const NO_SLIDE: u32 = SLIDES as u32 - 1;

/// The price of a goal that cannot be reached.
pub(super) const NO_GOAL: u16 = 1 << 14;

pub(super) struct Tables {
    pub metric: Metric,
    pub lanes: Vec<PricedLane>,
    /// By arrangement: the number of arrangements that its vehicles have.
    pub kin_count: [u8; ARRANGEMENTS],
    slides: Box<[LaneSlide; SLIDES]>,
    /// By arrangement and a set of squares: a bit for each slide that enters only those.
    pub slides_within: [[u8; SQUARE_SETS]; ARRANGEMENTS],
    /// By arrangement and blocked squares: the number of a lane that has not moved yet, and its
    /// flags.
    pub starts: [[Effect; SQUARE_SETS]; ARRANGEMENTS],
    /// By an action's number in the high byte, and a priced lane's in the low one.
    pub effects: Box<[Effect; 1 << 16]>,
    /// [`PricedLane::gains`], in the same way.
    pub gains: Box<[u8; 1 << 16]>,
    /// By priced lane: the lowest bit of a byte for each square that it can clear.
    pub clearable: [u64; FORMS],
    /// The price of having the own car at the edge: by the byte of the key if its row is searched,
    /// and else by priced lane.
    pub goal_prices: [[u16; FORMS]; 2],
    /// [`PricedLane::excess_over`], by one priced lane in the high byte and the other in the low
    /// one.
    pub excess: Box<[u8; 1 << 16]>,
}

/// Gives each different priced lane the next number.
#[derive(Default)]
struct Numbering {
    lanes: Vec<PricedLane>,
    numbers: AHashMap<PricedLane, u8>,
}

impl Numbering {
    fn effect(&mut self, lane: PricedLane, rise: u8, kin: &[Arrangement]) -> Effect {
        let flags = SECOND_PART * u8::from(lane.is_second_part(kin)) + rise;
        let form = *self.numbers.entry(lane).or_insert_with_key(|lane| {
            self.lanes.push(lane.clone());
            u8::try_from(self.lanes.len() - 1).expect("a tested number of lanes")
        });
        u16::from_le_bytes([form, flags])
    }
}

fn boxed<T: Clone, const N: usize>(item: T) -> Box<[T; N]> {
    vec![item; N].try_into().unwrap_or_else(|_| unreachable!("it has N items"))
}

impl Tables {
    pub fn of(metric: Metric) -> &'static Self {
        static MOVES: LazyLock<Tables> = LazyLock::new(|| Tables::new(Metric::Moves));
        static STEPS: LazyLock<Tables> = LazyLock::new(|| Tables::new(Metric::Steps));
        if metric == Metric::Moves { &MOVES } else { &STEPS }
    }

    #[inline(always)]
    pub fn slide(&self, index: u32) -> &LaneSlide {
        &self.slides[index as usize % SLIDES]
    }

    #[cold]
    fn new(metric: Metric) -> Self {
        let mut tables = Self {
            metric,
            lanes: Vec::new(),
            kin_count: [0; _],
            slides: boxed(Default::default()),
            slides_within: [[0; _]; _],
            starts: [[0; _]; _],
            effects: boxed(0),
            gains: boxed(0),
            clearable: [0; _],
            goal_prices: [
                std::array::from_fn(|key| if key & (1 << (SIDE - 2)) == 0 { NO_GOAL } else { 0 }),
                [NO_GOAL; _],
            ],
            excess: boxed(0),
        };
        let kin: [Vec<_>; ARRANGEMENTS] = std::array::from_fn(|links| {
            Arrangement::all()
                .filter(|other| other.lengths() == Arrangement(links as u8).lengths())
                .collect()
        });
        let mut numbering = Numbering::default();
        for arrangement in Arrangement::all() {
            let kin = &kin[usize::from(arrangement.0)];
            tables.add_slides(arrangement, kin);
            for blocked in
                (0..SQUARE_SETS as u8).filter(|blocked| blocked & arrangement.squares() == 0)
            {
                let lane = PricedLane::start(arrangement, blocked, kin, metric);
                tables.starts[usize::from(arrangement.0)][usize::from(blocked)] =
                    numbering.effect(lane, 0, kin);
            }
        }
        while let Some(lane) = numbering.lanes.get(tables.lanes.len()).cloned() {
            let kin = &kin[usize::from(lane.prices[0].0.0)];
            tables.add_lane(lane, kin, &mut numbering);
        }
        tables
    }

    fn add_slides(&mut self, from: Arrangement, kin: &[Arrangement]) {
        let metric = self.metric;
        let targets =
            |from: Arrangement| kin.iter().copied().filter(move |&to| from.cost(to, metric) == 1);
        let mover = |from: Arrangement, to: Arrangement| {
            from.distances(to).position(|distance| distance != 0)
        };
        let links = usize::from(from.0);
        self.kin_count[links] = kin.len() as u8;
        for (index, to) in targets(from).enumerate() {
            let entered = from.swept(to) & !from.squares();
            let left = from.swept(to) & !to.squares();
            let action = |square: usize| {
                [Action::None, Action::Enter, Action::Leave, Action::Pass]
                    [usize::from((entered >> square) & 1) + 2 * usize::from((left >> square) & 1)]
            };
            let is_repeat = |next: Arrangement| {
                next == from || metric == Metric::Moves && mover(to, next) == mover(from, to)
            };
            let repeats: u64 = targets(to)
                .enumerate()
                .map(|(next, arrangement)| u64::from(is_repeat(arrangement)) << next)
                .sum();
            for lane in 0..SIDE {
                let actions = (0..SIDE)
                    .map(|crossing| u64::from(action(crossing).on(lane)) << (8 * crossing))
                    .sum();
                let change = u64::from(from.0 ^ to.0) << (8 * lane);
                let may_sleep = ((1 << (8 * lane)) - 1) | (repeats << (8 * lane));
                self.slides[(8 * lane + index) * ARRANGEMENTS + links] =
                    LaneSlide { change, actions, may_sleep };
            }
            for (squares, slides) in (0..).zip(&mut self.slides_within[links]) {
                *slides |= u8::from(entered & !squares == 0) << index;
            }
        }
    }

    fn add_lane(&mut self, lane: PricedLane, kin: &[Arrangement], numbering: &mut Numbering) {
        let form = self.lanes.len();
        let unchanged = numbering.effect(lane.clone(), 0, kin);
        for square in 0..SIDE {
            let index = |action: Action| (usize::from(action.on(square)) << 8) | form;
            let mut set = |action, effect| self.effects[index(action)] = effect;
            // A lane with no vehicles is the same after any action.
            [Action::None, Action::Leave].into_iter().for_each(|action| set(action, unchanged));
            if (lane.blocked >> square) & 1 == 1 {
                let after = lane.after_leaving(square, kin, self.metric);
                set(Action::Leave, numbering.effect(after, 0, kin));
                self.gains[index(Action::Leave)] = lane.gains(square, kin, self.metric);
                continue;
            }
            let parts = lane.after_entering(square);
            let marks = [if parts.len() > 1 { SPLITS } else { 0 }, 0];
            for ((action, mark), (part, rise)) in
                [Action::Enter, Action::EnterSecond].into_iter().zip(marks).zip(parts)
            {
                set(action, numbering.effect(part, rise + mark, kin));
            }
            // A step is too short to pass over a square.
            if self.metric == Metric::Moves
                && let Some((after, rise)) = lane.after_passing(square, kin, self.metric)
            {
                set(Action::Pass, numbering.effect(after, rise, kin));
                self.gains[index(Action::Pass)] = lane.gains(square, kin, self.metric);
            }
        }
        self.clearable[form] = bits(lane.clearable().into()).map(|square| 1 << (8 * square)).sum();
        self.goal_prices[1][form] = lane.goal().map_or(NO_GOAL, |(_, price)| price.into());
        for (other, earlier) in
            self.lanes.iter().enumerate().filter(|(_, other)| other.blocked == lane.blocked)
        {
            self.excess[(form << 8) | other] = lane.excess_over(earlier);
            self.excess[(other << 8) | form] = earlier.excess_over(&lane);
        }
        self.lanes.push(lane);
    }
}
