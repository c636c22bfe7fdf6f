//! Saves: bytes in, bytes out.

#[cfg(feature = "fs")]
mod disk;
mod encoded;
mod envelope;
mod likeness;
mod read;
mod read_day;
mod read_space;
mod records;
mod report;
mod show;
mod write;

use std::sync::Arc;

pub use report::{LoadNote, LoadNoteKind, LoadReport};

use crate::content::Content;
use crate::live::{Options, Town};
use crate::text::Json;
use crate::{Error, ErrorKind};
use show::Show;

impl Town {
    /// The town's state as bytes. The same state gives the same bytes, on every CPU.
    ///
    /// Observers, followed NPCs and fields declared `"saved": false` are not in it.
    pub fn save(&self) -> Vec<u8> {
        envelope::seal(self.content_hash(), &write::town(self))
    }

    /// A digest of what [`save`](Self::save) holds. Peers that have applied the same inputs at the
    /// same game times agree on it.
    pub fn hash(&self) -> u64 {
        envelope::checksum_of(&self.save())
    }

    /// Replaces the town's state with a save's.
    ///
    /// With unchanged content it plays on from the saved day. With changed content it keeps what still
    /// makes sense, and the report says what did not. Observers stay, puppets come and go as they
    /// must, other events not yet taken are dropped, and catch-up follows.
    ///
    /// # Errors
    /// If the save is damaged or from a newer version. The town is then untouched.
    pub fn load(&mut self, bytes: &[u8]) -> Result<LoadReport, Error> {
        let (header, saved) = envelope::open(bytes)?;
        read::into_town(self, &saved, header.content_hash == self.content_hash())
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
        let report = town.load(bytes)?;
        Ok((town, report))
    }

    fn content_hash(&self) -> u64 {
        *self.content_digest.get_or_init(|| self.content.digest())
    }
}

/// A save as indented JSON, for people to read. It needs no content.
///
/// # Errors
/// If the save is damaged or from a newer version.
pub fn show_save(bytes: &[u8]) -> Result<String, Error> {
    let (header, saved) = envelope::open(bytes)?;
    for npc in
        [&saved.known, &saved.carried].into_iter().flat_map(|all| &all.entities).flat_map(|one| &one.npc)
    {
        npc.open()?;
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
