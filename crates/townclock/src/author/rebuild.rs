//! Gives content other patches, for a game that builds in play.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::patch::{AnyEdit, read_edit};
use super::reading::Reading;
use super::report::Report;
use super::worlds::closed_by;
use crate::content::{Cell, CellEdit, ClosedCells, Patch, Patched};
use crate::space::{Site, WorldId};
use crate::text::{Code, Json, Severity, find_id};
use crate::{Content, Error, Issues};

/// Reads as much of a patch as needs no town. Its faults are found when content is given it.
pub(crate) fn read_patch(id: &str, body: &Json) -> Result<Arc<Patch>, Error> {
    if id.trim().is_empty() || id.len() > super::limits::ID_BYTES {
        return Err(Error::bad_value(format!(
            "a patch's id has from 1 to {} bytes",
            super::limits::ID_BYTES
        )));
    } else if !body.is_object() {
        return Err(Error::bad_value(format!("a patch's `content` is an object, not {}", body.describe())));
    } else if let Some(key) = ["include", "maps"].into_iter().find(|key| body.given(key).is_some()) {
        return Err(Error::bad_value(format!(
            "a patch that is made in play has no files, and so no `{key}`"
        )));
    }
    let (body, mut report) = (body.canonical(), Report::default());
    let edits = body.given("patch").map_or(&[][..], Json::one_or_many);
    let cells =
        |json| if let AnyEdit::Cells(edit) = read_edit(json, &mut report)? { Some(edit) } else { None };
    let cell_edits = Vec::from_iter(edits.iter().filter_map(cells));
    let is_only_cells = body.members().iter().all(|member| ["patch", "meta"].contains(&&*member.key))
        && cell_edits.len() == edits.len()
        && report.finish().is_empty();
    Ok(Arc::new(Patch { id: id.into(), text: body.to_string().into(), cell_edits, is_only_cells }))
}

impl Content {
    /// Reads the town again with these patches in place of its own.
    pub(crate) fn with_patches(self: &Arc<Self>, patches: Vec<Arc<Patch>>) -> Result<Arc<Self>, Issues> {
        let base = self.base().clone();
        if patches.is_empty() {
            return Ok(base);
        }
        let mut content = Reading::of(&base, true, &patches).finish()?;
        // As in all that a game passes in, a misspelt field is an error.
        let is_slip = |issue: &crate::Issue| {
            issue.code == Code::UnknownField.describe().0 && issue.file.starts_with("patch `")
        };
        if content.warnings.iter().any(is_slip) {
            content.warnings.retain(is_slip);
            content.warnings.iter_mut().for_each(|issue| issue.severity = Severity::Error);
            return Err(Issues(content.warnings));
        }
        Ok(Arc::new(Self {
            inputs: base.inputs.clone(),
            patched: Some(Patched { base, patches }),
            ..content
        }))
    }

    /// As [`with_patches`](Self::with_patches), with no reading of the town, if all that differs is new buildings and
    /// which cells are closed, and no place moves by that. It also returns the sites that must have no place of play's own
    /// on them: those cells, all closed ones that touch them, and new spots. `changed` are the patch that goes and the patch that comes.
    pub(crate) fn with_small_change(
        self: &Arc<Self>,
        patches: &[Arc<Patch>],
        changed: [Option<&Arc<Patch>>; 2],
    ) -> Option<(Arc<Self>, BTreeSet<Site>)> {
        let mut content = match changed {
            _ if changed.iter().flatten().all(|patch| patch.is_only_cells) => Self::clone(self),
            [None, Some(new)] => self.with_buildings(new)?,
            _ => return None,
        };
        let mut worlds = BTreeSet::new();
        for patch in changed.into_iter().flatten() {
            for edit in &patch.cell_edits {
                worlds.insert(*find_id(&self.world_ids, &edit.world)?);
            }
        }
        let (mut closed, mut touched) = (ClosedCells::default(), BTreeSet::new());
        let new_spots = self.spots_added_by(&content)?;
        closed.extend(self.closed.sites().iter().copied().filter(|site| !worlds.contains(&site.world)));
        for &world in &worlds {
            let grid = self.atlas.terrain(world).grid()?;
            let [before, after] = [self.patches(), patches].map(|patches| self.edits_of(world, patches));
            (self.opened_by(world, &before) == self.opened_by(world, &after)).then_some(())?;
            closed.extend(closed_by(after.into_iter(), world, grid));
            let named = changed
                .into_iter()
                .flatten()
                .flat_map(|patch| &patch.cell_edits)
                .flat_map(|edit| &edit.cells);
            let sites = named.filter_map(|&(cell, _)| Some(Site { world, node: grid.node_at(cell)? }));
            let flipped =
                Vec::from_iter(sites.filter(|&site| closed.contains(site) != self.closed.contains(site)));
            touched.extend(
                self.closed
                    .spread_from(grid, flipped)
                    .filter(|&site| self.closed.contains(site) || closed.contains(site)),
            );
            let places = content.world(world).places.values().flat_map(|place| place.unmoved().sites());
            places
                .chain(content.unnamed_sites.iter().copied())
                .all(|site| !touched.contains(&site))
                .then_some(())?;
        }

        content.patched = Some(Patched { base: self.base().clone(), patches: patches.to_vec() });
        content.closed = closed;
        content.walls.truncate(self.walls.len() - self.closed.walls(|site| self.world(site.world)).count());
        content.walls.extend(content.closed.walls(|site| self.world(site.world)));
        touched.extend(new_spots);
        Some((Arc::new(content), touched))
    }

    /// The spots of the places with several that `later` adds to this content's worlds. It is `None` if an older place is on
    /// any of them, since those who have claims there would then compete with others.
    fn spots_added_by(&self, later: &Self) -> Option<BTreeSet<Site>> {
        let mut spots = BTreeSet::new();
        for (old, new) in self.worlds.iter().zip(&later.worlds).filter(|(old, new)| !Arc::ptr_eq(old, new)) {
            let added = new
                .places
                .iter()
                .filter(|(name, place)| place.spots.len() > 1 && !old.places.contains_key(*name));
            spots.extend(added.flat_map(|(_, place)| place.sites()));
            let mut older =
                old.places.values().flat_map(|place| place.sites()).chain(self.unnamed_sites.iter().copied());
            older.all(|site| !spots.contains(&site)).then_some(())?;
        }
        Some(spots)
    }

    fn edits_of<'p>(&self, world: WorldId, patches: &'p [Arc<Patch>]) -> Vec<&'p CellEdit> {
        let edits = patches.iter().flat_map(|patch| &patch.cell_edits);
        edits
            .filter(|edit| {
                edit.world == self.world(world).id || find_id(&self.world_ids, &edit.world) == Some(&world)
            })
            .collect()
    }

    /// The cells whose cost these edits change in the grid itself.
    fn opened_by(&self, world: WorldId, edits: &[&CellEdit]) -> BTreeMap<[i32; 2], Cell> {
        let unopened = self.unopened_grids.get(&world).or(self.atlas.terrain(world).grid());
        let mut opened = BTreeMap::new();
        opened.extend(
            edits.iter().flat_map(|edit| &edit.cells).copied().filter(|&(_, cell)| cell != Cell::Wall),
        );
        opened.retain(|&at, cell| unopened.is_none_or(|grid| *cell != Cell::Cost(grid.cost_at(at))));
        opened
    }
}
