//! Opening the town that a call names, and asking it for JSON.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value as Json, json};
use townclock::tools::protocol::{Object, Query};
use townclock::tools::{self, Unsound};
use townclock::{Calendar, Content, Example, Issues, Moment, Options, Town, Value};

use crate::failure::{Failure, Outcome};
use crate::issues;
use crate::output::Output;
use crate::style::{WARNING, plain};
use crate::words::count;

/// The most NPCs that a note names.
const MOST_NAMED: usize = 10;

/// `TOWN` and `--mod`, for `#[command(flatten)]`.
#[derive(Clone, clap::Args)]
pub struct TownFiles {
    /// A folder with a town.json, or that file
    #[arg(value_name = "TOWN")]
    pub path: PathBuf,
    /// Load the mod in this folder; may be repeated
    #[arg(long = "mod", value_name = "FOLDER")]
    pub mods: Vec<PathBuf>,
}

/// Those, with `--set` and `--seed`.
#[derive(clap::Args)]
pub struct TownArgs {
    #[command(flatten)]
    pub files: TownFiles,
    /// Start the game with a fact set, or a field as npc.ID.FIELD=VALUE; may be repeated
    #[arg(long = "set", value_name = "FACT=VALUE")]
    pub settings: Vec<Setting>,
    /// Use this seed in place of the town's own
    #[arg(long, value_name = "NUMBER")]
    pub seed: Option<u64>,
}

/// `--at` and `--example`, beside [`TownArgs`].
#[derive(clap::Args)]
pub struct MomentArgs {
    /// A time on day 1 or on the example's day (09:40), or a day and a time ("3 09:40", "winter 12 09:40")
    #[arg(long, value_name = "MOMENT")]
    at: String,
    /// Play the case in which `check` found an issue: its `example`, as JSON with double or single quotes
    #[arg(long, value_name = "JSON", value_parser = crate::shell::read_example, conflicts_with_all = ["settings", "seed"])]
    example: Option<Example>,
}

/// A fact or a field and its value, as `FACT=VALUE` gives them.
#[derive(Clone)]
pub struct Setting {
    pub fact: String,
    pub value: String,
}

impl TownArgs {
    /// Starts a new game for a question about these NPCs, or about anyone. See [`content_for`](Self::content_for).
    pub fn start_for(&self, npcs: &[&str], out: &Output) -> Outcome<Town> {
        self.start_with(&self.content_for(npcs, out)?, &[])
    }

    /// The same, skipped to the moment of the question.
    pub fn start_at(
        &self,
        MomentArgs { at, example }: &MomentArgs,
        npcs: &[&str],
        out: &Output,
    ) -> Outcome<Town> {
        let content = self.content_for(npcs, out)?;
        let day = example.as_ref().map_or(1, Example::day);
        let at = moment_on(content.calendar(), day, at).map_err(Failure::of_argument("--at"))?;
        let mut town = match example {
            Some(_) if at.day() != day => {
                let message =
                    format!("--at is on day {}, but the example is of day {day}; give just a time", at.day());
                return Err(Failure::WrongCall(message));
            }
            Some(example) => {
                Town::from_example(content, example).map_err(Failure::of_argument("--example"))?
            }
            None => self.start_with(&content, &[])?,
        };
        town.jump(at)?;
        Ok(town)
    }

    /// Starts a new game with some settings on top of those of `--set`.
    pub fn start_with(&self, content: &Arc<Content>, more: &[Setting]) -> Outcome<Town> {
        Ok(Town::with_options(content.clone(), &self.options(content, more)?)?)
    }

    /// Reads the town as a game does, which refuses any error.
    pub fn content(&self, out: &Output) -> Outcome<Arc<Content>> {
        out.spinner.set_task("Reading the town");
        let content = self.files.read()?;
        out.spinner.set_task("Playing the town");
        self.files.note_issues(&content, out);
        Ok(content)
    }

    /// Reads what is sound of the town. It fails with the errors of any of these NPCs who is not.
    pub fn content_for(&self, npcs: &[&str], out: &Output) -> Outcome<Arc<Content>> {
        out.spinner.set_task("Reading the town");
        let content = self.files.read_in_part()?;
        out.spinner.set_task("Playing the town");
        let unsound = Unsound::of(&content);
        if let Some(&npc) = npcs.iter().find(|npc| unsound.has(npc)) {
            let others = Vec::from_iter(unsound.causes(npc).filter(|&other| other != npc));
            let message = match others.len() == unsound.causes(npc).count() {
                true => {
                    format!("the days of `{npc}` depend on {}, whose schedules have errors", some_of(&others))
                }
                false => format!("the schedules of `{npc}` have errors"),
            };
            return Err(Failure::BadNpc(message, unsound.errors(npc)));
        }
        self.files.note_issues(&content, out);
        Ok(content)
    }

