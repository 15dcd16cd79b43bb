//! Walks a maze point by point, and judges routes. A maze in play is the same maze with another start.

use ahash::{AHashMap, AHashSet};

use super::model::Maze;
use super::point::Point;
use super::puzzle::Mazes;
use super::route::shortest_route;
use crate::error::Error;
use crate::parallel::{Budget, Limits, SolveError};
use crate::plan::Undecided;
use crate::puzzle::{Attempt, Explain, Score};
use crate::reply::{Notation, Region, Statement, Token, final_answer};

/// Reads points of this many coordinates, which need not be on the grid.
struct Points(usize);

impl Notation for Points {
    type Move = Vec<i64>;

    const DENIALS: &'static [&'static [&'static str]] = &[
        &["cannot", "be", "travelled"],
        &["cannot", "be", "traveled"],
        &["not", "be", "travelled"],
        &["not", "be", "traveled"],
        &["t", "be", "travelled"],
        &["t", "be", "traveled"],
        &["no", "route"],
        &["no", "path"],
        &["unreachable"],
        &["not", "reachable"],
        &["cannot", "be", "reached"],
    ];
    const HAS_REMARKS: bool = false;

    fn read_move(&self, tokens: &[Token], _: bool) -> Option<(Vec<i64>, usize)> {
        let is_bracketed = matches!(tokens.first()?, Token::Open(_));
        let mut length = usize::from(is_bracketed);
        let mut point = Vec::new();
        while point.len() < self.0 {
            let (coordinate, used) = match tokens[length..] {
                [Token::Number(number), ..] => (number.into(), 1),
                [Token::Sign(sign), Token::Number(number), ..] if is_bracketed => {
                    (i64::from(sign) * i64::from(number), 2)
                }
                _ => return None,
            };
            point.push(coordinate);
            length += used;
        }
        let is_closed = tokens.get(length) == Some(&Token::Close);
        (is_closed || !is_bracketed).then_some((point, length + usize::from(is_bracketed)))
    }
}

/// A point as it is written for people.
pub(super) fn spelled<T: ToString>(coordinates: impl IntoIterator<Item = T>) -> String {
    format!("({})", coordinates.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(", "))
}

impl Maze {
    /// Whether the start is the end.
    pub fn is_solved(&self) -> bool {
        self.start == self.end
    }

    /// The points that one path leads to from the start, in order.
    pub fn moves(&self) -> Vec<Vec<u8>> {
        self.in_order(self.neighbours())
    }

    /// The maze that starts at one of its [`moves`](Self::moves), or [`Error::Invalid`] for any other point.
    pub fn play(&self, point: &[i64]) -> Result<Self, Error> {
        match self.point_at(point).filter(|&point| self.neighbours().any(|it| it == point)) {
            Some(point) => Ok(self.starting_at(point)),
            None => Err(Error::Invalid(self.no_path(self.start, point))),
        }
    }

    /// The number of paths on a shortest route, or `None` if there is none.
    pub fn distance(&self, limits: &Limits) -> Result<Option<u32>, Undecided> {
        Budget::within(limits, |budget| self.route_length(budget))
    }

    /// The [`moves`](Self::moves) that start a shortest route.
    pub fn best_moves(&self, limits: &Limits) -> Result<Vec<Vec<u8>>, Undecided> {
        let nearer = Budget::within(limits, |budget| self.points_one_nearer(budget))?;
        Ok(self.in_order(self.neighbours().filter(|point| nearer.contains(point))))
    }

    /// Judges the final answer of a reply: a route, with or without its start, or the claim that there is none.
    pub fn score(&self, reply: &str, limits: &Limits) -> Result<Score, Undecided> {
        let statement = final_answer(Region::of(reply), &Points(self.dimensions));
        let route = if let Some(Statement::Moves(route)) = &statement { &route[..] } else { &[] };
        let (reached, legal_moves, fault) = self.walk(route);
        Budget::within(limits, |budget| {
            let optimum = self.route_length(budget)?;
            let distance_left = match legal_moves {
                0 => optimum,
                _ if reached == self.end => Some(0),
                _ => self.starting_at(reached).route_length(budget)?,
            };
            Ok(Attempt { legal_moves, fault, distance_left }.score(statement.as_ref(), optimum, "step"))
        })
    }

    /// A picture of the maze, as an SVG document. Past two dimensions it is a list of the paths.
    pub fn to_svg(&self) -> String {
        Mazes::draw_start(self).to_svg("")
    }

    /// The point that the legal steps of a route reach, their number, and why the next step is illegal.
    fn walk(&self, route: &[Vec<i64>]) -> (Point, usize, Option<String>) {
        let names_start = route.first().is_some_and(|first| self.point_at(first) == Some(self.start));
        let steps = &route[usize::from(names_start)..];
        let paths: AHashSet<_> = self.paths.iter().filter(|_| !steps.is_empty()).collect();
        let mut at = self.start;
        for (index, step) in steps.iter().enumerate() {
            match self
                .point_at(step)
                .filter(|&to| to != at && (paths.contains(&[at, to]) || paths.contains(&[to, at])))
            {
                Some(to) => at = to,
                None => {
                    return (
                        at,
                        index,
                        Some(format!("step {} is illegal: {}", index + 1, self.no_path(at, step))),
                    );
                }
            }
        }
        (at, steps.len(), None)
    }

    fn no_path(&self, from: Point, to: &[i64]) -> String {
        format!("no path leads from {} to {}", spelled(from.coordinates(self.dimensions)), spelled(to))
    }

    fn point_at(&self, coordinates: &[i64]) -> Option<Point> {
        let is_on_grid =
            coordinates.len() == self.dimensions && coordinates.iter().all(|it| (0..=9).contains(it));
        is_on_grid.then(|| Point::from_coordinates(coordinates.iter().map(|&it| it as u8)))
    }

    fn starting_at(&self, point: Point) -> Self {
        Self::from_points(self.dimensions, [point, self.end], self.paths.clone())
    }

    fn neighbours(&self) -> impl Iterator<Item = Point> {
        let at_start = self.paths.iter().filter(|path| path.contains(&self.start));
        at_start.flatten().copied().filter(|&point| point != self.start)
    }

    fn in_order(&self, points: impl Iterator<Item = Point>) -> Vec<Vec<u8>> {
        let mut all: Vec<Vec<_>> = points.map(|point| point.coordinates(self.dimensions).collect()).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    fn route_length(&self, budget: &mut Budget) -> Result<Option<u32>, SolveError> {
        Ok(shortest_route(self, budget)?.map(|route| route.len() as u32 - 1))
    }

    /// The points that are one path nearer to the end than the start is.
    fn points_one_nearer(&self, budget: &Budget) -> Result<AHashSet<Point>, SolveError> {
        let mut links = AHashMap::<Point, Vec<Point>>::new();
        for &[from, to] in &self.paths {
            links.entry(from).or_default().push(to);
            links.entry(to).or_default().push(from);
        }
        let mut seen = AHashSet::from([self.end]);
        let mut previous = Vec::new();
        let mut level = vec![self.end];
        while !level.is_empty() && !level.contains(&self.start) {
            budget.check()?;
            let next = level
                .iter()
                .filter_map(|point| links.get(point))
                .flatten()
                .copied()
                .filter(|&it| seen.insert(it))
                .collect();
            previous = std::mem::replace(&mut level, next);
        }
        Ok(previous.into_iter().filter(|_| !level.is_empty()).collect())
    }
}
