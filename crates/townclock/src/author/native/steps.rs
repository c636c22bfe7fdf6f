//! The slow steps of a reading. The tools replace them, to take over what an earlier reading made. A game has only
//! [`Afresh`], and so none of that code.

use std::sync::Arc;

use super::assembly::{Assembled, read_worlds};
use super::declarations::{EntityDeclaration, EntityTable};
use super::reader::{ContentReader, UnnamedPlaces};
use crate::author::files::FileLoader;
use crate::author::maps;
use crate::author::report::Report;
use crate::author::sections::Sections;
use crate::author::worlds::{CellBudget, MapWorld, Worlds};
use crate::content::EntityDef;
use crate::space::Site;
use crate::text::{Json, Sources};

/// They are called in this order. A reading of kept text has no `maps`.
pub(in crate::author) trait ReadingSteps {
    fn maps(
        &mut self,
        rules: &[Json],
        loader: &mut FileLoader,
        report: &mut Report,
    ) -> (Vec<MapWorld>, CellBudget);

    fn worlds(&mut self, sections: &mut Sections, loader: &mut FileLoader, report: &mut Report) -> Worlds;

    fn note_assembled(&mut self, _: &Assembled, _: &Report) {}

    /// The places that the reader begins with.
    fn unnamed_places(&mut self) -> UnnamedPlaces {
        UnnamedPlaces::new()
    }

    /// `table` has those who come before.
    fn declaration(
        &mut self,
        reader: &mut ContentReader,
        json: &mut Json,
        is_listed_npc: bool,
        table: &EntityTable,
    ) -> Option<EntityDeclaration>;

    /// It is called once for each declaration, in their order.
    fn entity(
        &mut self,
        reader: &mut ContentReader,
        json: Json,
        declaration: &EntityDeclaration,
    ) -> Arc<EntityDef>;

    /// The sites that have been named by coordinates, in any order.
    fn unnamed_sites(&mut self, reader: &mut ContentReader) -> Vec<Site>;

    fn note_end(&mut self, _: &Sources, _: &Report) {}
}

/// Reads everything.
pub(in crate::author) struct Afresh;

impl ReadingSteps for Afresh {
    fn maps(
        &mut self,
        rules: &[Json],
        loader: &mut FileLoader,
        report: &mut Report,
    ) -> (Vec<MapWorld>, CellBudget) {
        let mut budget = CellBudget::default();
        (rules.iter().flat_map(|json| maps::read(json, &mut budget, loader, report)).collect(), budget)
    }

    fn worlds(&mut self, sections: &mut Sections, loader: &mut FileLoader, report: &mut Report) -> Worlds {
        read_worlds(sections, loader, report)
    }

    fn declaration(
        &mut self,
        reader: &mut ContentReader,
        json: &mut Json,
        is_listed_npc: bool,
        _: &EntityTable,
    ) -> Option<EntityDeclaration> {
        json.parse_in_place();
        reader.declaration(json, is_listed_npc)
    }

    fn entity(
        &mut self,
        reader: &mut ContentReader,
        json: Json,
        declaration: &EntityDeclaration,
    ) -> Arc<EntityDef> {
        Arc::new(reader.entity(&json, declaration))
    }

    fn unnamed_sites(&mut self, reader: &mut ContentReader) -> Vec<Site> {
        reader.unnamed_sites().collect()
    }
}
