//! Adds a patch's worlds, places and portals to finished content, without reading the rest of the town again.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::reader::ContentReader;
use crate::Content;
use crate::author::files::{FileLoader, NoFiles};
use crate::author::patch::{Action, Edit};
use crate::author::report::Report;

use crate::author::sections::{Part, Sections};
use crate::author::worlds::{CellBudget, Worlds};
use crate::content::Patch;
use crate::space::{Atlas, WorldId};
use crate::text::{Member, Name, composed, find_id};

impl Content {
    /// Returns what a whole reading would give, but for the patch's cells, which are left to the caller. It is `None`
    /// unless the patch has only worlds, places, plain portals and cells, raises no issue, and adds nothing that anything
    /// else already names.
    pub(in crate::author) fn with_buildings(&self, patch: &Patch) -> Option<Self> {
        let (mut loader, mut report, mut sections) =
            (FileLoader::new(&NoFiles), Report::default(), Sections::default());
        let file = loader.add_patch(&patch.id, patch.text.clone());
        let json = file.json(&mut report)?;
        let is_simple = json
            .members()
            .iter()
            .all(|member| ["worlds", "portals", "patch", "meta"].contains(&&*member.key));
        loader.take_part(Part::of_patch(file), Some(json), &mut sections, &mut report)?;
        is_simple.then_some(())?;

        let mut ground = Worlds {
            worlds: self.worlds.clone(),
            ids: self.world_ids.clone(),
            terrains: self.atlas.worlds().to_vec(),
            budget: CellBudget(self.cell_count),
            closed: self.closed.clone(),
            ..Worlds::default()
        };
        for edit in &sections.edits {
            let (world, places) = self.new_places(edit)?;
            ground.add_places(world, places, &mut report);
        }
        sections.worlds.iter().for_each(|json| ground.read(json, None, &mut loader, &mut report));
        let Worlds { worlds, ids: world_ids, terrains, budget, walls, .. } = ground;
        (walls.is_empty() && !report.has_errors()).then_some(())?;
        let mut content = Self { worlds, world_ids, cell_count: budget.0, ..self.clone() };

        let mut reader = ContentReader::new(&content, &terrains, &mut report);
        let (doors, portals) = reader.portals(&[], &[], &sections.portals);
        let mut unnamed_sites = BTreeSet::from_iter(self.unnamed_sites.iter().copied());
        unnamed_sites.extend(reader.unnamed_sites());
        let are_plain = doors.iter().all(|door| door.when.is_none() && door.timetable.is_none());
        let new_worlds = content.worlds[self.worlds.len()..].iter().map(|world| &world.id);
        let are_new = new_worlds.chain(doors.iter().map(|door| &door.id)).all(|id| !self.mentions(id));
        // A mesh is made with the ends of its portals, which only a whole reading knows in time.
        let ends = portals
            .iter()
            .flat_map(|portal| [portal.from, portal.to].map(|end| &terrains[end.world.0 as usize]));
        let has_mesh = ends.chain(&terrains[self.worlds.len()..]).any(|terrain| terrain.mesh().is_some());
        (are_plain && are_new && !has_mesh && report.finish().is_empty()).then_some(())?;

        content.doors.extend(doors);
        if !(sections.worlds.is_empty() && portals.is_empty()) {
            content.atlas = Arc::new(Atlas::new(terrains, [self.atlas.portals(), &portals].concat()));
        }
        content.unnamed_sites = unnamed_sites.into_iter().collect();
        Some(content)
    }

    /// The places that an edit adds to a grid, unless it does anything else.
    fn new_places<'e>(&self, edit: &'e Edit) -> Option<(WorldId, &'e [Member])> {
        let (Action::Add(places, None) | Action::Set(places)) = &edit.action else { return None };
        let id =
            edit.path.strip_suffix("/places").filter(|_| edit.section == "worlds" && places.is_object())?;
        let world = *self.world_ids.get(id)?;
        // A solid place changes its grid.
        let is_new = |place: &Member| {
            find_id(&self.world(world).places, &place.key).is_none() && place.value.given("solid").is_none()
        };
        self.atlas.terrain(world).grid()?;
        places.members().iter().all(is_new).then_some((world, places.members()))
    }

    fn mentions(&self, id: &Name) -> bool {
        let (id, mut painted) = (composed(id), self.patches().iter().flat_map(|patch| &patch.cell_edits));
        self.mentioned.contains(&*id)
            || painted.any(|edit| composed(&edit.world) == id)
            || self.doors.iter().any(|door| *door.id == *id)
    }
}
