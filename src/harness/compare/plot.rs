//! The parts of an SVG chart: axes, plots, bars and labels, on a page that grows downward.

use svg::node::element::{Group, Line, Path, Polyline, Rectangle, Text};
use svg::{Document, Node};

use super::axis::Axis;
use super::statistics::Spread;
use crate::text::{printable, spell_number};

const WIDTH: f64 = 900.0;
const PLOT_WIDTH: f64 = 340.0;
const PLOT_HEIGHT: f64 = 260.0;
/// The left edges of the two plots of a row.
const LEFT: [f64; 2] = [80.0, 530.0];
const LINE_HEIGHT: f64 = 17.0;
/// The font is monospaced, so a line of this many columns fits the width.
const LABEL_COLUMNS: usize = 104;
/// The columns that fit below a plot, with a gap after each label.
const AXIS_COLUMNS: usize = 40;
/// Okabe and Ito's colours, which stay apart under colour blindness, with a darker yellow.
const COLOURS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8200"];
/// Later curves have wider gaps, so that the earlier ones show through where they coincide.
const DASHES: [&str; 5] = ["none", "10 5", "5 8", "2 9", "12 4 2 4"];
/// The outlines of the markers, as SVG paths that start at a point.
const MARKERS: [&str; 6] = [
    "m-3 0 a3 3 0 1 0 6 0 a3 3 0 1 0 -6 0",
    "m-4.5 -4.5 h9 v9 h-9 z",
    "m0 -7.5 l7 12 h-14 z",
    "m0 -8 l8 8 l-8 8 l-8 -8 z",
    "m-6 -6 l12 12 m0 -12 l-12 12",
    "m-8 0 h16 m-8 -8 v16",
];
/// A longer curve has markers on only some of its points.
const MAX_MARKERS: usize = 16;

/// What an axis shows.
#[derive(Clone)]
pub(super) struct Quantity {
    pub title: String,
    pub spell: fn(f64) -> String,
    pub is_logarithmic: bool,
    /// The names of the places from 0 on, if the axis has no numbers.
    pub categories: Vec<String>,
}

impl Quantity {
    pub fn logarithmic(title: &str, spell: fn(f64) -> String) -> Self {
        Self { title: title.into(), spell, is_logarithmic: true, categories: Vec::new() }
    }

    pub fn linear(title: &str) -> Self {
        Self { is_logarithmic: false, ..Self::logarithmic(title, spell_number) }
    }

    fn axis(&self, values: impl Iterator<Item = f64>) -> Axis {
        let values = Spread::of(values).unwrap_or(Spread::single(1.0));
        if !self.categories.is_empty() {
            Axis::of_categories(self.categories.len())
        } else if self.is_logarithmic {
            Axis::logarithmic(values)
        } else {
            Axis::linear(values)
        }
    }

    /// The label of a tick. A name is cut to this many characters.
    fn label(&self, tick: f64, room: usize) -> String {
        match self.categories.get(tick as usize) {
            Some(name) => printable(name).chars().take(room).collect(),
            None => (self.spell)(tick),
        }
    }
}

/// One program's points, in order. Each has a median and a range.
pub(super) struct Curve {
    /// It picks the colour, the dashes and the marker.
    pub style: usize,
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
    if value < 0.9995e-3 {
        short(value * 1e6) + " µs"
    } else if value < 0.9995 {
        short(value * 1e3) + " ms"
    } else {
        short(value) + " s"
    }
}

pub(super) fn mebibytes(value: f64) -> String {
    short(value) + " MiB"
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

fn colour(style: usize) -> &'static str {
    COLOURS[style % COLOURS.len()]
}

fn polyline(style: usize, points: impl Iterator<Item = (f64, f64)>) -> Polyline {
    let points: Vec<_> = points.map(|(x, y)| format!("{},{}", at(x), at(y))).collect();
    Polyline::new()
        .set("points", points.join(" "))
        .set("fill", "none")
        .set("stroke", colour(style))
        .set("stroke-width", 2)
        .set("stroke-dasharray", DASHES[style % DASHES.len()])
}

