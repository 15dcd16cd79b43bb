//! What the reports of all jobs share.

pub(super) mod excerpt;
pub(super) mod table;
