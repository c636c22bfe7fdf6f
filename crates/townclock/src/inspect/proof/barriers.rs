//! What stands between her and a place. All the blocks that one barrier stops share one message.

use super::Prover;
use crate::content::Place;
use crate::inspect::phrases::listed;
use crate::space::{PortalId, Position, Ways};
use crate::state::Duty;

pub(super) enum Barrier {
    /// Never empty, and in order.
    Doors(Vec<PortalId>),
    /// No door would help. The two regions are in order.
    Ground([usize; 2]),
    /// Only the rule that a command keeps to its map.
    OwnMap,
}

impl Prover<'_> {
    pub fn barrier(&mut self, duty: Option<&Duty>, from: &Position, to: &Place, ways: &Ways) -> Barrier {
        let (router, all_open) = (&self.stage.router, Ways::default());
        if !router.reaches(from, &to.at, &all_open) {
            let mut regions = [from, &to.at].map(|at| self.region(at));
            regions.sort_unstable();
            return Barrier::Ground(regions);
        } else if duty.is_some_and(|duty| duty.block().walk_from.is_some()) {
            return Barrier::OwnMap;
        }
        let would_do = |door: &PortalId| {
            let closed = ways.closed.iter().copied().filter(|other| other != door).collect();
            router.reaches(from, &to.at, &Ways { closed, ..Ways::default() })
        };
        let mut doors: Vec<_> = ways.closed.iter().copied().filter(would_do).collect();
        if doors.is_empty() {
            doors.extend(router.portals(from, &to.at, &all_open).filter(|&door| ways.is_closed(door)));
            doors.sort();
        }
        if doors.is_empty() { Barrier::Ground([self.region(from); 2]) } else { Barrier::Doors(doors) }
    }

    /// The same for positions between which she can go to and fro with every door open.
    fn region(&mut self, at: &Position) -> usize {
        let reaches = |from, to| self.stage.router.reaches(from, to, &Ways::default());
        let known = self.regions.iter().position(|other| reaches(at, other) && reaches(other, at));
        known.unwrap_or_else(|| {
            self.regions.push(at.clone());
            self.regions.len() - 1
        })
    }

    pub fn barrier_help(&mut self, barrier: &Barrier, from: &Position, to: &Place) -> String {
        let (content, all_open) = (self.content, Ways::default());
        match barrier {
            Barrier::OwnMap => "a command's walk keeps to its map; clear a path within it".into(),
            Barrier::Doors(doors) => {
                let locks = doors.iter().flat_map(|door| &content.doors[door.0 as usize].when);
                let advice =
                    self.missing_tag(locks).unwrap_or("add another way, or a schedule for that case".into());
                let verb = if doors.len() == 1 { "is" } else { "are" };
                format!("{} {verb} shut then; {advice}", self.portal_words(doors))
            }
            Barrier::Ground(_) if self.stage.router.reaches(&to.at, from, &all_open) => {
                let back = self.stage.router.portals(&to.at, from, &all_open);
                let one_way = back.into_iter().find(|door| {
                    let portal = &content.atlas.portals()[door.0 as usize];
                    portal.one_way
                        && !self.stage.router.reaches(&portal.to.into(), &portal.from.into(), &all_open)
                });
                match one_way {
                    Some(door) => format!(
                        "{} leads only the other way; take `one_way` off it, or add a portal that leads back",
                        self.portal_words(&[door])
                    ),
                    None => "a ledge or a `one_way` edge leads only the other way; add a way back".into(),
                }
            }
            Barrier::Ground(_) => {
                "nothing joins the two, even with every door open; add a portal or clear a path".into()
            }
        }
    }

    pub fn portal_words(&self, doors: &[PortalId]) -> String {
        let names: Vec<_> =
            doors.iter().map(|door| format!("`{}`", self.content.doors[door.0 as usize].id)).collect();
        format!("portal{} {}", if names.len() == 1 { "" } else { "s" }, listed(&names, "and"))
    }
}
