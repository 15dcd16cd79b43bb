//! Splits a line of a reply into tokens. Only spaces, commas and the markup of Markdown and LaTeX
//! leave none.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrow {
    Up,
    Down,
    Left,
    /// It also stands between moves.
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    Word(&'a str),
    /// A larger one counts as the largest.
    Number(i32),
    /// 1 or -1.
    Sign(i32),
    Arrow(Arrow),
    Open(char),
    Close,
    /// A slash, a bar, a semicolon or LaTeX's line break.
    Break,
    Quote,
    /// The end of a sentence.
    Stop,
    Colon,
    Hash,
    Unknown,
}

impl Token<'_> {
    /// Whether it is one of these words, in any case.
    pub fn is_any(self, words: &[&str]) -> bool {
        let Self::Word(word) = self else { return false };
        words.iter().any(|known| known.eq_ignore_ascii_case(word))
    }

    /// Whether it can only group or part other tokens.
    pub fn is_punctuation(self) -> bool {
        matches!(self, Self::Open(_) | Self::Close | Self::Break | Self::Quote | Self::Stop)
    }
}

/// The LaTeX commands that change only how a text looks.
const STYLES: [&str; 13] = [
    "boxed",
    "displaystyle",
    "left",
    "mathbf",
    "mathrm",
    "mathtt",
    "qquad",
    "quad",
    "right",
    "text",
    "textbf",
    "textrm",
    "texttt",
];

fn run_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|character| !belongs(character)).unwrap_or(text.len())
}

/// The token of the LaTeX command that follows a backslash, and the command's length.
fn command(text: &str) -> (Option<Token<'_>>, usize) {
    let name = &text[..run_length(text, |character| character.is_ascii_alphabetic())];
    let token = match (name, text.chars().next()) {
        ("", Some('\\')) => return (Some(Token::Break), 1),
        ("", Some(' ' | ',' | ';' | ':' | '!' | '(' | ')' | '[' | ']' | '{' | '}')) => {
            return (None, 1);
        }
        _ if STYLES.contains(&name) => return (None, name.len()),
        ("uparrow", _) => Token::Arrow(Arrow::Up),
        ("downarrow", _) => Token::Arrow(Arrow::Down),
        ("leftarrow", _) => Token::Arrow(Arrow::Left),
        ("to" | "rightarrow" | "Rightarrow" | "longrightarrow", _) => Token::Arrow(Arrow::Right),
        _ => Token::Unknown,
    };
    (Some(token), name.len())
}

/// The token that a text starts with, unless that is a space or markup, and its length.
fn first_token(text: &str, first: char) -> (Option<Token<'_>>, usize) {
    if first.is_alphanumeric() {
        let length = run_length(text, |character| character.is_alphanumeric() || character == '_');
        let word = text[..length].trim_end_matches('_');
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        let token = if is_number {
            Token::Number(word.parse().unwrap_or(i32::MAX))
        } else {
            Token::Word(word)
        };
        return (Some(token), word.len());
    } else if let Some(arrow) =
        ["-->", "->", "=>"].into_iter().find(|arrow| text.starts_with(arrow))
    {
        return (Some(Token::Arrow(Arrow::Right)), arrow.len());
    } else if let Some(rest) = text.strip_prefix('\\') {
        let (token, length) = command(rest);
        return (token, 1 + length);
    }
    let token = match first {
        ',' | '*' | '_' | '`' | '$' | '{' | '}' | '\u{200B}' | '\u{FEFF}' => {
            return (None, first.len_utf8());
        }
        _ if first.is_whitespace() => return (None, first.len_utf8()),
        '+' => Token::Sign(1),
        '-' | '\u{2010}'..='\u{2014}' | '\u{2212}' => Token::Sign(-1),
        '↑' => Token::Arrow(Arrow::Up),
        '↓' => Token::Arrow(Arrow::Down),
        '←' => Token::Arrow(Arrow::Left),
        '→' | '⇒' | '⟶' => Token::Arrow(Arrow::Right),
        '(' | '[' => Token::Open(first),
        ')' | ']' => Token::Close,
        '/' | '|' | ';' => Token::Break,
        '"' | '\'' | '‘' | '’' | '“' | '”' => Token::Quote,
        // A fraction or an ellipsis is no full stop.
        '.' if !text[1..].starts_with(|next: char| next.is_ascii_digit() || next == '.') => {
            Token::Stop
        }
        '!' => Token::Stop,
        ':' => Token::Colon,
        '#' => Token::Hash,
        _ => Token::Unknown,
    };
    (Some(token), first.len_utf8())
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
