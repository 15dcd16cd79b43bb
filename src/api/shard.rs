//! A part of an input or of a corpus, for one of several machines.

use std::ops::Range;

/// One of `count` contiguous parts, numbered from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let parts = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        parts
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected I/N, with I from 1 to N")
    }

    pub fn is_last(self) -> bool {
        self.index == self.count
    }

    /// This shard's part of `0..total`.
    pub fn of(self, total: u64) -> Range<u64> {
        let border =
            |index: u64| (u128::from(total) * u128::from(index) / u128::from(self.count)) as u64;
        border(self.index - 1)..border(self.index)
    }
}
