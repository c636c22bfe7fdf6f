//! Places that share a spot are settled together, as one venue.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::content::{Content, Place};
use crate::space::Position;

/// A venue is named by one of its spots.
pub(crate) type Venue = Position;

/// The venues of the places that have several spots. Any other spot is a venue by itself.
#[derive(Debug)]
pub(crate) struct Venues {
    places: Vec<Arc<Place>>,
    /// By the first spot of each of `places`.
    venues: FxHashMap<Position, Venue>,
    /// Each spot as a place and an index in it, in order of position. A city has millions.
    spots: Vec<[u32; 2]>,
}

impl Venues {
    pub fn new(content: &Content) -> Self {
        let all = content.worlds.iter().flat_map(|world| world.places.values());
        let places = Vec::from_iter(all.filter(|place| place.spots.len() > 1).cloned());
        let mut spots = Vec::with_capacity(places.iter().map(|place| place.spots.len()).sum());
        for (index, place) in (0..).zip(&places) {
            spots.extend((0..place.spots.len() as u32).map(|spot| [index, spot]));
        }
        spots.sort_unstable_by_key(|&spot| position(&places, spot));

        // This is a union-find: each place points to an earlier one that it shares a spot with, or to itself.
        let mut joined = Vec::from_iter(0..places.len());
        let root = |joined: &[usize], mut place: usize| {
            while joined[place] != place {
                place = joined[place];
            }
            place
        };
        for pair in spots.windows(2).filter(|pair| position(&places, pair[0]) == position(&places, pair[1])) {
            let [one, other] = [pair[0], pair[1]].map(|[place, _]| root(&joined, place as usize));
            joined[one.max(other)] = one.min(other);
        }
        let first_spot = |place: usize| places[place].spots[0].clone();
        let venues = (0..places.len()).map(|place| (first_spot(place), first_spot(root(&joined, place))));
        Self { venues: venues.collect(), places, spots }
    }

    pub fn of(&self, place: &Place) -> Venue {
        let first = &place.spots[0];
        let within_another = || {
            let index = self.spots.binary_search_by_key(&first, |&spot| position(&self.places, spot)).ok()?;
            self.venues.get(position(&self.places, [self.spots[index][0], 0]))
        };
        self.venues.get(first).or_else(within_another).unwrap_or(first).clone()
    }
}

fn position(places: &[Arc<Place>], [place, spot]: [u32; 2]) -> &Position {
    &places[place as usize].spots[spot as usize]
}
