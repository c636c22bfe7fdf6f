//! C#'s enums, records and methods, over the C library.

use std::fmt::Write;

use anyhow::{Context, Result, bail};
use heck::{ToLowerCamelCase, ToUpperCamelCase};

use crate::c_types::count_of;
use crate::docs::{listed, wrapped};
use crate::model::{Call, Enum, Field, Item, Protocol, Target, Type};

/// One property of a struct.
struct Property {
    name: String,
    doc: String,
    ty: String,
    /// The expression that reads it from the C struct `from`.
    value: String,
}

pub fn types(protocol: &Protocol) -> Result<String> {
    let mut out = String::new();
    for word in protocol.words.iter().chain([&protocol.events]) {
        choice(&mut out, protocol, word)?;
    }
    for record in protocol.answers_in(Target::CSharp) {
        let fields = record.fields.iter().filter(|field| field.item.is_in(Target::CSharp));
        let properties = fields.map(|field| properties(protocol, field)).collect::<Result<Vec<_>>>()?;
        let Item { name, doc, .. } = &record.item;
        structure(&mut out, [name, &format!("Townclock{name}")], &summary(protocol, doc), properties)?;
    }
    let doc = "Something that happened. The properties that its kind does not set are null, false or zero.";
    let properties =
        event_fields(protocol)?.iter().map(|field| properties(protocol, field)).collect::<Result<_>>()?;
    structure(&mut out, ["TownEvent", "TownclockEvent"], &summary(protocol, doc), properties)?;
    Ok(file(&out))
}

pub fn calls(protocol: &Protocol) -> Result<String> {
    let mut methods = String::new();
    for call in protocol.calls_in(Target::CSharp) {
        method(&mut methods, protocol, call).with_context(|| format!("in `{}` for C#", call.item.name))?;
    }
    Ok(file(&format!("public sealed unsafe partial class Town\n{{\n{}}}", indented(&methods))))
}

fn file(body: &str) -> String {
    let usings = "using System.Collections.Generic;\nusing Townclock.Interop;";
    format!("#nullable enable\n{usings}\n\nnamespace Townclock\n{{\n{}}}\n", indented(body))
}

fn indented(text: &str) -> String {
    textwrap::indent(text.trim_end(), "    ").replace("\n    \n", "\n\n") + "\n"
}

fn summary(protocol: &Protocol, doc: &str) -> String {
    let doc =
        protocol.doc(doc, Target::CSharp).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let marked = doc.split('`').enumerate().map(|(index, part)| match index % 2 {
        0 => part.into(),
        _ => format!("<c>{part}</c>"),
    });
    wrapped("///", &format!("<summary>{}</summary>", String::from_iter(marked)), 108)
}

fn choice(out: &mut String, protocol: &Protocol, word: &Enum) -> Result<()> {
    let mut variants = String::new();
    for (number, variant) in (1..).zip(&word.variants) {
        let fields = Vec::from_iter(
            protocol.event_fields(variant)?.iter().map(|one| one.item.name.to_upper_camel_case()),
        );
        let sets = if fields.is_empty() { String::new() } else { format!(" It sets {}.", listed(fields)) };
        let doc = summary(protocol, &(protocol.doc(&variant.item.doc, Target::CSharp) + &sets));
        writeln!(variants, "{doc}{} = {number},", variant.item.name)?;
    }
    let doc = summary(protocol, &word.item.doc);
    Ok(write!(out, "{doc}public enum {}\n{{\n{}}}\n\n", word.item.name, indented(&variants))?)
}

/// As in C, all kinds of event share one struct, so that taking them makes no garbage.
fn event_fields(protocol: &Protocol) -> Result<Vec<Field>> {
    let field = |name: &str, doc: &str, ty| Field {
        item: Item { name: name.into(), doc: doc.into(), ..Item::default() },
        ty,
        rust: String::new(),
    };
    let mut all = vec![
        field("kind", "Its comment says which other properties are set.", Type::Word("EventKind".into())),
        field("time", "When it happened, which may be earlier than the clock.", Type::Moment),
        field("id", "The entity, or the story beat, that it is about.", Type::Text),
    ];
    for event in &protocol.events.variants {
        for own in protocol.event_fields(event)? {
            let ty = match own.ty {
                Type::Bool | Type::Vector | Type::Dimensions | Type::Option(_) => own.ty.clone(),
                _ => Type::Option(own.ty.clone().into()),
            };
            let doc = format!("In `{}`: {} ", event.item.name, own.item.doc);
            match all.iter_mut().find(|known| known.item.name == own.item.name) {
                Some(known) => {
                    known.item.doc += &doc;
                    known.ty = if known.ty.is_optional() { known.ty.clone() } else { ty };
                }
                None => all.push(field(&own.item.name, &doc, ty)),
            }
        }
    }
    Ok(all)
}

