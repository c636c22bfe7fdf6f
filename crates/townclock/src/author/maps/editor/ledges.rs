//! Cells that can be entered or left only by some sides.

use super::properties::Properties;
use super::transform::{Transform, Vector};
use crate::author::report::Report;
use crate::author::schema::fields;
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
const DIRECTIONS: [Vector; 4] = [[0.0, -1.0], [0.0, 1.0], [-1.0, 0.0], [1.0, 0.0]];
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
        report.object(json, "`ledges`", &[fields::LEDGES])?;
        if json.given("exit").is_none() {
            report.required(json, "`ledges` with no `exit`", "enter")?;
        }
        let [enter, exit] = ["enter", "exit"].map(|key| report.filled_text(json.given(key)));
        Some(Self { enter, exit, span: json.span })
    }

    /// The closed sides, if either property is there. `span` is where the properties are written.
    pub fn closed_sides(
        &self,
        properties: &Properties,
        turn: Transform,
        span: Span,
        report: &mut Report,
    ) -> Option<u8> {
        match [&self.enter, &self.exit].map(|name| properties.get(name.as_ref()?)) {
            [None, None] => None,
            [Some(""), None | Some("")] => Some(SOLID),
            [enter, exit] => Some(
                Self::closed(enter, NO_ENTRY, turn, span, report)?
                    | Self::closed(exit, NO_EXIT, turn, span, report)?,
            ),
        }
    }

    fn closed(
        open: Option<&str>,
        bits: [u8; 4],
        turn: Transform,
        span: Span,
        report: &mut Report,
    ) -> Option<u8> {
        let Some(open) = open.filter(|open| !open.is_empty()) else { return Some(0) };
        let mut closed = bits.iter().sum();
        for word in
            open.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|word| !word.is_empty())
        {
            let Some(side) =
                SIDES.iter().position(|names| names.iter().any(|name| name.eq_ignore_ascii_case(word)))
            else {
                let message =
                    format!("a tile or an object lists the side `{word}`, not up, down, left or right");
                return report.bad_value(span, message);
            };
            closed &= !bits[side_towards(turn.direction(DIRECTIONS[side]))];
        }
        Some(closed)
    }
}

/// An index into [`SIDES`].
fn side_towards([x, y]: Vector) -> usize {
    if x.abs() > y.abs() { 2 + usize::from(x > 0.0) } else { usize::from(y > 0.0) }
}
