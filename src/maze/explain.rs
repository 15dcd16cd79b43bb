//! A maze's route as JSON and as a picture.

use ahash::AHashSet;
use serde_json::json;

use super::point::Point;
use super::reference::{Exploration, explore};
use super::{Maze, Mazes};
use crate::contest::{Explain, Report};
use crate::engine::{Effort, Halt};
use crate::picture::{Cell, Ink, Panel, Shape, Sheet};
use crate::puzzle::Puzzle;
use crate::text::counted;

impl Explain for Mazes {
    fn report(maze: &mut Maze, with_witness: bool, effort: &mut Effort) -> Result<Report, Halt> {
        let is_solvable = Self::solve(maze, effort)?;
        Ok(Report {
            is_solvable,
            answer: None,
            witness: json!((with_witness && is_solvable).then(|| maze.route())),
        })
    }

    fn draw(maze: &Maze, _: &mut Effort) -> Result<Sheet, Halt> {
        let exploration = explore(maze);
        let name = |point: Point| {
            format!(
                "({})",
                point
                    .coordinates(maze.dimensions)
                    .map(|digit| digit.to_string())
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        };
        let (headline, lines) = match &exploration.route {
            Some(route) => (
                format!("can be travelled in {}", counted(route.len() - 1, "step")),
                route
                    .iter()
                    .enumerate()
                    .map(|(step, &point)| format!("{step:>3}  {}", name(point)))
                    .collect(),
            ),
            None => (
                "cannot be travelled".into(),
                vec![
                    format!(
                        "The start {} is in a part of {}.",
                        name(maze.start),
                        counted(exploration.reached.len(), "point")
                    ),
                    format!("The end {} is not in it.", name(maze.end)),
                ],
            ),
        };
        Ok(Sheet {
            headline,
            panels: (maze.dimensions <= 2).then(|| map(maze, &exploration)).into_iter().collect(),
            lines,
        })
    }
}

/// Points are on the even rows and columns, and paths between them. The first axis runs to the right.
fn map(maze: &Maze, exploration: &Exploration) -> Panel {
    let place = |point: Point| (2 * usize::from(point.get(1)), 2 * usize::from(point.get(0)));
    let all = [maze.start, maze.end].into_iter().chain(maze.paths.as_flattened().iter().copied()).map(place);
    let (height, width) =
        all.fold((1, 1), |(height, width), (row, column)| (height.max(row + 1), width.max(column + 1)));
    let caption = if maze.start == maze.end { "S start and end" } else { "S start, E end" };
    let mut panel = Panel::new(caption.into(), height, width, |row, column| match (row % 2, column % 2) {
        (0, 0) => Cell { glyph: '.', shape: Shape::Speck, ink: Ink::Faint },
        _ => Cell::BLANK,
    });

    let reached: AHashSet<_> = exploration.reached.iter().copied().collect();
    let route = exploration.route.as_deref().unwrap_or_default();
    let others = maze
        .paths
        .iter()
        .map(|&path| (path, if reached.contains(&path[0]) { Ink::Heavy } else { Ink::Plain }));
    for (path, ink) in others.chain(route.windows(2).map(|pair| ([pair[0], pair[1]], Ink::Hero))) {
        let [from, to] = path.map(place);
        let [dot, across, down] = if ink == Ink::Hero { ['*', '=', '"'] } else { ['o', '-', '|'] };
        for (row, column) in [from, to] {
            panel.rows[row][column] = Cell { glyph: dot, shape: Shape::Dot, ink };
        }
        if path[0].is_adjacent(path[1]) {
            let (glyph, shape) = if from.0 == to.0 { (across, Shape::Across) } else { (down, Shape::Down) };
            panel.rows[from.0.midpoint(to.0)][from.1.midpoint(to.1)] = Cell { glyph, shape, ink };
        }
    }
    for (point, glyph, ink) in [(maze.end, 'E', Ink::Goal), (maze.start, 'S', Ink::Hero)] {
        let (row, column) = place(point);
        panel.rows[row][column] = Cell { glyph, shape: Shape::Token, ink };
    }
    panel
}
