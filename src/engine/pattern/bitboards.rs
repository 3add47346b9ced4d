//! The searches on bitboards of each width, behind one interface.

use std::ops::Range;
use std::sync::Arc;

use super::Analysis;
use super::bits::{Bits, Long};
use super::frame::Frame;
use super::layout::Layout;
use super::planes::{Paired, Planes, Stacked};
use super::play::Play;
use super::regions::{Region, Regions};
use crate::board::Grid;
use crate::engine::Sum;
use crate::engine::search::{Knowledge, Step, Term};
use crate::theory::{Game, Player, Store};

/// The most cells for each width.
pub const WIDTHS: [usize; 4] = [32, 64, 128, Long::WIDTH as usize];

/// The boards given to these methods have been accepted by [`Bitboards::holds`].
pub trait Bitboards: Send + Sync {
    /// Whether the rules compile for boards of this size, which has cells and fits the width.
    fn holds(&self, extent: [usize; 2]) -> bool;

    fn value(&self, store: &Store, board: &Grid) -> Step<Game>;

    /// Play must be known to end on the boards.
    fn wins_first(&self, store: &Store, sum: &Sum<Grid>, mover: Player) -> Step<bool>;

    fn sweep(&self, store: &Store, boards: &Boards, visit: &mut dyn FnMut(u64, Game)) -> Step<()>;
}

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
    fn digits(&self, mut number: u64) -> Vec<usize> {
        let mut digits = vec![0; self.rows * self.cols];
        for digit in digits.iter_mut().rev() {
            *digit = (number % self.symbols.len() as u64) as usize;
            number /= self.symbols.len() as u64;
        }
        digits
    }

    pub fn board(&self, number: u64) -> Grid {
        let digits = self.digits(number);
        Grid::from_fn(self.rows, self.cols, |cell| self.symbols[digits[cell]])
    }
}

/// The solver for boards of up to `WIDTHS[width]` cells, if the rules allow one.
pub fn new(analysis: &Arc<Analysis>, width: usize) -> Option<Box<dyn Bitboards>> {
    fn boxed<S: Planes>(analysis: &Arc<Analysis>) -> Option<Box<dyn Bitboards>> {
        let (regions, knowledge) =
            (Regions::<S>::new(analysis.clone()), Knowledge::new(analysis.tuning));
        Some(Box::new(Solver { analysis: analysis.clone(), regions, knowledge }))
    }
    analysis.links.as_ref()?;
    match (width, analysis.alphabet.size()) {
        (0, 3..=4) => boxed::<Paired>(analysis),
        (1, ..=2) => boxed::<Stacked<u64, 1>>(analysis),
        (1, ..=4) => boxed::<Stacked<u64, 2>>(analysis),
        (1, ..=16) => boxed::<Stacked<u64, 4>>(analysis),
        (2, ..=4) => boxed::<Stacked<u128, 2>>(analysis),
        (3, ..=16) => boxed::<Stacked<Long, 4>>(analysis),
        _ => None,
    }
}

struct Solver<S: Planes> {
    analysis: Arc<Analysis>,
    regions: Regions<S>,
    knowledge: Knowledge,
}

impl<S: Planes> Solver<S> {
    fn frame(&self, [rows, cols]: [usize; 2]) -> Option<&Frame<S>> {
        self.regions.frame_for(Layout { rows: rows as u32, cols: cols as u32 })
    }

    fn put(&self, planes: &mut S, cell: usize, symbol: u8) {
        let (code, bit) =
            (self.analysis.alphabet.code(symbol).unwrap_or(0), S::Cells::bit(cell as u32));
        *planes = *planes ^ *planes & S::covering(bit) | S::holding(code, bit);
    }

    fn planes(&self, board: &Grid) -> S {
        let mut planes = S::VOID;
        board.symbols().iter().enumerate().for_each(|(cell, &s)| self.put(&mut planes, cell, s));
        planes
    }

    fn terms(&self, board: &Grid) -> Vec<Term<Region<S>>> {
        let frame = self.frame([board.rows(), board.cols()]).expect("the board was accepted");
        let mut terms = Vec::new();
        self.regions.renew_hope();
        self.regions.split(frame, self.planes(board), |term| terms.push(term));
        terms
    }

