//! The rules of moving, square by square, with no shortcut that a solver shares.

use crate::error::Error;
use crate::text::quoted;
use crate::traffic::board::{MAX_SIDE, Position, Square};
use crate::traffic::vehicle::{Move, Slide};

impl Position {
    /// Every legal move. If the way out is clear, one of them takes the own car wholly off the
    /// board.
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

    /// The slide that a written move stands for. `is_horizontal` is the axis of the direction that
    /// it names, if any.
    pub(crate) fn slide_of(
        &self,
        name: &[u8],
        distance: isize,
        is_horizontal: Option<bool>,
    ) -> Result<Slide, String> {
        let vehicle = self
            .index_of(name)
            .ok_or_else(|| format!("the board has no vehicle {}", quoted(name)))?;
        if is_horizontal.is_some_and(|named| named != self.vehicles[vehicle].is_horizontal) {
            let ways =
                if self.vehicles[vehicle].is_horizontal { "left and right" } else { "up and down" };
            return Err(format!("{} moves only {ways}", quoted(name)));
        }
        Ok(Slide { vehicle, distance })
    }

    /// The index of the vehicle with this name. Where no vehicle has the name exactly, its case may
    /// differ, and a letter may be repeated as the drawing repeats it.
    pub(super) fn index_of(&self, name: &[u8]) -> Option<usize> {
        let only = |name: &[u8], is_match: fn(&[u8], &[u8]) -> bool| {
            let mut matches = (0..self.vehicles.len())
                .filter(|&index| is_match(self.vehicles[index].name.as_bytes(), name));
            let first = matches.next();
            if matches.next().is_none() { first } else { None }
        };
        let in_any_case =
            |name| only(name, <[u8]>::eq).or_else(|| only(name, <[u8]>::eq_ignore_ascii_case));
        let is_repeated = name.len() > 1 && name.iter().all(|&letter| letter == name[0]);
        match in_any_case(name) {
            None if is_repeated => in_any_case(&name[..1]),
            found => found,
        }
    }

    /// The square that a vehicle enters on this step of a slide, unless that is past the edge.
    fn entered(&self, index: usize, step: isize) -> Option<(usize, usize)> {
        let vehicle = &self.vehicles[index];
        let front = vehicle.position() + if step > 0 { vehicle.length - 1 } else { 0 };
        let place =
            front.checked_add_signed(step).filter(|&place| place < self.lane_length(vehicle))?;
        Some(vehicle.square_at(place))
    }

    fn leads_out(&self, index: usize, sign: isize) -> bool {
        index == 0 && self.has_exit_in_line() && sign == self.exit.sign()
    }

    pub(crate) fn slides(&self) -> Vec<Slide> {
        if self.has_left() {
            let rest = (self.own_car().length - self.arrival.unwrap_or(0)) as isize;
            if rest == 0 {
                return Vec::new();
            }
            return vec![Slide { vehicle: 0, distance: self.exit.sign() * rest }];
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
                    (1..=room)
                        .chain(off)
                        .map(|squares| Slide { vehicle, distance: sign * squares as isize }),
                );
            }
        }
        slides
    }

    /// Whether these slides are legal, and the last brings the own car to its exit's edge. It
    /// checks every solution that a solver gives, so it copies no board.
    pub(crate) fn is_solved_by(&self, slides: &[Slide]) -> bool {
        let mut is_taken = [[false; MAX_SIDE]; MAX_SIDE];
        let mut positions = [0; MAX_SIDE * MAX_SIDE / 2];
        for &(row, column) in &self.walls {
            is_taken[row][column] = true;
        }
        for (vehicle, position) in self.vehicles.iter().zip(&mut positions) {
            *position = vehicle.position() as u8;
            vehicle.squares().for_each(|(row, column)| is_taken[row][column] = true);
        }
        for &Slide { vehicle: index, distance } in slides {
            let vehicle = &self.vehicles[index];
            for _ in 0..distance.abs() {
                let at = usize::from(positions[index]);
                let (left, entered) = if distance > 0 {
                    (at, at + vehicle.length)
                } else {
                    (at + vehicle.length - 1, at.wrapping_sub(1))
                };
                let (row, column) = vehicle.square_at(entered);
                if entered >= self.lane_length(vehicle)
                    || std::mem::replace(&mut is_taken[row][column], true)
                {
                    return false;
                }
                let (row, column) = vehicle.square_at(left);
                is_taken[row][column] = false;
                positions[index] = positions[index].wrapping_add_signed(distance.signum() as i8);
            }
        }
        let own = self.own_car();
        let edge =
            own.position().wrapping_add_signed(self.exit.sign() * self.distance_to_exit() as isize);
        self.has_exit_in_line()
            && usize::from(positions[0]) == edge
            && slides.last().is_none_or(|last| last.vehicle == 0)
    }

    /// Makes a move and returns the squares driven up to the edge, or says why the move is illegal.
    pub(crate) fn apply(
        &mut self,
        Slide { vehicle: index, distance }: Slide,
    ) -> Result<usize, String> {
        let vehicle = self.vehicles[index];
        let sign = distance.signum();
        if self.has_left()
            && (self.arrival == Some(self.own_car().length) || !self.leads_out(index, sign))
        {
            return Err("the own car has left already".into());
        }
        let most = if self.leads_out(index, sign) { self.distance_to_exit() } else { usize::MAX };
        let driven = distance.unsigned_abs().min(most);
        for step in 1..=driven {
            let Some((row, column)) = self.entered(index, sign * step as isize) else {
                return Err(format!("`{}` would cross the edge", vehicle.name));
            };
            let obstacle = match self.square(row, column) {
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
        self.vehicles[index] =
            vehicle.at(vehicle.position().wrapping_add_signed(sign * driven as isize));
        if self.leads_out(index, sign) && self.is_at_exit() {
            let past_edge = self.arrival.unwrap_or(0) + distance.unsigned_abs() - driven;
            self.arrival = Some(past_edge.min(vehicle.length));
        }
        Ok(driven)
    }
}
