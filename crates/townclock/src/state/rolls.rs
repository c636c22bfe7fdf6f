//! Loaded dice: how the proof tries each roll, and how its examples come out the same again.

use std::collections::BTreeMap;

use super::Duty;
use crate::text::{Json, Name};
use crate::time::{DAY_MINUTES, Moment};

pub(crate) const EARLIEST: u32 = 1;
pub(crate) const LATEST: u32 = 2;
/// The outcome that moves a start by no minutes. Those near it move it by their difference.
const UNMOVED: i64 = 2 * DAY_MINUTES as i64;

/// Something that dice decide on one day.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Roll {
    /// Which of a block's `of` locations she takes. `earlier` is for a block that began before today.
    Choice { npc: Name, block: Name, of: u32, earlier: bool },
    /// 0 leaves a block's start, [`EARLIEST`] and [`LATEST`] move it as far as it goes, and [`Roll::shift`]
    /// less far.
    Jitter { npc: Name, block: Name },
    /// 1 is lucky. The town rolls under the empty name.
    Chance { roller: Name, salt: u64 },
}

/// How one day's dice fall. What is left out comes out 0, and nobody wanders.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rolls(pub BTreeMap<Roll, u32>);

impl Roll {
    pub fn choice(npc: &Name, duty: &Duty, now: Moment) -> Self {
        let (block, earlier) = (duty.block(), duty.day < now.day());
        Self::Choice { npc: npc.clone(), block: block.id.clone(), of: block.at.len() as u32, earlier }
    }

    /// The outcome of jitter that moves a start by so many minutes.
    pub fn shift(minutes: i64) -> u32 {
        (UNMOVED + minutes.clamp(-i64::from(DAY_MINUTES), DAY_MINUTES.into())) as u32
    }
}

impl Rolls {
    pub fn get(&self, roll: &Roll) -> u32 {
        self.0.get(roll).copied().unwrap_or(0)
    }

    /// The minutes, from `low` to `high`, by which a start moves.
    pub fn jitter(&self, npc: &Name, block: &Name, low: i64, high: i64) -> i64 {
        match self.get(&Roll::Jitter { npc: npc.clone(), block: block.clone() }) {
            EARLIEST => low,
            LATEST => high,
            0 => 0.max(low).min(high),
            shift => (i64::from(shift) - UNMOVED).max(low).min(high),
        }
    }
}

/// Rolls as JSON.
impl Roll {
    /// With how it came out, as an example lists it.
    pub fn json(&self, outcome: u32) -> Json {
        match self {
            Self::Choice { npc, block, of, earlier } => Json::object([
                ("npc", npc.into()),
                (if *earlier { "earlier_block" } else { "block" }, block.into()),
                ("choice", (outcome + 1).into()),
                ("of", (*of).into()),
            ]),
            Self::Jitter { npc, block } => {
                let how_far = match outcome {
                    EARLIEST => "earliest".into(),
                    LATEST => "latest".into(),
                    shift => (i64::from(shift) - UNMOVED).into(),
                };
                Json::object([("npc", npc.into()), ("block", block.into()), ("jitter", how_far)])
            }
            Self::Chance { roller, salt } => Json::object(
                [("npc", roller.into()), ("lucky", format!("{salt:016x}").into())]
                    .into_iter()
                    .skip(roller.is_empty().into()),
            ),
        }
    }

    pub fn from_json(json: &Json) -> Option<(Self, u32)> {
        let name = |key| json.get(key)?.as_name().cloned();
        let number = |key| u32::try_from(json.get(key)?.as_integer()?).ok();
        if let Some(salt) = name("lucky") {
            let salt = u64::from_str_radix(&salt, 16).ok()?;
            return Some((Self::Chance { roller: name("npc").unwrap_or_default(), salt }, 1));
        }
        let npc = name("npc")?;
        if let Some(how_far) = json.get("jitter") {
            let outcome = match how_far.as_str() {
                Some("earliest") => EARLIEST,
                Some("latest") => LATEST,
                _ => Self::shift(how_far.as_integer()?.try_into().ok()?),
            };
            return Some((Self::Jitter { npc, block: name("block")? }, outcome));
        }
        let (block, earlier) = (name("block").or(name("earlier_block"))?, name("block").is_none());
        let (of, choice) = (number("of")?, number("choice")?.checked_sub(1)?);
        (choice < of).then_some((Self::Choice { npc, block, of, earlier }, choice))
    }
}
