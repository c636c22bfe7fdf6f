//! Seeded random play.

mod choices;
mod moves;
mod patches;

use crate::live::{Object, Town};
use crate::protocol::{Line, Op, Query};
use crate::script::Reply;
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
    saved: Option<Vec<u8>>,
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

    fn invent(&mut self) -> Option<Object> {
        let mut choices = Choices::new(&self.town, self.seed, self.rolls, self.saved.as_deref());
        self.rolls += 1;
        let is_allowed =
            |line: &Object| self.left_out.iter().all(|op| line.0.get("op") != Some(&op.as_str().into()));
        let mut urn =
            Vec::from_iter((0..MOVES.len()).flat_map(|index| std::iter::repeat_n(index, MOVES[index].0)));
        while let Some(&index) = choices.one_of(&urn) {
            match MOVES[index].1(&mut choices).filter(is_allowed) {
                Some(line) => return Some(line),
                None => urn.retain(|&other| other != index),
            }
        }
        moves::advance(&mut choices)
    }
}

impl Iterator for RandomPlay {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let Object(mut json) = self.invent()?;
        // It is played as it reads back, since that is what a replay will get.
        let line = Line::new(json.clone()).ok()?;
        let op = line.op(self.town.calendar()).ok()?;
        if let Reply::Refused(_) = Reply::to(&op, &mut self.town) {
            json.push("expect", Json::object([("ok", false.into())]));
        } else if let Op::Query(Query::Save { .. }) = op {
            self.saved = Some(self.town.save());
        }
        Some(json.to_string())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::Content;
    use crate::script::run_line;
    use crate::script::tests::{HAMLET, new_game};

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
        assert_eq!(used, Op::NAMES.iter().map(ToString::to_string).collect());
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
