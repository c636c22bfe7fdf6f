//! The answers that have several fields.

/// An entity at the present instant. While an NPC walks, the block is the one that she is going to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[godot_class]
#[c_layout = "exact id name in_inventory_of schedule block place activity tag behavior interaction dialogue
    animation meta tags tag_count spot state presence source facing visible | portal leader"]
struct Status<'a> {
    /// Its id.
    id: &'a str,
    /// Its name, or else its id.
    name: &'a str,
    /// Exactly where it is, even indoors and unobserved; none if it is absent or in an inventory.
    #[flatten]
    exact: Option<Coordinates<'a>>,
    /// What it is doing. An entity that no schedule moves is idle, or absent if it has no position.
    state: State,
    /// As much of where it is as a player could know.
    presence: Presence<'a>,
    /// The source of the block in force; none in a gap.
    source: Option<Source>,
    /// The id of the schedule or event that the block is from; none for an override's.
    schedule: Option<&'a str>,
    /// The block's id.
    block: Option<&'a str>,
    /// Where the block sends her, as a location: `bakery/oven`.
    place: Option<&'a str>,
    /// The index of the spot that she has at that place, if the block reserves one.
    spot: Option<u32>,
    /// The block's `activity`.
    activity: Option<&'a str>,
    /// The block's `tag`.
    tag: Option<&'a str>,
    /// The block's `tags`.
    tags: &'a [Arc<str>],
    /// The block's `behavior`.
    behavior: Option<&'a str>,
    /// The block's `interaction`.
    interaction: Option<&'a str>,
    /// The block's pool of dialogue.
    dialogue: Option<&'a str>,
    /// Whether she is seen. Hooks may hide her, and so does a ride.
    visible: bool,
    /// The animation that hooks have set.
    animation: Option<&'a str>,
    /// The way she walks; at her place the block's or the place's facing; else the way she last walked.
    facing: Option<Facing>,
    /// The entity whose inventory holds it.
    #[key = "in"]
    in_inventory_of: Option<&'a str>,
    /// The game's own data about it.
    #[json]
    meta: Option<&'a str>,
    /// The id of the portal that she waits for, or rides for its `minutes`.
    #[sparse]
    portal: Option<&'a str>,
    /// The id of the NPC or the entity that her block has her follow.
    #[sparse]
    leader: Option<&'a str>,
}

/// What a game needs to draw one entity in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[only(rust, script, c)]
#[c_layout = "id animation at heading state facing visible | offset"]
struct Puppet<'a> {
    /// The entity's id.
    id: &'a str,
    /// Where it is.
    #[flatten]
    at: Coordinates<'a>,
    /// What it is doing.
    state: State,
    /// The direction in which it walks, of length 1; all zero when it stands.
    #[only(rust, c)]
    heading: [f64; 3],
    /// The way that it looks.
    facing: Option<Facing>,
    /// The animation that hooks have set.
    animation: Option<&'a str>,
    /// Whether it is seen. Hooks may hide it, and so does a ride.
    visible: bool,
    /// What to add to its position when drawing it, so that it is not inside another. It is zero unless the game has
    /// called [`space_puppets`]. A script leaves out one that is zero.
    #[sparse]
    offset: [f64; 3],
}

/// A visible NPC who is in an overworld with no puppet.
#[only(script, c)]
struct Dot<'a> {
    /// Her id.
    id: &'a str,
    /// Where she is.
    #[flatten]
    at: Coordinates<'a>,
}

/// An NPC who is about to turn up with no walk.
struct Appearance<'a> {
    /// Her id.
    id: &'a str,
    /// When she will.
    time: Moment,
    /// Where she will.
    #[flatten]
    at: Coordinates<'a>,
}

/// One step of an NPC's compiled day: a walk, a wait, a stay or an absence.
#[getters]
#[c_layout = "start end due from to schedule block activity place spot state source lost_seat roaming | portal leader"]
struct Step<'a> {
    /// When it begins, or when the day does if it began the night before.
    start: Moment,
    /// When the next step begins, or the rollover.
    end: Moment,
    /// When its block is due to start, after jitter. It means nothing where there is no block.
    #[only(c)]
    due: Option<Moment>,
    /// What she is doing during it.
    state: State,
    /// The source of its block; none in a gap.
    source: Option<Source>,
    /// The id of the schedule or event that its block is from; none for an override's.
    schedule: Option<&'a str>,
    /// Its block's id.
    block: Option<&'a str>,
    /// Its block's activity.
    activity: Option<&'a str>,
    /// Where its block sends her, as a location.
    place: Option<&'a str>,
    /// The index of the spot that she has at that place, if the block reserves one.
    spot: Option<u32>,
    /// Whether she got no spot, so that the place is the block's `else`, or none.
    lost_seat: bool,
    /// Whether she has already arrived, and this is part of wandering or patrolling.
    roaming: bool,
    /// Where she is as it begins; none if she is absent.
    from: Option<Coordinates<'a>>,
    /// Where she is as it ends; none if she is absent.
    to: Option<Coordinates<'a>>,
    /// The id of the portal that she waits for, or rides for its `minutes`.
    #[sparse]
    portal: Option<&'a str>,
    /// The id of the NPC or the entity that her block has her follow.
    #[sparse]
    leader: Option<&'a str>,
}

