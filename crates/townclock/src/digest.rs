//! Hashes of explicit bytes, which are the same with every compiler and on every CPU.
//!
//! [`of_value`] is XXH3, and hashes content. The rest are chains of SplitMix64's finaliser. Those are our own
//! because no crate computes them and their values are fixed: the dice of every released game and the
//! checksums in every released save come from them.

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::sync::Arc;

use twox_hash::XxHash3_64;

/// Mixes every bit of `value` into every bit of the result (SplitMix64's finaliser).
pub(crate) const fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// Hashes a name for the dice, or a save for its checksum. Each step is reversible, so one changed word always
/// changes the result.
pub(crate) fn of_bytes(bytes: &[u8]) -> u64 {
    mix_bytes(0, bytes)
}

/// Returns the salt of a `chance`, from the kind and the id of its owner and its number within that owner.
pub(crate) fn chance_salt((kind, id): (&str, &str), number: u32) -> u64 {
    [kind.as_bytes(), &[0xff], id.as_bytes(), &[0xff], &number.to_le_bytes()].into_iter().fold(0, mix_bytes)
}

/// Mixes the length into `state`, and then each little-endian word. The last word is padded with zeros.
fn mix_bytes(state: u64, bytes: &[u8]) -> u64 {
    bytes.chunks(8).fold(mix(state ^ bytes.len() as u64), |state, chunk| {
        let mut word = [0; 8];
        word[..chunk.len()].copy_from_slice(chunk);
        mix(state ^ u64::from_le_bytes(word))
    })
}

/// Returns the XXH3 hash of the bytes that a value writes.
pub(crate) fn of_value(value: &impl StableHash) -> u64 {
    let mut hasher = StableHasher { xxh3: XxHash3_64::new(), pending: Vec::new() };
    value.stable_hash(&mut hasher);
    hasher.flush();
    hasher.xxh3.finish()
}

/// Like [`std::hash::Hash`], but its bytes do not depend on the compiler or the CPU. [`stable_hash!`] implements it.
///
/// Numbers are little-endian. A text or a list follows its length, and an enum's fields follow its tag.
pub(crate) trait StableHash {
    fn stable_hash(&self, hasher: &mut StableHasher);
}

pub(crate) struct StableHasher {
    xxh3: XxHash3_64,
    /// Small writes gather here, since XXH3 is fastest on long runs of bytes.
    pending: Vec<u8>,
}

impl StableHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= 16 << 10 {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.xxh3.write(&self.pending);
        self.pending.clear();
    }
}

/// Implements [`StableHash`] from a list of a type's fields, or of its variants with a tag for each.
///
/// The list becomes an exhaustive pattern, so a field or a variant that is missing from it is a compile error.
/// Fields after `except` are left out of the hash.
macro_rules! stable_hash {
    (enum $type:ty { $($tag:literal $variant:ident $(($($item:ident),+))? $({ $($field:ident),+ })?),+ $(,)? }) => {
        $crate::digest::stable_hash!($type, |value, hasher| match value {
            $(Self::$variant $(($($item),+))? $({ $($field),+ })? => {
                u8::stable_hash(&$tag, hasher);
                $($($item.stable_hash(hasher);)+)?
                $($($field.stable_hash(hasher);)+)?
            })+
        });
    };
    ($type:ident($inner:ident)) => {
        $crate::digest::stable_hash!($type, |value, hasher| {
            let Self($inner) = value;
            $inner.stable_hash(hasher);
        });
    };
    ($type:ident { $($field:ident),+ $(,)? } $(except { $($skipped:ident),+ })?) => {
        $crate::digest::stable_hash!($type, |value, hasher| {
            let Self { $($field,)+ $($($skipped: _,)+)? } = value;
            $($field.stable_hash(hasher);)+
        });
    };
    ($type:ty, |$value:ident, $hasher:ident| $body:expr) => {
        const _: () = {
            use $crate::digest::{StableHash, StableHasher};
            impl StableHash for $type {
                #[inline]
                fn stable_hash(&self, $hasher: &mut StableHasher) {
                    let $value = self;
                    $body
                }
            }
        };
    };
}
pub(crate) use stable_hash;

