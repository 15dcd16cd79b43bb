//! The plan search: it adds a slide only where something forces it, and orders two slides only where they would collide.
//!
//! On a wide board most vehicles never matter, and the moves that do can come in many orders. A search of states pays for both.
//! This one searches [partial plans](partial), as partial-order planners do. The root has one slide, which takes the own car to the
//! edge. A node has a [flaw](flaws), and a child for each way in which a true solution can deal with that flaw. A node with no flaw
//! is a solution. Iterative deepening on [a lower bound](estimate) finds the cheapest.
//!
//! It needs about ten nodes for a random 16×16 board. It does badly on tight and deep boards, and proves few trapped.

mod estimate;
mod flaws;
mod layout;
mod partial;
mod round;
mod search;
mod threats;

pub(super) use search::PlanSearch;
