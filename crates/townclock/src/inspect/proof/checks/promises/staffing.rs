//! Promises that somebody is at a place.
//!
//! A place can be left empty only as its hours begin or somebody leaves. At each such time, the cases in which it is
//! empty are the intersection of those in which each group has nobody there. So the work grows with the number of
//! staff, and not with their combinations.

use std::collections::BTreeSet;
use std::ops::Range;

use super::breaches::{Breach, Verdict};
use super::groups::{Group, Groups};
use super::hours::{OwedDay, Period};
use super::margins::Bound;
use super::pools::narrow_to_common_hours;
use super::stays::Stay;
use crate::content::{Area, Block, Location, Promise, Source};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::logic::ConditionScope;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::counterexamples::trace::Counterexample;
use crate::inspect::proof::simulate::outcome::Time;
use crate::state::EntityIx;
use crate::text::{Code, Finding, Name};

/// The most sets of cases that are searched for one time, when no play-through leads to the first.
const MOST_SEARCHES: usize = 64;

/// A promise with `staffed`.
struct Post<'p> {
    promise: &'p Promise,
    area: &'p Area,
    activity: Option<&'p Name>,
}

/// When one group has somebody at the post, in one period.
struct Rota {
    days: Vec<(OwedDay, Vec<Shift>)>,
}

struct Shift {
    npc: EntityIx,
    during: Range<Time>,
    /// The cases in which she is one of the promise's `who`.
    counts: Set,
}

impl Post<'_> {
    fn is_work(&self, stay: &Stay) -> bool {
        let is_at_work = || {
            stay.activity.as_deref() == Some("work")
                || stay.block.as_ref().is_some_and(|block| block.source == Source::Work)
        };
        match self.activity {
            Some(activity) => stay.has_arrived && stay.activity.as_ref() == Some(activity),
            None => self.promise.who.is_some() || stay.has_arrived && is_at_work(),
        }
    }
}

