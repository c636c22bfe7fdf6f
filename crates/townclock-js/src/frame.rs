//! A frame's puppets as numbers, which `js/src/puppets.ts` reads.
//!
//! They are four counts (puppets, changes, news and offsets), then each puppet's position, then each one's offset unless
//! the town gives none, then the changes. A change is a puppet's index, the index that it had before or -1, its look, and its heading. The news are the ids and looks that
//! JavaScript has yet to hear of, which it asks for as JSON.

use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use townclock::tools::{are_puppets_spaced, renewed_puppets};
use townclock::{Facing, Puppet, State, Town, Troupe};

use crate::answers::{ToJs, object};

const COUNTS: usize = 4;

#[derive(Default)]
pub struct Frame {
    troupe: Troupe,
    numbers: Vec<f64>,
    changes: Vec<[f64; 6]>,
    /// Each puppet's index, as of the last time that anyone came or went.
    indexes: FxHashMap<Box<str>, usize>,
    new_ids: Vec<Json>,
    looks: Looks,
}

/// All of a puppet but its id, position, offset and heading. A town has few that differ, so each is sent once.
#[derive(Default)]
struct Looks {
    /// Each look's index, by its world and then by its animation, which is empty for none.
    indexes: FxHashMap<Box<str>, FxHashMap<Box<str>, Poses>>,
    count: usize,
    new: Vec<Json>,
}

type Poses = FxHashMap<(State, Option<Facing>, bool, u8), usize>;

impl Frame {
    pub fn update(&mut self, town: &Town) -> &[f64] {
        let mut old_indexes = self.troupe.update(town).then(|| std::mem::take(&mut self.indexes));
        let count = if old_indexes.is_some() { self.troupe.puppets().count() } else { self.indexes.len() };
        self.numbers.resize(COUNTS + 3 * count, 0.0);
        self.changes.clear();
        let positions = self.numbers[COUNTS..].as_chunks_mut().0;
        self.troupe.puppets().zip(positions).for_each(|(puppet, position)| *position = puppet.at.position);
        let offsets = if are_puppets_spaced(town) { count } else { 0 };
        self.numbers.extend(self.troupe.puppets().take(offsets).flat_map(|puppet| puppet.offset));
        for (index, puppet) in renewed_puppets(&self.troupe) {
            let mut before = Some(index);
            if let Some(old_indexes) = &mut old_indexes {
                let (id, old_index) = old_indexes.remove_entry(puppet.id).unzip();
                self.new_ids.extend(id.is_none().then(|| puppet.id.into()));
                self.indexes.insert(id.unwrap_or_else(|| puppet.id.into()), index);
                before = old_index;
            }
            let ([x, y, z], look) = (puppet.heading, self.looks.index_of(&puppet));
            self.changes.push([
                index as f64,
                before.map_or(-1.0, |index| index as f64),
                look as f64,
                x,
                y,
                z,
            ]);
        }
        let counts = [count, self.changes.len(), self.new_ids.len() + self.looks.new.len(), offsets];
        self.numbers[..COUNTS].copy_from_slice(&counts.map(|count| count as f64));
        self.numbers.extend_from_slice(self.changes.as_flattened());
        &self.numbers
    }

    pub fn take_news(&mut self) -> Json {
        object([
            ("ids", std::mem::take(&mut self.new_ids).into()),
            ("looks", std::mem::take(&mut self.looks.new).into()),
        ])
    }
}

impl Looks {
    fn index_of(&mut self, puppet: &Puppet) -> usize {
        let &Puppet { at, state, facing, animation, visible, id: _, heading: _, offset: _ } = puppet;
        let (pose, name) = ((state, facing, visible, at.dimensions), animation.unwrap_or_default());
        if let Some(&index) = self.indexes.get(at.world).and_then(|world| world.get(name)?.get(&pose)) {
            return index;
        }
        self.indexes
            .entry(at.world.into())
            .or_default()
            .entry(name.into())
            .or_default()
            .insert(pose, self.count);
        self.new.push(object([
            ("world", at.world.into()),
            ("dimensions", at.dimensions.into()),
            ("state", state.to_js()),
            ("facing", facing.to_js()),
            ("animation", animation.into()),
            ("visible", visible.into()),
        ]));
        self.count += 1;
        self.count - 1
    }
}
