//! Facts, fields and the story that watches them.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use townclock::Value;

use crate::input::{self, text};
use crate::output::{List, Slot};
use crate::result::{Failure, Outcome, TownclockError, TownclockResult};
use crate::texts::{SharedTexts, Texts};
use crate::town::{TownclockTown, ask, change};
use crate::words::choice;

/// Which field of a `TownclockValue` holds it.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum TownclockValueKind {
    Boolean = 1,
    Number = 2,
    Text = 3,
}

/// What a fact or a field holds. Numbers are exact to a millionth.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TownclockValue {
    pub kind: MaybeUninit<TownclockValueKind>,
    pub boolean: bool,
    pub reserved: [u8; 3],
    pub number: f64,
    pub text: *const c_char,
}

/// A fact or a field.
#[repr(C)]
pub struct TownclockNamedValue {
    pub name: *const c_char,
    pub value: TownclockValue,
}

impl TownclockValue {
    fn new(value: &Value, texts: &mut Texts) -> Self {
        let kind = match (value.as_bool(), value.as_text()) {
            (Some(_), _) => TownclockValueKind::Boolean,
            (_, Some(_)) => TownclockValueKind::Text,
            _ => TownclockValueKind::Number,
        };
        Self {
            kind: MaybeUninit::new(kind),
            boolean: value.as_bool().unwrap_or_default(),
            reserved: [0; _],
            number: value.as_number().unwrap_or_default(),
            text: texts.optional(value.as_text()),
        }
    }

    unsafe fn read(&self) -> Outcome<Value> {
        match choice(self.kind, 1..=3) {
            Ok(TownclockValueKind::Boolean) => Ok(self.boolean.into()),
            Ok(TownclockValueKind::Number) => Ok(self.number.into()),
            Ok(TownclockValueKind::Text) => Ok(text(self.text, "value.text")?.into()),
            Err(number) => Err(Failure::bad_value(format!("{number} is not a kind of value"))),
        }
    }
}

pub unsafe fn read<'a>(
    values: *const TownclockNamedValue,
    count: usize,
    name: &str,
) -> Outcome<Vec<(&'a str, Value)>> {
    let values = input::items(values, count, name)?.iter();
    values.map(|named| Ok((text(named.name, "name")?, named.value.read()?))).collect()
}

fn fill<'a>(
    list: List<TownclockNamedValue>,
    values: impl Iterator<Item = (&'a str, &'a Value)>,
    texts: &SharedTexts,
) -> Outcome {
    let texts = &mut texts.lock();
    list.fill(values.map(|(name, value)| TownclockNamedValue {
        name: texts.lend(name),
        value: TownclockValue::new(value, texts),
    }))
}

/// A fact's value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_fact(
    town: *const TownclockTown,
    name: *const c_char,
    value: *mut TownclockValue,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        Slot::new(value, "value")?
            .put(TownclockValue::new(town.fact(text(name, "name")?)?, &mut texts.lock()));
        Ok(())
    })
}

/// Every fact, by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_facts(
    town: *const TownclockTown,
    values: *mut TownclockNamedValue,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| fill(List::new(values, capacity, count)?, town.facts(), texts))
}

/// Sets a fact. Story beats may fire, and the NPCs whom it affects replan from now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_set_fact(
    town: *mut TownclockTown,
    name: *const c_char,
    value: TownclockValue,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.set_fact(text(name, "name")?, value.read()?)?))
}

/// Sets several facts at once, so that nothing sees some set and others not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_set_facts(
    town: *mut TownclockTown,
    values: *const TownclockNamedValue,
    count: usize,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.set_facts(read(values, count, "values")?)?))
}

/// The value of an entity's field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_field(
    town: *const TownclockTown,
    id: *const c_char,
    name: *const c_char,
    value: *mut TownclockValue,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let field = town.field(text(id, "id")?, text(name, "name")?)?;
        Slot::new(value, "value").map(|value| value.put(TownclockValue::new(field, &mut texts.lock())))
    })
}

/// Every field of an entity, by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_fields(
    town: *const TownclockTown,
    id: *const c_char,
    values: *mut TownclockNamedValue,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        fill(List::new(values, capacity, count)?, town.fields(text(id, "id")?)?, texts)
    })
}

/// Sets an entity's field. Story beats may fire, and the NPCs whom it affects replan from now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_set_field(
    town: *mut TownclockTown,
    id: *const c_char,
    name: *const c_char,
    value: TownclockValue,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.set_field(text(id, "id")?, text(name, "name")?, value.read()?)?))
}

/// Sets several of an entity's fields at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_set_fields(
    town: *mut TownclockTown,
    id: *const c_char,
    values: *const TownclockNamedValue,
    count: usize,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.set_fields(text(id, "id")?, read(values, count, "values")?)?))
}

/// The ids of the story beats that are active, in authored order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_active_beats(
    town: *const TownclockTown,
    ids: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| texts.fill(List::new(ids, capacity, count)?, town.active_beats()))
}
