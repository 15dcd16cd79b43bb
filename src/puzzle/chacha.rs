//! The ChaCha8 stream, sixteen blocks at a time.
//!
//! With a block in each vector lane, the rounds need no shuffles and the result no transposing.
//! That takes a fraction of the time of `rand_chacha`, which the test below holds it to.

use crate::sys::with_widest_vectors;

const BLOCKS: usize = 16;
const WORDS: usize = 16;

pub(super) struct ChaCha8 {
    /// The input of the next block: constants, key, counter and stream.
    input: [u32; WORDS],
    /// By word, and then by block.
    output: [u32; WORDS * BLOCKS],
    /// The next word's place in the output, in the order of the stream.
    place: usize,
}

impl ChaCha8 {
    /// The key is the seed, followed by zeros.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut input = [0; WORDS];
        input[..4]
            .copy_from_slice(&[*b"expa", *b"nd 3", *b"2-by", *b"te k"].map(u32::from_le_bytes));
        input[4..6].copy_from_slice(&halves(seed));
        input[14..].copy_from_slice(&halves(stream));
        let mut stream = Self { input, output: [0; _], place: 0 };
        stream.refill();
        stream
    }

    /// The next word, which is used up only if `is_taken`.
    #[inline(always)]
    pub fn next_if(&mut self, is_taken: bool) -> u32 {
        let word = self.output[usize::from((self.place as u8).rotate_left(4))];
        self.place += usize::from(is_taken);
        if self.place == self.output.len() {
            self.refill();
            self.place = 0;
        }
        word
    }

    #[cold]
    #[inline(never)]
    fn refill(&mut self) {
        let input = self.input;
        let output = &mut self.output;
        with_widest_vectors(
            #[inline(always)]
            move || fill(input, output),
        );
        let counter = (u64::from(input[13]) << 32) | u64::from(input[12]);
        self.input[12..14].copy_from_slice(&halves(counter + BLOCKS as u64));
    }
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

/// The compiler turns the loop over the blocks into vector code.
#[inline(always)]
fn fill(first_input: [u32; WORDS], output: &mut [u32; WORDS * BLOCKS]) {
    for block in 0..BLOCKS {
        let mut input = first_input;
        input[12] |= block as u32;
        let words = double_round(double_round(double_round(double_round(input))));
        for word in 0..WORDS {
            output[word * BLOCKS + block] = words[word].wrapping_add(input[word]);
        }
    }
}

#[inline(always)]
fn double_round(mut words: [u32; WORDS]) -> [u32; WORDS] {
    quarter_round(&mut words, [0, 4, 8, 12]);
    quarter_round(&mut words, [1, 5, 9, 13]);
    quarter_round(&mut words, [2, 6, 10, 14]);
    quarter_round(&mut words, [3, 7, 11, 15]);
    quarter_round(&mut words, [0, 5, 10, 15]);
    quarter_round(&mut words, [1, 6, 11, 12]);
    quarter_round(&mut words, [2, 7, 8, 13]);
    quarter_round(&mut words, [3, 4, 9, 14]);
    words
}

#[inline(always)]
fn quarter_round(words: &mut [u32; WORDS], [a, b, c, d]: [usize; 4]) {
    // A loop over these four steps would keep the compiler from using vectors.
    mix(words, [a, b, d], 16);
    mix(words, [c, d, b], 12);
    mix(words, [a, b, d], 8);
    mix(words, [c, d, b], 7);
}

#[inline(always)]
fn mix(words: &mut [u32; WORDS], [sum, term, mixed]: [usize; 3], turn: u32) {
    words[sum] = words[sum].wrapping_add(words[term]);
    words[mixed] = (words[mixed] ^ words[sum]).rotate_left(turn);
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_stream_is_that_of_rand_chacha() {
        crate::sys::with_each_instruction_set(compare_streams);
    }

    fn compare_streams() {
        // The last case starts just before the counter carries into its high word.
        for (seed, stream, block) in
            [(0, 0, 0), (1, 7, 0), (u64::MAX - 5, (3 << 40) | 9, 0), (5, 1, u32::MAX - 15)]
        {
            let mut key = [0; 32];
            key[..8].copy_from_slice(&u64::to_le_bytes(seed));
            let mut ours = ChaCha8::new(seed, stream);
            let mut theirs = ChaCha8Rng::from_seed(key);
            theirs.set_stream(stream);
            theirs.set_word_pos(16 * u128::from(block));
            ours.input[12] = block;
            ours.refill();
            (0..1000).for_each(|place| {
                assert_eq!(ours.next_if(true), theirs.next_u32(), "word {place} of seed {seed}");
            });
        }
    }
}
