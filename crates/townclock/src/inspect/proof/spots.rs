//! Two NPCs on one spot at once.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Prover;
use super::life::Life;
use super::outcome::Stand;
use super::overlap::Overlap;
use super::sets::Set;
use super::witness::Lead;
use crate::space::Position;
use crate::state::EntityIx;
use crate::text::{Code, Finding, Span};

/// Everyone who ever stands on each spot.
pub(super) type Spots = BTreeMap<Position, Vec<Presence>>;

pub(super) struct Presence {
    npc: EntityIx,
    pub span: Span,
    stand: Stand,
    /// The cases of each day that has it. Most spots have one user, so they are joined only on need.
    sets: Vec<Overlap>,
}

impl Prover<'_> {
    pub fn note_stands(&self, life: &Life, spots: &mut Spots) {
        let (mut rows, mut found) = (FxHashMap::default(), Vec::new());
        for day in life.days.iter().filter(|day| !day.occurs.is_empty()) {
            for stand in &day.stands {
                let row = *rows.entry(stand.identity()).or_insert(found.len());
                found.extend((row == found.len()).then_some((stand, Vec::new())));
                found[row].1.push(day.occurs);
            }
        }
        let npc = life.npc;
        for (stand, sets) in found {
            let span =
                stand.duty.as_ref().map_or(self.logic.entities[npc].def.span, |duty| duty.block().span);
            if !self.is_allowed(Code::SharedSpot, span, npc, stand.duty.as_ref()) {
                spots.entry(stand.at.clone()).or_default().push(Presence {
                    npc,
                    span,
                    stand: stand.clone(),
                    sets,
                });
            }
        }
    }

    /// Reports the first two who meet on a spot. Returns whether the work sufficed.
    pub fn prove_spot(&mut self, present: &mut [Presence]) -> bool {
        if present.iter().all(|one| one.npc == present[0].npc) {
            return true;
        }
        self.logic.sets.grant(self.budget);
        present.sort_by_key(|one| one.stand.during.start);
        // Two who both reserve are kept apart by the compile, or have agreed to share.
        let (mut unreserved, mut reserved) = (Vec::<&Presence>::new(), Vec::<&Presence>::new());
        for comer in &*present {
            let is_there = |one: &&Presence| one.stand.during.end > comer.stand.during.start;
            unreserved.retain(is_there);
            let is_reserved = comer.stand.is_reserved();
            if !is_reserved {
                reserved.retain(is_there);
            }
            for &host in unreserved.iter().chain(reserved.iter().take_while(|_| !is_reserved)) {
                let both = if host.npc == comer.npc {
                    Set::NONE
                } else {
                    let [a, b] = [host, comer]
                        .map(|one| Overlap::union(&mut self.logic.sets, one.sets.iter().copied()));
                    self.logic.sets.and(a, b)
                };
                if !both.is_empty() && self.report_meeting(host, comer, both) {
                    return true;
                } else if !self.logic.sets.spend(1) {
                    return false;
                }
            }
            if is_reserved { &mut reserved } else { &mut unreserved }.push(comer);
        }
        true
    }

    /// Returns whether some play-through brings the two together.
    fn report_meeting(&mut self, host: &Presence, comer: &Presence, both: Set) -> bool {
        // The one who reserves nothing is the one to mend.
        let (blamed, other) = if comer.stand.is_reserved() { (host, comer) } else { (comer, host) };
        let key = (Code::SharedSpot, blamed.span, None);
        if !self.causes.is_worst(&key, self.logic.entities[blamed.npc].id(), 0) {
            return true;
        }
        let work_left = self.logic.sets.work_left();
        // Lives are too large to keep for everyone, and come out the same again.
        let lives = [blamed, other].map(|one| (self.explore(one.npc), one.stand.identity()));
        let leads = lives.each_ref().map(|(life, wanted)| {
            let has_it = |&day: &usize| life.days[day].stands.iter().any(|stand| stand.identity() == *wanted);
            Lead { life, days: (0..life.days.len()).filter(has_it).collect() }
        });
        let witness = self.plainest_witness(&leads, both);
        if witness.is_none() && !self.logic.sets.is_spent() {
            let work: usize = lives.iter().map(|(life, _)| life.days.len() * 100).sum();
            self.logic.sets.grant(work_left.saturating_sub(work as u64));
            return false;
        }
        let message = format!(
            "{} and {} both stand at {} from {} to {}",
            self.name(blamed.npc),
            self.name(other.npc),
            self.content.label(&comer.stand.at),
            self.clock(comer.stand.during.start),
            self.clock(comer.stand.during.end.min(host.stand.during.end)),
        );
        let help =
            r#"give the place `spots` and both blocks "reserve": "shared", or send one of them elsewhere"#;
        let finding = Finding::new(key.0, key.1, message).help(help.to_owned());
        let (finding, example) = self.with_case(finding, blamed.npc, both, witness.as_ref());
        self.causes.tell(key, finding, example, 0);
        true
    }
}
