//! `townclock run`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use serde_json::json;
use townclock::script::run_line;

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::script::Script;
use crate::style::{ERROR, plain};
use crate::town::TownArgs;
use crate::words::count;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    town: TownArgs,
    /// One JSON object a line; - is standard input
    #[arg(default_value = "-")]
    script: PathBuf,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let mut script = Script::open(&args.script)?;
    let (mut town, name) = (args.town.start_with(&args.town.content(out)?, &[])?, plain(&script.name));
    let is_stdin = args.script.as_os_str() == "-";
    if is_stdin && io::stdin().is_terminal() {
        out.note(r#"Type one JSON object a line, such as {"op": "advance", "to": "1 09:40"}."#);
    }
    let (mut played, mut failed) = (0, 0);
    for line in script.lines(town.content(), &out.spinner) {
        let (number, line) = line?;
        out.spinner.set_task(format!("Playing line {number}"));
        let (answer, failure) = match line.map(|line| run_line(&mut town, &line)) {
            Ok(None) => continue,
            Ok(Some(answer)) => (answer.json, answer.failure),
            Err(error) => (json!({"ok": false, "error": error}).to_string(), Some(error)),
        };
        out.json_text(&answer)?;
        played += 1;
        if let Some(failure) = failure {
            out.note(format_args!("{name}:{number}: {ERROR}error{ERROR:#}: {}", plain(&failure)));
            failed += 1;
        }
    }

    if played == 0 && !is_stdin {
        return Err(Failure::Failed(format!("{} has no lines to play", script.name)));
    }
    if failed == 0 {
        return Ok(());
    }
    out.note(format_args!("{ERROR}error{ERROR:#}: {failed} of {} failed", count(played, "line")));
    Err(Failure::Reported)
}
