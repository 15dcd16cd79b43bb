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
