//! Keeps track of who has claims where, so that a change settles only the venues that it touches.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::reserve::{Bid, Ledger, Venue, Venues};
use super::{Claim, Context, Holding, Plans, Request, Start};
use crate::content::Content;
use crate::state::EntityIx;
use crate::time::Moment;

#[derive(Clone, Debug)]
pub(super) struct Seating {
    venues: Arc<Venues>,
    /// Who has a claim at each venue, as first choice or as `else`.
    claimants: Arc<HashMap<Venue, BTreeSet<EntityIx>>>,
    /// Venues whose claims have changed since they were settled.
    unsettled: BTreeSet<Venue>,
}

/// An NPC, and the index of one of her claims.
type ClaimKey = (EntityIx, usize);

impl Seating {
    pub fn new(content: &Content) -> Self {
        Self { venues: Arc::new(Venues::new(content)), claimants: Arc::default(), unsettled: BTreeSet::new() }
    }

    pub fn is_settled(&self) -> bool {
        self.unsettled.is_empty()
    }

    pub fn list(&mut self, npc: EntityIx, claims: &[Claim]) {
        for venue in venues_of(&self.venues, claims) {
            Arc::make_mut(&mut self.claimants).entry(venue).or_default().insert(npc);
        }
    }

    pub fn unlist(&mut self, npc: EntityIx, claims: &[Claim]) {
        for venue in venues_of(&self.venues, claims) {
            let claimants = Arc::make_mut(&mut self.claimants);
            if claimants.get_mut(&venue).is_some_and(|npcs| npcs.remove(&npc) && npcs.is_empty()) {
                claimants.remove(&venue);
            }
        }
    }

    pub fn unlist_all(&mut self) {
        self.claimants = Arc::default();
    }

    pub fn unsettle(&mut self, claims: &[Claim]) {
        self.unsettled.extend(venues_of(&self.venues, claims));
    }
}

impl Plans {
    /// Gives her new claims. Those that ask what an old one asked keep what it was granted.
    pub(super) fn replace_claims(
        &mut self,
        npc: EntityIx,
        mut old: Vec<Claim>,
        mut new: Vec<Claim>,
        now: Moment,
    ) {
        self.seating.unlist(npc, &old);
        self.seating.list(npc, &new);
        old.retain(|claim| claim.to > now);
        for claim in &mut new {
            match old.iter().position(|before| before.asks_the_same(claim, now)) {
                Some(index) => *claim = old.swap_remove(index),
                None => self.seating.unsettle(std::slice::from_ref(claim)),
            }
        }
        self.seating.unsettle(&old);
        self[npc].claims = new;
    }

    /// Settles every venue whose claims have changed. Returns those whose spots changed.
    pub(super) fn reserve(&mut self, context: Context, start: Start) -> BTreeSet<EntityIx> {
        let mut reseated = BTreeSet::new();
        // Losing a first choice unsettles the `else`, but an `else` unsettles nothing, so this ends.
        while let Some(venue) = self.seating.unsettled.pop_first() {
            self.settle_wishes(context, &venue, start, &mut reseated);
            self.settle_fallbacks(context, &venue, start, &mut reseated);
        }
        reseated
    }

    fn settle_wishes(
        &mut self,
        context: Context,
        venue: &Venue,
        start: Start,
        reseated: &mut BTreeSet<EntityIx>,
    ) {
        let now = context.state.now;
        let (keys, bids) = self.bids(context, venue, start, |claim| Some(&claim.wish));
        let granted = Ledger::new(now).serve_wishes(&bids);
        for ((npc, index), holdings) in keys.into_iter().zip(granted) {
            let claim = &self[npc].claims[index];
            let to_come = claim.holdings.iter().filter(|held| held.to > now);
            if to_come.map(|held| Holding { from: held.from.max(now), ..*held }).ne(holdings.iter().copied())
            {
                let fallback = claim.fallback.as_ref().map(|request| self.seating.venues.of(&request.place));
                self.seating.unsettled.extend(fallback.filter(|other| other != venue));
                self[npc].claims[index].holdings = holdings;
                reseated.insert(npc);
            }
        }
    }

    fn settle_fallbacks(
        &mut self,
        context: Context,
        venue: &Venue,
        start: Start,
        reseated: &mut BTreeSet<EntityIx>,
    ) {
        let (keys, bids) = self.bids(context, venue, start, |claim| claim.fallback.as_ref());
        if bids.is_empty() {
            return;
        }
        let (_, wishes) = self.bids(context, venue, start, |claim| Some(&claim.wish));
        let granted = Ledger::new(context.state.now).serve_fallbacks(&wishes, &bids);
        for ((npc, index), spare) in keys.into_iter().zip(granted) {
            if self[npc].claims[index].spare != spare {
                self[npc].claims[index].spare = spare;
                reseated.insert(npc);
            }
        }
    }

    /// The live claims whose `request` is for this venue.
    fn bids<'a>(
        &'a self,
        context: Context<'a>,
        venue: &Venue,
        start: Start,
        request: fn(&Claim) -> Option<&Request>,
    ) -> (Vec<ClaimKey>, Vec<Bid<'a>>) {
        let now = context.state.now;
        let is_here = |claim: &Claim| {
            claim.to > now
                && request(claim).is_some_and(|request| self.seating.venues.of(&request.place) == *venue)
        };
        let claimants = self.seating.claimants.get(venue).into_iter().flatten();
        claimants
            .flat_map(|&npc| {
                let (plan, id) = (&self[npc], &**context.state.entities[npc].id());
                let current = &plan.steps[start.played(plan, now) - 1];
                let claims = plan.claims.iter().enumerate().filter(|(_, claim)| is_here(claim));
                claims.map(move |(index, claim)| ((npc, index), Bid { npc, id, claim, current }))
            })
            .unzip()
    }
}

fn venues_of(venues: &Venues, claims: &[Claim]) -> impl Iterator<Item = Venue> {
    let requests = claims.iter().flat_map(|claim| std::iter::once(&claim.wish).chain(&claim.fallback));
    requests.map(|request| venues.of(&request.place))
}
