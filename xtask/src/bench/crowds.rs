//! The rows for whole days of the city: compiles, jumps, samples, saves and memory.

use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use fastrand::Rng;
use townclock::{Content, Moment, Options, Town};

use super::city::{City, Extras};
use super::grid_peers::Bordered;
use super::grids::Ground;
use super::heap::with_peak;
use super::table::{self, Amount::Bytes, Reach};
use super::{bytes_in_use, frames, timed};

const DAY_MINUTES: i64 = 24 * 60;
/// A* is timed on the walks of so many NPCs.
const SAMPLED_NPCS: usize = 40;

/// A city as it has been read and started, with what that took.
pub struct Crowd {
    pub town: Town,
    npcs: usize,
    pub city: City,
    reading: Duration,
    /// The most bytes in use while it was read, and those that its content kept.
    reading_bytes: [isize; 2],
    pub first_day: Duration,
    later_day: Duration,
    /// Content, state and caches, on day 2.
    bytes: f64,
}

impl Crowd {
    /// It stands at the start of day 2.
    pub fn new(ground: &Ground, npcs: usize) -> anyhow::Result<Crowd> {
        Self::with(ground, npcs, Extras::default())
    }

    fn with(ground: &Ground, npcs: usize, extras: Extras) -> anyhow::Result<Crowd> {
        let mut city = City::new(&ground.walkable, npcs, extras);
        let json = std::mem::take(&mut city.json);
        let before = bytes_in_use();
        let ((content, reading), peak) = with_peak(|| timed(|| Content::from_json(&json)));
        let (content, reading_bytes) = (content?, [peak, bytes_in_use() - before]);
        let (town, first_day) = timed(|| Town::with_options(content, &options(npcs)));
        let mut town = town?;
        let later_day = next_day(&mut town)?;
        let bytes = (bytes_in_use() - before) as f64;
        Ok(Crowd { town, npcs, city, reading, reading_bytes, first_day, later_day, bytes })
    }

    /// The time that one A* for each walk of one day would take.
    fn a_star_day(&self) -> anyhow::Result<Duration> {
        let (mut rng, mut walks) = (Rng::with_seed(1), Vec::new());
        for _ in 0..SAMPLED_NPCS {
            for route in
                self.town.day(&format!("n{}", rng.usize(..self.npcs)))?.filter_map(|step| step.route())
            {
                let outdoors =
                    route.legs.iter().filter(|leg| &*leg.world == "city").flat_map(|leg| &leg.points);
                let cells = Vec::from_iter(outdoors.map(|point| [point[0] as u32, point[1] as u32]));
                walks.extend(cells.first().zip(cells.last()).map(|(from, to)| [*from, *to]));
            }
        }
        let (count, grid) = (walks.len(), Bordered::new(&self.city.walkable));
        let (found, time) = timed(|| walks.iter().filter_map(|&[from, to]| grid.a_star(from, to)).count());
        ensure!(found == count, "A* found {found} of {count} walks");
        Ok(time.mul_f64(self.npcs as f64 / SAMPLED_NPCS as f64))
    }

    fn report_days(&self, map: &str) -> anyhow::Result<()> {
        let (a_star, beside) = (self.a_star_day()?, "one A* a walk");
        table::row(
            &format!("First day of 100,000 NPCs, cold, {map}"),
            self.first_day,
            beside,
            a_star,
            Reach::Faster(200.0),
        );
        table::row(&format!("A later day, {map}"), self.later_day, beside, a_star, Reach::Faster(3000.0));
        Ok(())
    }

    fn report_growth(&self, smaller: &Crowd, sizes: &str) {
        let row = |what: &str, ours: table::Amount, theirs: table::Amount| {
            table::row(
                &format!("{what}, {sizes} NPCs"),
                ours,
                "a tenth as many",
                theirs,
                Reach::AtMost(12.0),
            );
        };
        row("Read the town", self.reading.into(), smaller.reading.into());
        row("First day", self.first_day.into(), smaller.first_day.into());
        row("A later day", self.later_day.into(), smaller.later_day.into());
        row("Memory", Bytes(self.bytes), Bytes(smaller.bytes));
    }
}

/// The default cache, or for a larger town 160 bytes an NPC.
fn options(npcs: usize) -> Options {
    Options::new().cache_bytes((160 * npcs).max(64 << 20))
}

