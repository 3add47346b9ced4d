//! The values of regions, in a table that threads read without a lock.

use std::hint::select_unpredictable;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use parking_lot::Mutex;

use super::planes::{Planes, scrambled};
use crate::budget::Budget;
use crate::engine::table::prefetch;
use crate::theory::Game;

/// Open addressing. A slot is a head, which holds the frame's number above the value, and then the
/// words of the planes. The head is written last, and nothing in a slot ever changes after that.
///
/// A full table is copied into a larger one. It stays, since other threads may be reading it, and
/// what they add to it meanwhile is only worked out again.
pub struct Values<S: Planes> {
    tables: [OnceLock<Box<[AtomicU64]>>; 32],
    /// The current table is `tables[bits]`, and has `2^bits` slots.
    bits: AtomicUsize,
    /// The number of entries, estimated from a sample.
    filled: Mutex<usize>,
    _planes: std::marker::PhantomData<S>,
}

/// The head of a slot that a thread has taken and not yet filled.
const TAKEN: u64 = u64::MAX;
const FIRST_BITS: usize = 10;
const SAMPLE: u64 = 16;

impl<S: Planes> Values<S> {
    const SLOT: usize = 1 + S::WORDS;
    /// So many slots are compared at once, without a branch, if they share a line of the cache.
    const GROUP: usize = if Self::SLOT == 2 { 4 } else { 1 };

    pub fn new() -> Self {
        let (tables, filled, _planes) = Default::default();
        let values = Values { tables, bits: FIRST_BITS.into(), filled, _planes };
        values.tables[FIRST_BITS]
            .get_or_init(|| bytemuck::zeroed_slice_box(Self::SLOT << FIRST_BITS));
        values
    }

    #[inline(always)]
    fn table(&self) -> (&[AtomicU64], usize) {
        let bits = self.bits.load(Acquire) % 32;
        (self.tables[bits].get().expect("a table is made before it is current"), bits)
    }

    /// The first slot of the group where the search for an entry starts.
    #[inline(always)]
    fn home(hash: u64, bits: usize) -> usize {
        (hash >> (64 - bits)) as usize & !(Self::GROUP - 1)
    }

    /// Starts to bring a region's slot into the processor's cache.
    #[inline(always)]
    pub fn prefetch(&self, frame: u16, planes: S) {
        let (table, bits) = self.table();
        let index = Self::home(planes.scrambled(frame.into()), bits);
        prefetch(table.as_ptr().wrapping_add(index * Self::SLOT));
    }

    #[inline(always)]
    pub fn get(&self, frame: u16, planes: S) -> Option<Game> {
        let (table, bits) = self.table();
        let home = Self::home(planes.scrambled(frame.into()), bits);
        let mut index = home;
        loop {
            let (mut found, mut head) = (0, 0);
            for slot in
                table[index * Self::SLOT..][..Self::GROUP * Self::SLOT].chunks_exact(Self::SLOT)
            {
                head = slot[0].load(Acquire);
                let differs = |any, i: usize| any | slot[i + 1].load(Relaxed) ^ planes.word(i);
                let differences = (0..S::WORDS).fold(head >> 32 ^ u64::from(frame), differs);
                found = select_unpredictable(differences == 0, head as u32, found);
            }
            if found != 0 {
                return Some(Game::from_bits(found));
            }
            index = (index + Self::GROUP) & ((1 << bits) - 1);
            if head == 0 || index == home {
                return None;
            }
        }
    }

    #[inline]
    pub fn insert(&self, frame: u16, planes: S, value: Game, budget: &Budget) {
        let head = u64::from(frame) << 32 | u64::from(value.to_bits());
        let hash = Self::place(
            self.table(),
            head,
            |i| planes.word(i),
            |head| head.compare_exchange(0, TAKEN, Relaxed, Relaxed).is_ok(),
        );
        if (hash >> 20).is_multiple_of(SAMPLE) {
            self.count(budget);
        }
    }

    /// Writes an entry into the first empty slot that `take` gets, and returns its hash.
    #[inline(always)]
    fn place(
        (table, bits): (&[AtomicU64], usize),
        head: u64,
        word: impl Fn(usize) -> u64 + Copy,
        take: impl Fn(&AtomicU64) -> bool,
    ) -> u64 {
        let hash = scrambled(head >> 32, (0..S::WORDS).map(word));
        for probe in 0..1usize << bits {
            let index = (Self::home(hash, bits) + probe) & ((1 << bits) - 1);
            let slot = &table[index * Self::SLOT..][..Self::SLOT];
            if slot[0].load(Relaxed) == 0 && take(&slot[0]) {
                (0..Self::SLOT - 1).for_each(|i| slot[i + 1].store(word(i), Relaxed));
                slot[0].store(head, Release);
                break;
            }
        }
        hash
    }

    #[cold]
    fn count(&self, budget: &Budget) {
        let mut filled = self.filled.lock();
        *filled += SAMPLE as usize;
        let (table, bits) = self.table();
        if *filled < (5 << bits) / 8 {
            return;
        }
        let bits = bits + if bits < 18 { 2 } else { 1 };
        budget.reserve(size_of::<u64>() * (Self::SLOT << bits));
        let larger: Box<[AtomicU64]> = bytemuck::zeroed_slice_box(Self::SLOT << bits);
        for slot in table.chunks_exact(Self::SLOT) {
            budget.poll();
            let head = slot[0].load(Acquire);
            if head != 0 && head != TAKEN {
                Self::place((&larger, bits), head, |i| slot[i + 1].load(Relaxed), |_| true);
            }
        }
        self.tables[bits].get_or_init(|| larger);
        self.bits.store(bits, Release);
    }
}
