//! What the names in a slot refer to, by the rules that the readers in `author` follow.

use std::ops::Range;

use super::NameKind::{self, *};
use super::index::{NameIndex, Symbol, owner_of};
use crate::author::outline::{Role, Scope, Slot, id_fault};
use crate::text::{Name, folded};

pub(super) struct Reference {
    pub symbol: Symbol,
    /// The bytes of the slot's text that spell it.
    pub part: Range<usize>,
    pub is_declaration: bool,
    pub owner: Name,
}

/// Things that are named, each with where its name starts and ends.
type Named = Vec<(Symbol, Range<usize>)>;

impl NameIndex {
    /// `mod_id` is that of the slot's file.
    pub(super) fn resolve(&self, slot: &Slot, mod_id: &Option<Name>) -> Vec<Reference> {
        let (text, path) = (&slot.text[slot.part.clone()], self.path_of(&slot.scope));
        let (mut owner, mut is_declaration) =
            (Name::from(owner_of(&path)), matches!(slot.role, Role::Declares(_)));
        let whole = |symbol| (symbol, 0..text.len());
        let plain = |kind| vec![whole(Symbol::new(kind, &path, text))];
        let is_location = text.contains('/') || text.starts_with('@') || text == "nowhere";
        let named = match slot.role {
            // A fact hides the built-in key of its name.
            _ if slot.scope.key.as_ref().is_some_and(|key| self.has(&Symbol::new(Fact, "", key))) => {
                Vec::new()
            }
            Role::Declares(Entity) if slot.scope.is_loose => {
                let symbol = self.loose_owner(text);
                is_declaration = symbol.as_ref().is_some_and(|symbol| self.created.contains(&symbol.name));
                Vec::from_iter(symbol.map(whole))
            }
            Role::Uses(Condition) if slot.scope.is_loose => {
                Vec::from_iter(self.spelt_like(Condition, text).first().map(|&symbol| whole(symbol.clone())))
            }
            Role::Location if slot.scope.is_loose => self.loose_location(text, &owner, mod_id),
            Role::Declares(Schedule) | Role::Uses(Schedule) => {
                vec![whole(
                    self.schedule(self.lineage(&owner), text).unwrap_or(Symbol::new(Schedule, &path, text)),
                )]
            }
            Role::Uses(Block) => {
                let schedule = &path[owner.len()..];
                let mut inherited =
                    self.lineage(&owner).map(|owner| Symbol::new(Block, &format!("{owner}{schedule}"), text));
                Vec::from_iter(inherited.find(|block| self.has(block)).map(whole))
            }
            Role::Uses(Place) if id_fault(text).is_some() => Vec::new(),
            Role::Declares(kind) | Role::Uses(kind) => plain(kind),
            Role::WorldOrLocation if !is_location => plain(World),
            Role::EntityOrLocation if !is_location => plain(Entity),
            Role::Location | Role::WorldOrLocation | Role::EntityOrLocation => location(text),
            Role::Fragment => {
                // A schedule that names itself means its template's of that id, or else the routine.
                let names_itself = path.rsplit('/').next() == Some(text);
                let schedule = self.schedule(self.lineage(&owner).skip(names_itself.into()), text);
                schedule.map_or_else(|| plain(Routine), |schedule| vec![whole(schedule)])
            }
            Role::BeatOrFact => {
                let both = [Beat, Fact].map(|kind| Symbol::new(kind, "", text));
                both.into_iter().filter(|symbol| self.has(symbol)).map(whole).collect()
            }
            Role::State => {
                let named = self.state(text);
                if let [(entity, _), _] = &named[..] {
                    owner = format!("npcs/{}", entity.name).into();
                }
                named
            }
            Role::Value => slot.scope.key.as_deref().and_then(kind_tested_by).map(plain).unwrap_or_default(),
            Role::Target => Vec::new(),
        };
        let reference = |(symbol, part): (Symbol, Range<usize>)| {
            let part = slot.part.start + part.start..slot.part.start + part.end;
            Reference { symbol, part, is_declaration, owner: owner.clone() }
        };
        named.into_iter().filter(|(_, part)| !part.is_empty()).map(reference).collect()
    }

