//! Patterns that pick a warp's ends out of a text, such as `teleport {world},{x},{y}`.

use crate::author::report::Report;
use crate::text::{Json, Span};

const SLOTS: [&str; 6] = ["{world}", "{x}", "{y}", "{from_x}", "{from_y}", "*"];
/// What may stand between two repeats, besides white space.
const SEPARATORS: [char; 3] = [',', ';', '|'];

/// The text of each of [`SLOTS`], in that order.
pub(super) type Slots<'t> = [&'t str; SLOTS.len()];

pub(super) struct WarpPattern {
    pieces: Vec<Piece>,
    /// Whether it lists many warps, each with its near end.
    repeats: bool,
    pub span: Span,
}

#[derive(PartialEq)]
enum Piece {
    Text(String),
    /// An index into [`SLOTS`].
    Slot(usize),
}

impl WarpPattern {
    pub fn read(json: &Json, repeats: bool, report: &mut Report) -> Option<Self> {
        let pattern = report.text(json)?;
        let (mut pieces, mut rest) = (Vec::new(), pattern.trim());
        while let Some(letter) = rest.chars().next() {
            let slot = SLOTS.iter().position(|slot| rest.starts_with(slot));
            rest = &rest[slot.map_or(letter.len_utf8(), |slot| SLOTS[slot].len())..];
            match (slot, pieces.last_mut()) {
                (Some(slot), _) => pieces.push(Piece::Slot(slot)),
                (None, Some(Piece::Text(text))) => text.push(letter),
                (None, _) => pieces.push(Piece::Text(letter.into())),
            }
        }
        let counts =
            [0, 1, 2, 3, 4].map(|slot| pieces.iter().filter(|&piece| *piece == Piece::Slot(slot)).count());
        match (counts, repeats) {
            ([1, 1, 1, 0, 0], false) | ([1, 1, 1, 1, 1], true) => {
                Some(Self { pieces, repeats, span: json.span })
            }
            (_, false) => report.expected(json, "a pattern with {world}, {x} and {y} once each"),
            (_, true) => {
                report.expected(json, "a pattern with {from_x}, {from_y}, {world}, {x} and {y} once each")
            }
        }
    }

    /// The slots of a text that fits it whole.
    pub fn fit<'t>(&self, text: &'t str) -> Option<Slots<'t>> {
        self.fit_start(text).filter(|(_, rest)| rest.is_empty()).map(|(slots, _)| slots)
    }

    /// The slots of each repeat. The last item is the rest of the text, if that does not fit.
    pub fn fit_each<'t>(&self, mut rest: &'t str) -> impl Iterator<Item = Result<Slots<'t>, &'t str>> {
        std::iter::from_fn(move || {
            let text = Some(rest.trim_start_matches(is_separator)).filter(|text| !text.is_empty())?;
            let found = self.fit_start(text);
            rest = found.map_or("", |(_, rest)| rest);
            Some(found.map(|(slots, _)| slots).ok_or(text))
        })
    }

    /// A number takes its digits, and any other slot all up to the pattern's next text.
    fn fit_start<'t>(&self, mut rest: &'t str) -> Option<(Slots<'t>, &'t str)> {
        let mut slots = Slots::default();
        for (index, piece) in self.pieces.iter().enumerate() {
            match piece {
                Piece::Text(text) => rest = after(text, rest)?,
                &Piece::Slot(slot) => {
                    rest = rest.trim_start();
                    let end = match (slot, self.pieces.get(index + 1)) {
                        (1..=4, _) => {
                            let digits = rest.find(|c: char| !c.is_ascii_digit() && !"-.".contains(c));
                            // Each repeat must take something.
                            Some(digits.unwrap_or(rest.len())).filter(|&end| end > 0 || !self.repeats)?
                        }
                        (_, Some(Piece::Text(next))) => {
                            rest.char_indices().find(|&(at, _)| after(next, &rest[at..]).is_some())?.0
                        }
                        _ => rest.find(|letter| self.repeats && is_separator(letter)).unwrap_or(rest.len()),
                    };
                    (slots[slot], rest) = (rest[..end].trim(), &rest[end..]);
                }
            }
        }
        Some((slots, rest))
    }
}

/// What follows `start` in a text that begins with it, in any letter case.
fn after<'t>(start: &str, text: &'t str) -> Option<&'t str> {
    let mut letters = text.chars();
    let is_alike = |one: char, other: char| {
        one.to_lowercase().eq(other.to_lowercase()) || one.to_uppercase().eq(other.to_uppercase())
    };
    start
        .chars()
        .all(|wanted| letters.next().is_some_and(|letter| is_alike(wanted, letter)))
        .then_some(letters.as_str())
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || SEPARATORS.contains(&letter)
}
