//! The library's commands and queries: as methods, as values, and as lines of a script.

use std::fmt::Write;

use anyhow::{Result, bail};

use crate::docs::names;
use crate::model::{Call, Field, Item, Protocol, Target, Type};

/// `Town`'s public methods.
pub fn methods(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "//! The declared calls, as methods of a town.

        use std::sync::Arc;

        use crate::protocol::{Command, CommandAnswer, handlers, shorthands};
        use crate::content::Value;
        use crate::live::{At, Hold, Observer, Step, Town, records::*};
        use crate::time::Moment;
        use crate::words::*;
        use crate::Error;

        impl Town {\n",
    );
    for call in protocol.calls_in(Target::Rust) {
        let (name, variant) = (&call.item.name, call.variant());
        let given = Vec::from_iter(call.arguments.iter().map(|Field { item, rust, .. }| match rust {
            _ if rust.starts_with("impl IntoIterator") => format!("{}.into_iter().collect()", item.name),
            _ if rust.starts_with("impl Into") => format!("{}.into()", item.name),
            _ => item.name.clone(),
        }));
        let body = if call.is_command && call.item.is_in(Target::Script) {
            let field = |(name, value): (&str, &String)| {
                if name == value { name.into() } else { format!("{name}: {value}") }
            };
            let fields = Vec::from_iter(names(&call.arguments).zip(&given).map(field));
            let apply = format!("self.apply(&Command::{variant}{})", braces(&fields));
            match (&call.answer.ty, call.can_fail) {
                (Type::Unit, true) => format!("{apply}.map(drop)"),
                (Type::Unit, false) => format!("_ = {apply};"),
                (_, true) => format!(
                    "let CommandAnswer::{variant}(answer) = {apply}? else {{ unreachable!(\"each command has its own answer\") }};
                    Ok(answer)"
                ),
                (_, false) => bail!("`{name}` is a command with an answer, so it must return a Result"),
            }
        } else {
            format!(
                "{}::{name}(self, {})",
                if call.is_command { "shorthands" } else { "handlers" },
                given.join(", ")
            )
        };
        let doc = protocol.comment("///", &call.item.doc, Target::Rust);
        write!(out, "{doc}pub {} {{ {body} }}\n\n", call.signature)?;
    }
    Ok(out + "}\n")
}

/// `Command` and `Query`, their answers, and what carries each out.
pub fn ops(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "//! Commands, queries and their answers as values, and the handler of each.

        #![allow(missing_docs, reason = \"each is as the method or the op of its name\")]

        use std::borrow::Cow;
        use std::sync::Arc;

        use crate::protocol::{Object, handlers};
        use crate::content::Value;
        use crate::inspect::Why;
        use crate::live::{At, Step, Town, records::*};
        use crate::time::Moment;
        use crate::words::*;
        use crate::Error;\n\n",
    );
    for (kind, is_command) in [("Command", true), ("Query", false)] {
        let (mut variants, mut answers, mut arms) = (String::new(), String::new(), String::new());
        for call in protocol.calls_in(Target::Script).filter(|call| call.is_command == is_command) {
            let variant = call.variant();
            let field =
                |argument: &Field| Ok(format!("{}: {}", argument.item.name, argument_type(&argument.ty)?));
            let fields = call.arguments.iter().map(field).collect::<Result<Vec<_>>>()?;
            writeln!(variants, "{variant}{},", braces(&fields))?;
            let given = call.arguments.iter().map(|Field { item, ty, .. }| match ty.inner() {
                Type::Bytes => format!("{}.as_deref()", item.name),
                Type::Values | Type::Object => item.name.clone(),
                Type::Text if !ty.is_optional() => item.name.clone(),
                _ => format!("*{}", item.name),
            });
            let refusal = if call.can_fail { "?" } else { "" };
            let run =
                format!("handlers::{}(town, {}){refusal}", call.item.name, Vec::from_iter(given).join(", "));
            let answer = match answer_type(&call.answer) {
                None => format!("{{ {run}; {kind}Answer::Done }}"),
                Some((ty, collect)) => {
                    writeln!(answers, "{variant}({ty}),")?;
                    format!("{kind}Answer::{variant}({run}{collect})")
                }
            };
            writeln!(arms, "{} => {answer},", pattern("Self", call))?;
        }
        let (done, answer, run) = match is_command {
            true => (
                "Done,\n",
                "CommandAnswer",
                "pub(in crate::protocol) fn run(&self, town: &mut Town) -> Result<CommandAnswer, Error>",
            ),
            false => (
                "",
                "QueryAnswer<'a>",
                "pub fn run<'t>(&self, town: &'t Town) -> Result<QueryAnswer<'t>, Error>",
            ),
        };
        write!(
            out,
            "#[derive(Clone, Debug, PartialEq)] pub enum {kind}<'a> {{ {variants} }}

            #[derive(Clone, Debug)]
            #[allow(clippy::large_enum_variant, reason = \"answers are not stored\")]
            pub enum {answer} {{ {done}{answers} }}

            impl {kind}<'_> {{ {run} {{ Ok(match self {{ {arms} }}) }} }}\n\n"
        )?;
    }
    Ok(out)
}

