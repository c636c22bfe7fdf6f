//! `wander` and `patrol`.

use super::reader::ContentReader;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::author::values::all;
use crate::content::{Location, PatrolStop, Roaming};
use crate::space::{MAX_COORDINATE, UNIT};
use crate::text::{Json, find_id};
use crate::time::{DAY_MINUTES, MINUTE};

const WANDER_WAIT: i64 = 5 * MINUTE;

impl ContentReader<'_> {
    pub(super) fn roaming(&mut self, block: &Json) -> Option<Roaming> {
        self.report.not_both(block, "a block", ["wander", "patrol"]);
        self.check_wander_box(block);
        let wander = block.given("wander").and_then(|json| wander(json, self.report));
        let stops = self.report.filled_list(block.given("patrol"), "locations");
        wander.or(stops.and_then(|stops| all(stops.iter().map(|json| self.stop(json)))).map(Roaming::Patrol))
    }

    fn check_wander_box(&mut self, block: &Json) -> Option<()> {
        let (wander, (world, _)) = (block.given("wander")?, block.given("at")?.as_str()?.split_once('/')?);
        self.geometry(*find_id(&self.town.world_ids, world)?)?
            .check_axes(wander.given("box").unwrap_or(wander), self.report)
    }

    fn stop(&mut self, json: &Json) -> Option<PatrolStop> {
        let wait = wait(json, self.report).unwrap_or(0);
        let at = if json.is_object() {
            self.report.object(json, "a stop", &[fields::PATROL_STOP]);
            self.report.required(json, "a stop", "at")?
        } else {
            json
        };
        match self.location(at)? {
            Location::Nowhere => self.report.bad_value(at.span, "a patrol cannot stop at `nowhere`"),
            at => {
                let activity = self.report.text(json.given("activity"));
                Some(PatrolStop {
                    at,
                    wait,
                    activity,
                    on_arrive: self.report.hook(json.given("on_arrive")).into(),
                })
            }
        }
    }
}

/// Milliseconds.
fn wait(json: &Json, report: &mut Report) -> Option<i64> {
    let minutes = report.number(json.given("wait"), 0..=i64::from(DAY_MINUTES) * UNIT)?;
    Some((minutes * MINUTE + UNIT / 2) / UNIT)
}

fn wander(json: &Json, report: &mut Report) -> Option<Roaming> {
    let wait = wait(json, report).unwrap_or(WANDER_WAIT);
    let (area, is_box) = if json.is_object() {
        report.object(json, "`wander`", &[fields::WANDER]);
        report.not_both(json, "`wander`", ["radius", "box"]);
        match json.given("box") {
            Some(corners) => (corners, true),
            None => (report.required(json, "`wander` with no `box`", "radius")?, false),
        }
    } else {
        (json, json.as_list().is_some())
    };
    if !is_box {
        return Some(Roaming::Radius { radius: report.positive(area, MAX_COORDINATE)? as i64, wait });
    }
    let [min, max] = report.corners(area)?;
    Some(Roaming::Box { min, max, wait })
}
