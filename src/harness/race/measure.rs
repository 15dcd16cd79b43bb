//! The figure that ranks programs.

use crate::harness::run::counters::Counts;
use crate::sys::Usage;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Measure {
    #[default]
    Wall,
    Cpu,
    /// The counter with this index.
    Counter(usize),
}

/// What one run, or one scenario's run, has cost.
#[derive(Clone, Debug, Default)]
pub(crate) struct Figures {
    pub wall: f64,
    pub cpu: f64,
    /// `None` if the run was too short to be sampled.
    pub peak_bytes: Option<f64>,
    pub counts: Counts,
}

impl Figures {
    pub fn new(usage: &Usage, counts: &Counts) -> Self {
        Self {
            wall: usage.wall.as_secs_f64(),
            cpu: usage.cpu.as_secs_f64(),
            peak_bytes: (usage.peak_bytes > 0).then_some(usage.peak_bytes as f64),
            counts: counts.clone(),
        }
    }

    /// Runs one after another. A counter that any of them lacks is missing from the total.
    pub fn total(runs: &[Self], counters: usize) -> Self {
        let count = |index| {
            runs.iter()
                .map(|run| run.get(Measure::Counter(index)))
                .sum::<Option<f64>>()
                .filter(|_| !runs.is_empty())
        };
        Self {
            wall: runs.iter().fold(0.0, |sum, run| sum + run.wall),
            cpu: runs.iter().fold(0.0, |sum, run| sum + run.cpu),
            peak_bytes: runs.iter().filter_map(|run| run.peak_bytes).reduce(f64::max),
            counts: (0..counters).map(count).collect(),
        }
    }

    pub fn get(&self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::Wall => Some(self.wall),
            Measure::Cpu => Some(self.cpu),
            Measure::Counter(index) => self.counts.get(index).copied().flatten(),
        }
    }
}

/// What a comparison measures.
#[derive(Clone, Debug, Default)]
pub(crate) struct Measures {
    pub ranking: Measure,
    /// The names of the counters.
    pub counters: Vec<String>,
}

impl Measures {
    /// A `ranking` that names no clock names a counter.
    pub fn new(ranking: &str, names: &[String]) -> Self {
        let mut counters = Vec::new();
        let mut index_of = |name: &str| {
            counters.iter().position(|it| it == name).unwrap_or_else(|| {
                counters.push(name.to_owned());
                counters.len() - 1
            })
        };
        for name in names {
            index_of(name);
        }
        let ranking = match ranking {
            "wall" => Measure::Wall,
            "cpu" => Measure::Cpu,
            name => Measure::Counter(index_of(name)),
        };
        Self { ranking, counters }
    }

    pub fn name(&self, measure: Measure) -> &str {
        match measure {
            Measure::Wall => "wall",
            Measure::Cpu => "cpu",
            Measure::Counter(index) => &self.counters[index],
        }
    }

    pub fn ranks_by_time(&self) -> bool {
        !matches!(self.ranking, Measure::Counter(_))
    }

    /// The clock that ranks, or else the wall clock.
    pub fn clock(&self) -> Measure {
        if self.ranks_by_time() { self.ranking } else { Measure::Wall }
    }

    pub fn each_counter(&self) -> impl Iterator<Item = Measure> + use<> {
        (0..self.counters.len()).map(Measure::Counter)
    }
}
