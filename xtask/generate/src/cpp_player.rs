//! The part of the C library's test player that follows from the protocol. The player answers scripts through
//! the C++ wrapper, so that its answers can be compared with the library's.

use std::fmt::Write;

use anyhow::{Result, bail};
use heck::ToSnakeCase;

use crate::c_types::count_of;
use crate::model::{Field, Protocol, Target, Type};

pub fn write(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "// The declared structs as JSON, and the ops that are one declared call.\n#pragma once\n\n#include \"line.hpp\"\n",
    );
    let mut convert = |name: &str, body: String| {
        write!(
            out,
            "\ninline Json json([[maybe_unused]] const Line &line, const Townclock{name} &from) {{\n{body}    return object;\n}}\n"
        )
    };
    for record in protocol.answers_in(Target::C) {
        convert(
            &record.item.name,
            format!("    Json object;\n{}", members(protocol, &record.fields, "    ")?),
        )?;
    }
    let mut body = String::from(
        "    const std::string type = townclock_event_kind_name(from.kind);
    Json object = {{\"type\", type}, {\"time\", line.written(from.time)}, {\"id\", from.id}};\n",
    );
    for event in &protocol.events.variants {
        let members = members(protocol, protocol.event_fields(event)?, "        ")?;
        if !members.is_empty() {
            write!(body, "    if (type == {:?}) {{\n{members}    }}\n", event.word())?;
        }
    }
    convert("Event", body)?;

    out += "\n// Null for any other op.\ninline Json play_declared(const Line &line) {\n";
    for call in protocol.calls_in(Target::C).filter(|call| call.item.is_in(Target::Script)) {
        let arguments = call.arguments.iter().map(argument).collect::<Result<Vec<_>>>()?.join(", ");
        let result = format!("line.town.{}({arguments})", call.item.name_by("c_name"));
        let key = call.answer_name();
        let answer = match &call.answer.ty {
            Type::Unit => {
                let echoes = call.arguments.iter().filter(|one| one.item.has("echo"));
                let echoes = echoes.map(|one| format!("{{{0:?}, line.text({0:?})}}", one.item.name));
                format!("answer({result}, Json::object({{{}}}))", Vec::from_iter(echoes).join(", "))
            }
            Type::Hash => format!("answer_as({key:?}, {result}, hash_text)"),
            Type::Record(_) => format!("answer_with({result}, line.one())"),
            Type::Option(_) => format!(
                "answer_as({key:?}, {result}, [&](auto one) {{ return one ? json(line, *one) : Json(); }})"
            ),
            Type::List(element) if **element != Type::Text => {
                format!("answer_as({key:?}, {result}, line.each())")
            }
            _ => format!("answer_as({key:?}, {result}, as_it_is)"),
        };
        writeln!(out, "    if (line.op == {:?}) return {answer};", call.op())?;
    }
    Ok(out + "    return nullptr;\n}\n")
}

fn argument(field @ Field { item, ty, .. }: &Field) -> Result<String> {
    let name = &item.name;
    Ok(match ty.inner() {
        Type::Text | Type::Location => format!("line.text({name:?})"),
        Type::Moment => format!("line.moment({name:?})"),
        Type::Bool => format!("line.fields.value({name:?}, {})", field.is_true_by_default()),
        Type::Number | Type::Count => format!("line.fields[{name:?}]"),
        Type::Word(word) => format!("line.word({name:?}, townclock_{}_name)", word.to_snake_case()),
        other => bail!("the C++ player cannot read {other:?}"),
    })
}

fn members(protocol: &Protocol, fields: &[Field], indent: &str) -> Result<String> {
    let mut out = String::new();
    for field in fields.iter().filter(|field| field.is_shown_in(Target::Script)) {
        let (name, key) = (&field.item.name, field.item.name_by("key"));
        let from = format!("from.{name}");
        let value = match (field.ty.inner(), field.ty.is_optional()) {
            (Type::Coordinates, _) if field.item.has("flatten") => {
                writeln!(out, "{indent}object.update(located({from}));")?;
                continue;
            }
            (Type::Coordinates, _) => format!("{from}.world ? located({from}) : Json()"),
            (Type::Word(word), _) if !protocol.word(word)?.item.has("c_text") => {
                format!("word_or_null(townclock_{}_name({from}))", word.to_snake_case())
            }
            (Type::Text | Type::Word(_), _) => format!("text_or_null({from})"),
            (Type::Json, _) => format!("{from} ? Json::parse({from}) : Json()"),
            (Type::Bool, true) => format!("from.has_{name} ? Json({from}) : Json()"),
            (Type::Bool, false) if field.item.has("sparse") => format!("{from} ? Json(true) : Json()"),
            (Type::Count, true) => format!("{from} >= 0 ? Json({from}) : Json()"),
            (Type::Moment, true) => format!("{from} ? line.written({from}) : Json()"),
            (Type::Moment, false) => format!("line.written({from})"),
            (Type::Vector, _) if field.item.has("sparse") => {
                format!("{from}[0] || {from}[1] || {from}[2] ? axes({from}, from.at.dimensions) : Json()")
            }
            (Type::Vector, _) => format!("axes({from}, from.dimensions)"),
            (Type::List(_), _) => format!("townclock::Names({from}, {from} + from.{})", count_of(name)),
            _ => from,
        };
        writeln!(out, "{indent}object[{key:?}] = {value};")?;
    }
    Ok(out)
}
