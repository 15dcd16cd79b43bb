//! The inputs of a stress test, in order: the saved finds, the traps, and then random batches
//! without end.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use ahash::AHashMap;

use super::exchange::Exchange;

use super::generator::{Generator, blame, nth_seed};
use crate::api::meets;
use crate::error::Error;
use crate::puzzle::{Feature, Profile, Request, StressTest, Trap};
use crate::text::quoted;

/// The order of the random rounds. The costly profile comes late, so that plain bugs show before
/// slowness does.
const ROTATION: [Profile; 7] = [
    Profile::Edge,
    Profile::Random,
    Profile::Edge,
    Profile::Hard,
    Profile::Random,
    Profile::Random,
    Profile::Adversarial,
];
/// Each round draws from a range of indices of its own.
const INDICES_PER_ROUND: u64 = 32;

/// Where a program takes one scenario a run, a trap that was made for one run gives it this many.
const SINGLES_PER_TRAP: usize = 4;
/// Those are chosen among this many at its start.
const CANDIDATES_PER_TRAP: usize = 100;

/// The name that skips every trap.
const ALL_TRAPS: &str = "traps";

/// One input of a trap. A trap for a puzzle with one scenario an input has several.
pub(crate) struct TrapInput<S> {
    pub trap: Arc<Trap<S>>,
    pub scenarios: Range<usize>,
}

impl<S> TrapInput<S> {
    pub fn batch(&self) -> &[S] {
        &self.trap.scenarios[self.scenarios.clone()]
    }
}

pub(crate) fn trap_inputs<S>(traps: Vec<Trap<S>>, is_batched: bool) -> Vec<TrapInput<S>> {
    let mut inputs = Vec::new();
    for trap in traps.into_iter().map(Arc::new) {
        let count = trap.scenarios.len();
        let step = if is_batched { count.max(1) } else { 1 };
        for first in (0..count).step_by(step) {
            inputs.push(TrapInput { trap: Arc::clone(&trap), scenarios: first..first + step });
        }
    }
    inputs
}

/// Refuses a name in `--skip` that no trap has.
fn check_skipped<S>(skipped: &[&str], traps: &[Trap<S>]) -> Result<(), Error> {
    let names: Vec<_> = traps.iter().map(|trap| trap.name.as_str()).collect();
    match skipped.iter().find(|&name| *name != ALL_TRAPS && !names.contains(name)) {
        Some(name) => Err(Error::Invalid(format!(
            "cannot skip {}; choose from WA, TLE, RE, MLE, {ALL_TRAPS}, {}",
            quoted(name.as_bytes()),
            names.join(", ")
        ))),
        None => Ok(()),
    }
}

/// Leaves out the profiles that cannot meet a request.
fn keep_possible<P: StressTest>(profiles: &mut Vec<Profile>, request: &Request<P::Options>) {
    for &profile in Profile::ALL {
        let request = Request { profile, ..request.clone() };
        if profiles.contains(&profile)
            && (P::check_request(&request, 1).is_err() || P::nth(&request, 0).is_none())
        {
            profiles.retain(|&other| other != profile);
        }
    }
}

