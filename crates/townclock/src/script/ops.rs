//! The ops of a script. Each is one call on the town.

use super::answers;
use super::line::{Line, required};
use crate::Error;
use crate::inspect::Search;
use crate::live::as_json::{self, Fields};
use crate::live::{Hold, Observer, Town};
use crate::text::{Json, from_hex, to_hex};

type Op = fn(&mut Town, &Line) -> Result<Fields, Error>;

/// Each op, with its fields. One with `None` hands them on to a reader that knows more.
const OPS: &[(&str, Option<&[&str]>, Op)] = &[
    ("advance", Some(&["to"]), |town, line| {
        done(town.advance(required("to", line.moment("to", town.calendar())?)?))
    }),
    ("jump", Some(&["to"]), |town, line| {
        done(town.jump(required("to", line.moment("to", town.calendar())?)?))
    }),
    ("where", Some(&["id"]), |town, line| answers::whereabouts(town, line.text("id")?)),
    ("day", Some(&["npc"]), |town, line| {
        Ok(vec![(
            "steps",
            town.day(line.text("npc")?)?.map(|step| answers::step(town.calendar(), &step)).collect(),
        )])
    }),
    ("route", Some(&["from", "to", "npc"]), route),
    ("why", Some(&["npc", "time"]), |town, line| {
        Ok(town
            .why_at(line.text("npc")?, line.moment("time", town.calendar())?.unwrap_or(town.now()))?
            .fields())
    }),
    ("find", Some(&["npc", "at", "meets", "staffed", "activity", "from", "to"]), find),
    ("get", Some(&["id"]), get),
    ("set", Some(&["id", "values"]), |town, line| match line.optional_text("id")? {
        Some(id) => done(town.set_fields(id, line.values()?)),
        None => done(town.set_facts(line.values()?)),
    }),
    ("override", None, set_override),
    ("clear", Some(&["npc", "source"]), |town, line| {
        Ok(vec![("cleared", town.clear_override(line.text("npc")?, line.source()?)?.into())])
    }),
    ("bind", Some(&["npc", "name", "at"]), |town, line| {
        done(town.bind(line.text("npc")?, line.text("name")?, line.text("at")?))
    }),
    ("interrupt", Some(&["npc", "hold", "priority", "force"]), interrupt),
    ("release", Some(&["npc", "hold", "at"]), |town, line| {
        done(town.release_with(
            line.text("npc")?,
            hold_name(line)?,
            line.optional_text("at")?.map(Into::into),
        ))
    }),
    ("resync", Some(&["npc", "hold", "at"]), |town, line| {
        done(town.resync(line.text("npc")?, line.text("at")?))
    }),
    ("block", Some(&["at"]), |town, line| done(town.block(line.text("at")?))),
    ("unblock", Some(&["at"]), |town, line| done(town.unblock(line.text("at")?))),
    ("observe", Some(&["id", "world", "position", "radius"]), observe),
    ("unobserve", Some(&["id", "world"]), |town, line| done(town.unobserve(line.text("id")?))),
    ("follow", Some(&["npc"]), |town, line| done(town.follow(line.text("npc")?, true))),
    ("unfollow", Some(&["npc"]), |town, line| done(town.follow(line.text("npc")?, false))),
    ("puppets", Some(&[]), |town, _| Ok(answers::puppets(town))),
    ("create", None, create),
    ("remove", Some(&["id"]), |town, line| with_id(line, town.remove(line.text("id")?))),
    ("place", Some(&["id", "at"]), place),
    ("give", Some(&["id", "to"]), |town, line| with_id(line, town.give(line.text("id")?, line.text("to")?))),
    ("save", Some(&["path"]), save),
    ("load", Some(&["path", "data"]), load),
    ("hash", Some(&[]), |town, _| Ok(vec![("hash", format!("{:016x}", town.hash()).into())])),
];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    OPS.iter().map(|(name, ..)| *name)
}

pub(super) fn run(town: &mut Town, line: &Line) -> Result<Fields, Error> {
    let name = line.text("op")?;
    let known = OPS.iter().find(|(known, ..)| *known == name);
    let (_, keys, op) = known.ok_or_else(|| Error::unknown("op", name, names()))?;
    keys.map_or(Ok(()), |keys| line.allow(keys))?;
    op(town, line)
}

fn done(result: Result<(), Error>) -> Result<Fields, Error> {
    result.map(|()| Vec::new())
}

fn with_id(line: &Line, result: Result<(), Error>) -> Result<Fields, Error> {
    result?;
    Ok(vec![("id", line.text("id")?.into())])
}

fn hold_name(line: &Line) -> Result<&str, Error> {
    Ok(line.optional_text("hold")?.unwrap_or(Hold::DEFAULT_NAME))
}

