//! The rows for towns of other shapes than the city, each at a usual size and at ten times that.

use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::json;
use townclock::{Content, Town, script};

use super::crowds::next_day;
use super::shapes::{self, Exception, Shape};
use super::table::{self, Amount::Bytes, Reach};
use super::{bytes_in_use, timed};

/// A shape is played again until this much time has gone by, and the best run counts.
const LEAST_TIME: Duration = Duration::from_secs(1);

/// A shape that has been read, started and played.
struct Run {
    town: Town,
    time: Duration,
    /// Content, state and caches, at the end.
    bytes: f64,
}

impl Run {
    fn of(shape: Shape) -> anyhow::Result<Self> {
        let (json, lines) =
            (shape.town.to_string(), Vec::from_iter(shape.lines.iter().map(ToString::to_string)));
        let play = || {
            let mut town = Town::new(Content::from_json(&json)?)?;
            lines.iter().try_for_each(|line| run_line(&mut town, line))?;
            anyhow::Ok(town)
        };
        let mut times = Vec::with_capacity(4096);
        loop {
            let before = bytes_in_use();
            let (town, time) = timed(play);
            let (town, bytes) = (town?, (bytes_in_use() - before) as f64);
            times.push(time);
            if times.iter().sum::<Duration>() >= LEAST_TIME {
                return Ok(Self { town, time: times.into_iter().fold(time, Duration::min), bytes });
            }
        }
    }

    fn save(&self) -> table::Amount {
        Bytes(self.town.save().len() as f64)
    }
}

fn run_line(town: &mut Town, line: &str) -> anyhow::Result<()> {
    let failure = script::run_line(town, line).context("the line is blank")?.failure;
    ensure!(failure.is_none(), "{failure:?}");
    Ok(())
}

pub fn fence() -> anyhow::Result<()> {
    let [none, usual, large] = [0, 100, 1000].map(|posts| Run::of(shapes::fence(posts)).map(|run| run.time));
    let usual = usual?;
    table::row("Blocking 100 cells one by one", usual, "none", none?, Reach::AtMost(2.0));
    table::row("Blocking 1,000 cells one by one", large?, "a tenth as many", usual, Reach::AtMost(12.0));
    Ok(())
}

pub fn doors() -> anyhow::Result<()> {
    for (count, size) in [(200, "200"), (2000, "2,000")] {
        let [one, two] = [1, 2].map(|doors| Run::of(shapes::houses(count, doors)).map(|run| run.time));
        table::row(&format!("{size} houses with two doors"), two?, "with one", one?, Reach::AtMost(3.0));
    }
    Ok(())
}

pub fn roaming() -> anyhow::Result<()> {
    for (npcs, size) in [(100, "100"), (1000, "1,000")] {
        let plain = Run::of(shapes::plain(npcs))?;
        for (shape, who) in [(shapes::patrols(npcs), "patrollers"), (shapes::wanderers(npcs), "wanderers")] {
            let (run, beside) = (Run::of(shape)?, "plain NPCs");
            table::row(
                &format!("Three days of {size} {who}"),
                run.time,
                beside,
                plain.time,
                Reach::AtMost(5.0),
            );
            table::row(
                &format!("Memory of {size} {who}"),
                Bytes(run.bytes),
                beside,
                Bytes(plain.bytes),
                Reach::AtMost(2.0),
            );
            table::row(
                &format!("Save of {size} {who}"),
                run.save(),
                beside,
                plain.save(),
                Reach::AtMost(2.0),
            );
        }
    }
    Ok(())
}

pub fn growth() -> anyhow::Result<()> {
    let tenfold = |work: &str, shape: fn(usize) -> Shape, usual: usize| {
        let (small, large) = (Run::of(shape(usual))?, Run::of(shape(10 * usual))?);
        table::row(work, large.time, "a tenth as many", small.time, Reach::AtMost(12.0));
        anyhow::Ok([small, large])
    };
    tenfold("20,000 items in one inventory", shapes::inventory, 2000)?;
    tenfold("1,000 beats with a date and a time", shapes::timed_beats, 100)?;
    let [_, fewer] = tenfold("A fact that flips 2,000 times in a day", shapes::flips, 200)?;
    let more = Run::of(shapes::flips(20_000))?;
    table::row(
        "A fact that flips 20,000 times in a day",
        more.time,
        "a tenth as many",
        fewer.time,
        Reach::AtMost(12.0),
    );
    table::row("Save after 20,000 flips", more.save(), "a tenth as many", fewer.save(), Reach::AtMost(1.0));
    Ok(())
}

pub fn years() -> anyhow::Result<()> {
    let exceptions = [
        (Exception::Hold, "one NPC held"),
        (Exception::Override, "one override"),
        (Exception::WeekdayLock, "one weekday lock"),
    ];
    for (exception, with) in exceptions {
        let [days, usual, long] =
            [0, 5, 50].map(|years| Run::of(shapes::years(years, exception)).map(|run| run.time));
        let usual = usual?;
        table::row(&format!("Five years with {with}"), usual, "two days", days?, Reach::AtMost(5.0));
        table::row(&format!("Fifty years with {with}"), long?, "five", usual, Reach::AtMost(12.0));
    }
    Ok(())
}

pub fn terrain() -> anyhow::Result<()> {
    let [usual, large] = [512, 2048].map(|side| Run::of(shapes::terrain(side)).map(|run| run.time));
    table::row("Terrain costs on 2,048 by 2,048 cells", large?, "512 by 512", usual?, Reach::AtMost(16.0));
    Ok(())
}

pub fn seats() -> anyhow::Result<()> {
    for (npcs, size) in [(500, "500"), (5000, "5,000")] {
        let Run { mut town, .. } = Run::of(shapes::tavern(npcs))?;
        let day = next_day(&mut town.clone())?;
        town.advance(town.calendar().parse_moment("1 15:00")?)?;
        let is_seated = |npc: &&str| town.status(npc).is_ok_and(|status| status.place == Some("t/inn"));
        let call_away =
            |npc| json!({"op": "override", "npc": npc, "source": "quest", "at": "t/a"}).to_string();
        let lines = Vec::from_iter(town.npcs().filter(is_seated).take(20).map(call_away));
        let (result, time) = timed(|| lines.iter().try_for_each(|line| run_line(&mut town, line)));
        result?;
        let reach = if npcs == 5000 { Reach::AtMost(0.01) } else { Reach::Listed };
        table::row(
            &format!("A seat given up among {size} claimants"),
            time / lines.len() as u32,
            "a later day",
            day,
            reach,
        );
    }
    Ok(())
}
