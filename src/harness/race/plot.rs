//! The parts of an SVG chart: axes, plots, bars and labels, on a page that grows downward.

use svg::node::element::{Circle, Group, Line, Polyline, Rectangle, Text};
use svg::{Document, Node};

use super::statistics::Spread;
use crate::text::printable;

const WIDTH: f64 = 900.0;
const PLOT: (f64, f64) = (340.0, 260.0);
/// The left edges of the two plots of a row.
const LEFT: [f64; 2] = [80.0, 530.0];
const LINE_HEIGHT: f64 = 17.0;
/// The font is monospaced, so a line of this many columns fits the width.
const LABEL_COLUMNS: usize = 108;
/// Okabe and Ito's colours, which stay apart under colour blindness, with a darker yellow.
const COLOURS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8200"];
/// A curve of more points has no dots.
const MAX_DOTS: usize = 60;

/// What an axis shows.
#[derive(Clone)]
pub(super) struct Quantity {
    pub title: String,
    pub spell: fn(f64) -> String,
    pub is_logarithmic: bool,
}

/// One program's points, in order. Each has a median and a range.
pub(super) struct Curve {
    pub entrant: usize,
    pub points: Vec<(f64, Spread)>,
}

pub(super) struct Plot {
    pub x: Quantity,
    pub y: Quantity,
    pub curves: Vec<Curve>,
}

/// Three significant digits at most.
pub(super) fn short(value: f64) -> String {
    format!("{value:.2e}").parse::<f64>().unwrap_or(value).to_string()
}

pub(super) fn seconds(value: f64) -> String {
    if value < 0.9995 { short(value * 1e3) + " ms" } else { short(value) + " s" }
}

fn with_prefix(value: f64, prefixes: [&str; 5]) -> String {
    let power = ((value * 1.0005).log10() / 3.0).clamp(0.0, 4.0) as usize;
    short(value / 1000f64.powi(power as i32)) + prefixes[power]
}

pub(super) fn bytes(value: f64) -> String {
    with_prefix(value, [" B", " kB", " MB", " GB", " TB"])
}

pub(super) fn count(value: f64) -> String {
    with_prefix(value, ["", "k", "M", "G", "T"])
}

fn colour(entrant: usize) -> &'static str {
    COLOURS[entrant % COLOURS.len()]
}

/// A tenth of a pixel is enough.
fn at(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn text(content: impl Into<String>, x: f64, y: f64) -> Text {
    Text::new(content).set("x", at(x)).set("y", at(y))
}

fn line((x1, y1): (f64, f64), (x2, y2): (f64, f64), stroke: &str) -> Line {
    Line::new()
        .set("x1", at(x1))
        .set("y1", at(y1))
        .set("x2", at(x2))
        .set("y2", at(y2))
        .set("stroke", stroke)
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, fill: &str) -> Rectangle {
    Rectangle::new()
        .set("x", at(x))
        .set("y", at(y))
        .set("width", at(width))
        .set("height", at(height))
        .set("fill", fill)
}

/// An axis that covers some values, with ticks at round numbers.
struct Axis {
    ticks: Vec<f64>,
    ends: (f64, f64),
    is_logarithmic: bool,
}

impl Axis {
    fn covering(values: impl Iterator<Item = f64>, is_logarithmic: bool) -> Self {
        let Spread { min, max, .. } = Spread::of(values).unwrap_or(Spread::single(1.0));
        let round_numbers = |factors: &'static [f64]| {
            (-7..16).flat_map(move |power| factors.iter().map(move |it| it * 10f64.powi(power)))
        };
        let margin = ((max - min) / 25.0).max(0.5);
        let ends =
            if is_logarithmic { (min / 1.5, max * 1.5) } else { (min - margin, max + margin) };
        let mut ticks: Vec<_> = if is_logarithmic {
            round_numbers(if max / min > 40.0 { &[1.0] } else { &[1.0, 2.0, 5.0] }).collect()
        } else {
            let step = round_numbers(&[1.0, 2.0, 5.0])
                .find(|&step| step >= 1.0 && 6.0 * step > ends.1 - ends.0)
                .unwrap_or(max);
            (0..8).map(|index| ((min / step).floor() + f64::from(index)) * step).collect()
        };
        ticks.retain(|tick| (ends.0..=ends.1).contains(tick));
        Self {
            ticks: ticks.iter().copied().step_by(ticks.len().div_ceil(6).max(1)).collect(),
            ends,
            is_logarithmic,
        }
    }

    /// Where a value lies, from 0 to 1.
    fn share(&self, value: f64) -> f64 {
        let (low, high) = self.ends;
        if self.is_logarithmic {
            (value / low).ln() / (high / low).ln()
        } else {
            (value - low) / (high - low)
        }
    }
}

pub(super) struct Page {
    body: Group,
    y: f64,
}

impl Page {
    pub fn new() -> Self {
        Self { body: Group::new(), y: 0.0 }
    }

    /// Writes a label over as many lines as it needs. A character past Latin may be two columns wide.
    fn label(&mut self, label: &str, x: f64, fill: &str) {
        let mut lines = vec![(String::new(), 0)];
        for character in printable(label).chars() {
            if lines[lines.len() - 1].1 >= LABEL_COLUMNS {
                lines.push((String::new(), 0));
            }
            let last = lines.len() - 1;
            lines[last].0.push(character);
            lines[last].1 += if character < '\u{1100}' { 1 } else { 2 };
        }
        for (content, _) in lines {
            self.y += LINE_HEIGHT;
            self.body.append(text(content, x, self.y).set("fill", fill));
        }
    }

