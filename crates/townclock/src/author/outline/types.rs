//! The JSON Schema of town files, as a tree of types. It knows only the keywords that `author/schema` writes.

use std::sync::LazyLock;

use smallvec::SmallVec;

use crate::Content;
use crate::author::formats::spelling::find;
use crate::text::Json;

static SCHEMA: LazyLock<Json> = LazyLock::new(|| Json::parse(Content::SCHEMA).expect("the schema is JSON"));
/// The types of `$defs`, in its order.
static NAMED: LazyLock<Vec<Type>> = LazyLock::new(|| {
    let named = SCHEMA.get("$defs").into_iter().flat_map(Json::members);
    named.map(|member| Type::new(&member.value, &member.key)).collect()
});

pub(crate) type Forms = SmallVec<[&'static Type; 4]>;

pub(crate) struct Type {
    /// Its name in `$defs`, or that of the type which it is a form of. Otherwise it is empty.
    pub name: &'static str,
    json: &'static Json,
    reference: Option<usize>,
    forms: Vec<Type>,
    /// An object with any of these has the first of the two forms.
    pub deciding_keys: Vec<&'static str>,
    pub fields: Vec<(&'static str, Type)>,
    /// For a table: the type of its keys, and of its values.
    pub keys: Option<Box<Type>>,
    pub values: Option<Box<Type>>,
    pub items: Option<Box<Type>>,
}

impl Type {
    pub fn named(name: &str) -> &'static Self {
        NAMED.iter().find(|named| named.name == name).expect("the schema has this type")
    }

    fn new(json: &'static Json, name: &'static str) -> Self {
        let inner =
            |key| json.get(key).filter(|json| json.is_object()).map(|json| Box::new(Self::new(json, "")));
        let reference = json.get("$ref").and_then(|path| {
            let wanted = path.as_str()?.rsplit('/').next()?;
            SCHEMA.get("$defs")?.members().iter().position(|member| &*member.key == wanted)
        });
        // Beside a `type` or a `$ref`, `anyOf` only requires keys.
        let any_of = list(json, "anyOf").iter().filter(|_| json.get("type").is_none() && reference.is_none());
        let forms = any_of.chain(json.get("then")).chain(json.get("else"));
        let tests = json.get("if").into_iter().flat_map(|test| list(test, "anyOf"));
        let fields = json.get("properties").into_iter().flat_map(Json::members);
        Self {
            name,
            json,
            reference,
            forms: forms.map(|form| Self::new(form, name)).collect(),
            deciding_keys: tests.flat_map(|test| list(test, "required")).filter_map(Json::as_str).collect(),
            fields: fields.map(|field| (&*field.key, Self::new(&field.value, ""))).collect(),
            keys: inner("propertyNames"),
            values: inner("additionalProperties"),
            items: inner("items"),
        }
    }

    /// The type that it refers to, or else itself.
    pub fn resolved(&'static self) -> &'static Self {
        self.reference.map_or(self, |index| NAMED[index].resolved())
    }

    /// Every plain form that it may take. An object's keys rule some out.
    pub fn forms(&'static self, object: Option<&Json>) -> Forms {
        let this = self.resolved();
        match object.filter(|_| !this.deciding_keys.is_empty()) {
            Some(json) => {
                let has_none = this.deciding_keys.iter().all(|key| find(json, key).is_none());
                this.forms[usize::from(has_none)].forms(object)
            }
            None if this.forms.is_empty() => [this].into_iter().collect(),
            None => this.forms.iter().flat_map(|form| form.forms(object)).collect(),
        }
    }

    pub fn description(&'static self) -> Option<&'static str> {
        self.json.get("description").or(self.resolved().json.get("description"))?.as_str()
    }

    pub fn requires(&self, key: &str) -> bool {
        list(self.json, "required").iter().any(|required| required.as_str() == Some(key))
    }

    /// The constants that it allows, if it lists any.
    pub fn words(&'static self) -> Vec<Json> {
        let of_form = |form: &'static Self| {
            let is_flag = form.json.get("type").and_then(Json::as_str) == Some("boolean");
            let listed =
                ["enum", "const", "examples"].into_iter().flat_map(|key| list(form.json, key)).cloned();
            listed.chain([true, false].into_iter().filter(move |_| is_flag).map(Json::from))
        };
        self.forms(None).into_iter().flat_map(of_form).collect()
    }
}

fn list(json: &'static Json, key: &str) -> &'static [Json] {
    json.get(key).map_or(&[], Json::one_or_many)
}
