//! A town's names: which are declared, and where each is written.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::resolve::Reference;
use super::{Located, NameKind};
use crate::author::outline::{Outline, Role, Slot};
use crate::text::{Name, composed, folded};

/// Templates that nest deeper are in a circle.
const MOST_TEMPLATES: usize = 64;

/// A thing that has a name. A binding, a field or a tag is one thing, however many NPCs have it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    /// What it is.
    pub kind: NameKind,
    /// What a place, a wall, a schedule or a block belongs to, such as `worlds/inn`. Otherwise it is empty.
    pub within: Name,
    /// Its own name.
    pub name: Name,
}

/// One place at which a name is written.
#[derive(Clone, Debug)]
pub struct Mention {
    /// What it names.
    pub symbol: Symbol,
    /// The name alone, with no quotes.
    pub at: Located,
    /// Whether it brings the thing into being.
    pub is_declaration: bool,
    /// Whose binding, field or schedule it means here, such as `npcs/ola`.
    pub(super) owner: Name,
}

/// The names of one town.
pub struct NameIndex {
    pub(super) outlines: Vec<Arc<Outline>>,
    /// Each with the mod that first declares it. A binding or a field is here for each of its owners too.
    pub(super) declared: BTreeMap<Symbol, Option<Name>>,
    /// From `npcs/ola` to `templates/local`.
    templates: BTreeMap<Name, Name>,
    /// The NPCs that only a sheet or a block record declares.
    pub(super) created: BTreeSet<Name>,
    /// What a sheet may name, by its folded name.
    by_folded_name: OnceCell<BTreeMap<(NameKind, String), Vec<Symbol>>>,
}

impl Symbol {
    /// `path` is that of the scope in which it is named.
    pub(super) fn new(kind: NameKind, path: &str, name: &str) -> Self {
        let within = match kind {
            NameKind::Place | NameKind::Wall | NameKind::Schedule => owner_of(path),
            NameKind::Block => path,
            _ => "",
        };
        Self::within(kind, within, name)
    }

    pub(super) fn within(kind: NameKind, within: &str, name: &str) -> Self {
        Self { kind, within: normal(within), name: normal(name) }
    }
}

fn normal(name: &str) -> Name {
    if name.is_ascii() { name.into() } else { composed(name).into() }
}

/// The first two segments of a path, such as `npcs/ola`.
pub(super) fn owner_of(path: &str) -> &str {
    path.match_indices('/').nth(1).map_or(path, |(slash, _)| &path[..slash])
}

impl NameIndex {
    pub(super) fn new(outlines: Vec<Arc<Outline>>) -> Self {
        let (declared, templates, created) = Default::default();
        let mut index = Self {
            outlines: outlines.clone(),
            declared,
            templates,
            created,
            by_folded_name: OnceCell::new(),
        };
        let slots = || {
            outlines
                .iter()
                .flat_map(|outline| outline.slots.iter().map(|slot| (slot, &outline.source.mod_id)))
        };
        for (slot, mod_id) in slots().filter(|(slot, _)| !slot.scope.is_loose) {
            index.declare(slot, &slot.scope.path, mod_id);
        }
        let mut created = BTreeSet::new();
        for (slot, mod_id) in slots().filter(|(slot, _)| slot.scope.is_loose) {
            if slot.role != Role::Declares(NameKind::Entity) {
                index.declare(slot, &index.path_of(&slot.scope), mod_id);
            } else if index.loose_owner(&slot.text).is_none() && created.insert(folded(&slot.text)) {
                index.declare(slot, "", mod_id);
                index.created.insert(normal(&slot.text));
            }
        }
        index.by_folded_name.take();
        index
    }

    fn declare(&mut self, slot: &Slot, path: &str, mod_id: &Option<Name>) {
        match slot.role {
            Role::Declares(kind) => {
                self.declared.entry(Symbol::new(kind, path, &slot.text)).or_insert_with(|| mod_id.clone());
                if matches!(kind, NameKind::Binding | NameKind::Field) {
                    self.declared.insert(Symbol::within(kind, owner_of(path), &slot.text), None);
                }
            }
            Role::Uses(NameKind::Template) if !path.is_empty() => {
                self.templates.insert(normal(path), normal(&format!("templates/{}", slot.text)));
            }
            _ => {}
        }
    }

    pub(super) fn has(&self, symbol: &Symbol) -> bool {
        self.declared.contains_key(symbol)
    }

