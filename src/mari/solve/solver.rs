//! From the search's yes or no to the one answer: the fewest sets, and of those the first by its
//! text.

use std::cell::Cell;

use super::node::{Node, Rules};
use crate::mari::op::{Op, OpSet, Ops};

use super::search::{FIRST_ALLOWANCE, Scratch, Search};
use crate::mari::play::trace::gaps_that_make;
use crate::mari::room::{Room, Solution};

use crate::parallel::{Budget, SolveError};

thread_local! {
    // Taken out while in use: a thread that waits for its helpers may start on another room.
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

fn with_search<T>(
    room: &Room,
    allowance: u64,
    budget: &mut Budget,
    ask: impl FnOnce(&mut Search, Node) -> T,
) -> T {
    let mut scratch = SCRATCH.take().unwrap_or_default();
    let (rules, root) = Rules::new(room);
    let answer = ask(&mut Search::new(room, &rules, &mut scratch, allowance, budget), root);
    SCRATCH.set(Some(scratch));
    answer
}

pub(crate) fn solve(room: &Room, budget: &mut Budget) -> Result<Option<Solution>, SolveError> {
    solve_with_allowance(room, FIRST_ALLOWANCE, budget)
}

/// Tests pass a tiny allowance, which puts easy rooms through everything that is meant for hard
/// ones.
pub(crate) fn solve_with_allowance(
    room: &Room,
    allowance: u64,
    budget: &mut Budget,
) -> Result<Option<Solution>, SolveError> {
    with_search(room, allowance, budget, |search, root| {
        let Some(sets) = fewest_sets(search, &[root], search.rules.max_sets)? else {
            return Ok(None);
        };
        Ok(first_solutions(search, &first_set(room), &[root], sets, 1)?.pop())
    })
}

fn first_set(room: &Room) -> Ops {
    room.set_and_pool().0.iter().copied().collect()
}

/// The positions that legal sets lead to, without those that have won on the way or in the end.
fn nodes_after(rules: &Rules, room: &Room, root: Node, played: &[Ops]) -> Vec<Node> {
    let mut nodes = vec![root];
    let mut before = first_set(room);
    for set in played {
        let mut children = Vec::new();
        for gap in gaps_that_make(std::mem::replace(&mut before, set.clone()), set) {
            for child in nodes.iter().filter_map(|node| play(rules, node, gap, set[gap])) {
                if !rules.geometry.is_won(child.world) && !children.contains(&child) {
                    children.push(child);
                }
            }
        }
        nodes = children;
    }
    nodes
}

/// The answer for a room in which these legal sets have been played, and have not won.
pub(crate) fn solve_after(
    room: &Room,
    played: &[Ops],
    budget: &mut Budget,
) -> Result<Option<Solution>, SolveError> {
    let Some(last) = played.last() else { return solve(room, budget) };
    with_search(room, FIRST_ALLOWANCE, budget, |search, root| {
        let nodes = nodes_after(search.rules, room, root, played);
        let most = search.rules.max_sets.saturating_sub(played.len() as u32);
        let Some(sets) = fewest_sets(search, &nodes, most)? else { return Ok(None) };
        Ok(first_solutions(search, last, &nodes, sets, 1)?.pop())
    })
}

/// For each list of legal sets that has not won: whether `sets` more can.
pub(crate) fn win_within(
    room: &Room,
    games: &[&[Ops]],
    sets: u32,
    budget: &mut Budget,
) -> Result<Vec<bool>, SolveError> {
    with_search(room, FIRST_ALLOWANCE, budget, |search, root| {
        games
            .iter()
            .map(|played| any_wins(search, &nodes_after(search.rules, room, root, played), sets))
            .collect()
    })
}

fn any_wins(search: &mut Search, nodes: &[Node], sets: u32) -> Result<bool, SolveError> {
    for node in nodes {
        if search.wins(node, sets)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The first `wanted` solutions of any length, in the order of their text.
pub(crate) fn some_solutions(
    room: &Room,
    wanted: usize,
    budget: &mut Budget,
) -> Result<Vec<Solution>, SolveError> {
    with_search(room, FIRST_ALLOWANCE, budget, |search, root| {
        first_solutions(search, &first_set(room), &[root], search.rules.max_sets, wanted)
    })
}

/// Iterative deepening. Once a further set no longer multiplies the work, the tree is about to run
/// out, and one search at full depth settles whether going on is any use.
fn fewest_sets(search: &mut Search, nodes: &[Node], most: u32) -> Result<Option<u32>, SolveError> {
    let mut is_solvable = false;
    let mut last_cost = 0;
    for sets in 1..=most {
        let before = search.expanded;
        if is_solvable && sets == most || any_wins(search, nodes, sets)? {
            return Ok(Some(sets));
        }
        let cost = search.expanded - before;
        if !is_solvable && sets + 1 < most && cost < 3 * last_cost {
            if !any_wins(search, nodes, most)? {
                break;
            }
            is_solvable = true;
        }
        last_cost = cost;
    }
    Ok(None)
}

fn first_solutions(
    search: &mut Search,
    set: &Ops,
    nodes: &[Node],
    sets: u32,
    wanted: usize,
) -> Result<Vec<Solution>, SolveError> {
    let mut walk = TextOrderWalk {
        search,
        played: Vec::with_capacity(sets as usize),
        found: Vec::new(),
        wanted,
    };
    walk.extend(set, nodes, sets)?;
    Ok(walk.found)
}

/// Walks the tree of texts in order, entering only the branches that the search says can win.
struct TextOrderWalk<'s, 'a, 'e> {
    search: &'s mut Search<'a, 'e>,
    played: Vec<Ops>,
    found: Vec<Solution>,
    wanted: usize,
}

impl TextOrderWalk<'_, '_, '_> {
    /// `nodes` are the positions that the text so far can stand for: twins of `zl` or `zr` print
    /// alike but may differ in phase.
    fn extend(&mut self, set: &Ops, nodes: &[Node], sets: u32) -> Result<(), SolveError> {
        let rules = self.search.rules;
        let mut winnable = Vec::new();
        for (index, op) in insertions_in_text_order(set, nodes[0].available) {
            let twins = if op.alternates() {
                set[..index].iter().rev().take_while(|&&other| other == op).count()
            } else {
                0
            };
            let mut is_won = false;
            winnable.clear();
            for node in nodes {
                for child in (index - twins..=index).filter_map(|at| play(rules, node, at, op)) {
                    if rules.geometry.is_won(child.world) {
                        is_won = true;
                    } else if !winnable.contains(&child) && self.search.wins(&child, sets - 1)? {
                        winnable.push(child);
                    }
                }
            }
            if !is_won && winnable.is_empty() {
                continue;
            }
            let mut next = set.clone();
            next.insert(index, op);
            self.played.push(next.clone());
            if is_won {
                self.found.push(Solution(self.played.clone()));
            }
            if !winnable.is_empty() && self.found.len() < self.wanted {
                self.extend(&next, &winnable, sets - 1)?;
            }
            self.played.pop();
            if self.found.len() == self.wanted {
                break;
            }
        }
        Ok(())
    }
}

/// Each text that one insertion can make, in order, as the last gap that makes it.
///
/// An insertion first shows where the new instruction differs from the one that it displaces. Those
/// that lower the text sort by how early they do, and those that raise it by how late.
fn insertions_in_text_order(set: &[Op], unused: OpSet) -> impl Iterator<Item = (usize, Op)> {
    let at = move |index: usize| unused.iter().map(move |op| (index, op));
    let lowering = (0..set.len()).flat_map(at).filter(|&(index, op)| op < set[index]);
    let raising = (0..set.len()).rev().flat_map(at).filter(|&(index, op)| op > set[index]);
    let is_legal = |&(index, op): &(usize, Op)| {
        if set.last() == Some(&Op::Nop) {
            index < set.len() && op != Op::Nop
        } else {
            index == set.len() || op != Op::Nop
        }
    };
    lowering.chain(at(set.len())).chain(raising).filter(is_legal)
}

/// Inserts `op` at `index` of the whole set, and runs it.
fn play(rules: &Rules, node: &Node, index: usize, op: Op) -> Option<Node> {
    let is_behind_break = index > node.program.len();
    rules.after_run(if is_behind_break {
        rules.after_using(node, op)
    } else {
        rules.after_inserting(node, index, op)
    })
}

/// [`some_solutions`] on this thread, with no time limit.
pub(crate) fn solutions(room: &Room, wanted: usize) -> Vec<Solution> {
    Budget::unlimited(|budget| some_solutions(room, wanted, budget))
}
