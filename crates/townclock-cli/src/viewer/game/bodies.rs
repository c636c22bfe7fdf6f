//! Where a game has had its bodies. No town holds that, so it cannot be replayed.

use std::collections::{BTreeMap, VecDeque};

use townclock::Moment;
use townclock::tools::attach::Body;

/// Beyond this, the earlier half of each body's samples is dropped.
const MOST_SAMPLES: usize = 1 << 20;

#[derive(Default)]
pub struct Bodies {
    /// By id, in order of time. Each sample lasts until the next.
    tracks: BTreeMap<String, VecDeque<(Moment, Option<Body>)>>,
    samples: usize,
}

impl Bodies {
    pub fn note(&mut self, moment: Moment, id: String, body: Option<Body>) {
        let track = self.tracks.entry(id).or_default();
        self.samples += usize::from(track.pop_back_if(|(last, _)| *last == moment).is_none());
        track.push_back((moment, body));
        if self.samples > MOST_SAMPLES {
            self.change_all(|track| _ = track.drain(..track.len() / 2));
        }
    }

    pub fn at(&self, moment: Moment) -> Vec<(String, Body)> {
        let bodies = self.tracks.iter().filter_map(|(id, track)| {
            let (_, body) = &track[track.partition_point(|(time, _)| *time <= moment).checked_sub(1)?];
            Some((id.clone(), body.clone()?))
        });
        bodies.collect()
    }

    /// After a load, none is known until the game tells of it again.
    pub fn end_at(&mut self, moment: Moment) {
        self.change_all(|track| {
            track.truncate(track.partition_point(|(time, _)| *time < moment));
            if track.back().is_some_and(|(_, body)| body.is_some()) {
                track.push_back((moment, None));
            }
        });
    }

    fn change_all(&mut self, change: impl FnMut(&mut VecDeque<(Moment, Option<Body>)>)) {
        self.tracks.values_mut().for_each(change);
        self.tracks.retain(|_, track| track.iter().any(|(_, body)| body.is_some()));
        self.samples = self.tracks.values().map(VecDeque::len).sum();
    }
}
