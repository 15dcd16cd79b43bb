//! The task behind `filter` and `stats`: measures each scenario.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Cost, Generate, Identity, Request, TextFormat};

/// Says which facts are wanted. The others are left at their defaults.
#[derive(Clone, Default)]
pub(crate) struct Describe {
    /// Scenarios that do not meet it are left out.
    pub conditions: Request,
    pub format: Option<TextFormat>,
    pub identity: bool,
    pub depth: bool,
    pub cost: bool,
}

pub(crate) struct Facts {
    /// The text, or why the format cannot hold the scenario.
    pub text: Result<Vec<u8>, &'static str>,
    pub identity: Identity,
    pub size: usize,
    pub depth: Option<usize>,
    /// The work of solving on one thread, which is the same on every machine.
    pub cost: u64,
}

impl<P: Generate> Task<P> for Describe {
    type Output = Option<Facts>;
    type Batch = Vec<(u64, Facts)>;

    fn needs_detail(&self) -> bool {
        true
    }

    fn run(&self, scenario: &mut P::Scenario, budget: &mut Budget) -> Result<Option<Facts>, SolveError> {
        // Solving may use a scenario up, so all else comes first.
        let mut text = Vec::new();
        let mut facts = Facts {
            text: self
                .format
                .map_or(Ok(()), |format| P::write_as(scenario, format, &mut text))
                .map(|()| text),
            identity: if self.identity { P::identity(scenario) } else { Identity::default() },
            size: P::measure(scenario, P::MAIN_SIZE).unwrap_or(0),
            depth: None,
            cost: 0,
        };
        if !P::meets(&self.conditions, scenario, budget)? {
            return Ok(None);
        }
        if self.depth {
            facts.depth = P::depth(scenario, budget)?;
        }
        if self.cost && P::COST == Cost::BySize {
            facts.cost = facts.size as u64;
        } else if self.cost {
            let mut alone = budget.on_one_thread();
            P::solve(scenario, &mut alone)?;
            facts.cost = alone.states;
            budget.states += alone.states;
        }
        Ok(Some(facts))
    }

    fn emit(&self, facts: Option<Facts>, number: u64, _: bool, batch: &mut Self::Batch) {
        batch.extend(facts.map(|facts| (number, facts)));
    }
}
