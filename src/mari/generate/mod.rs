//! Generates rooms. A seed pins all of this.

mod draft;
mod profiles;
