//! Promises: a designer's own rules, for the proof.

use std::ops::Range;

use super::condition_users::ConditionUser;
use super::events::settled;
use super::reader::ContentReader;
use crate::author::ids::{declare, id_of};
use crate::author::report::either;
use crate::author::schema::fields;
use crate::content::{Area, Condition, Location, Promise, PromiseRule, Unknown};
use crate::text::{Code, Finding, Json, Name, Owner, Severity, Sources, Span, find_id_by};
use crate::time::DAY_MINUTES;

/// The key that makes each kind of promise, and the other keys that go with it.
const KINDS: [(&str, &[&str]); 4] = [
    ("staffed", &["who", "activity", "from", "to", "when"]),
    ("at", &["who", "from", "to", "when"]),
    ("apart", &["from", "to", "when"]),
    ("times_every", &["who"]),
];

impl ContentReader<'_> {
    /// A mod or a patch may take away what a promise names. That must not stop a game, so the promise is then left
    /// out with a warning.
    pub(super) fn promises(&mut self, items: &[Json], sources: &Sources) -> Vec<Promise> {
        declare(items, "promise", self.report);
        let files = (1..sources.next_number()).map(|file| sources.owner(Span::new(file, 0..0)));
        let changers = Vec::from_iter(files.filter(|owner| **owner != Owner::Town));
        let read = |json: &Json| {
            self.report.object(json, "a promise", &[fields::PROMISE])?;
            match changers.iter().all(|&owner| owner == sources.owner(json.span)) {
                true => self.sound_promise(json),
                false => self.promise_or_warning(json),
            }
        };
        items.iter().filter_map(read).collect()
    }

    /// An error costs only its own promise, so that `check` can go on.
    fn sound_promise(&mut self, json: &Json) -> Option<Promise> {
        let mark = self.report.mark();
        let promise = self.promise(json);
        self.report.catch_since(mark, Unknown::Places).is_empty().then_some(promise?)
    }

    fn promise_or_warning(&mut self, json: &Json) -> Option<Promise> {
        let outer = std::mem::take(self.report);
        let promise = self.sound_promise(json);
        let own = std::mem::replace(self.report, outer);
        for mut finding in own.findings().cloned() {
            if finding.severity == Severity::Error {
                finding.message += &format!(", so promise `{}` is not proved", id_of(json));
                (finding.code, finding.severity) = (Code::Unproved, Severity::Warning);
            }
            self.report.add(finding);
        }
        promise
    }

    fn promise(&mut self, json: &Json) -> Option<Promise> {
        let (id, (kind, value)) = (id_of(json), self.promise_kind(json)?);
        let who = self.promised_npcs(json, &id);
        let when = self.condition(json.given("when"), ("promise", &id), ConditionUser::Promise);
        let hours = self.promised_hours(json);
        let rule = match kind {
            "staffed" => self.staffed(value, json.given("activity")),
            "at" => self.promised_place(json, value, who.as_ref()).map(PromiseRule::At),
            "apart" => self.kept_apart(value).map(PromiseRule::Apart),
            _ => self.report.whole(value, 1..=DAY_MINUTES).map(PromiseRule::TimesEvery),
        };
        Some(Promise { id, rule: rule?, who, when, hours: hours?, span: json.span })
    }

    /// Returns the key that says what is promised, and its value.
    fn promise_kind<'j>(&mut self, json: &'j Json) -> Option<(&'static str, &'j Json)> {
        let mut given = KINDS.iter().filter_map(|&(kind, keys)| Some((kind, keys, json.given(kind)?)));
        let Some((kind, keys, value)) = given.next() else {
            let message = format!("a promise needs {}", either(KINDS.map(|(kind, _)| kind)));
            return self.report.fail(Finding::new(Code::MissingField, json.span, message));
        };
        if let Some((other, ..)) = given.next() {
            self.report.not_both(json, "a promise", [kind, other]);
            return None;
        }
        for key in KINDS[0].1.iter().filter(|key| !keys.contains(key)) {
            if let Some(stray) = json.given(key) {
                return self.report.bad_value(stray.span, format!("a promise with `{kind}` has no `{key}`"));
            }
        }
        Some((kind, value))
    }

    fn promised_npcs(&mut self, promise: &Json, id: &str) -> Option<Condition> {
        let json = promise.given("who")?;
        let is_npc = |name: &str| {
            !self.conditions.contains_key(name)
                && self.entity_table.as_ref().is_some_and(|all| all.get(name).is_some())
        };
        if json.one_or_many().first().and_then(Json::as_str).is_some_and(is_npc) {
            let finding =
                Finding::new(Code::BadValue, json.span, "`who` is a condition, and not an NPC's id");
            self.report.add(finding.help(format!(r#"write {{"id": {json}}}"#)));
            return Some(Condition::Any(Vec::new()));
        }
        self.condition(json, ("promised", id), ConditionUser::AnyNpc)
    }

    /// Returns `None` for an error.
    fn promised_hours(&mut self, json: &Json) -> Option<Option<Range<u32>>> {
        if json.given("from").is_none() && json.given("to").is_none() {
            return Some(None);
        }
        let [from, to] = [("from", "to"), ("to", "from")]
            .map(|(key, other)| self.report.required(json, &format!("a promise with `{other}`"), key));
        let (start, end) = (self.report.time(from), self.report.time(to));
        let (start, minutes) = self.part_of_day(start?, end?, to?.span)?;
        if start + minutes > 2 * DAY_MINUTES {
            return self.report.bad_value(to?.span, "a promise's hours end by the end of the next day");
        }
        Some(Some(start..start + minutes))
    }

    fn staffed(&mut self, json: &Json, activity: Option<&Json>) -> Option<PromiseRule> {
        let activity = self.report.filled_text(activity);
        match self.area(json, None)?.0 {
            Area::Location(Location::Binding(_) | Location::Nowhere) => {
                self.report.expected(json, "a world or a place, which is the same for all who may staff it")
            }
            at => Some(PromiseRule::Staffed { at, activity }),
        }
    }

    fn promised_place(&mut self, promise: &Json, json: &Json, who: Option<&Condition>) -> Option<Area> {
        self.report.required(promise, "a promise with `at`", "who")?;
        let (area, _) = self.area(json, None)?;
        if let Area::Location(Location::Binding(name)) = &area {
            self.check_promised_binding(name, json.span, who?);
        }
        Some(area)
    }

    fn check_promised_binding(&mut self, name: &Name, span: Span, who: &Condition) {
        let table = self.entity_table.clone();
        for npc in table.iter().flat_map(|table| table.declarations()).filter(|one| one.is_npc) {
            let Some(names) = npc.bindings.as_ref().map(|bindings| &bindings.names) else { continue };
            if !names.contains(name) && settled(who, npc) != Some(false) {
                let message = format!("`{}` has no binding `{name}`", npc.id);
                let outer = self.report.npc.replace(npc.id.clone());
                self.report.not_among::<()>(span, message, name, names.iter().map(|name| &**name));
                self.report.npc = outer;
            }
        }
    }

    fn kept_apart(&mut self, json: &Json) -> Option<Vec<Name>> {
        let listed = json.as_list().filter(|listed| listed.len() >= 2);
        let listed = listed.or_else(|| self.report.expected(json, "a list of two or more NPCs"))?;
        let (table, mut npcs) = (self.entity_table.clone()?, Vec::new());
        for json in listed {
            let Some(id) = self.report.id(json) else { continue };
            match find_id_by(&id, |id| table.get(id)).or_else(|| table.member(&id, json.span, self.report)) {
                Some(npc) if !npc.is_npc => {
                    let message = format!("`{id}` is not an NPC, so the proof does not know where it goes");
                    self.report.bad_value::<()>(json.span, message);
                }
                Some(npc) if npcs.contains(&npc.id) => {
                    self.report.duplicate(json.span, "NPC of this promise", &id)
                }
                Some(npc) => npcs.push(npc.id.clone()),
                None => {}
            }
        }
        (npcs.len() == listed.len()).then_some(npcs)
    }
}
