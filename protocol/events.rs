//! What a town reports, and the signals that Godot makes of it. C numbers the kinds from 1, so add new ones
//! at the end.

/// The kinds of event.
///
/// # In Rust
/// Any of them may gain fields, so match even `Despawn { .. }` with braces.
#[derive(Clone, Debug, PartialEq)]
#[c_layout = "time until position id name world block activity animation meta say group method message
    kind on source state facing has_visible visible catch_up dimensions | hold once other"]
enum EventKind {
    /// An observer now covers the entity: give it a puppet.
    Spawn(Box<Spawn>),
    /// The entity's puppet is no longer needed.
    Despawn,
    /// A block's or a beat's hook fired.
    Hook(HookEvent),
    /// The NPC set off for a block, arrived at it, or it ended.
    Block {
        /// Which of the three.
        on: Phase,
        /// The block's id.
        block: Arc<str>,
        /// The block's source.
        source: Source,
    },
    /// The NPC has no way to her block's place, and stays put until one opens.
    Blocked {
        /// The block's id.
        block: Arc<str>,
    },
    /// The NPC got no spot, and goes to the block's `else` or idles where she is.
    LostSeat {
        /// The block's id.
        block: Arc<str>,
    },
    /// A story beat fired.
    Story {
        /// The line of the beat's hook.
        say: Option<Arc<str>>,
    },
    /// A story beat stopped being active.
    StoryEnded,
    /// The clock brought story beats into a cycle, which is a fault in the content. Each of them
    /// fired once, and the town went on.
    #[no_signal]
    StoryCycle {
        /// Names the beats.
        message: String,
    },
    /// An override that had time left was pushed out of its slot by another.
    #[no_signal]
    OverrideReplaced {
        /// The slot.
        source: Source,
        /// When the old one would have ended, if ever.
        until: Option<Moment>,
    },
    /// An override's time ran out, or the NPC gave it up after an interruption.
    #[no_signal]
    OverrideExpired {
        /// The slot.
        source: Source,
    },
    /// A load or a restore has brought back a hold on the NPC. Whatever was to release it may be gone.
    Held {
        /// The hold's name.
        hold: Arc<str>,
    },
    /// A hold's minutes have run out, or [`end_transient_holds`] has ended it.
    HoldExpired {
        /// The hold's name.
        hold: Arc<str>,
    },
    /// After a load or a restore, no state call stands for a group that had one: put its nodes back as their
    /// scene has them. The event's id is that of whoever had made the call.
    GroupReset {
        /// The group.
        group: Arc<str>,
    },
    /// A game day has begun, in a town whose game has called [`report_days`], which a script cannot. It comes before the other
    /// events of its instant, and its id is the town's name.
    // The autoload has its own `day_changed`, which carries a date.
    #[no_signal]
    DayChanged,
    /// A patch has taken away the entity's world, and it is now outside that world's door. An NPC who has a puppet or is
    /// followed has it too when her own cell is built on, and she is put beside it.
    Displaced {
        /// The world that it was in.
        world: Arc<str>,
    },
    /// An escort who was beside her leader is now far from her: she is too slow, or has had to take another way.
    FellBehind {
        /// The other entity.
        other: Arc<str>,
    },
    /// Two puppets have come within the town's `meet_distance` of each other. A pair has one event, whose id is the NPC's if
    /// only one is an NPC, and otherwise the id that sorts first.
    Met {
        /// The other one's id.
        other: Arc<str>,
    },
    /// Two puppets that had met are now a quarter farther apart than `meet_distance`, or one is about to be despawned.
    Parted {
        /// The other one's id.
        other: Arc<str>,
    },
}

/// All that a game needs to draw an entity at once.
#[derive(Clone, Debug, PartialEq)]
struct Spawn {
    /// The entity's name, or else its id.
    name: Arc<str>,
    /// The world that it is in.
    world: Arc<str>,
    /// Where it is in that world, at the event's time.
    position: [f64; 3],
    /// How many numbers of `position` mean something: 2 on a grid, 3 in a network, either on a mesh, 0 with no geometry.
    dimensions: u8,
    /// What it is doing.
    state: State,
    /// Its block's activity.
    activity: Option<Arc<str>>,
    /// The way that it looks.
    facing: Option<Facing>,
    /// The animation that hooks have set.
    animation: Option<Arc<str>>,
    /// Whether hooks have left it visible.
    visible: bool,
    /// The game's own data about it, such as which scene to make.
    #[json]
    meta: Option<Arc<str>>,
}

