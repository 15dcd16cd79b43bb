//! The task behind `filter` and `stats`: measures each scenario.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Cost, Identity, Likeness, Request, Select};

/// Says which facts are wanted. The others are left at their defaults.
#[derive(Clone, Default)]
pub(crate) struct Describe<O> {
    /// Scenarios that do not meet it are left out.
    pub conditions: Request<O>,
    /// The text is written under the options of the conditions.
    pub text: bool,
    pub identity: Option<Likeness>,
    pub depth: bool,
    pub cost: bool,
    pub fleet: bool,
}

pub(crate) struct Facts {
    /// The text, or why the format cannot hold the scenario.
    pub text: Result<Vec<u8>, String>,
    pub identity: Identity,
    /// The digest of a board's fleet.
    pub fleet: Option<u64>,
    pub grid_size: Option<(usize, usize)>,
    pub size: usize,
    pub depth: Option<usize>,
    /// The work of solving on one thread, which is the same on every machine.
    pub cost: u64,
}

impl<O> Describe<O> {
    pub fn with_options<T>(&self, options: T) -> Describe<T> {
        let &Self { text, identity, depth, cost, fleet, .. } = self;
        Describe {
            conditions: self.conditions.with_options(options),
            text,
            identity,
            depth,
            cost,
            fleet,
        }
    }

    fn facts_before_solving<P: Select<Options = O>>(&self, scenario: &P::Scenario) -> Facts {
        let mut text = Vec::new();
        let written = if self.text {
            P::write(scenario, &self.conditions.options, &mut text)
        } else {
            Ok(())
        };
        let size = P::measure(scenario, P::MAIN_SIZE).unwrap_or(0);
        let grid_size = P::grid_size(scenario);
        Facts {
            text: written.map(|()| text),
            identity: self
                .identity
                .map(|likeness| P::identity(scenario, likeness))
                .unwrap_or_default(),
            fleet: (self.fleet && grid_size.is_some()).then(|| P::group(scenario)),
            grid_size,
            size,
            depth: None,
            cost: size as u64,
        }
    }
}

impl<P: Select> Task<P> for Describe<P::Options> {
    type Output = Option<Facts>;
    type Batch = Vec<(u64, Facts)>;

    fn needs_detail(&self) -> bool {
        true
    }

    fn run(
        &self,
        scenario: &mut P::Scenario,
        budget: &mut Budget,
    ) -> Result<Option<Facts>, SolveError> {
        let conditions = &self.conditions;
        if !P::has_sizes(conditions, scenario) {
            return Ok(None);
        }
        // Solving may use a scenario up, so all else comes first.
        let mut facts = self.facts_before_solving::<P>(scenario);
        if self.cost && P::COST != Cost::BySize {
            let mut alone = budget.on_one_thread();
            facts.depth = P::depth(scenario, &mut alone)?;
            facts.cost = alone.states;
            budget.states += alone.states;
        } else if self.depth || conditions.needs_depth(P::DEPTH) {
            facts.depth = P::depth(scenario, budget)?;
        }
        let is_met = conditions.accepts_depth(P::DEPTH, facts.depth)
            && P::meets_options(scenario, facts.depth, &conditions.options, budget)?;
        Ok(is_met.then_some(facts))
    }

    /// A scenario that reaches a limit is costlier than any that does not. It is still left out if
    /// a condition needs its answer.
    fn partial_output(&self, scenario: &P::Scenario, error: &SolveError) -> Option<Option<Facts>> {
        let conditions = &self.conditions;
        let needs_answer =
            conditions.needs_depth(P::DEPTH) || P::options_need_answer(&conditions.options);
        if !self.cost || P::COST == Cost::BySize || needs_answer || *error == SolveError::Cancelled
        {
            return None;
        }
        Some(Some(Facts { cost: u64::MAX, ..self.facts_before_solving::<P>(scenario) }))
    }

    fn emit(&self, facts: Option<Facts>, number: u64, batch: &mut Self::Batch) {
        if let Some(facts) = facts {
            batch.push((number, facts));
        }
    }

    fn bytes(&self, batch: &Self::Batch) -> usize {
        let texts = batch.iter().filter_map(|(_, facts)| facts.text.as_ref().ok());
        batch.capacity() * size_of::<(u64, Facts)>() + texts.map(Vec::capacity).sum::<usize>()
    }
}
