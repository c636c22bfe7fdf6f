//! Names what findings are about, in a way that does not depend on the order or the layout of the files.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use super::Entry;
use crate::content::{Block, Content, EntityDef, Location, PromiseRule, Schedule};
use crate::text::{Code, Issue, Json, Locator, Severity, Span, parse_town_file};

/// The names of all the items of a list. It is `None` for a key, which nobody renames.
type Siblings = Option<Rc<BTreeSet<String>>>;

/// An entry that a town has now.
#[derive(Default)]
pub(super) struct Found {
    pub entry: Entry,
    /// One for each name of the entry's path.
    pub siblings: Vec<Siblings>,
    /// The indexes of the findings that have it.
    pub issues: BTreeSet<usize>,
}

pub(super) struct Namer<'a> {
    content: &'a Content,
    locator: Locator<'a>,
    npcs: BTreeMap<&'a str, &'a EntityDef>,
    file_numbers: BTreeMap<&'a str, u32>,
    files: BTreeMap<u32, Rc<ParsedFile>>,
    /// The lists of blocks that each NPC may follow, and their names.
    lists: BTreeMap<&'a str, (Rc<[BlockList<'a>]>, Siblings)>,
    /// The names in each JSON list, by its span.
    siblings: BTreeMap<Span, Siblings>,
}

struct ParsedFile {
    text: Arc<String>,
    line_starts: Vec<usize>,
    /// It is `None` for a sheet or XML.
    json: Option<Json>,
}

/// A schedule, an event, a routine, or a beat's override.
struct BlockList<'a> {
    id: &'a str,
    name: String,
    span: Span,
    blocks: &'a [Block],
}

