//! The plan search: it adds a slide only where something forces it, and orders two slides only
//! where they would collide.
//!
//! On a wide board most vehicles never matter, and the moves that do can come in many orders. A
//! search of states pays for both. This one searches [partial plans](partial), as partial-order
//! planners do. The root has one slide, which takes the own car to the edge. A node has a
//! [flaw](flaws), and a child for each way in which a true solution can deal with that flaw. A node
//! with no flaw is a solution. Iterative deepening on [a lower bound](estimate) finds the cheapest.
//!
//! Here is one split. Positions count from 0, from the west or the north.
//!
//! ```text
//! . . . . . .      The root has one slide: x goes east, to position 4.
//! . . . a . .      Its flaw is `a`, which stands in that slide's way and has no slide.
//! x x . a . .
//! . . . . . .      first child:    a goes north to position 0, before x slides
//! . . b b . .      second child:   a goes south to position 3 or 4, before x slides
//! . . . . . .
//! ```
//!
//! Every solution takes `a` out of the row to one side, so the two children miss none. The first
//! child has no flaw, and is a solution of two moves. In the second, `b` stands in the way of the
//! new slide, so that child would be split in turn. It costs at least three moves.
//!
//! It needs about ten nodes for a random 16×16 board. It does badly on tight and deep boards, and
//! proves few trapped.

mod estimate;
mod flaws;
mod partial;
mod round;
mod search;
mod start;
mod threats;

pub(super) use search::PlanSearch;
