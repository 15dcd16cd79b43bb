//! Draws the results of `compare` as SVG: curves against the size of the input, or bars if there is one size.

use svg::node::element::{Circle, Group, Line, Polyline, Rectangle, Text};
use svg::{Document, Node};

use super::rounds::Clock;
use super::standing::Standing;
use super::statistics::{Spread, exponent};
use crate::text::printable;

const WIDTH: f64 = 900.0;
const PLOT: (f64, f64) = (340.0, 260.0);
/// The left edges of the two plots.
const LEFT: [f64; 2] = [80.0, 530.0];
const LINE_HEIGHT: f64 = 17.0;
/// The font is monospaced, so a line of this many columns fits the width.
const LABEL_COLUMNS: usize = 108;
/// Okabe and Ito's colours, which stay apart under colour blindness, with a darker yellow.
const COLOURS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8200"];

/// What one plot shows.
#[derive(Clone, Copy)]
struct Quantity {
    title: &'static str,
    of: fn(&Standing) -> Option<Spread>,
    spell: fn(f64) -> String,
}

fn quantities(clock: Clock) -> [Quantity; 2] {
    let time = match clock {
        Clock::Wall => Quantity { title: "wall time", of: |row| row.wall, spell: seconds },
        Clock::Cpu => {
            Quantity { title: "CPU time", of: |row| row.cpu.filter(|it| it.min > 0.0), spell: seconds }
        }
    };
    [time, Quantity { title: "peak memory", of: |row| row.peak_bytes, spell: bytes }]
}

/// What places an input along the horizontal axis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Abscissa {
    Bytes,
    Scenarios,
    Depth,
    Size,
}

impl Abscissa {
    pub const ALL: &[Self] = &[Self::Bytes, Self::Scenarios, Self::Depth, Self::Size];

    pub fn name(self) -> &'static str {
        ["bytes", "scenarios", "depth", "size"][self as usize]
    }

    fn title(self) -> &'static str {
        ["size of the input", "scenarios", "mean depth of the solvable scenarios", "mean size of a scenario"]
            [self as usize]
    }
}

/// Three significant digits at most.
fn short(value: f64) -> String {
    format!("{value:.2e}").parse::<f64>().unwrap_or(value).to_string()
}

fn seconds(value: f64) -> String {
    if value < 0.9995 { short(value * 1e3) + " ms" } else { short(value) + " s" }
}

fn bytes(value: f64) -> String {
    let power = ((value * 1.0005).log10() / 3.0).clamp(0.0, 3.0) as usize;
    format!("{} {}", short(value / 1000f64.powi(power as i32)), ["B", "kB", "MB", "GB"][power])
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
    Line::new().set("x1", at(x1)).set("y1", at(y1)).set("x2", at(x2)).set("y2", at(y2)).set("stroke", stroke)
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, fill: &str) -> Rectangle {
    Rectangle::new()
        .set("x", at(x))
        .set("y", at(y))
        .set("width", at(width))
        .set("height", at(height))
        .set("fill", fill)
}

/// A logarithmic axis that covers some values, from one round number to another.
struct Axis {
    ticks: Vec<f64>,
    ends: (f64, f64),
}

impl Axis {
    fn covering(values: impl Iterator<Item = f64>) -> Self {
        let Spread { min, max, .. } =
            Spread::of(values).unwrap_or(Spread { median: 1.0, min: 1.0, max: 1.0 });
        let ends = (min / 1.5, max * 1.5);
        let factors: &[f64] = if max / min > 40.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
        let mut ticks: Vec<_> =
            (-7..13).flat_map(|power| factors.iter().map(move |it| it * 10f64.powi(power))).collect();
        ticks.retain(|tick| (ends.0..=ends.1).contains(tick));
        Self { ticks: ticks.iter().copied().step_by(ticks.len().div_ceil(6).max(1)).collect(), ends }
    }

    /// Where a value lies, from 0 to 1.
    fn share(&self, value: f64) -> f64 {
        (value / self.ends.0).ln() / (self.ends.1 / self.ends.0).ln()
    }
}

/// A picture that grows downward.
struct Page {
    body: Group,
    y: f64,
    quantities: [Quantity; 2],
}

