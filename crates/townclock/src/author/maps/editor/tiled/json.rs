//! Tiled's JSON, as the elements that its XML would have.

use super::element::Element;
use crate::text::{Json, JsonKind, Member};

/// `None` if the file says that it is of another kind.
pub(super) fn root(json: &Json, kind: &str) -> Option<Element> {
    json.get("type").is_none_or(|stated| stated.as_str() == Some(kind)).then(|| element(json, kind))
}

fn element(json: &Json, name: &str) -> Element {
    let blank = |name: &str| Element { name: name.into(), span: json.span, ..Element::default() };
    let mut own = blank(name);
    for Member { key, value, .. } in json.members() {
        let items = value.as_list().unwrap_or_default().iter();
        match &**key {
            "layers" => own.children.extend(items.map(|layer| {
                let kind = layer.get("type").and_then(Json::as_str).unwrap_or_default();
                element(layer, if kind == "tilelayer" { "layer" } else { kind })
            })),
            "tilesets" | "tiles" | "objects" => {
                own.children.extend(items.map(|item| element(item, &key[..key.len() - 1])))
            }
            "tileset" | "object" | "objectgroup" | "tileoffset" | "grid" | "text" if value.is_object() => {
                own.children.push(element(value, key))
            }
            "properties" => own.children.push(properties(value)),
            "polygon" | "polyline" => {
                let corner = |point: &Json| {
                    ["x", "y"].map(|axis| point.get(axis).and_then(text).unwrap_or_default()).join(",")
                };
                let points = items.map(corner).collect::<Vec<_>>().join(" ");
                own.children.push(Element { attributes: vec![("points".into(), points)], ..blank(key) });
            }
            // Each shape but those two is a flag, such as `ellipse`.
            shape
                if name == "object"
                    && value.as_bool() == Some(true)
                    && !["visible", "locked"].contains(&shape) =>
            {
                own.children.push(blank(key));
            }
            "data" if name == "chunk" => own.content = tiles(value),
            "data" | "chunks" => {
                let setting = |key, usual: &str| {
                    (String::from(key), json.get(key).and_then(text).unwrap_or(usual.into()))
                };
                let mut data = Element {
                    attributes: vec![setting("encoding", "csv"), setting("compression", "")],
                    ..blank("data")
                };
                if &**key == "data" {
                    data.content = tiles(value);
                } else {
                    data.children.extend(items.map(|chunk| element(chunk, "chunk")));
                }
                own.children.push(data);
            }
            _ => own.attributes.extend(text(value).map(|text| (key.to_string(), text))),
        }
    }
    own
}

fn text(json: &Json) -> Option<String> {
    match &json.kind {
        JsonKind::Text(text) | JsonKind::Number(text) => Some(text.to_string()),
        JsonKind::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// Base64 as it is, and a list as CSV.
fn tiles(json: &Json) -> String {
    text(json).unwrap_or_else(|| json.to_string().trim_matches(['[', ']']).into())
}

/// An element with nothing but these properties.
pub(super) fn holding_properties(json: &Json) -> Element {
    Element { children: vec![properties(json)], span: json.span, ..Element::default() }
}

/// A list of names and values; or an object, as in a class's value and in early versions.
fn properties(json: &Json) -> Element {
    let listed = json.as_list().unwrap_or_default().iter();
    let listed = listed.filter_map(|item| Some((item.get("name")?.as_name()?, typed("property", item)?)));
    let members = json.members().iter().map(|member| (&member.key, property("property", &member.value)));
    let children = listed.chain(members).map(|(name, mut property)| {
        property.attributes.push(("name".into(), name.to_string()));
        property
    });
    Element { name: "properties".into(), children: children.collect(), span: json.span, ..Element::default() }
}

/// A `value` beside its type. Maps and projects spell the key of that differently.
fn typed(name: &str, json: &Json) -> Option<Element> {
    let mut element = property(name, json.get("value")?);
    let class = json.get("propertytype").or(json.get("propertyType")).and_then(text);
    element.attributes.extend(class.map(|class| ("propertytype".into(), class)));
    Some(element)
}

fn property(name: &str, value: &Json) -> Element {
    let item = |item| typed("item", item).unwrap_or_else(|| property("item", item));
    let items = value.as_list().unwrap_or_default().iter().map(item);
    Element {
        name: name.into(),
        children: items.chain(value.is_object().then(|| properties(value))).collect(),
        content: text(value).unwrap_or_default(),
        span: value.span,
        ..Element::default()
    }
}
