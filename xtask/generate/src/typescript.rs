//! TypeScript types for the lines of a script, and their answers.

use std::fmt::Write;

use anyhow::{Result, bail};

use crate::model::{Enum, Field, Protocol, Target, Type};

pub fn write(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "// The lines of a script, and their answers.

/** Such as `3 09:40`. */
export type Moment = string;
/** Such as `town/bench` or `town/3,4`. */
export type Location = string;
export type Value = boolean | number | string;
export type Values = Record<string, Value>;
export interface Coordinates {
  world: string;
  position: number[] | null;
}\n",
    );
    out += &words(protocol);
    for record in protocol.answers_in(Target::Script) {
        writeln!(
            out,
            "\n/** {} */\nexport interface {} {{",
            protocol.summary(&record.item.doc),
            record.item.name
        )?;
        for field in protocol.keys(&record.fields, Target::Script)? {
            writeln!(
                out,
                "  /** {} */\n  {};",
                protocol.summary(&field.item.doc),
                member(&field, field.item.has("sparse"))?
            )?;
        }
        out += "}\n";
    }
    out += "\nexport type Event = { time: Moment; id: string } & (\n";
    for event in &protocol.events.variants {
        let fields = protocol.keys(protocol.event_fields(event)?, Target::Script)?;
        let is_left_out =
            |field: &Field| field.ty.is_optional() || field.ty == Type::Vector || field.item.has("sparse");
        writeln!(out, "  | {{ type: {:?}{} }}", event.word(), members(&fields, is_left_out)?)?;
    }
    out += ");\n\nexport type Line = { expect?: object } & (\n";
    for call in protocol.calls_in(Target::Script) {
        writeln!(out, "  | {{ op: {:?}{} }}", call.op(), members(&call.arguments, Field::may_be_left_out)?)?;
    }
    out += ");\n\n/** The fields of each op's answer, beside `ok` and `events`. */\nexport interface Answers {\n";
    for call in protocol.calls_in(Target::Script) {
        let members = members(&protocol.answer_keys(call)?, |_| false)?;
        let ty = match (&call.answer.ty, members.strip_prefix("; ")) {
            (Type::Record(name), _) => name.clone(),
            (_, Some(members)) => format!("{{ {members} }}"),
            (_, None) => "object".into(),
        };
        writeln!(out, "  {}: {ty};", call.op())?;
    }
    Ok(out
        + "}

export type Answer<Op extends Line[\"op\"]> =
  | ({ ok: true; events: Event[] } & Answers[Op])
  | { ok: false; error: string };\n")
}

/// Each enum, as a union of its words.
pub fn words(protocol: &Protocol) -> String {
    let union = |word: &Enum| {
        let words = Vec::from_iter(word.variants.iter().map(|variant| format!("{:?}", variant.word())));
        let (doc, name) = (protocol.summary(&word.item.doc), &word.item.name);
        format!("\n/** {doc} */\nexport type {name} = {};\n", words.join(" | "))
    };
    protocol.words.iter().map(union).collect()
}

fn members(fields: &[Field], is_left_out: impl Fn(&Field) -> bool) -> Result<String> {
    fields.iter().map(|field| Ok(format!("; {}", member(field, is_left_out(field))?))).collect()
}

fn member(field: &Field, is_left_out: bool) -> Result<String> {
    Ok(match &field.ty {
        Type::Object => "[field: string]: unknown".into(),
        ty if is_left_out => format!("{}?: {}", field.item.name, name_of(ty.inner())?),
        ty => format!("{}: {}", field.item.name, name_of(ty)?),
    })
}

pub fn name_of(ty: &Type) -> Result<String> {
    Ok(match ty {
        Type::Bool => "boolean".into(),
        Type::Number | Type::Count => "number".into(),
        Type::Text | Type::Hash | Type::Bytes => "string".into(),
        Type::Json => "unknown".into(),
        Type::Vector => "number[]".into(),
        Type::Moment | Type::Location | Type::Coordinates | Type::Value | Type::Values => format!("{ty:?}"),
        Type::Word(name) | Type::Record(name) => name.clone(),
        Type::Option(inner) if **inner == Type::Json => name_of(inner)?,
        Type::Option(inner) => format!("{} | null", name_of(inner)?),
        Type::List(element) => format!("{}[]", name_of(element)?),
        Type::Unit | Type::Dimensions | Type::Object | Type::Other(_) => {
            bail!("TypeScript cannot hold {ty:?}")
        }
    })
}
