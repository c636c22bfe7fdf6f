//! Conditions: their keys, their names and their size.

use std::sync::Arc;

use super::comparisons::{is_true, joined};
use super::condition_users::ConditionUser;
use super::reader::ContentReader;
use crate::author::limits;
use crate::author::report::keys;
use crate::author::schema::fields;
use crate::author::values::{OptionalJson, all};
use crate::content::{Condition, Subject, Unknown};
use crate::space::UNIT;
use crate::text::{Code, Finding, Json, Member, Name, Span, composed, find_id_by};

/// Counts the `chance` keys of one owner, so that each gets its own random salt.
struct ChanceSalts<'a> {
    owner: (&'a str, &'a str),
    count: u32,
}

impl ContentReader<'_> {
    pub(super) fn named_conditions(&mut self, members: &[Member]) {
        for Member { key, key_span, value } in members {
            self.report.check_id(key, *key_span);
            if self.named_conditions.unread.insert(key.clone(), value.clone()).is_some() {
                self.report.duplicate(*key_span, "condition", key);
            }
        }
        for Member { key, key_span, .. } in members {
            // Each use of it meets its errors again.
            self.catch(Unknown::Days, |reader| {
                let condition = reader.named(key, *key_span);
                condition.inspect(|condition| reader.check_user(condition, ConditionUser::Unknown, *key_span))
            });
        }
    }

    /// Reads a condition. `owner` is the kind and the id of what it belongs to. An invalid condition becomes
    /// one that never holds.
    pub(super) fn condition<'j>(
        &mut self,
        json: impl OptionalJson<'j>,
        owner: (&str, &str),
        user: ConditionUser,
    ) -> Option<Condition> {
        let json = json.into()?;
        let condition = self.bounded_condition(json, owner).unwrap_or(Condition::Any(Vec::new()));
        self.check_user(&condition, user, json.span);
        Some(condition)
    }

    fn bounded_condition(&mut self, json: &Json, owner: (&str, &str)) -> Option<Condition> {
        let condition = self.part(json, &mut ChanceSalts { owner, count: 0 })?;
        if fits(&condition, &mut { limits::CONDITION_PARTS }, limits::CONDITION_DEPTH) {
            Some(condition)
        } else {
            self.too_large(json.span)
        }
    }

    fn too_large(&mut self, span: Span) -> Option<Condition> {
        let (parts, depth) = (limits::CONDITION_PARTS, limits::CONDITION_DEPTH);
        self.report.limit(
            span,
            format!(
                "with its names written out, this condition has over {parts} parts or nests over {depth} deep"
            ),
        )
    }

    fn part(&mut self, json: &Json, salts: &mut ChanceSalts) -> Option<Condition> {
        if self.named_conditions.depth >= limits::CONDITION_DEPTH {
            return self.too_large(json.span);
        }
        self.named_conditions.depth += 1;
        let condition = if let Some(name) = json.as_name() {
            self.named(name, json.span)
        } else if json.is_object() {
            all(json.sorted_members().into_iter().map(|member| self.clause(member, salts)))
                .map(|parts| joined(parts, Condition::All))
        } else {
            self.report.expected(json, "a condition: an object, or a name from `conditions`")
        };
        self.named_conditions.depth -= 1;
        condition
    }

    pub fn named(&mut self, name: &Name, span: Span) -> Option<Condition> {
        if let Some(json) = self.named_conditions.unread.remove(name) {
            self.named_conditions.being_read.push(name.clone());
            let (condition, mut errors) =
                self.catch(Unknown::Days, |reader| reader.bounded_condition(&json, ("condition", name)));
            if condition.is_none() || !errors.is_empty() {
                // Names that double at each step would otherwise double these too.
                errors.sort_unstable();
                errors.dedup_by_key(|error| error.cause);
                self.named_conditions.invalid.insert(name.clone(), errors);
            }
            self.conditions.to_mut().extend(condition.map(|condition| (name.clone(), Arc::new(condition))));
            self.named_conditions.being_read.pop();
        }
        if let Some(errors) = self.named_conditions.invalid.get(name) {
            self.report.raise_at::<()>(span, errors);
        }
        if let Some(condition) = self.conditions.get(name) {
            return Some(Condition::Named(name.clone(), condition.clone()));
        }
        if let Some(first) = self.named_conditions.being_read.iter().position(|other| other == name) {
            let circle = self.named_conditions.being_read[first..].join("` uses `");
            return self
                .report
                .bad_value(span, format!("conditions go round in a circle: `{circle}` uses `{name}`"));
        }
        if self.named_conditions.invalid.contains_key(name) {
            return None;
        }
        if self.town.fact_id(name).is_some() && !self.report.is_incomplete("condition") {
            let finding =
                Finding::new(Code::UnknownName, span, format!("`{name}` is a fact, not a condition"));
            return self
                .report
                .fail(finding.help(format!("say what it must be, as in {{\"{name}\": true}}")));
        }
        self.report.unknown(
            span,
            "condition",
            name,
            keys(&self.conditions).chain(keys(&self.named_conditions.unread)),
        )
    }

    fn clause(&mut self, member: &Member, salts: &mut ChanceSalts) -> Option<Condition> {
        let Member { key, key_span, value } = member;
        let span = Span { end: value.span.end, ..*key_span };
        if let Some(fact) = self.town.fact_id(key) {
            let test = self.test(value, |reader, json| reader.report.value(json))?;
            self.check_test(&self.town.facts[fact.0 as usize], &test, span);
            return Some(Condition::Test(Subject::Fact(fact), test, span));
        }
        let items = value.one_or_many();
        match &**key {
            "all" => all(items.iter().map(|item| self.part(item, salts))).map(Condition::All),
            "any" => all(items.iter().map(|item| self.part(item, salts))).map(Condition::Any),
            "not" => Some(Condition::Not(self.part(value, salts)?.into())),
            "season" => self.calendar_test(Subject::Season, value, span),
            "weekday" => self.calendar_test(Subject::Weekday, value, span),
            "day" => self.calendar_test(Subject::DayOfSeason, value, span),
            "year" => self.calendar_test(Subject::Year, value, span),
            "time" => self.time_test(value, span),
            "tag" => self.any_of(value, |reader, tag| {
                Some(Condition::Tag(composed(&reader.report.text(tag)?).into(), span))
            }),
            "id" => self.any_of(value, |reader, id| Some(Condition::Id(reader.entity_id(id)?, span))),
            "story" | "fired" => self.any_of(value, |reader, json| {
                let (name, ids) = (reader.report.text(json)?, &reader.town.beat_ids);
                let beat =
                    ids.get(&name).or_else(|| reader.report.unknown(json.span, "beat", &name, keys(ids)))?;
                let subject =
                    if &**key == "story" { Subject::BeatActive(*beat) } else { Subject::BeatFired(*beat) };
                Some(is_true(subject, span))
            }),
            "where" => self.any_of(value, |reader, json| reader.where_test(json, span)),
            "chance" => {
                salts.count += 1;
                let salt = crate::digest::chance_salt(salts.owner, salts.count);
                Some(Condition::Chance { odds: self.report.number(value, 0..=UNIT)? as u32, salt, span })
            }
            _ => {
                let subject = self.field_subject(key, *key_span)?;
                Some(Condition::Test(
                    subject,
                    self.test(value, |reader, json| reader.report.value(json))?,
                    span,
                ))
            }
        }
    }

    /// An id that nobody has may be that of an NPC who is made in play, so it is only warned of if it looks like a slip.
    fn entity_id(&mut self, json: &Json) -> Option<Name> {
        let id = self.report.id(json)?;
        let Some(table) = self.entity_table.clone() else { return Some(id) };
        if let Some(known) = find_id_by(&id, |id| table.get(id)) {
            return Some(known.id.clone());
        }
        if let Some(near) = self.report.near(&id, table.ids()) {
            let finding = Finding::new(Code::NearName, json.span, format!("nobody has the id `{id}`"));
            self.report.add(finding.help(format!("did you mean `{near}`?")));
        }
        Some(id)
    }

    fn field_subject(&mut self, key: &str, span: Span) -> Option<Subject> {
        if let Some(field) = key.strip_prefix("self.") {
            return Some(Subject::OwnField(field.into()));
        }
        if let Some((entity, field)) = self.entity_and_field(key) {
            return Some(Subject::Field { entity, field });
        }
        let (facts, field) = (self.town.facts.iter().map(|fact| &*fact.name), self.with_field_prefix(key));
        self.report.unknown(
            span,
            "fact",
            key,
            facts.chain(fields::CONDITION.iter().copied()).chain(field.as_deref()),
        )
    }

    /// How a field is written, if this is one that lacks its `self.` or its `npc.`.
    pub(super) fn with_field_prefix(&self, key: &str) -> Option<String> {
        let (table, theirs) = (self.entity_table.as_ref()?, format!("npc.{key}"));
        match self.entity_and_field(&theirs) {
            Some((entity, _)) if table.get(&entity).is_some() => Some(theirs),
            _ => table.all_fields.contains_key(key).then(|| format!("self.{key}")),
        }
    }

    /// Splits `npc.ID.FIELD`. Both may hold dots, so a known id decides, and otherwise the last dot.
    pub(super) fn entity_and_field(&self, key: &str) -> Option<(Name, Name)> {
        let path = key.strip_prefix("npc.")?;
        let is_known = |id: &str| match &self.entity_table {
            Some(entity_table) => entity_table.get(id).is_some(),
            None => self.town.entities.iter().any(|entity| &*entity.id == id),
        };
        let (first, last) = (path.find('.')?, path.rfind('.')?);
        let mut dots = path.rmatch_indices('.').map(|(dot, _)| dot).filter(|_| first != last);
        let dot = dots.find(|&dot| is_known(&path[..dot])).unwrap_or(last);
        Some((path[..dot].into(), path[dot + 1..].into()))
    }

    /// One thing, or a list of which any will do.
    pub(super) fn any_of(
        &mut self,
        json: &Json,
        read: impl Fn(&mut Self, &Json) -> Option<Condition>,
    ) -> Option<Condition> {
        let items = self.alternatives(json)?;
        all(items.iter().map(|item| read(self, item))).map(|parts| joined(parts, Condition::Any))
    }

    pub(super) fn alternatives<'j>(&mut self, json: &'j Json) -> Option<&'j [Json]> {
        match json.one_or_many() {
            [] => self.report.bad_value(json.span, "nothing is in an empty list, so this never holds"),
            items => Some(items),
        }
    }
}

/// Whether a condition is within the limits. It stops as soon as `parts_left` runs out, so that names which
/// double at each step are refused quickly.
fn fits(condition: &Condition, parts_left: &mut usize, depth: usize) -> bool {
    if *parts_left == 0 || depth == 0 {
        return false;
    }
    *parts_left -= 1;
    match condition {
        Condition::All(parts) | Condition::Any(parts) => {
            parts.iter().all(|part| fits(part, parts_left, depth - 1))
        }
        Condition::Not(inner) => fits(inner, parts_left, depth - 1),
        Condition::Named(_, inner) => fits(inner, parts_left, depth - 1),
        _ => true,
    }
}
