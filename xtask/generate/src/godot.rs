//! The Godot extension's methods and answers, and the addon's signals.

use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use heck::ToSnakeCase;

use crate::docs::{listed, names, wrapped};
use crate::model::{Call, Field, Protocol, Record, Target, Type};

pub fn methods(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "//! The calls that the protocol declares.

        use godot::prelude::*;

        use super::TownclockTown;
        use crate::{convert, records};

        #[godot_api(secondary)]
        impl TownclockTown {\n",
    );
    for call in protocol.calls_in(Target::Godot) {
        method(&mut out, protocol, call).with_context(|| format!("in `{}` for Godot", call.item.name))?;
    }
    Ok(out + "}\n")
}

fn method(out: &mut String, protocol: &Protocol, call: &Call) -> Result<()> {
    let name = call.item.name_by("godot_name");
    let (parameters, values): (String, Vec<_>) =
        call.arguments.iter().map(argument).collect::<Result<_>>()?;
    let result =
        format!("town.{}({}){}", call.item.name, values.join(", "), if call.can_fail { "?" } else { "" });
    let (ty, body) = match &call.answer.ty {
        Type::Unit => ("bool".into(), format!("{{ {result}; Ok(true) }}")),
        _ => {
            let (ty, value) = converted(protocol, &call.answer, "answer")?;
            (ty, format!("{{ let answer = {result}; Ok({value}) }}"))
        }
    };
    let (receiver, run) = if call.is_command { ("&mut self", "act") } else { ("&self", "ask") };
    let mut body = format!("self.{run}({name:?}, |town| {body})");
    if let Some(then) = call.item.get("godot_then") {
        body = format!("let is_done = {body}; if is_done {{ self.{then}(); }} is_done");
    }

    let mut doc = protocol.doc(&call.item.doc, Target::Godot);
    let (subject, held) = match call.answer.ty.inner() {
        Type::List(element) => ("Each", &**element),
        answer => ("The answer", answer),
    };
    if let Type::Record(record) = held
        && !protocol.record(record)?.item.has("godot_class")
    {
        let keys = protocol.keys(&protocol.record(record)?.fields, Target::Godot)?;
        write!(doc, "\n\n{subject} has {}.", listed(names(&keys)))?;
    }
    let doc = wrapped("///", &doc, 104);
    Ok(write!(out, "{doc}#[func] fn {name}({receiver}, {parameters}) -> {ty} {{ {body} }}\n\n")?)
}

/// Its parameter, and the Rust expression that reads it. GDScript's typed strings cannot be null, so an empty one
/// stands for none.
fn argument(Field { item, ty, .. }: &Field) -> Result<(String, String)> {
    let name = &item.name;
    let (declared, value) = match ty {
        Type::Option(inner) if **inner == Type::Text => {
            let parameter = format!("#[opt(default = \"\")] {name}: GString,");
            return Ok((parameter, format!("convert::unless_empty(&{name}).as_deref()")));
        }
        Type::Text | Type::Location => ("String", format!("&{name}")),
        Type::Json => ("AnyDictionary", format!("&convert::to_json(&{name})")),
        Type::Bool => ("bool", name.clone()),
        Type::Number => ("f64", name.clone()),
        Type::Count => ("i64", format!("convert::count({name:?}, {name})?")),
        Type::Moment => ("Variant", format!("convert::moment(town.calendar(), &{name})?")),
        // Its message names the fact or the field, which every such call takes as `name`.
        Type::Value => ("Variant", format!("convert::value(&name, &{name})?")),
        Type::Values => ("AnyDictionary", format!("convert::borrowed(&convert::values(&{name})?)")),
        Type::Word(_) => ("String", format!("townclock::tools::protocol::parse_word(&{name})?")),
        other => bail!("a method cannot take {other:?}"),
    };
    Ok((format!("{name}: {declared},"), value))
}

