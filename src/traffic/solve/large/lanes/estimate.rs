//! A lower bound on what is left to pay: the own car's drive, and for each vehicle in its way the
//! shortest slide out of it.

use super::node::{Interval, Member, Node};
use super::space::Space;
use crate::traffic::board::MAX_SIDE;
use crate::traffic::options::Metric;
use crate::traffic::solve::large::model::Model;

/// A vehicle that may have to move.
struct Term {
    is_searched: bool,
    /// Among the vehicles of its axis.
    index: usize,
    /// It counts while the own car's position is below this.
    counts_below: u8,
    /// A bit for each position in which it is done.
    done: u32,
    /// By position: the least cost of getting to one of those.
    costs: [u8; MAX_SIDE],
}

impl Term {
    #[inline(always)]
    fn interval<const N: usize>(&self, node: &Node<N>) -> Interval {
        let position = node.position(self.index);
        if self.is_searched {
            Interval { low: position, high: position }
        } else {
            node.interval(self.index)
        }
    }

    #[inline(always)]
    fn cost<const N: usize>(&self, node: &Node<N>, own_position: u8) -> u32 {
        let Interval { low, high } = self.interval(node);
        let counts =
            (own_position < self.counts_below) & (self.done & ((2 << high) - (1 << low)) == 0);
        u32::from(self.costs[usize::from(low)]) * u32::from(counts)
    }
}

pub(super) struct Estimate {
    /// The own car comes first.
    terms: Vec<Term>,
}

impl Estimate {
    pub fn new(model: &Model, space: &Space) -> Self {
        let own = model.sliders[0].vehicle;
        let term = |is_searched: bool, index: usize, member: &Member| {
            let is_own = member.slider == 0;
            let range = member.low..=member.high;
            let is_done = |&at: &u8| match is_own {
                true => at == member.high,
                false => !(at..at + member.length).contains(&(own.row as u8)),
            };
            let is_vertical = !model.sliders[usize::from(member.slider)].vehicle.is_horizontal;
            if !(is_own || is_vertical && !range.clone().all(|at| is_done(&at))) {
                return None;
            }
            let done = range.filter(is_done);
            let costs = std::array::from_fn(|at| match model.metric {
                Metric::Moves => 1,
                Metric::Steps => {
                    done.clone().map(|done| done.abs_diff(at as u8)).min().unwrap_or(0)
                }
            });
            let counts_below =
                if is_own { u8::MAX } else { (member.lane + 1).saturating_sub(own.length as u8) };
            Some(Term {
                is_searched,
                index,
                counts_below,
                done: done.map(|at| 1 << at).sum(),
                costs,
            })
        };
        let mut terms = Vec::new();
        for (is_searched, members) in [(true, &space.searched), (false, &space.crossing)] {
            terms.extend(
                members
                    .iter()
                    .enumerate()
                    .filter_map(|(index, member)| term(is_searched, index, member)),
            );
        }
        terms.sort_by_key(|term| std::cmp::Reverse(term.counts_below));
        Self { terms }
    }

    /// No plan through the node costs less in all.
    #[inline(always)]
    pub fn total<const N: usize>(&self, node: &Node<N>) -> usize {
        self.total_without(node, usize::MAX)
    }

    /// As [`total`](Self::total), if the searched vehicle with this index moves for free.
    #[inline(always)]
    pub fn total_without<const N: usize>(&self, node: &Node<N>, searched: usize) -> usize {
        let own_position = self.terms[0].interval(node).low;
        let paying = self.terms.iter().filter(|term| !(term.is_searched && term.index == searched));
        (node.cost + paying.map(|term| term.cost(node, own_position)).sum::<u32>()) as usize
    }

    /// Whether the own car is at the edge, or is a crossing vehicle with a clear way. The total is
    /// then exact.
    #[inline(always)]
    pub fn is_goal<const N: usize>(&self, node: &Node<N>) -> bool {
        let own = &self.terms[0];
        let drive = if own.is_searched { 0 } else { own.cost(node, 0) };
        self.total(node) == (node.cost + drive) as usize
    }
}
