//! Collects what the proof finds, so that one cause gives one message.

use std::collections::{BTreeMap, BTreeSet};

use crate::inspect::phrases::listed;
use crate::inspect::proof::simulate::outcome::Time;
use crate::text::{Affected, Code, Example, Finding, Name, Span};

/// The most blocks that one message lists.
const MOST_LISTED: usize = 30;
/// The most pairs that one message names: all those of eight NPCs. Its `also` has everyone.
pub(crate) const MOST_PAIRS: usize = 28;

/// Identifies a cause: by the span that its message points to, or by a name where that groups findings better.
pub(crate) type CauseKey = (Code, Span, Option<Name>);

#[derive(Default)]
pub(crate) struct Causes {
    told: BTreeMap<CauseKey, Cause>,
    effects: BTreeMap<CauseKey, Effects>,
    /// Those that the task in hand has had to do with.
    touched: BTreeSet<CauseKey>,
    /// Those of the tasks that an earlier proof has done.
    known: BTreeSet<CauseKey>,
}

struct Cause {
    finding: Finding,
    example: Option<Example>,
    badness: Time,
    npcs: BTreeSet<Name>,
}

/// What one cause affects, besides the case that its message describes.
#[derive(Default)]
struct Effects {
    /// The blocks or schedules that the message lists, each with one of its NPCs and its label.
    listed: BTreeMap<Span, (Name, String)>,
    /// Whatever else it lists, in words.
    phrases: Vec<String>,
    /// The NPCs whom it names in some other way.
    named: BTreeSet<Name>,
    pairs: BTreeSet<[String; 2]>,
    all: BTreeSet<Affected>,
}

impl Causes {
    /// Counts an NPC as affected by a cause. Returns whether her case is worse than the one on record, and should
    /// replace it.
    pub fn is_worst(&mut self, key: &CauseKey, npc: &Name, badness: Time) -> bool {
        self.told.get_mut(key).is_none_or(|cause| {
            self.touched.insert(key.clone());
            cause.npcs.insert(npc.clone());
            badness > cause.badness
        })
    }

    pub fn tell(&mut self, key: CauseKey, finding: Finding, example: Option<Example>, badness: Time) {
        let mut npcs = self.told.remove(&key).map(|cause| cause.npcs).unwrap_or_default();
        npcs.extend(finding.npc.clone());
        self.touched.insert(key.clone());
        self.told.insert(key, Cause { finding, example, badness, npcs });
    }

    /// Records a finding whose cases are all equally bad.
    pub fn add(&mut self, finding: Finding, example: Option<Example>) {
        let key =
            (finding.code, finding.span, finding.span.file.eq(&0).then(|| finding.message.as_str().into()));
        if finding.npc.as_ref().is_none_or(|npc| self.is_worst(&key, npc, 0)) {
            self.tell(key, finding, example, 0);
        }
    }

    /// Adds an NPC's block or schedule to a cause's `also`.
    pub fn affect(&mut self, key: &CauseKey, npc: &Name, label: Option<String>) {
        self.effects_of(key).all.insert(Affected::new(npc, label));
    }

    /// As [`affect`](Self::affect), and has the message list it too.
    pub fn touch(&mut self, key: &CauseKey, span: Span, npc: &Name, label: String) {
        self.affect(key, npc, Some(label.clone()));
        self.effects_of(key).listed.entry(span).or_insert((npc.clone(), label));
    }

    /// Notes that a cause's message names these NPCs: in this phrase, which it is to list, or else already.
    pub fn mention(&mut self, key: &CauseKey, npcs: [&Name; 2], phrase: Option<String>) {
        let effects = self.effects_of(key);
        effects.named.extend(npcs.map(Name::clone));
        effects.pairs.insert([npcs[0].min(npcs[1]), npcs[0].max(npcs[1])].map(|id| id.to_string()));
        effects.phrases.extend(phrase.filter(|phrase| !effects.phrases.contains(phrase)));
    }

    fn effects_of(&mut self, key: &CauseKey) -> &mut Effects {
        self.touched.insert(key.clone());
        self.effects.entry(key.clone()).or_default()
    }

    pub fn take_touched(&mut self) -> BTreeSet<CauseKey> {
        std::mem::take(&mut self.touched)
    }

    pub fn set_known(&mut self, known: BTreeSet<CauseKey>) {
        self.known = known;
    }

    pub fn has(&self, code: Code, span: Span) -> bool {
        self.told.keys().chain(&self.known).any(|key| (key.0, key.1) == (code, span))
    }

    pub fn finish(mut self) -> Vec<(CauseKey, Finding, Option<Example>)> {
        let told = self.told.into_iter().map(|(key, Cause { mut finding, example, npcs, .. })| {
            let effects = self.effects.remove(&key).unwrap_or_default();
            let others = effects.others_in_words(&finding, &npcs);
            if !others.is_empty() {
                finding.message += &format!(" (likewise for {})", listed(&others, "and"));
            }
            if effects.pairs.len() <= MOST_PAIRS {
                finding.pairs = effects.pairs.iter().cloned().collect();
            }
            finding.also = effects.into_also(&finding, &npcs);
            (key, finding, example)
        });
        told.collect()
    }
}

impl Effects {
    fn others_in_words(&self, finding: &Finding, npcs: &BTreeSet<Name>) -> Vec<String> {
        let blocks = self.listed.iter().filter(|(span, _)| **span != finding.span).map(|(_, block)| block);
        let named =
            BTreeSet::from_iter(blocks.clone().map(|(npc, _)| npc).chain(&finding.npc).chain(&self.named));
        let unnamed = Vec::from_iter(npcs.iter().filter(|npc| !named.contains(npc)));
        let count = blocks.clone().count() + self.phrases.len() + unnamed.len();
        let blocks = blocks.map(|(npc, label)| match finding.npc.as_ref() == Some(npc) {
            true => format!("`{label}`"),
            false => format!("{npc}'s `{label}`"),
        });
        let mut others = Vec::from_iter(blocks.chain(self.phrases.iter().cloned()).take(MOST_LISTED));
        others.extend(unnamed.first().map(|npc| format!("`{npc}`")));
        others.extend((count > others.len()).then(|| format!("{} more", count - others.len())));
        others
    }

    fn into_also(mut self, finding: &Finding, npcs: &BTreeSet<Name>) -> Vec<Affected> {
        let known = BTreeSet::from_iter(self.all.iter().map(|one| one.npc.clone()));
        let rest = npcs.iter().filter(|&npc| !known.contains(&**npc) && finding.npc.as_ref() != Some(npc));
        self.all.extend(rest.map(|npc| Affected::new(npc, None)));
        self.all.retain(|one| finding.npc.as_deref() != Some(&one.npc) || finding.block != one.block);
        self.all.into_iter().collect()
    }
}