impl Page {
    /// Writes a label over as many lines as it needs. A character past Latin may be two columns wide.
    fn label(&mut self, label: &str, x: f64) {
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
            self.body.append(text(content, x, self.y));
        }
    }

    fn key(&mut self, row: &Standing) {
        self.body.append(rectangle(20.0, self.y + 7.0, 12.0, 12.0, colour(row.entrant)));
        self.label(&row.name, 40.0);
    }

    fn bars(&mut self, rows: &[Standing]) {
        self.y += 10.0;
        self.label(&format!("{}: median, and the range of the runs", rows[0].file), 20.0);
        self.y += 24.0;
        let left = [40.0, 490.0];
        for (quantity, left) in self.quantities.into_iter().zip(left) {
            self.body.append(text(quantity.title, left, self.y).set("font-weight", "bold"));
        }
        for row in rows {
            self.y += 6.0;
            self.key(row);
            self.y += 7.0;
            if row.wall.is_none() {
                self.body.append(
                    text(format!("{}: no figures", row.verdict.code()), left[0], self.y + 11.0)
                        .set("fill", "#666"),
                );
            }
            for (quantity, left) in self.quantities.into_iter().zip(left) {
                let Some(Spread { median, min, max }) = (quantity.of)(row) else { continue };
                let longest = rows.iter().filter_map(quantity.of).map(|it| it.max).fold(0.0, f64::max);
                let (x, y) = (|value: f64| left + 320.0 * value / longest, self.y + 7.0);
                self.body.append(
                    rectangle(left, self.y, (x(median) - left).max(1.0), 14.0, colour(row.entrant))
                        .set("opacity", 0.7),
                );
                self.body.append(line((x(min), y), (x(max), y), "black"));
                [min, max]
                    .into_iter()
                    .for_each(|end| self.body.append(line((x(end), y - 4.0), (x(end), y + 4.0), "black")));
                self.body.append(text((quantity.spell)(median), x(max) + 8.0, y + 4.0));
            }
            self.y += 14.0;
        }
    }

    fn curves(&mut self, inputs: &[(f64, &[Standing])], axis: Abscissa) {
        let mut rows: Vec<_> =
            inputs.iter().flat_map(|&(place, rows)| rows.iter().map(move |row| (place, row))).collect();
        rows.sort_by(|a, b| a.1.entrant.cmp(&b.1.entrant).then(a.0.total_cmp(&b.0)));
        let programs: Vec<_> = rows.chunk_by(|a, b| a.1.entrant == b.1.entrant).collect();
        let sizes = Axis::covering(inputs.iter().map(|&(place, _)| place));
        let spell_size = if axis == Abscissa::Bytes { bytes } else { short };
        let top = 40.0;
        let points = |program: &[(f64, &Standing)], quantity: &Quantity| -> Vec<_> {
            program.iter().filter_map(|&(place, row)| Some((place, (quantity.of)(row)?))).collect()
        };
        for (quantity, left) in self.quantities.into_iter().zip(LEFT) {
            let values = Axis::covering(
                rows.iter().filter_map(|(_, row)| (quantity.of)(row)).flat_map(|it| [it.min, it.max]),
            );
            let (x, y) = (
                |size| left + PLOT.0 * sizes.share(size),
                |value| top + PLOT.1 * (1.0 - values.share(value)),
            );
            self.body.append(text(quantity.title, left, top - 12.0).set("font-weight", "bold"));
            self.body.append(rectangle(left, top, PLOT.0, PLOT.1, "none").set("stroke", "#888"));
            self.body.append(
                text(axis.title(), left + PLOT.0 / 2.0, top + PLOT.1 + 38.0).set("text-anchor", "middle"),
            );
            for &tick in &sizes.ticks {
                self.body.append(line((x(tick), top), (x(tick), top + PLOT.1), "#ddd"));
                self.body.append(
                    text(spell_size(tick), x(tick), top + PLOT.1 + 18.0).set("text-anchor", "middle"),
                );
            }
            for &tick in &values.ticks {
                self.body.append(line((left, y(tick)), (left + PLOT.0, y(tick)), "#ddd"));
                self.body.append(
                    text((quantity.spell)(tick), left - 6.0, y(tick) + 4.0).set("text-anchor", "end"),
                );
            }
            for program in &programs {
                let points = points(program, &quantity);
                let colour = colour(program[0].1.entrant);
                let path: Vec<_> = points
                    .iter()
                    .map(|&(size, it)| format!("{},{}", at(x(size)), at(y(it.median))))
                    .collect();
                self.body.append(
                    Polyline::new()
                        .set("points", path.join(" "))
                        .set("fill", "none")
                        .set("stroke", colour)
                        .set("stroke-width", 2),
                );
                for (size, it) in points {
                    self.body.append(line((x(size), y(it.min)), (x(size), y(it.max)), colour));
                    self.body.append(
                        Circle::new()
                            .set("cx", at(x(size)))
                            .set("cy", at(y(it.median)))
                            .set("r", 3.5)
                            .set("fill", colour),
                    );
                }
            }
        }
        self.y = top + PLOT.1 + 48.0;
        for program in programs {
            let fit = |quantity: &Quantity| {
                let medians: Vec<_> =
                    points(program, quantity).into_iter().map(|(size, it)| (size, it.median)).collect();
                exponent(&medians).map_or("none".into(), |exponent| format!("{exponent:.2}"))
            };
            let failed = program.iter().filter(|(_, row)| row.wall.is_none()).count();
            let remark =
                if failed > 0 { format!("; not AC on {failed} of the inputs") } else { String::new() };
            self.key(program[0].1);
            self.y += LINE_HEIGHT;
            let fits = format!(
                "exponent: time {}, memory {}{remark}",
                fit(&self.quantities[0]),
                fit(&self.quantities[1])
            );
            self.body.append(text(fits, 40.0, self.y).set("fill", "#555"));
            self.y += 5.0;
        }
    }
}

/// Each input has its place on the axis, and its results.
pub(super) fn chart(inputs: &[(f64, &[Standing])], axis: Abscissa, clock: Clock) -> String {
    let mut page = Page { body: Group::new(), y: 0.0, quantities: quantities(clock) };
    // A logarithmic axis has no place for 0, and a curve through nearly equal places would show only noise.
    let (placed, mut others): (Vec<_>, Vec<_>) = inputs.iter().copied().partition(|&(place, _)| place > 0.0);
    let least_span = if axis == Abscissa::Bytes { 1.5 } else { 1.05 };
    if Spread::of(placed.iter().map(|&(place, _)| place)).is_some_and(|it| it.max >= least_span * it.min) {
        page.curves(&placed, axis);
    } else {
        others = inputs.into();
    }
    others.iter().for_each(|(_, rows)| page.bars(rows));
    let height = at(page.y + 20.0);
    let body =
        page.body.set("font-family", "DejaVu Sans Mono, Menlo, Consolas, monospace").set("font-size", 12.5);
    let document =
        Document::new().set("viewBox", (0.0, 0.0, WIDTH, height)).set("width", WIDTH).set("height", height);
    format!("{}\n", document.add(rectangle(0.0, 0.0, WIDTH, height, "white")).add(body))
}
