//! What may be written at the cursor.

use std::collections::BTreeSet;
use std::ops::Range;

use super::NameKind::{self, *};
use super::index::{Symbol, owner_of};
use super::resolve::kind_tested_by;
use super::{Analysis, NameIndex};
use crate::author::outline::{Focus, Object, Position, Role, Scope, Type, follow_target, target_sections};
use crate::content::Variable;
use crate::text::{Json, Span, folded};
use crate::{Content, Files};

/// A longer list is narrowed by what has been typed, and cut.
const MOST_ITEMS: usize = 500;

/// What may be written at one place.
pub struct Completions {
    /// The text that each replaces.
    pub bytes: Range<usize>,
    /// The likeliest come first.
    pub items: Vec<Completion>,
    /// Whether typing on may bring others.
    pub is_partial: bool,
}

/// One thing that may be written.
pub struct Completion {
    /// How it is listed.
    pub label: String,
    /// How it is written, with any quotes and colon that are still lacking.
    pub text: String,
    /// What it is.
    pub kind: CompletionKind,
    /// What a field means.
    pub description: Option<&'static str>,
}

/// What a [`Completion`] is.
#[derive(Clone, Copy, PartialEq)]
pub enum CompletionKind {
    /// A field of the file format.
    Field,
    /// A constant.
    Word,
    /// One of the town's own names.
    Name(NameKind),
}

struct Candidate {
    value: Json,
    kind: CompletionKind,
    description: Option<&'static str>,
}

/// Gathers candidates.
struct Finder<'a> {
    index: &'a NameIndex,
    content: Option<&'a Content>,
    /// The text before the cursor, from its opening quote on.
    typed: &'a str,
    found: Vec<Candidate>,
    is_partial: bool,
}

impl Analysis {
    /// Returns `None` where nothing can be written, as in a comment.
    pub fn complete(&self, files: &dyn Files, path: &str, offset: usize) -> Option<Completions> {
        let index = self.names(files);
        let outline = index.outline(path)?;
        let (focus, text) = (outline.cursor(offset)?.focus, &outline.source.text);
        let (token, lacks_colon) = match &focus {
            Focus::Key(_, _, member) => {
                (member.map(|one| one.key_span), member.is_none_or(|one| one.value.span.end == 0))
            }
            Focus::Value(_, json) => (json.map(|json| json.span), false),
        };
        let Span { start, end, .. } = token.unwrap_or(Span::new(0, offset..offset));
        let written = &text[start as usize..end as usize];
        let (is_opened, is_closed) = (written.starts_with('"'), written.len() > 1 && written.ends_with('"'));
        let bytes = start as usize + usize::from(is_opened)..end as usize - usize::from(is_closed);
        let typed = text.get(bytes.start..offset).filter(|_| offset <= bytes.end)?;

        let mut finder =
            Finder { index, content: self.last_good.as_deref(), typed, found: Vec::new(), is_partial: false };
        match &focus {
            Focus::Key(object, json, member) => {
                let others = json
                    .members()
                    .iter()
                    .filter(|other| member.is_none_or(|own| own.key_span != other.key_span));
                finder.keys(
                    object,
                    &BTreeSet::from_iter(others.map(|other| &*other.key)),
                    std::ptr::eq(*json, &outline.tree),
                );
            }
            Focus::Value(position, _) => finder.values(position),
        }
        let Finder { mut found, mut is_partial, .. } = finder;
        found.retain(|candidate| !is_opened || candidate.value.as_str().is_some());
        // Some editors narrow a list only by the word that follows the last mark.
        let stem = folded(typed.trim_end_matches(|letter| !"/@.".contains(letter)));
        let has_stem =
            |one: &Candidate| one.value.as_str().is_some_and(|text| folded(text).starts_with(&stem));
        if !stem.is_empty() && found.iter().any(has_stem) {
            found.retain(has_stem);
            is_partial = true;
        }
        if found.len() > MOST_ITEMS {
            let wanted = folded(typed);
            found.retain(|one| one.value.as_str().is_none_or(|text| folded(text).contains(&wanted)));
            found.truncate(MOST_ITEMS);
            is_partial = true;
        }
        let (mut seen, mut items) = (BTreeSet::new(), Vec::new());
        for Candidate { value, kind, description } in found {
            let whole = value.to_string();
            let label = value.as_str().unwrap_or(&whole).to_owned();
            let goes_on = label.ends_with(['/', '.']);
            let text = &whole[usize::from(is_opened)..whole.len() - usize::from(is_closed || goes_on)];
            let colon = if lacks_colon && !is_closed && !goes_on { ": " } else { "" };
            if seen.insert(label.clone()) {
                items.push(Completion { label, text: format!("{text}{colon}"), kind, description });
            }
        }
        Some(Completions { bytes, items, is_partial })
    }
}