    /// What `--set` and `--seed` ask for, with more settings on top.
    pub fn options(&self, content: &Content, more: &[Setting]) -> Outcome<Options> {
        let mut options = self.seed.map_or_else(Options::new, |seed| Options::new().seed(seed));
        for Setting { fact, value } in self.settings.iter().chain(more) {
            let is_text = tools::authored_value(content, fact).and_then(Value::as_text).is_some();
            options = options.fact(fact, if is_text { value.as_str().into() } else { guess(value) });
        }
        Ok(options)
    }
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (fact, value) = text
            .split_once('=')
            .ok_or("write a fact and its value, such as weather=rain or npc.ola.married=true")?;
        Ok(Self { fact: fact.trim().into(), value: value.trim().into() })
    }
}

/// What is neither true, false nor a number stays text, for the library to refuse by name.
fn guess(value: &str) -> Value {
    match (value.to_lowercase().parse::<bool>(), value.parse::<i64>(), value.parse::<f64>()) {
        (Ok(flag), ..) => flag.into(),
        (_, Ok(whole), _) => whole.into(),
        (.., Ok(number)) if number.is_finite() => number.into(),
        _ => value.into(),
    }
}

impl TownFiles {
    /// Reads the town as a game does, and says nothing of its warnings.
    pub fn read(&self) -> Outcome<Arc<Content>> {
        self.read_with(|path, mods| Content::open_with_mods(path, mods))
    }

    /// The same, but an error in a schedule leaves out only that schedule, and is among the content's warnings.
    pub fn read_in_part(&self) -> Outcome<Arc<Content>> {
        self.read_with(tools::open_in_part)
    }

    fn read_with(
        &self,
        open: impl Fn(&Path, &[PathBuf]) -> Result<Content, Issues>,
    ) -> Outcome<Arc<Content>> {
        check_path(&self.path, "town")?;
        self.mods.iter().try_for_each(|folder| check_path(folder, "mod"))?;
        open(&self.path, &self.mods)
            .map(Arc::new)
            .map_err(|issues| Failure::BadTown(issues.into_iter().collect()))
    }

    /// Its issues get one line, so that they do not drown the answer.
    pub fn note_issues(&self, content: &Content, out: &Output) {
        let (found, unsound) = (content.warnings(), Vec::from_iter(Unsound::of(content).npcs()));
        let what = match (issues::errors(found), &unsound[..]) {
            _ if found.is_empty() => return,
            (0, _) => count(found.len(), "warning"),
            (errors, []) => format!("{}, in nothing that an NPC uses", count(errors, "error")),
            (errors, _) => {
                format!("{}, so this leaves out {}", count(errors, "error"), plain(&some_of(&unsound)))
            }
        };
        let check = self.call("check", &[]);
        out.note(format_args!("{WARNING}note{WARNING:#}: the town has {what}; see them with: {check}"));
    }

    /// Another command on the same town and mods, for users to paste.
    pub fn call(&self, command: &str, rest: &[&str]) -> String {
        let folders =
            Vec::from_iter(self.mods.iter().map(|folder| folder.components().as_path().to_string_lossy()));
        let mods = folders.iter().flat_map(|folder| ["--mod", folder]);
        crate::shell::call(command, &self.path, &Vec::from_iter(rest.iter().copied().chain(mods)))
    }
}

/// `` `ana`, `bo` and 3 more ``.
fn some_of(npcs: &[&str]) -> String {
    let mut names = Vec::from_iter(npcs.iter().take(MOST_NAMED).map(|id| format!("`{id}`")));
    names.extend((npcs.len() > MOST_NAMED).then(|| format!("{} more", npcs.len() - MOST_NAMED)));
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// `kind` is `town` or `mod`, which is also the name of its file.
fn check_path(path: &Path, kind: &str) -> Outcome {
    let has_file = || path.join(format!("{kind}.json")).exists();
    match path.display() {
        shown if !path.exists() => Err(Failure::WrongCall(format!("there is no {kind} at {shown}"))),
        shown if path.is_dir() && !has_file() => {
            Err(Failure::WrongCall(format!("{shown} has no {kind}.json")))
        }
        _ => Ok(()),
    }
}

/// Reads `3 09:40` or `winter 12 09:40`. A bare `09:40` is on day 1.
pub fn moment(calendar: &Calendar, text: &str) -> Result<Moment, townclock::Error> {
    moment_on(calendar, 1, text)
}

fn moment_on(calendar: &Calendar, day: u32, text: &str) -> Result<Moment, townclock::Error> {
    calendar.parse_moment(&if is_bare_time(text) { format!("{day} {text}") } else { text.into() })
}

pub fn is_bare_time(text: &str) -> bool {
    text.contains(':') && text.split_whitespace().count() == 1
}

/// The answer that a script would get, without its events, so that `--json` has the protocol's shapes.
pub fn ask(town: &Town, query: &Query) -> Outcome<Json> {
    Ok(json!(Done { ok: true, fields: query.fields(town)? }))
}

#[derive(Serialize)]
struct Done {
    ok: bool,
    #[serde(flatten)]
    fields: Object,
}
