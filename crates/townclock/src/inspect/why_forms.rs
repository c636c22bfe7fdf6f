//! An explanation as text.

use std::collections::BTreeSet;
use std::fmt;

use super::phrases::{counted, listed, minutes};
use super::why::{Contender, Failing, Seat, ShutPortal, Standing, Wait, Walk, Why};
use crate::content::Source;

/// An explanation with no more contenders than this is short enough as it is.
const FEW_CONTENDERS: usize = 16;
/// How many of a source's losers a brief explanation shows.
const LOSERS_SHOWN: usize = 3;

impl Standing {
    /// The word for it in JSON: `won`, `outranked`, `no-block`, `not-first` or `unmet`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Outranked => "outranked",
            Self::NoBlock => "no-block",
            Self::NotFirst => "not-first",
            Self::Unmet => "unmet",
        }
    }
}

impl Why {
    pub(crate) fn in_slot(&self, source: Source) -> impl Iterator<Item = &Contender> {
        self.contenders.iter().filter(move |contender| contender.source == source)
    }

    /// The page of text, kept short. If she has many schedules, it shows of each source the winner and the three that came
    /// nearest, and counts the rest.
    pub fn brief(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.write(f, self.is_long()))
    }

    /// Whether [`brief`](Self::brief) leaves anything out.
    pub fn is_long(&self) -> bool {
        self.contenders.len() > FEW_CONTENDERS
            && Source::ALL.into_iter().any(|source| !self.far_losers(source).is_empty())
    }

    /// The indexes, among a source's contenders, of all its losers but the nearest.
    fn far_losers(&self, source: Source) -> BTreeSet<usize> {
        let all = Vec::from_iter(self.in_slot(source));
        let mut losers = Vec::from_iter((0..all.len()).filter(|&index| all[index].standing != Standing::Won));
        losers.sort_by_key(|&index| all[index].distance());
        // A line that counts just one would be no shorter.
        losers
            .split_off(if losers.len() > LOSERS_SHOWN + 1 { LOSERS_SHOWN } else { losers.len() })
            .into_iter()
            .collect()
    }

    fn seat_words(&self, Seat { place, spots, spot, free_at, others }: &Seat) -> String {
        let mut words = match spot {
            Some(spot) => format!("spot {} of {spots} at {place}", spot + 1),
            None => format!("turned away from {place}, which has {}", counted(*spots as u64, "spot")),
        };
        if !others.is_empty() {
            words += &format!(
                "; {} by {}",
                if spot.is_some() { "also used" } else { "taken" },
                listed(others, "and")
            );
        }
        free_at.iter().for_each(|&moment| {
            words += &format!("; one falls free at {}", self.calendar.format_time(moment))
        });
        words
    }
}

impl Contender {
    /// How far it was from winning: by its standing, and then by how many parts of its condition would have to change.
    fn distance(&self) -> (u8, usize) {
        let ways = self.failing.chunk_by(|one, other| one.alternative == other.alternative);
        match self.standing {
            Standing::Won | Standing::Outranked => (0, 0),
            Standing::NoBlock => (1, 0),
            Standing::NotFirst => (2, 0),
            Standing::Unmet => (3, ways.map(<[Failing]>::len).min().unwrap_or(0)),
        }
    }
}

/// Counts contenders by why they lost.
fn tally(losers: &[&Contender]) -> String {
    let reasons = [
        (Standing::Outranked, "outranked"),
        (Standing::NoBlock, "with no block now"),
        (Standing::NotFirst, "behind an earlier one"),
        (Standing::Unmet, "whose condition does not hold"),
    ];
    let counts = reasons.into_iter().filter_map(|(standing, words)| {
        let count = losers.iter().filter(|one| one.standing == standing).count();
        (count > 0).then(|| format!("{count} {words}"))
    });
    format!("{} more: {}", losers.len(), listed(&Vec::from_iter(counts), "and"))
}

