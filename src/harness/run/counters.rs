//! Reads the figures that a program reports about its own work.
//!
//! A number is read whole or not at all, and a counter must keep its unit. Otherwise a rise from
//! `900k` to `1.2M` would pass for a fall.

use std::io;
use std::sync::Mutex;

use super::execution::Execution;
use super::verdict::Verdict;
use crate::sys::locked;
use crate::text::quoted;

/// The value of each counter that was asked for, in their order. One that a run does not report is
/// `None`.
pub(crate) type Counts = Vec<Option<f64>>;

/// These may group a number's digits in threes.
const GROUP_MARKS: [char; 5] = [',', '_', '\'', '\u{a0}', '\u{202f}'];
/// These end a counter's value, in prose and in JSON.
const SEPARATORS: [char; 9] = [',', ';', '|', '(', ')', '[', ']', '}', '"'];

#[derive(Debug, PartialEq)]
struct Count<'a> {
    value: f64,
    /// Such as `k` or `ms`. It is empty if there is none.
    unit: &'a str,
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|character: char| character.is_ascii_digit())
}

/// The number that a text starts with, and the text after it.
fn split_number(text: &str) -> Option<(f64, &str)> {
    let is_in_number = |character: char| {
        character.is_ascii_digit()
            || "+-.eE".contains(character)
            || GROUP_MARKS.contains(&character)
    };
    let spelled = &text[..text.find(|character| !is_in_number(character)).unwrap_or(text.len())];
    let spelled = spelled.trim_end_matches(|character: char| !character.is_ascii_digit());
    let mut groups = spelled.split(GROUP_MARKS);
    let mut plain = groups.next()?.to_owned();
    for group in groups {
        if plain.contains('.') || group.split('.').next()?.len() != 3 {
            return None;
        }
        plain += group;
    }
    let value = plain.parse::<f64>().ok()?;
    value.is_finite().then(|| (value, &text[spelled.len()..]))
}

/// The count that the rest of a line starts with. `None` if its number may go on in some way that
/// we do not read, as in `1 200 000`, `1:30` or `1 min 30 s`.
fn read_count(text: &str) -> Option<Count<'_>> {
    let (value, rest) = split_number(text)?;
    let mut words = rest.split(SEPARATORS).next()?.split_whitespace();
    let unit = words.next().unwrap_or_default().trim_end_matches(['.', '!']);
    let is_attached = !rest.starts_with(char::is_whitespace);
    if !is_attached && unit.starts_with(char::is_alphabetic) && unit.contains(['=', ':']) {
        // That is the name of the next counter.
        return Some(Count { value, unit: "" });
    }
    let next_word = words.next().unwrap_or_default();
    if !is_attached && next_word.starts_with(['=', ':']) {
        return Some(Count { value, unit: "" });
    }
    let is_unit_of_time = humantime::parse_duration(&format!("1{unit}")).is_ok();
    let is_operator = unit.chars().count() == 1 && !is_attached;
    let goes_on = unit.contains(|character: char| character.is_ascii_digit())
        || starts_with_digit(next_word) && (is_unit_of_time || is_operator);
    (!goes_on).then_some(Count { value, unit })
}

/// The rest of the line after the last `NAME=`, `NAME:` or `"NAME":` that a number follows.
fn last_report<'a>(errors: &'a str, name: &str) -> Option<&'a str> {
    errors.rmatch_indices(name).find_map(|(at, _)| {
        if errors[..at]
            .ends_with(|character: char| character.is_alphanumeric() || "_-".contains(character))
        {
            return None;
        }
        let after_name = errors[at + name.len()..].trim_start_matches(['"', '\'', ' ', '\t']);
        let value = after_name.strip_prefix(['=', ':'])?.trim_start_matches([' ', '\t', '"']);
        let value = value.split(['\n', '\r']).next()?;
        let unsigned = value.trim_start_matches(['+', '-', '.']);
        let first_word = unsigned.split(|character: char| !character.is_alphabetic()).next()?;
        // `inf` and `NaN` are reports too, and an earlier number must not stand in for them.
        (starts_with_digit(unsigned) || first_word.parse::<f64>().is_ok()).then_some(value)
    })
}

/// The counters that are asked for, and the unit that each has had so far.
#[derive(Debug, Default)]
pub(crate) struct Counters {
    pub names: Vec<String>,
    units: Mutex<Vec<Option<String>>>,
}

impl Counters {
    pub fn new(names: Vec<String>) -> Self {
        Self { units: Mutex::new(vec![None; names.len()]), names }
    }

    /// `None` until some run has reported the counter.
    pub fn unit(&self, index: usize) -> Option<String> {
        locked(&self.units)[index].clone()
    }

