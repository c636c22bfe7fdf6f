//! Seeded variety. There is no generator to advance: a roll is a hash of what it is about.

use crate::digest::{mix, of_bytes};

/// Changes whenever the same seed would give other rolls. Saves record it.
pub(crate) const DICE_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    pub fn of_npc(seed: u64, id: &str) -> Self {
        Self::new(seed).name(id)
    }

    /// Derives dice that are independent for each number.
    pub fn number(self, number: impl Into<u64>) -> Self {
        Self(mix(self.0 ^ mix(number.into())))
    }

    /// Derives dice that are independent for each name.
    pub fn name(self, name: &str) -> Self {
        self.number(of_bytes(name.as_bytes()))
    }

    pub fn roll(self) -> u64 {
        self.0
    }

    /// A number from 0 up to but not including `limit`.
    pub fn below(self, limit: u64) -> u64 {
        ((u128::from(self.0) * u128::from(limit)) >> 64) as u64
    }

    /// A number from `low` to `high`, both included.
    pub fn between(self, low: i64, high: i64) -> i64 {
        low + self.below(high.abs_diff(low) + 1) as i64
    }
}

#[cfg(test)]
mod tests {
    use super::Dice;

    #[test]
    fn rolls_are_spread_evenly_over_days() {
        let mut counts = [0; 5];
        for day in 0..5_000_u32 {
            counts[(Dice::new(7).name("mira").number(day).between(-2, 2) + 2) as usize] += 1;
        }
        assert!(counts.iter().all(|count| (900..1_100).contains(count)), "{counts:?}");
    }
}
