//! JSON values as the types that fields want.
//!
//! Each reader takes a value that may be left out. It gives `None` both for that and for an error,
//! which it has then reported.

use std::ops::RangeInclusive;

use super::limits;
use super::report::{Report, either};
use crate::content::{Facing, Speed};
use crate::space::{MAX_COORDINATE, Point, UNIT};
use crate::text::{Code, Decimal, Finding, Json, JsonKind, Member, Name, Span};
use crate::time::ClockTime;

/// A value that may be left out.
pub(super) trait OptionalJson<'j>: Into<Option<&'j Json>> {}

impl<'j, T: Into<Option<&'j Json>>> OptionalJson<'j> for T {}

impl Report {
    pub fn expected<T>(&mut self, json: &Json, wanted: &str) -> Option<T> {
        self.bad_value(json.span, format!("expected {wanted}, but found {}", json.describe()))
    }

    /// Checks that a value is an object, and warns of keys that are not `known`.
    pub fn object<'j>(
        &mut self,
        json: impl OptionalJson<'j>,
        what: &str,
        known: &[&[&str]],
    ) -> Option<&'j Json> {
        let json = json.into()?;
        if !json.is_object() {
            return self.expected(json, &format!("{what}, as an object"));
        }
        let known = || known.iter().flat_map(|keys| keys.iter().copied());
        #[cfg(test)]
        self.known_fields.insert(known().map(String::from).collect());
        for Member { key, key_span, .. } in json.members() {
            if !known().any(|known| known == &**key) {
                let help = self.suggest(key, known());
                self.add(
                    Finding::new(Code::UnknownField, *key_span, format!("{what} has no field `{key}`"))
                        .help(help),
                );
                self.unknown_fields.insert(*key_span);
            } else if &**key == "allow" {
                self.allow(json);
            }
        }
        Some(json)
    }

    /// Notes the findings that an object allows within itself.
    fn allow(&mut self, object: &Json) {
        for json in object.given("allow").map_or(&[][..], Json::one_or_many) {
            let Some(name) = self.text(json) else { continue };
            match Code::named(&name) {
                Some(code) if code.can_be_allowed() => self.add_allowance(code, object.span),
                Some(_) => {
                    _ = self.bad_value::<()>(
                        json.span,
                        format!("`{name}` stops a town from being read, so it cannot be allowed"),
                    )
                }
                None => _ = self.unknown::<()>(json.span, "code", &name, Code::allowable()),
            }
        }
    }

    pub fn required<'j>(&mut self, object: &'j Json, what: &str, key: &str) -> Option<&'j Json> {
        let missing =
            || Finding::new(Code::MissingField, object.span, format!("{what} needs `{key}`")).within(key);
        object.given(key).or_else(|| self.fail(missing()))
    }

    /// Reports an object that has both of two keys that rule each other out.
    pub fn not_both(&mut self, object: &Json, what: &str, [first, second]: [&str; 2]) {
        if let (Some(_), Some(extra)) = (object.given(first), object.given(second)) {
            let message = format!("{what} has `{first}` or `{second}`, not both");
            self.add(Finding::new(Code::BadValue, extra.span, message));
        }
    }

    pub fn list<'j>(&mut self, json: impl OptionalJson<'j>) -> Option<&'j [Json]> {
        let json = json.into()?;
        json.as_list().or_else(|| self.expected(json, "a list"))
    }

    pub fn filled_list<'j>(&mut self, json: impl OptionalJson<'j>, of: &str) -> Option<&'j [Json]> {
        let json = json.into()?;
        let items = json.as_list().filter(|items| !items.is_empty());
        items.or_else(|| self.expected(json, &format!("a list of one or more {of}")))
    }

    /// Reads every item, so that each error is reported, and gives them if all are valid.
    pub fn each<'j, T>(
        &mut self,
        items: &'j [Json],
        mut read: impl FnMut(&mut Self, &'j Json) -> Option<T>,
    ) -> Option<Vec<T>> {
        all(items.iter().map(|item| read(self, item)))
    }

    /// An object whose keys are the user's own names. Lua and PHP write an empty one as `[]`.
    pub fn table<'j>(&mut self, json: impl OptionalJson<'j>) -> Option<&'j [Member]> {
        let json = json.into()?;
        let is_table = json.is_object() || json.as_list().is_some_and(<[Json]>::is_empty);
        if is_table { Some(json.members()) } else { self.expected(json, "an object") }
    }

    pub fn flag<'j>(&mut self, json: impl OptionalJson<'j>) -> Option<bool> {
        let json = json.into()?;
        json.as_bool().or_else(|| self.expected(json, "true or false"))
    }

    pub fn text<'j>(&mut self, json: impl OptionalJson<'j>) -> Option<Name> {
        let json = json.into()?;
        json.as_name().cloned().or_else(|| self.expected(json, "a text"))
    }

    pub fn filled_text<'j>(&mut self, json: impl OptionalJson<'j>) -> Option<Name> {
        let json = json.into()?;
        self.text(json)
            .filter(|text| !text.is_empty() || self.bad_value(json.span, "this is empty").unwrap_or(false))
    }

    /// A list of texts, or just one.
    pub fn texts<'j>(&mut self, json: impl OptionalJson<'j>) -> Vec<Name> {
        json.into().map_or(&[][..], Json::one_or_many).iter().filter_map(|item| self.text(item)).collect()
    }

    pub fn id<'j>(&mut self, json: impl OptionalJson<'j>) -> Option<Name> {
        let json = json.into()?;
        self.text(json).filter(|id| self.check_id(id, json.span))
    }

    pub fn required_id(&mut self, object: &Json, what: &str) -> Option<Name> {
        let id = self.required(object, what, "id");
        self.id(id)
    }

    /// Refuses an id that could be mistaken for another part of a location.
    pub fn check_id(&mut self, id: &str, span: Span) -> bool {
        if id.len() > limits::ID_BYTES {
            return self
                .limit(span, format!("an id has at most {} bytes", limits::ID_BYTES))
                .unwrap_or(false);
        }
        let fault = match id {
            "" => "an id cannot be empty".into(),
            _ if id.contains('/') => format!("`{id}` cannot be an id, because it holds a `/`"),
            _ if id.starts_with('@') => format!("`{id}` cannot be an id, because it starts with `@`"),
            _ if coordinates(id).is_some() => {
                format!("`{id}` cannot be an id, because it reads as coordinates")
            }
            _ => return true,
        };
        self.bad_value(span, fault).unwrap_or(false)
    }

    /// One of some words, in any letter case.
    pub fn choice<'j, T: Copy>(&mut self, json: impl OptionalJson<'j>, options: &[(&str, T)]) -> Option<T> {
        let json = json.into()?;
        let word = json.as_str().unwrap_or_default().trim();
        let chosen = options.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        chosen
            .map(|&(_, value)| value)
            .or_else(|| self.expected(json, &either(options.iter().map(|option| option.0))))
    }

    pub fn whole<'j>(&mut self, json: impl OptionalJson<'j>, range: RangeInclusive<u32>) -> Option<u32> {
        let json = json.into()?;
        let number = json.as_integer().and_then(|number| number.try_into().ok());
        number.filter(|number| range.contains(number)).or_else(|| {
            self.expected(json, &format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    /// Reads a whole number from `least` on. One above `limit` is reported as a `limit` issue, not as a bad
    /// value.
    pub fn count<'j>(&mut self, json: impl OptionalJson<'j>, least: u32, limit: u32) -> Option<u32> {
        let json = json.into().filter(|json| self.is_within(json, limit.into()))?;
        self.whole(json, least..=limit)
    }

    /// Millionths.
    pub fn number<'j>(&mut self, json: impl OptionalJson<'j>, range: RangeInclusive<i64>) -> Option<i64> {
        let json = json.into()?;
        json.as_millionths().filter(|number| range.contains(number)).or_else(|| {
            self.expected(
                json,
                &format!("a number from {} to {}", Decimal(*range.start()), Decimal(*range.end())),
            )
        })
    }

    /// Millionths above 0, up to a limit in whole units.
    pub fn positive<'j>(&mut self, json: impl OptionalJson<'j>, limit: i64) -> Option<u64> {
        let json = json.into().filter(|json| self.is_within(json, limit))?;
        let number = json.as_millionths().filter(|&number| number > 0);
        number.map(i64::unsigned_abs).or_else(|| self.expected(json, "a number above 0"))
    }

    fn is_within(&mut self, json: &Json, limit: i64) -> bool {
        let is_over = matches!(&json.kind, JsonKind::Number(text) if !text.starts_with('-'))
            && json.as_millionths().is_none_or(|number| number > limit * UNIT);
        !is_over
            || self
                .limit(json.span, format!("{} is over the limit of {limit}", json.describe()))
                .unwrap_or(false)
    }

    pub fn facing<'j>(&mut self, json: impl OptionalJson<'j>) -> Option<Facing> {
        self.choice(json, &Facing::ALL.map(|facing| (facing.name(), facing)))
    }

    pub fn speed<'j>(&mut self, json: impl OptionalJson<'j>) -> Option<Speed> {
        self.positive(json, limits::SPEED).map(Speed)
    }

    /// A time of day in whole minutes.
    pub fn time<'j>(&mut self, json: impl OptionalJson<'j>) -> Option<ClockTime> {
        let json = json.into()?;
        match json.as_str().or_else(|| self.expected(json, "a time, such as \"09:40\""))?.parse::<ClockTime>()
        {
            Ok(time) if time.whole_minutes().is_some() => Some(time),
            Ok(time) => {
                self.bad_value(json.span, format!("`{time}` has seconds, but times here are whole minutes"))
            }
            Err(message) => self.bad_value(json.span, message),
        }
    }

    /// `[x, y]` or `[x, y, z]`.
    pub fn point<'j>(&mut self, json: impl OptionalJson<'j>) -> Option<Point> {
        let json = json.into()?;
        let axes = json.as_list().filter(|axes| (2..=3).contains(&axes.len()));
        let axes = axes.or_else(|| self.expected(json, "coordinates, such as [3, 4]"))?;
        self.point_of(axes, json.span)
    }

    /// A box, as its least corner and its greatest.
    pub fn corners(&mut self, json: &Json) -> Option<[Point; 2]> {
        let corners = match json.as_list() {
            Some([one, other]) if one.as_list().is_some() => [one, other].map(|corner| self.point(corner)),
            Some(axes @ [_, _, _, _]) => [&axes[..2], &axes[2..]].map(|axes| self.point_of(axes, json.span)),
            _ => return self.expected(json, "a box, such as [[0, 0], [5, 3]]"),
        };
        let (one, other) = (corners[0]?, corners[1]?);
        Some([i64::min, i64::max].map(|pick| Point {
            x: pick(one.x, other.x),
            y: pick(one.y, other.y),
            z: pick(one.z, other.z),
        }))
    }

    /// Two or three numbers.
    pub fn point_of(&mut self, axes: &[Json], span: Span) -> Option<Point> {
        let axes = self.each(axes, |report, axis| match axis.kind {
            JsonKind::Number(_) => Some(axis.as_millionths().unwrap_or(i64::MAX)),
            _ => report.expected(axis, "a number"),
        })?;
        self.bounded(point_from(&axes)?, span)
    }

    pub fn bounded(&mut self, point: Point, span: Span) -> Option<Point> {
        let bounds = -MAX_COORDINATE * UNIT..=MAX_COORDINATE * UNIT;
        if [point.x, point.y, point.z].iter().all(|axis| bounds.contains(axis)) {
            return Some(point);
        }
        self.limit(span, format!("coordinates run from -{MAX_COORDINATE} to {MAX_COORDINATE}"))
    }
}

