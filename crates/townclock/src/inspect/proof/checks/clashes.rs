//! Two schedules that hold at once: events that want the same minutes, and a job that hides another.

use std::ops::Range;

use crate::content::{Block, Schedule, Source};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::intersection::LazyIntersection;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::counterexamples::trace::Participant;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::explore::selections::ScheduleCases;
use crate::inspect::proof::simulate::outcome::Time;
use crate::inspect::scenario::RelativeDay::{self, Today, Yesterday};
use crate::text::{Code, Finding};
use crate::time::{DAY_MINUTES, MINUTE};

impl Prover<'_> {
    /// Reports two events that want the same minutes. `pair` indexes her schedules, the earlier first.
    pub fn report_clash(&mut self, graph: &DayGraph, pair: [usize; 2]) {
        let [winner, loser] = pair.map(|index| &graph.selections.candidates[index]);
        let (first, second) = (&winner.schedule, &loser.schedule);
        // A night runs into the next morning. An event that is not partial simply takes over from it.
        let nights =
            [[Yesterday, Today], [Today, Yesterday]].into_iter().filter(|_| first.partial || second.partial);
        for days in [[Today; 2]]
            .into_iter()
            .chain(nights)
            .filter(|_| !winner.wins.is_empty() && !loser.holds.is_empty())
        {
            let Some(shared) = first_shared([first, second], days) else { continue };
            let [wins, holds] =
                [(0, winner.wins), (1, loser.holds)].map(|(which, today)| match days[which] {
                    Today => today,
                    day => self.holding(graph.npc, day)[pair[which]],
                });
            let [from, to] = [shared.start, shared.end].map(|minute| self.clock(Time::from(minute) * MINUTE));
            let lost = if first.partial || days != [Today; 2] {
                format!(" from {from} to {to}")
            } else {
                String::new()
            };
            let message = format!(
                "{} misses event `{}`{lost}, since event `{}` comes first",
                self.name(graph.npc),
                second.id,
                first.id
            );
            let help = "the event listed first wins a minute that both cover; move one, or narrow a `when` or a `who`";
            let both = self.logic.sets.and(wins, holds);
            self.report_pair(
                graph,
                [winner, loser],
                both,
                Finding::new(Code::EventClash, second.span, message).help(help.to_owned()).at_time(from),
            );
        }
    }

    /// Reports each job that hides this schedule though she could do both. Returns whether there was any.
    pub fn report_dropped(&mut self, graph: &DayGraph, index: usize) -> bool {
        let (candidates, mut is_dropped) = (&graph.selections.candidates, false);
        // A job with no blocks is a day off, and is there to hide others.
        let is_job =
            |one: &ScheduleCases| one.schedule.source == Source::Work && !one.schedule.blocks.is_empty();
        let loser = &candidates[index];
        for winner in candidates[..index]
            .iter()
            .filter(|winner| is_job(loser) && is_job(winner) && !winner.schedule.partial)
        {
            let (first, second) = (&winner.schedule, &loser.schedule);
            let both = self.logic.sets.and(winner.wins, loser.holds);
            if both.is_empty() || first_shared([first, second], [Today; 2]).is_some() {
                continue;
            }
            let message = format!(
                "{}'s work schedule `{}` is dropped, since `{}` comes first, though the two share no minute",
                self.name(graph.npc),
                second.id,
                first.id
            );
            let help = format!(
                r#"for both to apply, give `{}` "partial": true; if it is meant to replace the other, give it "allow": "dropped-schedule""#,
                first.id
            );
            is_dropped |= self.report_pair(
                graph,
                [winner, loser],
                both,
                Finding::new(Code::DroppedSchedule, second.span, message)
                    .help(help)
                    .at_time(self.start_of(second)),
            );
        }
        is_dropped
    }

    /// Reports the finding if she can reach a case of `both` and neither schedule allows it. Returns whether that is
    /// so.
    fn report_pair(
        &mut self,
        graph: &DayGraph,
        pair: [&ScheduleCases; 2],
        both: Set,
        finding: Finding,
    ) -> bool {
        if both.is_empty()
            || pair.iter().any(|one| self.is_allowed(finding.code, one.schedule.span, graph.npc, None))
        {
            return false;
        }
        let reachable =
            LazyIntersection::union(&mut self.logic.sets, graph.days.iter().map(|day| day.occurs));
        let (both, key) = (
            self.logic.sets.and(both, reachable),
            (finding.code, finding.span, Some(pair[0].schedule.id.clone())),
        );
        if both.is_empty() {
            return false;
        }
        let (id, block) = (self.logic.entities[graph.npc].id(), Some(pair[1].schedule.id.to_string()));
        self.causes.affect(&key, id, block.clone());
        if self.causes.is_worst(&key, id, 0) {
            let finding = Finding { block, ..finding };
            let counterexample = self.simplest_counterexample(
                &[Participant { graph, days: (0..graph.days.len()).collect() }],
                both,
            );
            let (finding, example) = self.with_case(finding, graph.npc, both, counterexample.as_ref());
            self.causes.tell(key, finding, example, 0);
        }
        true
    }
}

/// Returns the first run of minutes that both schedules cover, when each applies on its day in `days`.
fn first_shared(schedules: [&Schedule; 2], days: [RelativeDay; 2]) -> Option<Range<i32>> {
    let [one, other] = [0, 1].map(|which| {
        let start = move |block: &Block| block.start as i32 + days[which] as i32 * DAY_MINUTES as i32;
        schedules[which].blocks.iter().map(move |block| start(block)..start(block) + block.minutes as i32)
    });
    let shared = one.flat_map(|a| other.clone().map(move |b| a.start.max(b.start)..a.end.min(b.end)));
    shared.filter(|minutes| !minutes.is_empty()).min_by_key(|minutes| minutes.start)
}
