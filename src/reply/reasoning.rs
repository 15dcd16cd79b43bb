//! Drops a reply's reasoning and its chat tokens.

use std::borrow::Cow;

use memchr::{memchr_iter, memchr2_iter, memmem};

/// The marks that open and close reasoning, in any case.
const MARKS: [(&str, &str); 5] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<seed:think>", "</seed:think>"),
    ("[think]", "[/think]"),
    ("<|channel|>analysis", "<|channel|>final"),
];
/// What is left of the last pair once a server has stripped the special tokens. The first counts only at the start of a reply.
const STRIPPED_MARKS: (&str, &str) = ("analysis", "assistantfinal");

/// The ends of a chat token. The second pair has full-width bars.
const TOKEN_ENDS: [(&str, &str); 2] = [("<|", "|>"), ("<｜", "｜>")];
const END_OF_TEXT: &str = "</s>";
const MAX_TOKEN_CHARACTERS: usize = 64;

/// The part of a reply after the last `end`, for chat templates that open the reasoning themselves.
///
/// It is `None` if the reply lacks `end` or stops there. Such a reply was cut off, and has no answer.
///
/// ```
/// assert_eq!(throughway::after_reasoning("x+5 fails.</think>a+2 x+5", "</think>"), Some("a+2 x+5"));
/// assert_eq!(throughway::after_reasoning("Perhaps <answer>a+2 x+5</answer>, but", "</think>"), None);
/// ```
pub fn after_reasoning<'a>(reply: &'a str, end: &str) -> Option<&'a str> {
    let (_, rest) = reply.rsplit_once(end)?;
    (!rest.trim().is_empty()).then_some(rest)
}

pub(super) fn starts_with_any_case(text: &str, start: &str) -> bool {
    text.as_bytes().get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
}

/// What follows the last closing mark, up to an opening mark.
fn without_reasoning(reply: &str) -> &str {
    let (stripped_opening, stripped_closing) = STRIPPED_MARKS;
    let text = match memmem::find_iter(reply.as_bytes(), stripped_closing).last() {
        Some(at) => &reply[at + stripped_closing.len()..],
        None if reply.starts_with(stripped_opening) => return "",
        None => reply,
    };
    let mut start = 0;
    let mut end = text.len();
    for at in memchr2_iter(b'<', b'[', text.as_bytes()) {
        for (opening, closing) in MARKS {
            if starts_with_any_case(&text[at..], closing) {
                start = at + closing.len();
                end = text.len();
            } else if starts_with_any_case(&text[at..], opening) {
                end = end.min(at);
            }
        }
    }
    &text[start..end]
}

/// The length of the chat token that starts a text.
fn token_length(text: &str) -> Option<usize> {
    if text.starts_with(END_OF_TEXT) {
        return Some(END_OF_TEXT.len());
    }
    let (opening, closing) =
        TOKEN_ENDS.into_iter().find(|(opening, _)| text.starts_with(opening))?;
    let rest = &text[opening.len()..];
    let mut name = rest
        .char_indices()
        .take(MAX_TOKEN_CHARACTERS)
        .take_while(|(_, it)| !it.is_whitespace() && *it != '<');
    let (length, _) = name.find(|&(at, _)| rest[at..].starts_with(closing))?;
    Some(opening.len() + length + closing.len())
}

/// What a reply says to its reader. A space stands for each chat token.
pub(super) fn spoken_part(reply: &str) -> Cow<'_, str> {
    let text = without_reasoning(reply);
    let mut spoken = String::new();
    let mut copied = 0;
    for at in memchr_iter(b'<', text.as_bytes()) {
        if let Some(length) = token_length(&text[at..]) {
            spoken.extend([&text[copied..at], " "]);
            copied = at + length;
        }
    }
    if copied == 0 { text.into() } else { (spoken + &text[copied..]).into() }
}