    /// Refuses a unit other than the one that the counter has had.
    pub fn require_unit(&self, index: usize, unit: &str) -> io::Result<()> {
        let mut units = locked(&self.units);
        let earlier = units[index].get_or_insert_with(|| unit.into());
        if earlier == unit {
            return Ok(());
        }
        let spell =
            |unit: &str| if unit.is_empty() { "no unit".into() } else { quoted(unit.as_bytes()) };
        Err(io::Error::other(format!(
            "the counter {} comes with {} in one run and with {} in another; print it as a plain \
             number",
            self.names[index],
            spell(earlier),
            spell(unit)
        )))
    }

    /// The counts of a run. Those of a run that has failed decide nothing, so they raise no error.
    pub fn read(&self, run: &Execution) -> io::Result<Counts> {
        if self.names.is_empty() {
            return Ok(Counts::new());
        }
        // A report above a gap may not be the last, and the line after the gap may have lost its
        // start.
        let errors = String::from_utf8_lossy(&run.errors[run.end_of_gap..]);
        let errors = if run.end_of_gap > 0 {
            errors.split_once('\n').unwrap_or_default().1
        } else {
            &errors
        };
        let mut counts = Counts::new();
        for (index, name) in self.names.iter().enumerate() {
            let report = last_report(errors, name);
            let count = report.and_then(read_count);
            if run.verdict == Verdict::Accepted {
                match (report, &count) {
                    (Some(_), Some(count)) => self.require_unit(index, count.unit)?,
                    (Some(text), None) => {
                        let text = quoted(text.as_bytes());
                        return Err(io::Error::other(format!(
                            "cannot read the counter {name} whole from {text}; print it as a plain \
                             number on a line of its own"
                        )));
                    }
                    (None, _) => {}
                }
            }
            counts.push(count.map(|count| count.value));
        }
        Ok(counts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(counters: &Counters, errors: &str) -> Result<Option<f64>, String> {
        let run = Execution { errors: errors.into(), ..Execution::default() };
        counters.read(&run).map(|counts| counts[0]).map_err(|error| error.to_string())
    }

    fn nodes() -> Counters {
        Counters::new(vec!["nodes".into()])
    }

    #[test]
    fn the_last_whole_name_with_a_number_counts() {
        for (errors, count, unit) in [
            ("nodes=3\nnodes: 40, depth=2\n", 40.0, ""),
            ("nodes=40 depth=2", 40.0, ""),
            ("nodes = 40 depth = 2", 40.0, ""),
            ("nodes = 1,234,567.", 1_234_567.0, ""),
            ("nodes=1'234 (12%)", 1234.0, ""),
            ("nodes=1.5e3 max_nodes=9 nodes=many", 1500.0, ""),
            ("nodes=0", 0.0, ""),
            ("nodes=-4", -4.0, ""),
            ("{\"depth\": 2, \"nodes\": 5}", 5.0, ""),
            ("{\"nodes\":5,\"depth\":2}", 5.0, ""),
            ("{'nodes': 5, 'depth': 2}", 5.0, ""),
            ("nodes: 900k", 900.0, "k"),
            ("nodes: 1.1 ms", 1.1, "ms"),
            ("nodes: 12 in 3 ms", 12.0, "in"),
        ] {
            let counters = nodes();
            assert_eq!(read(&counters, errors), Ok(Some(count)), "{errors}");
            assert_eq!(counters.unit(0).unwrap(), unit, "{errors}");
        }
        for errors in ["nodes:\n7", "nodes expanded: 7", "nodes: infinite"] {
            assert_eq!(read(&nodes(), errors), Ok(None), "{errors}");
        }
    }

    #[test]
    fn a_number_that_may_go_on_is_refused() {
        for value in [
            "1,5",
            "1 200 000",
            "1.200.000",
            "1:30",
            "1m30s",
            "1 min 30 s",
            "3/7",
            "0x1F",
            "1.2 x 10^6",
            "NaN",
            "inf",
        ] {
            let refusal = read(&nodes(), &format!("nodes=1\nnodes={value}\n")).unwrap_err();
            assert!(refusal.contains("whole"), "{value}");
        }
    }

    #[test]
    fn a_counter_keeps_its_unit() {
        for (first, second) in [("900k", "1.2M"), ("990 us", "1.1 ms"), ("950", "1k")] {
            let counters = nodes();
            assert!(read(&counters, &format!("nodes={first}")).is_ok());
            assert!(read(&counters, &format!("nodes={first}")).is_ok());
            assert!(
                read(&counters, &format!("nodes={second}")).unwrap_err().contains("in another")
            );
        }
    }

    #[test]
    fn a_report_above_lost_lines_does_not_count() {
        let run = Execution {
            errors: "nodes=1\nnodes=2\nend\n".into(),
            end_of_gap: 8,
            ..Execution::default()
        };
        assert_eq!(nodes().read(&run).unwrap(), [None]);
    }
}
