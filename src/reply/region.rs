//! Finds the part of a reply that holds its final answer.

/// The text that holds the answer, by what marks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region<'a> {
    /// Within an `<answer>` tag, `\boxed{}` or a fenced block. All of it is the answer.
    Enclosed(&'a str),
    /// After `Answer:`. The answer starts it.
    Announced(&'a str),
    /// Nothing marks the answer, so it must end this text.
    Unmarked(&'a str),
    /// The whole reply is white space.
    Blank,
}

const FENCE: &str = "```";

/// The places of an ASCII `word` in any case. Its byte at `anchor` must be no letter, and should be rare in prose.
fn places<'a>(text: &'a str, word: &'a str, anchor: usize) -> impl DoubleEndedIterator<Item = usize> + 'a {
    memchr::memchr_iter(word.as_bytes()[anchor], text.as_bytes()).filter_map(move |found| {
        let start = found.checked_sub(anchor)?;
        text.as_bytes().get(start..start + word.len())?.eq_ignore_ascii_case(word.as_bytes()).then_some(start)
    })
}

fn up_to<'a>(text: &'a str, tag: &str) -> &'a str {
    &text[..places(text, tag, 0).next().unwrap_or(text.len())]
}

/// The stretches of a reply that are not thinking, from the last to the first.
///
/// A chat template may have opened the first `<think>`, and a cut-off reply never closes its last.
fn spoken_parts(reply: &str) -> Vec<&str> {
    let mut tags = Vec::new();
    for start in memchr::memchr_iter(b'<', reply.as_bytes()) {
        let starts_with = |tag: &&str| {
            reply
                .as_bytes()
                .get(start..start + tag.len())
                .is_some_and(|it| it.eq_ignore_ascii_case(tag.as_bytes()))
        };
        let tag = ["<think>", "</think>", "<thinking>", "</thinking>"].into_iter().find(starts_with);
        tags.extend(tag.map(|tag| (start, tag)));
    }
    let mut parts = Vec::new();
    let mut part_start = Some(0);
    for (start, tag) in tags {
        if tag.starts_with("</") {
            part_start = Some(start + tag.len());
        } else if let Some(from) = part_start.take() {
            parts.push(&reply[from..start]);
        }
    }
    parts.extend(part_start.map(|from| &reply[from..]));
    parts.reverse();
    parts
}

fn last_tag(text: &str) -> Option<(usize, Region<'_>)> {
    let start = places(text, "<answer>", 0).next_back()? + "<answer>".len();
    Some((start, Region::Enclosed(up_to(&text[start..], "</answer>"))))
}

fn last_box(text: &str) -> Option<(usize, Region<'_>)> {
    let start = places(text, "\\boxed{", 0).next_back()? + "\\boxed{".len();
    let mut depth = 1;
    let length = text[start..].bytes().position(|byte| {
        depth += i64::from(byte == b'{') - i64::from(byte == b'}');
        depth == 0
    });
    Some((start, Region::Enclosed(&text[start..length.map_or(text.len(), |length| start + length)])))
}

fn last_fence(text: &str) -> Option<(usize, Region<'_>)> {
    // Fences pair up from the front. The last block may be left open.
    let fences: Vec<_> = memchr::memmem::find_iter(text.as_bytes(), FENCE).collect();
    let pair = fences.chunks(2).next_back()?;
    let start = pair[0] + FENCE.len();
    let block = &text[start..pair.get(1).copied().unwrap_or(text.len())];
    let names_language =
        |line: &str| line.trim().len() > 1 && line.trim().bytes().all(|it| it.is_ascii_alphabetic());
    let body =
        block.split_once('\n').filter(|(first, rest)| names_language(first) && !rest.trim().is_empty());
    Some((start, Region::Enclosed(body.map_or(block, |(_, rest)| rest))))
}

/// `Answer:` in any case, also in bold, and `answer is:`.
fn last_announcement(text: &str) -> Option<(usize, Region<'_>)> {
    let ends_with = |text: &[u8], word: &str| {
        text.len()
            .checked_sub(word.len())
            .is_some_and(|start| text[start..].eq_ignore_ascii_case(word.as_bytes()))
    };
    let colon = memchr::memchr_iter(b':', text.as_bytes()).rfind(|&colon| {
        let before = text[..colon].trim_end_matches(['*', '_', ' ']).as_bytes();
        ends_with(before, "answer") || ends_with(before, "answer is")
    })?;
    Some((colon, Region::Announced(up_to(up_to(&text[colon + 1..], "</answer>"), FENCE))))
}

impl<'a> Region<'a> {
    /// The marker that starts last decides, so of two nested ones it is the inner.
    pub fn of(reply: &'a str) -> Self {
        if reply.trim_start().is_empty() {
            return Self::Blank;
        }
        let parts = spoken_parts(reply);
        let marked = |text: &&'a str| {
            let markers = [last_tag(text), last_box(text), last_fence(text), last_announcement(text)];
            markers.into_iter().flatten().max_by_key(|&(start, _)| start).map(|(_, region)| region)
        };
        let last_spoken = || parts.iter().copied().find(|part| !part.trim().is_empty()).unwrap_or_default();
        parts.iter().find_map(marked).unwrap_or_else(|| Self::Unmarked(last_spoken()))
    }

    pub fn text(self) -> &'a str {
        match self {
            Self::Enclosed(text) | Self::Announced(text) | Self::Unmarked(text) => text,
            Self::Blank => "",
        }
    }
}
