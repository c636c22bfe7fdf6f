//! A copy-on-write table. Clones share the chunks that neither has changed, which makes snapshots cheap.

use std::sync::Arc;

const CHUNK: usize = 128;

type Chunk<T> = Arc<[Option<T>; CHUNK]>;

/// A table of optional rows, stored in shared chunks. It grows as it is written to.
#[derive(Clone, Debug)]
pub(crate) struct Chunks<T>(Vec<Chunk<T>>);

impl<T> Default for Chunks<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Chunks<T> {
    pub fn get(&self, row: usize) -> Option<&T> {
        self.0.get(row / CHUNK)?[row % CHUNK].as_ref()
    }

    /// Returns a row for writing, and first copies its chunk if a clone shares it.
    pub fn slot(&mut self, row: usize) -> &mut Option<T> {
        while self.0.len() <= row / CHUNK {
            self.0.push(Arc::new([const { None }; CHUNK]));
        }
        &mut Arc::make_mut(&mut self.0[row / CHUNK])[row % CHUNK]
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.iter_prefetched(|_| ())
    }

    /// Like [`iter`](Self::iter), but first calls `warm` on every row of a chunk, so that it can prefetch
    /// memory.
    pub fn iter_prefetched(&self, warm: impl Fn(&T) + Copy) -> impl Iterator<Item = (usize, &T)> {
        let chunks = self.0.iter().inspect(move |chunk| chunk.iter().flatten().for_each(warm));
        chunks
            .flat_map(|chunk| chunk.iter())
            .enumerate()
            .filter_map(|(row, value)| Some((row, value.as_ref()?)))
    }

    /// Returns the rows in which the two tables differ, in order. It skips the chunks that they share.
    pub fn differences<'a>(
        &'a self,
        other: &'a Self,
        is_same: fn(&T, &T) -> bool,
    ) -> impl Iterator<Item = usize> + 'a {
        let is_shared = |chunk| self.0.get(chunk).map(Arc::as_ptr) == other.0.get(chunk).map(Arc::as_ptr);
        let apart = (0..self.0.len().max(other.0.len())).filter(move |&chunk| !is_shared(chunk));
        apart.flat_map(|chunk| chunk * CHUNK..(chunk + 1) * CHUNK).filter(move |&row| {
            match (self.get(row), other.get(row)) {
                (Some(one), Some(another)) => !is_same(one, another),
                (one, another) => one.is_some() != another.is_some(),
            }
        })
    }

    /// Frees the last chunk, so that a large table can be dropped over several frames. Returns whether there
    /// was one.
    pub fn drop_last_chunk(&mut self) -> bool {
        self.0.pop().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_keeps_its_rows_and_knows_where_the_other_has_changed() {
        let mut table = Chunks::default();
        (0..300).for_each(|row| *table.slot(row) = Some(row));
        let before = table.clone();
        (*table.slot(5), *table.slot(6), *table.slot(299), *table.slot(900)) =
            (None, Some(6), Some(0), Some(1));
        assert_eq!(Vec::from_iter(table.differences(&before, PartialEq::eq)), [5, 299, 900]);
        assert!(before.iter().map(|(_, &value)| value).eq(0..300));
    }
}
