//! The JavaScript package's types and methods, and the Rust that answers those inside wasm.

use std::fmt::Write;

use anyhow::{Context, Result, bail};
use heck::ToLowerCamelCase;

use crate::model::{Call, Field, Protocol, Record, Target, Type};
use crate::typescript::{name_of, words};

const TARGET: Target = Target::JavaScript;

/// Puppets are sent each frame, so they have a form of their own.
fn records(protocol: &Protocol) -> impl Iterator<Item = &Record> {
    protocol.answers_in(TARGET).filter(|record| record.item.name != "Puppet")
}

fn name(call: &Call) -> String {
    call.item.name_by("c_name").to_lower_camel_case()
}

pub fn typescript(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "import type { At, Coordinates, Hold, Moment, Observer, Value, Values, When } from \"./arguments.js\";\n",
    );
    out += &words(protocol);
    let doc = |indent: &str, doc: &str| {
        format!("{indent}/**\n{}{indent} */\n", protocol.comment(&format!("{indent} *"), doc, TARGET))
    };
    let members = |fields: &[Field], indent: &str| {
        let member = |field: &Field| {
            let ty = if field.ty == Type::Vector { "number[] | null".into() } else { name_of(&field.ty)? };
            let doc = protocol.doc(&field.item.doc, TARGET).replace('\n', " ");
            Ok(format!("{indent}/** {doc} */\n{indent}{}: {ty};\n", field.item.name.to_lower_camel_case()))
        };
        protocol.keys(fields, TARGET)?.iter().map(member).collect::<Result<String>>()
    };
    for Record { item, fields, .. } in records(protocol) {
        write!(
            out,
            "\n{}export interface {} {{\n{}}}\n",
            doc("", &item.doc),
            item.name,
            members(fields, "  ")?
        )?;
    }
    out += "\n/** Something that happened, to the entity or the story beat in `id`. */