impl Prover<'_> {
    /// Returns whether it could be decided.
    pub(super) fn prove_staffing(
        &mut self,
        promise: &Promise,
        area: &Area,
        activity: Option<&Name>,
        npcs: &[EntityIx],
        groups: &mut Groups,
    ) -> bool {
        let post = Post { promise, area, activity };
        let mut staff = Vec::from_iter(npcs.iter().copied().filter(|&npc| self.may_staff(&post, npc)));
        // With no staff it is broken on any day, and anyone's graph gives an example.
        staff.extend(self.logic.entities.npcs().take(usize::from(staff.is_empty())));
        if staff.is_empty() {
            self.report_no_npcs(&post);
            return true;
        } else if self.is_surely_staffed(&post, &staff, groups) {
            return true;
        }
        let companies = self.companies(&staff, groups);
        let mut all = Vec::from_iter(companies.iter().map(|company| self.group(company, groups)));
        self.logic.sets.grant(self.budget.saturating_mul(all.len() as u64));
        let mut is_decided = all.iter().all(|group| group.graph.is_complete);
        'periods: for period in self.periods(promise) {
            let rotas = self.rotas(&post, &mut all, &period);
            let vacancies = self.vacancies(&rotas, &period);
            for &(time, set) in &vacancies {
                match self.search_vacancy(&all, &rotas, time, set) {
                    Verdict::Broken(counterexample) => {
                        let breach =
                            self.vacancy(&post, &rotas, &vacancies, time..period.during.end, &counterexample);
                        self.report_breach(promise, breach, &counterexample);
                        break 'periods;
                    }
                    verdict => is_decided &= matches!(verdict, Verdict::Kept),
                }
            }
        }
        all.into_iter().for_each(|group| groups.keep(group));
        is_decided && !self.logic.sets.is_spent()
    }

    /// Whether any block of hers may have her there. It spares the proof everyone else's days.
    fn may_staff(&self, post: &Post, npc: EntityIx) -> bool {
        let entity = &self.logic.entities[npc];
        let may_work = |block: &Block| {
            let mut places = block.locations().filter_map(|at| entity.place(at));
            block.escort().is_some()
                || block.is_left_out()
                || match post.area {
                    // A patrol may pass through.
                    Area::World(world) => {
                        !block.stops().is_empty() || places.any(|place| place.at.site.world == *world)
                    }
                    Area::Location(at) => entity.place(at).is_some_and(|post| {
                        places.any(|place| place.sites().any(|site| post.sites().any(|other| other == site)))
                    }),
                }
        };
        let counts_anywhere = post.promise.who.is_some() && post.activity.is_none();
        counts_anywhere || self.blocks_of(npc).into_iter().any(may_work)
    }

    /// Whether the staff have rivals for seats, and keep the promise whatever those do.
    fn is_surely_staffed(&mut self, post: &Post, staff: &[EntityIx], groups: &mut Groups) -> bool {
        if staff.iter().all(|&npc| self.contests(npc, groups).is_empty()) {
            return false;
        }
        let seats =
            if let Area::Location(Location::Place(place)) = post.area { Some(&**place) } else { None };
        let mut bounds = [Bound::Sure].into_iter().chain(seats.map(Bound::SureIfSeated));
        bounds.any(|bound| self.is_staffed_within(post, staff, bound, groups))
    }

    fn is_staffed_within(
        &mut self,
        post: &Post,
        staff: &[EntityIx],
        bound: Bound,
        groups: &mut Groups,
    ) -> bool {
        // Leaving somebody out can only make it fail.
        let mut all = Vec::from_iter(staff.iter().filter_map(|&npc| self.bounding_group(npc, bound, groups)));
        all.retain(|group| group.graph.is_complete);
        if let (Bound::SureIfSeated(place), Some(rivalries)) = (bound, &groups.rivalries) {
            let always_counts = |npc: &EntityIx| {
                let scope =
                    ConditionScope { who: Some(*npc), has_own_luck: true, ..ConditionScope::default() };
                post.promise.who.as_ref().is_none_or(|who| self.logic.holds(who, scope) == Set::ALL)
            };
            let sure = BTreeSet::from_iter(staff.iter().copied().filter(always_counts));
            let counts = |npc, stay: &Stay| {
                sure.contains(&npc) && stay.place.as_deref() == Some(place) && post.is_work(stay)
            };
            narrow_to_common_hours(&mut all, rivalries, place, counts);
        }
        self.logic.sets.grant(self.budget.saturating_mul(all.len() as u64));
        let periods = self.periods(post.promise);
        let is_staffed = |period: &Period| {
            let rotas = self.rotas(post, &mut all, period);
            !rotas.is_empty() && self.vacancies(&rotas, period).is_empty() && !self.logic.sets.is_spent()
        };
        periods.iter().all(is_staffed)
    }

    /// Only the first rota is narrowed to the days on which the promise is owed, since all have the same day.
    fn rotas(&mut self, post: &Post, groups: &mut [Group], period: &Period) -> Vec<Rota> {
        let rota = |(index, group): (usize, &mut Group)| {
            let days = if index == 0 {
                self.owed_days(group, post.promise, None, period)
            } else {
                group.days(period)
            };
            let counts = Vec::from_iter(
                group.members.iter().map(|one| self.holds_in(&post.promise.who, Some(one.npc), period)),
            );
            let shifts = |day: &OwedDay| {
                let members = group
                    .members
                    .iter()
                    .zip(&counts)
                    .enumerate()
                    .filter(|(_, (_, counts))| !counts.is_empty());
                let shifts = members.flat_map(|(index, (member, &counts))| {
                    let entity = &self.logic.entities[member.npc];
                    let stays = group.stays(day.original, index).iter();
                    let stays = stays.filter(|stay| {
                        stay.is_in(post.area, entity) && post.is_work(stay) || stay.is_unknown()
                    });
                    stays.map(move |stay| Shift { npc: member.npc, during: stay.during.clone(), counts })
                });
                shifts.collect()
            };
            Rota { days: days.iter().map(|day| (*day, shifts(day))).collect() }
        };
        groups.iter_mut().enumerate().map(rota).collect()
    }

    /// Returns each time at which the post may be left empty, with the cases in which it may.
    fn vacancies(&mut self, rotas: &[Rota], period: &Period) -> Vec<(Time, Set)> {
        let shifts = rotas.iter().flat_map(|rota| &rota.days).flat_map(|(_, shifts)| shifts);
        let ends = shifts.map(|shift| shift.during.end).filter(|end| period.during.contains(end));
        let vacancy = |time: Time| {
            let set = rotas.iter().fold(Set::ALL, |all, rota| {
                let away = if all.is_empty() { Vec::new() } else { self.days_away(rota, time) };
                let away = self.cases_of(&away);
                self.logic.sets.and(all, away)
            });
            (!set.is_empty()).then_some((time, set))
        };
        BTreeSet::from_iter(ends.chain([period.during.start])).into_iter().filter_map(vacancy).collect()
    }

    /// Returns the days on which a group has nobody there at a time, each narrowed to the cases in which it has not.
    fn days_away(&mut self, rota: &Rota, time: Time) -> Vec<OwedDay> {
        let away = rota.days.iter().map(|(day, shifts)| {
            let present = shifts.iter().filter(|shift| shift.during.contains(&time));
            OwedDay {
                set: present.fold(day.set, |set, shift| self.logic.sets.minus(set, shift.counts)),
                ..*day
            }
        });
        away.filter(|day| !day.set.is_empty()).collect()
    }

    /// Looks for a play-through in which all are away at a time. In each case that it tries, it follows only the groups
    /// for which that depends on the dice or the days before.
    fn search_vacancy(&mut self, groups: &[Group], rotas: &[Rota], time: Time, mut untried: Set) -> Verdict {
        let mut is_decided = true;
        for _ in 0..MOST_SEARCHES {
            let Some((values, day_class)) = self.logic.sets.plainest_case(untried) else { break };
            let (mut region, mut parts) = (untried, Vec::new());
            for (index, (group, rota)) in groups.iter().zip(rotas).enumerate() {
                let mut present = Set::NONE;
                for (day, shifts) in &rota.days {
                    for shift in shifts.iter().filter(|shift| shift.during.contains(&time)) {
                        let counts = self.logic.sets.has_case(shift.counts, (&values, day_class));
                        let sets = &mut self.logic.sets;
                        region = if counts {
                            sets.and(region, shift.counts)
                        } else {
                            sets.minus(region, shift.counts)
                        };
                        present = sets.or(present, if counts { day.set } else { Set::NONE });
                    }
                }
                if index == 0 || self.logic.sets.has_case(present, (&values, day_class)) {
                    parts.push((group, self.days_away(rota, time)));
                } else {
                    region = self.logic.sets.minus(region, present);
                }
            }
            for (_, days) in &mut parts {
                days.retain(|day| !self.logic.sets.and(day.set, region).is_empty());
            }
            match self
                .search_breach(&Vec::from_iter(parts.iter().map(|(group, days)| (*group, &days[..]))), region)
            {
                broken @ Verdict::Broken(_) => return broken,
                verdict => is_decided &= matches!(verdict, Verdict::Kept),
            }
            untried = self.logic.sets.minus(untried, region);
        }
        if is_decided && untried.is_empty() { Verdict::Kept } else { Verdict::Undecided }
    }

    /// Describes the vacancy that begins with `rest` of a period.
    fn vacancy(
        &mut self,
        post: &Post,
        rotas: &[Rota],
        vacancies: &[(Time, Set)],
        rest: Range<Time>,
        counterexample: &Counterexample,
    ) -> Breach {
        let case = (&counterexample.today().0, self.logic.sets.timeline.class_of(counterexample.day()));
        let days = || rotas.iter().flat_map(|rota| &rota.days);
        let of_that_day =
            days().filter(|(day, _)| self.logic.sets.has_case(day.set, case)).flat_map(|(_, shifts)| shifts);
        let of_that_day =
            Vec::from_iter(of_that_day.filter(|shift| self.logic.sets.has_case(shift.counts, case)));
        let next = of_that_day
            .iter()
            .filter(|shift| shift.during.start > rest.start && shift.during.start < rest.end);
        let next = next.min_by_key(|shift| shift.during.start);
        let last = of_that_day.iter().find(|shift| shift.during.end == rest.start);
        let mut shifts = days().flat_map(|(_, shifts)| shifts);
        let usual = shifts.clone().find(|shift| shift.during.contains(&rest.start)).or_else(|| shifts.next());
        let remedy = "give somebody that time, or narrow the promise";
        let (npc, help) = match (last, next, usual) {
            (Some(last), ..) => (Some(last.npc), format!("{} leaves then; {remedy}", self.name(last.npc))),
            (_, Some(next), _) => {
                let name = self.name(next.npc);
                (
                    Some(next.npc),
                    format!(r#"{name} comes only later; give the block "timing": "arrive", {remedy}"#),
                )
            }
            (.., Some(usual)) => {
                (Some(usual.npc), format!("{} is there only at other times; {remedy}", self.name(usual.npc)))
            }
            _ => (None, self.unstaffed_help(post)),
        };
        Breach {
            what: self.vacancy_words(post),
            during: rest.start..next.map_or(rest.end, |next| next.during.start),
            help,
            npc,
            block: None,
            scope: self.logic.sets.union(vacancies.iter().map(|(_, set)| *set)),
            alike: vacancies.iter().find(|(time, _)| *time == rest.start).map_or(Set::NONE, |(_, set)| *set),
        }
    }

    fn vacancy_words(&self, post: &Post) -> String {
        let place = match post.area {
            Area::Location(Location::Place(place)) => &place.label,
            Area::World(world) => &self.content.world(*world).id,
            Area::Location(_) => "",
        };
        format!("nobody staffs {place}")
    }

    fn unstaffed_help(&mut self, post: &Post) -> String {
        match (self.missing_tag(&post.promise.who), post.activity, &post.promise.who) {
            (Some(help), ..) => help,
            (_, Some(activity), _) => format!("nobody ever has the activity `{activity}` there"),
            (.., Some(_)) => "none of its `who` is ever there".into(),
            _ => "only a block of a work schedule or with the activity `work` counts, unless the promise has `who` or `activity`".into(),
        }
    }

    fn report_no_npcs(&mut self, post: &Post) {
        let Some(period) = self.periods(post.promise).into_iter().next() else { return };
        let set = self.holds_in(&post.promise.when, None, &period);
        let message = format!("promise `{}` is broken: {}", post.promise.id, self.vacancy_words(post));
        let finding = Finding::new(Code::BrokenPromise, post.promise.span, message)
            .at_time(self.clock(period.during.start));
        self.causes.add(finding.help("the town has no NPCs".to_owned()), self.plainest_example(set));
    }
}
