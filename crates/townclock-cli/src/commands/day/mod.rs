//! `townclock day`.

mod timeline;

use std::sync::Arc;

use anstyle::Style;
use serde_json::{Value, json};
use townclock::tools::protocol::Query;
use townclock::{Content, Example, Moment, Town};

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::rows::{self, Row};
use crate::style::{ADDED, REMOVED, STRONG, plain};
use crate::table::Table;
use crate::town::{Setting, TownArgs, ask};
use crate::words;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    town: TownArgs,
    /// An NPC's id
    npc: String,
    /// A day's number (3), or its date ("winter 12")
    #[arg(long, default_value = "1")]
    day: String,
    /// Compare with another day (85), or with a fact or a field changed (weather=rain, npc.ola.married=true); may be repeated
    #[arg(long, value_name = "DAY|FACT=VALUE")]
    diff: Vec<String>,
    /// Play the case in which `check` found an issue: its `example`, as JSON with double or single quotes
    #[arg(long, value_name = "JSON", value_parser = crate::shell::read_example, conflicts_with_all = ["day", "diff", "settings", "seed"])]
    example: Option<Example>,
    /// List each step of wandering and patrolling, in place of one row for all
    #[arg(long)]
    all_steps: bool,
}

/// A town at the last instant of a day, so that its steps include what story beats did to that day.
struct Day {
    town: Town,
    /// The facts that `--diff` changed.
    changes: Vec<Setting>,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let content = args.town.content_for(&[&args.npc], out)?;
    let number = content.calendar().parse_day(&args.day).map_err(Failure::of_argument("--day"))?;
    let other = (!args.diff.is_empty()).then(|| read_diff(&args.diff, &content)).transpose()?;
    let day = Day::play(args, &content, number, Vec::new())?;
    let other = other.map(|(other, changes)| Day::play(args, &content, other.unwrap_or(number), changes));
    match (other.transpose()?, out.is_json()) {
        (None, true) => out.json(&day.json(&args.npc)?),
        (Some(other), true) => {
            let mut answer = day.json(&args.npc)?;
            answer["diff"] = other.json(&args.npc)?;
            out.json(&answer)
        }
        (None, false) => show(args, &day, out),
        (Some(other), false) => show_diff(args, [&day, &other], out),
    }
}

fn read_diff(given: &[String], content: &Content) -> Outcome<(Option<u32>, Vec<Setting>)> {
    let (mut day, mut changes) = (None, Vec::new());
    for text in given {
        if let Ok(setting) = text.parse() {
            changes.push(setting);
        } else if day
            .replace(content.calendar().parse_day(text).map_err(Failure::of_argument("--diff"))?)
            .is_some()
        {
            return Err(Failure::WrongCall("--diff names two days; it compares with one".into()));
        }
    }
    Ok((day, changes))
}

impl Day {
    fn play(args: &Args, content: &Arc<Content>, day: u32, changes: Vec<Setting>) -> Outcome<Self> {
        let (mut town, day) = match &args.example {
            Some(example) => {
                let town = Town::from_example(content.clone(), example);
                (town.map_err(Failure::of_argument("--example"))?, example.day())
            }
            None => (args.town.start_with(content, &changes)?, day),
        };
        // An unknown NPC is refused before a long skip, not after it.
        drop(town.day(&args.npc)?);
        townclock::tools::keep_whole_days(&mut town);
        town.jump(Moment::start_of_day(day + 1).plus_millis(-1))?;
        Ok(Self { town, changes })
    }

    fn json(&self, npc: &str) -> Outcome<Value> {
        let (day, mut answer) = (self.town.now().day(), ask(&self.town, &Query::Day { npc })?);
        let date = self.town.calendar().date(day).to_string();
        Ok(json!({"ok": true, "npc": npc, "day": day, "date": date, "steps": answer["steps"].take()}))
    }

    fn title(&self) -> String {
        let changes = self.changes.iter().map(|Setting { fact, value }| format!(", {fact}={value}"));
        plain(&(words::today(&self.town) + &changes.collect::<String>()))
    }

    fn rows(&self, args: &Args) -> Outcome<Vec<Row>> {
        Ok(rows::of_steps(self.town.calendar(), self.town.day(&args.npc)?, !args.all_steps))
    }
}

fn show(args: &Args, day: &Day, out: &mut Output) -> Outcome {
    let (rows, mut table) = (day.rows(args)?, Table::new(&rows::HEADINGS));
    rows.iter().for_each(|row| table.row(&row.cells));
    let bar = timeline::draw(day.town.calendar(), &[("", &rows)]);
    out.line(format_args!("{} on {}\n\n{table}\n\n{bar}", name(args, day)?, day.title()))
}

fn show_diff(args: &Args, [day, other]: [&Day; 2], out: &mut Output) -> Outcome {
    out.line(format_args!("{}", name(args, day)?))?;
    out.line(format_args!("{REMOVED}- {}{REMOVED:#}\n{ADDED}+ {}{ADDED:#}\n", day.title(), other.title()))?;
    let (before, after) = (day.rows(args)?, other.rows(args)?);
    let merged = rows::merge(&before, &after);
    if merged.iter().all(|(sign, _)| sign.is_empty()) {
        return out.line("The two days are the same.");
    }
    let mut table = Table::new(&[&[""], &rows::HEADINGS[..]].concat());
    for (sign, row) in merged {
        let style = match sign {
            "-" => REMOVED,
            "+" => ADDED,
            _ => Style::new(),
        };
        table.styled_row(style, [sign].into_iter().chain(row.cells.iter().map(String::as_str)));
    }
    out.line(format_args!(
        "{table}\n\n{}",
        timeline::draw(day.town.calendar(), &[("-", &before), ("+", &after)])
    ))
}

fn name(args: &Args, day: &Day) -> Outcome<String> {
    Ok(format!("{STRONG}{}{STRONG:#}", plain(day.town.status(&args.npc)?.name)))
}
