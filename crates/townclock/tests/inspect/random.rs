//! Small seeded towns. Each block's id is its path in the file, which is how issues name it.

use fastrand::Rng;

/// Weekdays and seasons come round together after this many days.
pub const ROUND: u32 = 6;
pub const NPCS: [&str; 3] = ["n0", "n1", "n2"];
const PLACES: [&str; 6] = ["a/p", "a/q", "a/r", "b/p", "b/q", "c/p"];

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    Plain,
    Seats,
    Dice,
    Story,
    Partial,
    /// Portals with hours and departures, and a wall.
    Hours,
    /// Beats on the clock set the fact `x`.
    Clock,
    Wander,
}

pub struct RandomTown {
    pub json: String,
    /// The ids of the blocks with `arrive`.
    pub arrivals: Vec<String>,
    pub has_partials: bool,
    pub has_clock_facts: bool,
}

pub fn sketch(seed: u64, flavour: Flavour) -> RandomTown {
    let (mut rng, mut arrivals) = (Rng::with_seed(seed), Vec::new());
    let has_partials = flavour == Flavour::Partial;
    let npcs = NPCS.iter().enumerate().map(|(npc, id)| {
        let schedules = (0..3).map(|index| {
            let path = format!("npcs[{npc}].schedules[{index}]");
            let when = if index == 2 && rng.u8(..8) > 0 { "{}".into() } else { condition(&mut rng, flavour) };
            let is_partial = has_partials && index < 2;
            let source = if index == 0 || is_partial && rng.bool() { "work" } else { "routine" };
            let blocks = blocks(&mut rng, flavour, &path, index == 0 || is_partial, &mut arrivals);
            format!(
                r#"{{"source": "{source}", "partial": {is_partial}, "when": {when}, "blocks": [{blocks}]}}"#
            )
        });
        format!(r#"{{"id": "{id}", "schedules": [{}]}}"#, schedules.collect::<Vec<_>>().join(",\n"))
    });
    let npcs = npcs.collect::<Vec<_>>().join(",\n");
    let [ab, ac, bc] = [(); 3].map(|()| if rng.bool() { "{}".into() } else { condition(&mut rng, flavour) });
    let beat = format!(
        r#"{{"id": "call", "when": {}, "repeat": {}, {}, "overrides": [{{"npc": "n0", "id": "story[0].overrides[0]", "at": "c/p", "minutes": {}}}]}}"#,
        condition(&mut rng, Flavour::Plain),
        rng.bool(),
        rng.choice([r#""days": 1"#, r#""days": 2"#, r#""until": {"weekday": "C"}"#]).unwrap(),
        rng.choice([40, 1500]).unwrap(),
    );
    let (story, row) = (if flavour == Flavour::Story { &*beat } else { "" }, ".".repeat(50));
    let [open, shut] = [(); 2].map(|()| clock(crowded_minute(&mut rng)));
    let by_the_clock = format!(
        r#"{{"id": "on", "repeat": true, "when": {{"time": "{open}"}}, "set": {{"x": true}}}},
           {{"id": "off", "repeat": true, "when": {{"time": "{shut}", "not": {{"weekday": "C"}}}}, "set": {{"x": false}}}}"#
    );
    let story = if flavour == Flavour::Clock { &*by_the_clock } else { story };
    let [ab, ac, bc] = [ab, ac, bc].map(|when| {
        if flavour == Flavour::Hours { timetable(&mut rng, &when) } else { format!(r#""when": {when}"#) }
    });
    let wall = format!(
        r#"{{"box": [20, 0, 21, 0], "when": {{"all": [{}, {{"y": true}}]}}}}"#,
        condition(&mut rng, Flavour::Plain)
    );
    let wall = if matches!(flavour, Flavour::Hours | Flavour::Clock) { &*wall } else { "" };
    // The same corridor, as a mesh or as cells.
    let corridor = match seed % 3 {
 2 => r#""mesh": {"vertices": [[-0.5, -0.5], [49.5, -0.5], [49.5, 0.5], [-0.5, 0.5]], "polygons": [[0, 1, 2, 3]]}"#.into(),
 _ => format!(r#""grid": {{"rows": ["{row}"]}}"#),
};
    let json = format!(
        r#"{{"format": 1, "speed": 1, "allow": "gap", "facts": {{"x": false, "y": false}}, "story": [{story}],
          "calendar": {{"weekdays": ["A", "B", "C"], "seasons": [{{"name": "wet", "days": 1}}, {{"name": "dry", "days": 1}}]}},
          "worlds": [{{"id": "a", "grid": {{"rows": ["{row}"]}}, "places": {{"p": [0, 0], "q": [17, 0], "r": [49, 0],
                         "seats": {{"spots": [[30, 0], [33, 0]]}}}}}},
                     {{"id": "b", {corridor}, "places": {{"p": [0, 0], "q": [29, 0]}}, "walls": [{wall}]}},
                     {{"id": "c", "grid": {{"rows": ["{row}"]}}, "places": {{"p": [3, 0]}}}}],
          "portals": [{{"id": "ab", "from": "a/r", "to": "b/p", {ab}}}, {{"id": "ac", "from": "a/p", "to": "c/p", {ac}}},
                      {{"id": "bc", "from": "b/q", "to": "c/40,0", {bc}}}],
          "npcs": [{npcs}]}}"#
    );
    RandomTown { json, arrivals, has_partials, has_clock_facts: flavour == Flavour::Clock }
}

/// The fields of a portal that keeps a timetable, and may have this lock.
fn timetable(rng: &mut Rng, lock: &str) -> String {
    let (from, when) = (crowded_minute(rng), condition(rng, Flavour::Plain));
    let [from, to, other] = [from, from + 10 * rng.u32(3..80), crowded_minute(rng)].map(clock);
    match rng.u8(..4) {
        0 => format!(r#""when": {lock}"#),
        1 => format!(r#""departures": ["{from}", "{other}"], "minutes": 15, "when": {lock}"#),
        2 => {
            format!(r#""hours": [{{"from": "{from}", "to": "{to}"}}, {{"when": {when}}}], "locks_in": true"#)
        }
        _ => format!(r#""hours": [{{"from": "{from}", "to": "{to}", "when": {when}}}]"#),
    }
}

fn crowded_minute(rng: &mut Rng) -> u32 {
    (rng.choice([690, 1380]).unwrap() + 10 * rng.u32(..14)) % 1440
}

fn clock(minute: u32) -> String {
    format!("{:02}:{:02}", minute / 60, minute % 60)
}

fn condition(rng: &mut Rng, flavour: Flavour) -> String {
    let mut test = || match rng.u8(..5) {
        0 => format!(r#"{{"weekday": "{}"}}"#, rng.choice(["A", "B", "C"]).unwrap()),
        1 => format!(r#"{{"season": "{}"}}"#, rng.choice(["wet", "dry"]).unwrap()),
        2 if flavour == Flavour::Dice => r#"{"chance": 0.5}"#.into(),
        2 if flavour == Flavour::Story => {
            format!(r#"{{"{}": "call"}}"#, rng.choice(["story", "fired"]).unwrap())
        }
        _ => format!(r#"{{"{}": {}}}"#, rng.choice(["x", "y"]).unwrap(), rng.bool()),
    };
    let (first, second) = (test(), test());
    match rng.u8(..4) {
        0 => format!(r#"{{"all": [{first}, {second}]}}"#),
        1 => format!(r#"{{"any": [{first}, {{"not": {second}}}]}}"#),
        _ => first,
    }
}

/// Starts crowd around midnight and noon, so that walks are cut short and cross the rollover.
fn blocks(rng: &mut Rng, flavour: Flavour, path: &str, has_gaps: bool, arrivals: &mut Vec<String>) -> String {
    let mut starts: Vec<u32> = (0..3).map(|_| crowded_minute(rng)).collect();
    starts.sort();
    starts.dedup();

    let blocks = starts.iter().enumerate().map(|(index, &start)| {
        let id = format!("{path}.blocks[{index}]");
        let mut place = || format!(r#""{}""#, rng.choice(PLACES).unwrap());
        let (first, second) = (place(), place());
        let mut fields = match flavour {
            Flavour::Seats if rng.bool() => r#""at": "a/seats", "reserve": "exclusive""#.into(),
            Flavour::Dice if rng.u8(..6) == 0 => format!(r#""at": {{"one_of": [{first}, {second}]}}"#),
            Flavour::Dice if rng.u8(..4) == 0 => format!(r#""at": {first}, "jitter": 3"#),
            Flavour::Wander if rng.bool() => format!(r#""at": {first}, "wander": {}"#, rng.u32(2..15)),
            _ => format!(r#""at": {first}"#),
        };
        let room = (starts[(index + 1) % starts.len()] + 1439 - start) % 1440 + 1;
        if has_gaps || rng.u8(..5) == 0 {
            fields += &format!(r#", "to": "{}""#, clock(start + room.min(10 * rng.u32(3..12))));
        }
        if flavour != Flavour::Seats && rng.u8(..3) == 0 {
            fields += r#", "timing": "arrive""#;
            arrivals.push(id.clone());
        }
        format!(r#"{{"id": "{id}", "from": "{}", {fields}}}"#, clock(start))
    });
    blocks.collect::<Vec<_>>().join(", ")
}
