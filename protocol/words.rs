//! Enums that scripts and Godot write as words. C numbers the variants from 1, so add new ones at the end.

/// Who decides what an NPC does. For each minute, the first source here that covers it wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[closed]
enum Source {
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

/// What an entity is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum State {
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

/// Where an entity is, as far as the game should show.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Presence<'a> {
    /// An observer covers it.
    Puppet(Coordinates<'a>),
    /// In an overworld with no puppet: a dot on the map.
    Distant(Coordinates<'a>),
    /// In an interior with no puppet: a place and an activity, but no dot.
    Inside(&'a str),
    /// In no world: absent, or in an inventory.
    Absent,
}

/// The way that an NPC looks, as seen from above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Facing {
    /// Towards lower y, or lower z in three dimensions.
    Up,
    /// Towards higher y, or higher z in three dimensions.
    Down,
    /// Towards lower x.
    Left,
    /// Towards higher x.
    Right,
}

/// The three points of a block at which hooks fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    /// She sets off.
    Start,
    /// She arrives.
    Arrive,
    /// The block stops being in force.
    End,
}

/// What a load did about one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[c_text]
enum LoadNoteKind {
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
