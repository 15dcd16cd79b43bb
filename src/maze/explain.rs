//! A maze's route as JSON and as a picture.

use ahash::AHashSet;

use super::model::Maze;
use super::point::Point;
use super::puzzle::Mazes;
use super::reference::{Exploration, explore};
use super::route::shortest_route;
use super::write::write_json_point;
use crate::parallel::{Budget, SolveError};
use crate::picture::{Cell, Panel, Picture, Role, Shape};
use crate::puzzle::{Explain, Puzzle};
use crate::text::{counted, push_array, push_field, push_solvable};

impl Explain for Mazes {
    fn write_json(
        maze: &mut Maze,
        with_witness: bool,
        budget: &mut Budget,
        out: &mut Vec<u8>,
    ) -> Result<(), SolveError> {
        if !with_witness {
            return Self::solve(maze, budget).map(|is_solvable| push_solvable(out, is_solvable));
        }
        let route = shortest_route(maze, budget)?;
        let dimensions = maze.dimensions;
        budget.states += maze.paths.len() as u64;
        push_solvable(out, route.is_some());
        push_field(out, "witness", route, |out, route| {
            out.reserve(route.len() * (2 * dimensions + 2) + 32);
            push_array(out, route, |out, point| write_json_point(point, dimensions, out));
        });
        Ok(())
    }

    fn draw_start(maze: &Maze) -> Picture {
        let name = |point| maze.name_of(point);
        let is_flat = maze.dimensions <= 2;
        let paths = maze
            .paths
            .iter()
            .filter(|_| !is_flat)
            .map(|&[from, to]| format!("path {} {}", name(from), name(to)));
        let lines = std::iter::once(format!("from {} to {}", name(maze.start), name(maze.end)))
            .chain(paths)
            .collect();
        let panels = is_flat
            .then(|| Panel {
                caption: String::new(),
                ..map(maze, &Exploration { route: None, reached: Vec::new() })
            })
            .into_iter()
            .collect();
        Picture { headline: String::new(), panels, lines }
    }

    fn draw(maze: &Maze, _: &mut Budget) -> Result<Picture, SolveError> {
        let exploration = explore(maze);
        let name = |point| maze.name_of(point);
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
        Ok(Picture {
            headline,
            panels: (maze.dimensions <= 2).then(|| map(maze, &exploration)).into_iter().collect(),
            lines,
        })
    }
}

/// Writes the first coordinate above the points, and the second to their left.
fn label_axes(panel: &mut Panel) {
    let label =
        |place: usize| match char::from_digit(place as u32 / 2, 10).filter(|_| place.is_multiple_of(2)) {
            Some(glyph) => Cell { glyph, shape: Shape::Label, role: Role::Wall },
            None => Cell::BLANK,
        };
    let top = std::iter::once(Cell::BLANK).chain((0..panel.rows[0].len()).map(label)).collect();
    panel.rows.iter_mut().enumerate().for_each(|(row, cells)| cells.insert(0, label(row)));
    panel.rows.insert(0, top);
}

/// Points are on the even rows and columns, and paths between them. The first axis runs to the right.
fn map(maze: &Maze, exploration: &Exploration) -> Panel {
    let place = |point: Point| (2 * usize::from(point.get(1)), 2 * usize::from(point.get(0)));
    let all = [maze.start, maze.end].into_iter().chain(maze.paths.as_flattened().iter().copied()).map(place);
    let (height, width) =
        all.fold((1, 1), |(height, width), (row, column)| (height.max(row + 1), width.max(column + 1)));
    let caption = if maze.start == maze.end { "S start and end" } else { "S start, E end" };
    let mut panel = Panel::new(caption.into(), height, width, |row, column| match (row % 2, column % 2) {
        (0, 0) => Cell { glyph: '.', shape: Shape::EmptyMark, role: Role::Background },
        _ => Cell::BLANK,
    });

    let reached: AHashSet<_> = exploration.reached.iter().copied().collect();
    let route = exploration.route.as_deref().unwrap_or_default();
    let others = maze
        .paths
        .iter()
        .map(|&path| (path, if reached.contains(&path[0]) { Role::Secondary } else { Role::Plain }));
    for (path, role) in others.chain(route.windows(2).map(|pair| ([pair[0], pair[1]], Role::Player))) {
        let [from, to] = path.map(place);
        let [dot, across, down] = if role == Role::Player { ['*', '=', '"'] } else { ['o', '-', '|'] };
        for (row, column) in [from, to] {
            panel.rows[row][column] = Cell { glyph: dot, shape: Shape::Dot, role };
        }
        if path[0].is_adjacent(path[1]) {
            let (glyph, shape) = if from.0 == to.0 { (across, Shape::Across) } else { (down, Shape::Down) };
            panel.rows[from.0.midpoint(to.0)][from.1.midpoint(to.1)] = Cell { glyph, shape, role };
        }
    }
    for (point, glyph, role) in [(maze.end, 'E', Role::Goal), (maze.start, 'S', Role::Player)] {
        let (row, column) = place(point);
        panel.rows[row][column] = Cell { glyph, shape: Shape::Token, role };
    }
    if maze.dimensions == 2 {
        label_axes(&mut panel);
    }
    panel
}
