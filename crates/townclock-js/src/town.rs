//! The calls on a town that take or give types of Rust's own, and so are not declared.

use std::ops::Bound;

use serde_json::Value as Json;
use townclock::build::Override;
use townclock::tools::protocol::{Query, QueryAnswer};
use townclock::{At, Moment, Town};

use crate::answers::{ToJs, embedded, list, object, position};
use crate::arguments::{Arguments, Fields};
use crate::failure::{Failure, Outcome};

pub fn call(town: &mut Town, name: &str, arguments: &Arguments, bytes: &[u8]) -> Outcome<Json> {
    if let Some(answer) = crate::declared::call(town, name, arguments)? {
        return Ok(answer);
    }
    let (calendar, npc) = (arguments.calendar, || arguments.get::<&str>(0, "npc"));
    Ok(match name {
        "advanceBy" => town
            .advance(town.now().plus_millis(arguments.get::<f64>(0, "minutes")? as i64))
            .map(|()| Json::Null)?,
        "takeEvents" => list(town.take_events()),
        "dots" => {
            let dot = |(id, at): (&str, townclock::Coordinates)| {
                object([("id", id.into()), ("world", at.world.into()), ("position", position(at))])
            };
            town.dots().map(dot).collect()
        }
        "drift" => town.drift(npc()?)?.map(list).into(),
        "prepare" => {
            let end = crate::imports::now() + arguments.get::<f64>(0, "milliseconds")?;
            town.prepare_while(|| crate::imports::now() < end).into()
        }
        "parseMoment" => calendar.parse_moment(arguments.get(0, "text")?)?.to_js(),
        "formatMoment" => calendar.format_moment(since_start(arguments)?).into(),
        "date" => {
            let moment = since_start(arguments)?;
            let date = calendar.date(moment.day());
            object([
                ("gameDay", moment.day().into()),
                ("year", date.year.into()),
                ("season", date.season.into()),
                ("day", date.day.into()),
                ("weekday", date.weekday.into()),
                ("millisSinceMidnight", calendar.millis_since_midnight(moment).into()),
            ])
        }
        "setOverride" => {
            let what = match arguments.get::<&str>(2, "what") {
                Ok(at) => Override::at(at),
                Err(_) => Override::from_json(&arguments.json(2, "what")?)?,
            };
            let during = during(arguments.get(3, "during")?)?;
            town.set_override(npc()?, arguments.get(1, "source")?, &what, during).map(|()| Json::Null)?
        }
        "route" => {
            let (from, to) = (arguments.get::<At>(0, "from")?, arguments.get::<At>(1, "to")?);
            let npc = arguments.get::<Option<&str>>(2, "npc")?;
            let time = arguments.get::<Option<Moment>>(3, "time")?.unwrap_or(town.now());
            town.route_at(time, npc, from, to)?.map_or(Json::Null, |found| {
                let mut route = found.route.to_js();
                route["minutes"] = found.minutes.into();
                route
            })
        }
        "why" => {
            let time = arguments.get::<Option<Moment>>(1, "time")?.unwrap_or(town.now());
            embedded(Some(&town.why_at(npc()?, time)?.to_json()))
        }
        "find" => find(town, arguments.get(0, "search")?)?,
        "load" => town.load(bytes)?.to_js(),
        "stopRecording" => {
            town.stop_recording().ok_or_else(|| Failure::refused("nothing is being recorded"))?.into()
        }
        _ => return Err(Failure::no_call(name)),
    })
}

fn since_start(arguments: &Arguments) -> Outcome<Moment> {
    let moment = arguments.get::<Moment>(0, "moment")?;
    let is_before = || Failure::bad_value(format!("the moment {} is before day 1", moment.millis()));
    (moment >= Moment::START).then_some(moment).ok_or_else(is_before)
}

fn during(fields: Fields) -> Outcome<(Bound<Moment>, Bound<Moment>)> {
    let fields = fields.only(&["from", "until"])?;
    let [from, end] = [fields.get::<Option<Moment>>("from")?, fields.get("until")?];
    Ok((from.map_or(Bound::Unbounded, Bound::Included), end.map_or(Bound::Unbounded, Bound::Excluded)))
}

fn find(town: &Town, fields: Fields) -> Outcome<Json> {
    let fields = fields.only(&["npc", "at", "meets", "distance", "staffed", "activity", "from", "to"])?;
    let text = |key| fields.get::<Option<&str>>(key);
    let (npc, at, meets) = (text("npc")?, text("at")?, text("meets")?);
    let (staffed, activity) = (text("staffed")?, text("activity")?);
    let query = Query::Find {
        npc,
        at,
        meets,
        distance: fields.get("distance")?,
        staffed,
        activity,
        from: fields.get("from")?,
        to: fields.get("to")?,
    };
    let QueryAnswer::Find(spells) = query.run(town)? else { unreachable!("each query has its own answer") };
    Ok(list(spells))
}
