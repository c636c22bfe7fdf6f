//! A record that many others may hold, as a row of a save's tables is.

use std::ops::Deref;
use std::rc::Rc;

use minicbor::{Decode, Decoder, Encode, Encoder, decode, encode};

use super::show::Show;
use crate::text::Json;

/// It is encoded exactly as a plain `T` is.
#[derive(Debug, Default)]
pub(super) struct Shared<T> {
    record: Rc<T>,
    /// Its row, if it is from a table. A load looks each row up only once.
    pub row: Option<usize>,
}

impl<T> Shared<T> {
    pub fn in_row(record: T, row: usize) -> Self {
        Self { record: record.into(), row: Some(row) }
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self { record: self.record.clone(), row: self.row }
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.record
    }
}

impl<T: PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.record, &other.record) || self.record == other.record
    }
}

impl<C, T: Encode<C>> Encode<C> for Shared<T> {
    fn encode<W: encode::Write>(
        &self,
        encoder: &mut Encoder<W>,
        context: &mut C,
    ) -> Result<(), encode::Error<W::Error>> {
        self.record.encode(encoder, context)
    }
}

impl<'b, C, T: Decode<'b, C>> Decode<'b, C> for Shared<T> {
    fn decode(decoder: &mut Decoder<'b>, context: &mut C) -> Result<Self, decode::Error> {
        Ok(Self { record: T::decode(decoder, context)?.into(), row: None })
    }
}

impl<T: Show> Show for Shared<T> {
    fn show(&self) -> Json {
        self.record.show()
    }
}
