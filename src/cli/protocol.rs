//! What `check` and `validate` need to stand in for a judge's own programs.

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