    /// A scope's path, with a sheet's NPC spelt as she is declared.
    pub(super) fn path_of(&self, scope: &Scope) -> Name {
        let owner = owner_of(&scope.path);
        match owner.strip_prefix("npcs/").filter(|_| scope.is_loose).and_then(|id| self.loose_owner(id)) {
            Some(Symbol { kind, name, .. }) => {
                let section = if kind == Template { "templates" } else { "npcs" };
                format!("{section}/{name}{}", &scope.path[owner.len()..]).into()
            }
            None => scope.path.clone(),
        }
    }

    /// The NPC, or else the template, that a sheet names.
    pub(super) fn loose_owner(&self, id: &str) -> Option<Symbol> {
        let template = || Some(Symbol::new(Template, "", id)).filter(|template| self.has(template));
        self.spelt_like(Entity, id).first().map(|&npc| npc.clone()).or_else(template)
    }

    /// A schedule replaces its template's of the same id, so the two must keep one name. They count as the last owner's.
    fn schedule(&self, owners: impl Iterator<Item = Name>, id: &str) -> Option<Symbol> {
        owners.map(|owner| Symbol::new(Schedule, &owner, id)).filter(|schedule| self.has(schedule)).last()
    }

    fn state(&self, key: &str) -> Named {
        let part = |kind, bytes: Range<usize>| (Symbol::new(kind, "", &key[bytes.clone()]), bytes);
        if self.has(&Symbol::new(Fact, "", key)) {
            return vec![part(Fact, 0..key.len())];
        } else if key.starts_with("self.") {
            return vec![part(Field, "self.".len()..key.len())];
        } else if !key.starts_with("npc.") {
            return Vec::new();
        }
        // Both may hold dots, so a known id decides, and otherwise the last dot.
        let start = "npc.".len();
        let dots = || key.rmatch_indices('.').map(|(dot, _)| dot).filter(|&dot| dot >= start);
        let dot = dots().find(|&dot| self.has(&part(Entity, start..dot).0)).or(dots().next());
        dot.map_or(Vec::new(), |dot| vec![part(Entity, start..dot), part(Field, dot + 1..key.len())])
    }

    /// A binding of hers comes first. Of places with one name, the sheet's own mod's does, and then the town's.
    fn loose_location(&self, text: &str, owner: &str, mod_id: &Option<Name>) -> Named {
        let name = text.strip_prefix('@').unwrap_or(text);
        let bindings = Vec::from_iter(self.lineage(owner).flat_map(|owner| self.names(Binding, &owner)));
        let exact = bindings.iter().find(|binding| ****binding == *name);
        if let Some(binding) =
            exact.or_else(|| bindings.iter().find(|binding| folded(binding) == folded(name)))
        {
            return vec![(Symbol::new(Binding, "", binding), text.len() - name.len()..text.len())];
        }
        let Some((world, place)) = text.split_once('/') else {
            let remoteness =
                |place: &&Symbol| (self.declared[place] != *mod_id, self.declared[place].is_some());
            let nearest = self.spelt_like(Place, text).into_iter().min_by_key(remoteness);
            return nearest.map_or_else(|| location(text), |place| vec![(place.clone(), 0..text.len())]);
        };
        let Some(&found) = self.spelt_like(World, world).first() else { return location(text) };
        let places = self.names(Place, &format!("worlds/{}", found.name));
        let own = places.filter(|own| folded(own) == folded(place)).min_by_key(|own| ***own != *place);
        let own = own.map(|own| {
            (Symbol::new(Place, &format!("worlds/{}", found.name), own), world.len() + 1..text.len())
        });
        [(found.clone(), 0..world.len())].into_iter().chain(own).collect()
    }
}

/// What the constants under a built-in key of a condition name.
pub(super) fn kind_tested_by(key: &str) -> Option<NameKind> {
    match key {
        "story" | "fired" => Some(Beat),
        "tag" => Some(Tag),
        "id" => Some(Entity),
        _ => None,
    }
}

fn location(text: &str) -> Named {
    if let Some(binding) = text.strip_prefix('@') {
        return vec![(Symbol::new(Binding, "", binding), 1..text.len())];
    }
    let Some((world, place)) = text.split_once('/') else { return Vec::new() };
    let named = id_fault(place).is_none().then(|| Symbol::new(Place, &format!("worlds/{world}"), place));
    let named = named.map(|place| (place, world.len() + 1..text.len()));
    [(Symbol::new(World, "", world), 0..world.len())].into_iter().chain(named).collect()
}
