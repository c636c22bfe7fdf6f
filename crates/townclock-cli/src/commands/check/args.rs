//! The options of `check`.

use std::path::PathBuf;

use townclock::{CheckOptions, CheckReport, FixKind, tools};

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::town::TownFiles;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub town: TownFiles,
    /// Make an error of a warning's code, or of all with `warnings`; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    pub deny: Vec<String>,
    /// The work allowed for each NPC before the rest is reported as unproved
    #[arg(long, value_name = "WORK", default_value_t = CheckOptions::DEFAULT_BUDGET)]
    pub budget: u64,
    /// Check again whenever one of the town's files is saved
    #[arg(long)]
    pub watch: bool,

    /// Report only the findings that this file does not accept
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Accept all of today's findings, by writing them to this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "watch", "codes", "npcs", "dry_run"])]
    pub write_baseline: Option<PathBuf>,
    /// Report only the findings with this code; may be repeated
    #[arg(long = "code", value_name = "CODE", value_delimiter = ',')]
    pub codes: Vec<String>,
    /// Report only the findings that affect this NPC; may be repeated
    #[arg(long = "npc", value_name = "ID", value_delimiter = ',')]
    pub npcs: Vec<String>,

    /// How to print the findings
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Print every finding in full, even if there are many
    #[arg(long, conflicts_with = "summary")]
    pub all: bool,
    /// Print only how many findings each code and each NPC has
    #[arg(long)]
    pub summary: bool,
    /// List every schedule's blocks, covered minutes and gap minutes, even in a large town
    #[arg(long)]
    pub schedules: bool,

    /// Change the town's files to mend each finding that has just one tried fix
    #[arg(long, conflicts_with = "watch")]
    pub fix: bool,
    /// With --fix, take this kind where a finding has several fixes
    #[arg(long, value_name = "KIND", value_enum, requires = "fix")]
    prefer: Option<Preference>,
    /// With --fix, print the changes as a diff and write nothing
    #[arg(long, requires = "fix")]
    pub dry_run: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with its line of the file and its help
    Text,
    /// One line for each finding
    Short,
    /// The same as --json
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Preference {
    /// The NPC sets off earlier
    Earlier,
    /// The NPC is due later, or may stay longer
    Later,
    /// A start varies less
    LessJitter,
}

impl Args {
    /// Finds what is wrong with the call before any work is done, and tells `out` if JSON is wanted.
    pub fn validate(&self, out: &mut Output) -> Outcome {
        match self.format {
            Some(Format::Json) => out.use_json(),
            Some(_) if out.is_json() => {
                return Err(Failure::WrongCall("give --json or --format, not both".into()));
            }
            _ => {}
        }
        let mut nothing = CheckReport::default();
        self.deny.iter().try_for_each(|code| nothing.deny(code)).map_err(Failure::of_argument("--deny"))?;
        let known = Vec::from_iter(tools::codes().map(|(code, _)| code));
        let checked = self.codes.iter().try_for_each(|code| tools::check_name("code", code, &known));
        checked.map_err(Failure::of_argument("--code"))?;
        self.write_baseline.as_deref().map_or(Ok(()), super::baseline::check_replaceable)
    }

    pub fn format(&self, out: &Output) -> Format {
        self.format.unwrap_or(if out.is_json() { Format::Json } else { Format::Text })
    }

    pub fn preferred_fix(&self) -> Option<FixKind> {
        self.prefer.map(|kind| match kind {
            Preference::Earlier => FixKind::Earlier,
            Preference::Later => FixKind::Later,
            Preference::LessJitter => FixKind::LessJitter,
        })
    }
}
