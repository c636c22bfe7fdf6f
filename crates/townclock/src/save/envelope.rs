//! The frame around a save's records: magic, version, content hash, length and checksum.

use super::damaged;
use super::records::SavedTown;
use crate::{Error, ErrorKind, digest};

const MAGIC: &[u8; 8] = b"TOWNCLK\0";
/// Rises only when an older reader would misread a save. A new optional field needs no new version.
pub(super) const VERSION: u32 = 3;
const HEADER_BYTES: usize = 28;
/// Every format has the same checksum, [`digest::of_bytes`]. Released saves hold it, and released readers check
/// it before the version, so with any other they would call a newer save damaged.
const CHECKSUM_BYTES: usize = 8;

pub(super) struct SaveHeader {
    pub version: u32,
    pub content_hash: u64,
}

/// Encodes the records, and puts the frame around them.
pub(super) fn seal(content_hash: u64, town: &SavedTown) -> Vec<u8> {
    let body = encode(town);
    let mut bytes = [
        MAGIC,
        &VERSION.to_le_bytes()[..],
        &content_hash.to_le_bytes(),
        &(body.len() as u64).to_le_bytes(),
        &body,
    ]
    .concat();
    bytes.extend(digest::of_bytes(&bytes).to_le_bytes());
    bytes
}

pub(super) fn encode(record: &impl minicbor::Encode<()>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(256);
    minicbor::encode(record, &mut bytes).expect("writing records to memory cannot fail");
    bytes
}

/// The checksum that a sealed save ends with.
fn checksum_of(bytes: &[u8]) -> u64 {
    bytes.last_chunk().map_or(0, |last| u64::from_le_bytes(*last))
}

/// Checks the frame, and decodes the records.
pub(super) fn open(bytes: &[u8]) -> Result<(SaveHeader, SavedTown), Error> {
    let (header, body) = check(bytes)?;
    Ok((header, minicbor::decode(body).map_err(damaged)?))
}

pub(super) fn begins_as_a_save(bytes: &[u8]) -> bool {
    MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())])
}

/// Checks the frame, and returns the records' bytes.
pub(super) fn check(bytes: &[u8]) -> Result<(SaveHeader, &[u8]), Error> {
    if !begins_as_a_save(bytes) {
        return Err(Error::new(ErrorKind::BadSave, "this is not a Townclock save: it does not begin as one"));
    }
    if bytes.len() < HEADER_BYTES + CHECKSUM_BYTES {
        return Err(damaged(format_args!("it is cut short, at {} bytes", bytes.len())));
    }
    let number = |at: usize, size: usize| {
        bytes[at..at + size].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    };
    let header = SaveHeader { version: number(8, 4) as u32, content_hash: number(12, 8) };
    let (sealed, _) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
    let (body, stated) = (&sealed[HEADER_BYTES..], number(20, 8));
    if body.len() as u64 != stated {
        let fault = if (body.len() as u64) < stated { "cut short" } else { "too long" };
        return Err(damaged(format_args!(
            "it is {fault}, with {} bytes of records where it states {stated}",
            body.len()
        )));
    }
    // A fuzzer could never guess the checksum, and so would never reach the records.
    if digest::of_bytes(sealed) != checksum_of(bytes) && !cfg!(fuzzing) {
        return Err(damaged("its checksum does not match"));
    }
    if header.version > VERSION {
        let message = format!(
            "the save is of format {}, from a newer Townclock; this one reads up to {VERSION}",
            header.version
        );
        return Err(Error::new(ErrorKind::BadSave, message));
    }
    Ok((header, body))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
        bytes.truncate(bytes.len() - CHECKSUM_BYTES);
        let length = (bytes.len() - HEADER_BYTES) as u64;
        bytes[20..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
        bytes.extend(digest::of_bytes(&bytes).to_le_bytes());
        bytes
    }

    #[test]
    fn damage_that_the_checksum_misses_is_refused_or_plays_on() {
        let town = r#"{"format": 1, "speed": 4, "worlds": [{"id": "w", "grid": {"rows": [".....", "....."]}}],
            "npcs": [{"id": "ann", "schedules": [{"blocks": [
                {"from": "06:00", "at": "w/2,0", "wander": {"radius": 2, "wait": 20}},
                {"from": "12:00", "at": "w/0,0", "patrol": [{"at": "w/0,1", "wait": 9}, {"at": "w/4,1", "wait": 9}]}]}]}]}"#;
        let mut town = crate::Town::new(crate::Content::from_json(town).unwrap()).unwrap();
        town.advance(town.now().plus_minutes(9 * 60)).unwrap();
        let (save, mut refusals) = (town.save(), Vec::new());
        for index in HEADER_BYTES..save.len() - CHECKSUM_BYTES {
            for mask in [0x01, 0x06, 0x40] {
                let (mut bytes, mut loaded) = (save.clone(), town.clone());
                bytes[index] ^= mask;
                match loaded.load(&resealed(bytes)) {
                    Ok(_) => loaded.advance(loaded.now().plus_minutes(24 * 60)).unwrap(),
                    Err(error) => {
                        assert!(loaded.save() == save, "{error}");
                        refusals.push(error.to_string());
                    }
                }
            }
        }
        for cause in ["impossible strolls", "does not fit its tables"] {
            assert!(refusals.iter().any(|refusal| refusal.contains(cause)), "{cause}");
        }
    }

    #[test]
    fn a_newer_format_is_refused_as_such() {
        let mut bytes = seal(0, &SavedTown::default());
        bytes[8] += 1;
        let error = open(&resealed(bytes)).err().unwrap();
        assert!(error.to_string().contains("format 4, from a newer Townclock"), "{error}");
    }

    #[test]
    fn a_field_that_a_later_version_adds_is_passed_over() {
        // It has the last field, so that the next element is one that this version lacks.
        let town = SavedTown { now: 5, tables: Some(Default::default()), ..SavedTown::default() };
        let mut bytes = seal(0, &town);
        // One more element in the outermost array: the number 7.
        bytes[HEADER_BYTES] += 1;
        bytes.insert(bytes.len() - CHECKSUM_BYTES, 7);
        assert_eq!(open(&resealed(bytes)).unwrap().1, town);
    }
}
