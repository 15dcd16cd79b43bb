//! What the reports of all jobs share.

pub(super) mod table;