/// Where the input of a round comes from.
pub(crate) enum Origin<'a, S> {
    /// A saved find, by its path.
    Saved(&'a str),
    Trap(&'a Trap<S>),
    Profile(Profile),
    /// The user's generator, with this seed.
    Generator(u64),
}

pub(crate) struct Rounds<P: StressTest> {
    /// The saved finds, and then the traps proper.
    pub traps: Vec<TrapInput<P::Scenario>>,
    /// How many of those are saved finds.
    pub saved: usize,
    /// It takes the place of the profiles.
    pub generator: Option<Generator<P>>,
    /// The number of traps that the user's options leave out.
    pub traps_left_out: usize,
    pub request: Request<P::Options>,
    /// The features of all traps, whether they are skipped or not.
    pub features: Vec<Arc<Feature<P::Scenario>>>,
    /// Whether programs get one scenario a run, where the judge would give them many.
    is_one_by_one: bool,
    profiles: Vec<Profile>,
    unwanted_features: Vec<Arc<Feature<P::Scenario>>>,
}

impl<P: StressTest> Rounds<P> {
    /// With a `profile` there are no traps. `skipped` holds names of traps, or `traps` for all of
    /// them.
    pub fn new(
        request: Request<P::Options>,
        profile: Option<Profile>,
        skipped: &[&str],
        exchange: &dyn Exchange<P>,
    ) -> Result<Self, Error> {
        P::check_request(&Request { profile: profile.unwrap_or_default(), ..request.clone() }, 1)?;
        let mut traps = P::traps();
        check_skipped(skipped, &traps)?;
        let is_skipped = |trap: &Trap<_>| skipped.contains(&trap.name.as_str());

        let is_one_by_one = exchange.is_batched() != P::IS_BATCHED;
        let mut profiles = profile.map_or(ROTATION.into(), |profile| vec![profile]);
        if !request.sizes.is_empty() || request.solvable.is_some() || is_one_by_one {
            keep_possible::<P>(&mut profiles, &request);
        }
        if profiles.is_empty() {
            return Err(Error::Invalid("found no scenario that meets these options".into()));
        }
        let mut rounds = Self {
            traps: Vec::new(),
            saved: 0,
            generator: None,
            traps_left_out: traps.len(),
            request,
            features: traps.iter().filter_map(|trap| trap.feature.clone()).collect(),
            is_one_by_one,
            profiles,
            unwanted_features: traps
                .iter()
                .filter(|trap| is_skipped(trap))
                .filter_map(|trap| trap.feature.clone())
                .collect(),
        };
        if profile.is_some() || skipped.contains(&ALL_TRAPS) {
            return Ok(rounds);
        }
        traps.retain(|trap| !is_skipped(trap));
        for trap in &mut traps {
            rounds.keep_allowed(&mut trap.scenarios, exchange);
        }
        rounds.traps_left_out -= traps.iter().filter(|trap| !trap.scenarios.is_empty()).count();
        rounds.traps = trap_inputs(traps, exchange.is_batched());
        Ok(rounds)
    }

    /// Leaves a trap the scenarios that the program is to get.
    fn keep_allowed(&self, scenarios: &mut Vec<P::Scenario>, exchange: &dyn Exchange<P>) {
        if !self.is_one_by_one {
            return scenarios.retain(|scenario| self.allows(scenario));
        }
        let given = scenarios
            .iter()
            .take(CANDIDATES_PER_TRAP)
            .filter_map(|scenario| exchange.as_given(scenario));
        *scenarios =
            given.filter(|scenario| self.allows(scenario)).take(SINGLES_PER_TRAP).collect();
    }

    /// Puts saved finds before the traps.
    pub fn replay_first(&mut self, mut finds: Vec<Trap<P::Scenario>>, is_batched: bool) {
        if finds.is_empty() {
            return;
        }
        // A scenario that shrinking has left as it was needs the time that its trap gets.
        let mut factors = AHashMap::new();
        for input in self.traps.iter().filter(|input| input.trap.time_factor > 1) {
            for scenario in input.batch() {
                factors.insert(P::own_text(scenario), input.trap.time_factor);
            }
        }
        for find in &mut finds {
            let needed =
                find.scenarios.iter().filter_map(|scenario| factors.get(&P::own_text(scenario)));
            find.time_factor = needed.copied().max().unwrap_or(1);
        }
        let inputs = trap_inputs(finds, is_batched);
        self.saved = inputs.len();
        self.traps.splice(..0, inputs);
    }

    /// Whether the user's options let a program be given this scenario.
    pub fn allows(&self, scenario: &P::Scenario) -> bool {
        self.has_wanted_features(scenario) && meets::<P>(&self.request, scenario)
    }

    /// Whether the scenario is free of the features of skipped traps.
    pub fn has_wanted_features(&self, scenario: &P::Scenario) -> bool {
        !self.unwanted_features.iter().any(|feature| (feature.is_in)(scenario))
    }

    pub fn trap(&self, round: usize) -> Option<&Trap<P::Scenario>> {
        self.traps.get(round).map(|input| &*input.trap)
    }

    pub fn origin(&self, round: usize) -> Origin<'_, P::Scenario> {
        match (self.trap(round), round.saturating_sub(self.traps.len())) {
            (Some(find), _) if round < self.saved => Origin::Saved(&find.name),
            (Some(trap), _) => Origin::Trap(trap),
            (None, index) if self.generator.is_some() => {
                Origin::Generator(nth_seed(self.request.seed, index))
            }
            (None, index) => Origin::Profile(self.profiles[index % self.profiles.len()]),
        }
    }

    /// A generated or edited scenario as the program is given it, unless it cannot be. The judge's
    /// text holds every such scenario as it is.
    pub fn admit(&self, scenario: P::Scenario, exchange: &dyn Exchange<P>) -> Option<P::Scenario> {
        if !self.has_wanted_features(&scenario) {
            return None;
        }
        if self.is_one_by_one { exchange.as_given(&scenario) } else { Some(scenario) }
    }

    /// The scenarios of a round. A random one may have none.
    pub fn batch(
        &self,
        round: usize,
        exchange: &dyn Exchange<P>,
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<Cow<'_, [P::Scenario]>> {
        Ok(match self.origin(round) {
            Origin::Saved(_) | Origin::Trap(_) => self.traps[round].batch().into(),
            Origin::Profile(profile) => self.random_batch(round, profile, exchange).into(),
            Origin::Generator(seed) => self.generated_batch(seed, exchange, is_unwanted)?.into(),
        })
    }

    fn random_batch(
        &self,
        round: usize,
        profile: Profile,
        exchange: &dyn Exchange<P>,
    ) -> Vec<P::Scenario> {
        let request = Request { profile, ..self.request.clone() };
        // A program that cannot do anything at all shows it soonest on one scenario.
        let size = if round == self.saved || self.is_one_by_one {
            1
        } else {
            P::batch_size(profile) as usize
        };
        let first = (round - self.traps.len()) as u64 * INDICES_PER_ROUND;
        let drawn = (first..first + INDICES_PER_ROUND).filter_map(|index| P::nth(&request, index));
        drawn.filter_map(|scenario| self.admit(scenario, exchange)).take(size).collect()
    }

    fn generated_batch(
        &self,
        seed: u64,
        exchange: &dyn Exchange<P>,
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<Vec<P::Scenario>> {
        let Some(generator) = &self.generator else { return Ok(Vec::new()) };
        let scenarios = generator.run(seed, is_unwanted)?;
        if scenarios.len() > 1 && !exchange.is_batched() {
            return Err(blame(
                seed,
                &format!("its output has {} scenarios, and the program reads one", scenarios.len()),
            ));
        }
        let given = |scenario| {
            exchange.as_given(scenario).ok_or_else(|| {
                blame(seed, "its output does not fit the program's format and the options")
            })
        };
        scenarios.iter().filter(|scenario| self.has_wanted_features(scenario)).map(given).collect()
    }
}