pub fn next_day(town: &mut Town) -> anyhow::Result<Duration> {
    let (result, time) = timed(|| town.advance(Moment::start_of_day(town.now().day() + 1)));
    town.take_events().for_each(drop);
    Ok(result.map(|()| time)?)
}

pub fn days(shared: Option<&Path>) -> anyhow::Result<()> {
    let ground = Ground::city();
    let (small, large) = (Crowd::new(&ground, 10_000)?, Crowd::new(&ground, 100_000)?);
    large.report_days("generated map")?;
    if let Some(shared) = shared {
        Crowd::new(&Ground::read(&shared.join("data/movingai"), "32room_000")?, 100_000)?
            .report_days("32room_000")?;
    }

    large.report_growth(&small, "100,000");
    sampling(&small.town)?;
    jumps(&small.town)?;
    hashes(&large)?;
    saves(small.town, large)?;
    ten_years(Crowd::new(&ground, 1_000)?.town)
}

pub fn million() -> anyhow::Result<()> {
    let ground = Ground::city();
    let crowd = |npcs| Crowd::with(&ground, npcs, Extras { has_templates: true, ..Extras::default() });
    let mut large = crowd(1_000_000)?;
    let each = large.bytes / 1e6;
    table::lone(
        "Memory an NPC at 1,000,000, content and caches included",
        Bytes(each),
        Some(("400 B", each <= 400.0)),
    );
    let [peak, kept] = large.reading_bytes.map(|bytes| Bytes(bytes as f64));
    table::row(
        "Peak memory while reading 1,000,000 NPCs",
        peak,
        "the content that stays",
        kept,
        Reach::AtMost(3.0),
    );
    frames::steady(&mut large.town, "1,000,000", &mut crowd(1_000)?.town)?;
    large.report_growth(&crowd(100_000)?, "1,000,000");
    Ok(())
}

/// The median of five runs counts.
pub fn threads() -> anyhow::Result<()> {
    let content =
        Arc::new(Content::from_json(&City::new(&Ground::city().walkable, 100_000, Extras::default()).json)?);
    let mut runs = Vec::new();
    for _ in 0..5 {
        let [(one, alone), (two, shared)] = [1, 2]
            .map(|threads| timed(|| Town::with_options(content.clone(), &Options::new().threads(threads))));
        ensure!(!runs.is_empty() || one?.hash() == two?.hash(), "two threads give another hash");
        runs.push((alone, shared));
    }
    runs.sort_by(|one, other| one.0.div_duration_f64(one.1).total_cmp(&other.0.div_duration_f64(other.1)));
    let (alone, shared) = runs[2];
    table::row(
        "First day of 100,000 on two threads, same hash",
        shared,
        "one thread",
        alone,
        Reach::Faster(1.6),
    );
    Ok(())
}

/// What a game with no library would keep for one NPC.
struct Walker {
    waypoints: Vec<[f32; 2]>,
    next: usize,
    at: [f32; 2],
}

fn sampling(town: &Town) -> anyhow::Result<()> {
    let (mut rng, mut town) = (Rng::with_seed(1), town.clone());
    let walker = |_| {
        let waypoints = Vec::from_iter((0..16).map(|_| [rng.f32() * 512.0, rng.f32() * 512.0]));
        Walker { at: waypoints[0], waypoints, next: 1 }
    };
    let mut walkers = Vec::from_iter(town.npcs().map(walker));
    let mut instants =
        Vec::from_iter((0..48).map(|_| town.now().plus_millis(rng.i64(0..DAY_MINUTES * 60_000))));
    instants.sort();
    let (mut ours, mut theirs) = (Duration::ZERO, Duration::ZERO);
    for &instant in &instants {
        town.advance(instant)?;
        let sample = || timed(|| town.dots().for_each(|dot| _ = black_box(dot))).1;
        ours += [(); 3].map(|()| sample()).into_iter().min().unwrap_or_default();
        theirs += [(); 3]
            .map(|()| timed(|| move_along(black_box(&mut walkers))).1)
            .into_iter()
            .min()
            .unwrap_or_default();
    }
    let [ours, theirs] = [ours, theirs].map(|total| total / instants.len() as u32);
    table::row(
        "Sample 10,000 NPCs at a random instant, warm",
        ours,
        "a bare loop",
        theirs,
        Reach::AtMost(20.0),
    );
    Ok(())
}

