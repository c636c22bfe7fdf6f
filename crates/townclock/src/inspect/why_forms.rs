//! An explanation as text.

use std::fmt;

use super::phrases::{counted, listed, minutes};
use super::why::{Contender, Failing, Seat, ShutPortal, Standing, Wait, Walk, Why};
use crate::content::Source;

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

impl fmt::Display for Failing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let actual = self.actual.as_ref().map_or("missing".into(), ToString::to_string);
        write!(f, "{} is {actual}, and {}", self.subject, self.need)
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (calendar, day) = (&self.calendar, self.time.day());
        writeln!(f, "Day {day} ({}), {}", calendar.date(day), calendar.format_time(self.time))?;
        writeln!(f, "{}.\n", self.summary)?;
        for source in Source::ALL {
            let mut heading = source.name();
            for Contender { kind, id, standing, reason, failing, file, line, mod_id, .. } in
                self.in_slot(source)
            {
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
