//! The figures of a run, and the one that ranks programs.

use super::statistics::Spread;
use crate::harness::run::counters::Counters;
use crate::harness::run::result::{Sample, TestResult};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Measure {
    #[default]
    Wall,
    Cpu,
    /// The peak, in bytes.
    Memory,
    /// The counter with this index.
    Counter(usize),
}

impl Measure {
    pub fn is_time(self) -> bool {
        matches!(self, Self::Wall | Self::Cpu)
    }

    pub fn is_counter(self) -> bool {
        matches!(self, Self::Counter(_))
    }

    pub fn of(self, sample: &Sample) -> Option<f64> {
        match self {
            Self::Wall => Some(sample.wall_seconds),
            Self::Cpu => Some(sample.cpu_seconds),
            Self::Memory => sample.peak_bytes.map(|bytes| bytes as f64),
            Self::Counter(index) => sample.counts.get(index).copied().flatten(),
        }
    }

    /// Its value in each run. There are none if some run lacks a counter. A run that was too short
    /// for its memory to be measured is only left out.
    pub(super) fn values(self, samples: &[Sample]) -> Vec<f64> {
        let values: Vec<_> = samples.iter().filter_map(|sample| self.of(sample)).collect();
        if self.is_counter() && values.len() < samples.len() { Vec::new() } else { values }
    }

    pub(super) fn spread(self, result: &TestResult) -> Option<Spread> {
        // With no scenario solved, the sums are over nothing.
        if result.right == 0 && !result.parts.is_empty() {
            return None;
        }
        Spread::of(self.values(&result.samples).into_iter())
    }

    /// The median. For memory it is the greatest, since sampling can only miss a peak.
    pub(super) fn typical(self, result: &TestResult) -> Option<f64> {
        self.spread(result)
            .map(|spread| if self == Self::Memory { spread.max } else { spread.median })
    }
}

/// What a comparison measures.
#[derive(Debug, Default)]
pub(crate) struct Measures {
    pub ranking: Measure,
    pub counters: Counters,
}

impl Measures {
    /// A `ranking` that is not `wall`, `cpu` or `memory` names a counter.
    pub fn new(ranking: &str, counters: &[String]) -> Self {
        let mut names = Vec::new();
        let mut index_of = |name: &str| {
            names.iter().position(|known| known == name).unwrap_or_else(|| {
                names.push(name.to_owned());
                names.len() - 1
            })
        };
        for name in counters {
            index_of(name);
        }
        let ranking = match ranking {
            "wall" => Measure::Wall,
            "cpu" => Measure::Cpu,
            "memory" => Measure::Memory,
            name => Measure::Counter(index_of(name)),
        };
        Self { ranking, counters: Counters::new(names) }
    }

    /// Its name for `--measure`.
    pub fn name(&self, measure: Measure) -> &str {
        match measure {
            Measure::Wall => "wall",
            Measure::Cpu => "cpu",
            Measure::Memory => "memory",
            Measure::Counter(index) => &self.counters.names[index],
        }
    }

    /// Its name in a sentence or on a plot.
    pub(super) fn title(&self, measure: Measure) -> &str {
        match measure {
            Measure::Wall => "wall time",
            Measure::Cpu => "CPU time",
            Measure::Memory => "peak memory",
            Measure::Counter(_) => self.name(measure),
        }
    }

    /// The clock that ranks, or else the wall clock.
    pub(super) fn clock(&self) -> Measure {
        if self.ranking.is_time() { self.ranking } else { Measure::Wall }
    }

    pub(super) fn each_counter(&self) -> impl Iterator<Item = Measure> + use<> {
        (0..self.counters.names.len()).map(Measure::Counter)
    }
}
