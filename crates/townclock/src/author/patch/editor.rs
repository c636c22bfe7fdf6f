//! Applies edits to a section.

use std::collections::{BTreeMap, HashMap};

use super::target::name_of_item;
use super::{Action, Anchor, Edit, Missing, SECTIONS, find_child};
use crate::author::formats::spelling::is_same_name;
use crate::author::inheritance::name_schedules;
use crate::author::report::Report;
use crate::text::{Json, JsonKind, Member, Name, Sources, Span, find_id};

/// The fields that an edit may add to though they are left out, since that means that they are empty.
const LISTS: [&str; 11] =
    ["schedules", "blocks", "use", "tags", "walls", "spots", "edges", "links", "hours", "overrides", "call"];
const OBJECTS: [&str; 9] =
    ["bindings", "state", "meta", "places", "set", "hook", "on_start", "on_arrive", "on_end"];

pub(in crate::author) struct Editor<'a> {
    sources: &'a Sources,
    report: &'a mut Report,
    /// The latest edit of each value that has been set or removed, by its path, with what it was set to.
    changes: BTreeMap<String, (Span, Json)>,
    inherited: Option<Inherited<'a>>,
}

/// What the NPCs that are being edited may inherit.
struct Inherited<'a> {
    templates: &'a BTreeMap<Name, Json>,
    /// The edit that put each value in a template, by where the value is written.
    edits: BTreeMap<Span, Span>,
}

impl<'a> Editor<'a> {
    pub fn new(sources: &'a Sources, report: &'a mut Report) -> Self {
        Self { sources, report, changes: BTreeMap::new(), inherited: None }
    }

    /// Returns the edit that set each value, by where the value is written.
    pub fn into_edits_by_value(self) -> BTreeMap<Span, Span> {
        self.changes.into_values().map(|(edit, value)| (value.span, edit)).collect()
    }

    /// Has it warn where an NPC's edit hides one of the `edits` of `templates`.
    pub fn inheriting(self, templates: &'a BTreeMap<Name, Json>, edits: BTreeMap<Span, Span>) -> Self {
        Self { inherited: (!edits.is_empty()).then_some(Inherited { templates, edits }), ..self }
    }

