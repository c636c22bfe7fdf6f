//! Seeded towns that use all that one NPC's reading or day can share with another's, and seeded edits to them.

use std::collections::BTreeMap;

use fastrand::Rng;

pub type TownFiles = BTreeMap<String, String>;

pub const MOD: &str = "mods/fair";

const GROUND: &str = "'worlds': [
  {'id': 'lane', 'grid': {'rows': ['............', '.....#......', '............']},
   'places': {'well': [3, 0], 'gate': [11, 2], 'bench': {'spots': [[7, 0], [8, 0]]}, 'stools': {'spots': [[1, 2], [2, 2]]}},
   'walls': [{'cells': [[5, 0]], 'when': {'rain': true}}]},
  {'id': 'field', 'grid': {'file': 'maps/field.map'}}, {'id': 'hut', 'places': ['cot', 'stove']},
  {'id': 'deck', 'mesh': {'vertices': [[0, 0, 0], [4, 0, 0], [4, 0, 4], [0, 0, 4]], 'polygons': [[0, 1, 2, 3]]}}],
 'portals': [{'from': 'lane/gate', 'to': 'hut/cot'}, {'from': 'lane/0,0', 'to': 'yard/0,0', 'when': {'rain': false}},
  {'from': 'yard/1,0', 'to': 'lane/0,1'}],
 'maps': [{'tiled': 'maps/*.tmx', 'blocked': {'layers': ['collision'], 'objects': ['collision*']}, 'places': {'type': 'place'},
   'portals': {'type': 'warp', 'world': 'dest_map', 'x': 'dest_x', 'y': 'dest_y', 'when': {'rain': false}}, 'colour': 1}]";

const SHARED: &str = "'conditions': {'wet': {'rain': true}, 'fond': {'npc.n1.hearts': 0}},
 'routines': [
  {'id': 'toil', 'blocks': [{'from': '08:00', 'at': '@job', 'timing': 'arrive'}, {'from': '18:00', 'at': '@home'}]},
  {'id': 'lunch', 'when': {'weekday': 'Mon'}, 'blocks': [{'from': '12:00', 'to': '13:00', 'at': 'lane/9,1'}]}],
 'templates': [{'id': 'clerk', 'routine': 'toil', 'state': {'hearts': 0}, 'schedules': [
  {'id': 'inside', 'when': 'wet', 'blocks': [{'from': '08:00', 'at': 'hut/stove'}]}]}],
 'events': [{'id': 'feast', 'who': {'tag': 'merry'}, 'blocks': [{'from': '15:00', 'to': '16:00', 'at': 'lane/4,2'}]}],
 'meetings': [{'id': 'chat', 'npcs': ['n2', 'n3'], 'at': 'lane/well', 'from': '10:00', 'to': '11:00', 'on_meet': {'say': 'Hi'}}],
 'story': [{'id': 'errand', 'when': {'rain': false}, 'overrides': [{'npc': 'n4', 'at': 'lane/stools', 'reserve': 'exclusive', 'minutes': 600}]}],
 'promises': [{'id': 'apart', 'apart': ['n5', 'n6']}],
 'entities': [{'id': 'player', 'state': {'hearts': 0}}, {'id': 'ring', 'in': 'n0'}]";

const MANIFEST: &str = "{'id': 'fair', 'npcs': [{'id': 'guest', 'schedules': [{'blocks': [{'from': '08:00', 'to': '12:00', 'at': 'lane/well'}]}]}],
 'patch': [{'target': 'npcs/n5', 'set': {'speed': 2}}, {'target': 'worlds/lane/places', 'set': {'stall': [10, 0]}}]}";

