//! Dice with fixed outcomes. The proof tries each outcome with them, and its examples list them so as to play the
//! same again.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::content::{Value, ValueKind};
use crate::space::{Point, UNIT};
use crate::state::{BlockInstance, FixedDice};
use crate::text::{Json, Name};
use crate::time::{DAY_MINUTES, Moment};

pub(crate) const EARLIEST: u32 = 1;
pub(crate) const LATEST: u32 = 2;
/// The jitter outcome for a shift of no minutes. Any other shift is stored as its sum with this.
const UNMOVED: i64 = 2 * DAY_MINUTES as i64;

/// A day, as seen from the one that is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum RelativeDay {
    /// It stands for any earlier day too.
    Yesterday = -1,
    #[default]
    Today = 0,
    Tomorrow = 1,
}

/// Something that dice decide. A block's `day` is the one on which it starts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Roll {
    /// Which of a block's `of` locations she takes.
    Choice { npc: Name, block: Name, of: u32, day: RelativeDay },
    /// How far a block's start moves. Outcome 0 leaves it, [`EARLIEST`] and [`LATEST`] move it as far as it can go,
    /// and [`Roll::shift`] gives the outcomes between.
    Jitter { npc: Name, block: Name, day: RelativeDay },
    /// Whether a `chance` holds, which is outcome 1. The town rolls under the empty name.
    Chance { roller: Name, salt: u64, day: RelativeDay },
    /// The one stroll that a wanderer takes today. The outcome is when she sets off, in milliseconds since dawn, and is
    /// never 0.
    Stroll { npc: Name, block: Name, to: Point },
}

/// The outcomes of one day's rolls. A roll that is not listed has outcome 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Rolls(pub BTreeMap<Roll, u32>);

impl RelativeDay {
    const NAMES: [(Self, &str); 2] = [(Self::Yesterday, "yesterday"), (Self::Tomorrow, "tomorrow")];

    /// Returns this day as seen from the next, or `None` if it is then too long ago to matter.
    pub fn a_day_later(self) -> Option<Self> {
        match self {
            Self::Yesterday => None,
            Self::Today => Some(Self::Yesterday),
            Self::Tomorrow => Some(Self::Today),
        }
    }

    pub fn of(day: i64, now: Moment) -> Self {
        match day.cmp(&now.day().into()) {
            Ordering::Less => Self::Yesterday,
            Ordering::Equal => Self::Today,
            Ordering::Greater => Self::Tomorrow,
        }
    }
}

impl Roll {
    pub fn choice(npc: &Name, instance: &BlockInstance, now: Moment) -> Self {
        let (block, day) = (instance.block(), RelativeDay::of(instance.start.day().into(), now));
        Self::Choice { npc: npc.clone(), block: block.id.clone(), of: block.at.len() as u32, day }
    }

    pub fn day(&self) -> RelativeDay {
        match self {
            Self::Choice { day, .. } | Self::Jitter { day, .. } | Self::Chance { day, .. } => *day,
            Self::Stroll { .. } => RelativeDay::Today,
        }
    }

    /// The same roll, seen from another day.
    pub fn on(mut self, other: RelativeDay) -> Self {
        if let Self::Choice { day, .. } | Self::Jitter { day, .. } | Self::Chance { day, .. } = &mut self {
            *day = other;
        }
        self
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
}

impl FixedDice for Rolls {
    fn is_lucky(&self, now: Moment, day: i64, roller: &str, odds: u32, salt: u64) -> bool {
        let day = RelativeDay::of(day, now);
        i64::from(odds) >= UNIT
            || odds > 0 && self.get(&Roll::Chance { roller: roller.into(), salt, day }) == 1
    }

    fn choice(&self, now: Moment, npc: &Name, instance: &BlockInstance) -> usize {
        self.get(&Roll::choice(npc, instance, now)) as usize
    }

