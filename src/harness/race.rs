//! Times programs against each other on one input.

use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;

use super::program::{Execution, Limits, Program, Verdict};
use crate::input::Input;
use crate::solver::Solver;
use crate::sys::Usage;

pub(crate) struct Race {
    /// A label and a program each.
    pub entrants: Vec<(String, Program)>,
    pub warmups: u32,
    pub runs: u32,
    pub limits: Limits,
}

/// How one program did on one input.
pub(super) struct Lane {
    pub label: String,
    pub verdict: Verdict,
    pub detail: String,
    pub samples: Vec<Usage>,
    /// A digest of the output that was last judged right.
    accepted: Option<u64>,
}

/// How all programs did on one input.
pub(crate) struct Heat {
    pub(super) file: String,
    pub(super) scenarios: u64,
    pub(super) lanes: Vec<Lane>,
}

impl Race {
    pub fn run(&self, path: &Path) -> io::Result<Heat> {
        let text = Text::prepare(path)?;
        let answers = tempfile::tempfile()?;
        Input::open(path).and_then(|input| Solver::new().solve(input, &answers)).map_err(io::Error::other)?;
        let limits =
            Limits { output_bytes: self.limits.output_bytes + 4 * answers.metadata()?.len(), ..self.limits };

        let lane = |(label, _): &(String, Program)| Lane {
            label: label.clone(),
            verdict: Verdict::Accepted,
            detail: String::new(),
            samples: Vec::new(),
            accepted: None,
        };
        let mut heat =
            Heat { file: text.name.clone(), scenarios: 0, lanes: self.entrants.iter().map(lane).collect() };
        // Round 0 checks the answers. Each round starts one lane further on, so no program always runs first.
        for round in 0..=self.warmups as usize + self.runs as usize {
            for index in (round..round + self.entrants.len()).map(|index| index % self.entrants.len()) {
                let lane = &mut heat.lanes[index];
                if lane.verdict != Verdict::Accepted {
                    continue;
                }
                let run = self.entrants[index].1.run(text.open(path)?, limits)?;
                (lane.verdict, lane.detail) = (run.verdict, run.detail.clone());
                let digest = Some(digest(run.output()?)?);
                if run.verdict == Verdict::Accepted && digest != lane.accepted {
                    match judge(path, &run)? {
                        Ok(scenarios) => (heat.scenarios, lane.accepted) = (scenarios, digest),
                        Err(detail) => (lane.verdict, lane.detail) = (Verdict::WrongAnswer, detail),
                    }
                }
                lane.samples.extend((round > self.warmups as usize).then_some(run.usage));
            }
        }
        Ok(heat)
    }
}

/// An input as the programs get it: unpacked and in UTF-8.
struct Text {
    name: String,
    decoded: Option<File>,
}

impl Text {
    fn prepare(path: &Path) -> io::Result<Self> {
        let length = Input::open(path).and_then(Input::text_length).map_err(io::Error::other)?;
        let (name, mut reader) = Input::open(path).and_then(Input::into_reader).map_err(io::Error::other)?;
        let mut decoded = None;
        if length != path.metadata()?.len() {
            io::copy(&mut reader, decoded.insert(tempfile::tempfile()?))?;
        }
        Ok(Self { name, decoded })
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        let mut file = self.decoded.as_ref().map_or_else(|| File::open(path), File::try_clone)?;
        file.rewind()?;
        Ok(file)
    }
}

fn digest(output: File) -> io::Result<u64> {
    let (mut reader, mut hasher) = (BufReader::with_capacity(64 << 10, output), DefaultHasher::new());
    while let block @ [_, ..] = reader.fill_buf()? {
        hasher.write(block);
        let length = block.len();
        reader.consume(length);
    }
    Ok(hasher.finish())
}

/// The number of scenarios, or what is wrong with the output.
fn judge(input: &Path, run: &Execution) -> io::Result<Result<u64, String>> {
    let output = Input::from_reader("line", run.output()?);
    Ok(match Input::open(input).and_then(|input| Solver::new().check(input, output)) {
        Ok(judgement) if judgement.is_accepted() => Ok(judgement.judged),
        Ok(judgement) => Err(judgement.to_string().split_whitespace().collect::<Vec<_>>().join(" ")),
        Err(error) => Err(error.to_string()),
    })
}