/// The Godot type of a field or an answer, and the expression that converts `value` to it.
fn converted(protocol: &Protocol, field: &Field, value: &str) -> Result<(String, String)> {
    let (borrowed, copied, value) = (crate::borrowed(value), value, value.trim_start_matches('*'));
    let is_optional = field.ty.is_optional();
    let text = match (is_optional, field.rust.contains('&')) {
        (true, false) => format!("{value}.as_deref()"),
        (false, false) => format!("&{value}[..]"),
        (_, true) => copied.into(),
    };
    let elements = if field.rust.starts_with("impl") { value.into() } else { format!("{value}.iter()") };
    let (ty, value) = match field.ty.inner() {
        Type::Text if field.item.has("nullable") => ("Variant", format!("convert::or_null({text})")),
        Type::Text => ("GString", format!("convert::text({text})")),
        Type::Json => ("VarDictionary", format!("{text}.map(convert::from_json).unwrap_or_default()")),
        Type::Bool if is_optional => ("Variant", format!("convert::or_null({copied})")),
        Type::Bool => ("bool", copied.into()),
        Type::Number if !is_optional => ("f64", copied.into()),
        Type::Count if is_optional => ("i64", format!("{value}.map_or(-1, i64::from)")),
        Type::Count => ("i64", format!("i64::from({copied})")),
        Type::Hash => ("String", format!("format!(\"{{{value}:016x}}\")")),
        Type::Moment if is_optional => {
            ("Variant", format!("convert::or_null({value}.map(|moment| moment.millis()))"))
        }
        Type::Moment => ("i64", format!("{value}.millis()")),
        Type::Vector => ("Vector3", format!("convert::vector({copied})")),
        Type::Coordinates => ("VarDictionary", format!("convert::coordinates({copied})")),
        Type::Value => ("Variant", format!("convert::variant({value})")),
        Type::Values => ("VarDictionary", format!("convert::variants({value})")),
        Type::Word(_) if is_optional => {
            ("GString", format!("convert::text({value}.map(|word| word.name()))"))
        }
        Type::Word(_) => ("GString", format!("convert::text({value}.name())")),
        Type::Record(name) if protocol.record(name)?.item.has("godot_class") => {
            let class = format!("records::Townclock{name}");
            return Ok((format!("Option<Gd<{class}>>"), format!("Some({class}::new({borrowed}))")));
        }
        Type::Record(name) if is_optional => (
            "VarDictionary",
            format!("{value}.as_ref().map(records::{}).unwrap_or_default()", name.to_snake_case()),
        ),
        Type::Record(name) => ("VarDictionary", format!("records::{}({borrowed})", name.to_snake_case())),
        Type::List(element) => match &**element {
            Type::Text => ("PackedStringArray", format!("convert::texts({elements})")),
            // A world with no geometry has no points to give.
            Type::Vector => ("PackedVector3Array", format!("convert::vectors({borrowed}, from.dimensions)")),
            Type::Record(name) => (
                "Array<VarDictionary>",
                format!("convert::dictionaries({elements}, records::{})", name.to_snake_case()),
            ),
            other => bail!("Godot cannot be given a list of {other:?}"),
        },
        other => bail!("Godot cannot be given {other:?}"),
    };
    Ok((ty.into(), value))
}

/// Each key that Godot shows for some fields, with its doc, its type and its value.
fn entries(protocol: &Protocol, fields: &[(&Field, String)]) -> Result<Vec<[String; 4]>> {
    let mut entries = Vec::new();
    for (field, value) in fields.iter().filter(|(field, _)| field.is_shown_in(Target::Godot)) {
        if field.item.has("flatten") {
            let world = [
                "world",
                "The world that it is in; empty if none.",
                "GString",
                &format!("convert::world({value})"),
            ];
            let doc = "Where in that world, in the town's coordinates. A level's `to_scene` converts them.";
            let position = ["position", doc, "Vector3", &format!("convert::point({value})")];
            entries.extend([world, position].map(|entry| entry.map(String::from)));
            continue;
        }
        let note = match field.ty.inner() {
            Type::Count if field.ty.is_optional() => " It is -1 for none.".into(),
            Type::Word(word) => {
                format!(
                    " It is one of {}.",
                    listed(protocol.word(word)?.variants.iter().map(|variant| variant.word()))
                )
            }
            _ => String::new(),
        };
        let (ty, value) = converted(protocol, field, value)?;
        entries.push([field.item.name.clone(), format!("{}{note}", field.item.doc), ty, value]);
    }
    Ok(entries)
}

fn dictionary(entries: &[[String; 4]]) -> String {
    let entry = |[key, _, ty, value]: &[String; 4]| match &**ty {
        "Variant" => format!("({key:?}, {value}),"),
        _ => format!("({key:?}, {}.to_variant()),", value.trim_start_matches('*')),
    };
    format!("convert::record([{}])", String::from_iter(entries.iter().map(entry)))
}

