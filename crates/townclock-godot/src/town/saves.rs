//! Saves, snapshots and recordings.

use godot::prelude::*;
use townclock::Snapshot;

use super::TownclockTown;
use crate::records;

/// A town's state at one instant, in memory.
///
/// It comes from [method TownclockTown.snapshot], and is cheap enough to take for each step of a rewind.
#[derive(GodotClass)]
#[class(no_init, tool)]
pub struct TownclockSnapshot {
    snapshot: Snapshot,
}

#[godot_api(secondary)]
impl TownclockTown {
    /// The town's state as bytes, to keep in the game's own save file.
    #[func]
    fn save(&self) -> PackedByteArray {
        self.ask("save", |town| Ok(town.save().into()))
    }

    /// Replaces the town's state with a save's, and returns a report: `content_changed`, and `notes` on
    /// what had to change, each a `kind`, an `id` and a `message`. It is empty if the save was refused.
    #[func]
    fn load_save(&mut self, bytes: PackedByteArray) -> VarDictionary {
        let report = self.act("load_save", |town| Ok(records::load_report(&town.load(bytes.as_slice())?)));
        self.cut(!report.is_empty());
        report
    }

    /// A digest of what [method save] holds. Peers that have made the same calls at the same game times
    /// agree on it.
    #[func]
    fn state_hash(&self) -> String {
        self.ask("state_hash", |town| Ok(format!("{:016x}", town.hash())))
    }

    /// Takes a snapshot to go back to with [method restore].
    #[func]
    fn snapshot(&self) -> Option<Gd<TownclockSnapshot>> {
        self.ask("snapshot", |town| {
            Ok(Some(Gd::from_object(TownclockSnapshot { snapshot: town.snapshot() })))
        })
    }

    /// Goes back, or forward, to a snapshot that was taken since the town's files were last read.
    #[func]
    fn restore(&mut self, snapshot: Option<Gd<TownclockSnapshot>>) -> bool {
        let is_done = self.tell("restore", |town| {
            Ok(town.restore(&snapshot.ok_or("the snapshot is null")?.bind().snapshot)?)
        });
        self.cut(is_done)
    }

    /// Begins logging every input as a script that `townclock run` replays: a bug report.
    #[func]
    fn start_recording(&mut self) -> bool {
        self.tell("start_recording", |town| {
            town.start_recording();
            Ok(())
        })
    }

    /// Ends the log and returns it.
    #[func]
    fn stop_recording(&mut self) -> String {
        self.act("stop_recording", |town| Ok(town.stop_recording().ok_or("nothing is being recorded")?))
    }
}
