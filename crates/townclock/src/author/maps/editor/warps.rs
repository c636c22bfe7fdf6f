//! Which objects, tiles and properties of a map are warps, and where each leads.

use std::collections::{BTreeMap, BTreeSet};

use super::level::{Level, NamedLevel, Object, Tile};
use super::patterns::{Patterns, PropertyFilter, optional};
use super::properties::Properties;
use super::warp_pattern::{Slots, WarpPattern};
use crate::author::files::{file_stem, matches};
use crate::author::report::{Report, keys};
use crate::author::schema::fields;
use crate::author::worlds::FarWall;
use crate::space::{Point, UNIT, cell_at};
use crate::text::{Code, Decimal, Finding, Json, Name, Span, folded, nearest};

const WHAT: &str = "`portals`";
const AXES: [&str; 3] = ["world", "x", "y"];

/// The properties of a warp that mean what they do on a portal.
const TIMETABLE: [&str; 3] = ["hours", "departures", "minutes"];
const MAP_EXTENSIONS: [&str; 3] = [".tmx", ".tmj", ".json"];

/// A world's name, and a point in it.
pub(super) type WarpDestination = (Name, Point);

pub(super) struct WarpRule {
    pub types: Patterns,
    pub tiles: Patterns,
    property_filter: Option<PropertyFilter>,
    format: DestinationFormat,
    when: Option<Json>,
    /// The properties of objects and tiles that the rule names in full, and where.
    properties: Vec<(Name, Span)>,
}

