//! Declares save records once, for both their encoding and their JSON.

use crate::text::{Decimal, Json};

pub(super) trait Show {
    fn show(&self) -> Json;
}

/// Declares a struct with numbered fields. Its JSON leaves out what is null or empty.
macro_rules! record {
    ($(#[doc = $doc:literal])* $name:ident { $($(#[doc = $field_doc:literal])* $number:literal $field:ident: $type:ty,)+ }) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, Default, PartialEq, minicbor::Encode, minicbor::Decode)]
        pub(in crate::save) struct $name {
            $($(#[doc = $field_doc])* #[n($number)] pub $field: $type,)+
        }

        impl Show for $name {
            fn show(&self) -> Json {
                let fields = [$((stringify!($field), self.$field.show())),+];
                Json::object(fields.into_iter().filter(|(_, value)| !value.is_null()))
            }
        }
    };
}

/// Declares an enum with numbered variants. Its JSON is the variant's name in lower case.
macro_rules! choice {
    ($name:ident { $first:ident, $($number:literal $variant:ident,)+ }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, minicbor::Encode, minicbor::Decode)]
        #[cbor(index_only)]
        pub(super) enum $name {
            #[default]
            #[n(0)]
            $first,
            $(#[n($number)] $variant,)+
        }

        impl Show for $name {
            fn show(&self) -> Json {
                format!("{self:?}").to_lowercase().into()
            }
        }
    };
}

pub(super) use {choice, record};

/// A coordinate, a length or a number, shown as the decimal that it stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, minicbor::Encode, minicbor::Decode)]
#[cbor(transparent)]
pub(super) struct Millionths(#[n(0)] pub i64);

impl Show for Millionths {
    fn show(&self) -> Json {
        Decimal(self.0).into()
    }
}

/// Bytes, which CBOR holds more briefly than a list of numbers.
#[derive(Clone, Debug, Default, PartialEq, minicbor::Encode, minicbor::Decode)]
#[cbor(transparent)]
pub(super) struct Bytes(#[cbor(n(0), with = "minicbor::bytes")] pub Vec<u8>);

impl Show for Bytes {
    fn show(&self) -> Json {
        self.0.iter().map(|&byte| Json::from(u32::from(byte))).collect()
    }
}

impl<T: Show> Show for Box<T> {
    fn show(&self) -> Json {
        (**self).show()
    }
}

macro_rules! show_as_is {
    ($($type:ty),+) => {$(
        impl Show for $type {
            fn show(&self) -> Json {
                self.to_owned().into()
            }
        }
    )+};
}

show_as_is!(bool, u32, u64, i64, String);

impl<T: Show> Show for Option<T> {
    fn show(&self) -> Json {
        self.as_ref().map(T::show).into()
    }
}

impl<T: Show> Show for Vec<T> {
    fn show(&self) -> Json {
        if self.is_empty() { Json::NULL } else { self.iter().map(T::show).collect() }
    }
}
