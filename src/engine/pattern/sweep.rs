//! The values of many boards of one size, in the order of their numbers.

use std::ops::Range;

use super::bits::Bits;
use super::frame::Frame;
use super::planes::Planes;
use super::play::Play;
use crate::board::Grid;
use crate::engine::search::{Knowledge, Step};
use crate::theory::{Game, Store};

/// Some boards of one size. The digits of a board's number, in the base of the number of symbols,
/// say which symbol each cell holds. The first cell is the most significant.
#[derive(Clone, Debug)]
pub struct Boards<'a> {
    pub rows: usize,
    pub cols: usize,
    pub symbols: &'a [u8],
    pub numbers: Range<u64>,
}

impl Boards<'_> {
    pub fn board(&self, mut number: u64) -> Grid {
        let base = self.symbols.len() as u64;
        Grid::from_fn(self.rows, self.cols, |_| self.symbols[0]).edited(|cells| {
            for cell in cells.iter_mut().rev() {
                *cell = self.symbols[(number % base) as usize];
                number /= base;
            }
        })
    }
}

/// What one thread keeps from one batch of a sweep to the next.
pub struct Notes<S> {
    subject: (usize, usize, Vec<u8>),
    /// How each way to fill the last few cells differs from the first.
    endings: Vec<S>,
    /// Boards in a sweep differ in their last cells, so what is left of one without its last region
    /// has mostly been seen before.
    recent: Vec<(S, Game)>,
}

impl<S: Planes> Notes<S> {
    const MOST_ENDINGS: u64 = 256;
    const RECENT: usize = 1 << 14;

    pub fn new(boards: &Boards, planes_of: impl Fn(u64) -> S) -> Self {
        let base = boards.symbols.len() as u64;
        let powers = std::iter::successors(Some(1), |count| Some(count * base));
        let counts = powers.take(boards.rows * boards.cols + 1);
        let count = counts.take_while(|&count| count <= Self::MOST_ENDINGS).last().unwrap_or(1);
        let first = planes_of(0);
        Notes {
            subject: (boards.rows, boards.cols, boards.symbols.to_vec()),
            endings: (0..count).map(|ending| planes_of(ending) ^ first).collect(),
            recent: vec![(S::VOID, Game::ZERO); Self::RECENT],
        }
    }

    pub fn are_about(&self, boards: &Boards) -> bool {
        let (rows, cols, symbols) = &self.subject;
        (*rows, *cols, &symbols[..]) == (boards.rows, boards.cols, boards.symbols)
    }
}

pub struct Sweep<'a, S: Planes> {
    pub play: Play<'a, S>,
    pub knowledge: &'a Knowledge,
    pub store: &'a Store,
    pub frame: &'a Frame<S>,
    pub notes: &'a mut Notes<S>,
}

impl<S: Planes> Sweep<'_, S> {
    /// Calls `visit` with the values of some consecutive boards at a time, and the first one's number.
    pub fn run(
        &mut self,
        Range { start, end }: Range<u64>,
        planes_of: impl Fn(u64) -> S,
        visit: &mut dyn FnMut(u64, &[Game]),
    ) -> Step<()> {
        let period = self.notes.endings.len() as u64;
        let mut values = Vec::with_capacity(period as usize);
        for first in (start / period..end.div_ceil(period)).map(|round| round * period) {
            self.store.budget().poll();
            let beginning = planes_of(first);
            values.clear();
            for ending in start.saturating_sub(first)..period.min(end - first) {
                let planes = beginning ^ self.notes.endings[ending as usize];
                let cells = self.play.regions.useful_cells(self.frame, planes, Bits::NONE);
                values.push(self.value(planes & S::covering(cells))?);
            }
            visit(first.max(start), &values);
        }
        Ok(())
    }

    #[inline(always)]
    fn value(&mut self, planes: S) -> Step<Game> {
        let slot = (planes.scrambled(0) >> (64 - Notes::<S>::RECENT.ilog2())) as usize;
        if self.notes.recent[slot].0 != planes {
            self.notes.recent[slot] = (planes, self.value_afresh(planes)?);
        }
        Ok(self.notes.recent[slot].1)
    }

    fn value_afresh(&mut self, planes: S) -> Step<Game> {
        let cells = planes.occupied();
        if cells.is_empty() {
            return Ok(Game::ZERO);
        }
        let last = self.frame.flood(cells, Bits::bit(cells.highest()));
        if last != cells {
            let rest = self.value(planes & S::covering(!last))?;
            return Ok(self.store.add(rest, self.value(planes & S::covering(last))?));
        }
        let term = self.play.regions.region(self.frame, planes, self.frame.outline(cells));
        let value = self.knowledge.value(&self.play, self.store, term.part)?;
        Ok(value.negated_if(term.is_negated()))
    }
}
