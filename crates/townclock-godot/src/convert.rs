//! Godot's values to the library's, and back.

use godot::classes::ClassDb;
use godot::prelude::*;
use townclock::{Calendar, Moment, Source, Value};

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
pub fn text(name: Option<&str>) -> GString {
    name.unwrap_or_default().into()
}

pub fn texts<'a>(names: impl IntoIterator<Item = &'a str>) -> PackedStringArray {
    names.into_iter().map(GString::from).collect()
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

pub fn source(name: &str) -> Outcome<Source> {
    let known = || Source::ALL.map(Source::name).join(", ");
    let source = Source::ALL.into_iter().find(|source| source.name() == name);
    Ok(source.ok_or_else(|| format!("unknown source `{name}`; it is one of {}", known()))?)
}

fn type_name(given: &Variant) -> GString {
    godot::global::type_string(given.get_type().ord().into())
}
