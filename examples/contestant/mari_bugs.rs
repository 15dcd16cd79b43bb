//! The ways in which the M.A.R.I. entry can break a rule.

macro_rules! bugs {
    ($($bug:ident $name:literal $catches:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Bug {
            None,
            $($bug,)*
        }

        /// Each bug, the name of its trap, and what that trap catches.
        pub const BUGS: &[(Bug, &str, &str)] = &[$((Bug::$bug, $name, $catches)),*];
    };
}

bugs! {
    AppendOnly "append-only" "instructions that are only ever added at the end",
    UsesAll "uses-all" "a solution that must use every instruction",
    MergesCopies "merges-copies" "an instruction that is listed twice and used once",
    NeverPreloaded "never-preloaded" "a first instruction that is not put in the set",
    AlwaysPreloaded "always-preloaded" "a leading space that is lost",
    PreloadedRuns "preloaded-runs" "a first instruction that runs before the first turn",
    PositionResets "position-resets" "a robot that starts each set from its first square",
    DirectionResets "direction-resets" "a robot that starts each set in its first direction",
    WallStops "wall-stops" "a robot that survives hitting a wall",
    EdgeStops "edge-stops" "a robot that survives hitting the room's edge",
    EdgeWraps "edge-wraps" "a robot that leaves one row and enters the next",
    P2Jumps "p2-jumps" "a p2 that ignores the square that it passes",
    WinsOnCrossing "wins-on-crossing" "a win on reaching the exit in the middle of a set",
    ExitBlocks "exit-blocks" "a robot that may not cross the exit",
    OneExit "one-exit" "a second exit that does not count",
    ZlNeverSwaps "zl-never-swaps" "a zl that always turns left",
    ZrNeverSwaps "zr-never-swaps" "a zr that always turns right",
    SwapsOnce "swaps-once" "a zl or zr that does not swap back",
    PhaseShared "phase-shared" "copies of zl or zr that share one phase",
    PrintsPhase "prints-phase" "a zl or zr that is printed under its swapped name",
    BkIgnored "bk-ignored" "instructions that run behind a bk",
    BkOnlyLast "bk-only-last" "a bk that must be last",
    BkDropsRest "bk-drops-rest" "instructions behind a bk that are not printed",

    NopAnywhere "nop-anywhere" "a nop that need not be last",
    NopEndsPlay "nop-ends-play" "no turn after a nop",
    X2Ignored "x2-ignored" "an x2 that doubles nothing",
    X2DoublesRest "x2-doubles-rest" "an x2 that doubles more than one instruction",
    X2Last "x2-last" "an x2 that may stand last",
    KeyNotNeeded "key-not-needed" "a win without the key",
    KeyOnPassing "key-on-passing" "a key that p2 picks up in passing",
    KeyAtSetEnd "key-at-set-end" "a key that is picked up only at the end of a set",
    KeyResets "key-resets" "a key that is dropped between sets",
    KeyUsedUp "key-used-up" "a key that uk uses up",
    ExitWithoutKey "exit-without-key" "a robot that may not rest on the exit before it has the key",
    DoorOpen "door-open" "a door that the robot walks through",
    DoorStops "door-stops" "a robot that survives hitting the door",
    DoorResets "door-resets" "a door that slides back between sets",
    DoorSlidesOnce "door-slides-once" "a door that never slides back",
    DoorVanishes "door-vanishes" "a door that uk removes",
    DoorSpares "door-spares" "a door that may land on the robot",
    RailBlocks "rail-blocks" "a rail that cannot be walked on",
    UkNeedsNoKey "uk-needs-no-key" "a uk that works without the key",
    UkWaits "uk-waits" "a uk without the key that does no harm",
    GearIsWall "gear-is-wall" "a gear that cannot be pushed",
    GearLost "gear-lost" "a gear that vanishes when it is pushed",
    GearsReset "gears-reset" "gears that move back between sets",
    GearStops "gear-stops" "a robot that survives pushing a blocked gear",
    GearOnWall "gear-on-wall" "a gear that is pushed into a wall",
    GearOffEdge "gear-off-edge" "a gear that is pushed out of the room",
    GearOnGear "gear-on-gear" "a gear that is pushed on to another",
    GearOnExit "gear-on-exit" "a gear that is pushed on to an exit",
    GearOnKey "gear-on-key" "a gear that is pushed on to the key",
    GearOnRail "gear-on-rail" "a gear that is pushed on to the rail",
    GearOnDoor "gear-on-door" "a gear that is pushed on to the door",
    GearOnOldDoor "gear-on-old-door" "a gear that is pushed on to the square that the door has left",
    KeySquareBlocks "key-square-blocks" "a gear that cannot be pushed on to the square where the key lay",
    StartBlocks "start-blocks" "a gear that cannot be pushed on to the robot's first square",
}
