//! Adds, removes and swaps the entries of a JSON list or object, in its text. No comment is lost, and the commas,
//! lines and indentation come out as a person would have typed them.

use std::ops::Range;

use crate::text::{Json, insertion_after, line_break_before};

/// After an object of more bytes than this, the next begins a line.
const LONG_ENTRY: usize = 60;

/// Bytes of a text, and what replaces them.
pub(super) type Splice = (Range<usize>, String);

/// A list or an object in its file's text. Each method gives splices in the order of the text.
pub(super) struct Container<'t> {
    text: &'t str,
    whole: Range<usize>,
    /// Each item, or each member with its key.
    entries: Vec<Range<usize>>,
    has_objects: bool,
}

impl<'t> Container<'t> {
    /// `json` must have been parsed from `text`.
    pub fn new(text: &'t str, json: &Json) -> Self {
        let items = json.as_list().unwrap_or_default();
        let members =
            json.members().iter().map(|one| one.key_span.start as usize..one.value.span.end as usize);
        Self {
            text,
            whole: json.span.bytes(),
            entries: items.iter().map(|item| item.span.bytes()).chain(members).collect(),
            has_objects: items.iter().any(Json::is_object),
        }
    }

    /// The line end and the indentation that a new entry gets, if entries have a line each. `unit` is one level of indentation.
    pub fn line_break(&self, is_object: bool, unit: &str) -> Option<String> {
        let breaks = |entry: &Range<usize>| line_break_before(&self.text[..entry.start]);
        let later = self.entries.get(1..).filter(|later| !later.is_empty()).unwrap_or(&self.entries);
        let has_a_line_each = self.has_objects || later.iter().all(|entry| breaks(entry).is_some());
        if let Some(own) = later.iter().rev().find_map(breaks).filter(|_| has_a_line_each) {
            return Some(own.into());
        }
        let is_long = |last: &Range<usize>| self.has_objects && last.len() > LONG_ENTRY;
        (is_object && self.entries.last().is_none_or(is_long))
            .then(|| format!("\n{}{unit}", indentation(self.text, self.whole.start)))
    }

    /// Puts `entry` before the one that has `index` now, on a line of its own if there is a `line_break`.
    pub fn insert(&self, index: usize, entry: &str, line_break: Option<&str>) -> Vec<Splice> {
        let at = |offset: usize, text: String| (offset..offset, text);
        let space = if self.is_spaced() { " " } else { "" };
        let Some(before) = index.checked_sub(1).map(|index| &self.entries[index]) else {
            return vec![match self.entries.first() {
                Some(_) => {
                    at(self.start_with_comments(0), format!("{entry},{}", line_break.unwrap_or(space)))
                }
                None => at(self.whole.start + 1, format!("{}{entry}", line_break.unwrap_or_default())),
            }];
        };
        let Some(line_break) = line_break else {
            let (offset, text) = insertion_after(self.text, before.clone(), entry, space);
            return vec![at(offset, text)];
        };
        // A comment stays on the line of the entry that it is about.
        let (rest, end_of_line) = self.rest_of_line(before.end);
        let is_comment = |text: &str| text.trim_start().starts_with("//");
        match rest.trim_start().strip_prefix(',') {
            Some(rest) if is_comment(rest) => vec![at(end_of_line, format!("{line_break}{entry},"))],
            None if is_comment(rest) && self.comma_after(before.end).is_none() => {
                vec![at(before.end, ",".into()), at(end_of_line, format!("{line_break}{entry}"))]
            }
            _ => vec![at(before.end, format!(",{line_break}{entry}"))],
        }
    }