    fn play<'a>(&'a self, store: &'a Store, is_loop_free: bool) -> Play<'a, S> {
        Play { regions: &self.regions, budget: store.budget(), is_loop_free }
    }
}

impl<S: Planes> Bitboards for Solver<S> {
    fn holds(&self, extent: [usize; 2]) -> bool {
        self.frame(extent).is_some()
    }

    fn value(&self, store: &Store, board: &Grid) -> Step<Game> {
        let play = self.play(store, self.analysis.play_ends([board.rows(), board.cols()]));
        self.terms(board).into_iter().try_fold(Game::ZERO, |total, term| {
            let value = self.knowledge.value(&play, store, term.part)?;
            Ok(store.add(total, value.negated_if(term.is_negated())))
        })
    }

    fn wins_first(&self, store: &Store, sum: &Sum<Grid>, mover: Player) -> Step<bool> {
        let terms = sum.parts.iter().flat_map(|part| {
            self.terms(&part.position).into_iter().map(|term| term.negated_if(part.negated))
        });
        let terms: Vec<_> = terms.collect();
        self.knowledge.wins_first(&self.play(store, true), store, (&terms, sum.constant), mover)
    }

    fn sweep(&self, store: &Store, boards: &Boards, visit: &mut dyn FnMut(u64, Game)) -> Step<()> {
        let frame = self.frame([boards.rows, boards.cols]).expect("the size was accepted");
        let play = self.play(store, false);
        // The last few cells run through all their boards before another cell changes.
        let base = boards.symbols.len() as u64;
        let most = boards.numbers.clone().count().isqrt() as u64;
        let last = (0..boards.rows * boards.cols)
            .take_while(|&n| base.pow(n as u32 + 1) <= most.min(1 << 10))
            .count();
        let period = base.pow(last as u32);
        let of_number = |number: u64| self.planes(&boards.board(number));
        let ends: Vec<S> = (0..period).map(|end| of_number(end) ^ of_number(0)).collect();
        let mut sweep =
            Sweep { solver: self, store, frame, play, recent: vec![(S::VOID, Game::ZERO); RECENT] };
        let Range { start, end } = boards.numbers;
        for round in start / period..end.div_ceil(period) {
            let first = round * period;
            let planes = of_number(first);
            for number in first.max(start)..first.saturating_add(period).min(end) {
                store.budget().poll();
                let planes = planes ^ ends[(number - first) as usize];
                let cells = self.regions.useful_cells(frame, planes, Bits::NONE);
                visit(number, sweep.value(planes & S::covering(cells))?);
            }
        }
        Ok(())
    }
}

const RECENT: usize = 1 << 14;

/// Boards in a sweep differ in their last cells, so what is left of one without its last region
/// has mostly been seen just before.
struct Sweep<'a, S: Planes> {
    solver: &'a Solver<S>,
    store: &'a Store,
    frame: &'a Frame<S>,
    play: Play<'a, S>,
    recent: Vec<(S, Game)>,
}

impl<S: Planes> Sweep<'_, S> {
    #[inline]
    fn value(&mut self, planes: S) -> Step<Game> {
        let slot = (planes.scrambled(0) >> (64 - RECENT.ilog2())) as usize;
        if self.recent[slot].0 != planes {
            self.recent[slot] = (planes, self.value_afresh(planes)?);
        }
        Ok(self.recent[slot].1)
    }

    fn value_afresh(&mut self, planes: S) -> Step<Game> {
        let cells = planes.occupied();
        if cells.is_empty() {
            return Ok(Game::ZERO);
        }
        let last = self.frame.flood(cells, S::Cells::bit(cells.highest()));
        if last != cells {
            let rest = self.value(planes & S::covering(!last))?;
            return Ok(self.store.add(rest, self.value(planes & S::covering(last))?));
        }
        let term = self.solver.regions.region(self.frame, planes, self.frame.outline(cells));
        Ok(self
            .solver
            .knowledge
            .value(&self.play, self.store, term.part)?
            .negated_if(term.is_negated()))
    }
}
