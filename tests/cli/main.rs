//! Tests of the real binary, each in a scratch folder of its own.

#![cfg(unix)]

mod compare;
mod docs;
mod faults;
mod forms;
mod generate;
mod judging;
mod long_runs;
mod shards;
mod show;
mod solve;
mod stress;
mod support;
