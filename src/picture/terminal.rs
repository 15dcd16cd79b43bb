//! A picture as text, with colour codes that the output stream drops where they are not wanted.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::model::{Panel, Picture, Role, Side};

const PAGE_WIDTH: usize = 80;
const GUTTER: usize = 4;

fn style(role: Role) -> Style {
    match role {
        Role::Player => AnsiColor::Red.on_default().bold(),
        Role::Moved => AnsiColor::Yellow.on_default().bold(),
        Role::Goal => AnsiColor::Green.on_default().bold(),
        Role::Secondary => AnsiColor::Blue.on_default(),
        Role::Plain => AnsiColor::Cyan.on_default(),
        Role::Wall => Style::new(),
        Role::Background => Style::new().dimmed(),
    }
}

impl Picture {
    pub fn to_text(&self, title: &str) -> String {
        let bold = Style::new().bold();
        let title = self.title(title);
        let mut text = if title.is_empty() { title } else { format!("{bold}{title}{bold:#}\n") };
        if let Some(first) = self.panels.first() {
            push_panels(&mut text, first, &self.panels);
        }
        if !self.lines.is_empty() && !text.is_empty() {
            text.push('\n');
        }
        self.lines.iter().fold(text, |text, line| text + line + "\n")
    }
}

/// All panels have the size, the names and the exit of the first.
fn push_panels(text: &mut String, first: &Panel, panels: &[Panel]) {
    let cell_width = 1 + first.names.iter().map(|name| name.chars().count()).max().unwrap_or(1);
    let indent = if matches!(first.exit, Some((Side::West, _))) { 2 } else { 0 };
    let pitch = indent + cell_width * first.width() + GUTTER;
    let mark = |side, lane, arrow| if first.exit == Some((side, lane)) { arrow } else { "" };
    let push_exit = |text: &mut String, band, side, arrow| {
        if let Some((_, column)) = first.exit.filter(|exit| exit.0 == side) {
            push_line(text, band, |text, _| {
                _ = write!(text, "{:pitch$}", " ".repeat(cell_width * column) + arrow);
            });
        }
    };
    for band in panels.chunks((PAGE_WIDTH / pitch).max(1)) {
        if !text.is_empty() {
            text.push('\n');
        }
        if !first.caption.is_empty() {
            push_line(text, band, |text, panel| _ = write!(text, "{:pitch$}", panel.caption));
        }
        push_exit(text, band, Side::North, "^");
        for row in 0..first.rows.len() {
            push_line(text, band, |text, panel| {
                let _ = write!(text, "{:indent$}", mark(Side::West, row, "<"));
                for &cell in &panel.rows[row] {
                    let style = if cell.glyph == ' ' { Style::new() } else { style(cell.role) };
                    let label = panel.label(cell);
                    let _ = write!(
                        text,
                        "{style}{label}{style:#}{}",
                        " ".repeat(cell_width - label.chars().count())
                    );
                }
                let _ = write!(text, "{:GUTTER$}", mark(Side::East, row, ">"));
            });
        }
        push_exit(text, band, Side::South, "v");
    }
}

fn push_line(text: &mut String, band: &[Panel], mut part: impl FnMut(&mut String, &Panel)) {
    band.iter().for_each(|panel| part(text, panel));
    text.truncate(text.trim_end_matches(' ').len());
    text.push('\n');
}
