//! Lossy, lock-free caches for functions of two games.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crate::budget::Budget;
use crate::theory::Game;

/// Few enough to stay in a processor's second-level cache.
const FIRST_BYTES: usize = 128 << 10;
const MOST_BYTES: usize = 64 << 20;
/// One insertion in this many is counted, so that threads seldom touch the counter.
const SAMPLE: u64 = 256;
/// The cache doubles once it has been filled this many times over.
const TURNOVER: usize = 4;

/// Keeps `WORDS * BITS` bits for a pair of games, until another pair needs the slot.
///
/// A key is the pair, scrambled without loss. Its low `BITS` are those of its slot's index, and
/// each word of the slot holds the others beside its share of the result. So a hit proves the
/// whole key, and a slot torn between two writers is only a miss. Growing just uses more of an
/// allocation whose untouched pages cost nothing, and leaves every entry true.
pub struct PairCache<const WORDS: usize, const BITS: usize> {
    slots: OnceLock<Box<[[AtomicU64; WORDS]]>>,
    index_mask: AtomicUsize,
    insertions: Counter,
}

#[derive(Default)]
#[repr(align(128))]
struct Counter {
    ever: AtomicUsize,
    since_growing: AtomicUsize,
}

#[derive(Clone, Copy)]
pub struct Key(u64);

impl Key {
    #[inline]
    pub fn new(g: Game, h: Game) -> Key {
        let pair = u64::from(g.to_bits()) << 32 | u64::from(h.to_bits());
        Key((pair ^ pair >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).swap_bytes())
    }
}

impl<const WORDS: usize, const BITS: usize> PairCache<WORDS, BITS> {
    const SHARE: u64 = (1 << BITS) - 1;
    const MOST_SLOTS: usize = MOST_BYTES / size_of::<[u64; WORDS]>();

    pub fn new() -> Self {
        PairCache {
            slots: OnceLock::new(),
            index_mask: AtomicUsize::new(
                (1 << (FIRST_BYTES / size_of::<[u64; WORDS]>()).ilog2().max(BITS as u32)) - 1,
            ),
            insertions: Counter::default(),
        }
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<u32> {
        let slot = &self.slots.get()?[key.0 as usize & self.index_mask.load(Relaxed)];
        let mut result = 0;
        for word in slot.iter().rev() {
            let word = word.load(Acquire);
            if (word ^ key.0) >> BITS != 0 {
                return None;
            }
            result = result << BITS | (word & Self::SHARE) as u32;
        }
        // An empty slot is all zeros.
        (key.0 >> BITS != 0).then_some(result)
    }

    #[inline]
    pub fn insert(&self, key: Key, result: u32, budget: &Budget) {
        let slots = self.slots.get_or_init(|| bytemuck::zeroed_slice_box(Self::MOST_SLOTS));
        let slot = &slots[key.0 as usize & self.index_mask.load(Relaxed)];
        for (i, word) in slot.iter().enumerate() {
            word.store(
                key.0 & !Self::SHARE | u64::from(result >> (BITS * i)) & Self::SHARE,
                Release,
            );
        }
        if (key.0 >> 24).is_multiple_of(SAMPLE) {
            self.count_insertions(budget);
        }
    }

    /// An estimate.
    #[inline]
    pub fn insertions(&self) -> usize {
        self.insertions.ever.load(Relaxed)
    }

    #[cold]
    fn count_insertions(&self, budget: &Budget) {
        let slots = self.index_mask.load(Relaxed) + 1;
        self.insertions.ever.fetch_add(SAMPLE as usize, Relaxed);
        if self.insertions.since_growing.fetch_add(SAMPLE as usize, Relaxed) > TURNOVER * slots {
            self.insertions.since_growing.store(0, Relaxed);
            let room = budget.memory_limit().map_or(MOST_BYTES, |limit| MOST_BYTES.min(limit / 16));
            if 2 * slots * size_of::<[u64; WORDS]>() <= room {
                self.index_mask.store(2 * slots - 1, Relaxed);
            }
        }
    }
}
