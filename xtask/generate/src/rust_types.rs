//! The library's enums, records and events, and their JSON.

use std::fmt::Write;

use anyhow::Result;

use crate::model::{Enum, Field, Item, Protocol, Record, Target, Type};

/// The adapters turn the feature on, so that their matches need no `_`.
const MAY_GROW: &str = "#[cfg_attr(not(feature = \"exhaustive\"), non_exhaustive)]\n";

fn is_plain(word: &Enum) -> bool {
    word.variants.iter().all(|variant| variant.payload.is_none() && variant.fields.is_empty())
}

/// The enums that hold nothing, and so depend on nothing.
pub fn words(protocol: &Protocol) -> Result<String> {
    let mut out = String::from("//! The enums that scripts write as words.\n\n");
    protocol
        .words
        .iter()
        .filter(|word| is_plain(word))
        .try_for_each(|word| choice(&mut out, protocol, word))?;
    Ok(out)
}

pub fn records(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "//! The answers of calls, and the kinds of event.

        use std::sync::Arc;

        use super::Coordinates;
        use crate::content::Value;
        use crate::time::Moment;
        use crate::words::*;\n\n",
    );
    for word in protocol.words.iter().filter(|word| !is_plain(word)).chain([&protocol.events]) {
        choice(&mut out, protocol, word)?;
    }
    for Record { item, generics, fields } in
        protocol.records.iter().filter(|record| !record.item.has("getters"))
    {
        let fields = field_list(protocol, fields, "pub ");
        write!(out, "{}pub struct {}{generics} {{\n{fields}}}\n\n", heading(protocol, item), item.name)?;
    }
    Ok(out)
}

fn heading(protocol: &Protocol, item: &Item) -> String {
    let derives = item.get("derive").unwrap_or("Clone, Debug");
    let growth = if item.has("closed") { "" } else { MAY_GROW };
    format!("{}#[derive({derives})]\n{growth}", protocol.comment("///", &item.doc, Target::Rust))
}

fn field_list(protocol: &Protocol, fields: &[Field], visibility: &str) -> String {
    let line = |Field { item, rust, ty }: &Field| {
        let doc =
            if *ty.inner() == Type::Json { format!("{} It is JSON.", item.doc) } else { item.doc.clone() };
        format!("{}{visibility}{}: {rust},\n", protocol.comment("///", &doc, Target::Rust), item.name)
    };
    fields.iter().map(line).collect()
}

fn choice(out: &mut String, protocol: &Protocol, word: &Enum) -> Result<()> {
    let (name, generics, is_event) = (&word.item.name, &word.generics, std::ptr::eq(word, &protocol.events));
    let (mut variants, mut words, mut all) = (String::new(), String::new(), Vec::new());
    for variant in &word.variants {
        let (body, rest) = match &variant.payload {
            Some(payload) => (format!("({})", payload.rust), "(_)"),
            None if variant.fields.is_empty() => (String::new(), ""),
            None => (format!(" {{\n{}}}", field_list(protocol, &variant.fields, "")), " { .. }"),
        };
        let (doc, own) = (protocol.comment("///", &variant.item.doc, Target::Rust), &variant.item.name);
        let growth = if is_event && variant.payload.is_none() { MAY_GROW } else { "" };
        writeln!(variants, "{doc}{growth}{own}{body},")?;
        writeln!(words, "Self::{own}{rest} => {:?},", variant.word())?;
        all.push(format!("Self::{own}"));
    }
    let (visibility, receiver) = (
        if word.item.has("closed") { "pub" } else { "pub(crate)" },
        if is_plain(word) { "self" } else { "&self" },
    );
    let all = format!(
        "/// All of them, in order.
        #[allow(dead_code, reason = \"not every enum is read from text\")]
        {visibility} const ALL: [Self; {}] = [{}];\n\n",
        all.len(),
        all.join(", ")
    );
    Ok(write!(
        out,
        "{}pub enum {name}{generics} {{\n{variants}}}

        impl {name}{} {{
            {}/// The word for it in files and scripts, such as `{}`.
            pub fn name({receiver}) -> &'static str {{ match self {{ {words} }} }}
        }}\n\n",
        heading(protocol, &word.item),
        generics.replace("'a", "'_"),
        if is_plain(word) { &all } else { "" },
        word.variants[0].word(),
    )?)
}

/// How scripts write each enum, record and event.
pub fn json(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "//! Enums, records and events as scripts write them.

        use crate::protocol::output::{ObjectWriter, ToJson};
        use crate::live::{Step, records::*};
        use crate::text::Json;
        use crate::time::Calendar;
        use crate::words::*;\n\n",
    );
    let mut implement = |name: &str, body: String| {
        let calendar = if body.contains("calendar") { "calendar" } else { "_" };
        write!(
            out,
            "impl ToJson for {name} {{ fn json(&self, {calendar}: &Calendar) -> Json {{ {body} }} }}\n\n"
        )
    };
    for Enum { item, generics, .. } in &protocol.words {
        implement(&format!("{}{}", item.name, generics.replace("'a", "'_")), "self.name().into()".into())?;
    }
    for record in protocol.answers_in(Target::Script) {
        let fields = Vec::from_iter(record.fields.iter().map(|field| (field, record.read("self", field))));
        implement(&record.rust(), format!("ObjectWriter::new(calendar){}.finish()", members(&fields)))?;
    }
    let mut arms = String::new();
    for event in &protocol.events.variants {
        let (pattern, fields) = protocol.match_event(event)?;
        writeln!(arms, "{pattern} => object{},", members(&fields))?;
    }
    implement(
        "EventKind",
        format!("let object = ObjectWriter::new(calendar); match self {{ {arms} }}.finish()"),
    )?;
    Ok(out)
}

/// The chain of `ObjectWriter` calls for some fields, each with the expression that reads it.
fn members(fields: &[(&Field, String)]) -> String {
    let value_of = |ty| fields.iter().find(|(field, _)| field.ty == ty).map(|(_, value)| value.clone());
    let dimensions = value_of(Type::Dimensions)
        .or_else(|| Some(value_of(Type::Coordinates)? + ".dimensions"))
        .unwrap_or("3".into());
    let member = |(field, value): &(&Field, String)| {
        let (key, value) = (field.item.name_by("key"), crate::borrowed(value));
        match field.ty.inner() {
            Type::Coordinates if field.item.has("flatten") => format!(".coordinates({})", &value[1..]),
            _ if field.item.has("flatten") => format!(".flatten({value})"),
            Type::Vector if field.item.has("sparse") => {
                format!(".sparse_position({key:?}, {}, {dimensions})", &value[1..])
            }
            Type::Vector => format!(".position({key:?}, {}, {dimensions})", &value[1..]),
            Type::List(inner) if **inner == Type::Vector => {
                format!(".positions({key:?}, {value}, {dimensions})")
            }
            Type::Json if field.rust.contains('&') => format!(".embedded({key:?}, {})", &value[1..]),
            Type::Json => format!(".embedded({key:?}, {}.as_deref())", &value[1..]),
            Type::Values => format!(".values({key:?}, {value})"),
            Type::Bytes => format!(".bytes({key:?}, {}.as_deref())", &value[1..]),
            _ if field.item.has("sparse") => format!(".sparse({key:?}, {value})"),
            _ => format!(".field({key:?}, {value})"),
        }
    };
    fields.iter().filter(|(field, _)| field.is_shown_in(Target::Script)).map(member).collect()
}
