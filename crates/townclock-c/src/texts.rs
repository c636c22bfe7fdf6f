//! The texts that a handle has lent to C. Each is kept once, with a NUL, for as long as the handle.
//!
//! So a host can hold an id across frames, loads and removals, and use its address as a key.

use std::borrow::Borrow;
use std::ffi::c_char;
use std::hash::{Hash, Hasher};
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashSet;

use crate::output::List;
use crate::result::Outcome;

#[derive(Default)]
pub struct SharedTexts(Mutex<Texts>);

#[derive(Default)]
pub struct Texts {
    texts: FxHashSet<Terminated>,
    /// The addresses of texts.
    lists: FxHashSet<Vec<usize>>,
}

#[derive(PartialEq, Eq)]
struct Terminated(String);

impl SharedTexts {
    pub fn lock(&self) -> MutexGuard<'_, Texts> {
        // Nothing is ever taken out, so a panic cannot have left it half changed.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn fill<'a>(&self, list: List<*const c_char>, names: impl Iterator<Item = &'a str>) -> Outcome {
        let mut texts = self.lock();
        list.fill(names.map(|name| texts.lend(name)))
    }
}

impl Texts {
    pub fn lend(&mut self, text: &str) -> *const c_char {
        if let Some(kept) = self.texts.get(text) {
            return kept.0.as_ptr().cast();
        }
        let kept = Terminated([text, "\0"].concat());
        let address = kept.0.as_ptr().cast();
        self.texts.insert(kept);
        address
    }

    pub fn optional(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.lend(text))
    }

    pub fn list(&mut self, texts: &[impl AsRef<str>]) -> *const *const c_char {
        if texts.is_empty() {
            return ptr::null();
        }
        let list: Vec<_> = texts.iter().map(|text| self.lend(text.as_ref()).expose_provenance()).collect();
        let address = self.lists.get(&list).unwrap_or(&list).as_ptr().cast();
        // A list that is already there stays, and this one is dropped.
        self.lists.insert(list);
        address
    }
}

impl Borrow<str> for Terminated {
    fn borrow(&self) -> &str {
        &self.0[..self.0.len() - 1]
    }
}

impl Hash for Terminated {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Borrow::<str>::borrow(self).hash(hasher);
    }
}