    fn jitter(&self, now: Moment, day: u32, npc: &Name, block: &Name, range: RangeInclusive<i64>) -> i64 {
        let ((low, high), day) = (range.into_inner(), RelativeDay::of(day.into(), now));
        match self.get(&Roll::Jitter { npc: npc.clone(), block: block.clone(), day }) {
            EARLIEST => low,
            LATEST => high,
            0 => 0.max(low).min(high),
            shift => (i64::from(shift) - UNMOVED).max(low).min(high),
        }
    }

    fn stroll(&self, now: Moment, npc: &Name, block: &Name) -> Option<(Point, Moment)> {
        self.0.iter().find_map(|(roll, &leaves)| match roll {
            Roll::Stroll { npc: who, block: within, to } if (who, within) == (npc, block) => {
                Some((*to, Moment::start_of_day(now.day()).plus_millis(leaves.into())))
            }
            _ => None,
        })
    }
}

/// Rolls as JSON.
impl Roll {
    /// Writes the roll and its outcome as an example lists them.
    pub fn json(&self, outcome: u32) -> Json {
        let mut json = match self {
            Self::Choice { npc, block, of, .. } => Json::object([
                ("npc", npc.into()),
                ("block", block.into()),
                ("choice", (outcome + 1).into()),
                ("of", (*of).into()),
            ]),
            Self::Jitter { npc, block, .. } => {
                let how_far = match outcome {
                    EARLIEST => "earliest".into(),
                    LATEST => "latest".into(),
                    shift => (i64::from(shift) - UNMOVED).into(),
                };
                Json::object([("npc", npc.into()), ("block", block.into()), ("jitter", how_far)])
            }
            Self::Stroll { npc, block, to } => {
                let axes = [to.x, to.y, to.z].map(|axis| Json::from(&Value(ValueKind::Number(axis))));
                Json::object([
                    ("npc", npc.into()),
                    ("block", block.into()),
                    ("stroll", axes.into_iter().take(if to.z == 0 { 2 } else { 3 }).collect()),
                    ("leaves_ms", outcome.into()),
                ])
            }
            Self::Chance { roller, salt, .. } => Json::object(
                [("npc", roller.into()), ("lucky", format!("{salt:016x}").into())]
                    .into_iter()
                    .skip(roller.is_empty().into()),
            ),
        };
        if let Some((_, name)) = RelativeDay::NAMES.into_iter().find(|(day, _)| *day == self.day()) {
            json.push("day", name);
        }
        json
    }

    pub fn from_json(json: &Json) -> Option<(Self, u32)> {
        let name = |key| json.get(key)?.as_name().cloned();
        let number = |key| u32::try_from(json.get(key)?.as_integer()?).ok();
        let day = match name("day") {
            Some(given) => RelativeDay::NAMES.into_iter().find(|(_, name)| **name == *given)?.0,
            None => RelativeDay::Today,
        };
        if let Some(salt) = name("lucky") {
            let salt = u64::from_str_radix(&salt, 16).ok()?;
            return Some((Self::Chance { roller: name("npc").unwrap_or_default(), salt, day }, 1));
        }
        let (npc, block) = (name("npc")?, name("block")?);
        if let Some(axes) = json.get("stroll") {
            let axes = axes.as_list()?.iter().map(Json::as_millionths).collect::<Option<Vec<_>>>()?;
            let to = match axes[..] {
                [x, y] => Point { x, y, z: 0 },
                [x, y, z] => Point { x, y, z },
                _ => return None,
            };
            return Some((Self::Stroll { npc, block, to: to.clamped() }, number("leaves_ms")?));
        }
        if let Some(how_far) = json.get("jitter") {
            let outcome = match how_far.as_str() {
                Some("earliest") => EARLIEST,
                Some("latest") => LATEST,
                _ => Self::shift(how_far.as_integer()?.try_into().ok()?),
            };
            return Some((Self::Jitter { npc, block, day }, outcome));
        }

        let (of, choice) = (number("of")?, number("choice")?.checked_sub(1)?);
        (choice < of).then_some((Self::Choice { npc, block, of, day }, choice))
    }
}
