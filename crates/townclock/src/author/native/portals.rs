//! Portals: those that a town lists, and those that its maps make.

use std::collections::BTreeMap;

use super::condition_users::ConditionUser;
use super::reader::ContentReader;
use crate::author::ids::id_span;
use crate::author::schema::fields;
use crate::author::values::coordinates_text;
use crate::author::worlds::{FarWall, Warp};
use crate::content::{Door, Speed};
use crate::space::{MAX_COORDINATE, Portal, Shape, Site, UNIT, WorldId};
use crate::text::{Code, Finding, Json, Name, find_id};
use crate::time::MINUTE;

/// How often each id has been given out.
#[derive(Default)]
struct DoorIds(BTreeMap<Name, u32>);

impl DoorIds {
    /// Makes an id from a portal's two ends. They hold a `/`, so no id in a file can be the same.
    fn derive(&mut self, from: &str, to: &str) -> Name {
        let id: Name = format!("{from} > {to}").into();
        match self.claim(&id) {
            1 => id,
            count => format!("{id} /{count}").into(),
        }
    }

    fn claim(&mut self, id: &Name) -> u32 {
        *self.0.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1)
    }
}

impl ContentReader<'_> {
    /// Those that are made in play come last, so that making one gives no other a new number.
    pub(super) fn portals(
        &mut self,
        listed: &[Json],
        warps: &[(WorldId, Warp)],
        made_in_play: &[Json],
    ) -> (Vec<Door>, Vec<Portal>) {
        let mut ids = DoorIds::default();
        let mut portals: Vec<_> = listed.iter().filter_map(|json| self.portal(json, &mut ids)).collect();
        portals.extend(warps.iter().filter_map(|(world, warp)| self.warp(*world, warp, &mut ids)).flatten());
        portals.extend(made_in_play.iter().filter_map(|json| self.portal(json, &mut ids)));
        portals.into_iter().unzip()
    }

    fn portal(&mut self, json: &Json, ids: &mut DoorIds) -> Option<(Door, Portal)> {
        self.report.object(json, "a portal", &[fields::PORTAL])?;
        let [from, to] = ["from", "to"].map(|key| {
            let end = self.report.required(json, "a portal", key)?;
            self.portal_end(end)
        });
        let label =
            |end: &Option<(Site, Name)>| end.as_ref().map(|(_, label)| label.clone()).unwrap_or_default();
        let id = match self.report.id(json.given("id")) {
            Some(id) => {
                if ids.claim(&id) > 1 {
                    self.report.duplicate(id_span(json), "portal", &id);
                }
                id
            }
            None => ids.derive(&label(&from), &label(&to)),
        };
        let door = self.door(id, json);
        let one_way = self.report.flag(json.given("one_way")).unwrap_or(false);
        let length = self.report.positive(json.given("cost"), MAX_COORDINATE).unwrap_or(UNIT as u64);
        let ((from, label), (to, _)) = (from?, to?);
        if from == to {
            return self.report.bad_value(json.span, format!("both ends of this portal are at `{label}`"));
        }
        let (is_timed, has_lock) = (timed_directions(&door), door.when.is_some());
        Some((door, Portal { from, to, one_way, length, is_timed, has_lock }))
    }

    fn door(&mut self, id: Name, json: &Json) -> Door {
        let when = self.condition(json.given("when"), ("portal", &id), ConditionUser::Door);
        Door { when, timetable: self.timetable(json, &id), id }
    }

    fn portal_end(&mut self, json: &Json) -> Option<(Site, Name)> {
        // A door that is built on does not move, and is closed.
        let place = self.place_or_edge(json)?.unmoved().clone();
        let (site, geometry) = (place.at.site, self.geometry(place.at.site.world)?);
        if place.at.off.is_some() && matches!(geometry.terrain.shape, Shape::Network(_)) {
            let message = format!("a portal ends on a node, and `{}` is not one", place.label);
            let nearest = &geometry.world.nodes[site.node as usize];
            let help = format!("add a node there, or use the nearest: `{}/{nearest}`", geometry.world.id);
            return self.report.fail(Finding::new(Code::BadValue, json.span, message).help(help));
        }
        if geometry.terrain.is_solid(site.node) {
            let finding = Finding::new(
                Code::BadValue,
                json.span,
                format!("a portal cannot end on `{}`, which is solid", place.label),
            );
            return self.report.fail(finding.help("end it on the ground beside that".to_owned()));
        }
        Some((site, place.label.clone()))
    }

    fn warp(&mut self, from_world: WorldId, warp: &Warp, ids: &mut DoorIds) -> Option<Vec<(Door, Portal)>> {
        let dangling = |cause: String| Warp::left_out(warp.span, warp.whereabouts.as_ref(), &cause);
        let Some(&world) = find_id(&self.town.world_ids, &warp.to_world) else {
            let cause = format!("the town has no world `{}`", warp.to_world);
            return if self.report.is_incomplete("world") { None } else { self.report.fail(dangling(cause)) };
        };
        let (near, far) = (self.geometry(from_world)?, self.geometry(world)?);
        let target = format!("{}/{}", far.world.id, coordinates_text(warp.to));
        let end =
            if warp.far_wall == FarWall::IsADoor { far.out_of_wall(warp.to) } else { far.onto_edge(warp.to) };
        let Some(to) = far.terrain.locate(world, end).filter(|to| !far.terrain.is_solid(to.site.node)) else {
            if warp.far_wall == FarWall::Closes {
                return None;
            }
            return self
                .report
                .fail(dangling(format!("it leads to `{target}`, but {}", far.obstacle(warp.to))));
        };
        // The cells of one warp are one door, so they share its dice, and its errors are reported once.
        let shared = self.door(format!("{} > {target}", near.world.id).into(), &warp.door);
        let portal = |from: Site| {
            let start = format!("{}/{}", near.world.id, coordinates_text(near.terrain.point(from.node)));
            let (is_timed, has_lock) = (timed_directions(&shared), shared.when.is_some());
            let door = Door { id: ids.derive(&start, &target), ..shared.clone() };
            (door, Portal { from, to: to.site, one_way: true, length: UNIT as u64, is_timed, has_lock })
        };
        Some(near.walkable_sites(&warp.cells).filter(|&from| from != to.site).map(portal).collect())
    }
}

fn timed_directions(door: &Door) -> [bool; 2] {
    [false, true]
        .map(|is_way_back| door.timetable.as_ref().is_some_and(|timetable| timetable.applies(is_way_back)))
}

/// See [`Content::quickest_ride`](crate::Content::quickest_ride).
pub(super) fn quickest_ride(doors: &[Door], portals: &[Portal]) -> Speed {
    let pace = |(door, portal): (&Door, &Portal)| {
        Some(
            portal
                .length
                .saturating_mul(MINUTE as u64)
                .div_ceil(door.timetable.as_ref()?.ride?.unsigned_abs()),
        )
    };
    Speed(doors.iter().zip(portals).filter_map(pace).max().unwrap_or(0))
}
