//! A picture as text, with colour codes that the output stream drops where they are not wanted.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::model::{Panel, Picture, Role};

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
        let mut text = format!("{bold}{title}: {}{bold:#}\n", self.headline);
        let pitch = self.panels.first().map_or(1, |panel| 2 * panel.width() + GUTTER);
        for band in self.panels.chunks((PAGE_WIDTH / pitch).max(1)) {
            text.push('\n');
            push_line(&mut text, band, |text, panel| _ = write!(text, "{:pitch$}", panel.caption));
            for row in 0..band[0].rows.len() {
                push_line(&mut text, band, |text, panel| {
                    for cell in &panel.rows[row] {
                        let style = if cell.glyph == ' ' { Style::new() } else { style(cell.role) };
                        let _ = write!(text, "{style}{}{style:#} ", cell.glyph);
                    }
                    let _ = write!(text, "{:GUTTER$}", if panel.exit_row == Some(row) { ">" } else { "" });
                });
            }
        }
        if !self.lines.is_empty() {
            text.push('\n');
        }
        self.lines.iter().fold(text, |text, line| text + line + "\n")
    }
}

fn push_line(text: &mut String, band: &[Panel], mut part: impl FnMut(&mut String, &Panel)) {
    band.iter().for_each(|panel| part(text, panel));
    text.truncate(text.trim_end_matches(' ').len());
    text.push('\n');
}