impl fmt::Display for Failing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let actual = self.actual.as_ref().map_or("missing".into(), ToString::to_string);
        write!(f, "{} is {actual}, and {}", self.subject, self.need)
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, false)
    }
}

impl Why {
    fn write(&self, f: &mut fmt::Formatter<'_>, is_brief: bool) -> fmt::Result {
        let (calendar, day) = (&self.calendar, self.time.day());
        writeln!(f, "Day {day} ({}), {}", calendar.date(day), calendar.format_time(self.time))?;
        writeln!(f, "{}.\n", self.summary)?;
        for source in Source::ALL {
            let mut heading = source.name();
            let (far, mut left_out) =
                (if is_brief { self.far_losers(source) } else { BTreeSet::new() }, Vec::new());
            for (index, contender) in self.in_slot(source).enumerate() {
                if far.contains(&index) {
                    left_out.push(contender);
                    continue;
                }
                let Contender { kind, id, standing, reason, failing, file, line, mod_id, .. } = contender;
                let mark = if *standing == Standing::Won { "won " } else { "lost" };
                // With no id of its own, it goes by `override` or `schedule 2`.
                let says_its_kind = id.split(' ').next() == Some(kind);
                let name = if says_its_kind { id.clone() } else { format!("{kind} `{id}`") };
                writeln!(
                    f,
                    "{:<9} {mark}  {name}: {reason}{}",
                    std::mem::take(&mut heading),
                    place(file, *line, mod_id)
                )?;
                write_failing(f, failing)?;
            }
            if !heading.is_empty() {
                writeln!(f, "{heading:<9} empty")?;
            } else if !left_out.is_empty() {
                writeln!(f, "{heading:<9} lost  {}", tally(&left_out))?;
            }
        }
        self.seat.iter().try_for_each(|seat| write!(f, "\nseat      {}\n", self.seat_words(seat)))?;
        if let Some(Walk { route, leaves, arrives, .. }) = &self.walk {
            let taken = minutes(arrives.millis().saturating_sub(leaves.millis()));
            let [leaves, arrives] = [leaves, arrives].map(|&moment| calendar.format_time(moment));
            writeln!(
                f,
                "\nwalk      leaves at {leaves} and arrives at {arrives}: {taken}, length {}",
                route.length
            )?;
            for leg in &route.legs {
                let points = leg.points.iter().filter(|_| leg.dimensions > 0).map(|point| {
                    point.iter().take(leg.dimensions.into()).map(f64::to_string).collect::<Vec<_>>().join(",")
                });
                writeln!(
                    f,
                    "          {}",
                    format!("{}  {}", leg.world, points.collect::<Vec<_>>().join(" > ")).trim_end()
                )?;
            }
        }
        if let Some(Wait { portal, until, arrives }) = &self.wait {
            let [until, arrives] = [until, arrives].map(|&moment| calendar.format_time(moment));
            writeln!(f, "\nwait      for portal `{portal}` until {until}, to arrive at {arrives}")?;
        }
        for ShutPortal { id, failing, timetable } in &self.shut_portals {
            let timetable = timetable.as_ref().map(|words| format!(": {words}")).unwrap_or_default();
            writeln!(f, "\nshut      portal `{id}`{timetable}")?;
            write_failing(f, failing)?;
        }
        Ok(())
    }
}

fn write_failing(f: &mut fmt::Formatter<'_>, failing: &[Failing]) -> fmt::Result {
    let mut alternative = 0;
    failing.iter().try_for_each(|part| {
        let joint =
            if std::mem::replace(&mut alternative, part.alternative) < part.alternative { "or " } else { "" };
        writeln!(f, "{joint:>18}{part}{}", place(&part.file, part.line, &part.mod_id))
    })
}

fn place(file: &str, line: u32, mod_id: &Option<String>) -> String {
    match mod_id {
        _ if line == 0 => String::new(),
        Some(id) => format!(" ({file}:{line}, mod `{id}`)"),
        None => format!(" ({file}:{line})"),
    }
}