stable_hash!(u8, |number, hasher| hasher.write(&[*number]));
stable_hash!(u32, |number, hasher| hasher.write(&number.to_le_bytes()));
stable_hash!([i32; 2], |pair, hasher| hasher.write(pair.map(i32::to_le_bytes).as_flattened()));
stable_hash!(u64, |number, hasher| hasher.write(&number.to_le_bytes()));
stable_hash!(i64, |number, hasher| hasher.write(&number.to_le_bytes()));
stable_hash!(usize, |length, hasher| (*length as u64).stable_hash(hasher));
stable_hash!(bool, |flag, hasher| u8::from(*flag).stable_hash(hasher));
stable_hash!(str, |text, hasher| {
    text.len().stable_hash(hasher);
    hasher.write(text.as_bytes());
});

/// A container writes the same bytes as what it holds.
macro_rules! hash_as_contents {
    ($($container:ty $(: ?$sized:ident)?),+) => {$(
        impl<T: StableHash $(+ ?$sized)?> StableHash for $container {
            fn stable_hash(&self, hasher: &mut StableHasher) {
                (**self).stable_hash(hasher);
            }
        }
    )+};
}
hash_as_contents!(&T: ?Sized, Box<T>: ?Sized, Arc<T>: ?Sized, Vec<T>);

impl<T: StableHash> StableHash for [T] {
    fn stable_hash(&self, hasher: &mut StableHasher) {
        self.len().stable_hash(hasher);
        self.iter().for_each(|item| item.stable_hash(hasher));
    }
}

impl<K: StableHash, V: StableHash> StableHash for BTreeMap<K, V> {
    fn stable_hash(&self, hasher: &mut StableHasher) {
        self.len().stable_hash(hasher);
        self.iter().for_each(|entry| entry.stable_hash(hasher));
    }
}

impl<T: StableHash> StableHash for Option<T> {
    fn stable_hash(&self, hasher: &mut StableHasher) {
        self.is_some().stable_hash(hasher);
        if let Some(value) = self {
            value.stable_hash(hasher);
        }
    }
}

impl<A: StableHash, B: StableHash> StableHash for (A, B) {
    fn stable_hash(&self, hasher: &mut StableHasher) {
        self.0.stable_hash(hasher);
        self.1.stable_hash(hasher);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Content;

    /// If this fails, the change alters the dice of existing games or refuses their saves.
    #[test]
    fn the_hashes_behind_dice_and_checksums_keep_their_values() {
        assert_eq!(mix(0), 0xe220_a839_7b1d_cdaf);
        assert_eq!(of_bytes("mira's café".as_bytes()), 0x81c8_394f_7f9d_913f);
        assert_eq!(chance_salt(("schedule", "mira/usual"), 1), 0x55b4_169b_9a5f_636e);
        assert_eq!(chance_salt(("beat", ""), 258), 0xb4b8_6ba5_8921_c9ee);
    }

    #[test]
    fn a_value_hashes_as_xxh3_of_its_documented_bytes() {
        let bytes = b"\x02\0\0\0\0\0\0\0ab\x02\0\0\0\0\0\0\0\x01\x02\x01\0\0\0";
        assert_eq!(of_value(&("ab", vec![Some(258_u32), None])), XxHash3_64::oneshot(bytes));
        let long = vec![7_u8; 50_000];
        assert_eq!(of_value(&long), XxHash3_64::oneshot(&[&50_000_u64.to_le_bytes()[..], &long].concat()));
    }

    /// A new field of content changes these. Saves made before it then load as into changed content.
    #[test]
    fn the_hash_of_a_town_is_the_same_everywhere() {
        let towns = [
            include_str!("../tests/fixtures/format-1/town.json"),
            include_str!("../tests/fixtures/format-2/town.json"),
        ];
        let hashes = towns.map(|town| format!("{:016x}", Content::from_json(town).unwrap().digest()));
        assert_eq!(hashes, ["24dc36935bc1ec94", "ce4af1b0ce47b2b0"]);
    }
}
