//! The reference page of script ops, their answers, and events.

use std::fmt::Write;

use anyhow::Result;

use crate::model::{Field, Protocol, Target, Type};

pub fn write(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "# Ops, answers and events

This is the reference for [scripts](scripts.md). Most ops are also calls of the same name in Rust, C, C++ and Godot;
[a few names differ](compatibility.md#names-that-differ).

A moment is text such as `\"3 09:40\"` or `\"winter 12 09:40:30\"`. A location is `world/place`, `world/x,y` or
`world/x,y,z`, or an NPC's `@binding`. A position is a list of two or three numbers, as its world has, and
`null` in a world with no geometry. Fields in brackets may be left out.

## Ops\n",
    );
    let mut section = "";
    for call in protocol.calls_in(Target::Script) {
        if std::mem::replace(&mut section, &call.section) != call.section {
            writeln!(out, "\n### {section}\n\n| `op` | Fields | What it does | Answer |\n|---|---|---|---|")?;
        }
        let fields = call.arguments.iter().map(|argument| match &argument.item.name {
            _ if argument.ty == Type::Object => "and others".into(),
            name if argument.may_be_left_out() => format!("[`{name}`]"),
            name => format!("`{name}`"),
        });
        let answer = match &call.answer.ty {
            Type::Record(name) => link(name),
            _ => list(&protocol.answer_keys(call)?),
        };
        let (fields, doc) = (Vec::from_iter(fields).join(", "), protocol.summary(&call.item.doc));
        writeln!(out, "| `{}` | {fields} | {doc} | {answer} |", call.op())?;
    }
    out += "\n## Events\n
Each has a `type`, its own `time`, and the `id` of its entity or story beat. A field with no value is left out.

| `type` | What happened | Other fields |\n|---|---|---|\n";
    for event in &protocol.events.variants {
        let fields = match event.payload.as_ref().map(|payload| &payload.ty) {
            Some(Type::Record(name)) => link(name),
            _ => list(&event.fields),
        };
        writeln!(out, "| `{}` | {} | {fields} |", event.word(), protocol.summary(&event.item.doc))?;
    }
    out += "\n## Records\n";
    for record in protocol.records_in(Target::Script) {
        let doc = protocol.summary(&record.item.doc);
        writeln!(out, "\n### {}\n\n{doc}\n\n| Field | Meaning |\n|---|---|", record.item.name)?;
        for field in record.fields.iter().filter(|field| field.is_shown_in(Target::Script)) {
            let keys = match &field.ty {
                Type::Record(name) if field.item.has("flatten") => format!("Those of {}", link(name)),
                _ => list(&protocol.keys(std::slice::from_ref(field), Target::Script)?),
            };
            writeln!(out, "| {keys} | {} |", protocol.summary(&field.item.doc))?;
        }
    }
    out += "\n## Words\n";
    for word in &protocol.words {
        let doc = protocol.summary(&word.item.doc);
        writeln!(out, "\n### {}\n\n{doc}\n\n| Word | Meaning |\n|---|---|", word.item.name)?;
        for variant in &word.variants {
            writeln!(out, "| `{}` | {} |", variant.word(), protocol.summary(&variant.item.doc))?;
        }
    }
    Ok(out)
}

fn link(name: &str) -> String {
    format!("[{name}](#{})", name.to_lowercase())
}

fn list(fields: &[Field]) -> String {
    let entry = |Field { item, ty, .. }: &Field| match ty.inner() {
        Type::Word(name) | Type::Record(name) => format!("`{}` ({})", item.name, link(name)),
        Type::Coordinates => format!("`{}` (a `world` and a `position`)", item.name),
        Type::List(element) => match &**element {
            Type::Record(name) => format!("`{}` (a list of {})", item.name, link(name)),
            _ => format!("`{}` (a list)", item.name),
        },
        _ => format!("`{}`", item.name),
    };
    Vec::from_iter(fields.iter().map(entry)).join(", ")
}
