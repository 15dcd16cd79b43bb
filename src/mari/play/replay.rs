//! Plays a list of sets in a room, up to the first illegal one. That takes no solving.

use super::game::RoomInPlay;
use super::trace::gaps_that_make;
use crate::mari::op::Op;
use crate::mari::solve::reference::{Game, Square};

/// What a list of sets has done in a room.
pub(super) struct PlayedSets {
    /// The room at the start, and after each legal set.
    states: Vec<RoomInPlay>,
    /// The set that is illegal, if it could be read.
    illegal_set: Option<Vec<Op>>,
    /// Why the set after the legal ones is illegal.
    pub illegality: Option<String>,
}

/// A game after a set, and the squares that the robot stood on during it.
pub(super) struct Scene {
    pub game: Game,
    pub route: Vec<Square>,
}

impl Scene {
    /// The game as one turn leaves it, or as it stands when an instruction fails.
    fn of_turn(before: &Game, gap: usize, op: Op) -> (Self, bool) {
        let mut game = before.clone();
        let mut route = vec![before.robot];
        let is_legal = game.play_turn(gap, op, |square| route.push(square)).is_ok();
        (Self { game, route }, is_legal)
    }
}

impl RoomInPlay {
    /// A set that could not be read is given as the end of a sentence that starts with that set.
    pub(super) fn play_sets(
        self,
        sets: impl IntoIterator<Item = Result<Vec<Op>, String>>,
    ) -> PlayedSets {
        let mut played = PlayedSets { states: vec![self], illegal_set: None, illegality: None };
        for set in sets {
            match set.clone().and_then(|set| played.reached().after(&set)) {
                Ok(state) => played.states.push(state),
                Err(reason) => {
                    played.illegality = Some(format!("set {}{reason}", played.states.len()));
                    played.illegal_set = set.ok();
                    break;
                }
            }
        }
        played
    }
}

impl PlayedSets {
    pub fn legal_sets(&self) -> usize {
        self.states.len() - 1
    }

    /// The room after the legal sets.
    pub fn reached(&self) -> &RoomInPlay {
        &self.states[self.legal_sets()]
    }

    /// Why the sets do not win, unless they do.
    pub fn fault(&self) -> Option<String> {
        if self.illegality.is_some() || self.reached().is_solved() {
            return self.illegality.clone();
        }
        let is_on_exit = self.reached().now().is_on_exit();
        let place =
            if is_on_exit { "on an exit, but without the key" } else { "short of the exit" };
        Some(format!("set {}, the last, leaves the robot {place}", self.legal_sets()))
    }

    /// A scene for each legal set.
    pub fn scenes(&self) -> Vec<Scene> {
        // Twins make the same sets stand for several games, so one of them is traced back from the
        // end.
        let mut game = self.reached().now();
        let mut scenes = Vec::new();
        for state in self.states[..self.legal_sets()].iter().rev() {
            let set = game.set();
            let leads_here = |before: &Game| {
                let turns = gaps_that_make(before.set(), &set)
                    .map(|gap| Scene::of_turn(before, gap, set[gap]));
                turns
                    .filter(|(scene, is_legal)| *is_legal && scene.game == *game)
                    .map(|(scene, _)| scene)
                    .next()
            };
            let (before, scene) = state
                .games()
                .iter()
                .find_map(|before| Some((before, leads_here(before)?)))
                .expect("each game comes from one of those before it");
            scenes.push(scene);
            game = before;
        }
        scenes.reverse();
        scenes
    }

    /// The scene in which an instruction of the illegal set fails, if that set could be started.
    pub fn crash(&self) -> Option<Scene> {
        let set = self.illegal_set.as_ref()?;
        let before = self.reached().now();
        let gap = gaps_that_make(before.set(), set).next()?;
        (!before.is_won()).then(|| Scene::of_turn(before, gap, set[gap]).0)
    }
}
