//! Writes lines of our own text, either as they are or within a JSON string.

use super::format::push_number;

/// Our text has no quote, no backslash and no control but the line end. So only line ends differ
/// within JSON, and the fixed words of a prompt need no search for escapes.
pub(crate) struct Page<'a> {
    pub out: &'a mut Vec<u8>,
    is_json: bool,
}

impl Page<'_> {
    pub fn plain(write: impl FnOnce(&mut Page)) -> String {
        let mut out = Vec::with_capacity(64);
        write(&mut Page { out: &mut out, is_json: false });
        String::from_utf8(out).expect("whole characters")
    }

    /// Appends a JSON string, with its quotes.
    pub fn quoted(out: &mut Vec<u8>, write: impl FnOnce(&mut Page)) {
        out.push(b'"');
        write(&mut Page { out, is_json: true });
        out.push(b'"');
    }

    /// Appends words that have no line end.
    #[inline]
    pub fn words(&mut self, words: &str) -> &mut Self {
        debug_assert!(!words.contains(['\n', '"', '\\']), "{words}");
        self.out.extend_from_slice(words.as_bytes());
        self
    }

    #[inline]
    pub fn number(&mut self, number: usize) -> &mut Self {
        push_number(self.out, number as u64);
        self
    }

    #[inline]
    pub fn end_line(&mut self) -> &mut Self {
        if self.is_json {
            self.out.extend_from_slice(b"\\n");
        } else {
            self.out.push(b'\n');
        }
        self
    }

    /// Ends a line, and adds a blank one.
    #[inline]
    pub fn end_paragraph(&mut self) -> &mut Self {
        self.end_line().end_line()
    }

    /// Appends a text of any number of lines.
    pub fn lines(&mut self, text: &[u8]) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text) {
            self.out.extend_from_slice(&text[start..end]);
            self.end_line();
            start = end + 1;
        }
        self.out.extend_from_slice(&text[start..]);
    }

    /// Appends the low `digits` hexadecimal digits of a number.
    #[inline]
    pub fn hex(&mut self, number: u64, digits: usize) -> &mut Self {
        self.out.extend_from_slice(&hex_digits(number)[16 - digits..]);
        self
    }
}

#[inline]
pub(crate) fn hex_digits(number: u64) -> [u8; 16] {
    std::array::from_fn(|at| b"0123456789abcdef"[((number >> (60 - 4 * at)) & 15) as usize])
}
