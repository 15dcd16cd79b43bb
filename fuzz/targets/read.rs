//! Any bytes must give one result, with no panic, whether they are read whole or cut into small
//! chunks.
#![no_main]

use throughway::internals::with_chunks;
use throughway::{Error, Input, Solver};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [options, opening, text @ ..] = data else { return };
    // Long lists of instructions are slow, not wrong.
    if text
        .split(|&byte| byte == b'\n')
        .any(|line| line.iter().filter(|byte| b"pPtTzZ".contains(byte)).count() > 6)
    {
        return;
    }
    // Prefixes help the fuzzer into the formats of larger boards, which a word or a line of numbers
    // opens.
    let openings: [&[u8]; 5] = [
        b"",
        b"car,orientation,col,row,length,size,exit\n",
        b"4 4\n1\n",
        b"Jam\n4\n0 0 h 2\n",
        b"xx.....\n.......\n",
    ];
    let text = &[openings.get(usize::from(*opening)).unwrap_or(&openings[0]), text].concat()[..];
    let [whole, cut] = [1 << 20, 1 + usize::from(options >> 2)].map(|bytes| {
        let solver = with_chunks(
            Solver::new().threads(1).keep_going(options & 1 == 1),
            bytes,
            options & 2 == 2,
        );
        let (sender, received) = std::sync::mpsc::channel();
        let mut output = Vec::new();
        let solver = solver.on_warning(move |message| sender.send(message.to_string()).unwrap());
        let ending = solver.solve(Input::from_bytes("in", text), &mut output);
        let said: Vec<_> = received.try_iter().collect();
        assert!(!matches!(ending, Err(Error::Worker(_))));
        (output, said, ending.map(|summary| summary.scenarios()).map_err(|error| error.to_string()))
    });
    assert_eq!(whole, cut);
});