/// What a hook asks of the game. A hook with several calls gives an event for each. A look that changes with no
/// hook, as when another source takes the NPC over, comes as one of these too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct HookEvent {
    /// Which of a block's hooks it is; none for a beat's, in catch-up, and for a look with no hook.
    on: Option<Phase>,
    /// The block's id, where there is an `on`.
    block: Option<Arc<str>>,
    /// The animation to play from now on. None leaves it as it is, and an empty name ends it.
    #[nullable]
    animation: Option<Arc<str>>,
    /// Whether the NPC is to be visible from now on.
    visible: Option<bool>,
    /// A line for the NPC to say.
    say: Option<Arc<str>>,
    /// The group to call `method` on.
    group: Option<Arc<str>>,
    /// The method to call on `group`.
    method: Option<Arc<str>>,
    /// The call was made earlier, and is repeated so that a fresh scene can catch up.
    catch_up: bool,
    /// The call is an effect, which is delivered exactly once. Any other is state, and may be repeated.
    #[sparse]
    once: bool,
}

// An argument is the event's field of the same name, or of the name in `key`.
trait Signals {
    /// An entity needs a puppet. A [TownclockLevel] of that world makes one.
    #[event = "spawn"]
    fn spawned(id: &str, world: &str);

    /// An entity's puppet is no longer needed.
    #[event = "despawn"]
    fn despawned(id: &str);

    /// An NPC with a puppet, or one that you follow, sets off for a block.
    #[event = "block"]
    #[when = r#"event.on == "start""#]
    fn block_started(#[key = "id"] npc: &str, block: &str);

    /// Such an NPC arrives at a block's place.
    #[event = "block"]
    #[when = r#"event.on == "arrive""#]
    fn block_arrived(#[key = "id"] npc: &str, block: &str);

    /// The block of such an NPC stops being in force.
    #[event = "block"]
    #[when = r#"event.on == "end""#]
    fn block_ended(#[key = "id"] npc: &str, block: &str);

    /// A hook gives an NPC a line to say.
    #[event = "hook"]
    #[when = "event.say"]
    fn said(#[key = "id"] npc: &str, #[key = "say"] line: &str);

    /// An NPC has no way to her block's place.
    #[event = "blocked"]
    fn blocked(#[key = "id"] npc: &str, block: &str);

    /// An NPC got no spot at her block's place.
    #[event = "lost-seat"]
    fn lost_seat(#[key = "id"] npc: &str, block: &str);

    /// An escort who was beside her leader is now far from her.
    #[event = "fell-behind"]
    fn fell_behind(#[key = "id"] npc: &str, other: &str);

    /// A load has brought back a hold that was made to last, or a restore any hold.
    #[event = "held"]
    fn held(#[key = "id"] npc: &str, hold: &str);

    /// A hold has ended by itself: its minutes have run out, or a load or a new game has ended it.
    #[event = "hold-expired"]
    fn hold_expired(#[key = "id"] npc: &str, hold: &str);

    /// After a load or a new game, no call stands for a group that had one. What its state calls did to
    /// its nodes' properties has been undone, but for nodes with a `_group_reset` method, which was called.
    #[event = "group-reset"]
    fn group_reset(group: &str);

    /// A patch has taken away the `world` that an entity was in, and it is now outside that world's door. An NPC who has a
    /// puppet or is followed has it too when her own cell is built on, and she is put beside it.
    #[event = "displaced"]
    fn displaced(id: &str, world: &str);

    /// Two puppets have come within the town's `meet_distance` of each other. It comes once for the pair. If only one is an NPC, as
    /// with the player's entity, she is `npc`.
    #[event = "met"]
    fn met(#[key = "id"] npc: &str, other: &str);

    /// Two puppets that had met have moved apart, or one is about to be despawned.
    #[event = "parted"]
    fn parted(#[key = "id"] npc: &str, other: &str);

    /// A story beat fired. `line` is its hook's, or empty.
    #[event = "story"]
    fn story_fired(#[key = "id"] beat: &str, #[key = "say"] line: &str);

    /// A story beat stopped being active.
    #[event = "story-ended"]
    fn story_ended(#[key = "id"] beat: &str);
}
