//! The town as a node: opening it, and how a refused call is reported.

mod building;
mod calls;
mod clock;
mod events;
mod holds;
mod inspection;
mod overrides;
mod presence;
mod queries;
mod saves;
mod viewer;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use godot::prelude::*;
use townclock::tools::begin_at;
use townclock::{Content, Issue, Options, Town};

use crate::convert::{self, Outcome};
use crate::files::ProjectFiles;
use crate::mods::{self, Skipped};

use building::ContentVersion;
use events::Outbox;
use holds::Unreleased;
use inspection::Proof;
use presence::View;

/// A running town: its facts, NPCs, entities and saves.
///
/// The `Townclock` autoload is one, with a clock and signals added: see [TownclockAutoload]. Make another
/// to look at a town without touching the game's.
///
/// A wrong call pushes an error that names the cause, changes nothing, and returns false, null or an empty
/// value; [method last_error] has the cause too. A location is written as in town files: `"bakery/oven"` or
/// `"town/3,4"`. A moment is an int of game milliseconds, and calls also take it as text: `"3 09:40"`.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct TownclockTown {
    /// How many threads, the caller's included, may share the compile of a large town's day. It changes
    /// speed, never an answer, and counts from the next [method open], [method new_game] or [method reload].
    #[var]
    #[init(val = 1)]
    threads: i64,
    /// The most memory that route caches may take, in MiB. It changes speed, never an answer, and counts
    /// from the next [method open], [method new_game] or [method reload].
    #[var]
    #[init(val = 64)]
    route_cache_mib: i64,
    /// The moment at which [method open] and [method new_game] begin, such as `"1 08:00"`. If it is empty,
    /// that is the start of day 1. The autoload takes it from Project Settings.
    #[var]
    start_at: GString,
    /// The folders of mods, each with a `mod.json`, in the order in which they apply. It counts from the
    /// next [method open] or [method reload]. The autoload takes it from Project Settings.
    #[var]
    mod_folders: PackedStringArray,
    /// Folders such as `user://mods`, whose subfolders are all mods. They follow [member mod_folders], in
    /// the order of their names. A folder that is not there has none.
    #[var]
    mod_search_folders: PackedStringArray,
    /// Whether NPCs are drawn a little aside where they would otherwise be inside each other. It moves placed bodies
    /// and [method puppet_positions], and changes no true position: see [method offset_of].
    #[var(set = set_spaces_puppets)]
    #[init(val = true)]
    spaces_puppets: bool,
    pub(crate) town: Option<Town>,
    /// The folders of the running town's mods.
    running_mods: Vec<String>,
    skipped_mods: Vec<Skipped>,
    content_version: ContentVersion,
    path: String,
    files: ProjectFiles,
    issues: Vec<Issue>,
    /// Of the files as last read, if they could be.
    proof: Option<Proof>,
    /// The host's side of the town, which a reopened one must be told again.
    views: BTreeMap<String, View>,
    followed: BTreeSet<String>,
    viewer_port: Option<u16>,
    outbox: Outbox,
    unreleased: Unreleased,
    last_error: RefCell<String>,
}

#[godot_api]
impl TownclockTown {
    /// Reads the town file at `path` and starts a new game. If the files have errors, it returns false,
    /// [method issues] lists them, and any town that was running goes on. Observers stay. A mod with an
    /// error is left out: see [method skipped_mods].
    #[func]
    fn open(&mut self, path: String) -> bool {
        self.read(path, &[]).is_some_and(|(content, mods)| {
            self.start_with_mods("open", self.new_town(content, NewGame::default()), mods)
        })
    }

    /// Starts the open town again, at [member start_at]. `options` may have a `seed`, `facts` to begin with,
    /// and another moment to `start_at`.
    #[func]
    fn new_game(&mut self, options: AnyDictionary) -> bool {
        let town =
            self.running().and_then(|town| self.new_town(town.content().clone(), NewGame::read(&options)?));
        self.start("new_game", town)
    }

