//! Keeps track of who has claims where, so that a change settles only the venues that it touches.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::claim::SpotGrants;
use super::venues::{Venue, Venues};
use super::{Ledger, VenueClaim};
use crate::content::{Content, Place};
use crate::plan::{Claim, Context, Plans, Request, SpotGrant, Start, Step};
use crate::state::EntityIx;
use crate::time::Moment;

#[derive(Clone, Debug)]
pub(in crate::plan) struct Seating {
    venues: Arc<Venues>,
    /// The NPCs who have a claim at each venue, as first choice or as `else`, in order of row.
    claimants: Arc<FxHashMap<Venue, Arc<Vec<EntityIx>>>>,
    /// Venues whose claims have changed since they were settled.
    unsettled: BTreeSet<Venue>,
    /// Whether any claim has been for the nearest spot, since all were last unlisted.
    pub goes_by_routes: bool,
}

/// One who has a claim at a venue, with all her claims and the step that she is in.
struct Claimant<'a> {
    npc: EntityIx,
    id: &'a str,
    claims: Cow<'a, [Claim]>,
    current: Cow<'a, Step>,
    is_promised: bool,
}

impl Seating {
    pub fn new(content: &Content) -> Self {
        Self {
            venues: Arc::new(Venues::new(content)),
            claimants: Arc::default(),
            unsettled: BTreeSet::new(),
            goes_by_routes: false,
        }
    }

    /// The venues that have claimants must keep their names.
    pub fn find_venues(&mut self, content: &Content) {
        self.venues = Arc::new(Venues::new(content));
    }

    pub fn venue_of(&self, place: &Place) -> Venue {
        self.venues.of(place)
    }

    pub fn is_settled(&self) -> bool {
        self.unsettled.is_empty()
    }

    pub fn has_claimants(&self) -> bool {
        !self.claimants.is_empty()
    }

    pub fn list(&mut self, npc: EntityIx, claims: &[Claim]) {
        self.goes_by_routes |= picks_nearest(claims);
        for venue in venues_of(&self.venues, claims) {
            let npcs = Arc::make_mut(&mut self.claimants).entry(venue).or_default();
            // Mostly they come in order of row.
            let place = if npcs.last() < Some(&npc) { Err(npcs.len()) } else { npcs.binary_search(&npc) };
            if let Err(index) = place {
                Arc::make_mut(npcs).insert(index, npc);
            }
        }
    }

    pub fn unlist(&mut self, npc: EntityIx, claims: &[Claim]) {
        for venue in venues_of(&self.venues, claims) {
            let claimants = Arc::make_mut(&mut self.claimants);
            let Some(npcs) = claimants.get_mut(&venue).map(Arc::make_mut) else { continue };
            npcs.retain(|&other| other != npc);
            if npcs.is_empty() {
                claimants.remove(&venue);
            }
        }
    }

    pub fn unlist_all(&mut self) {
        (self.claimants, self.goes_by_routes) = Default::default();
    }

    pub fn unsettle_all(&mut self) {
        self.unsettled.extend(self.claimants.keys().cloned());
    }

    pub fn unsettle(&mut self, claims: &[Claim]) {
        self.unsettled.extend(venues_of(&self.venues, claims));
    }

    /// Gives her new claims. Those that ask what an old one asked keep what it was granted.
    pub fn replace_claims(&mut self, npc: EntityIx, mut old: Vec<Claim>, new: &mut [Claim], now: Moment) {
        if venues_of(&self.venues, &old).ne(venues_of(&self.venues, new)) {
            self.unlist(npc, &old);
            self.list(npc, new);
        }
        self.goes_by_routes |= picks_nearest(new);
        old.retain(|claim| claim.to > now);
        for claim in new {
            match old.iter().position(|before| before.asks_the_same(claim, now)) {
                Some(index) => *claim = old.swap_remove(index),
                None => self.unsettle(std::slice::from_ref(claim)),
            }
        }
        self.unsettle(&old);
    }
}