    pub fn remove(&self, index: usize) -> Vec<Splice> {
        let (text, Range { start, mut end }) = (self.text, self.entries[index].clone());
        let (mut before, mut after) = (None, None);
        match (self.comma_after(end), index.checked_sub(1)) {
            (Some(comma), _) if text[end..comma].trim().is_empty() => end = comma + 1,
            (Some(comma), _) => after = Some(comma),
            (None, previous) => before = previous.and_then(|index| self.comma_after(self.entries[index].end)),
        }
        let inside = self.whole.start + 1..self.whole.end - 1;
        if text[inside.start..start].trim().is_empty() && text[end..inside.end].trim().is_empty() {
            return vec![(inside, String::new())];
        }
        let (rest, end_of_line) = self.rest_of_line(end);
        let (spaces_before, spaces_after) =
            (text[..start].trim_end().len(), end_of_line - rest.trim_start().len());
        let gap_start = index.checked_sub(1).map_or(inside.start, |index| self.entries[index].end);
        let follows_comment = text[gap_start..start].contains("//");
        let gone = match line_break_before(&text[..start]) {
            Some(line_break) if rest.trim().is_empty() => start - line_break.len()..end_of_line,
            None if rest.trim().is_empty() => spaces_before..end_of_line,
            _ if spaces_after == inside.end && !follows_comment => spaces_before..end,
            _ => start..spaces_after,
        };
        let comma = |offset: usize| offset..offset + 1;
        let ranges = before.map(comma).into_iter().chain([gone]).chain(after.map(comma));
        ranges.map(|range| (range, String::new())).collect()
    }

    /// Each takes along the comments above it and at the end of its last line.
    pub fn swap(&self, first: usize, second: usize) -> Vec<Splice> {
        let [one, other] =
            [first, second].map(|index| self.start_with_comments(index)..self.entries[index].end);
        let mut pairs = vec![[one.clone(), other.clone()]];
        if let [Some(one), Some(other)] = [one.end, other.end].map(|end| self.comment_at_end(end)) {
            pairs.push([one, other]);
        }
        let exchange = |[one, other]: [Range<usize>; 2]| {
            [(one.clone(), self.text[other.clone()].to_owned()), (other, self.text[one].to_owned())]
        };
        let mut splices = Vec::from_iter(pairs.into_iter().flat_map(exchange));
        splices.sort_by_key(|(range, _)| range.start);
        splices
    }

    /// Whether commas have a space after them.
    fn is_spaced(&self) -> bool {
        let all = &self.text[self.whole.clone()];
        all.contains(": ") || all.contains(", ") || !all.contains([':', ','])
    }

    /// Where an entry starts, with the lines of comment that stand right above it.
    fn start_with_comments(&self, index: usize) -> usize {
        let limit = index.checked_sub(1).map_or(self.whole.start, |index| self.entries[index].end);
        let mut start = self.entries[index].start;
        while let Some(line_break) = line_break_before(&self.text[..start]) {
            let above = &self.text[..start - line_break.len()];
            let line = above.rsplit(['\r', '\n']).next().unwrap_or_default().trim_start();
            let is_comment =
                line.starts_with("//") || line.starts_with("/*") && line.trim_end().ends_with("*/");
            if !is_comment || above.len() - line.len() < limit {
                break;
            }
            start = above.len() - line.len();
        }
        start
    }

    /// The comment that ends an entry's last line, or the empty place for one. It is `None` if more follows on that line.
    fn comment_at_end(&self, end: usize) -> Option<Range<usize>> {
        let (rest, end_of_line) = self.rest_of_line(end);
        let comment = rest.trim_start_matches([',', ']', '}', ' ', '\t']);
        let punctuation = rest[..rest.len() - comment.len()].trim_end();
        (comment.is_empty() || comment.starts_with("//")).then_some(end + punctuation.len()..end_of_line)
    }

    /// With the offset at which the line ends.
    fn rest_of_line(&self, offset: usize) -> (&'t str, usize) {
        let rest = self.text[offset..].split(['\r', '\n']).next().unwrap_or_default();
        (rest, offset + rest.len())
    }

    fn comma_after(&self, end: usize) -> Option<usize> {
        let mut rest = &self.text[end..];
        loop {
            rest = rest.trim_start();
            rest = match rest.get(..2) {
                Some("//") => &rest[rest.find(['\r', '\n'])?..],
                Some("/*") => rest[2..].split_once("*/")?.1,
                _ => return rest.starts_with(',').then_some(self.text.len() - rest.len()),
            };
        }
    }
}

