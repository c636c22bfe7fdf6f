//! A record that is decoded only when it is needed.
//!
//! Decoded records take many times the memory of their bytes, so only one NPC's are decoded at a time.

use std::marker::PhantomData;

use minicbor::{Decode, Decoder, Encode, Encoder, decode, encode};

use super::show::Show;
use super::{damaged, envelope};
use crate::Error;
use crate::text::Json;

/// The CBOR bytes of a `T`. In a save it is encoded exactly as a plain `T` is.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Encoded<T>(Vec<u8>, PhantomData<T>);

impl<T: Encode<()> + for<'b> Decode<'b, ()>> Encoded<T> {
    pub fn new(record: &T) -> Self {
        Self(envelope::encode(record), PhantomData)
    }

    pub fn open(&self) -> Result<T, Error> {
        minicbor::decode(&self.0).map_err(damaged)
    }
}

impl<C, T> Encode<C> for Encoded<T> {
    fn encode<W: encode::Write>(
        &self,
        encoder: &mut Encoder<W>,
        _: &mut C,
    ) -> Result<(), encode::Error<W::Error>> {
        encoder.writer_mut().write_all(&self.0).map_err(encode::Error::write)
    }
}

impl<'b, C, T> Decode<'b, C> for Encoded<T> {
    fn decode(decoder: &mut Decoder<'b>, _: &mut C) -> Result<Self, decode::Error> {
        let start = decoder.position();
        decoder.skip()?;
        Ok(Self(decoder.input()[start..decoder.position()].to_vec(), PhantomData))
    }
}

impl<T: Show + Encode<()> + for<'b> Decode<'b, ()>> Show for Encoded<T> {
    fn show(&self) -> Json {
        self.open().map_or_else(|error| error.to_string().into(), |record| record.show())
    }
}
