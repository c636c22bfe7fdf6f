//! The C library's functions.

use std::fmt::Write;

use anyhow::{Context, Result, bail};

use crate::docs::listed;
use crate::model::{Call, Field, Protocol, Target, Type};

/// How a function hands its answer over.
#[derive(Default)]
struct Output {
    parameters: String,
    /// Checks those, before the town is changed.
    open: String,
    /// Writes `answer` through them.
    close: String,
}

pub fn write(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "//! The calls that the protocol declares.

        use std::ffi::c_char;
        use std::mem::MaybeUninit;

        use townclock::Moment;

        use crate::arguments::{TownclockAt, optional_text, text};
        use crate::options::*;
        use crate::output::{List, Out};
        use crate::result::{TownclockError, TownclockResult};
        use crate::town::{TownclockTown, ask, change};
        use crate::types::*;
        use crate::values::{TownclockMoment, TownclockNamedValue, TownclockValue};\n\n",
    );
    for call in protocol.calls_in(Target::C) {
        function(&mut out, protocol, call).with_context(|| format!("in `{}` for C", call.item.name))?;
    }
    Ok(out)
}

fn function(out: &mut String, protocol: &Protocol, call: &Call) -> Result<()> {
    let (parameters, values): (String, Vec<_>) =
        call.arguments.iter().map(argument).collect::<Result<_>>()?;
    let Output { parameters: outputs, open, close } = output(call)?;
    let has_answer = call.answer.ty != Type::Unit;

    let mut doc = protocol.doc(&call.item.doc, Target::C);
    let may_be_null = |one: &&Field| one.ty.is_optional() || one.item.has("default") && one.ty != Type::Bool;
    let mut nullable = Vec::from_iter(call.arguments.iter().filter(may_be_null).map(|one| &*one.item.name));
    nullable.extend((call.is_command && has_answer).then(|| call.answer_name()));
    if !nullable.is_empty() {
        write!(doc, " {} may be NULL.", listed(nullable))?;
    }

    let (pointer, run) = if call.is_command { ("mut", "change") } else { ("const", "ask") };
    Ok(write!(
        out,
        "{}#[unsafe(no_mangle)]
        pub unsafe extern \"C\" fn townclock_{}(
            town: *{pointer} TownclockTown, {parameters} {outputs} error: *mut TownclockError,
        ) -> TownclockResult {{
            {run}(town, error, |town, {}| {{ {open} {}town.{}({}){}; {} }})
        }}\n\n",
        protocol.comment("///", &doc, Target::C),
        call.item.name_by("c_name"),
        if close.contains("texts") { "texts" } else { "_" },
        if has_answer { "let answer = " } else { "" },
        call.item.name,
        values.join(", "),
        if call.can_fail { "?" } else { "" },
        if has_answer { &close } else { "Ok(())" },
    )?)
}

/// Its parameters in C, and the Rust expression that reads them.
fn argument(field: &Field) -> Result<(String, String)> {
    let name = &field.item.name;
    let (ty, value) = match (&field.ty, field.item.get("default")) {
        (Type::Text, Some(default)) => {
            ("*const c_char".into(), format!("optional_text({name}, {name:?})?.unwrap_or({default:?})"))
        }
        (Type::Text | Type::Json, None) => ("*const c_char".into(), format!("text({name}, {name:?})?")),
        (Type::Option(inner), _) if **inner == Type::Text => {
            ("*const c_char".into(), format!("optional_text({name}, {name:?})?"))
        }
        (Type::Bool, _) => ("bool".into(), name.clone()),
        (Type::Number, _) => ("f64".into(), name.clone()),
        (Type::Count, _) => ("u32".into(), name.clone()),
        (Type::Moment, _) => ("TownclockMoment".into(), format!("Moment::from_millis({name})")),
        (Type::Location, _) => ("TownclockAt".into(), format!("{name}.read({name:?})?")),
        (Type::Value, _) => ("TownclockValue".into(), format!("{name}.read()?")),
        (Type::Values, _) => (
            "*const TownclockNamedValue, count: usize".into(),
            format!("TownclockNamedValue::read({name}, count, {name:?})?"),
        ),
        (Type::Word(word), _) => {
            (format!("MaybeUninit<Townclock{word}>"), format!("Townclock{word}::read({name})?"))
        }
        (Type::Other(other), _) => {
            let borrow = if field.rust.starts_with('&') { "&" } else { "" };
            (format!("*const Townclock{other}"), format!("{borrow}Townclock{other}::read({name})?"))
        }
        (other, _) => bail!("a function cannot take {other:?}"),
    };
    Ok((format!("{name}: {ty},"), value))
}

