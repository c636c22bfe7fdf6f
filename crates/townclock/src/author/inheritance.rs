//! How an NPC's fields merge with her template's, and a template's with its own template's.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::formats::item_id;
use super::ids::{declare, id_of};
use super::limits;
use super::report::{Report, keys};
use super::schema::fields;
use crate::text::{Json, JsonKind, Member, Name, find_id};

/// The fields that are about the template itself, and are not handed down.
const NOT_INHERITED: [&str; 3] = ["id", "template", "allow"];

/// Returns each template with all that it inherits.
pub(super) fn resolve(mut items: Vec<Json>, report: &mut Report) -> BTreeMap<Name, Json> {
    for json in &mut items {
        report.object(&*json, "a template", &[fields::ENTITY, fields::NPC]);
        name_template_schedules(json);
    }
    let ids = declare(&items, "template", report);
    let resolved = ids.iter().map(|(id, &index)| {
        let chain = chain_from(index, &items, &ids, report);
        let merged = chain.into_iter().rev().fold(Json::NULL, |parent, own| merged(&items[own], &parent));
        (id.clone(), merged)
    });
    resolved.collect()
}

/// Lists a template, its template, and so on.
fn chain_from(first: usize, items: &[Json], ids: &BTreeMap<Name, usize>, report: &mut Report) -> Vec<usize> {
    let mut chain = vec![first];
    while let Some(named) = items[chain[chain.len() - 1]].given("template") {
        let Some(&parent) = find(named, ids, report) else { break };
        if let Some(start) = chain.iter().position(|&index| index == parent) {
            // Each member of the circle finds it, and one message is enough.
            if start == 0 && chain.iter().all(|&index| index >= first) {
                let circle = Vec::from_iter(chain.iter().map(|&index| id_of(&items[index]))).join("` has `");
                let message =
                    format!("templates go round in a circle: `{circle}` has `{}`", id_of(&items[first]));
                report.bad_value::<()>(named.span, message);
            }
            break;
        } else if chain.len() == limits::TEMPLATE_DEPTH {
            report.limit::<()>(named.span, format!("templates nest over {} deep", limits::TEMPLATE_DEPTH));
            break;
        }
        chain.push(parent);
    }
    chain
}

/// Looks up the value of a `template` field.
pub(super) fn find<'t, T>(
    named: &Json,
    templates: &'t BTreeMap<Name, T>,
    report: &mut Report,
) -> Option<&'t T> {
    let name = report.text(named)?;
    find_id(templates, &name).or_else(|| report.unknown(named.span, "template", &name, keys(templates)))
}

/// Unnamed schedules go by their number, which an NPC's own would otherwise share.
pub(super) fn name_template_schedules(template: &mut Json) {
    let id = id_of(template);
    template.get_mut("schedules").into_iter().for_each(|schedules| name_schedules(schedules, &id));
}

/// Gives each native schedule that has no id the one that it goes by, so that it keeps it wherever it is moved.
pub(super) fn name_schedules(schedules: &mut Json, prefix: &str) {
    let JsonKind::List(items) = &mut schedules.kind else { return };
    let native = items.iter_mut().filter(|json| !super::formats::is_command_list(json));
    for (number, json) in (1..).zip(native).filter(|(_, json)| json.given("id").is_none()) {
        json.remove("id");
        json.push("id", Json::from(format!("{prefix} {number}")).at(json.span));
    }
}

/// Returns an NPC or a template with all that it inherits written out, and so with no `template`.
pub(super) fn merged(own: &Json, template: &Json) -> Json {
    // A schedule of her own replaces the template's routine of the same id too.
    let own_ids = || own.given("schedules").into_iter().flat_map(Json::one_or_many).filter_map(Json::id);
    let is_replaced = |Member { key, value, .. }: &Member| {
        &**key == "routine" && own_ids().any(|id| Some(id) == value.as_name())
    };
    let is_inherited = |member: &&Member| {
        !NOT_INHERITED.contains(&&*member.key) && own.get(&member.key).is_none() && !is_replaced(member)
    };
    let members = own.members().iter().filter(|member| &*member.key != "template");
    let members = members.chain(template.members().iter().filter(is_inherited)).filter_map(|member| {
        Some(Member {
            value: field(own, template, &member.key)?.into_owned(),
            key: member.key.clone(),
            ..*member
        })
    });
    Json::from(JsonKind::Object(members.collect())).at(own.span)
}

/// Returns one field as it stands after merging.
pub(super) fn field<'j>(own: &'j Json, template: &'j Json, key: &str) -> Option<Cow<'j, Json>> {
    let inherited = template.given(key).filter(|_| !NOT_INHERITED.contains(&key));
    let Some((own, inherited)) = own.given(key).zip(inherited) else {
        return own.given(key).or(inherited).map(Cow::Borrowed);
    };
    let kind = match (key, own.as_list()) {
        ("bindings" | "state" | "meta", _) if own.is_object() && inherited.is_object() => {
            let kept = inherited.members().iter().filter(|member| own.get(&member.key).is_none());
            let takes_away = |member: &Member| member.value.is_null() && inherited.get(&member.key).is_some();
            JsonKind::Object(
                kept.chain(own.members().iter().filter(|one| !takes_away(one))).cloned().collect(),
            )
        }
        ("tags", _) => {
            let added = own.one_or_many().iter().filter(|tag| !inherited.one_or_many().contains(tag));
            JsonKind::List(inherited.one_or_many().iter().chain(added).cloned().collect())
        }
        ("schedules", Some(listed)) => {
            let ids = Vec::from_iter(listed.iter().filter_map(item_id));
            let kept = inherited
                .one_or_many()
                .iter()
                .filter(|json| item_id(json).is_none_or(|id| !ids.contains(&id)));
            let own = listed.iter().map(|json| with_replaced_blocks(json, inherited.one_or_many()));
            JsonKind::List(own.chain(kept.cloned()).collect())
        }
        _ => return Some(Cow::Borrowed(own)),
    };
    Some(Cow::Owned(Json::from(kind).at(own.span)))
}

/// A schedule that only uses the one that it replaces is given that one's blocks, since the two cannot both be listed.
fn with_replaced_blocks(own: &Json, inherited: &[Json]) -> Json {
    let uses_only_itself =
        own.given("use") == own.get("id") && ["blocks", "shift"].iter().all(|key| own.given(key).is_none());
    let mut schedule = own.clone();
    if let Some(replaced) =
        inherited.iter().find(|other| uses_only_itself && other.id().is_some() && other.id() == own.id())
    {
        schedule.remove("use");
        let parts =
            replaced.members().iter().filter(|member| ["blocks", "use", "shift"].contains(&&*member.key));
        parts.for_each(|member| schedule.put(member.clone()));
    }
    schedule
}