/// What may follow an NPC's id, bindings and state.
const LIVES: [&str; 13] = [
    "'routine': 'toil'",
    "'template': 'clerk', 'tags': ['merry']",
    "'template': 'clerk', 'schedules': [{'id': 'own', 'when': {'chance': 0.5}, 'use': ['lunch', 'toil'], 'shift': 10}]",
    "'schedules': [{'id': 'a', 'when': 'wet', 'use': 'b'}, {'id': 'b', 'blocks': [DAY]}]",
    "'schedules': [{'blocks': [{'from': '08:00', 'at': 'lane/bench', 'reserve': 'exclusive', 'else': 'lane/well'}, NIGHT]}]",
    "'schedules': [{'blocks': [{'from': '08:00', 'at': 'lane/stools', 'reserve': 'exclusive'}, NIGHT]}]",
    "'schedules': [{'blocks': [{'from': '08:00', 'at': {'with': 'n0'}}, NIGHT]}]",
    "'schedules': [{'when': {'where': {'npc': 'n1', 'at': 'lane', 'activity': 'sit'}}, 'use': 'toil'}, {'blocks': [DAY]}]",
    "'schedules': [{'when': {'npc.player.hearts': 0, 'self.hearts': 0}, 'use': 'toil'}, {'when': 'fond', 'blocks': [DAY]}]",
    "'schedules': [{'blocks': [{'from': '08:00', 'at': 'lane/9,1', 'wander': 2}, NIGHT]}]",
    "'schedules': [{'blocks': [{'from': '08:00', 'at': 'yard/well', 'on_arrive': {'call': {'group': 'shop', 'method': 'open'}}}, NIGHT]}]",
    "'colour': 1, 'schedules': [{'blocks': [{'from': '08:00', 'to': '12:00', 'at': 'lane/well'}]}]",
    "'portrait': 'a.png', 'schedules': [{'commands': [{'command': 'SPAWN_ME', 'start_hour': 8, 'at': 'lane/well'}]}]",
];

/// Each replaces one place where its first text stands.
const EDITS: [(&str, &str); 44] = [
    ("'08:00'", "'9:30'"),
    ("'20:00'", "'21:00', 'jitter': 5"),
    ("'20:00'", "'25:99'"),
    ("'lane/well'", "'lane/bench', 'reserve': 'exclusive'"),
    ("'lane/well'", "'lane/wel'"),
    ("'lane/well'", "'lane/5,1'"),
    ("'lane/well'", "'lane/stall'"),
    ("'lane/well'", "'deck/1,1'"),
    ("'lane/well'", "{'with': 'ring'}"),
    ("'lane/bench'", "'lane/stools'"),
    ("'lane/stools'", "'lane/6,2'"),
    ("'@home'", "'@hom'"),
    ("'job': ", "'perch': 'deck/1,1', 'job': "),
    ("'job': ", "'work': "),
    ("'id': 'n", "'id': 'm"),
    ("'id': 'n1'", "'id': 'n2'"),
    ("'id': 'n", "'tags': ['merry'], 'ID': 0, 'id': 'n"),
    ("'id': 'n", "'allow': 'gap', 'id': 'n"),
    ("'id': 'n", "'speed': 0, 'id': 'n"),
    ("'hearts': 0", "'hearts': 1"),
    ("'hearts': 0", "'heart': 0"),
    ("'sit'", "'sat'"),
    ("'blocks': [", "'blocks': [{'from': '05:00', 'at': 'lane/2,1', 'activity': 'sitt'}, "),
    (", {'from': '20:00', 'at': '@home'}", ""),
    ("'schedules': [", "'schedules': [{'id': 'chat', 'when': {'id': 'n77'}, 'use': 'lunch'}, "),
    ("'schedules': [", "'schedules': [{'source': 'calendar', 'use': 'lunch'}, "),
    ("'routine': 'toil'", "'routine': 'lunch'"),
    ("'npcs': [{", "'npcs': [{'id': 'new', 'routine': 'lunch'}, {"),
    ("'npcs': [{", "'entities': [], 'folk': [{"),
    ("'npcs': [{", "'id': 'one', 'routine': 'lunch', 'npcs': [{"),
    ("'npcs/n5'", "'npcs/n7'"),
    ("'id': 'fair'", "'id': 'fair', 'allow': 'gap'"),
    ("'id': 'fair'", "'id': 'fayre'"),
    ("'rain': false", "'rain': true"),
    ("'well': [3, 0]", "'well': [4, 1]"),
    (".....#......", "............"),
    ("'to': 'hut/cot'", "'to': 'hut/stove', 'cost': 9"),
    ("'npcs/*.json'", "'npcs/n?.json'"),
    ("0,7,0", "0,0,7"),
    (".G@T", "..@T"),
    ("n6,", "n7,"),
    ("{", "{ // é\n"),
    ("\n", "\r\n\r\n"),
    (", ", " "),
];