    /// The names of one kind in one scope, sorted.
    pub(super) fn names(&self, kind: NameKind, within: &str) -> impl Iterator<Item = &Name> + use<'_> {
        let first = Symbol::within(kind, within, "");
        let from_first = self.declared.range(first.clone()..).map(|(symbol, _)| symbol);
        from_first.take_while(move |one| one.kind == kind && one.within == first.within).map(|one| &one.name)
    }

    /// An owner, her template, its template, and so on.
    pub(super) fn lineage(&self, owner: &str) -> impl Iterator<Item = Name> + use<'_> {
        std::iter::successors(Some(normal(owner)), |owner| self.templates.get(owner).cloned())
            .take(MOST_TEMPLATES)
    }

    /// What a sheet means by a name: those that are spelt just so, or else those in another letter case.
    pub(super) fn spelt_like(&self, kind: NameKind, name: &str) -> Vec<&Symbol> {
        let all = self.by_folded_name.get_or_init(|| {
            let mut all = BTreeMap::<_, Vec<_>>::new();
            let kinds = [NameKind::Entity, NameKind::Condition, NameKind::World, NameKind::Place];
            for symbol in self.declared.keys().filter(|symbol| kinds.contains(&symbol.kind)) {
                all.entry((symbol.kind, folded(&symbol.name))).or_default().push(symbol.clone());
            }
            all
        });
        let alike = all.get(&(kind, folded(name.trim()))).map_or(&[][..], Vec::as_slice);
        let has_exact = alike.iter().any(|symbol| *symbol.name == *name);
        alike.iter().filter(|symbol| !has_exact || *symbol.name == *name).collect()
    }

    pub(super) fn outline(&self, path: &str) -> Option<&Outline> {
        self.outlines.iter().map(|outline| &**outline).find(|outline| outline.source.path == path)
    }

    /// The mentions in those of a file's slots that `is_wanted` picks.
    pub(super) fn mentions_in(&self, outline: &Outline, is_wanted: impl Fn(&Slot) -> bool) -> Vec<Mention> {
        let in_slot = |slot| {
            self.resolve(slot, &outline.source.mod_id).into_iter().map(move |reference| {
                let Reference { symbol, part, is_declaration, owner } = reference;
                let at = Located { source: outline.source.clone(), bytes: outline.source.locate(slot, part) };
                Mention { symbol, at, is_declaration, owner }
            })
        };
        outline.slots.iter().filter(|slot| is_wanted(slot)).flat_map(in_slot).collect()
    }

    /// The name at a place in a file.
    pub fn mention_at(&self, path: &str, offset: usize) -> Option<Mention> {
        let is_near = |slot: &Slot| (slot.span.start as usize..=slot.span.end as usize).contains(&offset);
        let near = self.mentions_in(self.outline(path)?, is_near);
        // A quote, an `@` or a slash counts with the name beside it.
        let distance = |one: &Mention| {
            one.at.bytes.start.saturating_sub(offset) + offset.saturating_sub(one.at.bytes.end)
        };
        near.into_iter().filter(|one| distance(one) <= 2).min_by_key(distance)
    }

    /// Everywhere that a thing is named, in the order of the files.
    pub fn mentions_of(&self, symbol: &Symbol) -> Vec<Mention> {
        let may_name_it =
            |slot: &Slot| slot.scope.is_loose || !slot.text.is_ascii() || slot.text.contains(&*symbol.name);
        let mentions = self.outlines.iter().flat_map(|outline| self.mentions_in(outline, may_name_it));
        mentions.filter(|mention| mention.symbol == *symbol).collect()
    }

    /// Where a thing is declared. Of the NPCs who have a binding, a field or a schedule, the one who is meant comes alone.
    pub fn definitions(&self, mention: &Mention) -> Vec<Mention> {
        let mut all = self.mentions_of(&mention.symbol);
        all.retain(|one| one.is_declaration);
        let nearest = self.lineage(&mention.owner).find(|owner| all.iter().any(|one| one.owner == *owner));
        if let Some(owner) = nearest.filter(|owner| !owner.is_empty()) {
            all.retain(|one| one.owner == owner);
        }
        all
    }

    /// What one file declares, or else what all do, under the names that `is_wanted` picks.
    pub fn declarations(&self, path: Option<&str>, is_wanted: impl Fn(&str) -> bool) -> Vec<Mention> {
        let outlines =
            self.outlines.iter().filter(|outline| path.is_none_or(|path| outline.source.path == path));
        let declares = |slot: &Slot| matches!(slot.role, Role::Declares(_)) && is_wanted(&slot.text);
        outlines
            .flat_map(|outline| self.mentions_in(outline, declares))
            .filter(|one| one.is_declaration)
            .collect()
    }
}
