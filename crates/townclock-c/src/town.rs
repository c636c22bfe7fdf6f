//! The handle of a running town, and the two ways in which calls reach it.

use std::sync::{Mutex, MutexGuard};

use townclock::{Options, Town, Troupe};

use crate::arguments::{self, Growing, handle};
use crate::content::TownclockContent;
use crate::output::NewHandle;
use crate::result::{Failure, Outcome, TownclockError, TownclockResult, guard};
use crate::texts::SharedTexts;
use crate::values::TownclockNamedValue;

/// A running town: a clock, and what play has changed.
pub struct TownclockTown {
    town: Town,
    texts: SharedTexts,
    /// Only a cache, so a question may update it.
    troupe: Mutex<Troupe>,
    /// Set during each change, so a panic leaves it set.
    is_broken: bool,
}

/// How a town is started.
#[repr(C)]
pub struct TownclockOptions {
    pub size: u32,
    /// Whether `seed` replaces the content's.
    pub has_seed: bool,
    pub reserved: [u8; 3],
    pub seed: u64,
    /// The most memory that route caches may take; by default 64 MiB. It changes speed, never an answer.
    pub cache_bytes: u64,
    /// Facts that have other values from the very start.
    pub facts: *const TownclockNamedValue,
    pub fact_count: u32,
    /// How many threads, yours included, may share the compile of a large town's day; by default 1. None outlives
    /// the call that starts it. It changes speed, never an answer.
    pub threads: u32,
}

impl Growing for TownclockOptions {}

impl TownclockTown {
    pub fn new(town: Town) -> Self {
        Self { town, texts: SharedTexts::default(), troupe: Mutex::default(), is_broken: false }
    }

    /// The puppets as they are now, read anew only for those who have turned or changed their plans.
    pub fn troupe(&self) -> MutexGuard<'_, Troupe> {
        let mut troupe = self.troupe.lock().unwrap_or_else(|poisoned| {
            // A panic may have left it half updated.
            self.troupe.clear_poison();
            let mut troupe = poisoned.into_inner();
            *troupe = Troupe::default();
            troupe
        });
        troupe.update(&self.town);
        troupe
    }

    fn check_whole(&self) -> Outcome {
        if self.is_broken {
            return Err(Failure(
                TownclockResult::Internal,
                "an earlier fault broke this town; free it".into(),
            ));
        }
        Ok(())
    }
}

/// Runs the body of a function that asks.
pub unsafe fn ask(
    town: *const TownclockTown,
    error: *mut TownclockError,
    call: impl FnOnce(&Town, &SharedTexts) -> Outcome,
) -> TownclockResult {
    guard(error, || {
        let handle = handle(town, "town")?;
        handle.check_whole()?;
        call(&handle.town, &handle.texts)
    })
}

/// Runs the body of a function that changes the town.
pub unsafe fn change(
    town: *mut TownclockTown,
    error: *mut TownclockError,
    call: impl FnOnce(&mut Town, &SharedTexts) -> Outcome,
) -> TownclockResult {
    guard(error, || {
        let handle = town.as_mut().ok_or_else(|| Failure::null("town"))?;
        handle.check_whole()?;
        handle.is_broken = true;
        let outcome = call(&mut handle.town, &handle.texts);
        handle.is_broken = false;
        outcome
    })
}

pub unsafe fn read_options(given: *const TownclockOptions) -> Outcome<Options> {
    let given = arguments::sized_or_default(given, "options")?;
    arguments::check_unset(!given.has_seed && given.seed != 0, "options.seed", "`has_seed` is not")?;
    let mut options = Options::new();
    if given.has_seed {
        options = options.seed(given.seed);
    }
    if given.cache_bytes > 0 {
        options = options.cache_bytes(given.cache_bytes.try_into().unwrap_or(usize::MAX));
    }
    if given.threads > 0 {
        options = options.threads(given.threads as usize);
    }
    for (name, value) in TownclockNamedValue::read(given.facts, given.fact_count as usize, "options.facts")? {
        options = options.fact(name, value);
    }
    Ok(options)
}

/// Starts a new game at the beginning of day 1. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_town_new(
    content: *const TownclockContent,
    options: *const TownclockOptions,
    town: *mut *mut TownclockTown,
    error: *mut TownclockError,
) -> TownclockResult {
    guard(error, || {
        let town = NewHandle::new(town, "town")?;
        let content = handle(content, "content")?.content.clone();
        town.put(TownclockTown::new(Town::with_options(content, &read_options(options)?)?));
        Ok(())
    })
}

/// An independent town in the same state. It shares content and route caches: advance it to look ahead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_town_clone(
    town: *const TownclockTown,
    clone: *mut *mut TownclockTown,
    error: *mut TownclockError,
) -> TownclockResult {
    let clone = NewHandle::new(clone, "clone");
    ask(town, error, |town, _| clone.map(|clone| clone.put(TownclockTown::new(town.clone()))))
}

/// Ends every text that it gave out, too. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_town_free(town: *mut TownclockTown) {
    arguments::free(town);
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::ptr::null_mut;

    use super::*;

    #[test]
    fn a_panic_becomes_a_result_and_breaks_only_a_town_that_was_being_changed() {
        let content = townclock::Content::from_json(r#"{"format": 1}"#).unwrap();
        let town = &mut TownclockTown::new(Town::new(content).unwrap());
        let mut error = TownclockError { result: TownclockResult::Ok, message: [0; _] };
        unsafe {
            assert_eq!(ask(town, &raw mut error, |_, _| panic!("asking")), TownclockResult::Internal);
            assert_eq!(CStr::from_ptr(error.message.as_ptr()), c"a fault in Townclock: asking");
            assert_eq!(change(town, null_mut(), |_, _| Ok(())), TownclockResult::Ok);

            assert_eq!(change(town, null_mut(), |_, _| panic!("changing")), TownclockResult::Internal);
            assert_eq!(ask(town, null_mut(), |_, _| Ok(())), TownclockResult::Internal);
            assert_eq!(change(town, null_mut(), |_, _| Ok(())), TownclockResult::Internal);
        }
    }
}
