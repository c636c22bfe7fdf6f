//! Story beats.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::condition_users::ConditionUser;
use super::reader::ContentReader;
use crate::author::ids::id_of;
use crate::author::schema::fields;
use crate::content::{Beat, BeatOverride, BeatWrite, Hook, Once};
use crate::text::{Code, Finding, Json, Member, Name};
use crate::time::{DAY_MINUTES, LAST_DAY};

impl ContentReader<'_> {
    pub(super) fn story(&mut self, items: &[Json]) -> Vec<Beat> {
        items.iter().filter_map(|json| self.beat(json)).collect()
    }

    fn beat(&mut self, json: &Json) -> Option<Beat> {
        self.report.object(json, "a beat", &[fields::BEAT, fields::HOOK, fields::ALLOW])?;
        let id = id_of(json);
        let when = self.report.required(json, "a beat", "when");
        let when = self.condition(when, ("beat", &id), ConditionUser::Beat);
        let set = json.given("set").filter(|set| self.report.table(*set).is_some());
        let set = set.map(Json::sorted_members).unwrap_or_default();
        let (overrides, mut filled) =
            (self.report.list(json.given("overrides")).unwrap_or_default(), BTreeSet::new());
        Some(Beat {
            repeat: self.report.flag(json.given("repeat")).unwrap_or(false),
            until: self.condition(json.given("until"), ("end of beat", &id), ConditionUser::Beat),
            days: self.report.count(json.given("days"), 1, LAST_DAY),
            set: set.into_iter().filter_map(|member| self.assignment(member)).collect(),
            overrides: overrides
                .iter()
                .filter_map(|json| self.beat_override(json, &id, &mut filled))
                .collect(),
            hook: self.beat_hook(json),
            span: json.span,
            when: when?,
            id,
        })
    }

    /// `say` and `call` may stand in `hook`, or on the beat itself.
    fn beat_hook(&mut self, beat: &Json) -> Hook {
        let own_hook = self.report.say_and_calls(beat, Once::EachTime);
        let Some(json) = self.report.object(beat.given("hook"), "a beat's hook", &[fields::HOOK]) else {
            return own_hook;
        };
        let hook = self.report.say_and_calls(json, Once::EachTime);
        if let Some(say) = beat.given("say").filter(|_| hook.say.is_some()) {
            self.report.add(Finding::new(Code::BadValue, say.span, "this beat's `hook` has a `say` already"));
        }
        Hook { say: hook.say.or(own_hook.say), calls: [hook.calls, own_hook.calls].concat(), ..own_hook }
    }

    fn assignment(&mut self, Member { key, key_span, value }: &Member) -> Option<BeatWrite> {
        let town = self.town;
        if let Some(fact) = town.fact_id(key) {
            return Some(BeatWrite::Fact(fact, self.report.value_for(&town.facts[fact.0 as usize], value)?));
        }
        let Some((entity, field)) = self.entity_and_field(key) else {
            let field = self.with_field_prefix(key).filter(|field| field.starts_with("npc."));
            return self.report.unknown(
                *key_span,
                "fact",
                key,
                town.facts.iter().map(|fact| &*fact.name).chain(field.as_deref()),
            );
        };
        let variable = self.entity_table.as_ref()?.member(&entity, *key_span, self.report)?.field(
            &field,
            *key_span,
            self.report,
        )?;
        Some(BeatWrite::Field { entity, field, value: self.report.value_for(variable, value)? })
    }

    /// `filled` are the NPCs whose story slot this beat has filled already.
    fn beat_override(
        &mut self,
        json: &Json,
        beat: &str,
        filled: &mut BTreeSet<Name>,
    ) -> Option<BeatOverride> {
        let mut what = self.override_def(json, fields::BEAT_OVERRIDE)?;
        let minutes = self.report.count(json.given("minutes"), 1, LAST_DAY * DAY_MINUTES);
        let named = self.report.required(json, "a beat's override", "npc")?;
        let (id, entity_table) = (self.report.text(named)?, self.entity_table.clone()?);
        let npc = entity_table.member(&id, named.span, self.report)?;
        if !npc.is_npc {
            return self
                .report
                .bad_value(named.span, format!("`{id}` is not an NPC, so no schedule moves it"));
        }
        if !filled.insert(id.clone()) {
            let finding = Finding::new(
                Code::DuplicateId,
                named.span,
                format!("this beat already overrides `{id}`, who has one story slot"),
            );
            return self.report.fail(finding.help("give one override a list of `blocks`".to_owned()));
        }
        what.blocks = self.check_bindings(&what.blocks, npc, ("beat", beat)).unwrap_or(what.blocks);
        Some(BeatOverride { npc: id, what: Arc::new(what), minutes })
    }
}