    /// Reads the town's files again, and plays on from the present state as a load into changed content
    /// does. If the files have errors, it returns false, [method issues] lists them, and the last good town
    /// goes on. So it does if the errors are in a mod that is running.
    #[func]
    fn reload(&mut self) -> bool {
        self.read(self.path.clone(), &self.running_mods.clone()).is_some_and(|(content, mods)| {
            let town = match &self.town {
                Some(old) => Town::from_save(content, &old.save(), &self.with_limits(Options::new()))
                    .map(|(town, report)| {
                        let is_lost = |id: &str| {
                            old.patches().any(|own| own == id) && town.patches().all(|own| own != id)
                        };
                        for note in report.notes.iter().filter(|note| is_lost(&note.id)) {
                            godot_warn!("Townclock.reload: {}", note.message);
                        }
                        town
                    })
                    .map_err(Into::into),
                None => self.new_town(content, NewGame::default()),
            };
            self.start_with_mods("reload", town, mods)
        })
    }

    /// Sets [member spaces_puppets].
    #[func]
    fn set_spaces_puppets(&mut self, is_spaced: bool) {
        self.spaces_puppets = is_spaced;
        self.town.iter_mut().for_each(|town| town.space_puppets(is_spaced));
    }

    /// Whether a town is running.
    #[func]
    fn is_open(&self) -> bool {
        self.town.is_some()
    }

    /// What the last [method open] or [method reload] found wrong. Each has `code`, `severity`, `message`,
    /// `file`, `line`, `column`, `field`, `text` (all of it, to print), and perhaps `npc`, `mod` and `help`.
    #[func]
    fn issues(&self) -> Array<VarDictionary> {
        self.issues.iter().map(convert::issue).collect()
    }

    /// The ids of the running town's mods, in the order in which they apply.
    #[func]
    fn mods(&self) -> PackedStringArray {
        convert::texts(self.town.iter().flat_map(|town| town.content().mods()))
    }

    /// The mods that the last [method open] or [method reload] left out. Each has its `folder`, its errors
    /// as `issues`, and a `text` to show the player.
    #[func]
    fn skipped_mods(&self) -> Array<VarDictionary> {
        self.skipped_mods.iter().map(Skipped::record).collect()
    }

    /// The path that [method open] was last given.
    #[func]
    fn town_file(&self) -> String {
        self.path.clone()
    }

    /// The files that the town was last read from.
    #[func]
    fn files(&self) -> PackedStringArray {
        self.files.paths()
    }

    /// Whether one of those files has changed since, or one has been added beside them.
    #[func]
    fn files_changed(&self) -> bool {
        self.files.have_changed()
    }

    /// Why the latest refused call was refused.
    #[func]
    fn last_error(&self) -> String {
        self.last_error.borrow().clone()
    }
}

impl TownclockTown {
    fn running(&self) -> Outcome<&Town> {
        Ok(self.town.as_ref().ok_or(NOT_OPEN)?)
    }

    /// Pushes a refusal as an error, and gives the empty value in place of an answer.
    fn answer<T: Default>(&self, call: &str, outcome: Outcome<T>) -> T {
        outcome.unwrap_or_else(|cause| {
            self.last_error.replace(cause.to_string());
            godot::global::push_error(&[format!("Townclock.{call}: {cause}").to_variant()]);
            T::default()
        })
    }

    fn ask<T: Default>(&self, call: &str, question: impl FnOnce(&Town) -> Outcome<T>) -> T {
        self.answer(call, self.running().and_then(question))
    }

    fn act<T: Default>(&mut self, call: &str, action: impl FnOnce(&mut Town) -> Outcome<T>) -> T {
        let outcome = self.town.as_mut().map_or_else(|| Err(NOT_OPEN.into()), action);
        self.answer(call, outcome)
    }

    /// As `act`, for a call that answers only whether it was done.
    fn tell(&mut self, call: &str, input: impl FnOnce(&mut Town) -> Outcome<()>) -> bool {
        self.act(call, |town| input(town).map(|()| true))
    }