fn move_along(walkers: &mut [Walker]) {
    for Walker { waypoints, next, at } in walkers {
        let way = [0, 1].map(|axis| waypoints[*next][axis] - at[axis]);
        let distance = (way[0] * way[0] + way[1] * way[1]).sqrt();
        if distance <= 1.0 {
            (*at, *next) = (waypoints[*next], (*next + 1) % waypoints.len());
        } else {
            *at = [0, 1].map(|axis| at[axis] + way[axis] / distance);
        }
    }
}

fn jumps(town: &Town) -> anyhow::Result<()> {
    let jump = |days: i64| {
        let times = (0..3).map(|_| {
            let mut town = town.clone();
            let (result, time) = timed(|| town.jump(town.now().plus_minutes(days * DAY_MINUTES)));
            result.map(|()| time)
        });
        anyhow::Ok(times.collect::<Result<Vec<_>, _>>()?.into_iter().min().unwrap_or_default())
    };
    table::row(
        "Jump of 365 days, 10,000 NPCs",
        jump(365)?,
        "a jump of one day",
        jump(1)?,
        Reach::AtMost(5.0),
    );
    Ok(())
}

/// Shops open and NPCs arrive in these frames, and in every tenth the game gives someone an item.
fn hashes(crowd: &Crowd) -> anyhow::Result<()> {
    let mut town = crowd.town.clone();
    town.advance(town.calendar().parse_moment("2 08:20")?)?;
    town.create_from_json(r#"{"id": "coin"}"#)?;
    let (_, first) = timed(|| town.hash());
    let mut hashing = Duration::ZERO;
    for frame in 0..1000 {
        town.advance(town.now().plus_millis(1000))?;
        if frame % 10 == 0 {
            town.give("coin", &format!("n{frame}"))?;
        }
        hashing += timed(|| town.hash()).1;
    }
    table::row(
        "A hash in each of 1,000 frames, 100,000 NPCs",
        hashing,
        "a later day",
        crowd.later_day,
        Reach::AtMost(0.1),
    );
    table::lone("The first hash of a day, 100,000 NPCs", first, None);
    Ok(())
}

fn saves(small: Town, Crowd { town: large, first_day, .. }: Crowd) -> anyhow::Result<()> {
    let measure = |mut town: Town| {
        // The first save also hashes the content.
        town.save();
        let (bytes, saving) = timed(|| town.save());
        let (report, loading) = timed(|| town.load(&bytes));
        // The first few pay for the allocator's tidying up after the load.
        let snapshot = (0..100).map(|_| timed(|| town.snapshot()).1).min().unwrap_or_default();
        report.map(|_| (saving, loading, bytes.len() as f64, snapshot))
    };
    let (small, (saving, loading, bytes, snapshot)) = (measure(small)?, measure(large)?);
    for (work, time, smaller) in
        [("Save 100,000 NPCs", saving, small.0), ("Load 100,000 NPCs", loading, small.1)]
    {
        table::row(work, time, "the first day", first_day, Reach::AtMost(0.25));
        table::row(work, time, "a tenth as many", smaller, Reach::AtMost(12.0));
    }
    table::lone("Save size an NPC", Bytes(bytes / 1e5), Some(("300 B", bytes / 1e5 <= 300.0)));
    table::lone("Snapshot of 100,000 NPCs", snapshot, None);
    Ok(())
}

fn ten_years(mut town: Town) -> anyhow::Result<()> {
    let year = i64::from((1..).find(|&day| town.calendar().date(day).year == 2).unwrap_or(2) - 1);
    let mut held = Vec::with_capacity(10);
    for _ in 0..10 {
        (0..year).try_for_each(|_| next_day(&mut town).map(drop))?;
        held.push(bytes_in_use());
    }
    drop(town);
    let [first, last] = [held[0], held[9]].map(|bytes| Bytes((bytes - bytes_in_use()) as f64));
    table::row(
        "Memory of 1,000 NPCs after ten years, day by day",
        last,
        "after one",
        first,
        Reach::AtMost(1.05),
    );
    Ok(())
}
