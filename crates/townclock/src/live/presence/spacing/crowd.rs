//! The tracks of those who have been given room at a key, filed by squares so that near ones are found at once.

use rustc_hash::FxHashMap;

use crate::space::Point;

/// Tracks count in these millionths, so that the square of a product fits in 64 bits.
const GRAIN: i64 = 1_000;
/// Two who come nearer than this, in grains, are in each other's way.
const GAP: i64 = 500;
/// Two whose heights differ by more than this are on different floors.
const HEADROOM: i64 = 1_500;
const SQUARE_BITS: u32 = 11;
/// More than this cannot be kept apart in one square. The rest are not filed, which bounds the work for each person.
const MOST_IN_A_SQUARE: usize = 31;

/// Where someone is at three keys in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Track {
    points: [[i64; 2]; 3],
    height: i64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Crowd {
    /// Each square's index in `lists`.
    squares: FxHashMap<(i32, i32), u32>,
    lists: Vec<List>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, Default)]
struct List {
    count: u32,
    entries: [u32; MOST_IN_A_SQUARE],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    bounds: Bounds,
    pub track: Track,
    /// Her index among the members.
    pub member: usize,
}

/// The least and the greatest of each coordinate, with half the gap around.
type Bounds = [[i64; 2]; 2];

impl Track {
    /// Whether two are apart, by the [`least_gap`](Self::least_gap) between them.
    pub const CLEAR: i64 = GAP * GAP;

    pub fn new(points: [Point; 3]) -> Self {
        Self { points: points.map(|point| [point.x / GRAIN, point.y / GRAIN]), height: points[1].z / GRAIN }
    }

    pub fn moved(self, by: Point) -> Self {
        Self { points: self.points.map(|[x, y]| [x + by.x / GRAIN, y + by.y / GRAIN]), ..self }
    }

    /// The square of the least distance between two who follow these, up to [`CLEAR`](Self::CLEAR).
    pub fn least_gap(&self, other: &Self) -> i64 {
        if (self.height - other.height).abs() > HEADROOM {
            return Self::CLEAR;
        }
        let [first, middle, last] = [0, 1, 2].map(|key| minus(self.points[key], other.points[key]));
        least_on(first, middle).min(least_on(middle, last)).min(Self::CLEAR)
    }

    /// Is 1 if the two go much the same way, -1 if they go much the opposite way, and otherwise 0.
    pub fn agreement(&self, other: &Self) -> i64 {
        let [own, theirs] = [self, other].map(|track| minus(track.points[2], track.points[0]));
        let along = dot(own, theirs);
        if 2 * along * along > dot(own, own) * dot(theirs, theirs) { along.signum() } else { 0 }
    }

    fn bounds(&self) -> Bounds {
        let [a, b, c] = self.points;
        [
            [0, 1].map(|axis| a[axis].min(b[axis]).min(c[axis]) - GAP / 2),
            [0, 1].map(|axis| a[axis].max(b[axis]).max(c[axis]) + GAP / 2),
        ]
    }
}

impl Crowd {
    pub fn clear(&mut self) {
        self.squares.clear();
        self.lists.clear();
        self.entries.clear();
    }

    /// Returns the number of the entry.
    pub fn add(&mut self, track: Track, member: usize) -> usize {
        let (bounds, number) = (track.bounds(), self.entries.len());
        self.entries.push(Entry { bounds, track, member });
        for_each_square(bounds, |square| {
            let index = *self.squares.entry(square).or_insert(self.lists.len() as u32) as usize;
            if index == self.lists.len() {
                self.lists.push(List::default());
            }
            let list = &mut self.lists[index];
            if let Some(slot) = list.entries.get_mut(list.count as usize) {
                (*slot, list.count) = (number as u32, list.count + 1);
            }
        });
        number
    }

    pub fn remove(&mut self, number: usize) {
        for_each_square(self.entries[number].bounds, |square| {
            let list = &mut self.lists[self.squares[&square] as usize];
            if let Some(index) =
                list.entries[..list.count as usize].iter().position(|&own| own as usize == number)
            {
                list.count -= 1;
                list.entries[index] = list.entries[list.count as usize];
            }
        });
    }

    /// Visits each entry that may be in a track's way, perhaps more than once. Returns false if a square is too full to tell.
    #[inline]
    pub fn visit_near(&self, track: &Track, mut visit: impl FnMut(&Entry)) -> bool {
        let (bounds @ [min, max], mut is_complete) = (track.bounds(), true);
        for_each_square(bounds, |square| {
            let Some(list) = self.squares.get(&square).map(|&index| &self.lists[index as usize]) else {
                return;
            };
            is_complete &= (list.count as usize) < MOST_IN_A_SQUARE;
            for &number in &list.entries[..list.count as usize] {
                let entry @ Entry { bounds: [low, high], .. } = &self.entries[number as usize];
                if (low[0] < max[0]) & (min[0] < high[0]) & (low[1] < max[1]) & (min[1] < high[1]) {
                    visit(entry);
                }
            }
        });
        is_complete
    }
}

#[inline]
fn for_each_square(bounds: Bounds, mut visit: impl FnMut((i32, i32))) {
    let [[left, top], [right, bottom]] = bounds.map(|corner| corner.map(|axis| (axis >> SQUARE_BITS) as i32));
    for y in top..bottom + 1 {
        (left..right + 1).for_each(|x| visit((x, y)));
    }
}

fn minus(a: [i64; 2], b: [i64; 2]) -> [i64; 2] {
    [a[0] - b[0], a[1] - b[1]]
}

fn dot(a: [i64; 2], b: [i64; 2]) -> i64 {
    a[0] * b[0] + a[1] * b[1]
}

/// The square of the least distance from the origin to a line between two points.
fn least_on(from: [i64; 2], to: [i64; 2]) -> i64 {
    let along = minus(to, from);
    match (-dot(from, along), dot(along, along)) {
        (part, _) if part <= 0 => dot(from, from),
        (part, whole) if part >= whole => dot(to, to),
        (part, whole) => dot(from, from) - part * part / whole,
    }
}
