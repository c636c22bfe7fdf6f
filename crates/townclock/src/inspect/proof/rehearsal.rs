//! Plays a witness with all its leads together, before it is given as an example.
//!
//! A witness follows each lead's past as if she were alone. Together, one may lose a seat to another, and
//! begin the next day somewhere else.

use super::Prover;
use super::causes::Key;
use super::handover::Handover;
use super::outcome::{Fault, Time};
use super::sets::Set;
use super::stage::Part;
use super::witness::{Lead, Witness};

impl Prover<'_> {
    /// Tells of the first lead's fault, in a case that comes true if there is one.
    pub fn tell_rehearsed(
        &mut self,
        key: Key,
        leads: &[Lead],
        fault: &Fault,
        mut set: Set,
        mut witness: Option<Witness>,
    ) {
        let (life, mut fault, mut badness) = (leads[0].life, fault.clone(), fault.trouble.badness());
        if let Some(witness) = &mut witness {
            match self.last_showing(&key, leads, witness) {
                Some((day, _)) if day == witness.day() => {}
                Some((day, sooner)) => {
                    witness.days.truncate(day as usize);
                    witness.path.truncate(day as usize);
                    witness.lived = self.lived(leads, witness.chosen());
                    set = self.logic.just(&witness.today().0, self.logic.sets.timeline.place_of(day));
                    (badness, fault) = (sooner.trouble.badness(), sooner);
                }
                // Another history may bring it about, so it stands until a true case takes its place.
                None => badness = Time::MIN,
            }
        }
        if self.causes.is_worst(&key, self.logic.entities[life.npc].id(), badness) {
            self.tell_fault(key, life, &fault, set, witness.as_ref(), badness);
        }
    }

    /// The last of the witness's days on which the first lead has a fault with this cause, and that fault.
    fn last_showing(&mut self, key: &Key, leads: &[Lead], witness: &Witness) -> Option<(u32, Fault)> {
        let (npc, mut eves, mut shown) = (leads[0].life.npc, Vec::<Handover>::new(), None);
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
            let mut faults = self.stage.faults(npc).into_iter();
            let like = faults.find(|fault| self.key_of(npc, fault).as_ref() == Some(key));
            shown = like.map(|fault| (day, fault)).or(shown);
        }
        shown
    }
}