export type TownEvent = { time: Moment; id: string } & (\n";
    for event in &protocol.events.variants {
        let (own, members) =
            (doc("      ", &event.item.doc), members(protocol.event_fields(event)?, "      ")?);
        write!(out, "  | {{\n{own}      type: {:?};\n{members}    }}\n", event.word())?;
    }
    out += ");

/** The calls that the protocol declares. */
export abstract class Calls {
  protected abstract call(name: string, ...values: unknown[]): unknown;\n";
    for call in protocol.calls_in(TARGET) {
        let method = method(call).with_context(|| format!("in `{}` for JavaScript", call.item.name))?;
        write!(out, "\n{}{method}", doc("  ", &call.item.doc))?;
    }
    Ok(out + "}\n")
}

fn method(call: &Call) -> Result<String> {
    let (mut parameters, mut values) = (Vec::new(), format!("{:?}", name(call)));
    for (Field { item, ty, .. }, has_default) in call.arguments_with_defaults() {
        let name = item.name.to_lower_camel_case();
        let declared = match ty.inner() {
            Type::Moment => "When".into(),
            Type::Location => "At".into(),
            Type::Json => "object".into(),
            Type::Other(other) => other.clone(),
            other => name_of(other)?,
        };
        parameters.push(match item.get("default").filter(|_| has_default) {
            Some(default) if *ty == Type::Text => format!("{name}: {declared} = {default:?}"),
            Some(default) => format!("{name}: {declared} = {default}"),
            None => format!("{name}{}: {declared}", if has_default { "?" } else { "" }),
        });
        write!(values, ", {name}")?;
    }
    let (ty, body) = match &call.answer.ty {
        Type::Unit => ("void".into(), format!("this.call({values})")),
        ty => (name_of(ty)?, format!("return this.call({values}) as {}", name_of(ty)?)),
    };
    let get = if call.is_property() { "get " } else { "" };
    Ok(format!("  {get}{}({}): {ty} {{\n    {body};\n  }}\n", name(call), parameters.join(", ")))
}

pub fn rust(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "//! The calls that the protocol declares, and their answers as JavaScript sees them.

        use serde_json::Value as Json;
        use townclock::*;

        use crate::answers::{ToJs, axes, embedded, list, object, position, values, world};
        use crate::arguments::Arguments;
        use crate::failure::Outcome;

        /// It is none for any other call.
        pub fn call(town: &mut Town, name: &str, arguments: &Arguments) -> Outcome<Option<Json>> {
            Ok(Some(match name {\n",
    );
    for call in protocol.calls_in(TARGET) {
        let given = (0..).zip(&call.arguments).map(|(index, field)| argument(index, field));
        let given = given.collect::<Result<Vec<_>>>()?.join(", ");
        let run = format!("town.{}({given}){}", call.item.name, if call.can_fail { "?" } else { "" });
        let answer = match call.answer.ty {
            Type::Unit => format!("{{ {run}; Json::Null }}"),
            Type::List(_) => format!("list({run})"),
            Type::Values => format!("values({run})"),
            _ => format!("{run}.to_js()"),
        };
        writeln!(out, "{:?} => {answer},", name(call))?;
    }
    out += "_ => return Ok(None), })) }\n\n";
    let mut implement = |ty: &str, body: &str| {
        write!(out, "impl ToJs for {ty} {{ fn to_js(&self) -> Json {{ {body} }} }}\n\n")
    };
    for word in &protocol.words {
        implement(&format!("{}{}", word.item.name, word.generics.replace("'a", "'_")), "self.name().into()")?;
    }
    for record in records(protocol) {
        let fields = Vec::from_iter(record.fields.iter().map(|field| (field, record.read("self", field))));
        implement(&record.rust(), &format!("object([{}])", members(&fields)?))?;
    }
    let mut arms = String::new();
    for event in &protocol.events.variants {
        let (pattern, fields) = protocol.match_event(event)?;
        writeln!(arms, "{pattern} => object([kind, time, id, {}]),", members(&fields)?)?;
    }
    let common = r#"let (kind, time, id) = (("type", self.kind.name().into()), ("time", self.time.to_js()), ("id", self.id.to_js()));"#;
    implement("Event", &format!("{common} match &self.kind {{ {arms} }}"))?;
    Ok(out)
}

fn argument(index: usize, Field { item, ty, rust }: &Field) -> Result<String> {
    let read = match ty.inner() {
        Type::Text => "&str",
        Type::Json => return Ok(format!("&arguments.json({index}, {:?})?", item.name)),
        Type::Bool => "bool",
        Type::Number => "f64",
        Type::Count => "u32",
        Type::Moment => "Moment",
        Type::Location => "At",
        Type::Value => "Value",
        Type::Values => "Vec<(&str, Value)>",
        Type::Word(name) | Type::Other(name) => name,
        other => bail!("JavaScript cannot pass {other:?}"),
    };
    let borrow = if matches!(ty, Type::Other(_)) && rust.starts_with('&') { "&" } else { "" };
    let read = if ty.is_optional() { format!("Option<{read}>") } else { read.into() };
    Ok(format!("{borrow}arguments.get::<{read}>({index}, {:?})?", item.name.to_lower_camel_case()))
}

/// The keys and values of an object, from each field and the expression that reads it.
fn members(fields: &[(&Field, String)]) -> Result<String> {
    let dimensions = || {
        let found = fields.iter().find(|(field, _)| field.ty == Type::Dimensions);
        found.map(|(_, value)| value).context("a position needs `dimensions` beside it")
    };
    let mut out = String::new();
    for (field, value) in fields.iter().filter(|(field, _)| field.is_shown_in(TARGET)) {
        let place = value.trim_start_matches('*');
        let json = match field.ty.inner() {
            Type::Coordinates if field.item.has("flatten") => {
                write!(out, "(\"world\", world({value})), (\"position\", position({value})),")?;
                continue;
            }
            Type::Json => format!("embedded({place}.as_ref())"),
            Type::Vector => format!("axes({value}, {})", dimensions()?),
            Type::List(element) if **element == Type::Vector => {
                format!(
                    "{place}.iter().map(|&point| axes(point, {})).filter(Json::is_array).collect()",
                    dimensions()?
                )
            }
            _ => format!("{place}.to_js()"),
        };
        write!(out, "({:?}, {json}),", field.item.name.to_lower_camel_case())?;
    }
    Ok(out)
}
