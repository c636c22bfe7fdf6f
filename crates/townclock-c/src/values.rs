//! The small types that never change: moments, coordinates, and what facts and fields hold.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use townclock::{Coordinates, Moment, Value};

use crate::arguments::{self, choice, text};
use crate::result::{Failure, Outcome};
use crate::texts::Texts;

/// An instant of game time, in milliseconds since day 1 began, which it did at the calendar's `day_start`.
pub type TownclockMoment = i64;

/// For fields in which zero asks for the default.
pub fn unless_zero(moment: TownclockMoment) -> Option<Moment> {
    (moment != 0).then_some(Moment::from_millis(moment))
}

/// A point in a world.
#[repr(C)]
#[derive(Default)]
pub struct TownclockCoordinates {
    /// NULL for nowhere.
    pub world: *const c_char,
    /// On a grid, cell (3, 4) is {3, 4, 0}.
    pub position: [f64; 3],
    /// How many of the three mean something: 2 on a grid, 3 in a network, 0 with no geometry.
    pub dimensions: u32,
    pub reserved: u32,
}

impl TownclockCoordinates {
    pub fn new<'a>(at: impl Into<Option<Coordinates<'a>>>, texts: &mut Texts) -> Self {
        at.into().map_or_else(Self::default, |at| Self {
            world: texts.lend(at.world),
            position: at.position,
            dimensions: at.dimensions.into(),
            reserved: 0,
        })
    }
}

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
    pub fn new(value: &Value, texts: &mut Texts) -> Self {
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

    pub unsafe fn read(&self) -> Outcome<Value> {
        match choice(self.kind, 1..=3) {
            Ok(TownclockValueKind::Boolean) => Ok(self.boolean.into()),
            Ok(TownclockValueKind::Number) => Ok(self.number.into()),
            Ok(TownclockValueKind::Text) => Ok(text(self.text, "value.text")?.into()),
            Err(number) => Err(Failure::bad_value(format!("{number} is not a kind of value"))),
        }
    }
}

impl TownclockNamedValue {
    pub fn new((name, value): (&str, &Value), texts: &mut Texts) -> Self {
        Self { name: texts.lend(name), value: TownclockValue::new(value, texts) }
    }

    pub unsafe fn read<'a>(values: *const Self, count: usize, name: &str) -> Outcome<Vec<(&'a str, Value)>> {
        let values = arguments::items(values, count, name)?.iter();
        values.map(|named| Ok((text(named.name, "name")?, named.value.read()?))).collect()
    }
}
