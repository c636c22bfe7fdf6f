//! Block records, as Unreal exports its structs: a definition is one schedule of one NPC.

use super::joining::LooseSchedule;
use super::spelling::{find, respell};
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::text::{Code, Finding, Json, JsonKind};
use crate::time::ClockTime;

const DEFINITION: &str = "a schedule definition";
const BLOCK: &str = "a block record";

pub(in crate::author) fn is_definition(json: &Json) -> bool {
    ["ScheduleId", "NPCId", "DayPatternId", "bRequireFullDayCoverage"]
        .iter()
        .any(|key| find(json, key).is_some())
}

pub(in crate::author) fn read_definition(mut json: Json, report: &mut Report) -> Option<LooseSchedule> {
    normalize(&mut json, fields::DEFINITION);
    report.npc = json.get("NPCId").and_then(Json::as_name).cloned();
    report.object(&json, DEFINITION, &[fields::DEFINITION]);
    let [id, npc, blocks] =
        ["ScheduleId", "NPCId", "Blocks"].map(|key| report.required(&json, DEFINITION, key));
    let npc = npc.filter(|npc| report.id(*npc).is_some());
    let mark = report.mark();
    let listed = report.filled_list(blocks, "blocks");
    let mut blocks: Vec<Json> = listed.map_or_else(
        || vec![Report::placeholder()],
        |listed| listed.iter().map(|json| block(json.clone(), report)).collect(),
    );
    blocks.extend(report.placeholders_since(mark));
    let pattern = json.get("DayPatternId").filter(|pattern| report.text(*pattern).is_some());
    let schedule = Json::object([
        ("id", id.cloned().into()),
        ("when", pattern.cloned().into()),
        ("full_day", json.get("bRequireFullDayCoverage").cloned().into()),
        ("blocks", blocks.into()),
    ]);
    report.npc = None;
    if npc.is_none() {
        report.mark_incomplete("NPC");
    }
    Some(LooseSchedule { npc: npc?.clone(), schedule: schedule.at(json.span) })
}

fn block(mut json: Json, report: &mut Report) -> Json {
    normalize(&mut json, fields::RECORD);
    if report.object(&json, BLOCK, &[fields::RECORD]).is_none() {
        return Report::placeholder();
    }
    let [id, activity, tag, at, from] = ["BlockId", "ActivityType", "ActivityTag", "LocationId", "StartTime"]
        .map(|key| report.required(&json, BLOCK, key));
    let activity = activity.map(enum_value);
    if let Some(activity) = &activity
        && activity.as_str().is_some_and(|name| name.eq_ignore_ascii_case("Invalid"))
    {
        let finding = Finding::new(Code::BadValue, activity.span, "this block's `ActivityType` is `Invalid`");
        report.add(finding.help("choose what she does".to_owned()));
    }
    let at = at.filter(|at| report.text(*at).is_some()).cloned();
    let tags = json.get("AuthoringTags").map(|tags| {
        let tags = find(tags, "GameplayTags").unwrap_or(tags).one_or_many();
        tags.iter().map(tag_name).filter(|tag| !is_none(tag)).collect::<Json>()
    });
    let copy = |key| json.get(key).cloned().into();
    let policy = |key| json.get(key).map(enum_value).filter(|policy| !is_none(policy)).into();
    let from = from.and_then(|from| time(from, report));
    let to =
        json.get("EndTime").map(|to| end_time(to, from.as_ref(), report).unwrap_or_else(Report::placeholder));
    Json::object([
        ("id", id.cloned().into()),
        ("from", from.unwrap_or_else(Report::placeholder)),
        ("to", to.into()),
        ("at", at.unwrap_or_else(Report::placeholder)),
        ("activity", activity.into()),
        ("tag", tag.cloned().into()),
        ("behavior", copy("BehaviorTag")),
        ("interaction", copy("InteractionTag")),
        ("priority", copy("Priority")),
        ("interrupt", policy("InterruptionPolicy")),
        ("reserve", policy("ReservationPolicy")),
        ("tags", tags.into()),
    ])
    .at(json.span)
}

/// Spells the keys as in `known`, unwraps tags, and drops what is blank or `None`.
fn normalize(json: &mut Json, known: &[&str]) {
    if let JsonKind::Object(members) = &mut json.kind {
        for member in members
            .iter_mut()
            .filter(|member| !member.value.members().is_empty() || member.value.as_str().is_some())
        {
            member.value = tag_name(&member.value);
        }
        members.retain(|member| !is_none(&member.value));
    }
    respell(json, &[known]);
}

/// An unset name, as Unreal writes it.
fn is_none(json: &Json) -> bool {
    json.as_str().is_some_and(|text| text.trim().is_empty() || text.trim().eq_ignore_ascii_case("None"))
}

/// The name in `{"TagName": "A.B"}` or `(TagName="A.B")`. Any other value is itself.
fn tag_name(json: &Json) -> Json {
    let in_text = json.as_str().and_then(|text| text.strip_prefix("(TagName=")?.strip_suffix(')'));
    let in_text = in_text.map(|name| Json::from(name.trim_matches('"')).at(json.span));
    in_text.unwrap_or_else(|| find(json, "TagName").unwrap_or(json).clone())
}

/// `Eat` for `EActivityType::Eat`.
fn enum_value(json: &Json) -> Json {
    let value = json.as_str().and_then(|text| text.rsplit_once("::"));
    value.map_or_else(|| json.clone(), |(_, value)| Json::from(value).at(json.span))
}

/// Reads `EndTime`. Records cannot write 24:00, so they need their own advice on whole days.
fn end_time(json: &Json, from: Option<&Json>, report: &mut Report) -> Option<Json> {
    let whole_day = "for a whole day, leave out `EndTime`, or write two blocks, such as 00:00 to 12:00 and 12:00 to 00:00";
    if let Some(hour) = find(json, "Hour").filter(|hour| hour.as_integer() == Some(24)) {
        let finding = Finding::new(Code::BadValue, hour.span, "a record's hours run from 0 to 23");
        return report.fail(finding.help(format!("midnight is 00:00; {whole_day}")));
    }
    let to = time(json, report)?;
    match to.as_str().filter(|&to| from.and_then(Json::as_str) == Some(to)) {
        Some(clock) => {
            let message = format!("from {clock} to {clock} is no time at all");
            report.fail(Finding::new(Code::EmptyBlock, json.span, message).help(whole_day.to_owned()))
        }
        None => Some(to),
    }
}

fn time(json: &Json, report: &mut Report) -> Option<Json> {
    let mut json = json.clone();
    respell(&mut json, &[fields::RECORD_TIME]);
    let json = report.object(&json, "a time", &[fields::RECORD_TIME])?;
    let hour = report.required(json, "a time", "Hour");
    let hour = report.whole(hour, 0..=23);
    let minute = json.get("Minute").map_or(Some(0), |minute| report.whole(minute, 0..=59));
    Some(Json::from(ClockTime::from_minutes(hour? * 60 + minute?).to_string()).at(json.span))
}
