//! Changes to a save's records that keep them sound CBOR, so that they reach the code behind the decoder.

use std::ops::Range;

use fastrand::Rng;

const EDGES: [u64; 10] = [
    0,
    1,
    1_440,
    86_400_000,
    86_399_999_999_999,
    i32::MAX as u64,
    u32::MAX as u64,
    i64::MAX as u64 - 1,
    i64::MAX as u64,
    u64::MAX,
];
const TEXT: u8 = 3;
const LIST: u8 = 4;
const MAP: u8 = 5;
const NULL: u8 = 0xf6;

#[derive(Clone)]
struct Item {
    major: u8,
    /// Its value, or its length.
    number: u64,
    depth: usize,
    bytes: Range<usize>,
}

/// Changes a number, or puts another item of the same kind in an item's place, or leaves one out.
pub fn mutate(records: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut items = Vec::new();
    walk(records, 0, 0, &mut items)?;
    let item = rng.choice(&items)?;
    let new = match (item.major, rng.u8(..8)) {
        (0 | 1, 0..=2) => number(item.major, item.number.wrapping_add_signed(rng.i64(-3..=3))),
        (0 | 1, 3..=5) => number(u8::from(rng.u8(..4) == 0), rng.choice(EDGES)?),
        (_, 7) => vec![NULL],
        _ => {
            let is_like = |other: &&Item| {
                (other.major == item.major || records[item.bytes.start] == NULL)
                    && (other.major <= TEXT || other.depth == item.depth)
            };
            let like: Vec<&Item> = items.iter().filter(is_like).collect();
            records[rng.choice(like)?.bytes.clone()].to_vec()
        }
    };
    Some([&records[..item.bytes.start], &new, &records[item.bytes.end..]].concat())
}

fn number(major: u8, value: u64) -> Vec<u8> {
    [&[major << 5 | 27][..], &value.to_be_bytes()].concat()
}

/// Lists the item at `start` and all within it, and gives its end.
fn walk(bytes: &[u8], start: usize, depth: usize, items: &mut Vec<Item>) -> Option<usize> {
    let first = *bytes.get(start).filter(|_| depth < 32)?;
    let (major, short) = (first >> 5, first & 31);
    let mut end = start + 1 + if short < 24 { 0 } else { 1 << (short - 24) };
    let long = bytes.get(start + 1..end)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
    let number = if short < 24 { short.into() } else { long };
    match major {
        2 | TEXT => end = end.checked_add(number.try_into().ok()?).filter(|&end| end <= bytes.len())?,
        LIST | MAP => {
            for _ in 0..number.checked_mul(if major == MAP { 2 } else { 1 })? {
                end = walk(bytes, end, depth + 1, items)?;
            }
        }
        _ => {}
    }
    items.push(Item { major, number, depth, bytes: start..end });
    Some(end)
}