/// A way between two positions.
#[derive(Clone, Debug, PartialEq)]
// C has no list of lists, so it asks for the points by themselves.
#[only(rust, godot)]
struct Route {
    /// Its length, weighted by terrain costs: what is least among all ways.
    cost: f64,
    /// Its length in distance units, which sets how long it takes on foot.
    length: f64,
    /// Its stays in each world. A portal lies between each and the next.
    legs: Vec<Leg>,
}

/// The part of a route between two portals.
#[derive(Clone, Debug, PartialEq)]
#[only(rust, script, godot)]
struct Leg {
    /// The world's id.
    world: Arc<str>,
    /// Its ends and its corners.
    points: Vec<[f64; 3]>,
    /// How many numbers of a point mean something: 2 on a grid, 3 in a network, either on a mesh, 0 with no geometry.
    dimensions: u8,
}

/// An unbroken time that a search found, cut to the time that was searched.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Spell {
    /// Its first instant.
    from: Moment,
    /// The instant after its last.
    to: Moment,
    /// The world or the location.
    at: String,
    /// The visitor, the two who meet, or all who take a turn as staff.
    npcs: Vec<Arc<str>>,
}

/// What came of loading a save.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
// In C it is a handle, which owns its texts.
#[only(rust, script, godot)]
struct LoadReport {
    /// The save was made with other content, or in an earlier format, or under other routing or random rules.
    content_changed: bool,
    /// Each thing that is not as it was saved. It is empty if the content is unchanged.
    notes: Vec<LoadNote>,
}

/// One thing that is not as it was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
struct LoadNote {
    /// What was done.
    kind: LoadNoteKind,
    /// The entity, fact or beat that it is about.
    id: Arc<str>,
    /// A sentence for a log.
    message: String,
}

/// A named place.
#[derive(Clone, Copy, Debug, PartialEq)]
struct PlaceInfo<'a> {
    /// Its name within its world: `oven`.
    id: &'a str,
    /// Its location, as calls take it: `bakery/oven`.
    at: &'a str,
    /// Where it is.
    #[flatten]
    coordinates: Coordinates<'a>,
    /// The way that an NPC looks there, unless her block says otherwise.
    facing: Option<Facing>,
    /// How many spots blocks can reserve there. It is at least 1.
    spots: u32,
}

/// A spot, a cell or a node.
#[derive(Clone, Debug, PartialEq)]
struct LocationInfo<'a> {
    /// Its location, as calls take it: `town/3,4`. In a world with no geometry, a spot has that of its place.
    at: String,
    /// Where it is.
    #[flatten]
    coordinates: Coordinates<'a>,
}

/// A door or another link between two positions.
#[derive(Clone, Debug, PartialEq)]
struct PortalInfo<'a> {
    /// Its id. One that was given none has an id made from its ends.
    id: &'a str,
    /// The location of one end.
    from: String,
    /// The location of the other end.
    to: String,
    /// Where `from` is.
    entry: Coordinates<'a>,
    /// Where `to` is.
    exit: Coordinates<'a>,
    /// Whether it can be crossed only from `from` to `to`.
    one_way: bool,
    /// Whether the walker may start through it now, from `from` to `to`.
    open: bool,
}

/// Whether a portal lets a walker start from its `from` to its `to`, and when that next changes. The future is judged
/// by the facts as they are now, and for a year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PortalTimes {
    /// Whether she may start through it now.
    open: bool,
    /// When it next opens or departs. If it is open, that is after it has shut.
    opens: Option<Moment>,
    /// When it next shuts. If it is shut, that is after it has opened. A departure shuts in the instant that it opens.
    shuts: Option<Moment>,
}

/// An entity's status, with what it holds and what holds it.
#[only(script)]
struct Whereabouts<'a> {
    /// Where it is, and doing what.
    #[flatten]
    status: Status<'a>,
    /// The ids of the entities that it holds.
    inventory: Vec<&'a str>,
    /// The names of the holds on it, oldest first.
    holds: Vec<&'a str>,
    /// How far its puppet was from it when that last wrote back.
    drift: Option<[f64; 3]>,
    /// How many numbers of `drift` mean something.
    dimensions: u8,
}

/// A route, and how long it takes. The three numbers are none if there is no way.
#[only(script)]
struct RouteAnswer {
    /// Its length, weighted by terrain costs.
    cost: Option<f64>,
    /// Its length in distance units.
    length: Option<f64>,
    /// The game minutes that it takes, with any waits.
    minutes: Option<f64>,
    /// Its stays in each world.
    legs: Vec<Leg>,
}

/// An entity's fields, or the town's facts.
#[only(script)]
struct Variables<'a> {
    /// With the facts: the present moment.
    #[sparse]
    time: Option<Moment>,
    /// Each by its name.
    values: Vec<(&'a str, &'a Value)>,
    /// With the facts: the ids of the story beats that are active.
    #[sparse]
    story: Option<Vec<&'a str>>,
}

/// All that a game would draw.
#[only(script)]
struct Frame<'a> {
    /// The entities that an observer covers.
    puppets: Vec<Puppet<'a>>,
    /// The dots for a map.
    dots: Vec<Dot<'a>>,
}

/// What came of saving.
#[only(script)]
struct Saved {
    /// The save, unless it was written to a file.
    #[sparse]
    data: Option<Vec<u8>>,
}
