//! Godot's values to the library's, and back.

use std::borrow::Borrow;

use godot::classes::ClassDb;
use godot::prelude::*;
use townclock::{Calendar, Coordinates, Issue, Moment, Value};

/// What a call gives, or the cause of its refusal.
pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Calls a static method of a class that the trimmed bindings leave out.
pub fn call_static(class: &str, method: &str, argument: impl ToGodot) -> Variant {
    ClassDb::singleton().class_call_static(class, method, &[argument.to_variant()])
}

pub fn to_json(dictionary: &AnyDictionary) -> String {
    // The keys keep their order, and floats all their digits.
    let arguments = [dictionary.to_variant(), "".to_variant(), false.to_variant(), true.to_variant()];
    ClassDb::singleton().class_call_static("JSON", "stringify", &arguments).to_string()
}

/// Empty unless the text is a JSON object.
pub fn from_json(text: &str) -> VarDictionary {
    call_static("JSON", "parse_string", text).try_to().unwrap_or_default()
}

pub fn record<'a>(members: impl IntoIterator<Item = (&'a str, Variant)>) -> VarDictionary {
    let mut record = VarDictionary::new();
    for (key, value) in members {
        record.set(key, &value);
    }
    record
}

/// GDScript's typed strings cannot be null, so a missing name is empty.
pub fn text<'a>(name: impl Into<Option<&'a str>>) -> GString {
    name.into().unwrap_or_default().into()
}

pub fn unless_empty(text: &GString) -> Option<String> {
    (!text.is_empty()).then(|| text.to_string())
}

pub fn or_null(value: Option<impl ToGodot>) -> Variant {
    value.map(|value| value.to_variant()).unwrap_or_default()
}

pub fn texts(names: impl IntoIterator<Item = impl AsRef<str>>) -> PackedStringArray {
    names.into_iter().map(|name| name.as_ref().into()).collect()
}

pub fn dictionaries<T>(
    records: impl Iterator<Item = impl Borrow<T>>,
    convert: fn(&T) -> VarDictionary,
) -> Array<VarDictionary> {
    records.map(|record| convert(record.borrow())).collect()
}

pub fn world<'a>(at: impl Into<Option<Coordinates<'a>>>) -> GString {
    text(at.into().map(|at| at.world))
}

pub fn point<'a>(at: impl Into<Option<Coordinates<'a>>>) -> Vector3 {
    at.into().map(|at| vector(at.position)).unwrap_or_default()
}

/// Empty for none.
pub fn coordinates<'a>(at: impl Into<Option<Coordinates<'a>>>) -> VarDictionary {
    let fields =
        at.into().map(|at| [("world", world(at).to_variant()), ("position", point(at).to_variant())]);
    record(fields.into_iter().flatten())
}

/// Empty in a world with no geometry.
pub fn vectors(points: &[[f64; 3]], dimensions: u8) -> PackedVector3Array {
    points.iter().filter(|_| dimensions > 0).copied().map(vector).collect()
}

pub fn vector(position: [f64; 3]) -> Vector3 {
    Vector3::from_array(position.map(|part| part as real))
}

pub fn position(vector: Vector3) -> [f64; 3] {
    vector.to_array().map(f64::from)
}

pub fn variant(value: &Value) -> Variant {
    let flag = value.as_bool().map(Variant::from);
    let number = || value.as_number().map(Variant::from);
    flag.or_else(number).unwrap_or_else(|| text(value.as_text()).to_variant())
}

pub fn variants<'a>(values: impl Iterator<Item = (&'a str, &'a Value)>) -> VarDictionary {
    record(values.map(|(name, value)| (name, variant(value))))
}

pub fn value(name: &str, given: &Variant) -> Outcome<Value> {
    Ok(match given.get_type() {
        VariantType::BOOL => given.to::<bool>().into(),
        VariantType::INT => given.to::<i64>().into(),
        VariantType::FLOAT => given.to::<f64>().into(),
        VariantType::STRING | VariantType::STRING_NAME => given.to_string().into(),
        _ => Err(format!("`{name}` holds a bool, a number or a String, not {}", type_name(given)))?,
    })
}

pub fn values(given: &AnyDictionary) -> Outcome<Vec<(String, Value)>> {
    let named = given.iter_shared().map(|(name, given)| (name.to_string(), given));
    named.map(|(name, given)| value(&name, &given).map(|value| (name, value))).collect()
}

pub fn borrowed(values: &[(String, Value)]) -> impl Iterator<Item = (&str, Value)> {
    values.iter().map(|(name, value)| (name.as_str(), value.clone()))
}

#[allow(dead_code, reason = "generated methods use it, if any takes a count")]
pub fn count(name: &str, given: i64) -> Outcome<u32> {
    Ok(given.try_into().map_err(|_| format!("`{name}` is a whole number, 0 or more, not {given}"))?)
}

pub fn issue(issue: &Issue) -> VarDictionary {
    let mut fields = from_json(&issue.to_json());
    // Godot's JSON reads every number as a float.
    fields.set("line", issue.line);
    fields.set("column", issue.column);
    fields.set("text", issue.to_string().as_str());
    fields
}

pub fn moment(calendar: &Calendar, given: &Variant) -> Outcome<Moment> {
    match given.get_type() {
        VariantType::INT => Ok(Moment::from_millis(given.to())),
        VariantType::STRING | VariantType::STRING_NAME => Ok(calendar.parse_moment(&given.to_string())?),
        _ => Err(format!(
            "a moment is an int of milliseconds or a String such as \"3 09:40\", not {}",
            type_name(given)
        ))?,
    }
}

fn type_name(given: &Variant) -> GString {
    godot::global::type_string(given.get_type().ord().into())
}
