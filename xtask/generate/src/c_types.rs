//! The C library's enums and structs. cbindgen makes the header from them.

use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use heck::ToSnakeCase;

use crate::docs::{listed, names};
use crate::model::{Enum, Field, Item, Protocol, Target, Type};

/// One field of a C struct.
#[derive(Clone)]
struct Member {
    name: String,
    doc: String,
    ty: String,
    /// In bytes, where pointers have 8.
    size: usize,
    /// The Rust expression that fills it.
    value: String,
}

pub fn write(protocol: &Protocol) -> Result<String> {
    let mut out = String::from(
        "//! The enums and structs that the protocol declares.

        use std::ffi::c_char;
        use std::mem::MaybeUninit;

        use townclock::tools::protocol::*;
        use townclock::{Event, Moment, Step};

        use crate::arguments::{Growing, enum_name};
        use crate::texts::Texts;
        use crate::values::{TownclockCoordinates, TownclockMoment};\n\n",
    );
    for word in protocol.words.iter().filter(|word| !word.item.has("c_text")).chain([&protocol.events]) {
        choice(&mut out, protocol, word)?;
    }
    for record in protocol.answers_in(Target::C) {
        let fields = record.fields.iter().filter(|field| field.item.is_in(Target::C));
        let members = fields.map(|field| members(protocol, field, &record.read("from", field)));
        let members = members.collect::<Result<Vec<_>>>()?.concat();
        let (name, is_padded) =
            (&record.item.name, structure(&mut out, protocol, &record.item, members.clone())?);
        let texts = if members.iter().any(|member| member.value.contains("texts")) { "texts" } else { "_" };
        write!(
            out,
            "impl Townclock{name} {{
                pub fn new(from: &{}, {texts}: &mut Texts) -> Self {{ Self {{ {} {} }} }}
            }}\n\n",
            record.rust(),
            filled(&members),
            if is_padded { "..Self::default()" } else { "" },
        )?;
    }
    event(&mut out, protocol)?;
    Ok(out)
}

fn choice(out: &mut String, protocol: &Protocol, word: &Enum) -> Result<()> {
    let (name, mut variants, mut arms) = (&word.item.name, String::new(), String::new());
    for (number, variant) in (1..).zip(&word.variants) {
        let (own, fields) = (&variant.item.name, protocol.event_fields(variant)?);
        let mut doc = protocol.doc(&variant.item.doc, Target::C);
        if !fields.is_empty() {
            write!(doc, " It sets {}.", listed(names(fields)))?;
        }
        writeln!(variants, "{}{own} = {number},", protocol.comment("///", &doc, Target::C))?;
        let rest = if variant.payload.is_some() {
            "(_)"
        } else if fields.is_empty() {
            ""
        } else {
            " { .. }"
        };
        writeln!(arms, "{name}::{own}{rest} => Self::{own},")?;
    }
    let words = Vec::from_iter(word.variants.iter().map(|variant| format!("c{:?}", variant.word())));
    Ok(write!(
        out,
        "{}#[repr(u32)]
        #[derive(Clone, Copy, Default)]
        pub enum Townclock{name} {{ #[default] None = 0,\n{variants} }}

        impl Townclock{name} {{
            pub fn new(from: &{name}) -> Self {{ match from {{ {arms} }} }}
        }}

        /// The word for it in scripts, such as {}. It lasts for ever, and is \"\" for none.
        #[unsafe(no_mangle)]
        pub unsafe extern \"C\" fn townclock_{}_name(value: MaybeUninit<Townclock{name}>) -> *const c_char {{
            enum_name(value, &[{}])
        }}\n\n",
        protocol.comment("///", &word.item.doc, Target::C),
        &words[0][1..],
        name.to_snake_case(),
        words.join(", "),
    )?)
}

