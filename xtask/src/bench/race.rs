//! Timing a router on a list of pairs, and comparing its costs with another's.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::ensure;
use townclock::{Content, Town};

use super::frames::BUDGET;
use super::{bytes_in_use, timed};

/// Each router's best round counts.
pub const ROUNDS: usize = 2;
/// How many routes lie between two changes to the map.
pub const BATCH: usize = 100;

/// A world and the routes to find in it, as the library names them.
pub struct Course {
    pub name: String,
    pub content: Arc<Content>,
    pub pairs: Vec<[String; 2]>,
    /// One is blocked before each batch of routes, while they last.
    pub blocks: Vec<String>,
}

/// One router's round of a course.
pub struct Lap {
    /// The mean time of a route.
    pub each: Duration,
    pub costs: Vec<Option<f64>>,
}

/// What it takes to ready a world for routes.
#[derive(Clone, Copy, Default)]
pub struct WarmUp {
    /// The slowest route, which has built a table.
    pub longest: Duration,
    /// What is left allocated: tables, working memory and cached routes.
    pub bytes: isize,
}

/// What it takes to ready a world in a game that calls `prepare`.
#[derive(Clone, Copy, Default)]
pub struct Preparation {
    /// Of all the calls to `prepare`.
    pub time: Duration,
    pub longest_call: Duration,
    pub longest_route: Duration,
    /// What is left allocated: tables, working memory and cached routes.
    pub bytes: isize,
}

impl Course {
    /// As [`Course::ours`], after so many other routes, between which `prepare` builds what tables it will.
    pub fn ours_prepared(&self, routes: usize) -> anyhow::Result<(Lap, Preparation)> {
        let (mut best, mut least) = self.prepared_round(routes)?;
        for _ in 1..ROUNDS {
            let (lap, next) = self.prepared_round(routes)?;
            best.each = best.each.min(lap.each);
            least.time = least.time.min(next.time);
            least.longest_call = least.longest_call.min(next.longest_call);
            least.longest_route = least.longest_route.min(next.longest_route);
        }
        Ok((best, least))
    }

    fn prepared_round(&self, routes: usize) -> anyhow::Result<(Lap, Preparation)> {
        let mut town = Town::new(Arc::clone(&self.content))?;
        let (before, mut cost, count) = (bytes_in_use(), Preparation::default(), self.pairs.len());
        let ends =
            |index: usize| [&self.pairs[index % count][1], &self.pairs[(index + index / count) % count][0]];
        let timed_pairs = BTreeSet::from_iter(self.pairs.iter().map(|[from, to]| [from, to]));
        for [from, to] in (0..routes).map(ends).filter(|pair| !timed_pairs.contains(pair)) {
            let mut is_left = true;
            while is_left {
                let time;
                (is_left, time) = timed(|| town.prepare(BUDGET));
                (cost.time, cost.longest_call) = (cost.time + time, cost.longest_call.max(time));
            }
            let (route, time) = timed(|| town.route(from, to));
            black_box(route?);
            cost.longest_route = cost.longest_route.max(time);
        }
        cost.bytes = bytes_in_use() - before;
        Ok((self.lap(&mut town)?, cost))
    }

    pub fn ours(&self) -> anyhow::Result<(Lap, WarmUp)> {
        let (mut best, mut warm_up) = self.round()?;
        for _ in 1..ROUNDS {
            let (lap, next) = self.round()?;
            best.each = best.each.min(lap.each);
            warm_up.longest = warm_up.longest.min(next.longest);
        }
        Ok((best, warm_up))
    }

    /// A new town warms up on the pairs backwards, which no cache can turn into an answer for them forwards.
    fn round(&self) -> anyhow::Result<(Lap, WarmUp)> {
        let mut town = Town::new(Arc::clone(&self.content))?;
        let (before, mut longest) = (bytes_in_use(), Duration::ZERO);
        for [from, to] in &self.pairs {
            let start = Instant::now();
            black_box(town.route(to, from)?);
            longest = longest.max(start.elapsed());
        }
        let warm_up = WarmUp { longest, bytes: bytes_in_use() - before };
        Ok((self.lap(&mut town)?, warm_up))
    }

    fn lap(&self, town: &mut Town) -> anyhow::Result<Lap> {
        let (mut costs, start) = (Vec::with_capacity(self.pairs.len()), Instant::now());
        for (index, batch) in self.pairs.chunks(BATCH).enumerate() {
            self.blocks.get(index).map(|cell| town.block(cell)).transpose()?;
            for [from, to] in batch {
                costs.push(black_box(town.route(from, to)?).map(|route| route.cost));
            }
        }
        Ok(Lap { each: start.elapsed() / costs.len() as u32, costs })
    }

    pub fn check_costs(&self, ours: &Lap, peer: &str, theirs: &Lap) -> anyhow::Result<()> {
        let name = &self.name;
        ensure!(theirs.costs.len() == self.pairs.len(), "{name}: {peer} has left out some routes");
        for (([from, to], ours), theirs) in self.pairs.iter().zip(&ours.costs).zip(&theirs.costs) {
            let is_near = |(ours, theirs): (f64, f64)| (ours - theirs).abs() <= 1e-5 * ours;
            let agree = ours.zip(*theirs).map_or(ours == theirs, is_near);
            ensure!(agree, "{name}: from {from} to {to} costs {ours:?}, but {theirs:?} by {peer}");
        }
        Ok(())
    }
}

/// Times a peer. `route` builds a path, and gives its cost.
pub fn time_peer<Node: Copy>(pairs: &[[Node; 2]], mut route: impl FnMut(Node, Node) -> Option<f64>) -> Lap {
    let mut best = Lap { each: Duration::MAX, costs: Vec::new() };
    for _ in 0..ROUNDS {
        let start = Instant::now();
        best.costs = pairs.iter().map(|&[from, to]| route(from, to)).collect();
        best.each = best.each.min(start.elapsed() / pairs.len() as u32);
    }
    best
}

/// No pair comes twice, either way round. One with no way would flatter us, so it is left out too.
pub fn fair_pairs<Node: Copy + Ord>(
    pairs: impl IntoIterator<Item = [Node; 2]>,
    has_way: impl Fn(Node, Node) -> bool,
) -> impl Iterator<Item = [Node; 2]> {
    let mut seen = BTreeSet::new();
    pairs.into_iter().filter(move |&[from, to]| {
        from != to && seen.insert([from.min(to), from.max(to)]) && has_way(from, to)
    })
}
