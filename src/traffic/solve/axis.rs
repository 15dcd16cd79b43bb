//! The choice that both lane searches make.

/// The axis whose vehicles a lane search moves. Those of the other axis are priced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Axis {
    #[default]
    Horizontal,
    Vertical,
}
