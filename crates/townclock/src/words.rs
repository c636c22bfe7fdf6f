// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.

//! The enums that scripts write as words.

/// Who decides what an NPC does. For each minute, the first source here that covers it wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    /// Story beats.
    Story,
    /// The game's quests.
    Quest,
    /// Festivals and market days.
    Calendar,
    /// Her job.
    Work,
    /// Her ordinary life.
    Routine,
}

impl Source {
    /// All of them, in order.
    #[allow(dead_code, reason = "not every enum is read from text")]
    pub const ALL: [Self; 5] = [Self::Story, Self::Quest, Self::Calendar, Self::Work, Self::Routine];

    /// The word for it in files and scripts, such as `story`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Story => "story",
            Self::Quest => "quest",
            Self::Calendar => "calendar",
            Self::Work => "work",
            Self::Routine => "routine",
        }
    }
}

/// What an entity is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum State {
    /// On her way, or between two stops of a stroll or a patrol.
    Walking,
    /// At her block's place.
    Performing,
    /// Standing with nothing to do: in a gap, or with no spot.
    Idle,
    /// Handed to the game.
    Interrupted,
    /// With no way to her block's place.
    Blocked,
    /// In no world.
    Absent,
    /// On her way, but standing until a portal opens or departs.
    Waiting,
}

impl State {
    /// All of them, in order.
    #[allow(dead_code, reason = "not every enum is read from text")]
    pub(crate) const ALL: [Self; 7] = [
        Self::Walking,
        Self::Performing,
        Self::Idle,
        Self::Interrupted,
        Self::Blocked,
        Self::Absent,
        Self::Waiting,
    ];

    /// The word for it in files and scripts, such as `walking`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walking => "walking",
            Self::Performing => "performing",
            Self::Idle => "idle",
            Self::Interrupted => "interrupted",
            Self::Blocked => "blocked",
            Self::Absent => "absent",
            Self::Waiting => "waiting",
        }
    }
}

/// The way that an NPC looks, as seen from above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Facing {
    /// Towards lower y, or lower z in three dimensions.
    Up,
    /// Towards higher y, or higher z in three dimensions.
    Down,
    /// Towards lower x.
    Left,
    /// Towards higher x.
    Right,
}

impl Facing {
    /// All of them, in order.
    #[allow(dead_code, reason = "not every enum is read from text")]
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The word for it in files and scripts, such as `up`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

/// The three points of a block at which hooks fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Phase {
    /// She sets off.
    Start,
    /// She arrives.
    Arrive,
    /// The block stops being in force.
    End,
}

impl Phase {
    /// All of them, in order.
    #[allow(dead_code, reason = "not every enum is read from text")]
    pub(crate) const ALL: [Self; 3] = [Self::Start, Self::Arrive, Self::End];

    /// The word for it in files and scripts, such as `start`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Arrive => "arrive",
            Self::End => "end",
        }
    }
}

/// What a load did about one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum LoadNoteKind {
    /// The content has it and the save does not. It starts as authored.
    Added,
    /// The save has it and the content does not. Later saves carry it along, in case it comes back.
    Carried,
    /// The saved value no longer makes sense, and was dropped or reset.
    Dropped,
    /// The map has changed and moved an NPC, or the calendar has changed and moved the clock or the date.
    Moved,
    /// The rest of her day no longer fitted, and was compiled anew.
    Replanned,
}

impl LoadNoteKind {
    /// All of them, in order.
    #[allow(dead_code, reason = "not every enum is read from text")]
    pub(crate) const ALL: [Self; 5] =
        [Self::Added, Self::Carried, Self::Dropped, Self::Moved, Self::Replanned];

    /// The word for it in files and scripts, such as `added`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Carried => "carried",
            Self::Dropped => "dropped",
            Self::Moved => "moved",
            Self::Replanned => "replanned",
        }
    }
}