impl Finder<'_> {
    fn add(&mut self, value: impl Into<Json>, kind: CompletionKind) {
        self.found.push(Candidate { value: value.into(), kind, description: None });
    }

    fn add_words(&mut self, words: impl IntoIterator<Item: Into<Json>>) {
        words.into_iter().for_each(|word| self.add(word, CompletionKind::Word));
    }

    fn add_names(&mut self, prefix: &str, kind: NameKind, within: &str) {
        self.index
            .names(kind, within)
            .for_each(|name| self.add(format!("{prefix}{name}"), CompletionKind::Name(kind)));
    }

    /// An NPC has her own bindings and fields. What is shared may use anybody's.
    fn add_owned(&mut self, prefix: &str, kind: NameKind, path: &str) {
        if path.starts_with("npcs/") || kind == Schedule {
            self.index.lineage(owner_of(path)).for_each(|owner| self.add_names(prefix, kind, &owner));
        } else {
            self.add_names(prefix, kind, "");
        }
    }

    fn add_fields(&mut self, fields: impl Iterator<Item = &'static (&'static str, Type)>) {
        self.found.extend(fields.map(|(name, of_type)| Candidate {
            value: (*name).into(),
            kind: CompletionKind::Field,
            description: of_type.description(),
        }));
    }

    /// `given` are the keys that the object has already.
    fn keys(&mut self, object: &Object, given: &BTreeSet<&str>, is_file: bool) {
        match object.key_role() {
            Some(Role::Declares(kind @ (Binding | Field))) => self.add_names("", kind, ""),
            Some(role) => self.names(role, &object.inner),
            None => self
                .add_words(object.forms.iter().filter_map(|form| form.keys.as_deref()).flat_map(Type::words)),
        }
        let mut fields = Vec::from_iter(object.fields());
        fields.sort_by_key(|(name, _)| !object.forms.iter().any(|form| form.requires(name)));
        self.add_fields(fields.into_iter());
        // Until an object has a key that tells, it may still become any of its forms.
        if given.iter().all(|key| ["id", "format", "$schema"].contains(key)) {
            let is_included = is_file && !["town", "mod"].contains(&object.outer.of_type.name);
            let others = if is_included {
                vec![Type::named("npc"), Type::named("world")]
            } else {
                vec![object.outer.of_type]
            };
            self.add_fields(
                others.into_iter().flat_map(|other| other.forms(None)).flat_map(|form| &form.fields),
            );
        }
        self.found.retain(|candidate| candidate.value.as_str().is_none_or(|key| !given.contains(key)));
    }

    fn values(&mut self, position: &Position) {
        self.add_words(position.of_type.words());
        position.role().into_iter().for_each(|role| self.names(role, &position.scope));
    }

    fn names(&mut self, role: Role, scope: &Scope) {
        match role {
            Role::Declares(Tag) => self.add_names("", Tag, ""),
            Role::Declares(_) => {}
            Role::Uses(kind @ (Schedule | Binding | Field)) => self.add_owned("", kind, &scope.path),
            Role::Uses(Block) => {
                let (owner, schedule) = scope.path.split_at(owner_of(&scope.path).len());
                self.index
                    .lineage(owner)
                    .for_each(|owner| self.add_names("", Block, &format!("{owner}{schedule}")));
            }
            Role::Uses(kind) => self.add_names("", kind, &Symbol::new(kind, &scope.path, "").within),
            Role::Location => {
                self.locations(scope);
                self.add_words(["nowhere"]);
            }
            Role::WorldOrLocation | Role::EntityOrLocation => {
                self.add_names("", if role == Role::WorldOrLocation { World } else { Entity }, "");
                self.locations(scope);
            }
            Role::Fragment => {
                self.add_owned("", Schedule, &scope.path);
                self.found.retain(|other| other.value.as_str() != scope.path.rsplit('/').next());
                self.add_names("", Routine, "");
            }
            Role::BeatOrFact => [Beat, Fact].into_iter().for_each(|kind| self.add_names("", kind, "")),
            Role::State => self.state(scope),
            Role::Value => scope.key.iter().for_each(|key| self.constants(key)),
            Role::Target => self.target(),
        }
    }

    fn locations(&mut self, scope: &Scope) {
        self.add_owned("@", Binding, &scope.path);
        for world in self.index.names(World, "") {
            let before = self.found.len();
            self.add_names(&format!("{world}/"), Place, &format!("worlds/{world}"));
            if self.found.len() == before {
                self.add(format!("{world}/"), CompletionKind::Name(World));
            }
        }
    }

    fn state(&mut self, scope: &Scope) {
        self.add_names("", Fact, "");
        if !scope.path.starts_with("story/") {
            self.add_owned("self.", Field, &scope.path);
        }
        self.is_partial = true;
        if !self.typed.starts_with("npc.") {
            return self.add("npc.", CompletionKind::Field);
        }
        for id in self.index.names(Entity, "") {
            self.add_owned(&format!("npc.{id}."), Field, &format!("npcs/{id}"));
        }
    }

    /// What a key of a condition is compared with.
    fn constants(&mut self, key: &str) {
        let is_fact = self.index.has(&Symbol::new(Fact, "", key));
        if let Some(kind) = kind_tested_by(key).filter(|_| !is_fact) {
            return self.add_names("", kind, "");
        }
        let Some(content) = self.content else { return };
        match key {
            _ if is_fact => content
                .fact_id(key)
                .into_iter()
                .for_each(|id| self.add_allowed(&content.facts[id.0 as usize])),
            "weekday" | "day_of_week" => self.add_words(&content.calendar.weekdays),
            "season" => self.add_words(content.calendar.seasons.iter().map(|season| &season.name)),
            _ => {
                let theirs = content.field_path(key);
                let Some(field) = theirs.map(|(_, field)| field).or(key.strip_prefix("self.")) else {
                    return;
                };
                let mut owners =
                    content.entities.iter().filter(|def| theirs.is_none_or(|(id, _)| *def.id == *id));
                let declared = owners.find_map(|def| Some(&def.fields[def.field_index(field)?]));
                declared.into_iter().for_each(|variable| self.add_allowed(variable));
            }
        }
    }

    fn add_allowed(&mut self, variable: &Variable) {
        self.add_words(&variable.one_of);
        self.add_words(variable.default.as_bool().into_iter().flat_map(|_| [true, false]));
    }

    /// A target is completed a segment at a time.
    fn target(&mut self) {
        self.is_partial = true;
        let Some((parent, _)) = self.typed.rsplit_once('/') else { return self.add_words(target_sections()) };
        let Some(position) = follow_target(parent, &mut |_, _, _| ()) else { return };
        let object = position.any_object();
        match (object.key_role(), position.item()) {
            (Some(role), _) => self.names(role.in_target(), &object.inner),
            (None, Some(item)) => {
                item.role_in_target().into_iter().for_each(|role| self.names(role, &item.scope))
            }
            (None, None) => self.add_fields(object.fields()),
        }
        for candidate in &mut self.found {
            candidate.value = format!("{parent}/{}", candidate.value.as_str().unwrap_or_default()).into();
        }
    }
}
