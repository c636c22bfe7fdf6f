//! Seeded random play.

mod choices;
mod moves;

use crate::live::Town;
use crate::text::Json;
use choices::Choices;
use moves::MOVES;

/// An endless script of random play, over a town's own NPCs, places, facts and entities.
///
/// It uses every op that changes a town, and no file. It plays each line on a copy of the town, so most
/// lines make sense where they stand, and the rest carry `"expect": {"ok": false}`. The same town and
/// seed give the same lines, within one version of this library.
///
/// ```
/// # use townclock::{Content, Town, script, tools};
/// # let content = Content::from_json(r#"{"format": 1, "worlds": [{"id": "inn", "places": ["bar"]}],
/// #   "npcs": [{"id": "mira", "schedules": [{"id": "usual", "blocks": [{"from": "06:00", "at": "inn/bar"}]}]}]}"#)?;
/// let mut town = Town::new(content)?;
/// for line in tools::RandomPlay::new(&town, 7).take(100) {
///     assert_eq!(script::run_line(&mut town, &line).unwrap().failure, None);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RandomPlay {
    town: Town,
    seed: u64,
    rolls: u64,
    /// The data of the latest `save`, for a `load` to go back to.
    saved: Option<Json>,
    left_out: Vec<String>,
}

impl RandomPlay {
    /// Plays on from the town's present state. The town itself is not changed.
    pub fn new(town: &Town, seed: u64) -> Self {
        Self { town: town.clone(), seed, rolls: 0, saved: None, left_out: Vec::new() }
    }

    /// Leaves out some ops, such as `load`, which takes the clock back. Where no other op is possible,
    /// the line is still an `advance`.
    pub fn without(mut self, ops: &[&str]) -> Self {
        self.left_out.extend(ops.iter().map(|&op| op.into()));
        self
    }

    fn invent(&mut self) -> Json {
        let mut choices = Choices::new(&self.town, self.seed, self.rolls, self.saved.as_ref());
        self.rolls += 1;
        let allowed = MOVES.iter().filter(|(op, ..)| !self.left_out.iter().any(|name| name == op));
        let mut urn: Vec<_> = allowed.flat_map(|entry| std::iter::repeat_n(entry, entry.1)).collect();
        let (op, fields) = loop {
            let Some(&(op, _, make)) = choices.one_of(urn.iter().copied()) else {
                break ("advance", moves::go_on(&mut choices));
            };
            match make(&mut choices) {
                Some(fields) => break (op, fields),
                None => urn.retain(|(other, ..)| *other != op),
            }
        };
        Json::object([("op", op.into())].into_iter().chain(fields).filter(|(_, value)| !value.is_null()))
    }
}

impl Iterator for RandomPlay {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let mut line = self.invent();
        let (mut answer, _) = crate::script::answer(&mut self.town, Ok(line.clone()));
        self.saved = answer.remove("data").or(self.saved.take());
        if answer.get("error").is_some() {
            line.push("expect", Json::object([("ok", false.into())]));
        }
        Some(line.to_string())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::Content;
    use crate::script::tests::{HAMLET, new_game};
    use crate::script::{ops, run_line};

    fn op_of(line: &str) -> String {
        Json::parse(line).unwrap().get("op").unwrap().as_str().unwrap().into()
    }

    #[test]
    fn every_op_is_used_and_accepted_and_few_lines_are_refused() {
        let mut town = new_game(HAMLET);
        let lines: Vec<String> = RandomPlay::new(&town, 1).take(1_500).collect();
        for line in &lines {
            assert_eq!(run_line(&mut town, line).unwrap().failure, None, "{line}");
        }
        let accepted: Vec<_> = lines.iter().filter(|line| !line.contains("expect")).collect();
        let used: BTreeSet<String> = accepted.iter().map(|line| op_of(line)).collect();
        assert_eq!(used, ops::names().map(String::from).collect());
        assert!((1_200..1_500).contains(&accepted.len()), "{} lines were accepted", accepted.len());
    }

    #[test]
    fn the_seed_alone_decides_the_script() {
        let script = |seed| RandomPlay::new(&new_game(HAMLET), seed).take(50).collect::<Vec<_>>();
        assert_eq!(script(1), script(1));
        assert_ne!(script(1), script(2));
    }

    #[test]
    fn ops_can_be_left_out_and_an_empty_town_can_be_played() {
        let town = Town::new(Content::from_json(r#"{"format": 1}"#).unwrap()).unwrap();
        let play = RandomPlay::new(&town, 1).without(&["jump"]);
        let used: BTreeSet<String> = play.take(200).map(|line| op_of(&line)).collect();
        assert!(used.contains("advance") && !used.contains("jump"), "{used:?}");
    }
}
