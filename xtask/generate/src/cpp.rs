//! The C++ wrapper's methods.

use std::fmt::Write;

use anyhow::{Result, bail};

use crate::model::{Call, Field, Protocol, Target, Type};

pub fn write(protocol: &Protocol) -> Result<String> {
    let (mut aliases, mut methods, mut section) = (String::new(), String::new(), "");
    for name in protocol.answers_in(Target::C).map(|record| &record.item.name) {
        // Xlib, for one, has a macro named `Status`.
        writeln!(aliases, "#ifndef {name}\nusing {name} = Townclock{name};\n#endif")?;
    }
    for call in protocol.calls_in(Target::C) {
        if std::mem::replace(&mut section, &call.section) != call.section {
            writeln!(methods, "\n    // {section}.")?;
        }
        method(&mut methods, call)?;
    }
    Ok(format!(
        "// The calls that the protocol declares. Each method is the C function of the same name, which has its comment.
// One that gives texts is deleted for a temporary town, which would free them before they are read.
#ifndef TOWNCLOCK_CALLS_HPP
#define TOWNCLOCK_CALLS_HPP

#include \"handle.hpp\"
#include \"types.hpp\"

namespace townclock {{

// Where one of these names is a macro, write the C name.
{aliases}
namespace detail {{

class Calls : public Handle<TownclockTown, townclock_town_free> {{
public:
    using Handle::Handle;
{methods}}};

}} // namespace detail
}} // namespace townclock

#endif
"
    ))
}

fn method(out: &mut String, call: &Call) -> Result<()> {
    let name = call.item.name_by("c_name");
    let (mut parameters, mut unnamed, mut values) = (Vec::new(), Vec::new(), String::new());
    for (argument, has_default) in call.arguments_with_defaults() {
        let (ty, value) = parameter(argument)?;
        let default = match argument.item.get("default") {
            _ if !has_default => String::new(),
            Some(default) if argument.ty == Type::Bool => format!(" = {default}"),
            _ => " = {}".into(),
        };
        parameters.push(format!("{ty}{}{default}", argument.item.name));
        unnamed.push(format!("{}{default}", ty.trim_end()));
        write!(values, ", {value}")?;
    }
    let (parameters, arguments) = (parameters.join(", "), format!("townclock_{name}{values}"));
    let one =
        |ty: &str| (ty.to_owned(), format!("{}<{ty}>", if call.is_command { "change_for" } else { "one" }));
    let list = |ty: &str| (ty.to_owned(), format!("list<{ty}>"));
    let ((result, helper), lends_texts) = match &call.answer.ty {
        Type::Unit => ((String::new(), "change".into()), false),
        Type::Bool => (one("bool"), false),
        Type::Number => (one("double"), false),
        Type::Count => (one("uint32_t"), false),
        Type::Hash => (one("uint64_t"), false),
        Type::Moment => (one("Moment"), false),
        Type::Text => (one("const char *"), true),
        Type::Value => (one("TownclockValue"), true),
        Type::Values => (list("NamedValues"), true),
        Type::Record(record) => ((format!("Townclock{record}"), format!("record<Townclock{record}>")), true),
        Type::Option(inner) => match &**inner {
            Type::Record(record) => (
                (format!("std::optional<Townclock{record}>"), format!("optional_record<Townclock{record}>")),
                true,
            ),
            other => bail!("`{name}` cannot give an optional {other:?} in C++"),
        },
        Type::List(element) => match &**element {
            Type::Record(record) => {
                ((format!("std::vector<Townclock{record}>"), format!("records<Townclock{record}>")), true)
            }
            _ => (list("Names"), true),
        },
        other => bail!("`{name}` cannot give {other:?} in C++"),
    };
    let qualifier =
        format!("{}{}", if call.is_command { "" } else { " const" }, if lends_texts { " &" } else { "" });
    writeln!(
        out,
        "    Result<{result}> {name}({parameters}){qualifier} {{\n        return {helper}({arguments});\n    }}"
    )?;
    if lends_texts && !call.is_command {
        writeln!(out, "    void {name}({}) const && = delete;", unnamed.join(", "))?;
    }
    Ok(())
}

/// Its type, ready for a name to follow, and what is passed on to C.
fn parameter(argument: &Field) -> Result<(String, String)> {
    let name = &argument.item.name;
    Ok(match argument.ty.inner() {
        Type::Text | Type::Json => ("Text ".into(), format!("{name}.chars")),
        Type::Bool => ("bool ".into(), name.clone()),
        Type::Number => ("double ".into(), name.clone()),
        Type::Count => ("uint32_t ".into(), name.clone()),
        Type::Moment => ("Moment ".into(), name.clone()),
        Type::Location => ("const At &".into(), name.clone()),
        Type::Value => ("const Value &".into(), name.clone()),
        Type::Values => ("const NamedValues &".into(), format!("{name}.data(), {name}.size()")),
        Type::Word(word) => (format!("Townclock{word} "), name.clone()),
        Type::Other(other) => (format!("const {other} &"), format!("&{name}")),
        other => bail!("`{name}` cannot be {other:?} in C++"),
    })
}
