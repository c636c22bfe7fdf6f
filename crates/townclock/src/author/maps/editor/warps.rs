//! Which objects are warps, and where each leads.

use std::collections::{BTreeMap, BTreeSet};

use super::Named;
use super::level::{Level, Object};
use super::patterns::{Patterns, Traits, optional};
use crate::author::files::file_stem;
use crate::author::report::{Report, keys};
use crate::space::{Point, UNIT};
use crate::text::{Code, Decimal, Finding, Json, Name, Span};

const WHAT: &str = "`portals`";
const AXES: [&str; 3] = ["world", "x", "y"];
const SLOTS: [&str; 4] = ["{world}", "{x}", "{y}", "*"];
const MAP_EXTENSIONS: [&str; 3] = [".tmx", ".tmj", ".json"];

/// A world's name, and a point in it.
pub(super) type FarEnd = (Name, Point);

pub(super) struct WarpRule {
    pub types: Patterns,
    traits: Option<Traits>,
    way: Way,
    /// The properties that `way` names in full, and where.
    properties: Vec<(Name, Span)>,
}

/// How a warp's far end is written.
enum Way {
    /// The properties that hold its world, x and y.
    Apart([Name; 3]),
    /// All in the text of one property.
    Within(Patterns, Vec<Piece>),
    /// The property that refers to another object.
    Target(Name),
}

#[derive(PartialEq)]
enum Piece {
    Text(String),
    /// An index into [`SLOTS`].
    Slot(usize),
}

/// The middle cell of every object, by its project and its id.
pub(super) struct Targets<'a> {
    objects: BTreeMap<(u32, &'a str), (&'a Name, &'a Level, &'a Object)>,
    /// Some level could not be read, so a missing object proves nothing.
    is_partial: bool,
}

impl<'a> Targets<'a> {
    pub fn new(levels: &'a [Named]) -> Self {
        let is_partial = levels.iter().any(|named| named.level.is_none());
        let levels = levels.iter().filter_map(|named| Some((&named.name, named.level.as_ref()?)));
        let objects = levels.flat_map(|(name, level)| {
            level.objects().map(move |object| ((level.project, &*object.id), (name, level, object)))
        });
        Self { objects: objects.collect(), is_partial }
    }

    fn find(&self, project: u32, id: &str) -> Option<FarEnd> {
        let &(name, level, object) = self.objects.get(&(project, id))?;
        Some((name.clone(), cell_point(level.coordinates(object.outline.middle_cell(level.cell_size)))))
    }
}

pub(super) fn cell_point([x, y]: [i64; 2]) -> Point {
    Point { x: x.saturating_mul(UNIT), y: y.saturating_mul(UNIT), z: 0 }
}

impl WarpRule {
    pub fn read(json: &Json, report: &mut Report) -> Option<Self> {
        report.object(json, WHAT, &[&["type", "if", "property", "pattern", "target"], &AXES])?;
        for keys in [["world", "pattern"], ["world", "target"], ["pattern", "target"]] {
            report.not_both(json, WHAT, keys);
        }
        let types = report.required(json, WHAT, "type");
        let traits = optional(json.given("if"), |json| Traits::read(json, report));
        let way = if let Some(target) = json.given("target") {
            Way::Target(report.filled_text(target)?)
        } else if json.given("pattern").or(json.given("property")).is_some() {
            let [property, pattern] = ["property", "pattern"].map(|key| report.required(json, WHAT, key));
            Way::Within(Patterns::read(Some(property?), report)?, pieces(pattern?, report)?)
        } else {
            let [world, x, y] = AXES.map(|key| {
                let property = report.required(json, WHAT, key);
                report.filled_text(property)
            });
            Way::Apart([world?, x?, y?])
        };
        let named = AXES.iter().chain(&["target", "property"]).filter_map(|key| json.given(key));
        let properties = named.filter_map(|json| Some((json.as_name()?.clone(), json.span)));
        let properties = properties.filter(|(name, _)| !name.contains(['*', '?'])).collect();
        Some(Self { types: Patterns::read(Some(types?), report)?, traits: traits?, way, properties })
    }

    fn picks(&self, object: &Object) -> bool {
        self.types.hold(&object.kind)
            && self.traits.as_ref().is_none_or(|traits| traits.hold(&object.properties))
    }

