//! Everyone's day at once.

use std::collections::HashMap;

use serde::Serialize;

use super::context::AnswerContext;
use crate::viewer::difference::missing;
use crate::viewer::error::ViewResult;
use crate::viewer::overrides::EarlyEnd;
use crate::viewer::segment::{Segment, segments};

#[derive(Serialize)]
struct Timeline<'a> {
    day: u32,
    date: String,
    people: Vec<Lane<'a>>,
    words: Vec<&'a str>,
    refused: &'a [(usize, String)],
    cut_short: &'a [EarlyEnd],
    /// The moments from which the town has another map.
    built: Vec<i64>,
}

#[derive(Serialize)]
struct Lane<'a> {
    id: &'a str,
    name: &'a str,
    segments: Vec<i64>,
    /// The segments that the what-ifs remove from her day, if they change it.
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Vec<i64>>,
}

/// A large town has some hundred thousand segments, so each is sent as numbers, and each word once.
#[derive(Default)]
struct StringTable<'a> {
    list: Vec<&'a str>,
    indexes: HashMap<&'a str, i64>,
}

impl<'a> StringTable<'a> {
    fn pack<'s>(&mut self, segments: impl IntoIterator<Item = &'s Segment<'a>>) -> Vec<i64>
    where
        'a: 's,
    {
        let mut numbers = Vec::new();
        for one in segments {
            numbers.extend([one.start, one.end, one.trouble_from]);
            let words = [Some(one.state), one.source, one.block, one.activity, one.place, one.trouble];
            numbers.extend(words.map(|word| word.map_or(-1, |word| self.index(word))));
        }
        numbers
    }

    fn index(&mut self, word: &'a str) -> i64 {
        *self.indexes.entry(word).or_insert_with(|| {
            self.list.push(word);
            self.list.len() as i64 - 1
        })
    }
}

pub fn of_everyone(context: &AnswerContext, number: u32) -> ViewResult<String> {
    let day = context.day(number)?;
    let has_changes = !context.scenario.changes.is_empty();
    let unchanged = context.with(&context.scenario.without_changes()).day(number)?;
    let (mut words, mut people) = (StringTable::default(), Vec::new());
    for (person, before) in day.pair_with(&unchanged) {
        let now = segments(person, day.begins());
        let before = before.filter(|_| has_changes).and_then(|person| {
            let before = segments(person, day.begins());
            let gone = missing(&before, &now);
            (!gone.is_empty() || before.len() != now.len()).then(|| words.pack(gone))
        });
        people.push(Lane { id: &person.id, name: person.name(), segments: words.pack(&now), before });
    }
    let date = context.loaded.content.calendar().date(number).to_string();
    let timeline = Timeline {
        day: number,
        date,
        people,
        words: words.list,
        refused: &day.at_end.refused,
        cut_short: &day.at_end.overrides.cut_short,
        built: day.built().iter().map(|(since, _)| since.millis()).collect(),
    };
    Ok(serde_json::to_string(&timeline)?)
}
