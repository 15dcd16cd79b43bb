//! Any bytes must give one result, with no panic, whether they are read whole or cut into small chunks.
#![no_main]

use throughway::internals::with_chunks;
use throughway::{Error, Input, Solver};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [options, text @ ..] = data else { return };
    // Long lists of instructions are slow, not wrong.
    if text
        .split(|&byte| byte == b'\n')
        .any(|line| line.iter().filter(|byte| b"pPtTzZ".contains(byte)).count() > 6)
    {
        return;
    }
    let [whole, cut] = [1 << 20, 1 + usize::from(options >> 2)].map(|bytes| {
        let solver =
            with_chunks(Solver::new().threads(1).keep_going(options & 1 == 1), bytes, options & 2 == 2);
        let (mut output, mut said) = (Vec::new(), Vec::new());
        let ending = solver
            .solve_reporting(Input::from_bytes("in", text), &mut output, |it| said.push(it.to_string()));
        assert!(!matches!(ending, Err(Error::Worker(_))));
        (output, said, ending.map(|summary| summary.scenarios()).map_err(|error| error.to_string()))
    });
    assert_eq!(whole, cut);
});
