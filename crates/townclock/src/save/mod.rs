//! Saves: bytes in, bytes out.

mod block_matcher;
mod compact;
#[cfg(feature = "fs")]
mod disk;
mod encoded;
mod envelope;
mod fingerprint;
mod hash;
mod history;
mod read;
mod read_calls;
mod read_day;
mod read_entities;
mod read_patches;
mod read_space;
mod rebuild;
mod records;
#[cfg(all(feature = "fs", not(all(target_family = "wasm", target_os = "unknown"))))]
mod replace;
mod report;
mod shared;
mod show;
mod write;

use std::sync::Arc;

#[cfg(feature = "fs")]
pub(crate) use disk::load_file;
pub use report::{LoadNote, LoadNoteKind, LoadReport};

use crate::content::Content;
use crate::live::listener::Change;
use crate::live::{Options, Town};
use crate::text::Json;
use crate::{Error, ErrorKind};
use compact::{Expander, Purpose};
use encoded::Encoded;
use records::SavedTown;
use show::Show;

impl Town {
    /// The town's state as bytes. The same state gives the same bytes, on every CPU.
    ///
    /// Observers, followed NPCs and fields declared `"saved": false` are not in it. Effects and
    /// [new days](Self::report_days) that have not been [taken](Self::take_events) are, and a load reports them again.
    pub fn save(&self) -> Vec<u8> {
        let saved = SavedTown {
            waiting_effects: write::waiting_effects(self),
            waiting_days: Some(self.waiting_days()).filter(|&days| days > 0),
            ..write::town(self, Purpose::Save)
        };
        envelope::seal(content_hash(self), &saved)
    }

    /// See [`load`](Self::load).
    pub(crate) fn read_save(&mut self, bytes: &[u8]) -> Result<LoadReport, Error> {
        let (header, saved) = envelope::open(bytes)?;
        let is_same_content = header.content_hash == content_hash(self);
        read::into_town(self, saved, header.version, is_same_content)
    }

    /// Starts a town from a save, as [`load`](Self::load) does, with no new game compiled first.
    ///
    /// A save has its own seed and facts, so those of `options` are not used.
    ///
    /// # Errors
    /// If the save is damaged or from a newer version.
    pub fn from_save(
        content: impl Into<Arc<Content>>,
        bytes: &[u8],
        options: &Options,
    ) -> Result<(Self, LoadReport), Error> {
        let mut town = Self::unopened(content.into(), options);
        let report = town.read_save(bytes)?;
        Ok((town, report))
    }

    /// Plays on in other content, as an editor does when a file has been saved. It is a [load](Self::load) of the
    /// present state into that content, so the report says what did not fit.
    ///
    /// The options stay, and so do followed NPCs and observers whose worlds remain. Every puppet is despawned and
    /// spawned again, since its name or `meta` may have changed.
    ///
    /// # Errors
    /// If the state cannot be loaded. The town is then untouched.
    pub fn reload(&mut self, content: impl Into<Arc<Content>>) -> Result<LoadReport, Error> {
        let mut town = self.with_same_host(content.into().base().clone());
        let report = town.read_save(&self.save())?;
        town.record_state();
        town.listener = std::mem::take(&mut self.listener);
        town.tell_listener(Change::Content);
        *self = town;
        Ok(report)
    }
}

fn content_hash(town: &Town) -> u64 {
    *town.content_digest.get_or_init(|| town.content.base().digest())
}

/// A save as indented JSON, for people to read. It needs no content.
///
/// # Errors
/// If the save is damaged or from a newer version.
pub fn show_save(bytes: &[u8]) -> Result<String, Error> {
    let (header, mut saved) = envelope::open(bytes)?;
    let expander = Expander::new(&mut saved);
    for npc in [&mut saved.known, &mut saved.carried]
        .into_iter()
        .flat_map(|all| &mut all.entities)
        .flat_map(|one| &mut one.npc)
    {
        *npc = Encoded::new(&expander.open(npc)?);
    }
    let mut json = Json::object([
        ("format", header.version.into()),
        ("content_hash", format!("{:016x}", header.content_hash).into()),
    ]);
    for member in saved.show().members() {
        json.push(member.key.clone(), member.value.clone());
    }
    Ok(json.pretty())
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::BadSave, format!("the save is damaged: {cause}"))
}
