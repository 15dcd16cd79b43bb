//! The rules of moving, square by square, with no shortcut that a solver shares.

use super::board::{Position, Square};
use super::vehicle::{Move, Slide};
use crate::error::Error;
use crate::text::quoted;

impl Position {
    /// Every legal move. If the way out is clear, one of them takes the own car wholly off the board.
    pub fn moves(&self) -> Vec<Move> {
        self.slides().into_iter().map(|slide| self.spell(slide)).collect()
    }

    /// The board after a move, or [`Error::Invalid`] with the reason that the move is illegal.
    pub fn play(&self, step: Move) -> Result<Self, Error> {
        let mut after = self.clone();
        let slide = self.slide_of(step.name.as_bytes(), step.distance as isize, step.is_horizontal);
        slide.and_then(|slide| after.apply(slide)).map_err(Error::Invalid)?;
        Ok(after)
    }

    pub(crate) fn spell(&self, slide: Slide) -> Move {
        Move::new(self.vehicles[slide.vehicle].name, slide.distance as i32)
    }

    /// The slide that a written move stands for. `is_horizontal` is the axis of the direction that it names, if any.
    pub(crate) fn slide_of(
        &self,
        name: &[u8],
        distance: isize,
        is_horizontal: Option<bool>,
    ) -> Result<Slide, String> {
        let vehicle = self.find(name)?;
        if is_horizontal.is_some_and(|named| named != self.vehicles[vehicle].is_horizontal) {
            let ways = if self.vehicles[vehicle].is_horizontal { "left and right" } else { "up and down" };
            return Err(format!("{} moves only {ways}", quoted(name)));
        }
        Ok(Slide { vehicle, distance })
    }

    /// The index of the vehicle with this name. Where no vehicle has the name exactly, its case may differ, and a letter may
    /// be repeated as the drawing repeats it.
    pub(super) fn find(&self, name: &[u8]) -> Result<usize, String> {
        let only = |name: &[u8], is_match: fn(&[u8], &[u8]) -> bool| {
            let mut matches =
                (0..self.vehicles.len()).filter(|&it| is_match(self.vehicles[it].name.as_bytes(), name));
            matches.next().filter(|_| matches.next().is_none())
        };
        let in_any_case = |name| only(name, <[u8]>::eq).or_else(|| only(name, <[u8]>::eq_ignore_ascii_case));
        let is_repeated = name.len() > 1 && name.iter().all(|&letter| letter == name[0]);
        let index = in_any_case(name).or_else(|| is_repeated.then(|| in_any_case(&name[..1]))?);
        index.ok_or_else(|| format!("the board has no vehicle {}", quoted(name)))
    }

    /// The square that a vehicle enters on this step of a slide, unless that is past the edge.
    fn entered(&self, index: usize, step: isize) -> Option<(usize, usize)> {
        let vehicle = &self.vehicles[index];
        let front = vehicle.position() + if step > 0 { vehicle.length - 1 } else { 0 };
        let place = front.checked_add_signed(step).filter(|&place| place < self.lane_length(vehicle))?;
        Some(vehicle.square_at(place))
    }

    fn leads_out(&self, index: usize, sign: isize) -> bool {
        index == 0 && self.has_exit_in_line() && sign == self.exit.sign()
    }

    pub(crate) fn slides(&self) -> Vec<Slide> {
        if self.has_left() {
            let rest = (self.own_car().length - self.arrival.unwrap_or(0)) as isize;
            return (rest > 0)
                .then_some(Slide { vehicle: 0, distance: self.exit.sign() * rest })
                .into_iter()
                .collect();
        }
        let grid = self.grid();
        let mut slides = Vec::new();
        for vehicle in 0..self.vehicles.len() {
            for sign in [-1, 1] {
                let is_free = |&step: &isize| {
                    self.entered(vehicle, sign * step)
                        .is_some_and(|(row, column)| grid[row][column] == Square::Empty)
                };
                let room = (1..).take_while(is_free).count();
                let off = (self.leads_out(vehicle, sign) && room == self.distance_to_exit())
                    .then_some(room + self.own_car().length);
                slides.extend(
                    (1..=room).chain(off).map(|squares| Slide { vehicle, distance: sign * squares as isize }),
                );
            }
        }
        slides
    }

    /// Makes a move and returns the squares driven up to the edge, or says why the move is illegal.
    pub(crate) fn apply(&mut self, Slide { vehicle: index, distance }: Slide) -> Result<usize, String> {
        let vehicle = self.vehicles[index];
        let sign = distance.signum();
        if self.has_left() && (self.arrival == Some(self.own_car().length) || !self.leads_out(index, sign)) {
            return Err("the own car has left already".into());
        }
        let grid = self.grid();
        let most = if self.leads_out(index, sign) { self.distance_to_exit() } else { usize::MAX };
        let driven = distance.unsigned_abs().min(most);
        for step in 1..=driven {
            let Some((row, column)) = self.entered(index, sign * step as isize) else {
                return Err(format!("`{}` would cross the edge", vehicle.name));
            };
            let obstacle = match grid[row][column] {
                Square::Empty => continue,
                Square::Wall => "a wall".into(),
                Square::Vehicle(other) => format!("`{}`", self.vehicles[usize::from(other)].name),
            };
            return Err(format!(
                "`{}` would hit {obstacle} in row {}, column {}",
                vehicle.name,
                row + 1,
                column + 1
            ));
        }
        self.vehicles[index] = vehicle.at(vehicle.position().wrapping_add_signed(sign * driven as isize));
        if self.leads_out(index, sign) && self.is_at_exit() {
            let past_edge = self.arrival.unwrap_or(0) + distance.unsigned_abs() - driven;
            self.arrival = Some(past_edge.min(vehicle.length));
        }
        Ok(driven)
    }
}
