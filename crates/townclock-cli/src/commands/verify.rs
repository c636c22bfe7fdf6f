//! `townclock verify`.

use std::path::PathBuf;

use serde_json::json;
use townclock::tools::{RandomPlay, Verifier};
use townclock::{Calendar, Town};

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::script::{Line, Script};
use crate::style::{ADDED, ERROR, plain};
use crate::town::TownArgs;
use crate::words::count;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    town: TownArgs,
    /// A script, or - for standard input; if left out, random play that follows from --seed
    script: Option<PathBuf>,
    /// How many lines of random play
    #[arg(long, default_value_t = 500, conflicts_with = "script", value_parser = clap::value_parser!(u32).range(1..))]
    lines: u32,
    /// Print the random play as a script, and do not verify it
    #[arg(long, conflicts_with = "script")]
    print: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let script = args.script.as_deref().map(Script::open).transpose()?;
    let content = args.town.content(out)?;
    let options = args.town.options(&content, &[])?;
    let verifier = || Verifier::new(content.clone(), &options);
    if let Some(mut script) = script {
        return verify(
            verifier()?,
            &script.name.clone(),
            script.lines(&content, &out.spinner),
            content.calendar(),
            out,
        );
    }
    let town = Town::with_options(content.clone(), &options)?;
    let mut play = RandomPlay::new(&town, args.town.seed.unwrap_or(0)).take(args.lines as usize);
    if args.print {
        let mut mark = townclock::tools::byte_order_mark(&content);
        return play.try_for_each(|line| out.json_text(&format!("{}{line}", std::mem::take(&mut mark))));
    }
    let lines = (1..).zip(play.map(Ok)).map(Ok);
    verify(verifier()?, "<random play>", lines, content.calendar(), out).inspect_err(|_| {
        out.note("To get this play as a script, make the same call with --print.");
    })
}

fn verify(
    mut verifier: Verifier,
    name: &str,
    lines: impl Iterator<Item = Outcome<Line>>,
    calendar: &Calendar,
    out: &mut Output,
) -> Outcome {
    for line in lines {
        let (number, line) = line?;
        out.spinner.set_task(format!("Verifying line {number}"));
        let line = line.map_err(|error| Failure::Failed(format!("{name}:{number}: {error}")))?;
        let Err(mismatch) = verifier.run_line(&line) else { continue };
        if out.is_json() {
            out.json(&json!({
                "ok": false,
                "error": mismatch.to_string(),
                "line": number,
                "way": mismatch.way,
                "time": calendar.format_moment(mismatch.time),
                "id": mismatch.id,
                "field": mismatch.field,
            }))?;
        } else {
            out.note(format_args!(
                "{}:{number}: {ERROR}error{ERROR:#}: {}",
                plain(name),
                plain(&mismatch.to_string())
            ));
        }
        return Err(Failure::Reported);
    }
    let (played, time) = (verifier.lines_played(), calendar.format_moment(verifier.now()));
    if played == 0 {
        return Err(Failure::Failed(format!("{name} has no lines, so nothing was verified")));
    }
    let ways: Vec<_> = Verifier::ways().collect();
    if out.is_json() {
        return out.json(&json!({"ok": true, "lines": played, "time": time, "ways": ways}));
    }
    let lines = count(played as usize, "line");
    out.line(format_args!(
        "{ADDED}ok{ADDED:#}: {lines}, ending at {time}. The town is the same as written, and played"
    ))?;
    ways.iter().try_for_each(|way| out.line(format_args!("  {way}")))
}
