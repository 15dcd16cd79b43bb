//! Climbs toward the scenarios of the highest cost, whatever measures that.
//!
//! A scenario competes only with those of about its depth, as in MAP-Elites. Otherwise the large
//! searches, which are slow for every program, would crowd out a shallow scenario that is on its
//! way to something much slower for this one.

use crate::puzzle::Rng;

/// A niche keeps this many families, since one alone may be stuck on a low hill.
const FAMILIES_PER_NICHE: usize = 3;
/// The most scenarios that are climbed from.
const WIDEST: usize = 32;
/// At each of these shares of the climb, that number is halved.
const HALVINGS: [f64; 5] = [0.3, 0.4, 0.5, 0.7, 0.9];

/// The scenarios whose depths are within a factor of about √2, or those with no solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Niche(Option<u32>);

impl Niche {
    pub fn of(depth: Option<usize>) -> Self {
        Self(depth.map(|depth| (depth as u64 + 1).pow(2).ilog2()))
    }
}

#[derive(Clone)]
pub(crate) struct Costed<S> {
    pub scenario: S,
    pub cost: f64,
    /// How long it takes to measure.
    pub seconds: f64,
    pub niche: Niche,
    /// The number of the starting scenario that it comes from.
    pub family: usize,
}

pub(super) struct Climb<S> {
    /// The costliest scenario of each of a niche's best families, the costliest first.
    pub best: Vec<Costed<S>>,
    /// A cost must be this many times another to count as higher.
    margin: f64,
}

impl<S: Clone> Climb<S> {
    pub fn new(margin: f64) -> Self {
        Self { best: Vec::new(), margin }
    }

    /// A scenario to change. As `progress` goes from 0 to 1, the choice narrows to the very best. A
    /// quick one is chosen more often, so that all get about the same time.
    pub fn parent(&self, progress: f64, rng: &mut Rng) -> Option<Costed<S>> {
        let halvings = HALVINGS.iter().filter(|&&share| share <= progress).count();
        let candidates = &self.best[..self.best.len().min(WIDEST >> halvings)];
        let total_weight: f64 = candidates.iter().map(|candidate| candidate.seconds.recip()).sum();
        let mut left = total_weight * rng.below(1000) as f64 / 1000.0;
        for candidate in candidates {
            left -= candidate.seconds.recip();
            if left < 0.0 {
                return Some(candidate.clone());
            }
        }
        None
    }

    /// The place of the scenario that this one must beat: its family's in its niche, or else the
    /// last of a full niche.
    fn rival(&self, found: &Costed<S>) -> Option<usize> {
        let mut places =
            (0..self.best.len()).filter(|&place| self.best[place].niche == found.niche);
        let relative = places.clone().find(|&place| self.best[place].family == found.family);
        relative.or_else(|| places.nth(FAMILIES_PER_NICHE - 1))
    }

    pub fn is_record(&self, found: &Costed<S>) -> bool {
        self.rival(found).is_none_or(|place| found.cost > self.best[place].cost * self.margin)
    }

    /// Keeps a record. A scenario that is about as costly as its family's best takes that one's
    /// place, which lets the climb cross a plateau. It inherits the cost to beat, so that many
    /// small losses do not add up.
    pub fn offer(&mut self, found: Costed<S>) {
        let rival = self.rival(&found);
        if self.is_record(&found) {
            if let Some(place) = rival {
                self.best.remove(place);
            }
            let place = self.best.partition_point(|held| held.cost >= found.cost);
            self.best.insert(place, found);
        } else if let Some(held) = rival.map(|place| &mut self.best[place])
            && held.family == found.family
            && found.cost * self.margin >= held.cost
        {
            held.scenario = found.scenario;
        }
    }
}

/// The costliest scenario of each of the costliest groups.
pub(super) struct Leaders<S> {
    /// Each with its group, the costliest first.
    held: Vec<(u64, Costed<S>)>,
    capacity: usize,
    pub offered: usize,
}

impl<S: Clone> Leaders<S> {
    pub fn new(capacity: usize) -> Self {
        Self { held: Vec::new(), capacity, offered: 0 }
    }

    pub fn offer(&mut self, group: u64, found: &Costed<S>) {
        self.offered += 1;
        let place = self.held.partition_point(|(_, held)| held.cost >= found.cost);
        let is_outdone = self.held[..place].iter().any(|(other, _)| *other == group);
        if place < self.capacity && !is_outdone {
            self.held.retain(|(other, _)| *other != group);
            self.held.insert(place, (group, found.clone()));
            self.held.truncate(self.capacity);
        }
    }

