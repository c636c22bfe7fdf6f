//! An explanation as JSON.

use super::output::{ObjectWriter, ToJson};
use crate::content::Source;
use crate::inspect::{Contender, Failing, ShutPortal, Why};
use crate::live::{RouteAnswer, TimedRoute};
use crate::text::Json;
use crate::time::Calendar;

impl Why {
    /// One compact JSON object, in which `slots` lists the five sources, each with its contenders.
    pub fn to_json(&self) -> String {
        self.json(&self.calendar).to_string()
    }
}

impl ToJson for Why {
    fn json(&self, calendar: &Calendar) -> Json {
        let moment = |moment| Json::from(calendar.format_moment(moment));
        let slots = Source::ALL.map(|source| {
            Json::object([
                ("source", source.name().into()),
                ("won", (self.source == Some(source)).into()),
                ("contenders", self.in_slot(source).map(Contender::json).collect()),
            ])
        });
        let seat = self.seat.as_ref().map(|seat| {
            Json::object([
                ("place", seat.place.as_str().into()),
                ("spots", seat.spots.into()),
                ("spot", seat.spot.into()),
                ("free_at", seat.free_at.map(moment).into()),
                ("others", seat.others.iter().map(String::as_str).collect()),
            ])
        });
        let walk = self.walk.as_ref().map(|walk| {
            let route =
                RouteAnswer::new(Some(TimedRoute { route: walk.route.clone(), minutes: walk.minutes }));
            ObjectWriter::new(calendar)
                .field("leaves", &walk.leaves)
                .field("arrives", &walk.arrives)
                .flatten(&route)
                .finish()
        });
        let wait = self.wait.as_ref().map(|wait| {
            let portal = wait.portal.as_str().into();
            Json::object([
                ("portal", portal),
                ("until", moment(wait.until)),
                ("arrives", moment(wait.arrives)),
            ])
        });
        let portals = self.shut_portals.iter().map(|ShutPortal { id, failing, timetable }| {
            Json::object([
                ("id", id.as_str().into()),
                ("timetable", timetable.as_deref().into()),
                ("failing", failing.iter().map(Failing::json).collect()),
            ])
        });
        Json::object([
            ("npc", self.npc.as_str().into()),
            ("time", moment(self.time)),
            ("summary", self.summary.as_str().into()),
            ("source", self.source.map(Source::name).into()),
            ("slots", slots.into_iter().collect()),
            ("seat", seat.into()),
            ("walk", walk.into()),
            ("wait", wait.into()),
            ("shut_portals", portals.collect()),
        ])
    }
}

impl Contender {
    fn json(&self) -> Json {
        Json::object([
            ("kind", self.kind.into()),
            ("id", self.id.as_str().into()),
            ("standing", self.standing.name().into()),
            ("reason", self.reason.as_str().into()),
            ("block", self.block.as_deref().into()),
            ("failing", self.failing.iter().map(Failing::json).collect()),
            ("file", self.file.as_str().into()),
            ("line", self.line.into()),
            ("mod", self.mod_id.as_deref().into()),
        ])
    }
}

impl Failing {
    fn json(&self) -> Json {
        Json::object([
            ("subject", self.subject.as_str().into()),
            ("actual", self.actual.as_ref().into()),
            ("need", self.need.as_str().into()),
            ("alternative", self.alternative.into()),
            ("message", self.to_string().into()),
            ("file", self.file.as_str().into()),
            ("line", self.line.into()),
            ("mod", self.mod_id.as_deref().into()),
        ])
    }
}
