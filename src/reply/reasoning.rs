//! Drops a reply's reasoning and its chat tokens.
//!
//! A model that we do not know may open its reasoning with a mark that we do not know. So such a
//! mark ends the reply, and a draft behind it earns nothing.

use std::borrow::Cow;

use ahash::AHashMap;
use memchr::{memchr_iter, memchr3_iter, memmem};

/// The marks that open and close reasoning, in any case.
const MARKS: [(&str, &str); 8] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<seed:think>", "</seed:think>"),
    ("[think]", "[/think]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel>thought", "<channel|>"),
    ("<|start_thinking|>", "<|end_thinking|>"),
    ("<|channel|>analysis", "<|channel|>final"),
];
/// What is left of the last pair once a server has stripped the special tokens. The opening word
/// counts only at the start of a reply.
const STRIPPED_MARKS: (&str, &str) = ("analysis", "assistantfinal");

/// The chat tokens that open no reasoning, in any case.
#[rustfmt::skip]
const HARMLESS_TOKENS: &[&str] = &[
    "<s>", "</s>", "<bos>", "<eos>", "<pad>", "<start_of_turn>", "<end_of_turn>", "<|turn>",
    "<turn|>", "<seed:bos>", "<seed:eos>", "<seed:pad>", "<|im_start|>", "<|im_sep|>", "<|im_end|>",
    "<|endoftext|>", "<|begin_of_text|>", "<|end_of_text|>", "<|start_header_id|>",
    "<|end_header_id|>", "<|eot_id|>", "<|eom_id|>", "<|eot|>", "<|eos|>", "<|pad|>", "<|start|>",
    "<|message|>", "<|end|>", "<|return|>", "<|system|>", "<|user|>", "<|assistant|>",
    "<|begin_of_box|>", "<|end_of_box|>", "<|start_response|>", "<|end_response|>",
    "<|start_of_turn_token|>", "<|end_of_turn_token|>", "<|chatbot_token|>",
    "<｜begin▁of▁sentence｜>", "<｜end▁of▁sentence｜>", "<｜user｜>", "<｜assistant｜>",
];

/// A tag with one of these in its name may open reasoning. Others, such as `<br>`, are plain text.
const SUSPECT_NAMES: [&str; 10] = [
    "think", "thought", "reason", "scratch", "analysis", "reflect", "start_of", "begin_of",
    "unused", ":",
];
const MAX_TOKEN_BYTES: usize = 96;

/// The part of a reply after the last `end`, for chat templates that open the reasoning themselves.
///
/// It is `None` if the reply lacks `end` or stops there. Such a reply was cut off, and has no
/// answer.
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
    text.as_bytes()
        .get(..start.len())
        .is_some_and(|bytes| bytes.eq_ignore_ascii_case(start.as_bytes()))
}

/// The bracketed word that starts a text, such as `<br>`, `[INST]` or `<|im_end|>`.
fn tag_at(text: &str) -> Option<&str> {
    let closing = match text.as_bytes().first()? {
        b'<' => b'>',
        b'[' => b']',
        _ => return None,
    };
    let ends_tag = |byte: u8| b"<>[]".contains(&byte) || byte.is_ascii_whitespace();
    let length = text.bytes().skip(1).take(MAX_TOKEN_BYTES).position(ends_tag)?;
    (text.as_bytes()[1 + length] == closing).then(|| &text[..length + 2])
}

fn is_harmless(tag: &str) -> bool {
    HARMLESS_TOKENS.iter().any(|token| token.eq_ignore_ascii_case(tag))
}

/// What a piece of a reply says about its reasoning.
enum Mark {
    Opening,
    /// A closing mark of this length.
    Closing(usize),
    /// A chat token that no table has.
    UnknownToken,
    /// A tag with a suspect name, which is given in lower case.
    SuspectTag(String),
    /// The tag that closes a suspect one.
    SuspectTagEnd(String),
}

fn mark_at(text: &str) -> Option<Mark> {
    for (opening, closing) in MARKS {
        if starts_with_any_case(text, closing) {
            return Some(Mark::Closing(closing.len()));
        }
        if starts_with_any_case(text, opening) {
            return Some(Mark::Opening);
        }
    }
    let tag = tag_at(text)?;
    let name = &tag[1..tag.len() - 1];
    let is_angled = tag.starts_with('<');
    // Words in square brackets are mostly moves and points, and the marks there are in capitals.
    let is_capitals =
        || name.bytes().all(|byte| byte.is_ascii_uppercase() || b"/_".contains(&byte));
    if !is_angled && !is_capitals() || is_harmless(tag) {
        return None;
    }
    let bars = ['|', '｜'];
    if (name.starts_with(bars) || name.ends_with(bars)) && name.contains(char::is_alphanumeric) {
        return Some(Mark::UnknownToken);
    }
    let name = name.to_ascii_lowercase();
    if name.contains("://") || !SUSPECT_NAMES.iter().any(|part| name.contains(part)) {
        return None;
    }
    Some(match name.strip_prefix('/') {
        Some(name) => Mark::SuspectTagEnd(name.into()),
        None => Mark::SuspectTag(name),
    })
}

/// What follows the last closing mark, up to the first mark that is never closed.
fn without_reasoning(reply: &str) -> &str {
    let (stripped_opening, stripped_closing) = STRIPPED_MARKS;
    let text = match memmem::find_iter(reply.as_bytes(), stripped_closing).last() {
        Some(at) => &reply[at + stripped_closing.len()..],
        None if reply.trim_start().starts_with(stripped_opening) => return "",
        None => reply,
    };
    let mut start = 0;
    let mut opening = None;
    let mut unknown_token = None;
    let mut open_tags = AHashMap::new();
    for at in memchr3_iter(b'<', b'[', "◁".as_bytes()[0], text.as_bytes()) {
        match mark_at(&text[at..]) {
            Some(Mark::Opening) => _ = opening.get_or_insert(at),
            Some(Mark::Closing(length)) => {
                start = at + length;
                opening = None;
                open_tags = AHashMap::new();
            }
            // Within reasoning that we know, a token is dropped along with the rest.
            Some(Mark::UnknownToken) if opening.is_none() => _ = unknown_token.get_or_insert(at),
            Some(Mark::SuspectTag(name)) => _ = open_tags.entry(name).or_insert(at),
            Some(Mark::SuspectTagEnd(name)) => _ = open_tags.remove(&name),
            Some(Mark::UnknownToken) | None => {}
        }
    }
    let never_closed = opening.into_iter().chain(unknown_token).chain(open_tags.into_values());
    let end = never_closed.min().unwrap_or(text.len());
    &text[start..end.max(start)]
}

/// What a reply says to its reader. A space stands for each chat token.
pub(super) fn spoken_part(reply: &str) -> Cow<'_, str> {
    let text = without_reasoning(reply);
    let mut spoken = String::new();
    let mut copied = 0;
    for at in memchr_iter(b'<', text.as_bytes()) {
        if let Some(tag) = tag_at(&text[at..])
            && is_harmless(tag)
        {
            spoken.extend([&text[copied..at], " "]);
            copied = at + tag.len();
        }
    }
    if copied == 0 { text.into() } else { (spoken + &text[copied..]).into() }
}