/// Ops and their answers to and from the lines of a script.
pub fn lines(protocol: &Protocol) -> Result<String> {
    let (mut all, mut reads, mut writes) = (Vec::new(), String::new(), String::new());
    let (mut echoes, mut command_answers, mut query_answers) = (String::new(), String::new(), String::new());
    for call in protocol.calls_in(Target::Script) {
        let (op, variant, kind) =
            (call.op(), call.variant(), if call.is_command { "Command" } else { "Query" });
        let (rest, named): (Vec<_>, Vec<_>) =
            call.arguments.iter().partition(|argument| argument.ty == Type::Object);
        let keys = format!("&{:?}", Vec::from_iter(named.iter().map(|argument| &argument.item.name)));
        let mut fields = Vec::from_iter(named.iter().map(|one| match one.is_true_by_default() {
            true => format!("{0}: line.get::<Option<_>>({0:?})?.unwrap_or(true)", one.item.name),
            false => format!("{0}: line.get({0:?})?", one.item.name),
        }));
        fields.extend(rest.iter().map(|one| format!("{}: line.rest({keys})", one.item.name)));
        let check = if rest.is_empty() { format!("line.allow({keys})?;") } else { String::new() };
        writeln!(reads, "{op:?} => {{ {check} Self::{kind}({kind}::{variant}{}) }}", braces(&fields))?;
        let members =
            call.arguments.iter().map(|one @ Field { item: Item { name, .. }, ty, .. }| match ty.inner() {
                _ if one.is_true_by_default() => format!(".field({name:?}, {name})"),
                Type::Object => format!(".flatten({name})"),
                Type::Values => format!(".values({name:?}, {name})"),
                Type::Bytes => format!(".bytes({name:?}, {name}.as_deref())"),
                Type::Vector => format!(".position({name:?}, *{name}, 3)"),
                _ => format!(".sparse({name:?}, {name})"),
            });
        let members = String::from_iter(members);
        writeln!(writes, "Self::{kind}({}) => line({op:?}){members},", pattern(kind, call))?;
        for name in call.arguments.iter().filter(|one| one.item.has("echo")).map(|one| &one.item.name) {
            writeln!(
                echoes,
                "if let Self::{variant} {{ {name}, .. }} = self {{ object = object.field({name:?}, {name}); }}"
            )?;
        }
        let answers = if call.is_command { &mut command_answers } else { &mut query_answers };
        match call.answer.ty {
            Type::Unit => {}
            Type::Record(_) | Type::Other(_) => {
                writeln!(answers, "Self::{variant}(answer) => object.flatten(answer),")?
            }
            _ => writeln!(
                answers,
                "Self::{variant}(answer) => object.field({:?}, answer),",
                call.answer_name()
            )?,
        }
        all.push(op);
    }
    Ok(format!(
        "//! Ops and their answers as the lines of a script.

        use crate::protocol::input::LineReader;
        use crate::protocol::output::{{ObjectWriter, ToJson}};
        use crate::protocol::{{Command, CommandAnswer, Op, Query, QueryAnswer}};
        use crate::text::Json;
        use crate::time::Calendar;
        use crate::Error;

        impl<'a> Op<'a> {{
            pub(crate) const NAMES: &'static [&'static str] = &{all:?};

            pub(in crate::protocol) fn read(line: &LineReader<'a, '_>) -> Result<Self, Error> {{
                Ok(match line.get(\"op\")? {{
                    {reads}
                    unknown => return Err(Error::unknown(\"op\", unknown, Self::NAMES.iter().copied())),
                }})
            }}
        }}

        impl ToJson for Op<'_> {{
            fn json(&self, calendar: &Calendar) -> Json {{
                let line = |op: &str| ObjectWriter::new(calendar).field(\"op\", &op);
                match self {{ {writes} }}.finish_without_nulls()
            }}
        }}

        impl Command<'_> {{
            /// Adds the arguments that its answer repeats.
            pub(in crate::protocol) fn echo<'c>(&self, mut object: ObjectWriter<'c>) -> ObjectWriter<'c> {{ {echoes} object }}
        }}

        impl ToJson for CommandAnswer {{
            fn json(&self, calendar: &Calendar) -> Json {{
                let object = ObjectWriter::new(calendar);
                match self {{ Self::Done => object, {command_answers} }}.finish()
            }}
        }}

        impl ToJson for QueryAnswer<'_> {{
            fn json(&self, calendar: &Calendar) -> Json {{
                let object = ObjectWriter::new(calendar);
                match self {{ {query_answers} }}.finish()
            }}
        }}\n"
    ))
}

fn braces(fields: &[impl AsRef<str>]) -> String {
    let fields = Vec::from_iter(fields.iter().map(AsRef::as_ref));
    if fields.is_empty() { String::new() } else { format!(" {{ {} }}", fields.join(", ")) }
}

fn pattern(kind: &str, call: &Call) -> String {
    format!("{kind}::{}{}", call.variant(), braces(&Vec::from_iter(names(&call.arguments))))
}

fn argument_type(ty: &Type) -> Result<String> {
    Ok(match ty {
        Type::Bool => "bool".into(),
        Type::Number => "f64".into(),
        Type::Count => "u32".into(),
        Type::Text => "&'a str".into(),
        Type::Object => "Object".into(),
        Type::Bytes => "Cow<'a, [u8]>".into(),
        Type::Moment => "Moment".into(),
        Type::Location => "At<'a>".into(),
        Type::Vector => "[f64; 3]".into(),
        Type::Values => "Vec<(&'a str, Value)>".into(),
        Type::Word(name) => name.clone(),
        Type::Option(inner) => format!("Option<{}>", argument_type(inner)?),
        other => bail!("an op cannot take {other:?}"),
    })
}

/// The type in which an answer is kept, and what turns the handler's result into that.
fn answer_type(answer: &Field) -> Option<(String, &'static str)> {
    let ty = answer.rust.replace("'_", "'a").replace("& str", "&'a str");
    let element = ty.strip_prefix("impl Iterator < Item = ").and_then(|rest| rest.split(" + use").next());
    match element.and_then(|element| element.strip_suffix('>')) {
        Some(element) => Some((format!("Vec<{element}>"), ".collect()")),
        None => (answer.ty != Type::Unit).then_some((ty, "")),
    }
}