/// How a warp's far end is written.
enum DestinationFormat {
    /// The properties that hold its world, x and y.
    SeparateProperties([Name; 3]),
    /// All in the text of one property.
    OneProperty(Patterns, WarpPattern),
    /// Both ends of many warps, in a property of the map that is named there.
    Listed(Name, Span, WarpPattern),
    /// The property that refers to another object.
    Target(Name),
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
        Some((
            name.clone(),
            cell_point(level.coordinates(level.lattice.middle_cell(&object.footprint.outline))),
        ))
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
        for key in ["type", "tiles", "if", "property", "target", "world"] {
            report.not_both(json, WHAT, ["map_property", key]);
        }
        let picks_any = json.given("tiles").or(json.given("map_property")).is_some()
            || report.required(json, WHAT, "type").is_some();
        let [types, tiles] = ["type", "tiles"].map(|key| Patterns::read(json.given(key), report));
        let property_filter = optional(json.given("if"), |json| PropertyFilter::read(json, report));
        let format = if let Some(name) = json.given("map_property") {
            let pattern = report.required(json, WHAT, "pattern")?;
            DestinationFormat::Listed(
                report.filled_text(name)?,
                name.span,
                WarpPattern::read(pattern, true, report)?,
            )
        } else if let Some(target) = json.given("target") {
            DestinationFormat::Target(report.filled_text(target)?)
        } else if json.given("pattern").or(json.given("property")).is_some() {
            let [property, pattern] = ["property", "pattern"].map(|key| report.required(json, WHAT, key));
            DestinationFormat::OneProperty(
                Patterns::read(Some(property?), report)?,
                WarpPattern::read(pattern?, false, report)?,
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
            types: types.filter(|_| picks_any)?,
            tiles: tiles?,
            property_filter: property_filter?,
            format,
            when: json.given("when").cloned(),
            properties,
        })
    }

    pub fn picks(&self, object: &Object) -> bool {
        self.types.matches(&object.kind) && self.meets_its_if(&object.properties)
    }

    /// Most tiles that have properties are no warps, so one must have some property that the rule reads.
    pub fn picks_tile(&self, tile: &Tile) -> bool {
        let is_read = |(name, _): &(Name, Span)| tile.properties.filled(name).is_some();
        tile.is_of(&self.tiles)
            && self.meets_its_if(&tile.properties)
            && (self.properties.is_empty() || self.properties.iter().any(is_read))
    }

    fn meets_its_if(&self, properties: &Properties) -> bool {
        self.property_filter.as_ref().is_none_or(|filter| filter.matches(properties))
    }

    /// An object that is a target may be a door in a wall itself.
    pub fn far_wall(&self) -> FarWall {
        if matches!(self.format, DestinationFormat::Target(_)) { FarWall::IsADoor } else { FarWall::Warns }
    }

    #[cfg(feature = "tiled")]
    pub fn reads_the_map(&self) -> bool {
        matches!(self.format, DestinationFormat::Listed(..))
    }

    /// Reports a property that none of the rule's objects has, once for the rule and not for each object.
    /// Returns whether the rule can make any warp.
    pub fn check_properties(&self, levels: &[&Level], report: &mut Report) -> bool {
        if let DestinationFormat::Listed(name, span, _) = &self.format {
            let known = BTreeSet::from_iter(levels.iter().flat_map(|level| keys(&level.properties.0)));
            if !levels.is_empty() && !known.iter().any(|other| matches(name, other)) {
                let message =
                    format!("none of these maps has a property `{name}`, so this rule makes no warp");
                let help = report.suggest(name, known.iter().copied());
                report.add(Finding::new(Code::DanglingPortal, *span, message).help(help));
            }
            return true;
        }
        let of_objects = levels.iter().flat_map(|level| level.objects()).filter(|one| self.picks(one));
        let tiles = Level::tiles_of(levels).filter(|tile| tile.is_of(&self.tiles));
        let objects = Vec::from_iter(
            of_objects.map(|object| &object.properties).chain(tiles.map(|tile| &tile.properties)),
        );
        let known: BTreeSet<&str> = objects.iter().flat_map(|properties| keys(&properties.0)).collect();
        let is_known = |name: &str| known.iter().any(|other| folded(other) == folded(name));
        let mut is_valid = true;
        for (name, span) in self.properties.iter().filter(|(name, _)| !is_known(name)) {
            let unused =
                known.iter().copied().filter(|&other| self.properties.iter().all(|own| &*own.0 != other));
            if objects.len() > 1 || !self.tiles.is_empty() || report.near(name, unused.clone()).is_some() {
                let message =
                    format!("none of this rule's objects has a property `{name}`, so it makes no warp");
                let help = report.suggest(name, unused);
                report.add(Finding::new(Code::DanglingPortal, *span, message).help(help));
                is_valid = false;
            }
        }
        if let DestinationFormat::OneProperty(names, pattern) = &self.format {
            let named =
                objects.iter().flat_map(|properties| &properties.0).filter(|(name, _)| names.matches(name));
            let texts =
                Vec::from_iter(named.flat_map(|(_, value)| value.texts()).filter(|text| !text.is_empty()));
            if let Some(first) =
                texts.first().filter(|_| !texts.iter().any(|text| pattern.fit(text).is_some()))
            {
                let finding = Finding::new(
                    Code::DanglingPortal,
                    pattern.span,
                    "no text fits this pattern, so it makes no warp",
                );
                report.add(finding.help(format!("one of them is `{first:.60}`")));
            }
        }
        is_valid
    }

    /// Returns the rule's `when`, and the timetable that a warp's properties give, as a town file would.
    pub fn door(&self, properties: &Properties, span: Span, report: &mut Report) -> Json {
        let mut door = Json::empty_object().at(span);
        door.push("when", self.when.clone());
        for key in TIMETABLE {
            let Some(text) = properties.filled(key) else {
                let names = properties.0.keys().map(|name| &**name);
                if let Some(slip) = nearest(key, names).filter(|_| properties.get(key).is_none()) {
                    let message = format!("this warp's property `{slip}` is not read");
                    report.add(
                        Finding::new(Code::NearName, span, message).help(format!("did you mean `{key}`?")),
                    );
                }
                continue;
            };
            // An editor gives every object of a class its number fields, at 0 until they are set.
            let number = Decimal::parse(text).filter(|_| key == "minutes");
            if number.is_none_or(|number| number.0 != 0) {
                door.push(key, number.map_or_else(|| Json::from(text), Json::from).at(span));
            }
        }
        door
    }

    /// The warps that a map lists in its own properties, each with the coordinates of its near end. An error is why one is left out.
    pub fn listed_in(&self, level: &Level) -> Vec<Result<([i64; 2], WarpDestination), String>> {
        let DestinationFormat::Listed(name, _, pattern) = &self.format else { return Vec::new() };
        let ends = |[world, x, y, from_x, from_y, _]: Slots| {
            let (_, from) = destination([world, from_x, from_y], ["from_x", "from_y"])?;
            Ok((cell_at(level.lattice.tiling, from), destination([world, x, y], ["x", "y"])?))
        };
        let named = level.properties.0.iter().filter(|(key, _)| matches(name, key));
        let repeats = named.flat_map(|(_, value)| value.items()).flat_map(|text| pattern.fit_each(text));
        let misfit = |rest| format!("the map's `{name}` does not fit its pattern from `{rest:.40}` on");
        repeats.map(|slots| slots.map_err(misfit).and_then(ends)).collect()
    }

    /// `None` if the object or tile with these properties is no warp after all. An error is why the warp is left out.
    pub fn destination(
        &self,
        properties: &Properties,
        project: u32,
        targets: &WarpTargets,
    ) -> Option<Result<WarpDestination, String>> {
        let property =
            |name: &str| properties.filled(name).ok_or_else(|| format!("it has no property `{name}`"));
        Some(match &self.format {
            DestinationFormat::SeparateProperties([world, x, y]) => {
                property(world).and_then(|world| destination([world, property(x)?, property(y)?], [x, y]))
            }
            DestinationFormat::Listed(..) => return None,
            DestinationFormat::OneProperty(names, pattern) => {
                let named = properties.0.iter().filter(|(name, _)| names.matches(name));
                let [world, x, y, ..] =
                    named.flat_map(|(_, value)| value.texts()).find_map(|text| pattern.fit(text))?;
                destination([world, x, y], ["x", "y"])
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