    /// A property that none of its objects has is one slip in the rule, and not one in each object. Gives
    /// whether the rule is of any use.
    pub fn check_properties(&self, levels: &[&Level], report: &mut Report) -> bool {
        let objects: Vec<&Object> =
            levels.iter().flat_map(|level| level.objects()).filter(|one| self.picks(one)).collect();
        let known: BTreeSet<&str> = objects.iter().flat_map(|object| keys(&object.properties.0)).collect();
        let is_known = |name: &str| known.iter().any(|other| other.eq_ignore_ascii_case(name));
        let mut is_sound = true;
        for (name, span) in self.properties.iter().filter(|(name, _)| !is_known(name)) {
            let unused =
                known.iter().copied().filter(|&other| self.properties.iter().all(|own| &*own.0 != other));
            if objects.len() > 1 || report.near(name, unused.clone()).is_some() {
                let message =
                    format!("none of this rule's objects has a property `{name}`, so it makes no warp");
                let help = report.suggest(name, unused);
                report.add(Finding::new(Code::DanglingPortal, *span, message).help(help));
                is_sound = false;
            }
        }
        is_sound
    }

    /// `None` if the object is no warp by this rule. An error is why the warp is left out.
    pub fn far_end(
        &self,
        object: &Object,
        project: u32,
        targets: &Targets,
    ) -> Option<Result<FarEnd, String>> {
        let properties = &object.properties;
        if !self.picks(object) {
            return None;
        }
        let property =
            |name: &str| properties.filled(name).ok_or_else(|| format!("it has no property `{name}`"));
        Some(match &self.way {
            Way::Apart([world, x, y]) => {
                property(world).and_then(|world| far_end([world, property(x)?, property(y)?], [x, y]))
            }
            Way::Within(names, pieces) => {
                let mut texts = properties.0.iter().filter(|(name, _)| names.hold(name));
                far_end(texts.find_map(|(_, text)| fit(pieces, text.trim()))?, ["x", "y"])
            }
            // An object with no target is where others arrive. Tiled writes none as 0.
            Way::Target(name) => {
                let id = properties.filled(name).filter(|&id| id != "0")?;
                let found = targets.find(project, id);
                if found.is_none() && targets.is_partial {
                    return None;
                }
                found.ok_or_else(|| format!("its `{name}` is `{id}`, which no object here is"))
            }
        })
    }
}

fn far_end([world, x, y]: [&str; 3], [x_name, y_name]: [&str; 2]) -> Result<FarEnd, String> {
    let axis = |text, name| {
        Decimal::parse(text)
            .map(|number| number.0)
            .ok_or_else(|| format!("its `{name}` is `{text}`, not a number"))
    };
    let is_file = MAP_EXTENSIONS.iter().any(|extension| world.to_ascii_lowercase().ends_with(extension));
    let world = if is_file { file_stem(world) } else { world };
    Ok((world.into(), Point { x: axis(x, x_name)?, y: axis(y, y_name)?, z: 0 }))
}

fn pieces(json: &Json, report: &mut Report) -> Option<Vec<Piece>> {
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
    if (0..AXES.len()).any(|slot| pieces.iter().filter(|&piece| *piece == Piece::Slot(slot)).count() != 1) {
        return report.expected(json, "a pattern with {world}, {x} and {y} once each");
    }
    Some(pieces)
}

/// The world, x and y in a text. A number takes its digits, and any other slot all up to the pattern's next text.
fn fit<'t>(pieces: &[Piece], mut rest: &'t str) -> Option<[&'t str; 3]> {
    let mut slots = [""; SLOTS.len()];
    for (index, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Text(text) => rest = rest.strip_prefix(&**text)?,
            &Piece::Slot(slot) => {
                rest = rest.trim_start();
                let end = match (slot, pieces.get(index + 1)) {
                    (1 | 2, _) => {
                        rest.find(|c: char| !c.is_ascii_digit() && !"-.".contains(c)).unwrap_or(rest.len())
                    }
                    (_, Some(Piece::Text(next))) => rest.find(&**next)?,
                    _ => rest.len(),
                };
                (slots[slot], rest) = rest.split_at(end);
            }
        }
    }
    rest.is_empty().then(|| [slots[0].trim(), slots[1], slots[2]])
}
