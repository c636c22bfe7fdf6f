//! Schedules from a spreadsheet, however it saved them.

use crate::spoil::Folder;

const SHEET: &str = "staff.csv";
const STAFF: &str = include_str!("../../../../conformance/sheet/staff.csv");

fn cafe() -> Folder {
    Folder::new(&[("town.json", include_str!("../../../../conformance/sheet/town.json")), (SHEET, STAFF)])
}

/// The sheet with another delimiter outside its quotes.
fn cut_by(delimiter: &str) -> String {
    let parts = STAFF.split('"').enumerate();
    let parts =
        parts.map(|(index, part)| if index % 2 == 0 { part.replace(',', delimiter) } else { part.into() });
    parts.collect::<Vec<_>>().join("\"")
}

#[test]
fn every_way_of_saving_a_sheet_means_the_same() {
    let usual = cafe().hash();
    let twelve_hours = [
        ("00:00,24:00", "12:00 AM,24:00"),
        ("09:05", "9:05 am"),
        ("17:30", "5:30:00\u{202f}PM"),
        ("12:00,", "12 p.m.,"),
    ];
    let twelve_hours =
        twelve_hours.iter().fold(STAFF.replace("06:00", "6AM"), |text, (old, new)| text.replace(old, new));
    let saved: [Vec<u8>; _] = [
        cut_by(";").replace("2.5", "2,5").into(),
        format!("sep=;\r\n{}", cut_by(";").replace('\n', "\r\n")).into(),
        format!("\u{feff}{}", cut_by("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("\u{feff}Who works when; a draft,,\n,,,\n\n{}", STAFF.replace('\n', "\n\n,,,\n")).into(),
        STAFF.trim_end().replace('\n', "\r").into(),
        STAFF.replace('\n', ",,\n").into(),
        STAFF.replace("npc,schedule,when,from,to,at", " NPC ,Schedule,WHEN,Start Time,End,Location").into(),
        STAFF.replace("ada,usual", "ADA,usual").replace("café", "Lane/Café").replace("home", "Home").into(),
        STAFF.replace("09:05,17:30", "9:05,17:30:00").into(),
        STAFF.replace("ada,usual,,17:30", ",,,17:30").replace("ada,usual", ",usual").into(),
        STAFF
            .replace(
                "bo,usual,,06",
                "# The docks\nnpc,schedule,when,from,to,at,activity,speed,say\nbo,usual,-,06",
            )
            .into(),
        STAFF.replace('é', "e\u{301}").into(),
        STAFF.replace("09:05", "０９：０５").replace("2.5", "２．５").into(),
        twelve_hours.into(),
    ];
    for bytes in saved {
        assert_eq!(cafe().with(SHEET, &*bytes).hash(), usual, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
#[rustfmt::skip]
fn a_fault_names_its_row_its_column_and_its_value() {
    cafe().raises(SHEET, &[
        ("09:05", "9.05", "staff.csv:3:12: error[bad-value]: row 3, column D (from): `9.05` is a number"),
        ("17:30", "0.729", "row 3, column E (to): `0.729` is a number"),
        ("24:00", "1/1/1900 0:00", "row 2, column E (to): `1/1/1900 0:00` is not a time"),
        ("09:05", "9:65", "row 3, column D (from): `9:65` is not a time"),
        ("09:05", "", "error[missing-field]: row 3, column D (from)"),
        ("\nada,usual,,09:05", "\r\n\r\n\r\nada,usual,,soon", "row 5, column D (from): `soon`"),
        ("rest,,\nada,usual,,09:05", "rest,,\"a\nb\"\nada,usual,,soon", "row 3, column D (from): `soon`"),
        ("2.5", "\"2,500\"", "column H (speed): `2,500` could be 2.5 or 2500"),
        ("2.5", "fast", "column H (speed): `fast` is not a number"),
        ("café", "cafe", "row 3, column F (at): `cafe` is neither"),
        ("serve", "#REF!", "column G (activity): `#REF!`"),
        ("weekend", "weeknd", "row 2, column C (when): unknown condition `weeknd`"),
        ("ada,rest", ",rest", "error[missing-field]: row 2, column A (npc)"),
        ("\"Tea, or coffee?\"", "Tea, or coffee?", "row 3, column J: `or coffee?` is under no heading"),
        ("coffee?\"", "coffee?", "staff.csv:3:39: error[syntax]"),
        (",say", ",sey", "warning[unknown-field]: row 1, column I (sey)"),
        (",say", ",Day", "head days of the week `weekday`"),
        (",say", ",start", "error[duplicate-id]: row 1, column I (start)"),
        ("npc,", ",", "row 1: this sheet has no column `npc`"),
        (STAFF, "", "no row of headings"),
        ("06:00,12:00", "06:00,13:00", "error[overlap]: row 6"),
        ("bo,usual,,06:00", &",".repeat(20_000), "error[limit]"),
        (",say", &",x".repeat(20_000), "error[limit]: a row has at most 16384 cells"),
        ("npc,", "\"npc,", "opening quote is never closed"),
        (STAFF, "---,ScheduleId,NPCId,Blocks\nSmith,Daily,smith,\"((BlockId=Work))\"", "export the table as JSON"),
    ]);
    let weekend = cafe().change(SHEET, "usual,,09:05", "usual,weekend,09:05");
    weekend.raises(SHEET, &[("usual,,17:30", "usual,{},17:30", "but row 3 gives this schedule `weekend`")]);
    let mixed = cafe().with(SHEET, "npc,from,at\nada,9:00 AM,pier\nada,5:00 PM,home");
    mixed.raises(SHEET, &[("5:00 PM", "5:00", "`5:00` could be before or after noon")]);
}

#[test]
fn rows_with_no_schedule_name_are_grouped_by_when_they_apply() {
    let sheet = "npc,season,weekday,from,at,tags,visible\n\
                 ada,winter,\"Sat, Sun\",08:00,pier | hut,a; b,no\nada,,,06:00,hut,,\nada,Winter,\"Sat, Sun\",20:00,hut,,";
    let native = r#"[{"id": "winter Sat, Sun", "when": {"all": [{"season": "winter"}, {"weekday": ["Sat", "Sun"]}]}, "blocks": [
        {"from": "08:00", "at": {"one_of": ["lane/pier", "lane/hut"]}, "tags": ["a", "b"], "on_arrive": {"visible": false}},
        {"from": "20:00", "at": "lane/hut"}]}, {"id": "default", "blocks": [{"from": "06:00", "at": "lane/hut"}]}]"#;
    let by_hand =
        cafe().change("town.json", r#""bindings""#, &format!(r#""schedules": {native}, "bindings""#));
    assert_eq!(cafe().with(SHEET, sheet).hash(), by_hand.with(SHEET, "npc,from,at").hash());
}

#[test]
fn a_new_npc_whose_name_is_nearly_a_declared_one_s_is_warned_of() {
    let sheet = cafe().with(SHEET, "npc,from,at\nada,06:00,pier\nada2,06:00,hut");
    sheet.town();
    sheet.raises(
        SHEET,
        &[("ada2", "adda", "warning[near-name]: row 3"), ("ada2", "adda", "did you mean `ada`?")],
    );
    let made = sheet.with(SHEET, "npc,from,at\nmira,06:00,pier\nmina,06:00,hut");
    made.town();
    made.raises(
        SHEET,
        &[("mina", "mira.", "did you mean `mira`?"), ("mina", "#mira", "did you mean `mira`?")],
    );
}

#[test]
fn conditions_may_be_in_any_letter_case_and_days_in_ranges() {
    let row = |cells| {
        cafe()
            .with(SHEET, format!("npc,schedule,from,at,when,weekday,season\nada,a,06:00,pier,{cells}"))
            .hash()
    };
    assert_eq!(row("WeekEnd,Fri-Mon,"), row("weekend,Fri;Sat;Sun;Mon,"));
    assert_eq!(row("Weekend,,"), row("weekend,,"));
    assert_eq!(row(",monday to Wed,fall – winter"), row(",Mon;Tue;Wed,fall;winter"));
}

#[test]
fn a_note_that_begins_with_a_mark_does_not_hide_its_row() {
    let with = |rows: &str| cafe().with(SHEET, format!("notes,npc,from,at\n{rows}\n,ada,17:00,hut")).hash();
    let (both, one) = (with(",ada,8:00,pier"), with(""));
    assert_ne!(both, one);
    for note in ["# of guests varies", "// see the map", "#1"] {
        assert_eq!(with(&format!("{note},ada,8:00,pier")), both);
    }
    for comment in ["# Mornings", "# First, the pier, then home", "//,ada,8:00,pier"] {
        assert_eq!(with(comment), one);
    }
}