fn structure(
    out: &mut String,
    [name, native]: [&str; 2],
    doc: &str,
    properties: Vec<Vec<Property>>,
) -> Result<()> {
    let (mut assignments, mut members, mut shown) = (String::new(), String::new(), String::new());
    for Property { name, doc, ty, value } in properties.into_iter().flatten() {
        writeln!(assignments, "{name} = {value};")?;
        writeln!(members, "\n{doc}public {ty} {name} {{ get; internal set; }}")?;
        write!(shown, ",\n    (nameof({name}), {name})")?;
    }
    write!(
        members,
        "\n/// <inheritdoc/>\npublic override readonly string ToString() => Records.Show(\n    {name:?}{shown});"
    )?;
    let constructor =
        format!("internal unsafe {name}({native}* from, Texts texts)\n{{\n{}}}\n", indented(&assignments));
    Ok(write!(out, "{doc}public struct {name}\n{{\n{}}}\n\n", indented(&(constructor + &members)))?)
}

fn properties(protocol: &Protocol, field: &Field) -> Result<Vec<Property>> {
    let (name, is_optional) = (&field.item.name, field.ty.is_optional());
    let (from, mark) = (format!("from->@{name}"), if is_optional { "?" } else { "" });
    let property = |name: &str, doc: &str, ty: &str, value: String| Property {
        name: name.to_upper_camel_case(),
        doc: summary(protocol, doc.trim_end()),
        ty: ty.into(),
        value,
    };
    let one = |ty: &str, is_some: &str, value: String| {
        let value = if is_optional { format!("{is_some} ? {value} : ({ty}?)null") } else { value };
        vec![property(name, &field.item.doc, &format!("{ty}{mark}"), value)]
    };
    let text = |from: &str| format!("texts.{}({from})", if is_optional { "Optional" } else { "Get" });
    Ok(match field.ty.inner() {
        Type::Text => vec![property(name, &field.item.doc, &format!("string{mark}"), text(&from))],
        Type::Json => {
            let doc = format!("{} It is JSON.", field.item.doc.trim_end());
            vec![property(name, &doc, &format!("string{mark}"), text(&from))]
        }
        Type::Bool => one("bool", &format!("from->has_{name}"), from),
        Type::Number => one("double", "", from),
        Type::Count | Type::Dimensions => one("int", &format!("{from} >= 0"), format!("(int){from}")),
        Type::Moment => one("Moment", &format!("{from} != 0"), format!("new Moment({from})")),
        Type::Vector => one("Vector3d", "", format!("new Vector3d({from})")),
        Type::Coordinates if field.item.has("flatten") => {
            let (doc, dimensions) = (&field.item.doc, "How many numbers of `Position` mean something.");
            vec![
                property("world", doc, &format!("string{mark}"), text(&format!("{from}.world"))),
                property("position", doc, "Vector3d", format!("new Vector3d({from}.position)")),
                property("dimensions", dimensions, "int", format!("(int){from}.dimensions")),
            ]
        }
        Type::Coordinates => {
            one("Coordinates", &format!("{from}.world != null"), format!("new Coordinates(&{from}, texts)"))
        }
        Type::Word(word) if protocol.word(word).is_ok_and(|word| word.item.has("c_text")) => {
            one(word, "", format!("texts.Word<{word}>({from})"))
        }
        Type::Word(word) => one(word, &format!("{from} != 0"), format!("({word}){from}")),
        Type::List(element) if **element == Type::Text => {
            one("IReadOnlyList<string>", "", format!("texts.List({from}, from->{})", count_of(name)))
        }
        other => bail!("a C# struct cannot hold `{name}`, which is {other:?}"),
    })
}