/// All kinds of event share one struct, and fields of one name share a member.
fn event(out: &mut String, protocol: &Protocol) -> Result<()> {
    let common = [
        member(
            "time",
            "When it happened, which may be earlier than the clock.",
            "TownclockMoment",
            8,
            "from.time.millis()",
        ),
        member("id", "The entity, or the story beat, that it is about.", TEXT, 8, "texts.lend(&from.id)"),
        member(
            "kind",
            "Its comment says which other fields are set.",
            "TownclockEventKind",
            4,
            "TownclockEventKind::new(&from.kind)",
        ),
    ];
    let mut kinds = Vec::new();
    for event in &protocol.events.variants {
        let (pattern, fields) = protocol.match_event(event)?;
        let own = fields.iter().map(|(field, value)| members(protocol, field, value));
        kinds.push((event.word(), pattern, own.collect::<Result<Vec<_>>>()?.concat()));
    }
    let mut all = common.to_vec();
    for (word, _, members) in &kinds {
        for member in members {
            let doc = format!("In `{word}`: {}\n", member.doc);
            match all.iter_mut().find(|known| known.name == member.name) {
                Some(known) if known.ty != member.ty => bail!("events give `{}` two types", member.name),
                Some(known) if known.doc.contains(&member.doc) => known.doc = member.doc.clone(),
                Some(known) => known.doc += &doc,
                None => all.push(Member { doc, ..member.clone() }),
            }
        }
    }
    let doc = "Something that happened. Fields that its kind does not set are zero.".into();
    structure(
        out,
        protocol,
        &Item { name: "Event".into(), doc, ..protocol.events.item.clone() },
        all.clone(),
    )?;
    let mut arms = String::new();
    for (_, pattern, mut members) in kinds {
        // Where another kind may leave a flag out, this one must say that it does not.
        let is_given = |has: &&Member| {
            let is_set = |name: &str| members.iter().any(|member| member.name == name);
            has.name.strip_prefix("has_").is_some_and(is_set) && !is_set(&has.name)
        };
        let given = Vec::from_iter(
            all.iter().filter(is_given).map(|has| Member { value: "true".into(), ..has.clone() }),
        );
        members.extend(given);
        match members.is_empty() {
            true => writeln!(arms, "{pattern} => common,")?,
            false => writeln!(arms, "{pattern} => Self {{ {} ..common }},", filled(&members))?,
        }
    }
    Ok(write!(
        out,
        "impl TownclockEvent {{
            pub fn new(from: &Event, texts: &mut Texts) -> Self {{
                let common = Self {{ {} ..Self::default() }};
                match &from.kind {{ {arms} }}
            }}
        }}\n",
        filled(&common),
    )?)
}

fn filled(members: &[Member]) -> String {
    members.iter().map(|member| format!("{}: {},", member.name, member.value)).collect()
}

/// Writes a struct in the order of its `c_layout`, with its padding spelt out so that no byte is left
/// uninitialised. Says whether it has any.
fn structure(out: &mut String, protocol: &Protocol, item: &Item, mut members: Vec<Member>) -> Result<bool> {
    let (name, layout) = (&item.name, item.get("c_layout").unwrap_or_default());
    let order = Vec::from_iter(layout.split_whitespace().filter(|&word| word != "|"));
    if !order.is_empty() {
        let place = |member: &Member| order.iter().position(|name| *name == member.name);
        for member in &members {
            place(member).with_context(|| {
                format!(
                    "add `{}` at the end of {name}'s `c_layout`, and a `|` before it if there is none yet",
                    member.name
                )
            })?;
        }
        ensure!(order.len() == members.len(), "{name}'s `c_layout` has a field that it lacks");
        members.sort_by_key(place);
    }
    let (mut body, mut offset, mut gaps) = (String::new(), 0_usize, 0);
    for member in members.iter().map(Some).chain([None]) {
        let gap = offset.next_multiple_of(member.map_or(8, |member| member.size.min(8))) - offset;
        if gap > 0 {
            gaps += 1;
            writeln!(
                body,
                "pub reserved{}: [u8; {gap}],",
                if gaps > 1 { format!("_{gaps}") } else { String::new() }
            )?;
        }
        if let Some(Member { name, doc, ty, size, .. }) = member {
            writeln!(body, "{}pub {name}: {ty},", protocol.comment("///", doc, Target::C))?;
            offset += gap + size;
        }
    }
    let added = layout.split_once('|').and_then(|(_, added)| added.split_whitespace().next());
    let first_size =
        added.map(|first| format!("const FIRST_SIZE: usize = std::mem::offset_of!(Self, {first});"));
    write!(
        out,
        "{}#[repr(C)] #[derive(Default)] pub struct Townclock{name} {{\n{body}}}

        impl Growing for Townclock{name} {{ {} }}\n\n",
        protocol.comment("///", &item.doc, Target::C),
        first_size.unwrap_or_default(),
    )?;
    Ok(gaps > 0)
}

