//! `townclock init`.

mod from_maps;

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::shell;
use crate::starter::{self, SCHEMA, TOWN};
use crate::town::TownFiles;

/// It stands in the starter mod for the id.
const MOD_ID: &str = r#""starter""#;

const MOD: &str = include_str!("mod.json");

#[derive(clap::Args)]
pub struct Args {
    /// The folder, which is made if need be; with --from, the present one unless given
    #[arg(required_unless_present = "from")]
    dir: Option<PathBuf>,
    /// Write a town for the Tiled or LDtk maps in this folder, with guessed rules
    #[arg(long, value_name = "FOLDER", conflicts_with = "is_mod")]
    from: Option<PathBuf>,
    /// Write a mod, which takes its id from the folder's name
    #[arg(long = "mod")]
    is_mod: bool,
}

pub fn run(Args { dir, from, is_mod }: &Args, out: &mut Output) -> Outcome {
    let dir = dir.as_deref().unwrap_or(Path::new("."));
    let text = match from {
        Some(maps) => from_maps::town(maps, dir)?,
        None => MOD.replace(MOD_ID, &json!(mod_id(dir)).to_string()),
    };
    let own = [(if *is_mod { "mod.json" } else { "town.json" }, &*text), SCHEMA];
    let files = if *is_mod || from.is_some() { &own[..] } else { &TOWN };
    let paths = starter::write(dir, files).map_err(Failure::Failed)?;
    if out.is_json() {
        return out.json(&json!({"ok": true, "files": Vec::from_iter(paths.iter().map(|path| path.display().to_string()))}));
    }
    if *is_mod {
        let check = TownFiles { path: "TOWN".into(), mods: vec![dir.into()] }.call("check", &[]);
        return out.line(format_args!("Wrote a starter mod. Try it on a town:\n  {check}"));
    }
    if from.is_some() {
        let [check, view] = ["check", "view"].map(|command| shell::call(command, dir, &[]));
        let town = paths[0].display();
        return out.line(format_args!(
            "Wrote {town}. Its comments say what was guessed. Read them, and try:\n  {check}\n  {view}"
        ));
    }
    let (check, day) = (shell::call("check", dir, &[]), shell::call("day", dir, &["ada"]));
    out.line(format_args!("Wrote a starter town. Try:\n  {check}\n  {day}"))
}

/// The folder's name, less anything that an id cannot have.
fn mod_id(dir: &Path) -> String {
    let whole = std::path::absolute(dir).unwrap_or_else(|_| dir.into());
    let name = whole.file_name().unwrap_or_default().to_string_lossy().replace(['@', ','], "");
    if name.is_empty() { "mod".into() } else { name }
}