fn method(out: &mut String, protocol: &Protocol, call: &Call) -> Result<()> {
    let (mut parameters, mut values) = (Vec::new(), String::new());
    for (field, has_default) in call.arguments_with_defaults() {
        let (ty, default, value) = argument(field)?;
        let default = if has_default { format!(" = {default}") } else { String::new() };
        parameters.push(format!("{ty} {}{default}", field.item.name.to_lower_camel_case()));
        write!(values, "{value}, ")?;
    }
    let native = |outputs: &str| {
        format!("Native.townclock_{}(Pointer, {values}{outputs}call.Error)", call.item.name_by("c_name"))
    };
    let single = |ty: &str, outputs: &str, answer: &str| {
        format!("{ty} answer;\ncall.Check({});\nreturn {answer};", native(&format!("&answer, {outputs}")))
    };
    let list = |ty: &str, items: &str, answer: &str| {
        let fill = native(&format!("{items}, call.Capacity(sizeof({ty})), call.Count, "));
        format!("while (call.IsShort(sizeof({ty}), {fill})) {{ }}\n{answer}")
    };
    let (ty, body) = match &call.answer.ty {
        Type::Unit => ("void".into(), format!("call.Check({});", native(""))),
        Type::Bool => ("bool".into(), single("bool", "", "answer")),
        Type::Number => ("double".into(), single("double", "", "answer")),
        Type::Count => ("int".into(), single("uint", "", "(int)answer")),
        Type::Hash => ("ulong".into(), single("ulong", "", "answer")),
        Type::Moment => ("Moment".into(), single("long", "", "new Moment(answer)")),
        Type::Text => ("string".into(), single("byte*", "", "call.Texts.Get(answer)")),
        Type::Value => ("Value".into(), single("TownclockValue", "", "new Value(&answer, call.Texts)")),
        Type::Values => (
            "Dictionary<string, Value>".into(),
            list("TownclockNamedValue", "(TownclockNamedValue*)call.Items", "return call.ReadValues();"),
        ),
        Type::Record(name) => {
            let size = format!("(nuint)sizeof(Townclock{name}), ");
            (
                name.clone(),
                single(&format!("Townclock{name}"), &size, &format!("new {name}(&answer, call.Texts)")),
            )
        }
        Type::List(element) => match &**element {
            Type::Text => {
                ("string[]".into(), list("byte*", "(byte**)call.Items", "return call.ReadTexts();"))
            }
            Type::Record(name) => {
                let items = format!("(Townclock{name}*)call.Items, (nuint)sizeof(Townclock{name})");
                let read = format!(
                    "return call.Read<Townclock{name}, {name}>((from, texts) => new {name}(from, texts));"
                );
                (format!("{name}[]"), list(&format!("Townclock{name}"), &items, &read))
            }
            other => bail!("a method cannot give a list of {other:?}"),
        },
        other => bail!("a method cannot give {other:?}"),
    };
    let body = format!("{{\n{}}}", indented(&format!("using var call = handle.Begin();\n{body}")));
    let (doc, name) = (summary(protocol, &call.item.doc), call.item.name_by("c_name").to_upper_camel_case());
    Ok(match call.is_property() {
        true => write!(out, "{doc}public {ty} {name}\n{{\n{}}}\n\n", indented(&format!("get\n{body}"))),
        false => write!(out, "{doc}public {ty} {name}({})\n{body}\n\n", parameters.join(", ")),
    }?)
}

/// Its type, its default if it has one, and what is passed on to C.
fn argument(field: &Field) -> Result<(String, String, String)> {
    let (name, default) =
        (field.item.name.to_lower_camel_case(), field.item.get("default").unwrap_or_default());
    let checked = |method: &str| format!("call.{method}({name}, nameof({name}))");
    let (ty, default, value) = match (field.ty.inner(), field.ty.is_optional()) {
        (Type::Text | Type::Json, false) => ("string", format!("{default:?}"), checked("Text")),
        (Type::Text, true) => ("string?", "null".into(), checked("OptionalText")),
        (Type::Bool, false) => ("bool", default.into(), name.clone()),
        (Type::Number, false) => ("double", default.into(), name.clone()),
        (Type::Count, false) => ("int", default.into(), format!("Call.Unsigned({name}, nameof({name}))")),
        (Type::Moment, false) => ("Moment", String::new(), format!("{name}.Millis")),
        (Type::Location, false) => ("At", String::new(), format!("{name}.ToNative(call, nameof({name}))")),
        (Type::Value, false) => ("Value", String::new(), format!("{name}.ToNative(call)")),
        (Type::Values, false) => (
            "IEnumerable<KeyValuePair<string, Value>>",
            String::new(),
            format!("call.Values({name}, out var count), count"),
        ),
        (Type::Word(word), false) => (&**word, String::new(), format!("(Townclock{word}){name}")),
        (Type::Other(other), false) => {
            (&**other, "default".into(), format!("call.Keep({name}.ToNative(call))"))
        }
        _ => bail!("a method cannot take {:?}", field.ty),
    };
    Ok((ty.into(), default, value))
}
