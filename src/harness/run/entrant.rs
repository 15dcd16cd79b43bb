//! A program as `compare` and `grade` list it.

use std::sync::Arc;

use super::execution::Runner;
use super::result::TestResult;

/// How a program is shown.
#[derive(Clone, Default)]
pub(crate) struct Label {
    pub name: String,
    pub command: String,
    /// The source file that a submission starts from, if its language chose the command.
    pub entry: Option<String>,
    /// The name and the value of each parameter that has been filled in.
    pub parameters: Vec<(String, String)>,
    /// The name that it has before its parameters are filled in.
    pub template: String,
}

impl Label {
    pub fn new(name: &str, command: &str) -> Self {
        Self {
            name: name.into(),
            command: command.into(),
            template: name.into(),
            ..Self::default()
        }
    }
}

#[derive(Clone)]
pub(crate) struct Entrant {
    pub label: Label,
    /// The error is its result on every input, if it cannot be run.
    pub runner: Result<Arc<dyn Runner>, Box<TestResult>>,
    /// A sentence for each entry of its folder that its runs do not get.
    pub omissions: Vec<String>,
}

impl Entrant {
    pub fn new(label: Label, runner: Arc<dyn Runner>) -> Self {
        Self { label, runner: Ok(runner), omissions: Vec::new() }
    }
}
