//! What `check` and `validate` need to stand in for a judge's own programs.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::Path;

use super::options::{letter, open};
use crate::api::PuzzleKind;
use crate::error::Error;
use crate::input::Input;
use crate::sys::stdin_has_text;
use crate::traffic::{Metric, parse_size};

pub(super) const TESTLIB_PRESENTATION_ERROR: u8 = 2;
pub(super) const TESTLIB_FAIL: u8 = 3;
pub(super) const KATTIS_ACCEPT: u8 = 42;
pub(super) const KATTIS_REJECT: u8 = 43;

#[derive(clap::Args)]
pub(super) struct Protocol {
    /// Take testlib's arguments and give its exit codes: 0 accepted, 1 wrong, 3 invalid or failed
    #[arg(long, conflicts_with = "kattis")]
    pub testlib: bool,
    /// Take Kattis's arguments and give its exit codes: 42 accepted, 43 rejected
    #[arg(long)]
    pub kattis: bool,
    // What testlib's callers say about the test. It changes nothing here.
    #[arg(long, hide = true, requires = "testlib")]
    testset: Option<String>,
    #[arg(long, hide = true, requires = "testlib")]
    group: Option<String>,
}

impl Protocol {
    /// Opens a file. A judge takes bytes as they are, so under a protocol nothing is decoded.
    pub fn open(&self, path: &Path) -> Result<Input, Error> {
        Ok(open(path)?.verbatim(self.testlib || self.kattis))
    }
}

/// Whether this flag stands among the options.
pub(super) fn has_flag(arguments: &[OsString], flag: &str) -> bool {
    arguments.iter().take_while(|word| *word != "--").any(|word| word == flag)
}

/// Turns a judge's command line into one that our parser takes.
pub(super) fn adapt_arguments(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if has_flag(&arguments, "--testlib") {
        // testlib spells this flag with one dash.
        arguments
            .iter_mut()
            .filter(|word| word.eq_ignore_ascii_case("-appes"))
            .for_each(|word| *word = "--appes".into());
    } else if has_flag(&arguments, "--kattis")
        && (arguments[1] == "check" || arguments[1] == "validate")
    {
        return without_validator_flags(arguments);
    }
    arguments
}

/// Kattis appends a problem's validator flags, which can be any words. They mean nothing to us.
fn without_validator_flags(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_check = arguments[1] == "check";
    let mut files = 0;
    let is_own_option = |name: &str, value: &str| {
        is_common_option(name, value) || is_check && is_board_option(name, value)
    };
    // The protocol sends the input, so then a word that names a file is only a flag.
    let is_sent = std::cell::LazyCell::new(stdin_has_text);
    let is_whole_option = |text: &str| match (text.split_once('='), text.strip_prefix("-j")) {
        (Some((name, value)), _) => is_own_option(name, value),
        (None, Some(threads)) => is_own_option("-j", threads),
        (None, None) => matches!(text, "--kattis" | "--help"),
    };
    let mut words = arguments.split_off(2).into_iter().peekable();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        if let Some(value) = words.next_if(|value| is_own_option(&text, &value.to_string_lossy())) {
            arguments.extend([word, value]);
        } else if is_whole_option(&text) {
            arguments.push(word);
        } else if text == "-" || !text.starts_with('-') {
            let is_file =
                if is_check { files < 3 } else { Path::new(&word).is_file() && !*is_sent };
            if is_file {
                files += 1;
                arguments.push(word);
            }
        }
    }
    arguments
}

fn is_common_option(name: &str, value: &str) -> bool {
    match name {
        "--puzzle" => PuzzleKind::ALL.iter().any(|kind| kind.name() == value),
        "-j" | "--threads" => value.parse::<NonZeroUsize>().is_ok(),
        _ => false,
    }
}

fn is_board_option(name: &str, value: &str) -> bool {
    match name {
        "--metric" => Metric::ALL.iter().any(|metric| metric.name() == value),
        "--own" => letter(value).is_ok(),
        "--size" => parse_size(value).is_ok(),
        _ => false,
    }
}
