//! Plays a witness with all its leads together.
//!
//! A witness follows each lead's past as if she were alone. Together, one may lose a seat to another, and
//! begin the next day somewhere else.

use super::Prover;
use super::handover::Handover;
use super::outcome::Fault;
use super::stage::Part;
use super::witness::{Lead, Witness};

impl Prover<'_> {
    /// Whether the first lead has a fault of this kind, at this block, on the witness's last day.
    pub fn comes_true(&mut self, leads: &[Lead], witness: &Witness, fault: &Fault) -> bool {
        let mut eves: Vec<Handover> = Vec::new();
        for (day, ((values, _), chosen)) in (1..).zip(witness.days.iter().zip(&witness.path)) {
            let place = self.logic.sets.timeline.place_of(day);
            let closed: Vec<_> =
                leads.iter().map(|lead| self.closed_doors(lead.life.npc, values, place)).collect();
            let parts = leads.iter().enumerate().map(|(index, Lead { life, .. })| Part {
                npc: life.npc,
                after: eves.get(index),
                terms: &life.days[chosen[index]].terms,
                closed: &closed[index],
            });
            self.stage.play(&parts.collect::<Vec<_>>());
            eves = leads.iter().map(|lead| self.stage.handover(lead.life.npc)).collect();
        }
        let npc = leads[0].life.npc;
        let identity = |fault: &Fault| (fault.trouble.code(), self.span_of(npc, fault));
        self.stage.faults(npc).iter().any(|shown| identity(shown) == identity(fault))
    }
}