impl<'a> Namer<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self {
            content,
            locator: content.sources.locator(),
            npcs: content.entities.iter().map(|def| (&*def.id, &**def)).collect(),
            file_numbers: content.files().zip(1..).collect(),
            files: BTreeMap::new(),
            lists: BTreeMap::new(),
            siblings: BTreeMap::new(),
        }
    }

    /// Each finding has at least one. An NPC's block counts once for a code, however the proof groups it into findings.
    pub fn find_all(&mut self, issues: &'a [Issue]) -> Vec<Found> {
        let (mut all, mut rows) = (Vec::<Found>::new(), BTreeMap::new());
        for (index, issue) in issues.iter().enumerate() {
            let at = self.offset_of(issue);
            let promise =
                self.content.promises.iter().find(|one| Some((one.span.file, one.span.start)) == at);
            let own = match promise.map(|promise| &promise.rule) {
                // Its NPC is only somebody who might fill the post.
                Some(PromiseRule::Staffed { .. }) => (None, None),
                _ => (issue.npc.as_deref(), issue.block.as_deref()),
            };
            let others = issue.also.iter().map(|other| (Some(&*other.npc), other.block.as_deref()));
            let is_raised =
                issue.severity == Severity::Error && Code::warnings().any(|code| code == issue.code);
            // A finding that is about a promise, or one of her blocks, says nothing of where the others are.
            let at = at.filter(|_| issue.block.is_none() && promise.is_none());
            // One block may break several promises.
            let cause =
                (issue.code == Code::BrokenPromise.describe().0 || promise.is_some()).then_some(index);
            for (npc, label) in BTreeSet::from_iter(others.chain([own])) {
                let (mut found, span) = self.find(issue, at, npc, label);
                found.entry.promise = promise.map(|promise| promise.id.to_string());
                let key = span.map(|span| (issue.code, is_raised, cause, npc, span));
                let row = key.map_or(all.len(), |key| *rows.entry(key).or_insert(all.len()));
                if row == all.len() {
                    let (code, mods) = (issue.code.into(), self.mods(issue, npc));
                    found.entry = Entry { code, npc: npc.map(String::from), is_raised, mods, ..found.entry };
                    all.push(found);
                }
                all[row].issues.insert(index);
            }
            // Two NPCs can be only one pair.
            for [npc, with] in issue.pairs.iter().filter(|_| issue.pairs.len() > 1) {
                let entry = Entry {
                    code: issue.code.into(),
                    promise: promise.map(|promise| promise.id.to_string()),
                    npc: Some(npc.clone()),
                    with: Some(with.clone()),
                    mods: self.mods(issue, Some(npc)),
                    ..Entry::default()
                };
                all.push(Found { entry, issues: [index].into(), ..Found::default() });
            }
        }
        all
    }

    fn mods(&self, issue: &Issue, npc: Option<&str>) -> Vec<String> {
        let hers = npc.and_then(|npc| self.content.sources.mod_of(self.npcs.get(npc)?.span));
        match hers.map(|id| id.to_string()).or(issue.mod_id.clone()) {
            Some(id) => vec![id],
            None => BTreeSet::from_iter(
                self.content.mods().filter(|_| issue.is_brought_by_mods).map(String::from),
            )
            .into_iter()
            .collect(),
        }
    }

    /// `label` is a block or a schedule as issues name it. With none, the file and offset `at` say what it is.
    /// It also returns the span of that block or schedule, or no place if the finding is about the whole NPC.
    fn find(
        &mut self,
        issue: &Issue,
        at: Option<(u32, u32)>,
        npc: Option<&'a str>,
        label: Option<&str>,
    ) -> (Found, Option<Span>) {
        let (lists, names) = npc.map(|npc| self.lists_of(npc)).unwrap_or_default();
        let span = match label {
            Some(label) => lists.iter().find_map(|list| list.span_of(label)),
            None => lists.iter().flat_map(BlockList::spans).find(|span| Some((span.file, span.start)) == at),
        };
        // Schedules that `use` the same blocks are proved as one, so the one that a finding names may be any of them.
        let owners = span
            .into_iter()
            .flat_map(|span| lists.iter().filter(move |list| list.spans().any(|own| own == span)));
        let mut found = Found::default();
        if let Some(list) =
            owners.min_by_key(|list| (!span.is_some_and(|span| list.encloses(span)), &list.name))
        {
            found.push(list.name.clone(), names);
            let block = list.blocks.iter().find(|block| Some(block.span) == span && block.span != list.span);
            if let Some(block) = block {
                let ids = list.blocks.iter().map(|one| one.written_id().into()).collect();
                found.push(block.written_id().into(), Some(Rc::new(ids)));
            }
            found.entry.place = block.or(list.blocks.first()).map(|block| place_of(block, list.blocks));
        } else if let Some(label) = label {
            found.push(label.into(), None);
        } else if let Some((file, offset)) = at {
            self.find_in_file(&mut found, file, offset);
            // An NPC's own name is in the entry already, and the others whom her finding affects are not in her.
            if issue.npc.is_some() && found.entry.path.first() == issue.npc.as_ref() {
                found.entry.path.remove(0);
                found.siblings.remove(0);
            }
        }
        let is_whole_npc = npc.is_some() && found.entry.path.is_empty();
        (found, span.or(is_whole_npc.then(Span::default)))
    }

    fn lists_of(&mut self, npc: &'a str) -> (Rc<[BlockList<'a>]>, Siblings) {
        if !self.lists.contains_key(npc) {
            let (content, def) = (self.content, self.npcs.get(npc).copied());
            let own = def.into_iter().flat_map(|def| &def.npc).flat_map(|npc| npc.schedules.iter());
            let shared = content.events.iter().map(|event| &event.schedule).chain(content.routines.values());
            let mut lists = Vec::from_iter(own.chain(shared).map(|schedule| {
                let Schedule { id, span, blocks, .. } = &**schedule;
                BlockList { id, name: self.schedule_name(schedule), span: *span, blocks }
            }));
            for beat in &content.story {
                lists.extend(beat.overrides.iter().filter(|given| &*given.npc == npc).map(|given| {
                    BlockList {
                        id: &beat.id,
                        name: beat.id.to_string(),
                        span: beat.span,
                        blocks: &given.what.blocks,
                    }
                }));
            }
            let names = Rc::new(lists.iter().map(|list| list.name.clone()).collect());
            self.lists.insert(npc, (lists.into(), Some(names)));
        }
        self.lists[npc].clone()
    }

    /// A schedule with no id goes by its number in messages, which changes as schedules are moved.
    fn schedule_name(&mut self, schedule: &Schedule) -> String {
        let is_numbered = schedule.id.ends_with(|last: char| last.is_ascii_digit());
        let json = is_numbered.then(|| Json::parse(self.locator.text(schedule.span)).ok()).flatten();
        json.and_then(|json| unnamed_schedule(&json)).unwrap_or_else(|| schedule.id.to_string())
    }

    /// The number of a finding's file, and its offset there.
    fn offset_of(&mut self, issue: &Issue) -> Option<(u32, u32)> {
        let number = *self.file_numbers.get(&*issue.file)?;
        let file = self.file(number);
        let start = *file.line_starts.get(issue.line.checked_sub(1)? as usize)?;
        let before = file.text[start..].chars().take(issue.column.saturating_sub(1) as usize);
        Some((number, (start + before.map(char::len_utf8).sum::<usize>()) as u32))
    }

    fn file(&mut self, number: u32) -> Rc<ParsedFile> {
        let parse = || {
            let text = self.content.sources.text(number);
            let breaks = text.match_indices(['\r', '\n']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
            let line_starts = [0].into_iter().chain(breaks.map(|(at, _)| at + 1)).collect();
            let json = parse_town_file(&text, number, |_| true, &mut Vec::new());
            Rc::new(ParsedFile { text, line_starts, json })
        };
        self.files.entry(number).or_insert_with(parse).clone()
    }

    fn find_in_file(&mut self, found: &mut Found, number: u32, offset: u32) {
        let file = self.file(number);
        match &file.json {
            Some(json) => {
                json.id().into_iter().for_each(|id| found.push(id.to_string(), None));
                self.descend(found, json, offset);
            }
            None => {
                let path = self.content.sources.path(Span::new(number, 0..0));
                found.push(path.rsplit('/').next().unwrap_or_default().into(), None);
            }
        }
    }

    /// Adds the names of the items and keys that hold an offset. A section's key is left out, since an item may move to a
    /// file of its own.
    fn descend(&mut self, found: &mut Found, json: &Json, offset: u32) {
        let json = json.parsed();
        let items = json.as_list().unwrap_or_default();
        let item = items.get(items.partition_point(|item| item.span.end <= offset));
        let member =
            json.members().iter().find(|one| (one.key_span.start..one.value.span.end).contains(&offset));
        if let Some(item) = item.filter(|item| item.span.start <= offset) {
            let names = self
                .siblings
                .entry(json.span)
                .or_insert_with(|| Some(Rc::new(items.iter().map(item_name).collect())));
            found.push(item_name(item), names.clone());
            self.descend(found, item, offset);
        } else if let Some(member) = member {
            let holds_offset = |item: &Json| (item.span.start..item.span.end).contains(&offset);
            let is_thing = |item: &Json| item.is_object() || item.id().is_some();
            if !member
                .value
                .as_list()
                .is_some_and(|items| items.iter().any(|item| holds_offset(item) && is_thing(item)))
            {
                found.push(member.key.to_string(), None);
            }
            self.descend(found, &member.value, offset);
        }
    }
}

