//! Which objects are warps, and where each leads.

use std::collections::{BTreeMap, BTreeSet};

use super::level::{Level, NamedLevel, Object};
use super::patterns::{Patterns, PropertyFilter, optional};
use crate::author::files::file_stem;
use crate::author::report::{Report, keys};
use crate::author::schema::fields;
use crate::space::{Point, UNIT};
use crate::text::{Code, Decimal, Finding, Json, Name, Span, folded, nearest};

const WHAT: &str = "`portals`";
const AXES: [&str; 3] = ["world", "x", "y"];
const SLOTS: [&str; 4] = ["{world}", "{x}", "{y}", "*"];
/// The properties of a warp that mean what they do on a portal.
const TIMETABLE: [&str; 3] = ["hours", "departures", "minutes"];
const MAP_EXTENSIONS: [&str; 3] = [".tmx", ".tmj", ".json"];

/// A world's name, and a point in it.
pub(super) type WarpDestination = (Name, Point);

pub(super) struct WarpRule {
    pub types: Patterns,
    property_filter: Option<PropertyFilter>,
    format: DestinationFormat,
    when: Option<Json>,
    /// The properties that `way` names in full, and where.
    properties: Vec<(Name, Span)>,
}

/// How a warp's far end is written.
enum DestinationFormat {
    /// The properties that hold its world, x and y.
    SeparateProperties([Name; 3]),
    /// All in the text of one property.
    OneProperty(Patterns, Vec<PatternPiece>),
    /// The property that refers to another object.
    Target(Name),
}

#[derive(PartialEq)]
enum PatternPiece {
    Text(String),
    /// An index into [`SLOTS`].
    Slot(usize),
}

/// The middle cell of every object, by its project and its id.
pub(super) struct WarpTargets<'a> {
    objects: BTreeMap<(u32, &'a str), (&'a Name, &'a Level, &'a Object)>,
    /// Whether some level could not be read, in which case a missing object is not reported.
    is_partial: bool,
}

impl<'a> WarpTargets<'a> {
    pub fn new(levels: &'a [NamedLevel]) -> Self {
        let is_partial = levels.iter().any(|named| named.level.is_none());
        let levels = levels.iter().filter_map(|named| Some((&named.name, named.level.as_ref()?)));
        let objects = levels.flat_map(|(name, level)| {
            level.objects().map(move |object| ((level.project, &*object.id), (name, level, object)))
        });
        Self { objects: objects.collect(), is_partial }
    }

    fn find(&self, project: u32, id: &str) -> Option<WarpDestination> {
        let &(name, level, object) = self.objects.get(&(project, id))?;
        Some((name.clone(), cell_point(level.coordinates(object.footprint.outline.middle_cell()))))
    }
}

pub(super) fn cell_point([x, y]: [i64; 2]) -> Point {
    Point { x: x.saturating_mul(UNIT), y: y.saturating_mul(UNIT), z: 0 }
}

impl WarpRule {
    pub fn read(json: &Json, report: &mut Report) -> Option<Self> {
        report.object(json, WHAT, &[fields::WARP_RULE])?;
        for keys in [["world", "pattern"], ["world", "target"], ["pattern", "target"]] {
            report.not_both(json, WHAT, keys);
        }
        let types = report.required(json, WHAT, "type");
        let property_filter = optional(json.given("if"), |json| PropertyFilter::read(json, report));
        let format = if let Some(target) = json.given("target") {
            DestinationFormat::Target(report.filled_text(target)?)
        } else if json.given("pattern").or(json.given("property")).is_some() {
            let [property, pattern] = ["property", "pattern"].map(|key| report.required(json, WHAT, key));
            DestinationFormat::OneProperty(
                Patterns::read(Some(property?), report)?,
                pieces(pattern?, report)?,
            )
        } else {
            let [world, x, y] = AXES.map(|key| {
                let property = report.required(json, WHAT, key);
                report.filled_text(property)
            });
            DestinationFormat::SeparateProperties([world?, x?, y?])
        };
        let named = AXES.iter().chain(&["target", "property"]).filter_map(|key| json.given(key));
        let properties = named.filter_map(|json| Some((json.as_name()?.clone(), json.span)));
        let properties = properties.filter(|(name, _)| !name.contains(['*', '?'])).collect();
        Some(Self {
            types: Patterns::read(Some(types?), report)?,
            property_filter: property_filter?,
            format,
            when: json.given("when").cloned(),
            properties,
        })
    }

    fn picks(&self, object: &Object) -> bool {
        self.types.matches(&object.kind)
            && self
                .property_filter
                .as_ref()
                .is_none_or(|property_filter| property_filter.matches(&object.properties))
    }

    /// Reports a property that none of the rule's objects has, once for the rule and not for each object.
    /// Returns whether the rule can make any warp.
    pub fn check_properties(&self, levels: &[&Level], report: &mut Report) -> bool {
        let objects: Vec<&Object> =
            levels.iter().flat_map(|level| level.objects()).filter(|one| self.picks(one)).collect();
        let known: BTreeSet<&str> = objects.iter().flat_map(|object| keys(&object.properties.0)).collect();
        let is_known = |name: &str| known.iter().any(|other| folded(other) == folded(name));
        let mut is_valid = true;
        for (name, span) in self.properties.iter().filter(|(name, _)| !is_known(name)) {
            let unused =
                known.iter().copied().filter(|&other| self.properties.iter().all(|own| &*own.0 != other));
            if objects.len() > 1 || report.near(name, unused.clone()).is_some() {
                let message =
                    format!("none of this rule's objects has a property `{name}`, so it makes no warp");
                let help = report.suggest(name, unused);
                report.add(Finding::new(Code::DanglingPortal, *span, message).help(help));
                is_valid = false;
            }
        }
        is_valid
    }

