//! Draws a maze: as a map if it is flat, and else as a list of its paths.

use ahash::AHashSet;

use crate::maze::model::Maze;
use crate::maze::point::Point;
use crate::picture::{Cell, Panel, Picture, Role, Shape};

impl Maze {
    pub(super) fn is_flat(&self) -> bool {
        self.dimensions <= 2
    }

    pub(super) fn picture(&self) -> Picture {
        let mut panels = Vec::new();
        let mut lines =
            vec![format!("from {} to {}", self.name_of(self.start), self.name_of(self.end))];
        if self.is_flat() {
            panels.push(Panel { caption: String::new(), ..map(self, &[], &[]) });
        } else {
            let describe = |&[from, to]: &[Point; 2]| {
                format!("path {} {}", self.name_of(from), self.name_of(to))
            };
            lines.extend(self.paths.iter().map(describe));
        }
        Picture { headline: String::new(), panels, lines }
    }
}

/// Writes the first coordinate above the points, and the second to their left.
fn label_axes(panel: &mut Panel) {
    let label = |place: usize| match char::from_digit(place as u32 / 2, 10) {
        Some(glyph) if place.is_multiple_of(2) => {
            Cell { glyph, shape: Shape::Label, role: Role::Wall }
        }
        _ => Cell::BLANK,
    };
    let top = std::iter::once(Cell::BLANK).chain((0..panel.rows[0].len()).map(label)).collect();
    panel.rows.iter_mut().enumerate().for_each(|(row, cells)| cells.insert(0, label(row)));
    panel.rows.insert(0, top);
}

/// Points are on the even rows and columns, and paths between them. The first axis runs to the
/// right.
pub(super) fn map(maze: &Maze, route: &[Point], reached: &[Point]) -> Panel {
    let place = |point: Point| (2 * usize::from(point.get(1)), 2 * usize::from(point.get(0)));
    let all = [maze.start, maze.end]
        .into_iter()
        .chain(maze.paths.as_flattened().iter().copied())
        .map(place);
    let (height, width) = all.fold((1, 1), |(height, width), (row, column)| {
        (height.max(row + 1), width.max(column + 1))
    });
    let caption = if maze.start == maze.end { "S start and end" } else { "S start, E end" };
    let mut panel =
        Panel::new(caption.into(), height, width, |row, column| match (row % 2, column % 2) {
            (0, 0) => Cell { glyph: '.', shape: Shape::EmptyMark, role: Role::Background },
            _ => Cell::BLANK,
        });

    let reached: AHashSet<_> = reached.iter().copied().collect();
    let others = maze.paths.iter().map(|&path| {
        (path, if reached.contains(&path[0]) { Role::Secondary } else { Role::Plain })
    });
    for (path, role) in
        others.chain(route.windows(2).map(|pair| ([pair[0], pair[1]], Role::Player)))
    {
        let [from, to] = path.map(place);
        let [dot, across, down] =
            if role == Role::Player { ['*', '=', '"'] } else { ['o', '-', '|'] };
        for (row, column) in [from, to] {
            panel.rows[row][column] = Cell { glyph: dot, shape: Shape::Dot, role };
        }
        if path[0].is_adjacent(path[1]) {
            let (glyph, shape) =
                if from.0 == to.0 { (across, Shape::Across) } else { (down, Shape::Down) };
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
