//! Walls: cells and nodes that a condition closes.

use std::collections::BTreeSet;

use super::condition_users::ConditionUser;
use super::reader::ContentReader;
use crate::author::ids::id_span;
use crate::author::schema::fields;
use crate::author::values::all;
use crate::author::worlds::{UnreadWall, WorldGeometry};
use crate::content::{Condition, Wall};
use crate::space::Site;
use crate::text::{Json, Name};

impl ContentReader<'_> {
    pub(super) fn walls(&mut self, unread: &[UnreadWall]) -> Vec<Wall> {
        let mut ids = BTreeSet::new();
        let of_one_world =
            unread.chunk_by(|one, other| one.world == other.world).flat_map(|walls| (1..).zip(walls));
        of_one_world.filter_map(|(number, wall)| self.wall(wall, number, &mut ids)).collect()
    }

    fn wall(
        &mut self,
        UnreadWall { world, json, name: made_name, cells }: &UnreadWall,
        number: u32,
        ids: &mut BTreeSet<Name>,
    ) -> Option<Wall> {
        let geometry = self.geometry(*world)?;
        self.report.object(json, "a wall", &[fields::WALL])?;
        let name = self.report.id(json.given("id"));
        let own = name.as_ref().or(made_name.as_ref()).map_or(format!("wall {number}"), Name::to_string);
        let id: Name = format!("{}/{own}", geometry.world.id).into();
        if let Some(name) = name.filter(|_| !ids.insert(id.clone())) {
            self.report.duplicate(id_span(json), "wall in this world", &name);
        }
        let when = self.condition(json.given("when"), ("wall", &id), ConditionUser::Wall);
        let mut sites = match cells {
            Some(cells) => geometry.walkable_sites(cells).collect(),
            None => self.wall_sites(json, geometry)?,
        };
        sites.sort_unstable();
        sites.dedup();
        (!sites.is_empty()).then(|| Wall { id, sites, when: when.unwrap_or(Condition::All(Vec::new())) })
    }

    fn wall_sites(&mut self, json: &Json, geometry: WorldGeometry) -> Option<Vec<Site>> {
        self.report.not_both(json, "a wall", ["cells", "box"]);
        let Some(area) = json.given("box") else {
            let cells = self.report.required(json, "a wall with no `box`", "cells");
            let cells = self.report.filled_list(cells, "cells")?;
            if cells.iter().all(|item| item.as_millionths().is_some()) {
                return self
                    .report
                    .bad_value(cells[0].span, "cells are a list of positions, such as [[3, 4], [4, 4]]");
            }
            return Some(all(cells.iter().map(|cell| self.wall_cell(cell, geometry)))?.concat());
        };
        geometry.check_axes(area, self.report)?;
        let sites = geometry.terrain.sites_within(geometry.id, self.report.corners(area)?);
        if sites.is_empty() {
            return self
                .report
                .bad_value(area.span, format!("this box holds nowhere to stand in `{}`", geometry.world.id));
        }
        Some(sites)
    }

    /// A place stands for all of its spots.
    fn wall_cell(&mut self, json: &Json, geometry: WorldGeometry) -> Option<Vec<Site>> {
        let place = match json.as_str() {
            Some(name) => self.place_in(geometry.id, name, json.span)?,
            None => geometry
                .check_axes(json, self.report)
                .and_then(|()| self.report.point(json))
                .and_then(|point| self.place_at(geometry.id, point, json.span))?,
        };
        Some(place.unmoved().sites().flat_map(|site| geometry.terrain.blocked_with(site)).collect())
    }
}
