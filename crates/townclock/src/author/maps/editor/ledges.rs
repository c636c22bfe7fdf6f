//! Cells that can be entered or left only by some sides.

use super::level::{FLIPPED_ACROSS, FLIPPED_DIAGONALLY, FLIPPED_DOWN, Properties};
use crate::author::report::Report;
use crate::space::{
    NO_ENTRY_DOWN, NO_ENTRY_LEFT, NO_ENTRY_RIGHT, NO_ENTRY_UP, NO_EXIT_DOWN, NO_EXIT_LEFT, NO_EXIT_RIGHT,
    NO_EXIT_UP,
};
use crate::text::{Json, Name, Span};

const SIDES: [[&str; 3]; 4] = [
    ["up", "top", "north"],
    ["down", "bottom", "south"],
    ["left", "left", "west"],
    ["right", "right", "east"],
];
const NO_ENTRY: [u8; 4] = [NO_ENTRY_UP, NO_ENTRY_DOWN, NO_ENTRY_LEFT, NO_ENTRY_RIGHT];
const NO_EXIT: [u8; 4] = [NO_EXIT_UP, NO_EXIT_DOWN, NO_EXIT_LEFT, NO_EXIT_RIGHT];
/// In the order in which they apply, with what each makes of each side.
const FLIPS: [(u32, [usize; 4]); 3] =
    [(FLIPPED_DIAGONALLY, [2, 3, 0, 1]), (FLIPPED_ACROSS, [0, 1, 3, 2]), (FLIPPED_DOWN, [1, 0, 2, 3])];
/// Every side closed: a wall.
pub(super) const SOLID: u8 = u8::MAX;

/// The properties that list a cell's open sides.
pub(super) struct Ledges {
    pub enter: Option<Name>,
    pub exit: Option<Name>,
    pub span: Span,
}

impl Ledges {
    pub fn read(json: &Json, report: &mut Report) -> Option<Self> {
        report.object(json, "`ledges`", &[&["enter", "exit"]])?;
        if json.given("exit").is_none() {
            report.required(json, "`ledges` with no `exit`", "enter")?;
        }
        let [enter, exit] = ["enter", "exit"].map(|key| report.filled_text(json.given(key)));
        Some(Self { enter, exit, span: json.span })
    }

    /// The closed sides, if either property is there. `tile` has the flip bits.
    pub fn closed_sides(&self, properties: &Properties, tile: u32, report: &mut Report) -> Option<u8> {
        match [&self.enter, &self.exit].map(|name| properties.get(name.as_ref()?)) {
            [None, None] => None,
            [Some(""), None | Some("")] => Some(SOLID),
            [enter, exit] => {
                Some(self.closed(enter, NO_ENTRY, tile, report)? | self.closed(exit, NO_EXIT, tile, report)?)
            }
        }
    }

    fn closed(&self, open: Option<&str>, bits: [u8; 4], tile: u32, report: &mut Report) -> Option<u8> {
        let Some(open) = open.filter(|open| !open.is_empty()) else { return Some(0) };
        let mut closed = bits.iter().sum();
        for word in open.split([',', ' ']).filter(|word| !word.is_empty()) {
            let Some(side) =
                SIDES.iter().position(|names| names.iter().any(|name| name.eq_ignore_ascii_case(word)))
            else {
                let message =
                    format!("a tile or an object lists the side `{word}`, not up, down, left or right");
                return report.bad_value(self.span, message);
            };
            closed &= !bits
                [FLIPS.iter().filter(|(bit, _)| tile & bit != 0).fold(side, |side, (_, turn)| turn[side])];
        }
        Some(closed)
    }
}