    pub fn take(&mut self) -> Vec<Costed<S>> {
        self.held.drain(..).map(|(_, leader)| leader).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::depth_of;
    use crate::api::{Registered, Solver};
    use crate::harness::stress::exchange::judge_input;
    use crate::input::Input;
    use crate::mari::puzzle::Mari;
    use crate::maze::puzzle::Mazes;
    use crate::puzzle::{Request, Size, StressTest};
    use crate::traffic::puzzle::Traffic;

    /// The depth that a survey and a climb reach, and the greatest among as many random scenarios.
    /// What it finds must be valid.
    fn depths<P: StressTest + Registered>(
        size: Size,
        most: usize,
        steps: u64,
        seed: u64,
    ) -> [f64; 2] {
        let request = Request { seed, sizes: vec![(size, most..=most)], ..Request::default() };
        let costed = |scenario: P::Scenario, family| {
            let depth = depth_of::<P>(&scenario);
            Costed {
                scenario,
                cost: depth.unwrap_or(0) as f64,
                seconds: 1.0,
                niche: Niche::of(depth),
                family,
            }
        };
        let random: Vec<_> = (0..steps).filter_map(|index| P::nth(&request, index)).collect();
        let mut climb = Climb::new(1.0);
        let surveyed = steps / 4;
        for (family, scenario) in random.iter().enumerate().take(surveyed as usize) {
            climb.offer(costed(scenario.clone(), family));
        }
        let rng = &mut Rng::new(seed, u64::MAX);
        let left = steps - surveyed;
        for step in 0..left {
            let parent = climb.parent(step as f64 / left as f64, rng).unwrap();
            let child = (0..100).find_map(|_| {
                P::mutated(&parent.scenario, &request, rng)
                    .filter(|child| P::has_sizes(&request, child))
            });
            if let Some(child) = child {
                climb.offer(costed(child, parent.family));
            }
        }
        for found in &climb.best {
            let input =
                Input::from_bytes("found", judge_input::<P>(std::slice::from_ref(&found.scenario)));
            let solver = Solver::new().on_warning(|finding| panic!("{finding}"));
            solver.open(input).unwrap().validate(None).unwrap();
        }
        [
            climb.best[0].cost,
            random.into_iter().map(|scenario| costed(scenario, 0).cost).fold(0.0, f64::max),
        ]
    }

    #[test]
    fn climbing_beats_chance_and_stays_within_the_statement() {
        for seed in 1..=3 {
            let [climbed, drawn] = depths::<Traffic>(Size::Vehicles, 10, 6_000, seed);
            assert!(climbed > drawn, "{climbed} moves against {drawn}");
            let [climbed, drawn] = depths::<Mazes>(Size::Paths, 60, 3_000, seed);
            assert!(climbed > drawn, "{climbed} paths against {drawn}");
        }
        assert_eq!(depths::<Mari>(Size::Instructions, 4, 100, 1)[0], 4.0);
    }

    #[test]
    fn a_cheap_start_on_a_high_hill_overtakes_many_on_a_low_one() {
        // The places from 100 are deep, and level ground. Below them each step up doubles the cost.
        let costed = |place: usize, family| {
            let cost = if place >= 100 { 100.0 } else { f64::from(1 << place.min(12)) };
            Costed {
                scenario: place,
                cost,
                seconds: cost,
                family,
                niche: Niche::of(Some(if place >= 100 { 30 } else { 1 })),
            }
        };
        let mut climb = Climb::new(1.0);
        for place in (100..140).chain([0]) {
            climb.offer(costed(place, place));
        }
        let rng = &mut Rng::new(1, 0);
        for step in 0..100 {
            let parent = climb.parent(f64::from(step) / 100.0, rng).unwrap();
            climb.offer(costed(parent.scenario + rng.below(2), parent.family));
        }
        assert!(climb.best[0].cost > 200.0);
    }

    #[test]
    fn each_group_has_one_leader() {
        let mut leaders = Leaders::new(2);
        for (group, cost) in [(1, 5.0), (1, 9.0), (2, 3.0), (1, 8.0), (3, 4.0), (2, 1.0)] {
            leaders.offer(
                group,
                &Costed { scenario: group, cost, seconds: 1.0, niche: Niche::of(None), family: 0 },
            );
        }
        let kept: Vec<_> =
            leaders.take().iter().map(|leader| (leader.scenario, leader.cost)).collect();
        assert_eq!(kept, [(1, 9.0), (3, 4.0)]);
    }

    #[test]
    fn noise_within_the_margin_neither_raises_nor_lowers_the_cost_to_beat() {
        let mut climb = Climb::new(1.03);
        for (scenario, cost) in [('a', 100.0), ('b', 102.0), ('c', 98.0), ('d', 96.0)] {
            climb.offer(Costed { scenario, cost, seconds: 1.0, niche: Niche::of(None), family: 0 });
        }
        assert_eq!((climb.best[0].scenario, climb.best[0].cost), ('c', 100.0));
    }
}