    /// `section` is a list or an object. `prepare` is given each item of a list before an edit goes into it.
    pub fn edit<'e>(
        &mut self,
        section: &mut Json,
        edits: impl Iterator<Item = &'e Edit>,
        prepare: impl Fn(&mut Json, &Edit),
    ) {
        // A search of a large cast for each edit would cost more than reading it.
        let mut indexes = HashMap::new();
        for edit in edits {
            let (first, rest) = edit.path.split_once('/').unwrap_or((&edit.path, ""));
            let items = section.as_list().unwrap_or_default();
            let is_it = |&index: &usize| items.get(index).and_then(Json::id).is_some_and(|id| **id == *first);
            if !first.is_empty() && indexes.get(first).copied().filter(is_it).is_none() {
                let ids = items
                    .iter()
                    .enumerate()
                    .rev()
                    .filter_map(|(index, item)| Some((item.id()?.clone(), index)));
                indexes = ids.collect();
            }
            let found = indexes.get(first).map(|&index| (index, first.into(), rest));
            let applied = match found.or_else(|| find_child(section, &edit.path)) {
                _ if first.is_empty() => self.act(section, edit.section, edit),
                Some(found) => {
                    self.report.log(|log| log.edited.push(child(section, found.0).span));
                    child(section, found.0).parse_in_place();
                    prepare(child(section, found.0), edit);
                    self.enter(section, edit.section, found, edit)
                }
                None => Err(Missing::new(section, edit.section, &edit.path)),
            };
            if let Err(missing) = applied {
                self.report_missing(missing, edit);
            }
        }
    }

    fn report_missing(&mut self, mut missing: Missing, edit: &Edit) {
        let may_be_lost = SECTIONS
            .iter()
            .any(|&(section, kind)| section == edit.section && self.report.is_incomplete(kind));
        if edit.is_optional || may_be_lost {
            return;
        }
        let remover = self.changes.get(&format!("{}/{}", missing.within, missing.name));
        if let Some(id) = remover.and_then(|&(span, _)| self.sources.mod_of(span)) {
            missing.help =
                Some(format!("the mod `{id}` has removed it; to go on without it, add \"optional\": true"));
        }
        missing.report(edit.span, self.report);
    }

    /// `path` leads to `parent`.
    fn enter(
        &mut self,
        parent: &mut Json,
        path: &str,
        (index, name, rest): (usize, String, &str),
        edit: &Edit,
    ) -> Result<(), Missing> {
        let path = format!("{path}/{name}");
        if rest.is_empty() && matches!(edit.action, Action::Remove) {
            self.note_hidden(&path, child(parent, index), &Json::NULL, edit);
            self.note_change(path, edit, Json::NULL);
            match &mut parent.kind {
                JsonKind::List(items) => drop(items.remove(index)),
                JsonKind::Object(members) => drop(members.remove(index)),
                _ => {}
            }
            return Ok(());
        }
        let is_item = parent.as_list().is_some();
        let node = child(parent, index);
        // An item's id is the user's own word, even if a field has the same.
        write_out(node, if is_item { "" } else { &path }, rest, edit);
        if !rest.is_empty() {
            let found = find_child(node, rest).ok_or_else(|| missing_in(node, &path, rest))?;
            return self.enter(node, &path, found, edit).map_err(|missing| explain(missing, node, &path));
        }
        if let (true, Action::Set(values)) = (is_item && node.is_object(), &edit.action) {
            self.take_as_own(node, &name, values);
        }
        self.act(node, &path, edit)
    }

    /// Has issues and `why` point at the edit, since the item's own line no longer says what it holds.
    fn take_as_own(&mut self, item: &mut Json, name: &str, values: &Json) {
        self.report.allowances.note_move(item.span, values.span);
        item.span = values.span;
        // A block goes by its start, and other mods must still find it when that changes.
        if item.given("id").is_none() && values.get("from").is_some() && item.get("at").is_some() {
            item.put(Member::new("id", Json::from(name).at(values.span)));
        }
    }

    fn act(&mut self, node: &mut Json, path: &str, edit: &Edit) -> Result<(), Missing> {
        let fault = match (&edit.action, &mut node.kind) {
            (Action::Add(item, anchor), JsonKind::List(_)) => return add(node, path, item, anchor.as_ref()),
            (Action::Add(values, None), JsonKind::Object(members))
                if values.is_object() && path.rsplit('/').next().is_some_and(is_table) =>
            {
                members.extend_from_slice(values.members());
                return Ok(());
            }
            (Action::Add(..), _) => {
                format!("`add` needs a list, and `{path}` is {}; use `set`", node.describe())
            }
            (Action::Set(values), JsonKind::Object(_)) if values.is_object() => {
                values.members().iter().for_each(|member| self.set(node, path, member, edit));
                return Ok(());
            }
            (Action::Set(values), JsonKind::List(_)) if values.is_object() => {
                format!("`{path}` is a list; use `add`, or name one of its items in `target`")
            }
            (Action::Set(value), _) if path.contains('/') => {
                self.note_hidden(path, node, value, edit);
                self.note_change(path.into(), edit, value.clone());
                *node = value.clone();
                return Ok(());
            }
            _ => format!("`{path}` is a whole section; name one of its items in `target`"),
        };
        self.report.bad_value::<()>(edit.span, fault);
        Ok(())
    }

    fn set(&mut self, object: &mut Json, path: &str, member: &Member, edit: &Edit) {
        let is_user_key = path.rsplit('/').next().is_some_and(is_table);
        if &*member.key == "id"
            && !is_user_key
            && object.get("id") != Some(&member.value)
            && !path.contains("/when")
            && !path.contains("/who")
            && !path.starts_with("conditions")
        {
            self.report.bad_value::<()>(
                member.key_span,
                "an id cannot be changed, since saves and other mods go by it",
            );
            return;
        }
        let path_to_value = format!("{path}/{}", member.key);
        self.note_hidden_by_member(&path_to_value, object, member, edit);
        self.note_change(path_to_value, edit, member.value.clone());
        if let (false, JsonKind::Object(members)) = (is_user_key, &mut object.kind) {
            // An exporter may have spelt the key in its own way.
            members.retain(|old| {
                old.key == member.key || !is_same_name(&old.key, &member.key) || path.contains("/when")
            });
        }
        match member.value.is_null() {
            true => drop(object.remove(&member.key)),
            false => object.put(member.clone()),
        }
    }

    /// An NPC whose template is not written out keeps whichever of its keys and items she is not given.
    fn note_hidden_by_member(
        &mut self,
        path: &str,
        object: &Json,
        Member { key, value, .. }: &Member,
        edit: &Edit,
    ) {
        let Some(&Inherited { templates, .. }) = self.inherited.as_ref() else { return };
        let own = object.given(key);
        let template = object.given("template").and_then(|name| find_id(templates, name.as_str()?));
        match template.and_then(|template| template.given(key)) {
            Some(old) if value.is_object() => {
                for new in
                    value.members().iter().filter(|new| own.is_none_or(|own| own.get(&new.key).is_none()))
                {
                    let path = format!("{path}/{}", new.key);
                    old.get(&new.key).inspect(|old| self.note_hidden(&path, old, &new.value, edit));
                }
            }
            Some(_) if ["tags", "schedules"].contains(&&**key) => {}
            old => _ = own.or(old).inspect(|old| self.note_hidden(path, old, value, edit)),
        }
    }

    /// Warns if another mod has put `old`, or a value within it, in a template.
    fn note_hidden(&mut self, path: &str, old: &Json, new: &Json, edit: &Edit) {
        let Some(Inherited { edits, .. }) = &self.inherited else { return };
        let mut pending = Vec::from_iter((old.canonical() != new.canonical()).then_some(old));
        while let Some(json) = pending.pop() {
            if let Some(&earlier) = edits.get(&json.span) {
                let what = format!("`{path}`, which comes from a template");
                self.report.mod_conflict(&what, [earlier, edit.span], self.sources);
            }
            pending.extend(json.as_list().unwrap_or_default());
            pending.extend(json.members().iter().map(|member| &member.value));
        }
    }

    /// Warns if another mod has changed this value, or one within it, to something else.
    fn note_change(&mut self, path: String, edit: &Edit, value: Json) {
        let same = self
            .changes
            .get_key_value(&path)
            .filter(|(_, (_, earlier))| earlier.canonical() != value.canonical());
        let within = self.changes.range(format!("{path}/")..format!("{path}0"));
        for (changed, &(earlier, _)) in same.into_iter().chain(within) {
            self.report.mod_conflict(&format!("`{changed}`"), [earlier, edit.span], self.sources);
        }
        self.changes.insert(path, (edit.span, value));
    }
}

