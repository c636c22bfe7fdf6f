//! The walls that come and go, which a map's `blocked` and `walkable` make where they have a `when`.

use std::collections::BTreeMap;

use super::cell_filter::CellFilter;
use super::cost_grid::CostGrid;
use super::rules::ImportRules;
use crate::author::worlds::MapWall;
use crate::text::{Json, Name};

impl CostGrid<'_> {
    /// Call it once every cell that can ever be walked has its cost.
    pub fn walls(&mut self, rules: &ImportRules) -> Vec<MapWall> {
        let mut walls = Vec::new();
        for filter in &rules.blocked {
            let Some(when) = &filter.when else { continue };
            let nodes = self.walkable_cells_of(filter);
            walls.push(wall(filter.name(), when.clone(), self.coordinates(nodes)));
        }
        if rules.walkable.iter().any(|filter| filter.when.is_some()) {
            for (filters, nodes) in self.floors(&rules.walkable) {
                let whens: Option<Vec<Json>> =
                    filters.iter().map(|&index| rules.walkable[index].when.clone()).collect();
                let Some(whens) = whens else { continue };
                let span = whens[0].span;
                let any = Json::object([("any", Json::from_iter(whens).at(span))]).at(span);
                walls.push(wall(
                    rules.walkable[filters[0]].name(),
                    Json::object([("not", any)]).at(span),
                    self.coordinates(nodes),
                ));
            }
        }
        walls.into_iter().flatten().collect()
    }

    /// Groups the walkable cells by the indexes of the filters that make them so.
    fn floors(&mut self, filters: &[CellFilter]) -> BTreeMap<Vec<usize>, Vec<u32>> {
        let mut by_cell = BTreeMap::<u32, Vec<usize>>::new();
        for (index, filter) in filters.iter().enumerate() {
            self.walkable_cells_of(filter)
                .into_iter()
                .for_each(|node| by_cell.entry(node).or_default().push(index));
        }
        let mut floors = BTreeMap::<_, Vec<_>>::new();
        by_cell.into_iter().for_each(|(node, filters)| floors.entry(filters).or_default().push(node));
        floors
    }

    fn walkable_cells_of(&mut self, filter: &CellFilter) -> Vec<u32> {
        let marks = self.find(filter, false);
        (0..)
            .zip(marks.iter().zip(&self.costs))
            .filter(|(_, (mark, cost))| **mark != 0 && **cost != 0)
            .map(|(node, _)| node)
            .collect()
    }
}

fn wall(name: Option<Name>, when: Json, cells: Vec<[i32; 2]>) -> Option<MapWall> {
    let span = when.span;
    let json = Json::object([("when", when)]).at(span);
    (!cells.is_empty()).then_some(MapWall { json, name, cells })
}