    pub fn heading(&mut self, heading: &str) {
        self.y += 10.0;
        self.label(heading, 20.0, "black");
    }

    /// A program's colour and name, and below them a remark unless that is empty.
    pub fn key(&mut self, entrant: usize, name: &str, remark: &str) {
        self.y += 5.0;
        self.body.append(rectangle(20.0, self.y + 7.0, 12.0, 12.0, colour(entrant)));
        self.label(name, 40.0, "black");
        if !remark.is_empty() {
            self.label(remark, 40.0, "#555");
        }
    }

    /// The titles above two columns of bars.
    pub fn bar_titles(&mut self, quantities: &[Quantity]) {
        self.y += 24.0;
        for (quantity, left) in quantities.iter().zip(LEFT) {
            self.body.append(text(&quantity.title, left - 40.0, self.y).set("font-weight", "bold"));
        }
    }

    /// One program's bar in each column. A bar has its spread, and the greatest value of its column.
    pub fn bars<'a>(
        &mut self,
        entrant: usize,
        bars: impl Iterator<Item = (&'a Quantity, Option<Spread>, f64)>,
    ) {
        self.y += 7.0;
        for ((quantity, spread, longest), left) in bars.zip(LEFT.map(|left| left - 40.0)) {
            let Some(Spread { median, min, max }) = spread else { continue };
            let x = |value: f64| left + 320.0 * value / longest;
            let y = self.y + 7.0;
            self.body.append(
                rectangle(left, self.y, (x(median) - left).max(1.0), 14.0, colour(entrant))
                    .set("opacity", 0.7),
            );
            self.body.append(line((x(min), y), (x(max), y), "black"));
            for end in [min, max] {
                self.body.append(line((x(end), y - 4.0), (x(end), y + 4.0), "black"));
            }
            self.body.append(text((quantity.spell)(median), x(max) + 8.0, y + 4.0));
        }
        self.y += 14.0;
    }

    /// Draws plots two to a row. One with no points is left out.
    pub fn plots(&mut self, plots: &[Plot]) {
        let filled: Vec<_> = plots
            .iter()
            .filter(|plot| plot.curves.iter().any(|curve| !curve.points.is_empty()))
            .collect();
        for row in filled.chunks(2) {
            for (plot, left) in row.iter().zip(LEFT) {
                self.plot(plot, left, self.y + 40.0);
            }
            self.y += PLOT.1 + 88.0;
        }
    }

    fn plot(&mut self, plot: &Plot, left: f64, top: f64) {
        let points = || plot.curves.iter().flat_map(|curve| &curve.points);
        let across = Axis::covering(points().map(|&(place, _)| place), plot.x.is_logarithmic);
        let up =
            Axis::covering(points().flat_map(|(_, it)| [it.min, it.max]), plot.y.is_logarithmic);
        let x = |place| left + PLOT.0 * across.share(place);
        let y = |value| top + PLOT.1 * (1.0 - up.share(value));
        let bottom = top + PLOT.1;
        self.body.append(text(&plot.y.title, left, top - 12.0).set("font-weight", "bold"));
        self.body.append(rectangle(left, top, PLOT.0, PLOT.1, "none").set("stroke", "#888"));
        self.body.append(
            text(&plot.x.title, left + PLOT.0 / 2.0, bottom + 38.0).set("text-anchor", "middle"),
        );
        for &tick in &across.ticks {
            self.body.append(line((x(tick), top), (x(tick), bottom), "#ddd"));
            self.body.append(
                text((plot.x.spell)(tick), x(tick), bottom + 18.0).set("text-anchor", "middle"),
            );
        }
        for &tick in &up.ticks {
            self.body.append(line((left, y(tick)), (left + PLOT.0, y(tick)), "#ddd"));
            self.body.append(
                text((plot.y.spell)(tick), left - 6.0, y(tick) + 4.0).set("text-anchor", "end"),
            );
        }
        for Curve { entrant, points } in &plot.curves {
            let colour = colour(*entrant);
            let path: Vec<_> = points
                .iter()
                .map(|&(place, it)| format!("{},{}", at(x(place)), at(y(it.median))))
                .collect();
            self.body.append(
                Polyline::new()
                    .set("points", path.join(" "))
                    .set("fill", "none")
                    .set("stroke", colour)
                    .set("stroke-width", 2),
            );
            for &(place, it) in points.iter().filter(|_| points.len() <= MAX_DOTS) {
                self.body.append(line((x(place), y(it.min)), (x(place), y(it.max)), colour));
                self.body.append(
                    Circle::new()
                        .set("cx", at(x(place)))
                        .set("cy", at(y(it.median)))
                        .set("r", 3)
                        .set("fill", colour),
                );
            }
        }
    }

    pub fn into_svg(self) -> String {
        let height = at(self.y + 20.0);
        let body = self
            .body
            .set("font-family", "DejaVu Sans Mono, Menlo, Consolas, monospace")
            .set("font-size", 12.5);
        let document = Document::new()
            .set("viewBox", (0.0, 0.0, WIDTH, height))
            .set("width", WIDTH)
            .set("height", height);
        format!("{}\n", document.add(rectangle(0.0, 0.0, WIDTH, height, "white")).add(body))
    }
}
