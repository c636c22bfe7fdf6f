//! One row of the table: both routers on the same pairs, with their costs compared.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use townclock::{Content, Town};

use super::bytes_in_use;

/// Each side's best round counts.
const ROUNDS: usize = 2;
/// How many routes lie between two changes to the map.
const BATCH: usize = 100;

/// A world that both routers know, with nodes numbered in its own way.
pub trait Course {
    fn name(&self) -> String;
    fn content(&self) -> anyhow::Result<Content>;
    fn pairs(&self) -> Vec<[u32; 2]>;
    fn location(&self, node: u32) -> String;
    /// The cost that the baseline finds. It builds the path too.
    fn baseline(&self, from: u32, to: u32) -> Option<f64>;

    /// Whether a node is blocked before each batch of routes.
    fn has_blocking(&self) -> bool {
        false
    }

    fn set_blocked(&mut self, _node: u32, _is_blocked: bool) {}
}

pub struct Outcome {
    pub routes: usize,
    pub ours: Duration,
    pub theirs: Duration,
    /// The very first route in a new town, which prepares the world.
    pub first: Duration,
    /// The longest route of the warm-up, which may have built a table.
    pub longest: Duration,
    /// What the warm-up left allocated: tables, working memory and cached routes.
    pub bytes: isize,
}

pub fn race(course: &mut impl Course) -> anyhow::Result<Outcome> {
    // No pair comes twice, either way round. One with no way would flatter us, so it is left out.
    let mut seen = BTreeSet::new();
    let mut pairs = course.pairs();
    pairs.retain(|&[from, to]| {
        from != to && seen.insert([from.min(to), from.max(to)]) && course.baseline(from, to).is_some()
    });
    ensure!(!pairs.is_empty(), "{} has no pair with a way", course.name());
    let content = Arc::new(course.content()?);
    let mut best = round(course, &content, &pairs)?;
    for _ in 1..ROUNDS {
        let next = round(course, &content, &pairs)?;
        best.ours = best.ours.min(next.ours);
        best.theirs = best.theirs.min(next.theirs);
        best.first = best.first.min(next.first);
        best.longest = best.longest.min(next.longest);
    }
    Ok(best)
}

/// A new town warms up on the pairs backwards, which no cache can turn into an answer for them forwards.
fn round(course: &mut impl Course, content: &Arc<Content>, pairs: &[[u32; 2]]) -> anyhow::Result<Outcome> {
    let named: Vec<[String; 2]> = pairs.iter().map(|pair| pair.map(|node| course.location(node))).collect();
    let mut town = Town::new(Arc::clone(content))?;
    let mut warm_up = Vec::with_capacity(pairs.len());
    let before = bytes_in_use();
    for [from, to] in &named {
        let start = Instant::now();
        black_box(town.route(to, from)?);
        warm_up.push(start.elapsed());
    }
    let bytes = bytes_in_use() - before;

    // Blocking the origin of the batch just finished puts obstacles where people walk.
    let blocked = |batch: usize| batch.checked_sub(1).map(|done| pairs[done * BATCH][0]);
    let blocks: Vec<Option<u32>> = (0..pairs.len().div_ceil(BATCH))
        .map(|batch| blocked(batch).filter(|_| course.has_blocking()))
        .collect();
    let (mut our_costs, mut their_costs) = (Vec::new(), Vec::new());
    let start = Instant::now();
    for (batch, &block) in named.chunks(BATCH).zip(&blocks) {
        block.map(|node| town.block(&course.location(node))).transpose()?;
        for [from, to] in batch {
            our_costs.push(black_box(town.route(from, to)?).map(|route| route.cost));
        }
    }
    let ours = start.elapsed();
    let start = Instant::now();
    for (batch, &block) in pairs.chunks(BATCH).zip(&blocks) {
        block.into_iter().for_each(|node| course.set_blocked(node, true));
        their_costs.extend(batch.iter().map(|&[from, to]| course.baseline(from, to)));
    }
    let theirs = start.elapsed();
    blocks.into_iter().flatten().for_each(|node| course.set_blocked(node, false));

    for (([from, to], ours), theirs) in named.iter().zip(our_costs).zip(their_costs) {
        let agree =
            ours.zip(theirs).map_or(ours == theirs, |(ours, theirs)| (ours - theirs).abs() <= 1e-5 * ours);
        ensure!(agree, "{}: from {from} to {to} costs {ours:?}, but {theirs:?} by A*", course.name());
    }
    let longest = *warm_up.iter().max().context("there are no pairs")?;
    Ok(Outcome { routes: pairs.len(), ours, theirs, first: warm_up[0], longest, bytes })
}