    /// Returns the content, and the folders of its mods. None of the mods in `required` may be left out.
    fn read(&mut self, path: String, required: &[String]) -> Option<(Arc<Content>, Vec<String>)> {
        self.files = ProjectFiles::default();
        let folders = mods::find(&self.files, &self.mod_folders, &self.mod_search_folders);
        let reading = mods::read_town(&self.files, &path, folders, required);
        let content = reading.content.map(Arc::new);
        self.proof = content.as_ref().ok().cloned().map(Proof::of);
        self.path = path;
        self.skipped_mods = reading.skipped;
        self.issues = match &content {
            Ok(content) => self.errors_of_mods().chain(content.warnings()).cloned().collect(),
            Err(issues) => {
                self.last_error.replace(Vec::from_iter(issues.iter().map(Issue::to_string)).join("\n"));
                issues.clone()
            }
        };
        Some((content.ok()?, reading.folders))
    }

    fn errors_of_mods(&self) -> impl Iterator<Item = &Issue> {
        self.skipped_mods.iter().flat_map(|skipped| &skipped.errors)
    }

    fn start_with_mods(&mut self, call: &str, town: Outcome<Town>, mods: Vec<String>) -> bool {
        let is_started = self.start(call, town);
        if is_started {
            self.running_mods = mods;
        }
        is_started
    }

    fn new_town(&self, content: Arc<Content>, game: NewGame) -> Outcome<Town> {
        let mut town = Town::with_options(content, &self.with_limits(game.options))?;
        if let Some(start) = game.start_at {
            let start = convert::moment(town.calendar(), &start)?;
            begin_at(&mut town, start)?;
        } else if !self.start_at.is_empty() {
            // A slip in a setting must not leave the game with no town.
            let start = town.calendar().parse_moment(&self.start_at.to_string());
            self.answer("start_at", start.and_then(|start| begin_at(&mut town, start)).map_err(Into::into));
        }
        Ok(town)
    }

    fn with_limits(&self, options: Options) -> Options {
        let cache_bytes = usize::try_from(self.route_cache_mib).unwrap_or(0).saturating_mul(1 << 20);
        options.threads(self.threads.try_into().unwrap_or(1)).cache_bytes(cache_bytes)
    }

    /// Puts another town in place of the running one, whose puppets all go.
    fn start(&mut self, call: &str, town: Outcome<Town>) -> bool {
        let Some(mut town) = self.answer(call, town.map(Some)) else { return false };
        if let Some(old) = &self.town {
            self.outbox.close(old);
        }
        town.report_days(true);
        town.space_puppets(self.spaces_puppets);
        // An edit may have taken a world or an NPC away, and the next may bring it back.
        self.views.iter().for_each(|(id, view)| _ = town.observe(id, view.observer()));
        self.followed.iter().for_each(|npc| _ = town.follow(npc, true));
        if self.viewer_port.is_some() {
            self.answer(call, town.serve_viewer(self.viewer_port).map_err(Into::into));
        }
        let holds_before = self.all_holds();
        self.town = Some(town);
        self.outbox.end_holds(holds_before, self.town.as_ref());
        self.note_other_state(call);
        true
    }

    /// Follows a call that has replaced the town's state.
    fn note_other_state(&mut self, call: &str) {
        if let Some(town) = &self.town {
            self.unreleased.note_load(town);
            self.outbox.cut_to_other_state(town, call);
        }
    }
}

const NOT_OPEN: &str = "no town is open; see issues() for why, or call open()";

#[derive(Default)]
struct NewGame {
    options: Options,
    start_at: Option<Variant>,
}

impl NewGame {
    fn read(given: &AnyDictionary) -> Outcome<Self> {
        let Self { mut options, mut start_at } = Self::default();
        for (key, value) in given.iter_shared() {
            match key.to_string().as_str() {
                "seed" => {
                    options =
                        options.seed(value.try_to::<i64>().map_err(|_| "`seed` is an int")?.cast_unsigned());
                }
                "facts" => {
                    let facts = convert::values(&value.try_to().map_err(|_| "`facts` is a Dictionary")?)?;
                    options =
                        facts.into_iter().fold(options, |options, (name, value)| options.fact(&name, value));
                }
                "start_at" => start_at = Some(value),
                key => {
                    Err(format!("unknown option `{key}`; the options are `seed`, `facts` and `start_at`"))?
                }
            }
        }
        Ok(Self { options, start_at })
    }
}
