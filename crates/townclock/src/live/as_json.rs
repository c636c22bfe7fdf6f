//! Positions and routes as JSON, as both scripts and explanations write them.

use super::Route;
use crate::content::Speed;
use crate::space::UNIT;
use crate::text::{Decimal, Json};

pub(crate) type Fields = Vec<(&'static str, Json)>;

pub(crate) fn route(route: Option<&Route>, speed: Speed) -> Fields {
    let legs = route.iter().flat_map(|route| &route.legs).map(|leg| {
        let points =
            leg.points.iter().filter(|_| leg.dimensions > 0).map(|&point| position(point, leg.dimensions));
        Json::object([("world", (&leg.world).into()), ("points", points.collect())])
    });
    vec![
        ("cost", route.map(|route| number(route.cost)).into()),
        ("length", route.map(|route| number(route.length)).into()),
        ("minutes", route.map(|route| number(route.length * UNIT as f64 / speed.0 as f64)).into()),
        ("legs", legs.collect()),
    ]
}

/// Null in a world with no geometry.
pub(crate) fn position(position: [f64; 3], dimensions: u8) -> Json {
    (dimensions > 0)
        .then(|| position.into_iter().take(dimensions.into()).map(number).collect::<Json>())
        .into()
}

fn number(number: f64) -> Json {
    Decimal((number * UNIT as f64).round() as i64).into()
}