/// Markers are hollow, so that one does not hide another.
fn marker(style: usize, x: f64, y: f64) -> Path {
    let outline = format!("M{} {} {}", at(x), at(y), MARKERS[style % MARKERS.len()]);
    Path::new()
        .set("d", outline)
        .set("fill", "none")
        .set("stroke", colour(style))
        .set("stroke-width", 1.5)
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

pub(super) struct Page {
    body: Group,
    y: f64,
}

impl Page {
    pub fn new() -> Self {
        Self { body: Group::new(), y: 0.0 }
    }

    /// Writes a label over as many lines as it needs. A character past Latin may be two columns
    /// wide.
    fn label(&mut self, label: &str, x: f64, fill: &str) {
        let mut lines = vec![String::new()];
        let mut columns = 0;
        for character in printable(label).chars() {
            if columns >= LABEL_COLUMNS {
                lines.push(String::new());
                columns = 0;
            }
            let last = lines.len() - 1;
            lines[last].push(character);
            columns += if character < '\u{1100}' { 1 } else { 2 };
        }
        for content in lines {
            self.y += LINE_HEIGHT;
            self.body.append(text(content, x, self.y).set("fill", fill));
        }
    }

    pub fn heading(&mut self, heading: &str) {
        self.y += 10.0;
        self.label(heading, 20.0, "black");
    }

    /// A piece of a program's curve and its name, and below them a remark unless that is empty.
    pub fn key(&mut self, style: usize, name: &str, remark: &str) {
        self.y += 5.0;
        let middle = self.y + 13.0;
        self.body.append(polyline(style, [(20.0, middle), (66.0, middle)].into_iter()));
        self.body.append(marker(style, 43.0, middle));
        self.name_and_remark(name, remark, 76.0);
    }

    /// The same for a program's bars.
    pub fn bar_key(&mut self, style: usize, name: &str, remark: &str) {
        self.y += 5.0;
        self.body.append(rectangle(20.0, self.y + 7.0, 12.0, 12.0, colour(style)));
        self.name_and_remark(name, remark, 40.0);
    }

    fn name_and_remark(&mut self, name: &str, remark: &str, x: f64) {
        self.label(name, x, "black");
        if !remark.is_empty() {
            self.label(remark, x, "#555");
        }
    }

    /// The titles above two columns of bars.
    pub fn bar_titles(&mut self, quantities: &[Quantity]) {
        self.y += 24.0;
        for (quantity, left) in quantities.iter().zip(LEFT) {
            self.body.append(text(&quantity.title, left - 40.0, self.y).set("font-weight", "bold"));
        }
    }

    /// One program's bar in each column. A bar has its spread, and the greatest value of its
    /// column.
    pub fn bars<'a>(
        &mut self,
        style: usize,
        bars: impl Iterator<Item = (&'a Quantity, Option<Spread>, f64)>,
    ) {
        self.y += 7.0;
        for ((quantity, spread, longest), left) in bars.zip(LEFT.map(|left| left - 40.0)) {
            let Some(Spread { median, min, max }) = spread else { continue };
            let x = |value: f64| left + 320.0 * value / longest;
            let y = self.y + 7.0;
            self.body.append(
                rectangle(left, self.y, (x(median) - left).max(1.0), 14.0, colour(style))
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
            self.y += PLOT_HEIGHT + 88.0;
        }
    }

    fn plot(&mut self, plot: &Plot, left: f64, top: f64) {
        let points = || plot.curves.iter().flat_map(|curve| &curve.points);
        let across = plot.x.axis(points().map(|&(place, _)| place));
        let up = plot.y.axis(points().flat_map(|(_, spread)| [spread.min, spread.max]));
        let x = |place| left + PLOT_WIDTH * across.share(place);
        let y = |value| top + PLOT_HEIGHT * (1.0 - up.share(value));
        let bottom = top + PLOT_HEIGHT;
        let centred =
            |label: String, x: f64, y: f64| text(label, x, y).set("text-anchor", "middle");
        self.body.append(text(&plot.y.title, left, top - 12.0).set("font-weight", "bold"));
        self.body
            .append(rectangle(left, top, PLOT_WIDTH, PLOT_HEIGHT, "none").set("stroke", "#888"));
        self.body.append(centred(plot.x.title.clone(), left + PLOT_WIDTH / 2.0, bottom + 38.0));
        let room = AXIS_COLUMNS / across.ticks.len().max(1);
        for &tick in &across.ticks {
            self.body.append(line((x(tick), top), (x(tick), bottom), "#ddd"));
            self.body.append(centred(plot.x.label(tick, room), x(tick), bottom + 18.0));
        }
        for &tick in &up.ticks {
            self.body.append(line((left, y(tick)), (left + PLOT_WIDTH, y(tick)), "#ddd"));
            self.body.append(
                text((plot.y.spell)(tick), left - 6.0, y(tick) + 4.0).set("text-anchor", "end"),
            );
        }
        let mut curves: Vec<_> = plot.curves.iter().collect();
        curves.sort_by_key(|curve| curve.style);
        for &Curve { style, ref points } in curves {
            self.body.append(polyline(
                style,
                points.iter().map(|&(place, spread)| (x(place), y(spread.median))),
            ));
            for &(place, spread) in points.iter().step_by(points.len().div_ceil(MAX_MARKERS).max(1))
            {
                self.body.append(line(
                    (x(place), y(spread.min)),
                    (x(place), y(spread.max)),
                    colour(style),
                ));
                self.body.append(marker(style, x(place), y(spread.median)));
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