fn output(call: &Call) -> Result<Output> {
    let name = call.answer_name();
    // A command's answer is not needed to make it.
    let single = |ty: &str, value: &str| Output {
        parameters: format!("{name}: *mut {ty},"),
        open: match call.is_command {
            true => format!("let out = Out::optional({name});"),
            false => format!("let out = Out::new({name}, {name:?})?;"),
        },
        close: match call.is_command {
            true => format!("out.inspect(|out| out.put({value})); Ok(())"),
            false => format!("out.put({value}); Ok(())"),
        },
    };
    let elements = if call.answer.rust.starts_with("Vec") { "answer.into_iter()" } else { "answer" };
    let list = |ty: &str, element: &str| Output {
        parameters: format!("{name}: *mut {ty}, capacity: usize, count: *mut usize,"),
        open: format!("let list = List::new({name}, capacity, count)?;"),
        close: format!("let texts = &mut texts.lock(); list.fill({elements}.map(|one| {element}))"),
    };
    Ok(match &call.answer.ty {
        Type::Unit => Output::default(),
        Type::Bool => single("bool", "answer"),
        Type::Number => single("f64", "answer"),
        Type::Count => single("u32", "answer"),
        Type::Hash => single("u64", "answer"),
        Type::Moment => single("TownclockMoment", "answer.millis()"),
        Type::Text => single("*const c_char", "texts.lock().lend(answer.as_ref())"),
        Type::Value => single("TownclockValue", "TownclockValue::new(answer, &mut texts.lock())"),
        Type::Values => list("TownclockNamedValue", "TownclockNamedValue::new(one, texts)"),
        Type::Record(record) => Output {
            parameters: format!("{name}: *mut Townclock{record}, {name}_size: usize,"),
            open: format!("let out = Out::sized({name}, {name}_size, {name:?})?;"),
            close: format!("out.put(Townclock{record}::new(&answer, &mut texts.lock())); Ok(())"),
        },
        Type::Option(inner) => match &**inner {
            Type::Record(record) => Output {
                parameters: format!("{name}: *mut Townclock{record}, {name}_size: usize, exists: *mut bool,"),
                open: format!(
                    "let (out, exists) = (Out::sized({name}, {name}_size, {name:?})?, Out::new(exists, \"exists\")?);"
                ),
                close: format!(
                    "exists.put(answer.is_some()); out.put(answer.map(|one| Townclock{record}::new(&one, &mut texts.lock())).unwrap_or_default()); Ok(())"
                ),
            },
            other => bail!("only a record can be optional, not {other:?}; put it in one"),
        },
        Type::List(element) => match &**element {
            Type::Text => list("*const c_char", "texts.lend(one)"),
            Type::Record(record) => Output {
                parameters: format!(
                    "{name}: *mut Townclock{record}, item_size: usize, capacity: usize, count: *mut usize,"
                ),
                open: format!("let list = List::sized({name}, item_size, capacity, count)?;"),
                ..list("", &format!("Townclock{record}::new(&one, texts)"))
            },
            other => bail!("a function cannot give a list of {other:?}"),
        },
        other => bail!("a function cannot give {other:?}"),
    })
}