impl BlockList<'_> {
    fn span_of(&self, label: &str) -> Option<Span> {
        match label.strip_prefix(self.id)? {
            "" => Some(self.span),
            rest => self
                .blocks
                .iter()
                .find(|block| rest.strip_prefix('/') == Some(&block.id))
                .map(|block| block.span),
        }
    }

    /// Its own, and its blocks'.
    fn spans(&self) -> impl Iterator<Item = Span> {
        [self.span].into_iter().chain(self.blocks.iter().map(|block| block.span))
    }

    fn encloses(&self, span: Span) -> bool {
        self.span.file == span.file && self.span.start <= span.start && span.end <= self.span.end
    }
}

impl Found {
    fn push(&mut self, name: String, siblings: Siblings) {
        self.entry.path.push(name);
        self.siblings.push(siblings);
    }
}

fn item_name(item: &Json) -> String {
    let text = ["from", "target", "npc"].into_iter().find_map(|key| item.get(key)?.as_name());
    let name = item.id().or(item.as_name()).or(text).map(|name| name.to_string());
    name.or_else(|| unnamed_schedule(item)).unwrap_or_else(|| "*".into())
}

/// Names a schedule that has no id by its source and its condition, such as `work when weekday:Mon`.
fn unnamed_schedule(json: &Json) -> Option<String> {
    json.given("blocks").or(json.given("use")).filter(|_| json.given("id").is_none())?;
    let words = |json: &Json| json.canonical().to_string().replace('"', "");
    let when = json.given("when").map(words).map_or("always".into(), |when| {
        format!("when {}", when.strip_prefix('{').and_then(|when| when.strip_suffix('}')).unwrap_or(&when))
    });
    let [source, used] = ["source", "use"].map(|key| json.given(key).map(words));
    Some(Vec::from_iter(source.into_iter().chain(used).chain([when])).join(" "))
}

/// Where a block sends her, with a number if an earlier block of its list does too.
fn place_of(block: &Block, list: &[Block]) -> String {
    let words = |block: &Block| Vec::from_iter(block.at.iter().map(Location::to_string)).join(" or ");
    let place = words(block);
    match list.iter().filter(|other| other.start < block.start && words(other) == place).count() {
        0 => place,
        earlier => format!("{place} ({})", earlier + 1),
    }
}
