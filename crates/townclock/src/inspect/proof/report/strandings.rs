//! The message for a change in mid-day that strands an NPC.

use super::words::block_label;
use crate::content::BeatId;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::changes::{ChangeCause, MidDayChange};
use crate::inspect::proof::cases::locks::Gate;
use crate::inspect::proof::cases::logic::VarMeaning;
use crate::inspect::proof::checks::stranding::Stranding;
use crate::inspect::proof::counterexamples::trace::Participant;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::simulate::outcome::Time;
use crate::space::RouteScope;
use crate::state::{BlockInstance, EntityIx, VariableRef};
use crate::text::{Code, Example, Finding, Json, Span};
use crate::time::MINUTE;

impl Prover<'_> {
    /// It may be allowed on the beat, or on the block that has sent her there.
    pub fn is_stranding_allowed(
        &self,
        npc: EntityIx,
        change: &MidDayChange,
        instance: Option<&BlockInstance>,
    ) -> bool {
        let spans = [self.beat_span(change.cause).unwrap_or_default(), self.block_span(npc, instance)];
        spans.into_iter().any(|span| self.is_allowed(Code::Stranded, span, npc, instance))
    }

    pub fn tell_stranding(&mut self, graph: &DayGraph, change: &MidDayChange, found: &Stranding) {
        let (npc, subject) = (graph.npc, self.change_words(change));
        let beat_span = self.beat_span(change.cause);
        let key = (
            Code::Stranded,
            beat_span.unwrap_or_default(),
            beat_span.is_none().then(|| subject.as_str().into()),
        );
        let id = self.logic.entities[npc].id().clone();
        if !self.causes.is_worst(&key, &id, 0) {
            return;
        }
        let time = Time::from(found.minute) * MINUTE;
        let when = match change.minutes.start() == change.minutes.end() {
            true => format!("at {}", self.clock(time)),
            false => "in mid-day".into(),
        };
        let message = format!(
            "{subject} can {} {when}, and leave {} at {} with no way to {}",
            self.effect_words(npc, found),
            self.name(npc),
            self.content.label(&found.from),
            found.to.label
        );
        let help = match beat_span {
            Some(_) => {
                r#"add another way back, have it happen when nobody is there, or put `"allow": "stranded"` on the beat"#
            }
            None => {
                r#"add another way back or, if the game never does that while anyone is there, put `"allow": "stranded"` on the schedule or the NPC"#
            }
        };
        let span = beat_span.unwrap_or_else(|| self.block_span(npc, found.instance.as_ref()));
        let finding = Finding::new(key.0, span, message).help(help.to_owned()).at_time(self.clock(time));
        let finding = Finding { npc: Some(id), block: found.instance.as_ref().map(block_label), ..finding };
        let example = self.with_own_budget(|prover| prover.stranding_example(graph, change, found));
        self.causes.tell(key, finding, example, 0);
    }

    fn beat_span(&self, cause: ChangeCause) -> Option<Span> {
        let (ChangeCause::Firing(beat) | ChangeCause::End(beat)) = cause else { return None };
        Some(self.content.story[beat.0 as usize].span)
    }

    fn block_span(&self, npc: EntityIx, instance: Option<&BlockInstance>) -> Span {
        instance.map_or(self.logic.entities[npc].def.span, |instance| instance.block().span)
    }

    fn change_words(&self, change: &MidDayChange) -> String {
        let beat = |id: BeatId| format!("beat `{}`", self.content.story[id.0 as usize].id);
        match change.cause {
            ChangeCause::Firing(id) => beat(id),
            ChangeCause::End(id) => format!("the end of {}", beat(id)),
            ChangeCause::Game(var, value) => {
                let name = match *self.logic.meaning(var) {
                    VarMeaning::Variable(var_ref @ VariableRef::Field(ix, _)) => {
                        format!("{}'s {}", self.name(ix), self.logic.variable(var_ref).name)
                    }
                    VarMeaning::Variable(var_ref) => self.logic.variable(var_ref).name.to_string(),
                    _ => String::new(),
                };
                format!("setting {name} to {}", self.logic.choices(var)[value as usize])
            }
        }
    }

    /// What the change shuts on her way or, if nothing, that it changes her schedule.
    fn effect_words(&mut self, npc: EntityIx, found: &Stranding) -> String {
        let [before, after] =
            [&found.before, &found.after].map(|values| self.closed_locks(npc, values, found.day_class));
        let routing = Gate::routing(self.content, before.iter().map(|lock| lock.gate));
        let (mut on_her_way, mut doors, mut walls) = (Vec::new(), Vec::new(), Vec::new());
        self.simulator.note_gates(
            [&found.from, &found.to.at],
            &routing,
            RouteScope::Anywhere,
            &mut on_her_way,
        );
        let shuts =
            |gate: &Gate| after.iter().any(|lock| lock.gate.whole_door() == *gate && !before.contains(lock));
        for gate in on_her_way.into_iter().filter(shuts) {
            match gate {
                Gate::Door(portal) => doors.push(portal),
                Gate::Wall(wall) => walls.push(wall),
                Gate::Hours(_) => {}
            }
        }
        let shuts = (!doors.is_empty()).then(|| format!("shut {}", self.portal_words(&doors)));
        let raises = (!walls.is_empty()).then(|| format!("raise {}", self.wall_words(&walls)));
        let effects = Vec::from_iter(shuts.into_iter().chain(raises));
        if effects.is_empty() { "change a schedule".into() } else { effects.join(" and ") }
    }

    fn stranding_example(
        &mut self,
        graph: &DayGraph,
        change: &MidDayChange,
        found: &Stranding,
    ) -> Option<Example> {
        let case = self.logic.just(&found.before, found.day_class);
        let within = self.logic.cases_at_dawn(change, case);
        let mut counterexample =
            self.simplest_counterexample(&[Participant { graph, days: vec![found.edge] }], within)?;
        counterexample.days.last_mut()?.0.clone_from(&found.before);
        let mut example = self.example(&counterexample);
        let values =
            self.setup_json(counterexample.day(), &found.after, None, !self.content.story.is_empty());
        let mut later =
            Json::object([("time", self.clock(Time::from(found.minute) * MINUTE).as_str().into())]);
        for key in ["facts", "fields", "story"] {
            values.get(key).into_iter().for_each(|table| later.push(key, table.clone()));
        }
        example.json.push("later", later);
        Some(example)
    }
}
