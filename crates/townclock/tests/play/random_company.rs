//! Gives a random town escorts, meetings, `where` conditions, nearest spots and marked stops.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::generate::{Sample, clock, pick, stretches};

impl Sample {
    /// Each NPC depends only on those before her, so there is no circle.
    pub fn keep_company(&mut self, rng: &mut Rng) {
        let spots = self.spots.clone();
        let call = |method: &str, once: bool| json!({"group": "lamp", "method": method, "once": once});
        for (index, npc) in self.json["npcs"].as_array_mut().unwrap().iter_mut().enumerate() {
            let schedules = npc["schedules"].as_array_mut().unwrap();
            let lists =
                schedules.iter_mut().filter_map(|schedule| schedule.get_mut("blocks")?.as_array_mut());
            for block in lists.flatten() {
                if index >= 3 && rng.bool() {
                    let leader =
                        pick(rng, &[format!("n{}", index - 1), "n1".into(), "box".into(), "key".into()])
                            .clone();
                    *block = escort(rng, block, &leader);
                } else if block["reserve"].is_string() && rng.bool() {
                    block["pick"] = json!("nearest");
                } else if let Some(stop) = block.get_mut("patrol").map(|stops| &mut stops[0]) {
                    stop["activity"] = json!("light");
                    stop["on_arrive"] = json!({"animation": "reach", "call": call("stop", rng.bool())});
                } else if rng.u8(..4) == 0 {
                    block["facing"] = json!({"toward": pick(rng, &["box", "n0", "green/bench"])});
                }
            }
            if index == 2 || index == 4 {
                let at = pick(rng, &["green", "hall", "green/bench", "@home"]);
                let when = json!({"where": {"npc": format!("n{}", index - 1), "at": at}});
                let blocks = [json!({"from": "00:00", "to": "24:00", "at": pick(rng, &spots)})];
                schedules.insert(0, json!({"id": "minds", "source": "work", "when": when, "blocks": blocks}));
            }
        }
        let (from, to) = stretches(rng, 4)[0];
        self.json["meetings"] = json!([{
            "id": "chat", "npcs": &["n1", "n2", "n0"][..rng.usize(2..4)], "at": pick(rng, &spots),
            "from": clock(from), "to": clock(to), "when": pick(rng, &[Value::Null, json!({"chance": 0.7})]),
            "on_meet": {"call": call("meet", rng.bool())}, "on_part": {"call": call("part", rng.bool())},
        }]);
        if rng.bool() {
            let when = json!({"where": {"npc": pick(rng, &["n1", "box"]), "at": "hall"}});
            let beat = json!({"id": "seen", "repeat": true, "when": when, "set": {"c": true}, "call": call("seen", true)});
            self.json["story"].as_array_mut().unwrap().push(beat);
        }
        self.has_company = true;
    }

    /// Takes out what reads where anyone is, and so changes a day with no input.
    pub fn drop_where_conditions(&mut self) {
        for npc in self.json["npcs"].as_array_mut().unwrap() {
            npc["schedules"].as_array_mut().unwrap().retain(|schedule| schedule["id"] != "minds");
        }
    }

    pub fn company_input(&self, rng: &mut Rng, npc: &str, leaps: bool) -> Value {
        let other = *pick(rng, &["n0", "n1", "n4", "box", "key"]);
        match rng.u8(..if leaps { 5 } else { 3 }) {
            0 => json!({"op": "face", "npc": npc, "toward": other}),
            1..3 => json!({"op": "override", "npc": npc, "source": "quest", "at": {"with": other}}),
            _ => json!({"op": "place", "id": "box", "at": pick(rng, &self.spots)}),
        }
    }
}

/// The block, changed so that it follows a leader.
fn escort(rng: &mut Rng, block: &Value, leader: &str) -> Value {
    let mut block = block.clone();
    let goes_elsewhere = ["reserve", "else", "wander", "patrol"];
    block
        .as_object_mut()
        .unwrap()
        .retain(|key, value| !goes_elsewhere.contains(&&**key) && *value != "arrive");
    block["at"] = json!({"with": leader, "distance": pick(rng, &[1.0, 1.0, 0.5, 2.5])});
    block
}
