//! Terrain costs, from a map's layers, classes and properties.

use super::cell_filter::CellFilter;
use super::cost_grid::{CostGrid, OUTLINE, set};
use super::properties::Properties;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::author::worlds;
use crate::text::{Decimal, Json, Name, Span};

const WHAT: &str = "an item of `costs`";

pub(super) enum CostRule {
    Cells(Box<CellFilter>, u32),
    /// The property that holds each thing's own cost, and where the town names it.
    Property(Name, Span),
}

impl CostRule {
    pub fn read(json: &Json, report: &mut Report) -> Option<Self> {
        if let Some(property) = json.given("property") {
            report.object(json, "an item of `costs` with a `property`", &[fields::COST_PROPERTY])?;
            return Some(Self::Property(report.filled_text(property)?, property.span));
        }
        let filter = CellFilter::read(json, fields::COST_RULE, report)?;
        let cost = report.required(json, WHAT, "cost");
        Some(Self::Cells(filter.into(), worlds::cost(cost, report)?))
    }

    pub fn filter(&self) -> Option<&CellFilter> {
        if let Self::Cells(filter, _) = self { Some(filter) } else { None }
    }

    pub fn property(&self) -> Option<(&Name, Span)> {
        if let Self::Property(name, span) = self { Some((name, *span)) } else { None }
    }
}

impl CostGrid<'_> {
    /// Walls stay walls.
    pub fn apply_cost(&mut self, rule: &CostRule) {
        let costs = match rule {
            CostRule::Cells(filter, cost) => self
                .find(filter, false)
                .into_iter()
                .map(|height| if height > 0 { *cost } else { 0 })
                .collect(),
            CostRule::Property(name, _) => self.costs_by_property(name),
        };
        self.costs
            .iter_mut()
            .zip(costs)
            .filter(|(own, cost)| **own > 0 && *cost > 0)
            .for_each(|(own, cost)| *own = cost);
    }

    /// In each cell the topmost thing that has a cost decides. A layer's is that of all on it that have none.
    fn costs_by_property(&mut self, name: &str) -> Vec<u32> {
        let (level, mut costs) = (self.level, vec![0; self.costs.len()]);
        for layer in &level.layers {
            let of_layer = cost_in(&layer.properties, name, layer.span, self.report);
            self.lay_tiles(layer, &mut costs, |tile, _, report| {
                let own = layer
                    .tilesets
                    .tile(tile)
                    .and_then(|tile| cost_in(&tile.properties, name, tile.span, report));
                Some((OUTLINE, own.or(of_layer)?))
            });
            for object in &layer.objects {
                if let Some(cost) = cost_in(&object.properties, name, object.span, self.report).or(of_layer) {
                    set(level, &mut costs, self.under_object(object, OUTLINE, &level.window()), cost);
                }
            }
        }
        costs
    }
}

fn cost_in(properties: &Properties, name: &str, span: Span, report: &mut Report) -> Option<u32> {
    let text = properties.filled(name)?;
    match Decimal::parse(text) {
        // An editor gives everything of a class its number fields, at 0 until they are set.
        Some(Decimal(0)) => None,
        Some(number) => worlds::cost(&Json::from(number).at(span), report),
        None => report
            .bad_value(span, format!("a property `{name}` here is `{text:.40}`, but a cost is a number")),
    }
}
