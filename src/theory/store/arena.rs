//! Append-only memory for records, which any thread reads without a lock.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use crossbeam_utils::CachePadded;

use crate::budget::Stop;

/// Records start on a multiple of 16 bytes, which frees the low bits of an offset.
type Cell = [AtomicU32; 4];

const CHUNK_CELLS: usize = 1 << 16;
const CHUNKS: usize = 1 << 12;

/// A record never spans two chunks. Whoever passes an offset to another thread must do so through
/// a lock or a release store, which publishes the record.
pub struct Arena {
    chunks: Box<[OnceLock<Box<[Cell; CHUNK_CELLS]>>; CHUNKS]>,
    cells_used: CachePadded<AtomicUsize>,
}

impl Arena {
    pub fn new() -> Arena {
        let chunks: Box<[_]> = (0..CHUNKS).map(|_| OnceLock::new()).collect();
        let chunks = chunks.try_into().unwrap_or_else(|_| unreachable!());
        Arena { chunks, cells_used: CachePadded::default() }
    }

    /// Appends the first `len` of `words`, and returns their offset in bytes.
    pub fn push(&self, len: usize, words: impl Iterator<Item = u32>) -> u32 {
        let cells = len.div_ceil(4);
        let start = loop {
            let start = self.cells_used.fetch_add(cells, Relaxed);
            if start + cells >= CHUNKS * CHUNK_CELLS {
                Stop::Limit("the canonical forms of one run are limited to 4 GB".into()).raise();
            }
            if start % CHUNK_CELLS + cells <= CHUNK_CELLS {
                break start;
            }
        };
        let chunk = self.chunks[start / CHUNK_CELLS].get_or_init(bytemuck::zeroed_box);
        let record = &chunk[start % CHUNK_CELLS..].as_flattened()[..len];
        record.iter().zip(words).for_each(|(slot, word)| slot.store(word, Relaxed));
        (start * size_of::<Cell>()) as u32
    }

    /// The words from `offset`, whose low four bits are ignored, to the end of its chunk.
    #[inline(always)]
    pub fn words(&self, offset: u32) -> &[AtomicU32] {
        let cell = offset as usize / size_of::<Cell>();
        let chunk = self.chunks[cell / CHUNK_CELLS].get().expect("a game of this store");
        chunk[cell % CHUNK_CELLS..].as_flattened()
    }
}
