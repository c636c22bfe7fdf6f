//! Reads the declaration, which is in Rust's syntax but is not compiled.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use quote::ToTokens;
use syn::{Attribute, Expr, FnArg, GenericArgument, Lit, Meta, PathArguments, ReturnType, TypeParamBound};

use crate::model::{Call, Enum, Field, Item, Protocol, Record, Target, Type, Variant};

const FILES: [&str; 4] = ["words.rs", "records.rs", "events.rs", "calls.rs"];

/// `protocol/README.md` explains each.
const ATTRIBUTES: &str = "answer c_layout c_name c_text closed default derive echo event flatten getters \
    godot_class godot_name godot_then json key no_signal nullable only op sparse when";

pub fn protocol(folder: &Path) -> Result<Protocol> {
    let (mut items, mut reader) = (Vec::new(), Reader::default());
    for name in FILES {
        let text = fs::read_to_string(folder.join(name)).context(name)?;
        items.extend(syn::parse_file(&text).context(name)?.items);
    }
    for item in &items {
        match item {
            syn::Item::Enum(declared) => reader.words.push(declared.ident.to_string()),
            syn::Item::Struct(declared) => reader.records.push(declared.ident.to_string()),
            _ => {}
        }
    }
    let mut protocol = Protocol::default();
    for item in &items {
        match item {
            syn::Item::Enum(declared) if declared.ident == "EventKind" => {
                protocol.events = reader.choice(declared)?
            }
            syn::Item::Enum(declared) => protocol.words.push(reader.choice(declared)?),
            syn::Item::Struct(declared) => protocol.records.push(reader.record(declared)?),
            syn::Item::Trait(declared) if declared.ident == "Signals" => {
                protocol.signals = reader.calls(declared)?
            }
            syn::Item::Trait(declared) => protocol.calls.extend(reader.calls(declared)?),
            other => bail!("only enums, structs and traits can be declared, not `{}`", text(other)),
        }
    }
    Ok(protocol)
}

#[derive(Default)]
struct Reader {
    words: Vec<String>,
    records: Vec<String>,
}

impl Reader {
    fn choice(&self, declared: &syn::ItemEnum) -> Result<Enum> {
        let variant = |variant: &syn::Variant| {
            let mut fields = self.fields(&variant.fields)?;
            let payload = fields.pop_if(|field| field.item.name.is_empty());
            Ok(Variant { item: item(&variant.ident, &variant.attrs)?, payload, fields })
        };
        Ok(Enum {
            item: item(&declared.ident, &declared.attrs)?,
            generics: text(&declared.generics),
            variants: declared.variants.iter().map(variant).collect::<Result<_>>()?,
        })
    }

    fn record(&self, declared: &syn::ItemStruct) -> Result<Record> {
        Ok(Record {
            item: item(&declared.ident, &declared.attrs)?,
            generics: text(&declared.generics),
            fields: self.fields(&declared.fields)?,
        })
    }

    fn fields(&self, fields: &syn::Fields) -> Result<Vec<Field>> {
        fields.iter().map(|field| self.field(item(&field.ident, &field.attrs)?, &field.ty)).collect()
    }

    fn field(&self, item: Item, declared: &syn::Type) -> Result<Field> {
        let ty = match self.ty(declared).with_context(|| format!("in the type `{}`", text(declared)))? {
            Type::Text if item.has("json") => Type::Json,
            Type::Option(_) if item.has("json") => Type::Option(Type::Json.into()),
            ty => ty,
        };
        Ok(Field { item, ty, rust: text(declared) })
    }

    fn calls(&self, declared: &syn::ItemTrait) -> Result<Vec<Call>> {
        let section = item(&declared.ident, &declared.attrs)?.doc;
        let call = |member: &syn::TraitItem| match member {
            syn::TraitItem::Fn(call) => {
                self.call(call, &section).with_context(|| format!("in `{}`", call.sig.ident))
            }
            other => bail!("`{}` is not a call", text(other)),
        };
        declared.items.iter().map(call).collect()
    }

