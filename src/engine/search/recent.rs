//! The values of what some recent moves left, found again without splitting it or putting it in
//! normal form. Moves made in another order lead to the same boards, and mostly soon.

use crate::theory::Game;

/// All of what a move leaves, and not a hash of it. The tag is never zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Likeness {
    pub word: u64,
    pub tag: u32,
}

/// One thread's lossy table. It grows with the number of moves, so a short search does not pay for it.
pub struct Recent {
    slots: Vec<(u64, u32, Game)>,
    most_slots: usize,
    moves: usize,
}

impl Recent {
    /// `most_slots` is a power of two.
    pub fn new(most_slots: usize) -> Recent {
        Recent { slots: Vec::new(), most_slots, moves: 0 }
    }

    /// Counts some more moves, and says whether the table is in use.
    #[inline]
    pub fn admits(&mut self, moves: usize) -> bool {
        self.moves += moves;
        if self.slots.len() < self.most_slots
            && self.moves >= (2 * self.slots.len()).max(self.most_slots / 32)
        {
            self.grow();
        }
        !self.slots.is_empty()
    }

    /// Each entry is then in both of the slots where it could belong.
    #[cold]
    fn grow(&mut self) {
        if self.slots.is_empty() {
            self.slots.reserve_exact(self.most_slots);
            self.slots.resize(self.most_slots.div_ceil(32), Default::default());
        }
        self.slots.extend_from_within(..);
    }

    #[inline]
    fn slot(&self, Likeness { word, tag }: Likeness) -> usize {
        let hash = (word ^ u64::from(tag) << 22).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (hash >> 49) as usize & (self.slots.len() - 1)
    }

    /// Whether the table has it, and if so its value.
    #[inline]
    pub fn get(&self, likeness: Likeness) -> (bool, Game) {
        let (word, tag, value) = self.slots[self.slot(likeness)];
        ((word == likeness.word) & (tag == likeness.tag), value)
    }

    #[inline]
    pub fn insert(&mut self, likeness: Likeness, value: Game) {
        let slot = self.slot(likeness);
        self.slots[slot] = (likeness.word, likeness.tag, value);
    }
}
