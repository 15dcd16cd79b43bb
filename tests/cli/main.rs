//! Tests of the real binary, each in a scratch folder of its own.

#![cfg(unix)]

mod boards;
mod class;
mod compare;
mod corpora;
mod docs;
mod faults;
mod forms;
mod generate;
mod grade;
mod judging;
mod limits;
mod long_runs;
mod misreads;
mod moves;
mod outputs;
mod shards;
mod show;
mod solve;
mod stress;
mod support;
