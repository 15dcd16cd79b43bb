//! Splits a line of a reply into words, numbers and the punctuation that matters. Markdown and LaTeX are dropped.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    Word(&'a str),
    /// A larger one counts as the largest.
    Number(u32),
    /// 1 or -1.
    Sign(i8),
    Open(char),
    Close,
    /// An arrow, a slash, a bar or a semicolon.
    Break,
    Quote,
    /// A full stop.
    Stop,
    Colon,
    Question,
}

impl Token<'_> {
    /// Whether it is one of these words, in any case.
    pub fn is_any(self, words: &[&str]) -> bool {
        matches!(self, Self::Word(word) if words.iter().any(|it| it.eq_ignore_ascii_case(word)))
    }

    pub(super) fn is_content(self) -> bool {
        matches!(self, Self::Word(_) | Self::Number(_))
    }
}

fn run_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|character| !belongs(character)).unwrap_or(text.len())
}

/// The token that a text starts with, if it is not one that is dropped, and its length.
fn first_token(text: &str, first: char) -> (Option<Token<'_>>, usize) {
    if first.is_alphanumeric() {
        let word = text[..run_length(text, |it| it.is_alphanumeric() || it == '_')].trim_end_matches('_');
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        let token =
            if is_number { Token::Number(word.parse().unwrap_or(u32::MAX)) } else { Token::Word(word) };
        return (Some(token), word.len());
    } else if let Some(arrow) = ["-->", "->", "=>", "\\\\"].into_iter().find(|arrow| text.starts_with(arrow))
    {
        return (Some(Token::Break), arrow.len());
    } else if let Some(rest) = text.strip_prefix('\\') {
        let command = &rest[..run_length(rest, |it| it.is_ascii_alphabetic())];
        return (
            (command == "to" || command.ends_with("rightarrow")).then_some(Token::Break),
            1 + command.len(),
        );
    }
    let token = match first {
        '+' => Some(Token::Sign(1)),
        '-' | '\u{2010}'..='\u{2014}' | '\u{2212}' => Some(Token::Sign(-1)),
        '(' | '[' => Some(Token::Open(first)),
        ')' | ']' => Some(Token::Close),
        '/' | '|' | ';' | '→' | '⇒' | '⟶' => Some(Token::Break),
        '"' | '\'' | '‘' | '’' | '“' | '”' => Some(Token::Quote),
        '.' => Some(Token::Stop),
        ':' => Some(Token::Colon),
        '?' => Some(Token::Question),
        _ => None,
    };
    (token, first.len_utf8())
}

pub(super) fn tokens(mut line: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(line.len() / 2);
    while let Some(first) = line.chars().next() {
        let (token, length) = first_token(line, first);
        tokens.extend(token);
        line = &line[length..];
    }
    tokens
}