pub fn records(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "//! The records and events that the protocol declares, as Godot's values.

        use godot::prelude::*;
        use townclock::Step;
        use townclock::tools::protocol::*;

        use crate::{convert, records};\n\n",
    );
    for record in protocol.answers_in(Target::Godot) {
        let fields = Vec::from_iter(record.fields.iter().map(|field| (field, record.read("from", field))));
        let (entries, name) = (entries(protocol, &fields)?, record.item.name.to_snake_case());
        match record.item.has("godot_class") {
            true => class(&mut out, protocol, record, &entries)?,
            false => write!(
                out,
                "pub fn {name}(from: &{}) -> VarDictionary {{ {} }}\n\n",
                record.rust(),
                dictionary(&entries)
            )?,
        }
    }
    let mut arms = String::new();
    for event in &protocol.events.variants {
        let (pattern, fields) = protocol.match_event(event)?;
        writeln!(arms, "{pattern} => {},", dictionary(&entries(protocol, &fields)?))?;
    }
    writeln!(out, "pub fn event_fields(kind: &EventKind) -> VarDictionary {{ match kind {{ {arms} }} }}")?;
    Ok(out)
}

fn class(out: &mut String, protocol: &Protocol, record: &Record, entries: &[[String; 4]]) -> Result<()> {
    let comment = |doc: &str| protocol.comment("///", doc, Target::Godot);
    let properties = entries.iter().map(|[key, doc, ty, _]| format!("{}#[var] {key}: {ty},\n", comment(doc)));
    let values = entries.iter().map(|[key, _, _, value]| format!("{key}: {value},"));
    Ok(write!(
        out,
        "{}#[derive(GodotClass)] #[class(no_init, tool)] pub struct Townclock{name} {{\n{}}}

        impl Townclock{name} {{ pub fn new(from: &{}) -> Gd<Self> {{ Gd::from_object(Self {{ {} }}) }} }}\n\n",
        comment(&format!("{}\n\nA name that does not apply is empty.", record.item.doc)),
        String::from_iter(properties),
        record.rust(),
        String::from_iter(values),
        name = record.item.name,
    )?)
}

pub fn signals(protocol: &Protocol) -> Result<String> {
    let (mut declarations, mut arms) = (String::new(), String::new());
    let mut unused = Vec::from_iter(&protocol.signals);
    for event in &protocol.events.variants {
        let word = event.word();
        let signals = Vec::from_iter(unused.extract_if(.., |signal| signal.item.get("event") == Some(&word)));
        ensure!(
            signals.is_empty() == event.item.has("no_signal"),
            "the event `{word}` needs a signal, or else `no_signal`"
        );
        if !signals.is_empty() {
            writeln!(arms, "\t\t{word:?}:")?;
        }
        for Call { item, arguments, .. } in signals {
            let fields = protocol.event_fields(event)?;
            let (mut parameters, mut values) = (Vec::new(), Vec::new());
            for argument in arguments {
                let key = argument.item.name_by("key");
                ensure!(
                    key == "id" || names(fields).any(|name| name == key),
                    "`{word}` has no field `{key}`"
                );
                let ty = match argument.ty {
                    Type::Text | Type::Word(_) => "String",
                    Type::Count | Type::Moment => "int",
                    Type::Number => "float",
                    Type::Bool => "bool",
                    _ => bail!(
                        "a signal takes texts, numbers, moments and flags, and `{key}` is none of those"
                    ),
                };
                parameters.push(format!("{}: {ty}", argument.item.name));
                values.push(format!("event.{key}"));
            }
            let doc = item.doc.split('`').enumerate().map(|(index, part)| match index % 2 {
                0 => part.to_owned(),
                _ => format!("[code]{part}[/code]"),
            });
            let doc = wrapped("##", &String::from_iter(doc), 100);
            writeln!(declarations, "{doc}signal {}({})", item.name, parameters.join(", "))?;
            let condition = item.get("when").map(|when| format!("if {when}:\n\t\t\t\t")).unwrap_or_default();
            writeln!(arms, "\t\t\t{condition}{}.emit({})", item.name, values.join(", "))?;
        }
    }
    if let Some(signal) = unused.first() {
        bail!("the signal `{}` names no event", signal.item.name);
    }
    Ok(format!(
        "@icon(\"icons/town.svg\")
class_name TownclockSignals
extends TownclockTown
## The signals that the town's events become. The [TownclockAutoload] has them all.

{declarations}

func _emit_signals_of(event: Dictionary) -> void:
\tmatch event.type:
{arms}"
    ))
}