/// Whether an object of this name has the user's own names for keys.
fn is_table(name: &str) -> bool {
    ["facts", "conditions", "bindings", "state", "meta", "places", "nodes", "set"].contains(&name)
}

fn child(parent: &mut Json, index: usize) -> &mut Json {
    match &mut parent.kind {
        JsonKind::List(items) => &mut items[index],
        JsonKind::Object(members) => &mut members[index].value,
        _ => unreachable!("only a list or an object has an index"),
    }
}

/// Writes out whatever short form stands between an edit and its target.
fn write_out(node: &mut Json, path: &str, rest: &str, edit: &Edit) {
    let mut names = path.rsplit('/');
    let (name, parent, span) =
        (names.next().unwrap_or_default(), names.next().unwrap_or_default(), node.span);
    let sets_keys = rest.is_empty() && matches!(&edit.action, Action::Set(values) if values.is_object());
    let adds = matches!(&edit.action, Action::Add(..));
    if name == "schedules" {
        name_schedules(node, "schedule");
    } else if name == "places"
        && sets_keys
        && let Some(listed) = node.as_list()
    {
        *node = Json::object(
            listed.iter().filter_map(|one| Some((one.as_name()?.clone(), Json::empty_object().at(one.span)))),
        )
        .at(span);
    } else if parent == "places"
        && names.count() == 2
        && !node.is_object()
        && (sets_keys || !rest.is_empty())
        && !node.is_null()
    {
        *node = Json::object([("at", node.clone())]).at(span);
    } else if LISTS.contains(&name)
        && !is_table(parent)
        && node.as_list().is_none()
        && (adds || !rest.is_empty())
    {
        *node = Json::from(vec![node.clone()]).at(span);
    }
    let is_left_out = node.is_object() && !is_table(name) && find_child(node, rest).is_none();
    let empty = match &edit.action {
        // A place with no spots has one, where it is.
        Action::Add(..) if rest == "spots" => Json::from_iter(node.given("at").cloned()),
        Action::Add(item, _) if LISTS.contains(&rest) || rest == "places" && !item.is_object() => {
            Vec::new().into()
        }
        Action::Add(..) | Action::Set(_) if OBJECTS.contains(&rest) => Json::empty_object(),
        _ => return,
    };
    if is_left_out {
        node.put(Member::new(rest, empty.at(edit.span)));
    }
}