/// As `collect`, but it does not stop at the first `None`, so that every error is reported.
pub(super) fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    let items: Vec<Option<T>> = items.collect();
    items.into_iter().collect()
}

/// Reads `x,y` or `x,y,z`.
pub(super) fn coordinates(text: &str) -> Option<Point> {
    text.contains(',').then_some(())?;
    let axis = |part: &str| {
        let part = part.trim().strip_prefix('+').unwrap_or(part.trim());
        // A number too large to hold is still a coordinate, and is refused as over the limit.
        let is_number = || part.ends_with(|last: char| last.is_ascii_digit()) && part.parse::<f64>().is_ok();
        Decimal::parse(part).map(|decimal| decimal.0).or_else(|| is_number().then_some(i64::MAX))
    };
    point_from(&text.split(',').map(axis).collect::<Option<Vec<i64>>>()?)
}

fn point_from(axes: &[i64]) -> Option<Point> {
    match *axes {
        [x, y] => Some(Point { x, y, z: 0 }),
        [x, y, z] => Some(Point { x, y, z }),
        _ => None,
    }
}

/// Writes a point as [`coordinates`] reads it.
pub(super) fn coordinates_text(Point { x, y, z }: Point) -> String {
    let (x, y) = (Decimal(x), Decimal(y));
    if z == 0 { format!("{x},{y}") } else { format!("{x},{y},{}", Decimal(z)) }
}
