//! Turns the path to a goal node into slides.
//!
//! It walks back from the goal. During each searched slide, a crossing vehicle stands at the point
//! of its interval that is nearest to where it is needed next. So it moves only where the search
//! has paid for it.

use super::node::{Interval, Member, Node};
use super::space::Space;
use crate::traffic::solve::large::model::Plan;
use crate::traffic::vehicle::Slide;

/// A plan that grows from its end.
struct Backward(Plan);

impl Backward {
    fn prepend(&mut self, member: &Member, from: u8, to: u8) {
        let vehicle = usize::from(member.slider);
        let later =
            self.0.pop_if(|later| later.vehicle == vehicle).map_or(0, |later| later.distance);
        let distance = later + isize::from(to) - isize::from(from);
        if distance != 0 {
            self.0.push(Slide { vehicle, distance });
        }
    }

    /// Takes the crossing vehicles from one arrangement to another. Those that go forward go from
    /// the front, and the others from the back, so none is in another's way. The own car goes last.
    fn prepend_crossing(&mut self, members: &[Member], from: &[u8], to: &[u8]) {
        let mut moved: Vec<_> =
            (0..members.len()).filter(|&index| from[index] != to[index]).collect();
        moved.sort_by_key(|&index| {
            if to[index] > from[index] { index as isize } else { -1 - index as isize }
        });
        for index in moved {
            self.prepend(&members[index], from[index], to[index]);
        }
    }
}

pub(super) fn plan_to<const N: usize>(goal: u32, nodes: &[Node<N>], space: &Space) -> Plan {
    let nearest_in = |node: &Node<N>, arrangement: &[u8]| -> Vec<u8> {
        let nearest = |(index, &position): (usize, &u8)| {
            let Interval { low, high } = node.interval(index);
            position.clamp(low, high)
        };
        arrangement.iter().enumerate().map(nearest).collect()
    };
    let mut plan = Backward(Vec::new());
    let mut number = goal as usize;
    let starts: Vec<_> = space.crossing.iter().map(|member| member.start).collect();
    let mut arrangement = nearest_in(&nodes[number], &starts);
    if let Some(own) = space.crossing.iter().position(|member| member.slider == 0) {
        let member = &space.crossing[own];
        arrangement[own] = nodes[number].interval(own).high;
        plan.prepend(member, arrangement[own], member.high);
    }
    loop {
        let node = &nodes[number];
        let earlier = nearest_in(node, &arrangement);
        plan.prepend_crossing(&space.crossing, &earlier, &arrangement);
        arrangement = earlier;
        if number == 0 {
            plan.0.reverse();
            return plan.0;
        }
        number = node.arrival.parent as usize;
        let vehicle = usize::from(node.arrival.vehicle);
        plan.prepend(
            &space.searched[vehicle],
            nodes[number].position(vehicle),
            node.position(vehicle),
        );
    }
}
