//! The stops of a round, listed in five bytes each, or none for a lap that repeats.

use crate::content::Speed;
use crate::plan::RoamProgress;
use crate::space::Length;
use crate::time::Moment;

#[derive(Debug)]
pub(crate) struct Stops<P> {
    pub places: Vec<P>,
    pub lengths: Vec<Length>,
    /// The first stops. Each later one is as the one `lap` before it.
    pub listed: Vec<Stop>,
    pub lap: u32,
    pub count: u32,
}

/// An index into `places`, one into `lengths`, and three little-endian bytes: twice her wait in milliseconds, and one more
/// if the walk to it begins a lap. Saves hold these bytes.
pub(crate) type Stop = [u8; 5];

/// One stop, with its times worked out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Visit<P> {
    pub from: P,
    pub to: P,
    /// She does not walk if it is 0.
    pub length: Length,
    pub depart: Moment,
    pub arrival: Moment,
    /// As it is once she has arrived.
    pub round: RoamProgress,
}

impl<P: Clone + PartialEq> Stops<P> {
    pub(super) fn new(lap: u32) -> Self {
        Self { places: Vec::new(), lengths: Vec::new(), listed: Vec::new(), lap, count: 0 }
    }

    /// The stop of this index, which follows a stay at `from` in `round`. It is `None` if the stops are not sound.
    pub fn visit(&self, index: u32, from: &P, round: RoamProgress, speed: Speed) -> Option<Visit<P>> {
        let [place, length, a, b, c] = self.get(index)?;
        let (to, length) = (self.places.get(usize::from(place))?, *self.lengths.get(usize::from(length))?);
        let (depart, wait) = (round.leaves?, i64::from(u32::from_le_bytes([a, b, c, 0])));
        let arrival = depart.plus_millis(speed.time_for(length));
        let round = RoamProgress {
            stop: round.stop.checked_add(1)?,
            lap_start: if wait % 2 == 1 { depart } else { round.lap_start },
            leaves: Some(arrival.plus_millis(wait / 2)),
        };
        Some(Visit { from: from.clone(), to: to.clone(), length, depart, arrival, round })
    }

    fn get(&self, index: u32) -> Option<Stop> {
        let (index, listed, lap) = (index as usize, self.listed.len(), self.lap as usize);
        let repeated = || listed.checked_sub(lap)?.checked_add((index - listed).checked_rem(lap)?);
        self.listed.get(if index < listed { index } else { repeated()? }).copied()
    }

    /// Returns `None` if the stop does not fit its bytes.
    pub(super) fn push(&mut self, visit: &Visit<P>) -> Option<()> {
        let wait = visit.round.leaves?.0.checked_sub(visit.arrival.0)?.checked_mul(2)?;
        let wait = u32::try_from(wait + i64::from(visit.round.lap_start == visit.depart)).ok()?;
        let [a, b, c, 0] = wait.to_le_bytes() else { return None };
        let stop =
            [index_in(&mut self.places, &visit.to)?, index_in(&mut self.lengths, &visit.length)?, a, b, c];
        if self.count.checked_sub(self.lap).and_then(|earlier| self.get(earlier)) != Some(stop) {
            let repeats =
                Vec::from_iter((self.listed.len() as u32..self.count).filter_map(|index| self.get(index)));
            self.listed.extend(repeats.into_iter().chain([stop]));
        }
        self.count += 1;
        Some(())
    }
}

/// Returns an item's index in a list, and adds it if it is not there.
pub(in crate::plan) fn index_in<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) -> Option<u8> {
    let index = u8::try_from(list.iter().position(|other| other == item).unwrap_or(list.len())).ok()?;
    if usize::from(index) == list.len() {
        list.push(item.clone());
    }
    Some(index)
}
