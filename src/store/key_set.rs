//! The keys that a file has looked up, as they are stored.
//!
//! They are hashes, and so do not compress. But they are sorted, so their highest bytes only rise,
//! and take about a bit each (Elias and Fano's code). First come the three low bytes of each key.
//! Then come bits, of which the `n`th key sets the one at `n` plus its highest byte.

use crate::extract::Key;

const HIGH_VALUES: usize = 256;

/// The keys must be sorted. None give no bytes.
pub fn encode(keys: &[Key]) -> Vec<u8> {
    assert!(keys.is_sorted());
    if keys.is_empty() {
        return Vec::new();
    }
    let mut stored = vec![0; 3 * keys.len() + (keys.len() + HIGH_VALUES).div_ceil(8)];
    let (lows, bits) = stored.split_at_mut(3 * keys.len());
    for (index, (key, low)) in keys.iter().zip(lows.as_chunks_mut().0).enumerate() {
        let [high, rest @ ..] = key.0.to_be_bytes();
        *low = rest;
        let bit = index + usize::from(high);
        bits[bit / 8] |= 1 << (bit % 8);
    }
    stored
}

pub fn decode(stored: &[u8]) -> impl Iterator<Item = Key> {
    // Each takes 25 bits.
    let count = stored.len().saturating_sub(HIGH_VALUES / 8) * 8 / 25;
    let (lows, bits) = stored.split_at(3 * count);
    let mut words = bits.chunks(8).map(|bytes| {
        let mut word = [0; 8];
        word[..bytes.len()].copy_from_slice(bytes);
        u64::from_le_bytes(word)
    });
    let (mut word, mut end) = (0, 0);
    let lows = lows.as_chunks().0.iter().enumerate();
    lows.map_while(move |(index, &[a, b, c])| {
        while word == 0 {
            (word, end) = (words.next()?, end + 64);
        }
        let bit = end - 64 + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(Key(u32::from_be_bytes([(bit - index) as u8, a, b, c])))
    })
}

/// Whether it holds any of the sorted keys.
pub fn meets(stored: &[u8], keys: &[Key]) -> bool {
    decode(stored).any(|key| keys.binary_search(&key).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_back_every_key() {
        for count in (0..300).chain([5000]) {
            let spread = (0..count).map(|number: u32| number.wrapping_mul(0x9e37_79b1));
            let ends = (0..count).map(|number| if number % 2 == 0 { number } else { !number });
            for numbers in [Vec::from_iter(spread), Vec::from_iter(ends)] {
                let mut keys = Vec::from_iter(numbers.into_iter().map(Key));
                keys.sort_unstable();
                assert_eq!(Vec::from_iter(decode(&encode(&keys))), keys);
            }
        }
    }
}