const TEXT: &str = "*const c_char";

fn member(name: &str, doc: &str, ty: &str, size: usize, value: &str) -> Member {
    Member { name: name.into(), doc: doc.into(), ty: ty.into(), size, value: value.into() }
}

/// The name of the member that holds a list's length: `tag_count` for `tags`.
pub fn count_of(list: &str) -> String {
    format!("{}_count", list.trim_end_matches('s'))
}

/// What stands for a field in C. `value` is the Rust expression that reads it.
fn members(protocol: &Protocol, field: &Field, value: &str) -> Result<Vec<Member>> {
    let (name, doc, borrowed) = (&*field.item.name, &field.item.doc, crate::borrowed(value));
    let (copied, value) = (value, value.trim_start_matches('*'));
    let one = |note: &str, ty: &str, size, value: &str| {
        vec![member(name, &format!("{doc}{note}"), ty, size, value)]
    };
    let text = |note: &str| match (field.ty.is_optional(), field.rust.contains('&')) {
        (true, true) => {
            one(&format!("{note} It may be NULL."), TEXT, 8, &format!("texts.optional({copied})"))
        }
        (true, false) => {
            one(&format!("{note} It may be NULL."), TEXT, 8, &format!("texts.optional({value}.as_deref())"))
        }
        (false, true) => one(note, TEXT, 8, &format!("texts.lend({copied})")),
        (false, false) => one(note, TEXT, 8, &format!("texts.lend({borrowed})")),
    };
    Ok(match (field.ty.inner(), field.ty.is_optional()) {
        (Type::Text, _) => text(""),
        (Type::Json, _) => text(" It is JSON."),
        (Type::Bool, false) => one("", "bool", 1, copied),
        (Type::Bool, true) => {
            let has = member(
                &format!("has_{name}"),
                &format!("Whether it sets `{name}`."),
                "bool",
                1,
                &format!("{value}.is_some()"),
            );
            [vec![has], one("", "bool", 1, &format!("{value}.unwrap_or_default()"))].concat()
        }
        (Type::Number, false) => one("", "f64", 8, copied),
        (Type::Count, false) => one("", "u32", 4, copied),
        (Type::Count, true) => {
            one(" It is -1 for none.", "i32", 4, &format!("{value}.map_or(-1, u32::cast_signed)"))
        }
        (Type::Dimensions, false) => one("", "u8", 1, copied),
        (Type::Vector, false) => one("", "[f64; 3]", 24, copied),
        (Type::Moment, false) => one("", "TownclockMoment", 8, &format!("{value}.millis()")),
        (Type::Moment, true) => {
            one(" It is 0 for none.", "TownclockMoment", 8, &format!("{value}.map_or(0, Moment::millis)"))
        }
        (Type::Coordinates, _) => {
            one("", "TownclockCoordinates", 40, &format!("TownclockCoordinates::new({copied}, texts)"))
        }
        (Type::Word(word), false) if protocol.word(word)?.item.has("c_text") => {
            let words = listed(protocol.word(word)?.variants.iter().map(|variant| variant.word()));
            one(&format!(" It is one of {words}."), TEXT, 8, &format!("texts.lend({value}.name())"))
        }
        (Type::Word(word), is_optional) => {
            let ty = format!("Townclock{word}");
            let value = match is_optional {
                true => format!("{value}.as_ref().map({ty}::new).unwrap_or_default()"),
                false => format!("{ty}::new({borrowed})"),
            };
            one("", &ty, 4, &value)
        }
        (Type::List(element), false) if **element == Type::Text => {
            let list =
                format!("texts.list({})", if field.rust.starts_with('&') { copied } else { &borrowed });
            let count = member(
                &count_of(name),
                &format!("How many `{name}` there are."),
                "u32",
                4,
                &format!("{value}.len() as u32"),
            );
            [one(" The array lasts as long as its texts.", "*const *const c_char", 8, &list), vec![count]]
                .concat()
        }
        _ => bail!("a C struct cannot hold `{name}`, which is {:?}", field.ty),
    })
}
