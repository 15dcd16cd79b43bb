//! Climbs toward the scenarios of the highest cost, whatever measures that.

use crate::puzzle::Rng;

/// The most scenarios that are climbed from. Several keep the search from one low hill.
const KEPT: usize = 8;
/// A cost must be this many times another to count as higher than it, beyond the noise.
const MARGIN: f64 = 1.03;

#[derive(Clone)]
pub(crate) struct Costed<S> {
    pub scenario: S,
    pub cost: f64,
    /// The number of the starting scenario that it comes from.
    pub family: usize,
}

/// The costliest scenario of each of the best families, the costliest first.
pub(super) struct Climb<S> {
    pub best: Vec<Costed<S>>,
}

impl<S: Clone> Climb<S> {
    pub fn new() -> Self {
        Self { best: Vec::new() }
    }

    /// A scenario to change. As `progress` goes from 0 to 1, the choice narrows to the very best.
    pub fn parent(&self, progress: f64, rng: &mut Rng) -> Option<Costed<S>> {
        let candidates = (KEPT as f64 * (1.0 - progress).powi(2)).ceil() as usize;
        self.best.get(rng.below(candidates.clamp(1, KEPT).min(self.best.len()))).cloned()
    }

    /// Whether a cost would be a record of its family, and so must be measured again before it is believed.
    pub fn is_record(&self, family: usize, cost: f64) -> bool {
        let rival = self.best.iter().find(|it| it.family == family).or(self.best.get(KEPT - 1));
        rival.is_none_or(|rival| cost > rival.cost * MARGIN)
    }

    /// Keeps a record. A scenario that is about as costly as its family's best takes that one's place, which lets the climb cross
    /// level ground. It inherits the cost to beat, so that many small losses do not add up.
    pub fn offer(&mut self, found: Costed<S>) {
        if self.is_record(found.family, found.cost) {
            self.best.retain(|it| it.family != found.family);
            self.best.insert(self.best.partition_point(|it| it.cost >= found.cost), found);
            self.best.truncate(KEPT);
        } else if let Some(held) =
            self.best.iter_mut().find(|it| it.family == found.family && found.cost * MARGIN >= it.cost)
        {
            held.scenario = found.scenario;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::{Registered, Solver};
    use crate::harness::stress::exchange::batch_text;
    use crate::mari::puzzle::Mari;
    use crate::maze::puzzle::Mazes;
    use crate::parallel::Budget;
    use crate::puzzle::{Request, Size, StressTest};
    use crate::traffic::puzzle::Traffic;

    /// The depth that a climb reaches, and the greatest among as many random scenarios. What it finds must be valid.
    fn depths<P: StressTest + Registered>(size: Size, most: usize, steps: u64) -> [f64; 2] {
        let request = Request { seed: 1, sizes: vec![(size, most..=most)], ..Request::default() };
        let depth = |scenario: &P::Scenario| {
            Budget::unlimited(|budget| P::depth(&mut scenario.clone(), budget)).unwrap_or(0) as f64
        };
        let random: Vec<_> = (0..steps).filter_map(|index| P::nth(&request, index)).collect();
        let mut climb = Climb::new();
        for (family, scenario) in random.iter().enumerate().take(20) {
            climb.offer(Costed { scenario: scenario.clone(), cost: depth(scenario), family });
        }
        let rng = &mut Rng::new(2, 0);
        for step in 0..steps {
            let parent = climb.parent(step as f64 / steps as f64, rng).unwrap();
            let child = (0..100).find_map(|_| {
                P::mutated(&parent.scenario, &request, rng).filter(|it| P::has_sizes(&request, it))
            });
            child.into_iter().for_each(|scenario| {
                climb.offer(Costed { cost: depth(&scenario), scenario, ..parent.clone() });
            });
        }
        for found in &climb.best {
            let input = crate::input::Input::from_bytes(
                "found",
                batch_text::<P>(std::slice::from_ref(&found.scenario)).input,
            );
            let solver = Solver::new().on_warning(|finding| panic!("{finding}"));
            solver.open(input).unwrap().validate(None).unwrap();
        }
        [climb.best[0].cost, random.iter().map(depth).fold(0.0, f64::max)]
    }

    #[test]
    fn climbing_beats_chance_and_stays_within_the_statement() {
        let [climbed, drawn] = depths::<Traffic>(Size::Vehicles, 10, 6_000);
        assert!(climbed > drawn, "{climbed} moves against {drawn}");
        let [climbed, drawn] = depths::<Mazes>(Size::Paths, 60, 3_000);
        assert!(climbed > drawn, "{climbed} paths against {drawn}");
        assert_eq!(depths::<Mari>(Size::Instructions, 4, 100)[0], 4.0);
    }

    #[test]
    fn noise_within_the_margin_neither_raises_nor_lowers_the_cost_to_beat() {
        let mut climb = Climb::new();
        for (scenario, cost) in [('a', 100.0), ('b', 102.0), ('c', 98.0), ('d', 96.0)] {
            climb.offer(Costed { scenario, cost, family: 0 });
        }
        assert_eq!((climb.best[0].scenario, climb.best[0].cost), ('c', 100.0));
    }
}