fn add(list: &mut Json, path: &str, added: &Json, anchor: Option<&Anchor>) -> Result<(), Missing> {
    let is_schedule = path.ends_with("/schedules");
    let index = match anchor.and_then(|anchor| Some((anchor.id.as_str()?, anchor.is_before))) {
        Some((id, is_before)) => {
            let (index, ..) = find_child(list, id).ok_or_else(|| Missing::new(list, path, id))?;
            index + usize::from(!is_before)
        }
        None if is_schedule => 0,
        None => list.one_or_many().len(),
    };
    // A list of numbers or a pair of nodes is one item.
    let is_several = added.as_list().is_some_and(|items| {
        items.iter().all(|item| {
            item.is_object()
                || item.as_list().is_some()
                || item.as_str().is_some() && !path.ends_with("/edges")
        })
    });
    let JsonKind::List(items) = &mut list.kind else { return Ok(()) };
    for (index, mut item) in
        (index..).zip(if is_several { added.one_or_many().to_vec() } else { vec![added.clone()] })
    {
        if is_schedule && name_of_item(&item).is_none() {
            let mut ids = (1..).map(|number| format!("schedule {number}"));
            let free = ids.find(|id| items.iter().all(|other| name_of_item(other).as_ref() != Some(id)));
            item.put(Member::new("id", Json::from(free).at(item.span)));
        }
        items.insert(index, item);
    }
    Ok(())
}

fn missing_in(node: &Json, path: &str, rest: &str) -> Missing {
    explain(Missing::new(node, path, rest), node, path)
}

/// Says so if what is missing may be in a routine that the NPC or the schedule at `path` names.
fn explain(mut missing: Missing, node: &Json, path: &str) -> Missing {
    let is_in = |key: &str| {
        missing.within == format!("{path}/{key}") || missing.within == path && missing.name == key
    };
    let named = node
        .given("use")
        .filter(|_| is_in("blocks"))
        .or(node.given("routine").filter(|_| is_in("schedules")));
    let names = Vec::from_iter(named.iter().flat_map(|named| named.one_or_many()).filter_map(Json::as_str));
    if !names.is_empty() {
        let advice = if node.given("use").is_some() { "a block" } else { "a schedule" };
        let (all, name) = (names.join("` and `"), if let [only] = names[..] { only } else { "ID" });
        missing.help = Some(format!(
            "`{path}` takes its blocks from `{all}`; change that, as in `routines/{name}/blocks`, or `add` {advice} here"
        ));
    }
    missing
}
