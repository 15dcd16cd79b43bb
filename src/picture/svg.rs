//! A picture as an SVG document.

use svg::node::element::{Circle, Group, Line, Polygon, Rectangle, Text};
use svg::{Document, Node};

use super::model::{Cell, Panel, Picture, Role, Shape, Side};

/// The side of a cell; every other length follows from it.
const CELL: usize = 24;
const PANELS_PER_ROW: usize = 6;
const LINE_HEIGHT: usize = 18;
/// A viewer cannot open a picture that is a million lines tall.
const MAX_LINES: usize = 1200;

fn colour(role: Role) -> &'static str {
    match role {
        Role::Player => "#d1342f",
        Role::Moved => "#c98200",
        Role::Goal => "#23864a",
        Role::Secondary => "#3f66a8",
        Role::Plain => "#73869c",
        Role::Wall => "#39414b",
        Role::Background => "#c3c9d1",
    }
}

fn text(content: impl Into<String>, x: usize, y: usize) -> Text {
    Text::new(content).set("x", x).set("y", y)
}

fn rectangle(x: usize, y: usize, width: usize, height: usize, fill: &str) -> Rectangle {
    Rectangle::new()
        .set("x", x)
        .set("y", y)
        .set("width", width)
        .set("height", height)
        .set("fill", fill)
}

impl Picture {
    pub fn to_svg(&self, title: &str) -> String {
        let title = self.title(title);
        let (pitch_x, pitch_y) = self
            .panels
            .first()
            .map_or((0, 0), |panel| ((panel.width() + 1) * CELL, (panel.rows.len() + 2) * CELL));
        let mut body = Group::new();
        let margin = if title.is_empty() { 0 } else { 2 * CELL };
        if !title.is_empty() {
            body.append(
                text(&title, CELL, 3 * CELL / 2).set("font-size", 17).set("font-weight", "bold"),
            );
        }
        for (index, panel) in self.panels.iter().enumerate() {
            let x = CELL + index % PANELS_PER_ROW * pitch_x;
            let y = margin + CELL + index / PANELS_PER_ROW * pitch_y;
            body.append(draw_panel(panel).set("transform", format!("translate({x} {y})")));
        }

        let mut lines: Vec<_> = self.lines.iter().take(MAX_LINES).cloned().collect();
        if self.lines.len() > MAX_LINES {
            lines.push(format!("... and {} more", self.lines.len() - MAX_LINES));
        }
        let top = margin + self.panels.len().div_ceil(PANELS_PER_ROW) * pitch_y;
        for (index, line) in lines.iter().enumerate() {
            body.append(text(line.replace(' ', "\u{a0}"), CELL, top + (index + 1) * LINE_HEIGHT));
        }
        let text_width = lines.iter().map(|line| line.len() * 8).fold(title.len() * 11, usize::max);
        let width = CELL + (self.panels.len().min(PANELS_PER_ROW) * pitch_x).max(text_width + CELL);
        let height = top + lines.len() * LINE_HEIGHT + if lines.is_empty() { 0 } else { CELL };
        let document = Document::new()
            .set("viewBox", (0, 0, width, height))
            .set("width", width)
            .set("height", height);
        let body = body
            .set("font-family", "DejaVu Sans Mono, Menlo, Consolas, monospace")
            .set("font-size", 13);
        format!("{}\n", document.add(rectangle(0, 0, width, height, "white")).add(body))
    }
}

fn draw_panel(panel: &Panel) -> Group {
    let width = panel.width() * CELL;
    let height = panel.rows.len() * CELL;
    let mut group = Group::new()
        .add(
            Text::new(&panel.caption)
                .set("y", if matches!(panel.exit, Some((Side::North, _))) { -15 } else { -7 }),
        )
        .add(rectangle(0, 0, width, height, "#f3f4f6").set("stroke", colour(Role::Background)));
    if let Some((side, lane)) = panel.exit {
        let middle = lane * CELL + CELL / 2;
        // Lengths have no sign, so the arrow is drawn at the edge and then moved out.
        let (x, y) = [(width, middle), (middle, height), (0, middle), (middle, 0)][side as usize];
        let turned = format!("translate({x} {y}) rotate({})", 90 * side as usize);
        group.append(
            arrow(0, 0, 0, Role::Goal, 0.6)
                .set("transform", format!("{turned} translate(7 0) scale(0.6)")),
        );
    }
    // Lines go first, so that the points lie on top of them.
    for is_line_pass in [true, false] {
        for (row, cells) in panel.rows.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                if matches!(cell.shape, Shape::Across | Shape::Down) == is_line_pass {
                    draw_cell(&mut group, panel, row, column, *cell);
                }
            }
        }
    }
    group
}

fn arrow(x: usize, y: usize, degrees: usize, role: Role, scale: f32) -> Polygon {
    let transform = format!("translate({x} {y}) rotate({degrees}) scale({scale})");
    Polygon::new()
        .set("points", "9,0 -7,8 -7,-8")
        .set("transform", transform)
        .set("fill", colour(role))
}

fn draw_cell(group: &mut Group, panel: &Panel, row: usize, column: usize, cell: Cell) {
    let left = column * CELL;
    let top = row * CELL;
    let fill = colour(cell.role);
    let x = left + CELL / 2;
    let y = top + CELL / 2;
    let disc =
        |radius: f32| Circle::new().set("cx", x).set("cy", y).set("r", radius).set("fill", fill);
    let label = |x, y: usize| {
        text(panel.label(cell), x, y + 4)
            .set("text-anchor", "middle")
            .set("fill", "white")
            .set("font-weight", "bold")
    };
    let line = |dx: usize, dy: usize| {
        let ends =
            Line::new().set("x1", x - dx).set("y1", y - dy).set("x2", x + dx).set("y2", y + dy);
        ends.set("stroke", fill).set("stroke-width", if cell.role == Role::Player { 5 } else { 2 })
    };
    match cell.shape {
        Shape::Nothing => {}
        Shape::Label => group.append(label(x, y).set("fill", fill)),
        Shape::EmptyMark => group.append(disc(1.5)),
        Shape::Trail => group.append(disc(3.5).set("opacity", 0.6)),
        Shape::Dot => group.append(disc(4.5)),
        Shape::Solid => group.append(rectangle(left, top, CELL, CELL, fill)),
        Shape::Across => group.append(line(CELL, 0)),
        Shape::Down => group.append(line(0, CELL)),
        Shape::Arrow => {
            group.append(arrow(x, y, 90 * ">v<^".find(cell.glyph).unwrap_or(0), cell.role, 1.0));
        }
        Shape::Token => {
            group.append(disc(10.0));
            group.append(label(x, y));
        }
        Shape::Block => {
            // Exits that touch are still separate things.
            let same = |row: usize, column: usize| {
                cell.role != Role::Goal
                    && panel.rows.get(row).and_then(|cells| cells.get(column)) == Some(&cell)
            };
            if same(row.wrapping_sub(1), column) || same(row, column.wrapping_sub(1)) {
                return;
            }
            let width = CELL * (1 + (column + 1..).take_while(|&next| same(row, next)).count());
            let height = CELL * (1 + (row + 1..).take_while(|&next| same(next, column)).count());
            group.append(rectangle(left + 2, top + 2, width - 4, height - 4, fill).set("rx", 5));
            group.append(label(left + width / 2, top + height / 2));
        }
    }
}
