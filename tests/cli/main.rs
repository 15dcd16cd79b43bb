//! Tests of the real binary, each in a scratch folder of its own.

#![cfg(unix)]

mod archives;
mod boards;
mod class;
mod compare;
mod corpora;
mod docs;
mod faults;
mod folders;
mod forms;
mod generate;
mod grade;
mod judging;
mod limits;
mod long_runs;
mod misreads;
mod moves;
mod optimising;
mod outputs;
mod own_inputs;
mod shards;
mod show;
mod solve;
mod stress;
mod study;
mod submissions;
mod support;
mod verdicts;
