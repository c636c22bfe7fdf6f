//! The viewer's side of [`Town::serve_viewer`], and what adapters add to the game's.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

pub use crate::attach::wire::{Body, GREETING, HELLO, Message, SentState, TownFiles, USUAL_PORT, VERSION};
use crate::author::join;
use crate::live::listener::Change;
use crate::{Content, Files, Issues, Town};

/// Tells the viewer where all the bodies are that the game moves itself: each one's id, world and position. One that is no NPC's
/// is shown as the player. It changes nothing in the town, and leaves out any whose world or position is wrong.
pub fn show_bodies<'a>(town: &mut Town, bodies: impl Iterator<Item = (&'a str, &'a str, [f64; 3])>) {
    let bodies = Vec::from_iter(bodies.filter_map(|(id, world, position)| {
        let world = *town.content.world_ids.get(world)?;
        Some((id.into(), town.content.world(world).id.clone(), town.point_in(world, position).ok()?))
    }));
    town.tell_listener(Change::Bodies(&bodies));
}

/// Goes on in a clone of a town as if it were that town, which only matters to the viewer.
pub fn replace_with_clone(town: &mut Town, mut clone: Town) {
    clone.listener = std::mem::take(&mut town.listener);
    *town = clone;
}

impl TownFiles {
    /// Reads the game's content from the text that it has sent, and from no disk.
    ///
    /// # Errors
    /// Every issue, which there should never be with a game of this version.
    pub fn content(&self) -> Result<Content, Issues> {
        let mut files = SentFiles { folder: Some(format!("{}/", self.folder)), texts: BTreeMap::new() };
        // The maps' images are not sent, and can be found only by their real paths.
        if !Path::new(&files.join("", &self.town)).is_file() {
            files.folder = None;
        }
        // They are text already, and the mark keeps an `encoding` from changing them.
        let marked = self.texts.iter().map(|(path, text)| (files.join("", path), format!("\u{feff}{text}")));
        files.texts = marked.collect();
        Content::read_with_mods(&files, &files.join("", &self.town), &self.mods)
    }
}

struct SentFiles {
    /// Where relative paths and Godot's `res://` begin, if the game's files are on this disk.
    folder: Option<String>,
    texts: BTreeMap<String, String>,
}

impl Files for SentFiles {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.texts.read(path)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.texts.list(folder)
    }

    /// Each file has one path here, with no `..` left in it, however the game's links were followed.
    fn join(&self, folder: &str, name: &str) -> String {
        let mut path = join(folder, name);
        if let Some(top) = &self.folder {
            path = join(top, path.strip_prefix("res://").unwrap_or(&path));
        }
        let root = path.find(":/").map_or(0, |colon| colon + 1);
        let (root, rest) = path.split_at(path.len() - path[root..].trim_start_matches('/').len());
        join(root, rest)
    }
}
