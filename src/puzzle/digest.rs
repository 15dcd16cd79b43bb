//! The digest in the names that users store. Its bits are spread evenly, and it is the same in
//! every release.

/// Each byte goes through the finaliser of SplitMix64.
#[inline(always)]
fn absorb(hash: u64, byte: u8) -> u64 {
    let hash = hash.wrapping_add(0x9E37_79B9_7F4A_7C15);
    // The shift would drop the byte, so it need not wait for it.
    let hash = (hash ^ u64::from(byte) ^ (hash >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let hash = (hash ^ (hash >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    hash ^ (hash >> 31)
}

fn absorb_all(hash: u64, bytes: &[u8]) -> u64 {
    bytes.iter().copied().fold(hash, absorb)
}

pub(crate) fn stable_digest(bytes: &[u8]) -> u64 {
    absorb_all(0, bytes)
}

/// The [`stable_digest`] of each text. A byte waits for the one before it, so texts of like length
/// are taken side by side.
pub(crate) fn stable_digests(texts: &[&[u8]]) -> Vec<u64> {
    const SIDE_BY_SIDE: usize = 4;
    let mut by_length: Vec<_> = (0..texts.len()).collect();
    by_length.sort_unstable_by_key(|&index| texts[index].len());
    let (shortest, groups) = by_length.as_rchunks::<SIDE_BY_SIDE>();

    let mut digests = vec![0; texts.len()];
    for &index in shortest {
        digests[index] = stable_digest(texts[index]);
    }
    for group in groups {
        let shared_length = texts[group[0]].len();
        let heads = group.map(|index| &texts[index][..shared_length]);
        let mut hashes = [0; SIDE_BY_SIDE];
        for at in 0..shared_length {
            for (hash, head) in hashes.iter_mut().zip(heads) {
                *hash = absorb(*hash, head[at]);
            }
        }
        for (&index, hash) in group.iter().zip(hashes) {
            digests[index] = absorb_all(hash, &texts[index][shared_length..]);
        }
    }
    digests
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_have_the_same_digests_together_as_alone() {
        let bytes: Vec<u8> = (0..=255).collect();
        for count in 0..14 {
            let texts: Vec<_> =
                (0..count).map(|index| &bytes[index..][..index * 37 % 11 * 9]).collect();
            let alone: Vec<_> = texts.iter().map(|text| stable_digest(text)).collect();
            assert_eq!(stable_digests(&texts), alone);
        }
    }
}
