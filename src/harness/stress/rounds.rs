//! The inputs of a stress test, in order: the saved finds, the traps, and then random batches without end.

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

/// The order of the random rounds. The costly profile comes late, so that plain bugs show before slowness does.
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
    let split = |trap: Trap<_>| {
        let count = trap.scenarios.len();
        let trap = Arc::new(trap);
        let step = if is_batched { count.max(1) } else { 1 };
        (0..count)
            .step_by(step)
            .map(move |first| TrapInput { trap: Arc::clone(&trap), scenarios: first..first + step })
    };
    traps.into_iter().flat_map(split).collect()
}

fn own_text<P: StressTest>(scenario: &P::Scenario) -> Vec<u8> {
    let mut text = Vec::new();
    P::write_own_text(scenario, &mut text);
    text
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
    /// Whether programs get something else than the judge's input.
    is_unusual: bool,
    profiles: Vec<Profile>,
    unwanted_features: Vec<Arc<Feature<P::Scenario>>>,
}

impl<P: StressTest> Rounds<P> {
    /// With a `profile` there are no traps. `skipped` holds names of traps, or `traps` for all of them.
    pub fn new(
        request: Request<P::Options>,
        profile: Option<Profile>,
        skipped: &[&str],
        exchange: &dyn Exchange<P>,
    ) -> Result<Self, Error> {
        let is_unusual = exchange.is_batched() != P::IS_BATCHED;
        P::check_request(&Request { profile: profile.unwrap_or_default(), ..request.clone() }, 1)?;
        let mut traps = P::traps();
        if let Some(name) = skipped
            .iter()
            .find(|&&name| name != "traps" && traps.iter().all(|trap| trap.name != name))
        {
            let names: Vec<_> = traps.iter().map(|trap| &*trap.name).collect();
            let choices = format!("WA, TLE, RE, MLE, traps, {}", names.join(", "));
            return Err(Error::Invalid(format!(
                "cannot skip {}; choose from {choices}",
                quoted(name.as_bytes())
            )));
        }
        let is_skipped = |trap: &Trap<_>| skipped.contains(&&*trap.name);
        let can_be_met = |&profile: &Profile| {
            let request = Request { profile, ..request.clone() };
            P::check_request(&request, 1).is_ok() && P::nth(&request, 0).is_some()
        };
        let mut profiles = profile.map_or(ROTATION.into(), |profile| vec![profile]);
        if !request.sizes.is_empty() || request.solvable.is_some() || is_unusual {
            let possible: Vec<_> = Profile::ALL
                .iter()
                .copied()
                .filter(|it| profiles.contains(it))
                .filter(can_be_met)
                .collect();
            profiles.retain(|profile| possible.contains(profile));
        }
        if profiles.is_empty() {
            return Err(Error::Invalid("found no scenario that meets these options".into()));
        }
        let unwanted_features = traps
            .iter()
            .filter(|trap| is_skipped(trap))
            .filter_map(|trap| trap.feature.clone())
            .collect();
        let mut rounds = Self {
            traps: Vec::new(),
            saved: 0,
            generator: None,
            traps_left_out: traps.len(),
            request,
            is_unusual,
            profiles,
            unwanted_features,
        };
        traps.retain(|trap| profile.is_none() && !skipped.contains(&"traps") && !is_skipped(trap));
        for trap in &mut traps {
            if is_unusual {
                let given = trap
                    .scenarios
                    .iter()
                    .take(100)
                    .filter_map(|scenario| exchange.as_given(scenario));
                trap.scenarios = given
                    .filter(|scenario| rounds.allows(&mut scenario.clone()))
                    .take(SINGLES_PER_TRAP)
                    .collect();
            } else {
                trap.scenarios.retain_mut(|scenario| rounds.allows(scenario));
            }
        }
        rounds.traps_left_out -= traps.iter().filter(|trap| !trap.scenarios.is_empty()).count();
        rounds.traps = trap_inputs(traps, exchange.is_batched());
        Ok(rounds)
    }

    /// Puts saved finds before the traps, as far as the user's options allow their scenarios.
    pub fn replay_first(&mut self, mut finds: Vec<Trap<P::Scenario>>, is_batched: bool) {
        let slow_traps =
            self.traps.iter().filter(|it| it.trap.time_factor > 1 && !finds.is_empty());
        let factors: AHashMap<_, _> = slow_traps
            .flat_map(|it| {
                it.batch().iter().map(|scenario| (own_text::<P>(scenario), it.trap.time_factor))
            })
            .collect();
        for find in &mut finds {
            find.scenarios.retain_mut(|scenario| self.allows(scenario));
            // A scenario that shrinking has left as it was needs the time that its trap gets.
            find.time_factor = find
                .scenarios
                .iter()
                .filter_map(|it| factors.get(&own_text::<P>(it)))
                .copied()
                .max()
                .unwrap_or(1);
        }
        let inputs = trap_inputs(finds, is_batched);
        self.saved = inputs.len();
        self.traps.splice(..0, inputs);
    }

    /// Whether the user's options let a program be given this scenario.
    pub fn allows(&self, scenario: &mut P::Scenario) -> bool {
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

    /// A scenario as a run needs it, if the program can be given it. The judge's input holds all that is generated for it.
    pub fn admit(&self, scenario: P::Scenario, exchange: &dyn Exchange<P>) -> Option<P::Scenario> {
        let scenario = Some(scenario).filter(|scenario| self.has_wanted_features(scenario))?;
        if self.is_unusual { exchange.as_given(&scenario) } else { Some(scenario) }
    }

    /// The scenarios of a round. A random one may have none.
    pub fn batch(
        &self,
        round: usize,
        exchange: &dyn Exchange<P>,
    ) -> io::Result<Cow<'_, [P::Scenario]>> {
        Ok(match self.origin(round) {
            Origin::Saved(_) | Origin::Trap(_) => self.traps[round].batch().into(),
            Origin::Profile(profile) => self.random_batch(round, profile, exchange).into(),
            Origin::Generator(seed) => self.generated_batch(seed, exchange)?.into(),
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
        let size = if round == self.saved || self.is_unusual {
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
    ) -> io::Result<Vec<P::Scenario>> {
        let scenarios =
            self.generator.as_ref().map_or(Ok(Vec::new()), |generator| generator.run(seed))?;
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
        scenarios.iter().filter(|it| self.has_wanted_features(it)).map(given).collect()
    }
}
