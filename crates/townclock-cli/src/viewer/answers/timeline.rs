//! Everyone's day at once.

use std::collections::HashMap;

use serde::Serialize;

use super::Context;
use crate::viewer::Answer;
use crate::viewer::day::Person;
use crate::viewer::play::Scenario;
use crate::viewer::stretch::{Stretch, stretches};

#[derive(Serialize)]
struct Timeline<'a> {
    day: u32,
    date: String,
    people: Vec<Lane<'a>>,
    words: Vec<&'a str>,
    refused: &'a [(usize, String)],
}

#[derive(Serialize)]
struct Lane<'a> {
    id: &'a str,
    name: &'a str,
    stretches: Vec<i64>,
    /// Her day without the what-ifs, if that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Vec<i64>>,
}

/// A large town has some hundred thousand stretches, so each is sent as numbers, and each word once.
#[derive(Default)]
struct Words<'a> {
    list: Vec<&'a str>,
    indexes: HashMap<&'a str, i64>,
}

impl<'a> Words<'a> {
    fn pack(&mut self, stretches: &[Stretch<'a>]) -> Vec<i64> {
        let mut numbers = Vec::new();
        for one in stretches {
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

pub fn of_everyone(context: &Context, number: u32) -> Answer<String> {
    let day = context.day(number)?;
    let unchanged = Scenario { changes: Vec::new(), ..context.scenario.clone() };
    let unchanged =
        (unchanged != *context.scenario).then(|| context.with(&unchanged).day(number)).transpose()?;
    let earlier: HashMap<&str, &Person> =
        unchanged.iter().flat_map(|day| &day.people).map(|person| (&*person.id, person)).collect();
    let (mut words, mut people) = (Words::default(), Vec::new());
    for person in &day.people {
        let now = stretches(person, day.begins());
        let before = earlier.get(&*person.id).map(|person| stretches(person, day.begins()));
        let before = before.filter(|before| *before != now).map(|before| words.pack(&before));
        people.push(Lane { id: &person.id, name: person.name(), stretches: words.pack(&now), before });
    }
    let date = context.edition.content.calendar().date(number).to_string();
    let timeline = Timeline { day: number, date, people, words: words.list, refused: &day.dusk.refused };
    Ok(serde_json::to_string(&timeline)?)
}