/// The comments among some whole tokens, in a form that can stand anywhere in a line.
pub(super) fn comments_in(mut text: &str) -> String {
    let mut comments = String::new();
    while let Some(start) = text.find(['"', '/']) {
        let (comment, rest) = match text[start..].split_at_checked(2).unwrap_or_default() {
            ("//", rest) => rest.split_once(['\r', '\n']).unwrap_or((rest, "")),
            ("/*", rest) => rest.split_once("*/").unwrap_or((rest, "")),
            _ => {
                let mut strings =
                    serde_json::Deserializer::from_str(&text[start..]).into_iter::<serde::de::IgnoredAny>();
                strings.next();
                ("", &text[start + strings.byte_offset().max(1)..])
            }
        };
        if !comment.trim().is_empty() {
            comments += &format!(" /* {} */ ", comment.trim().replace("*/", "* /"));
        }
        text = rest;
    }
    comments.replace("  ", " ")
}

/// The indentation of the line that an offset is in.
pub(super) fn indentation(text: &str, offset: usize) -> &str {
    let line = text[..offset].rsplit(['\r', '\n']).next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, edit: impl Fn(&Container) -> Vec<Splice>) -> String {
        let mut result = text.to_owned();
        for (range, new) in edit(&Container::new(text, &Json::parse(text).unwrap())).into_iter().rev() {
            result.replace_range(range, &new);
        }
        result
    }

    #[test]
    fn an_entry_goes_with_its_comma_and_its_line_and_comments_stay() {
        for (before, index, after) in [
            ("[1, 2, 3]", 0, "[2, 3]"),
            ("[1, 2, 3]", 1, "[1, 3]"),
            ("[1, 2, 3]", 2, "[1, 2]"),
            ("[1, 2,]", 1, "[1,]"),
            ("[\n  1\n]", 0, "[]"),
            ("[\n  1,\n  2\n]", 0, "[\n  2\n]"),
            ("[\r\n  1,\r\n  2\r\n]", 1, "[\r\n  1\r\n]"),
            ("[\n  1,\n  2]", 1, "[\n  1]"),
            ("[\n  1, // one\n  2]", 1, "[\n  1 // one\n  ]"),
            ("[\n  // one\n  1, // uno\n  2]", 0, "[\n  // one\n  // uno\n  2]"),
            ("[1 /* a, b */, 2]", 0, "[/* a, b */ 2]"),
            ("{\"a\": 1, \"b\": 2,\n \"c\": 3}", 1, "{\"a\": 1,\n \"c\": 3}"),
        ] {
            assert_eq!(edited(before, |list| list.remove(index)), after);
        }
    }

    #[test]
    fn a_new_entry_is_laid_out_like_the_others() {
        for (before, index, after) in [
            ("[1, 2]", 1, "[1, {}, 2]"),
            ("[1,2]", 0, "[{},1,2]"),
            ("[]", 0, "[\n  {}]"),
            ("[\n\t// one\n\t1]", 0, "[\n\t{},\n\t// one\n\t1]"),
            ("[\n 1,\n 2]", 2, "[\n 1,\n 2,\n {}]"),
            ("[1,\n 2]", 1, "[1,\n {},\n 2]"),
            ("[\n 1, // one\n 2]", 1, "[\n 1, // one\n {},\n 2]"),
            ("[\n 1 // one\n]", 1, "[\n 1, // one\n {}\n]"),
            ("[\n 1,\n]", 1, "[\n 1,\n {},\n]"),
        ] {
            let insert = |list: &Container| list.insert(index, "{}", list.line_break(true, "  ").as_deref());
            assert_eq!(edited(before, insert), after);
        }
    }

    #[test]
    fn comments_are_told_from_texts_that_look_like_them() {
        assert_eq!(comments_in("[\"a//\\\"/*\", /* b */ 07, // c */\n \"\"]"), " /* b */ /* c * / */ ");
    }

    #[test]
    fn entries_that_are_swapped_take_their_comments_along() {
        let before = "[\n  // a\n  // A\n  1, // one\n  2,\n  /* c */\n  3]";
        let after = "[\n  /* c */\n  3,\n  2,\n  // a\n  // A\n  1] // one";
        assert_eq!(edited(before, |list| list.swap(0, 2)), after);
        assert_eq!(edited(after, |list| list.swap(0, 2)), before);
        assert_eq!(edited("[1, 2] // both", |list| list.swap(0, 1)), "[2, 1] // both");
    }
}
