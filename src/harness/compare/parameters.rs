//! `-L` and `-P`: makes one program of a command for each value of its parameters.

use std::ffi::OsString;

use crate::harness::run::entrant::Label;
use crate::harness::run::handover::{INPUT, OUTPUT};
use crate::sys::join_command;

/// One command may stand for at most this many programs.
const MAX_COMBINATIONS: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: String,
    pub values: Vec<String>,
}

impl Parameter {
    /// Commas part the values, and `\,` is a comma within one.
    pub fn list(name: &str, list: &str) -> Result<Self, String> {
        let mut values = vec![String::new()];
        let mut characters = list.chars().peekable();
        while let Some(character) = characters.next() {
            let last = values.len() - 1;
            match character {
                ',' => values.push(String::new()),
                '\\' => values[last]
                    .push(characters.next_if(|next| matches!(next, ',' | '\\')).unwrap_or('\\')),
                _ => values[last].push(character),
            }
        }
        Self::new(name, values)
    }

    /// Each whole number from `min` to `max`.
    pub fn scan(name: &str, min: &str, max: &str) -> Result<Self, String> {
        match (min.parse::<i64>(), max.parse::<i64>()) {
            (Ok(min), Ok(max)) if min <= max => Self::new(
                name,
                (min..=max).take(MAX_COMBINATIONS + 1).map(|value| value.to_string()).collect(),
            ),
            _ => {
                Err("-P takes two whole numbers, the lower first; list other values with -L".into())
            }
        }
    }

    fn new(name: &str, values: Vec<String>) -> Result<Self, String> {
        let parameter = Self { name: name.into(), values };
        let is_plain = !name.is_empty()
            && name
                .chars()
                .all(|character| character.is_alphanumeric() || "_-".contains(character));
        if !is_plain || [INPUT, OUTPUT].contains(&&*parameter.placeholder()) {
            return Err(format!(
                "{name:?} cannot name a parameter; use letters and digits, but not `input` or \
                 `output`"
            ));
        }
        for (index, value) in parameter.values.iter().enumerate() {
            if parameter.values[..index].contains(value) {
                return Err(format!("the parameter {name} has the value {value:?} twice"));
            }
            if value.contains(INPUT) || value.contains(OUTPUT) {
                return Err(format!(
                    "{INPUT} and {OUTPUT} belong in the command, and not in a value of {name}"
                ));
            }
        }
        Ok(parameter)
    }

    fn placeholder(&self) -> String {
        format!("{{{}}}", self.name)
    }

    pub fn is_in(&self, text: &str) -> bool {
        text.contains(&self.placeholder())
    }
}

/// Fills in the placeholders. What has been filled in is not searched again.
fn fill(text: &str, values: &[(String, String)]) -> String {
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').unwrap_or(("", piece));
        match values.iter().find(|(known, _)| known == name) {
            Some((_, value)) => filled.extend([value, rest]),
            None => filled.extend(["{", piece]),
        }
    }
    filled
}

/// A label and the words for each combination of the parameters that a command or its name has. The
/// first parameter changes fastest. The command has been split already, so a value stays one word.
pub(crate) fn expand(
    label: Label,
    words: Vec<OsString>,
    parameters: &[Parameter],
) -> Result<Vec<(Label, Vec<OsString>)>, String> {
    let used: Vec<_> = parameters
        .iter()
        .filter(|parameter| parameter.is_in(&label.command) || parameter.is_in(&label.name))
        .collect();
    if used.is_empty() {
        return Ok(vec![(label, words)]);
    }
    let count =
        used.iter().fold(1, |count: usize, parameter| count.saturating_mul(parameter.values.len()));
    if count > MAX_COMBINATIONS {
        return Err(format!(
            "the parameters make more than {MAX_COMBINATIONS} programs of one command, the limit"
        ));
    }
    let mut programs = Vec::new();
    for mut combination in 0..count {
        let mut values = Vec::new();
        for parameter in &used {
            values.push((
                parameter.name.clone(),
                parameter.values[combination % parameter.values.len()].clone(),
            ));
            combination /= parameter.values.len();
        }
        let words: Vec<OsString> =
            words.iter().map(|word| fill(&word.to_string_lossy(), &values).into()).collect();
        let command = join_command(&words);
        let mut name =
            if label.name == label.command { command.clone() } else { fill(&label.name, &values) };
        // Two programs must not share a name.
        for (parameter, (_, value)) in used.iter().zip(&values) {
            if !parameter.is_in(&label.name) {
                name += &format!(" ({} = {value})", parameter.name);
            }
        }
        programs.push((Label { name, command, parameters: values, ..label.clone() }, words));
    }
    Ok(programs)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(
        name: &str,
        command: &str,
        parameters: &[Parameter],
    ) -> Vec<(String, Vec<OsString>)> {
        let words = command.split(' ').map(OsString::from).collect();
        let programs = expand(Label::new(name, command), words, parameters).unwrap();
        programs.into_iter().map(|(label, words)| (label.name, words)).collect()
    }

    #[test]
    fn each_value_stays_one_word_and_is_not_filled_in_again() {
        let parameters = [
            Parameter::list("a", r"x y,{b},1\,2").unwrap(),
            Parameter::scan("b", "-1", "0").unwrap(),
        ];
        let programs = expanded("run {a}", "p {a} -{b} {input}", &parameters);
        assert_eq!(
            programs[0],
            ("run x y (b = -1)".into(), ["p", "x y", "--1", "{input}"].map(OsString::from).into())
        );
        let firsts: Vec<_> = programs.iter().map(|(_, words)| words[1].to_str().unwrap()).collect();
        assert_eq!(firsts, ["x y", "{b}", "1,2", "x y", "{b}", "1,2"]);
        assert_eq!(expanded("plain", "p {c}", &parameters).len(), 1);
    }

    #[test]
    fn unclear_parameters_are_refused() {
        for (name, list) in
            [("input", "1"), ("", "1"), ("a b", "1"), ("a", "1,1"), ("a", "{output}")]
        {
            assert!(Parameter::list(name, list).is_err(), "{name} {list}");
        }
        assert!(
            Parameter::scan("a", "2", "1").is_err() && Parameter::scan("a", "0.5", "1").is_err()
        );
        let endless = Parameter::scan("a", "1", "9000000000").unwrap();
        assert!(expand(Label::new("{a}", "p"), Vec::new(), &[endless]).is_err());
    }
}