impl Plans {
    /// Settles one venue whose claims have changed. Returns those whose spots changed.
    ///
    /// Losing a first choice unsettles the `else`, but an `else` unsettles nothing, so all are settled in the end.
    pub(in crate::plan) fn settle_a_venue(&mut self, context: Context, start: Start) -> Vec<EntityIx> {
        let (now, mut reseated) = (context.state.now, Vec::new());
        let Some(venue) = self.seating.unsettled.pop_first() else { return reseated };
        let claimants = self.claimants(context, &venue, start);
        let first_choices = self.entries(&claimants, &venue, now, |claim| Some(&claim.first_choice));
        let is_here = |request: &Request| self.seating.venues.of(&request.place) == venue;
        let falls_back_here = |claim: &Claim| claim.to > now && claim.fallback.as_ref().is_some_and(is_here);
        let has_fallbacks = claimants.iter().any(|claimant| claimant.claims.iter().any(falls_back_here));
        let granted = Ledger::new(now).serve_first_choices(&first_choices);
        let is_news = |(entry, holdings): &(&VenueClaim, SpotGrants)| {
            let to_come = entry.claim.holdings.iter().filter(|held| held.to > now);
            to_come.map(|held| SpotGrant { from: held.from.max(now), ..*held }).ne(holdings.iter().copied())
        };
        let news = first_choices.iter().zip(granted).filter(is_news);
        for (npc, index, holdings) in
            Vec::from_iter(news.map(|(entry, holdings)| (entry.npc, entry.index, holdings)))
        {
            let claim = &mut self[npc].claims[index];
            claim.holdings = holdings;
            let fallback = claim.fallback.as_ref().map(|request| request.place.clone());
            let fallback = fallback.map(|place| self.seating.venues.of(&place));
            self.seating.unsettled.extend(fallback.filter(|other| *other != venue));
            reseated.push(npc);
        }
        if has_fallbacks {
            self.settle_fallbacks(context, &venue, start, &mut reseated);
        }
        reseated
    }

    fn settle_fallbacks(
        &mut self,
        context: Context,
        venue: &Venue,
        start: Start,
        reseated: &mut Vec<EntityIx>,
    ) {
        let (now, claimants) = (context.state.now, self.claimants(context, venue, start));
        let entries = self.entries(&claimants, venue, now, |claim| claim.fallback.as_ref());
        let first_choices = self.entries(&claimants, venue, now, |claim| Some(&claim.first_choice));
        let granted = Ledger::new(now).serve_fallbacks(&first_choices, &entries);
        let news = entries.iter().zip(granted).filter(|(entry, spare)| entry.claim.spare != *spare);
        for (npc, index, spare) in Vec::from_iter(news.map(|(entry, spare)| (entry.npc, entry.index, spare)))
        {
            self[npc].claims[index].spare = spare;
            reseated.push(npc);
        }
    }

    fn claimants<'a>(&'a self, context: Context<'a>, venue: &Venue, start: Start) -> Vec<Claimant<'a>> {
        let (now, played) = (context.state.now, start.played_until(context.state.now));
        let is_promised = played >= Moment::start_of_day(now.day());
        let claimant = |&npc: &EntityIx| {
            let (day, id) = (self.day(npc)?, &**context.state.entities[npc].id());
            Some(Claimant { npc, id, claims: day.claims(), current: day.step_at(played), is_promised })
        };
        let npcs = self.seating.claimants.get(venue).map_or(&[][..], |npcs| npcs);
        for (npc, day) in npcs.iter().filter_map(|&npc| Some((npc, self.days.get(npc.row())?))) {
            context.prefetch(npc, Some(day));
        }
        let mut claimants = Vec::with_capacity(npcs.len());
        claimants.extend(npcs.iter().filter_map(claimant));
        claimants
    }

    /// The live claims whose `request` is for this venue.
    fn entries<'a>(
        &self,
        claimants: &'a [Claimant],
        venue: &Venue,
        now: Moment,
        request: fn(&Claim) -> Option<&Request>,
    ) -> Vec<VenueClaim<'a>> {
        let mut entries = Vec::new();
        for &Claimant { npc, id, ref claims, ref current, is_promised } in claimants {
            for (index, claim) in claims.iter().enumerate().filter(|(_, claim)| claim.to > now) {
                if request(claim).is_some_and(|request| self.seating.venues.of(&request.place) == *venue) {
                    entries.push(VenueClaim { npc, index, id, claim, current, is_promised });
                }
            }
        }
        entries
    }
}

fn picks_nearest(claims: &[Claim]) -> bool {
    claims.iter().any(|claim| claim.instance.block().picks_nearest)
}

fn venues_of(venues: &Venues, claims: &[Claim]) -> impl Iterator<Item = Venue> {
    let requests =
        claims.iter().flat_map(|claim| std::iter::once(&claim.first_choice).chain(&claim.fallback));
    requests.map(|request| venues.of(&request.place))
}