    /// Returns the rule's `when`, and the timetable that the object's properties give, as a town file would.
    pub fn door(&self, object: &Object, report: &mut Report) -> Json {
        let mut door = Json::empty_object().at(object.span);
        door.push("when", self.when.clone());
        for key in TIMETABLE {
            let Some(text) = object.properties.filled(key) else {
                let names = object.properties.0.keys().map(|name| &**name);
                if let Some(slip) = nearest(key, names).filter(|_| object.properties.get(key).is_none()) {
                    let message = format!("this warp's property `{slip}` is not read");
                    report.add(
                        Finding::new(Code::NearName, object.span, message)
                            .help(format!("did you mean `{key}`?")),
                    );
                }
                continue;
            };
            // An editor gives every object of a class its number fields, at 0 until they are set.
            let number = Decimal::parse(text).filter(|_| key == "minutes");
            if number.is_none_or(|number| number.0 != 0) {
                door.push(key, number.map_or_else(|| Json::from(text), Json::from).at(object.span));
            }
        }
        door
    }

    /// `None` if the object is no warp by this rule. An error is why the warp is left out.
    pub fn destination(
        &self,
        object: &Object,
        project: u32,
        targets: &WarpTargets,
    ) -> Option<Result<WarpDestination, String>> {
        let properties = &object.properties;
        if !self.picks(object) {
            return None;
        }
        let property =
            |name: &str| properties.filled(name).ok_or_else(|| format!("it has no property `{name}`"));
        Some(match &self.format {
            DestinationFormat::SeparateProperties([world, x, y]) => {
                property(world).and_then(|world| destination([world, property(x)?, property(y)?], [x, y]))
            }
            DestinationFormat::OneProperty(names, pieces) => {
                let named = properties.0.iter().filter(|(name, _)| names.matches(name));
                destination(
                    named.flat_map(|(_, value)| value.texts()).find_map(|text| fit(pieces, text))?,
                    ["x", "y"],
                )
            }
            // An object with no target is where others arrive. Tiled writes none as 0.
            DestinationFormat::Target(name) => {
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

fn destination([world, x, y]: [&str; 3], [x_name, y_name]: [&str; 2]) -> Result<WarpDestination, String> {
    let axis = |text, name| {
        Decimal::parse(text)
            .map(|number| number.0)
            .ok_or_else(|| format!("its `{name}` is `{text}`, not a number"))
    };
    let is_file = MAP_EXTENSIONS.iter().any(|extension| world.to_ascii_lowercase().ends_with(extension));
    let world = if is_file { file_stem(world) } else { world };
    Ok((world.into(), Point { x: axis(x, x_name)?, y: axis(y, y_name)?, z: 0 }))
}

fn pieces(json: &Json, report: &mut Report) -> Option<Vec<PatternPiece>> {
    let pattern = report.text(json)?;
    let (mut pieces, mut rest) = (Vec::new(), pattern.trim());
    while let Some(letter) = rest.chars().next() {
        let slot = SLOTS.iter().position(|slot| rest.starts_with(slot));
        rest = &rest[slot.map_or(letter.len_utf8(), |slot| SLOTS[slot].len())..];
        match (slot, pieces.last_mut()) {
            (Some(slot), _) => pieces.push(PatternPiece::Slot(slot)),
            (None, Some(PatternPiece::Text(text))) => text.push(letter),
            (None, _) => pieces.push(PatternPiece::Text(letter.into())),
        }
    }
    if (0..AXES.len())
        .any(|slot| pieces.iter().filter(|&piece| *piece == PatternPiece::Slot(slot)).count() != 1)
    {
        return report.expected(json, "a pattern with {world}, {x} and {y} once each");
    }
    Some(pieces)
}

/// The world, x and y in a text. A number takes its digits, and any other slot all up to the pattern's next text.
fn fit<'t>(pieces: &[PatternPiece], mut rest: &'t str) -> Option<[&'t str; 3]> {
    let mut slots = [""; SLOTS.len()];
    for (index, piece) in pieces.iter().enumerate() {
        match piece {
            PatternPiece::Text(text) => rest = rest.strip_prefix(&**text)?,
            &PatternPiece::Slot(slot) => {
                rest = rest.trim_start();
                let end = match (slot, pieces.get(index + 1)) {
                    (1 | 2, _) => {
                        rest.find(|c: char| !c.is_ascii_digit() && !"-.".contains(c)).unwrap_or(rest.len())
                    }
                    (_, Some(PatternPiece::Text(next))) => rest.find(&**next)?,
                    _ => rest.len(),
                };
                (slots[slot], rest) = rest.split_at(end);
            }
        }
    }
    rest.is_empty().then(|| [slots[0].trim(), slots[1], slots[2]])
}
