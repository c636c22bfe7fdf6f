//! The points that a world's places and doors name. Ground is shaped round them, so they are found before it is read. What is
//! wrong with them is reported later, when they are read for themselves.

use std::collections::BTreeMap;

use super::Warp;
use crate::author::report::Report;
use crate::author::values::coordinates;
use crate::space::Point;
use crate::text::{Json, Name, composed};

/// The ends of portals that are given as coordinates, by their world's id.
#[derive(Default, PartialEq)]
pub(in crate::author) struct DoorPoints(BTreeMap<Name, Vec<Point>>);

impl DoorPoints {
    pub fn new<'a>(portals: &'a [Json], warps: impl Iterator<Item = &'a Warp>) -> Self {
        let ends = portals
            .iter()
            .flat_map(|portal| ["from", "to"].map(|end| portal.get(end)?.as_str()?.split_once('/')));
        let listed = ends.flatten().filter_map(|(world, rest)| Some((world, coordinates(rest)?)));
        let mut points = BTreeMap::<Name, Vec<_>>::new();
        for (world, point) in listed.chain(warps.map(|warp| (&*warp.to_world, warp.to))) {
            points.entry(composed(world).into()).or_default().push(point);
        }
        Self(points)
    }

    pub(super) fn of(&self, world: &str) -> impl Iterator<Item = Point> + use<'_> {
        self.0.get(&*composed(world)).into_iter().flatten().map(|point| point.clamped())
    }
}

/// The positions and spots of a world's places: of the solid ones, or of the others.
pub(super) fn place_points(world: &Json, are_solid: bool) -> Vec<Point> {
    let (places, mut ignored) = (world.given("places").map_or(&[][..], Json::members), Report::default());
    let wanted = places.iter().map(|place| &place.value).filter(|place| is_solid(place) == are_solid);
    let positions = wanted.flat_map(|place| {
        let spots = place.given("spots").and_then(Json::as_list).unwrap_or_default();
        place.given("at").or(Some(place).filter(|place| !place.is_object())).into_iter().chain(spots)
    });
    positions.filter_map(|json| ignored.point(json)).collect()
}

pub(super) fn is_solid(place: &Json) -> bool {
    place.given("solid").and_then(Json::as_bool) == Some(true)
}

pub(super) fn wall_boxes(world: &Json) -> Vec<[Point; 2]> {
    let (walls, mut ignored) =
        (world.given("walls").and_then(Json::as_list).unwrap_or_default(), Report::default());
    walls.iter().filter_map(|wall| ignored.corners(wall.given("box")?)).collect()
}
