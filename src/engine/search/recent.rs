//! The values of what some recent moves left, found again without splitting it or putting it in
//! normal form. Moves made in another order lead to the same boards, and mostly soon.

use crate::theory::Game;

/// All of what a move leaves, and not a hash of it. The tag is never zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Likeness {
    pub word: u64,
    pub tag: u32,
}

/// One thread's lossy table.
#[derive(Default)]
pub struct Recent(Vec<(u64, u32, Game)>);

impl Recent {
    /// Makes the table, unless that has been done. `slots` is a power of two.
    #[inline]
    pub fn open(&mut self, slots: usize) {
        if self.0.is_empty() {
            self.0 = vec![Default::default(); slots];
        }
    }

    #[inline]
    fn slot(&self, Likeness { word, tag }: Likeness) -> usize {
        let hash = (word ^ word >> 31 ^ u64::from(tag) << 22).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (hash >> 44) as usize & (self.0.len() - 1)
    }

    /// Whether the table has it, and if so its value.
    #[inline]
    pub fn get(&self, likeness: Likeness) -> (bool, Game) {
        let (word, tag, value) = self.0[self.slot(likeness)];
        ((word == likeness.word) & (tag == likeness.tag), value)
    }

    #[inline]
    pub fn insert(&mut self, likeness: Likeness, value: Game) {
        let slot = self.slot(likeness);
        self.0[slot] = (likeness.word, likeness.tag, value);
    }
}
