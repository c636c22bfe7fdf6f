//! Bytes become text by their byte-order mark, or else by the town's `encoding`, or else as UTF-8.

use townclock::Content;

use crate::spoil::Folder;

/// Names as spreadsheets save them. The second byte of `ソ` and of `許` is a backslash.
const NAMES: [(&str, &[u8], &str); 7] = [
    ("windows-1251", b"\xcc\xe8\xf0\xe0", "Мира"),
    ("Shift_JIS", b"\x83\x7e\x83\x5c", "ミソ"),
    ("gbk", b"\xc3\xd7\xc0\xad", "米拉"),
    ("big5", b"\xb3\x5c", "許"),
    ("windows-1250", b"\xa3ucja", "Łucja"),
    ("macintosh", b"Zo\x91", "Zoë"),
    ("windows-1252", b"Zo\xeb", "Zoë"),
];

fn town(fields: &str) -> String {
    format!(
        r#"{{"format": 1, {fields} "include": "s.csv", "worlds": [{{"id": "lane", "places": ["inn"]}}]}}"#
    )
}

fn with_sheet(fields: &str, name: &[u8]) -> Folder {
    Folder::new(&[("town.json", &town(fields))])
        .with("s.csv", [b"npc,from,at\n", name, b",08:00,inn\n"].concat())
}

fn naming(encoding: &str) -> String {
    format!(r#""encoding": "{encoding}","#)
}

#[test]
fn a_sheet_in_a_code_page_is_read_once_the_town_names_it_and_refused_until_then() {
    for (encoding, bytes, name) in NAMES {
        assert_eq!(with_sheet(&naming(encoding), bytes).hash(), with_sheet("", name.as_bytes()).hash());
        let cures = ["save it as UTF-8", r#""encoding": "windows-1252""#];
        with_sheet("", bytes).says(&["s.csv:2:", "error[encoding]", "not UTF-8", cures[0], cures[1]]);
    }
    with_sheet(&naming("shift_jis"), b"\x83\xff").says(&["s.csv:2:1", "not Shift_JIS"]);
}

#[test]
fn the_town_file_follows_its_own_encoding() {
    for (encoding, bytes, name) in NAMES {
        let rest = format!(r#"", "format": 1, "encoding": "{encoding}"}}"#);
        let folder = Folder::new(&[]).with("town.json", [br#"{"name": ""#, bytes, rest.as_bytes()].concat());
        assert_eq!(folder.town().content().name(), name);
    }
    let elsewhere = r#"{"format": 1, "name": "Zoë", "npcs": [{"id": "a", "meta": {"encoding": "gbk"}}]}"#;
    assert_eq!(Folder::new(&[("town.json", elsewhere)]).town().content().name(), "Zoë");
    assert_eq!(
        Content::from_json(r#"{"format": 1, "name": "Zoë", "encoding": "gbk"}"#).unwrap().name(),
        "Zoë"
    );
    with_sheet(&naming("klingon"), b"ada").says(&["error[bad-value]: encoding", "`windows-1252`"]);
}

#[test]
fn a_byte_order_mark_goes_before_the_towns_encoding() {
    let (folder, sheet) = (with_sheet(&naming("windows-1251"), b""), "\u{feff}npc,from,at\nZoë,08:00,inn");
    let wanted = with_sheet("", "Zoë".as_bytes()).hash();
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(folder.with("s.csv", sheet).hash(), wanted);
    assert_eq!(folder.with("s.csv", utf16(sheet)).hash(), wanted);
    let unmarked = utf16(&sheet[3..]);
    with_sheet("", b"")
        .with("s.csv", &*unmarked)
        .says(&["error[encoding]", "UTF-16 with no byte-order mark"]);
    assert_eq!(with_sheet(&naming("utf-16le"), b"").with("s.csv", unmarked).hash(), wanted);
}

#[test]
fn utf_8_among_files_in_a_code_page_is_not_garbled_unnoticed() {
    with_sheet(&naming("windows-1252"), "Zoë".as_bytes()).says(&["s.csv:2:3", "warning[mixed-encodings]"]);
}

#[test]
#[cfg(feature = "tiled")]
fn a_map_editors_files_are_utf_8_whatever_the_town_says() {
    let town =
        r#"{"format": 1, "encoding": "windows-1251", "maps": [{"tiled": "m.tmx", "places": {"type": "a"}}]}"#;
    let map = r#"<map width="1" height="1" tilewidth="8" tileheight="8"><objectgroup><object name="мост" type="a"/></objectgroup></map>"#;
    assert!(Folder::new(&[("town.json", town), ("m.tmx", map)]).town().route("m/мост", "m/0,0").is_ok());
}

#[test]
fn a_recording_reads_back_the_same_in_a_town_with_a_code_page() {
    let folder = with_sheet(&naming("windows-1251"), NAMES[0].1);
    let mut town = folder.town();
    town.start_recording();
    town.follow("Мира", true).unwrap();
    let (script, mut again) = (town.stop_recording().unwrap(), folder.town());
    let lines = townclock::tools::lines(script.as_bytes(), town.content());
    let failures =
        lines.map(|line| townclock::script::run_line(&mut again, &line.unwrap().unwrap()).unwrap().failure);
    assert_eq!(Vec::from_iter(failures), [None, None, None]);
}
