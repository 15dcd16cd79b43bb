//! Plays a printed solution under the reference rules.

use super::op::{Op, Ops};
use super::reference::{Game, Square};
use super::room::Solution;

/// The gaps at which one insertion turns the game's set into `set`. Twins give several.
pub(super) fn gaps_that_make<'a>(game: &Game, set: &'a [Op]) -> impl Iterator<Item = usize> + use<'a> {
    let before = game.set();
    (0..set.len()).filter(move |&gap| set[..gap].iter().chain(&set[gap + 1..]).eq(&before))
}

/// The game after each set of a solution, with the squares entered in that set. Empty if it does not win.
pub(super) fn replay(start: Game, solution: &Solution) -> Vec<(Game, Vec<Square>)> {
    fn from(game: &Game, sets: &[Ops]) -> Option<Vec<(Game, Vec<Square>)>> {
        let Some((set, later)) = sets.split_first() else { return game.is_won().then(Vec::new) };
        gaps_that_make(game, set).find_map(|gap| {
            let mut route = Vec::new();
            let next = game.turn(gap, set[gap], |square| route.push(square)).ok()?;
            let mut steps = from(&next, later).filter(|_| later.is_empty() || !next.is_won())?;
            steps.insert(0, (next, route));
            Some(steps)
        })
    }
    from(&start, &solution.0).unwrap_or_default()
}
