//! Command lines as a POSIX shell reads them.

/// The word, quoted if a shell needs that. Control characters are spelled as `$'\x1b'`.
pub(crate) fn quote_word(word: &str) -> String {
    if !word.contains(char::is_control) {
        return shlex::try_quote(word).map_or_else(|_| word.into(), Into::into);
    }
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"'\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    format!("$'{}'", word.bytes().map(escape).collect::<String>())
}

/// The words of a command. `None` if a quote is left open.
pub(crate) fn split_command(command: &str) -> Option<Vec<String>> {
    shlex::split(command)
}

/// The command that [`split_command`] splits into these words.
pub(crate) fn join_command(words: &[std::ffi::OsString]) -> String {
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_else(|_| words.join(" "))
}

/// The first unquoted part of a command that only a shell gives a meaning: an assignment, an
/// operator or an expansion.
pub(crate) fn shell_syntax_in(command: &str) -> Option<&str> {
    let command = command.trim();
    let is_name = |name: &str| {
        name.starts_with(|character: char| !character.is_ascii_digit())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
    };
    if let Some((name, _)) = command.split_once('=').filter(|(name, _)| is_name(name)) {
        return Some(&command[..=name.len()]);
    }
    let mut quote = None;
    let mut characters = command.char_indices();
    while let Some((at, character)) = characters.next() {
        let starts_word = at == 0 || command[..at].ends_with([' ', '\t']);
        match (quote, character) {
            (None | Some('"'), '\\') => _ = characters.next(),
            (None, '\'' | '"') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (None, '<' | '>' | '|' | '&' | ';' | '(' | ')' | '$' | '`' | '\n') => {
                return Some(&command[at..=at]);
            }
            (None, '~') if starts_word => return Some("~"),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shell_syntax_is_found_only_outside_quotes() {
        for (command, syntax) in [
            ("sol <in", "<"),
            ("a | b", "|"),
            ("N=1 sol", "N="),
            ("sol 2>&1", ">"),
            ("a; b", ";"),
            ("sol ~/in", "~"),
            ("$HOME/sol", "$"),
        ] {
            assert_eq!(shell_syntax_in(command), Some(syntax));
        }
        for command in [
            "sh -c 'a | b'",
            r#"sh -c "a \" < b""#,
            r"sol \< n=1 a~",
            "env N=1 sol {input}",
            "./a=b",
            "java -cp lib/* A",
        ] {
            assert_eq!(shell_syntax_in(command), None, "{command}");
        }
        assert_eq!(
            shell_syntax_in(&join_command(&["N=1", "~", "a|b", "$'\n"].map(Into::into))),
            None
        );
    }
}
