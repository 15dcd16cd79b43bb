//! What the fast paths share. They read lines that are all spelled alike, eight bytes at a time.

/// The eight bytes from `offset` on, the first in the lowest place. Those past the end are 0.
#[inline(always)]
pub(crate) fn eight_bytes(text: &[u8], offset: usize) -> u64 {
    match text.get(offset..).and_then(<[u8]>::first_chunk) {
        Some(&bytes) => u64::from_le_bytes(bytes),
        None => last_bytes(text, offset),
    }
}

#[cold]
fn last_bytes(text: &[u8], offset: usize) -> u64 {
    let rest = text.get(offset..).unwrap_or_default();
    rest.iter().rev().fold(0, |bytes, &byte| (bytes << 8) | u64::from(byte))
}

/// Whether the byte is one of the separators that programs print.
#[inline]
pub(crate) const fn is_usual_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',')
}

/// What follows the last word of a line: up to six separators, and then LF or CRLF.
///
/// A fast path takes this from one line, and expects the same of the lines below it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct LineEnd {
    bytes: u64,
    mask: u64,
    pub length: usize,
}

impl LineEnd {
    pub const LINE_FEED: Self = Self { bytes: b'\n' as u64, mask: 0xFF, length: 1 };

    /// The line end that these [`eight_bytes`] start with.
    #[inline]
    pub(super) fn starting(bytes: u64) -> Option<Self> {
        let text = bytes.to_le_bytes();
        let separators = text[..6].iter().take_while(|&&byte| is_usual_separator(byte)).count();
        let length = match text[separators..] {
            [b'\n', ..] => separators + 1,
            [b'\r', b'\n', ..] => separators + 2,
            _ => return None,
        };
        let mask = u64::MAX >> (64 - 8 * length);
        Some(Self { bytes: bytes & mask, mask, length })
    }

    pub fn first_byte(self) -> u8 {
        self.bytes as u8
    }

    /// 0 if these [`eight_bytes`] start with this line end. Several can be joined with no branch.
    #[inline(always)]
    pub fn mismatch(self, bytes: u64) -> u64 {
        (bytes ^ self.bytes) & self.mask
    }
}
