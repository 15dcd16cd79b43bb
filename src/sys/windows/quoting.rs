//! Command lines as Windows programs and `cmd.exe` read them. A backslash is special only before a
//! quote.

use std::ffi::OsString;

/// The word in quotes. A quote inside is doubled, which keeps `cmd.exe` in step.
fn in_quotes(word: &str) -> String {
    let pieces = word
        .split('"')
        .map(|piece| piece.to_owned() + &piece[piece.trim_end_matches('\\').len()..]);
    format!("\"{}\"", pieces.collect::<Vec<_>>().join("\"\""))
}

fn is_plain(word: &str) -> bool {
    !word.is_empty()
        && word
            .chars()
            .all(|character| character.is_alphanumeric() || r"\/:.-_+~".contains(character))
}

/// The word, quoted if `cmd.exe` needs that. It has no way to spell a control character, so those
/// become `?`.
pub(crate) fn quote_word(word: &str) -> String {
    // Variables are expanded even in quotes, so each `%` is escaped between two quoted pieces.
    let pieces = word.replace(char::is_control, "?").split('%').map(in_quotes).collect::<Vec<_>>();
    if is_plain(word) { word.into() } else { pieces.join("^%") }
}

/// The words of a command. `None` if a quote is left open.
pub(crate) fn split_command(command: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word = None::<String>;
    let mut is_quoted = false;
    let mut rest = command.chars().peekable();
    let mut backslashes = 0;
    while let Some(character) = rest.next() {
        if character.is_whitespace() && !is_quoted {
            words.extend(word.take());
        } else if character == '"' {
            let word = word.get_or_insert_default();
            word.truncate(word.len() - backslashes + backslashes / 2);
            if backslashes % 2 == 1 || is_quoted && rest.next_if_eq(&'"').is_some() {
                word.push('"');
            } else {
                is_quoted = !is_quoted;
            }
        } else {
            word.get_or_insert_default().push(character);
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}

/// The command that [`split_command`] splits into these words.
pub(crate) fn join_command(words: &[OsString]) -> String {
    let quoted = words
        .iter()
        .map(|word| word.to_string_lossy())
        .map(|word| if is_plain(&word) { word.into() } else { in_quotes(&word) });
    quoted.collect::<Vec<_>>().join(" ")
}

/// The first unquoted operator of `cmd.exe` in a command.
pub(crate) fn shell_syntax_in(command: &str) -> Option<&str> {
    command.split('"').step_by(2).find_map(|unquoted| unquoted.matches(['<', '>', '|', '&']).next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_keep_their_backslashes() {
        let words = split_command(r#"C:\bin\a.exe "C:\My Files\\" \\host\share a\"b"#).unwrap();
        assert_eq!(words, [r"C:\bin\a.exe", r"C:\My Files\", r"\\host\share", "a\"b"]);
        assert_eq!(split_command("\"open"), None);
        assert_eq!(["a < b", "a \"<\" b;c"].map(shell_syntax_in), [Some("<"), None]);
        assert_eq!(
            [r"C:\bin\a.exe", "a&b", "50% off"].map(quote_word),
            [r"C:\bin\a.exe", "\"a&b\"", r#""50"^%" off""#]
        );
    }

    #[test]
    fn joined_words_split_back() {
        let words = ["", r"C:\a b\", r#"say \"hi""#, "\"", "%PATH%", "it's"];
        assert_eq!(split_command(&join_command(&words.map(OsString::from))).unwrap(), words);
    }
}
