//! Properties, with the defaults that a project's custom classes give them.

use std::collections::BTreeMap;

use super::element::Element;
use super::json;
use crate::author::maps::editor::context::ImportContext;
use crate::author::maps::editor::properties::{Properties, Property};
use crate::text::{Json, MAX_NESTING, Span};

/// The default members of each class, by its name.
#[derive(Default)]
pub(super) struct Classes(BTreeMap<String, Properties>);

impl Classes {
    /// Reads a `.tiled-project` file.
    pub fn read(path: &str, named_at: Span, context: &mut ImportContext) -> Option<Self> {
        let project = context.loader.load_map(path, named_at, context.report)?.json(context.report)?;
        let types = project.get("propertyTypes").and_then(Json::as_list).unwrap_or_default().iter();
        let mut pending: BTreeMap<&str, Element> = types
            .filter_map(|class| {
                Some((class.get("name")?.as_str()?, json::holding_properties(class.get("members")?)))
            })
            .collect();
        let mut classes = Self::default();
        while let Some((&name, _)) = pending.first_key_value() {
            classes.define(name, &mut pending, 0, context)?;
        }
        Some(classes)
    }

    /// Defines a class, after the classes of its members. A class leaves `pending` first, so one that
    /// contains itself cannot loop.
    fn define(
        &mut self,
        name: &str,
        pending: &mut BTreeMap<&str, Element>,
        depth: usize,
        context: &mut ImportContext,
    ) -> Option<()> {
        let Some(class) = pending.remove(name) else { return Some(()) };
        if depth > MAX_NESTING {
            return context.report.limit(class.span, format!("classes nest more than {MAX_NESTING} deep"));
        }
        for inner in members(&class).filter_map(|member| member.attribute("propertytype")) {
            self.define(inner, pending, depth + 1, context)?;
        }
        let defaults = self.properties(None, Properties::default(), &[&class], context)?;
        self.0.insert(name.into(), defaults);
        Some(())
    }

    /// Merges properties. Later ones win, in this order: the class's defaults, `inherited`, and each
    /// element's own.
    pub fn properties(
        &self,
        class: Option<&str>,
        inherited: Properties,
        elements: &[&Element],
        context: &mut ImportContext,
    ) -> Option<Properties> {
        let mut properties = class.and_then(|class| self.0.get(class)).cloned().unwrap_or_default();
        properties.0.extend(inherited.0);
        for element in elements {
            self.add_members(element, "", &mut properties, context)?;
        }
        context.budget.spend(properties.weight(), elements.last()?.span, context.report)?;
        Some(properties)
    }

    fn add_members(
        &self,
        owner: &Element,
        prefix: &str,
        into: &mut Properties,
        context: &mut ImportContext,
    ) -> Option<()> {
        members(owner).try_for_each(|member| {
            let name = format!("{prefix}{}", member.attribute("name").unwrap_or_default());
            self.add_within(member, &name, into, context)?;
            into.0.insert(name.into(), value(member));
            Some(())
        })
    }

    /// A member of a class is `property.member`, and in a list's first item `property.0.member`.
    fn add_within(
        &self,
        property: &Element,
        name: &str,
        into: &mut Properties,
        context: &mut ImportContext,
    ) -> Option<()> {
        let prefix = format!("{name:.200}.");
        if let Some(defaults) = property.attribute("propertytype").and_then(|class| self.0.get(class)) {
            context.budget.spend(defaults.weight(), property.span, context.report)?;
            for (member, default) in &defaults.0 {
                into.0.entry(format!("{prefix}{member}").into()).or_insert_with(|| default.clone());
            }
        }
        let mut items = property.all("item").enumerate();
        items.try_for_each(|(index, item)| {
            self.add_within(item, &format!("{prefix}{index}"), into, context)
        })?;
        self.add_members(property, &prefix, into, context)
    }
}

fn members(owner: &Element) -> impl Iterator<Item = &Element> {
    owner.all("properties").flat_map(|list| list.all("property"))
}

fn value(property: &Element) -> Property {
    let text = property.attribute("value").unwrap_or(&property.content);
    if property.child("item").is_some() {
        Property::list(property.all("item").map(value))
    } else if property.attribute("propertytype").is_some() && text.contains(',') {
        // An enum that allows several values at once.
        Property::list(text.split(',').map(Property::single))
    } else {
        Property::single(text)
    }
}
