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
    /// Holds end, but for those that [method interrupt] made to last.
    #[func]
    fn load_save(&mut self, bytes: PackedByteArray) -> VarDictionary {
        let holds_before = self.all_holds();
        let report = self.act("load_save", |town| {
            let report = town.load(bytes.as_slice())?;
            town.end_transient_holds();
            Ok(records::load_report(&report))
        });
        if !report.is_empty() {
            self.outbox.end_holds(holds_before, self.town.as_ref());
            self.note_other_state("load_save");
        }
        report
    }

    /// Takes a snapshot to go back to with [method restore].
    #[func]
    fn snapshot(&self) -> Option<Gd<TownclockSnapshot>> {
        self.ask("snapshot", |town| {
            Ok(Some(Gd::from_object(TownclockSnapshot { snapshot: town.snapshot() })))
        })
    }

    /// Goes back, or forward, to a snapshot that was taken since the town's files were last read. The
    /// state is exactly as it was, with all its holds, as a rollback needs.
    #[func]
    fn restore(&mut self, snapshot: Option<Gd<TownclockSnapshot>>) -> bool {
        let is_done = self.tell("restore", |town| {
            Ok(town.restore(&snapshot.ok_or("the snapshot is null")?.bind().snapshot)?)
        });
        if is_done {
            self.note_other_state("restore");
        }
        is_done
    }

    /// Ends the log and returns it.
    #[func]
    fn stop_recording(&mut self) -> String {
        self.act("stop_recording", |town| Ok(town.stop_recording().ok_or("nothing is being recorded")?))
    }
}
