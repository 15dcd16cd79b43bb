//! Finds the usual causes of a crash in a program's status and standard error.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitStatus;

use super::verdict::Verdict;
use crate::sys::{Stack, may_be_overflow, stack_bytes};

const JAVA_HEAP: &str = "Java sets its own heap, so try `java -Xmx`";
const NODE_HEAP: &str = "Node sets its own heap, so try `node --max-old-space-size`";

/// A text on standard error, and the advice that it calls for.
const ADVICE: [(&str, &str); 5] = [
    ("java.lang.StackOverflowError", "Java sets its own stack, so try `java -Xss512m`"),
    ("java.lang.OutOfMemoryError", JAVA_HEAP),
    (
        "Maximum call stack size exceeded",
        "Node sets its own stack, so try `node --stack-size=200000`",
    ),
    ("JavaScript heap out of memory", NODE_HEAP),
    ("RecursionError", "Python limits its own recursion, so try `sys.setrecursionlimit`"),
];

const SIGNS_OF_OVERFLOW: [&str; 5] =
    ["stack overflow", "stack-overflow", "stackoverflow", "recursionerror", "call stack size"];

/// Some runtimes set their own stack and heap, so our limits do not help. This names the option
/// that does.
pub(super) fn runtime_advice(
    verdict: Verdict,
    words: &[OsString],
    errors: &[u8],
) -> Option<&'static str> {
    let runs = |runtime: &str| Path::new(&words[0]).file_stem().is_some_and(|name| name == runtime);
    let says = |sign: &str| memchr::memmem::find(errors, sign.as_bytes()).is_some();
    match verdict {
        Verdict::RuntimeError => {
            ADVICE.iter().find(|(sign, _)| says(sign)).map(|&(_, advice)| advice)
        }
        Verdict::MemoryLimit if runs("java") => Some(JAVA_HEAP),
        Verdict::MemoryLimit if runs("node") => Some(NODE_HEAP),
        _ => None,
    }
}

pub(super) fn looks_like_overflow(
    status: ExitStatus,
    peak_bytes: u64,
    errors: &[u8],
    stack: Stack,
) -> bool {
    if status.success() {
        return false;
    }
    let has_filled_stack = stack_bytes(stack).is_some_and(|stack| peak_bytes >= stack / 2);
    if may_be_overflow(status) && has_filled_stack {
        return true;
    }
    let errors = String::from_utf8_lossy(errors).to_lowercase();
    SIGNS_OF_OVERFLOW.iter().any(|sign| errors.contains(sign))
}
