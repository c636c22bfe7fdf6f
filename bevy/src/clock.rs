//! Moving the town's clock with Bevy's.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;
use bevy_time::Time;

use crate::running::fail;
use crate::{RunningTown, TownNotice};

/// How the town's clock runs. It follows Bevy's `Time`, so pausing or slowing `Time<Virtual>` does the same to the town.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct TownClock {
    /// Game minutes for each second; by default 1.
    pub minutes_per_second: f64,
    /// Stops the clock. Calls on the town still take effect, and puppets still follow them.
    pub paused: bool,
    /// The time that a frame may spend on [work ahead](townclock::Town::prepare); by default a millisecond.
    pub prepare: Duration,
}

impl Default for TownClock {
    fn default() -> Self {
        Self { minutes_per_second: 1.0, paused: false, prepare: Duration::from_millis(1) }
    }
}

pub(crate) fn advance(
    running: Option<ResMut<RunningTown>>,
    mut clock: ResMut<TownClock>,
    time: Res<Time>,
    mut notices: MessageWriter<TownNotice>,
    mut fraction: Local<f64>,
) {
    let Some(mut town) = running else { return };
    // A game begins at its starting moment, however long it took to load.
    if !clock.paused && !town.is_new {
        let speed = clock.minutes_per_second;
        let millis = *fraction + time.delta_secs_f64() * speed * 60_000.0;
        let to = town.now().plus_millis(millis as i64);
        let outcome = match speed >= 0.0 && speed.is_finite() {
            true => town.advance(to).map_err(|error| error.to_string()),
            false => Err(format!("`minutes_per_second` is {speed}, and must be 0 or more")),
        };
        *fraction = if outcome.is_ok() { millis.fract() } else { 0.0 };
        if let Err(cause) = outcome {
            clock.paused = true;
            fail(&mut notices, format!("the town's clock has been paused: {cause}"));
        }
    }
    // `Town::prepare` has no clock in a browser.
    let start = Instant::now();
    town.prepare_while(|| start.elapsed() < clock.prepare);
}
