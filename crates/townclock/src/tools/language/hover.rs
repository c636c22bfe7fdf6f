//! What is shown of the text under the pointer, in Markdown.

use std::ops::Range;

use super::index::Mention;
use super::{Analysis, NameIndex, NameKind, file_number, visits};
use crate::author::outline::{Cursor, Focus, Type};
use crate::text::{Json, Span};
use crate::tools::NewGame;
use crate::{Content, Files, Options, Town};

/// The most rows of a list.
const MOST_ROWS: usize = 12;
/// A longer declaration is not quoted.
const LONGEST_QUOTED: usize = 400;

impl Analysis {
    /// Returns the words, and the bytes that they are about if those are a name.
    pub fn hover(
        &self,
        files: &dyn Files,
        path: &str,
        offset: usize,
    ) -> Option<(String, Option<Range<usize>>)> {
        let index = self.names(files);
        let outline = index.outline(path)?;
        let (cursor, mention) = (outline.cursor(offset), index.mention_at(path, offset));
        let mention = mention.filter(|mention| index.has(&mention.symbol));
        let mut parts = Vec::new();
        if let Some(Cursor { focus, field, block }) = &cursor {
            let is_on_value = matches!(focus, Focus::Value(..));
            let field = field.filter(|_| mention.is_none() && !(is_on_value && block.is_some()));
            parts.extend(field.and_then(|(member, of_type)| meaning(&member.key, of_type)));
            parts.extend(block.and_then(|block| self.walks(path, &outline.source.text, block)));
        }
        parts.extend(mention.as_ref().map(|mention| self.about(index, mention)));
        (!parts.is_empty()).then(|| (parts.join("\n\n"), mention.map(|mention| mention.at.bytes)))
    }

    fn new_game(&self) -> Option<&Town> {
        let start = || match (self.last_good.clone()?, &self.earlier_game) {
            (content, Some(earlier)) => earlier.after_edit(content, &Options::new()).ok(),
            (content, None) => NewGame::new(content, &Options::new()).ok(),
        };
        self.new_game.get_or_init(start).as_deref()
    }

    /// `block` is in the file's `text` as it stands, which may differ from the last that could be read.
    fn walks(&self, path: &str, text: &str, block: Span) -> Option<String> {
        let sources = &self.last_good.as_ref()?.sources;
        let file = file_number(sources, path)?;
        let old = sources.text(file);
        let (start, end) = (block.start as usize, block.end as usize);
        let is_before_edits = old.as_bytes().starts_with(&text.as_bytes()[..end]);
        let is_after_edits = || old.as_bytes().ends_with(&text.as_bytes()[start..]);
        let start =
            if is_before_edits { start } else { is_after_edits().then(|| start + old.len() - text.len())? };
        let rows =
            visits::walks(self.new_game()?, Span::new(file, start..start + end - block.start as usize));
        list("**The walk here**, on day 1 and with the facts as they begin:", rows)
    }

    fn about(&self, index: &NameIndex, mention: &Mention) -> String {
        let (symbol, content) = (&mention.symbol, self.last_good.as_deref());
        let world = symbol.within.strip_prefix("worlds/").filter(|_| symbol.kind == NameKind::Place);
        let name = world.map_or(symbol.name.to_string(), |world| format!("{world}/{}", symbol.name));
        let visitors = |is_there: &dyn Fn(&str) -> bool| {
            let rows = visits::visitors(self.new_game()?, is_there);
            Some(list("Visitors:", rows).unwrap_or("No schedule or beat sends anyone here.".into()))
        };
        let details = match symbol.kind {
            NameKind::Place => visitors(&|label| label == name),
            NameKind::World => visitors(&|label| label.split('/').next() == Some(&name)),
            NameKind::Binding => {
                content.and_then(|content| list("It points to:", bound_places(content, mention)))
            }
            NameKind::Fact | NameKind::Condition | NameKind::Field => declaration(index, mention),
            NameKind::Entity => content.and_then(|content| {
                Some(content.entities.iter().find(|def| def.id == symbol.name)?.name.as_ref()?.to_string())
            }),
            _ => None,
        };
        [format!("{} `{name}`", symbol.kind.word())]
            .into_iter()
            .chain(details)
            .collect::<Vec<_>>()
            .join("\n\n")
    }
}

fn meaning(key: &str, of_type: &'static Type) -> Option<String> {
    let words =
        Vec::from_iter(of_type.words().iter().filter_map(Json::as_str).map(|word| format!("`{word}`")));
    let words = (2..=MOST_ROWS).contains(&words.len()).then(|| format!("\n\nValues: {}", words.join(", ")));
    Some(format!("`{key}`: {}{}", of_type.description()?, words.unwrap_or_default()))
}

fn list(heading: &str, rows: impl Iterator<Item = String>) -> Option<String> {
    let mut rows = Vec::from_iter(rows.take(MOST_ROWS + 1));
    rows.iter_mut().skip(MOST_ROWS).for_each(|row| *row = "and more".into());
    (!rows.is_empty()).then(|| format!("{heading}\n\n- {}", rows.join("\n- ")))
}

fn bound_places<'a>(content: &'a Content, mention: &'a Mention) -> impl Iterator<Item = String> + 'a {
    let only = mention.owner.strip_prefix("npcs/");
    content.entities.iter().filter(move |def| only.is_none_or(|id| *def.id == *id)).filter_map(|def| {
        let (_, place) = def.bindings().find(|(name, _)| **name == mention.symbol.name)?;
        Some(format!("`{}` for {}", place.label, def.id))
    })
}

/// The value that follows the key which declares it.
fn declaration(index: &NameIndex, mention: &Mention) -> Option<String> {
    let at = index.definitions(mention).into_iter().next()?.at;
    let Focus::Key(_, _, member) = index.outline(&at.source.path)?.cursor(at.bytes.start)?.focus else {
        return None;
    };
    let span = member?.value.span;
    let written = at.source.text.get(span.bytes())?;
    (written.len() <= LONGEST_QUOTED).then(|| format!("```jsonc\n{written}\n```"))
}