/// The seed decides how the NPCs are spread over files.
pub fn town(seed: u64, count: usize) -> TownFiles {
    let mut rng = Rng::with_seed(seed);
    let mut npc = |index: usize| {
        // The first two are followed and asked after, so they must not do either.
        let life = LIVES[if index < 2 { 3 } else { rng.usize(..LIVES.len()) }]
            .replace("DAY", "{'from': '08:00', 'at': 'lane/well', 'activity': 'sit'}, NIGHT")
            .replace("NIGHT", "{'from': '20:00', 'at': '@home'}");
        let bindings = format!("'home': 'lane/{},2', 'job': 'lane/{},0'", rng.usize(..12), rng.usize(..5));
        format!("{{'id': 'n{index}', 'bindings': {{{bindings}}}, 'state': {{'hearts': 0}},\n  {life}}}")
    };
    let npcs = Vec::from_iter((0..count).map(&mut npc));
    let (list, mut files) = (format!("[{}]", npcs.join(",\n")), TownFiles::new());
    let cast = match seed % 4 {
        0 => format!("'include': 'rota.csv', 'npcs': {list}"),
        1 => {
            let file = |(index, npc): (usize, &String)| {
                (format!("npcs/n{index}.json"), npc.replacen('{', "{'format': 1, ", 1))
            };
            files.extend(npcs.iter().enumerate().map(file));
            "'include': ['npcs/*.json']".into()
        }
        layout => {
            files.insert("cast.json".into(), if layout == 2 { list } else { format!("{{'npcs': {list}}}") });
            "'include': ['cast.json', 'rota.csv', 'barn.json']".into()
        }
    };
    let mut parts = ["'format': 1, 'speed': 1, 'facts': {'rain': false}", GROUND, SHARED, &cast];
    rng.shuffle(&mut parts);
    let others = [
        ("town.json", &*format!("{{{}}}", parts.join(",\n "))),
        ("barn.json", "{'id': 'barn', 'grid': {'rows': ['.....#......']}, 'places': {'well': [3, 0]}}"),
        ("rota.csv", "npc,source,from,to,at\nn6,work,13:00,14:00,gate\n"),
        ("maps/field.map", include_str!("../../../../tests/reading/town/maps/field.map")),
        ("maps/yard.tmx", include_str!("../../../../tests/reading/town/maps/yard.tmx")),
        ("mods/fair/mod.json", MANIFEST),
    ]
    .map(|(path, text)| (path.to_owned(), text.to_owned()));
    files.into_iter().chain(others).map(|(path, text)| (path, json(&text))).collect()
}

/// Makes one edit, unless the town has no place for the one that it picks.
pub fn edit(files: &mut TownFiles, rng: &mut Rng) {
    let (old, new) = match rng.usize(..10) {
        0 => (["}", "]", "'", ":"][rng.usize(..4)], ["", "/*", "},", "]}"][rng.usize(..4)]),
        _ => EDITS[rng.usize(..EDITS.len())],
    };
    let (old, new) = (json(old), json(new));
    let places =
        files.iter().flat_map(|(path, text)| text.match_indices(&old).map(|(at, _)| (path.clone(), at)));
    if let Some((path, at)) = rng.choice(Vec::from_iter(places)) {
        files.entry(path).and_modify(|text| text.replace_range(at..at + old.len(), &new));
    }
}

pub fn json(text: &str) -> String {
    text.replace('\'', "\"")
}
