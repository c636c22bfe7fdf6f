//! Opening the town that a call names, and asking it for JSON.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value as Json, json};
use townclock::tools::protocol::{Object, Query};
use townclock::{Calendar, Content, Moment, Options, Town, Value};

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::style::WARNING;
use crate::words::count;

/// `TOWN` and `--mod`, for `#[command(flatten)]`.
#[derive(clap::Args)]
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
    /// Start the game with a fact set; may be repeated
    #[arg(long = "set", value_name = "FACT=VALUE")]
    pub settings: Vec<Setting>,
    /// Use this seed in place of the town's own
    #[arg(long, value_name = "NUMBER")]
    pub seed: Option<u64>,
}

/// A fact and its value, as `FACT=VALUE` gives them.
#[derive(Clone)]
pub struct Setting {
    pub fact: String,
    pub value: String,
}

impl TownArgs {
    /// Starts a new game.
    pub fn start(&self, out: &Output) -> Outcome<Town> {
        self.start_with(&self.content(out)?, &[])
    }

    /// Starts a new game, and skips to the moment that `--at` names.
    pub fn start_at(&self, at: &str, out: &Output) -> Outcome<Town> {
        let mut town = self.start(out)?;
        town.jump(moment(town.calendar(), at).map_err(Failure::of_argument("--at"))?)?;
        Ok(town)
    }

    /// Starts a new game with some settings on top of those of `--set`.
    pub fn start_with(&self, content: &Arc<Content>, more: &[Setting]) -> Outcome<Town> {
        Ok(Town::with_options(content.clone(), &self.options(content, more)?)?)
    }

    /// Reads the town. Its warnings get one line, so that they do not drown the answer.
    pub fn content(&self, out: &Output) -> Outcome<Arc<Content>> {
        out.spinner.set_task("Reading the town");
        let content = self.files.read()?;
        out.spinner.set_task("Playing the town");
        if !content.warnings().is_empty() {
            let warnings = count(content.warnings().len(), "warning");
            let check = self.files.call("check", &[]);
            out.note(format_args!(
                "{WARNING}note{WARNING:#}: the town has {warnings}; see them with: {check}"
            ));
        }
        Ok(content)
    }

    /// What `--set` and `--seed` ask for, with more settings on top.
    pub fn options(&self, content: &Content, more: &[Setting]) -> Outcome<Options> {
        let mut options = self.seed.map_or_else(Options::new, |seed| Options::new().seed(seed));
        for Setting { fact, value } in self.settings.iter().chain(more) {
            let is_text = content.facts().any(|(name, default)| name == fact && default.as_text().is_some());
            options = options.fact(fact, if is_text { value.as_str().into() } else { guess(value) });
        }
        Ok(options)
    }
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (fact, value) = text.split_once('=').ok_or("write a fact and its value, such as weather=rain")?;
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
    /// Reads the town, and says nothing of its warnings.
    pub fn read(&self) -> Outcome<Arc<Content>> {
        check_path(&self.path, "town")?;
        self.mods.iter().try_for_each(|folder| check_path(folder, "mod"))?;
        let content = Content::open_with_mods(&self.path, &self.mods);
        content.map(Arc::new).map_err(|issues| Failure::BadTown(issues.into_iter().collect()))
    }

    /// Another command on the same town and mods, for users to paste.
    pub fn call(&self, command: &str, rest: &[&str]) -> String {
        let folders =
            Vec::from_iter(self.mods.iter().map(|folder| folder.components().as_path().to_string_lossy()));
        let mods = folders.iter().flat_map(|folder| ["--mod", folder]);
        crate::shell::call(command, &self.path, &Vec::from_iter(rest.iter().copied().chain(mods)))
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
    calendar.parse_moment(&if is_bare_time(text) { format!("1 {text}") } else { text.into() })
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