    fn call(&self, declared: &syn::TraitItemFn, section: &str) -> Result<Call> {
        let (mut signature, mut arguments) = (declared.sig.clone(), Vec::new());
        for input in &mut signature.inputs {
            if let FnArg::Typed(argument) = input {
                let attributes = std::mem::take(&mut argument.attrs);
                arguments.push(self.field(item(&argument.pat, &attributes)?, &argument.ty)?);
            }
        }
        let result = match &signature.output {
            ReturnType::Default => syn::parse_quote!(()),
            ReturnType::Type(_, result) => (**result).clone(),
        };
        let answer = named(&result).filter(|(name, _)| name == "Result").and_then(|(_, answer)| answer);
        let item = item(&signature.ident, &declared.attrs)?;
        ensure!(!item.doc.is_empty(), "it has no doc comment");
        Ok(Call {
            item,
            section: section.into(),
            is_command: signature.receiver().is_some_and(|receiver| receiver.mutability.is_some()),
            arguments,
            answer: self.field(Item::default(), answer.unwrap_or(&result))?,
            can_fail: answer.is_some(),
            signature: text(&signature),
        })
    }

    fn ty(&self, declared: &syn::Type) -> Result<Type> {
        let (name, argument) = match declared {
            syn::Type::Reference(reference) => return self.ty(&reference.elem),
            syn::Type::Slice(slice) => return self.list_of(&slice.elem),
            syn::Type::Array(_) => return Ok(Type::Vector),
            syn::Type::Tuple(tuple) if tuple.elems.is_empty() => return Ok(Type::Unit),
            _ => named(declared).context("the protocol has no such type")?,
        };
        Ok(match (&*name, argument) {
            ("Arc" | "Box" | "Into", Some(inner)) => self.ty(inner)?,
            ("Option", Some(inner)) => Type::Option(self.ty(inner)?.into()),
            ("Vec" | "Iterator" | "IntoIterator", Some(inner)) => self.list_of(inner)?,
            ("bool", _) => Type::Bool,
            ("f64", _) => Type::Number,
            ("u32", _) => Type::Count,
            ("u8", _) => Type::Dimensions,
            ("u64", _) => Type::Hash,
            ("str" | "String", _) => Type::Text,
            ("Object", _) => Type::Object,
            ("Moment", _) => Type::Moment,
            ("At", _) => Type::Location,
            ("Coordinates", _) => Type::Coordinates,
            ("Value", _) => Type::Value,
            _ if self.words.contains(&name) => Type::Word(name),
            _ if self.records.contains(&name) => Type::Record(name),
            _ => Type::Other(name),
        })
    }

    fn list_of(&self, element: &syn::Type) -> Result<Type> {
        Ok(match element {
            syn::Type::Tuple(_) => Type::Values,
            _ if text(element) == "u8" => Type::Bytes,
            _ => Type::List(self.ty(element)?.into()),
        })
    }
}

/// The name of a type or of an `impl`'s trait, and the first type in its angle brackets.
fn named(declared: &syn::Type) -> Option<(String, Option<&syn::Type>)> {
    let path = match declared {
        syn::Type::Path(path) => &path.path,
        syn::Type::ImplTrait(bounds) => match bounds.bounds.first()? {
            TypeParamBound::Trait(bound) => &bound.path,
            _ => return None,
        },
        _ => return None,
    };
    let last = path.segments.last()?;
    let PathArguments::AngleBracketed(brackets) = &last.arguments else {
        return Some((last.ident.to_string(), None));
    };
    let argument = brackets.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(ty) | GenericArgument::AssocType(syn::AssocType { ty, .. }) => Some(ty),
        _ => None,
    });
    Some((last.ident.to_string(), argument))
}

fn item(name: &impl ToTokens, attributes: &[Attribute]) -> Result<Item> {
    let mut item = Item { name: text(name), ..Item::default() };
    for attribute in attributes {
        let key = text(attribute.path());
        let value = match &attribute.meta {
            Meta::Path(_) => String::new(),
            Meta::List(list) => list.tokens.to_string(),
            Meta::NameValue(pair) => match &pair.value {
                Expr::Lit(syn::ExprLit { lit: Lit::Str(value), .. }) => value.value(),
                _ => bail!("`{key}` of `{}` takes a text", item.name),
            },
        };
        if key == "doc" {
            item.doc += value.strip_prefix(' ').unwrap_or(&value);
            item.doc.push('\n');
            continue;
        }
        let is_known = ATTRIBUTES.split_whitespace().any(|known| known == key);
        ensure!(is_known, "`{}` has the unknown attribute `{key}`", item.name);
        let has_targets = key != "only" || value.split(',').all(|name| Target::NAMES.contains(&name.trim()));
        ensure!(has_targets, "`only` of `{}` takes some of {}", item.name, Target::NAMES.join(", "));
        item.attributes.insert(key, value);
    }
    item.doc.truncate(item.doc.trim_end().len());
    Ok(item)
}

fn text(syntax: &impl ToTokens) -> String {
    syntax.to_token_stream().to_string()
}