fn route(town: &mut Town, line: &Line) -> Result<Fields, Error> {
    let (from, to) = (line.text("from")?, line.text("to")?);
    let (route, walker) = match line.optional_text("npc")? {
        Some(npc) => {
            let entities = &town.state.entities;
            (town.route_for(npc, from, to)?, entities[entities.npc_named(npc)?].def.npc.as_ref())
        }
        None => (town.route(from, to)?, None),
    };
    Ok(as_json::route(route.as_ref(), walker.map_or(town.content.speed, |walker| walker.speed)))
}

fn find(town: &mut Town, line: &Line) -> Result<Fields, Error> {
    let [npc, at, meets, staffed, activity] =
        ["npc", "at", "meets", "staffed", "activity"].map(|key| line.optional_text(key));
    let search = match (npc?, at?, meets?, staffed?, activity?) {
        (None, Some(at), None, None, None) => Search::visitors(at),
        (Some(npc), Some(at), None, None, None) => Search::next_visit(npc, at),
        (Some(npc), None, Some(other), None, None) => Search::next_meeting(npc, other),
        (None, None, None, Some(at), activity) => Search::staffed(at, activity),
        _ => {
            return Err(Error::bad_value(
                "`find` takes `at`; `npc` and `at`; `npc` and `meets`; or `staffed`, and optionally `activity`",
            ));
        }
    };
    let from = line.moment("from", town.calendar())?.unwrap_or(town.now());
    let to = line.moment("to", town.calendar())?.unwrap_or(search.usual_end(town.calendar(), from));
    Ok(vec![(
        "found",
        town.find(search, from..to)?.iter().map(|spell| spell.json(town.calendar())).collect(),
    )])
}

fn get(town: &mut Town, line: &Line) -> Result<Fields, Error> {
    Ok(match line.optional_text("id")? {
        Some(id) => vec![("values", answers::values(town.fields(id)?))],
        None => vec![
            ("time", town.calendar().format_moment(town.now()).into()),
            ("values", answers::values(town.facts())),
            ("story", town.active_beats().collect()),
        ],
    })
}

fn set_override(town: &mut Town, line: &Line) -> Result<Fields, Error> {
    let (from, until) = (line.moment("from", town.calendar())?, line.moment("until", town.calendar())?);
    let what = line.rest(&["npc", "source", "from", "until"]);
    if let Some(key) = ["to", "minutes"].into_iter().find(|key| what.get(key).is_some()) {
        return Err(Error::bad_value(format!(
            r#"an override has no `{key}`; give its end as `until`, such as "3 09:40""#
        )));
    }
    done(town.override_with(line.text("npc")?, line.source()?, &what, from, until))
}

fn interrupt(town: &mut Town, line: &Line) -> Result<Fields, Error> {
    let mut hold = Hold::named(hold_name(line)?);
    if let Some(priority) = line.count("priority")? {
        hold = hold.priority(priority);
    }
    if line.flag("force")? {
        hold = hold.force();
    }
    done(town.interrupt(line.text("npc")?, &hold))
}

fn observe(town: &mut Town, line: &Line) -> Result<Fields, Error> {
    let mut observer = Observer::of(line.text("world")?);
    let position = line.position("position")?;
    if let Some(radius) = line.number("radius")? {
        observer = observer.within(required("position", position)?, radius);
    }
    done(town.observe(line.text("id")?, observer))
}

fn create(town: &mut Town, line: &Line) -> Result<Fields, Error> {
    let mut entity = line.rest(&["to"]);
    if let Some(holder) = line.optional_text("to")? {
        entity.remove("in");
        entity.push("in", holder);
    }
    Ok(vec![("id", town.create_with(entity)?.into())])
}

fn place(town: &mut Town, line: &Line) -> Result<Fields, Error> {
    let id = line.text("id")?;
    let mut fields = with_id(line, town.place(id, line.text("at")?))?;
    fields.extend(answers::drift(town, id).map(|drift| ("drift", drift)));
    Ok(fields)
}

/// With no `path`, the save is in the answer.
fn save(town: &mut Town, line: &Line) -> Result<Fields, Error> {
    match line.optional_text("path")? {
        #[cfg(feature = "fs")]
        Some(path) => done(town.save_to(path)),
        #[cfg(not(feature = "fs"))]
        Some(_) => Err(Error::refused("this build cannot write files; leave out `path`")),
        None => Ok(vec![("data", to_hex(&town.save()).into())]),
    }
}

fn load(town: &mut Town, line: &Line) -> Result<Fields, Error> {
    let report = match line.optional_text("data")? {
        Some(data) => {
            town.load(&from_hex(data).ok_or_else(|| Error::bad_value("`data` is a save in hexadecimal"))?)?
        }
        #[cfg(feature = "fs")]
        None => town.load_from(line.text("path")?)?,
        #[cfg(not(feature = "fs"))]
        None => return Err(Error::refused("this build cannot read files; give the save as `data`")),
    };
    let notes = report.notes.iter().map(|note| {
        Json::object([
            ("kind", note.kind.name().into()),
            ("id", (&note.id).into()),
            ("message", note.message.as_str().into()),
        ])
    });
    Ok(vec![("content_changed", report.content_changed.into()), ("notes", notes.collect())])
}
