//! Declarations of facts and fields, and the values that they accept.

use std::collections::BTreeMap;

use crate::author::report::Report;
use crate::author::schema::fields;
use crate::content::{Value, ValueKind, Variable};
use crate::text::{Code, Finding, Json, Member, Name, Span};

/// Sorted by name.
pub(super) fn facts(members: &[Member], report: &mut Report) -> Vec<Variable> {
    for saved in members.iter().filter_map(|member| member.value.get("saved")) {
        if saved.as_bool() == Some(false) {
            report.add(Finding::new(
                Code::BadValue,
                saved.span,
                "facts are always saved; only fields may not be",
            ));
        }
    }
    for Member { key, key_span, .. } in members.iter().filter(|member| is_built_in(&member.key)) {
        let message = format!(
            "the fact `{key}` hides the built-in key `{key}`: a condition that names it reads the fact"
        );
        let help = "give the fact another name, or remove it if the built-in key is what you mean";
        report.add(Finding::new(Code::HiddenKey, *key_span, message).help(help.to_owned()));
    }
    declare(members, "fact", report)
}

fn is_built_in(key: &str) -> bool {
    let is_field =
        key.starts_with("self.") || key.strip_prefix("npc.").is_some_and(|rest| rest.contains('.'));
    is_field || fields::CONDITION.contains(&key)
}

/// Reads declarations, sorted by name. An unreadable one becomes a placeholder, so that its uses raise no
/// more issues.
pub(super) fn declare(members: &[Member], kind: &str, report: &mut Report) -> Vec<Variable> {
    let mut variables = BTreeMap::new();
    for Member { key, key_span, value } in members {
        report.check_id(key, *key_span);
        let placeholder = || Variable {
            name: key.clone(),
            default: Value(ValueKind::OutOfRange),
            one_of: Vec::new(),
            saved: true,
        };
        let variable = variable(key, value, kind, report).unwrap_or_else(placeholder);
        if variables.insert(key, variable).is_some() {
            report.duplicate(*key_span, kind, key);
        }
    }
    variables.into_values().collect()
}

pub(super) fn is_placeholder(variable: &Variable) -> bool {
    variable.default.0 == ValueKind::OutOfRange
}

fn variable(name: &Name, json: &Json, kind: &str, report: &mut Report) -> Option<Variable> {
    let of = |default, one_of, saved| Variable { name: name.clone(), default, one_of, saved };
    if !json.is_object() {
        return Some(of(report.value(json)?, Vec::new(), true));
    }
    let what = format!("a {kind}");
    report.object(json, &what, &[fields::VARIABLE]);
    let saved = report.flag(json.given("saved")).unwrap_or(true);
    let Some(one_of) = json.given("one_of") else {
        let default = report.required(json, &what, "default")?;
        return Some(of(report.value(default)?, Vec::new(), saved));
    };
    let one_of = report.filled_list(one_of, "values")?;
    let any_of_its_type = of(report.value(&one_of[0])?, Vec::new(), saved);
    let one_of = report.each(one_of, |report, json| report.value_for(&any_of_its_type, json))?;
    let mut variable = Variable { one_of, ..any_of_its_type };
    if let Some(default) = json.given("default").and_then(|json| report.value_for(&variable, json)) {
        variable.default = default;
    }
    Some(variable)
}

impl Report {
    pub fn value(&mut self, json: &Json) -> Option<Value> {
        match json.to_value() {
            Some(value) if value.is_out_of_range() => self.limit(json.span, crate::content::NUMBER_RANGE),
            None => self.expected(json, "true, false, a number or a text"),
            value => value,
        }
    }

    pub fn value_for(&mut self, variable: &Variable, json: &Json) -> Option<Value> {
        self.value(json).filter(|value| self.check_value(variable, value, json.span))
    }

    /// Whether a fact or a field may hold a value.
    pub fn check_value(&mut self, variable: &Variable, value: &Value, span: Span) -> bool {
        let Some(error) = variable.accepts(value).err().filter(|_| !is_placeholder(variable)) else {
            return true;
        };
        if variable.default.type_name() != value.type_name() {
            return self.bad_value(span, error.to_string()).unwrap_or(false);
        }
        let known: Vec<String> = variable.one_of.iter().map(Value::to_string).collect();
        let message = format!("`{}` has no value `{value}`", variable.name);
        self.not_among(span, message, &value.to_string(), known.iter().map(String::as_str)).unwrap_or(false)
    }
}
