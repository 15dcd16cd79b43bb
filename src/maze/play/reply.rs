//! Reads the route of a reply, and scores it.

use ahash::AHashSet;

use crate::maze::model::Maze;
use crate::maze::point::{Path, Point};
use crate::parallel::{Budget, Limits};
use crate::plan::Undecided;
use crate::puzzle::{Replay, Score, Wording};
use crate::reply::{Arrow, LINKS, Notation, Token, final_answer};

const WORDING: Wording = Wording::counting("step");

/// Reads points of this many coordinates, which need not be on the grid.
struct Points(usize);

impl Notation for Points {
    type Move = Vec<i64>;

    const DENIALS: &'static [&'static str] = &[
        "cannot be travelled",
        "it cannot be travelled",
        "maze N cannot be travelled",
        "no route",
        "there is no route",
    ];
    const AFFIRMATIONS: &'static [&'static str] =
        &["can be travelled", "it can be travelled", "maze N can be travelled"];

    fn read_line(&self, tokens: &[Token]) -> Option<Vec<Vec<i64>>> {
        let has_brackets = tokens.iter().any(|token| matches!(token, Token::Open(_)));
        let mut points = Vec::new();
        let mut rest = tokens;
        while let [first, after @ ..] = rest {
            let (coordinates, length) =
                leading_numbers(if has_brackets { after } else { rest }, has_brackets);
            rest = match first {
                Token::Open(_) if !coordinates.is_empty() => {
                    // A bracket holds one point, or in one dimension a whole route.
                    let is_whole = after.get(length) == Some(&Token::Close)
                        && (coordinates.len() == self.0
                            || self.0 == 1 && *first == Token::Open('['));
                    is_whole.then(|| &after[length..])?
                }
                Token::Number(_) if !has_brackets && coordinates.len().is_multiple_of(self.0) => {
                    &rest[length..]
                }
                // The prompt writes a path with a dash between its points.
                Token::Sign(-1) if matches!(after, [Token::Open(_), ..]) => after,
                _ if first.is_punctuation()
                    || first.is_any(LINKS)
                    || *first == Token::Arrow(Arrow::Right) =>
                {
                    rest = after;
                    continue;
                }
                _ => return None,
            };
            points.extend(coordinates.chunks(self.0).map(<[i64]>::to_vec));
        }
        Some(points)
    }

    fn knows(&self, word: &str) -> bool {
        Token::Word(word).is_any(LINKS)
    }
}

/// The numbers that these tokens start with, and how many tokens they take.
fn leading_numbers(tokens: &[Token], may_have_signs: bool) -> (Vec<i64>, usize) {
    let mut numbers = Vec::new();
    let mut rest = tokens;
    loop {
        match *rest {
            [Token::Number(number), ref after @ ..] => {
                numbers.push(number.into());
                rest = after;
            }
            [Token::Sign(sign), Token::Number(number), ref after @ ..] if may_have_signs => {
                numbers.push((sign * number).into());
                rest = after;
            }
            _ => return (numbers, tokens.len() - rest.len()),
        }
    }
}

impl Maze {
    /// Judges the final answer of a reply: a route, with or without its start, or the claim that
    /// there is none.
    pub fn score(&self, reply: &str, limits: &Limits) -> Result<Score, Undecided> {
        let mut reached = self.start;
        let replay =
            Replay::of_statement(final_answer(reply, &Points(self.dimensions)), WORDING, |route| {
                self.walk(route, &mut reached)
            });
        Budget::within(limits, |budget| {
            let optimum = self.route_length(budget)?;
            let distance_left = match replay.legal_moves {
                0 => optimum,
                _ if reached == self.end => Some(0),
                _ => self.starting_at(reached).route_length(budget)?,
            };
            replay.score(optimum, distance_left)
        })
    }

    /// Moves `at` along the legal steps of a route.
    fn walk(&self, route: &[Vec<i64>], at: &mut Point) -> Replay {
        let names_start =
            route.first().is_some_and(|first| self.point_at(first) == Some(self.start));
        let steps = &route[usize::from(names_start)..];
        // Searching the list for a few steps is quicker than hashing all of it.
        let set: Option<AHashSet<_>> = (steps.len() > 16).then(|| self.paths.iter().collect());
        let has_path = |path: Path| match &set {
            Some(set) => set.contains(&path),
            None => self.paths.contains(&path),
        };
        for (index, step) in steps.iter().enumerate() {
            let is_joined = |&to: &Point| to != *at && (has_path([*at, to]) || has_path([to, *at]));
            let Some(to) = self.point_at(step).filter(is_joined) else {
                let reason = format!("step {} is illegal: {}", index + 1, self.no_path(*at, step));
                return Replay::illegal_after(index, reason, WORDING);
            };
            *at = to;
        }
        Replay::legal(steps.len(), *at == self.end, WORDING)
    }
}
