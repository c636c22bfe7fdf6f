//! A walk: two ends, a time of departure and a routing state. All else follows from those.

use std::sync::{Arc, OnceLock};

use crate::content::Speed;
use crate::plan::JourneyPart;
use crate::space::{Atlas, Length, Position, Route, RouteScope, Router, RoutingState};
use crate::time::{MINUTE, Moment};

#[derive(Clone, Debug)]
pub(crate) struct Walk {
    pub from: Position,
    pub to: Position,
    pub depart: Moment,
    pub speed: Speed,
    /// The doors and blocked cells as they were when she left.
    pub routing: Arc<RoutingState>,
    pub roam: RouteScope,
    pub length: Length,
    /// It is set if the walk is one part of a journey through timed portals.
    pub journey: Option<Arc<JourneyPart>>,
    /// A day needs only lengths, so geometry waits until somebody looks.
    pub route: OnceLock<Option<Arc<Route>>>,
}

impl Speed {
    /// Milliseconds to walk a length, rounded up.
    pub(crate) fn time_for(self, length: Length) -> i64 {
        // Wide division is several times slower, and seldom needed.
        let narrow = length.checked_mul(MINUTE as u64).map(|product| product.div_ceil(self.0).into());
        let millis = narrow.unwrap_or_else(|| (u128::from(length) * MINUTE as u128).div_ceil(self.0.into()));
        i64::try_from(millis).unwrap_or(i64::MAX)
    }

    /// How far it takes her from one moment to another, rounded down.
    #[inline]
    pub(crate) fn length_between(self, from: Moment, to: Moment) -> Length {
        let millis = to.0.saturating_sub(from.0).max(0) as u64;
        let wide = || Length::try_from(u128::from(millis) * u128::from(self.0) / MINUTE as u128);
        crate::space::checked_product(millis, self.0)
            .map_or_else(|| wide().unwrap_or(Length::MAX), |product| product / MINUTE as u64)
    }

    /// Whether so many milliseconds are enough for a length.
    pub(crate) fn covers(self, length: Length, millis: i64) -> bool {
        millis.max(0) as u128 * u128::from(self.0) >= u128::from(length) * MINUTE as u128
    }
}

impl Walk {
    pub fn arrival(&self) -> Moment {
        match &self.journey {
            Some(part) if part.is_ride => part.ends,
            _ => self.depart.plus_millis(self.speed.time_for(self.length)),
        }
    }

    /// Whether it is the crossing of a portal that takes a fixed time.
    pub fn is_ride(&self) -> bool {
        self.journey.as_ref().is_some_and(|part| part.is_ride)
    }

    /// How far she has come at `moment`.
    pub fn walked(&self, moment: Moment) -> Length {
        match &self.journey {
            Some(part) if part.is_ride && moment >= part.ends => self.length,
            _ => self.speed.length_between(self.depart, moment).min(self.length),
        }
    }

    pub fn route(&self, router: &Router) -> Option<&Route> {
        self.route.get_or_init(|| router.route(&self.from, &self.to, &self.routing, self.roam)).as_deref()
    }

    pub fn position(&self, atlas: &Atlas, router: &Router, moment: Moment) -> Position {
        match self.walked(moment) {
            walked if walked == self.length => self.to.clone(),
            0 => self.from.clone(),
            walked => {
                self.route(router).map_or_else(|| self.from.clone(), |route| route.position_at(atlas, walked))
            }
        }
    }

    /// Whether what is left of it at `moment` can be walked under `routing`.
    pub fn is_open(&self, atlas: &Atlas, router: &Router, moment: Moment, routing: &RoutingState) -> bool {
        *self.routing == *routing
            || self
                .route(router)
                .is_some_and(|route| route.is_open_after(atlas, self.walked(moment), routing))
    }
}
