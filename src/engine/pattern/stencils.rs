//! A few shapes whose cells each need one code, matched without a branch.

use super::bits::Bits;
use super::layout::Layout;
use super::planes::{Holders, Planes};
use super::shape::{Shape, between};

pub struct Stencils<S: Planes> {
    all: Vec<Stencil<S>>,
    /// So many come first, and the others [spread](Stencils::spread) nothing that those do not.
    needed: usize,
}

/// A shape, placed by its first cell.
struct Stencil<S: Planes> {
    /// The places at which it lies inside the rectangle.
    inside: S::Cells,
    /// Its first cells, with the very first repeated if they are too few, and the rest.
    first: [Hole; 3],
    rest: Box<[Hole]>,
    /// The bits that the move flips, when the shape is at the first of its places.
    flipped: S,
    first_place: u32,
}

#[derive(Clone, Copy)]
struct Hole {
    /// Brings the cell onto the place of the shape.
    rotation: u16,
    code: u8,
    /// The code that the cell gets, or else the one that it keeps.
    write: u8,
}

impl Hole {
    /// Where it is when its shape is at `place`.
    fn cell<B: Bits>(&self, place: u32) -> B {
        B::bit((place + u32::from(self.rotation)) % B::WIDTH)
    }
}

impl<S: Planes> Stencil<S> {
    fn new(Shape(cells): &Shape, layout: Layout) -> Option<Self> {
        let (mut inside, mut holes) = (!S::Cells::NONE, Vec::new());
        for cell in cells {
            let (step, [code, write]) = (between(cells[0].at, cell.at), cell.exact_codes()?);
            let rotation = layout.offset(step).rem_euclid(S::Cells::WIDTH.into()) as u16;
            holes.push(Hole { rotation, code, write });
            inside = inside & layout.reach(step);
        }
        let first_place = inside.lowest();
        let flips = |hole: &Hole| S::holding(hole.code ^ hole.write, hole.cell(first_place));
        let flipped = holes.iter().fold(S::VOID, |all, hole| all | flips(hole));
        holes.resize(holes.len().max(3), *holes.first()?);
        let (first, rest) = ([holes[0], holes[1], holes[2]], holes[3..].into());
        Some(Stencil { inside, first, rest, flipped, first_place })
    }

    #[inline(always)]
    fn places(&self, holders: &Holders<S::Cells>) -> S::Cells {
        let passing =
            |hole: &Hole| holders.0[usize::from(hole.code % 16)].rotated_down(hole.rotation.into());
        let [a, b, c] = &self.first;
        let mut places =
            self.inside & holders.0[usize::from(a.code % 16)] & passing(b) & passing(c);
        for hole in &self.rest {
            places = places & passing(hole);
        }
        places
    }
}

impl<S: Planes> Stencils<S> {
    const MOST: usize = 32;

    pub fn new(shapes: &[&Shape], layout: Layout) -> Option<Self> {
        let few = Some(shapes).filter(|shapes| shapes.len() <= Self::MOST)?;
        let mut given: Vec<_> =
            few.iter().map(|shape| Stencil::new(shape, layout)).collect::<Option<_>>()?;
        given.sort_by_key(|stencil| stencil.rest.len());
        let mut stencils = Stencils { all: Vec::new(), needed: 0 };
        for stencil in given {
            let is_needed = !stencils.imply(&stencil);
            stencils.all.insert(stencils.needed, stencil);
            stencils.needed += usize::from(is_needed);
        }
        Some(stencils)
    }

    /// Whether spreading from the cells of `stencil` alone reads and writes all that it does, as
    /// single jumps do for a multiple jump.
    fn imply(&self, stencil: &Stencil<S>) -> bool {
        let holes = || stencil.first.iter().chain(&stencil.rest);
        let cell = |hole: &Hole| hole.cell::<S::Cells>(stencil.first_place);
        let (mut possible, mut read) = (Holders([S::Cells::NONE; 16]), S::Cells::NONE);
        for hole in holes() {
            possible.0[usize::from(hole.code)] = possible.0[usize::from(hole.code)] | cell(hole);
        }
        holes().for_each(|_| read = read | self.spread(&mut possible));
        holes().all(|hole| !(cell(hole) & read & possible.0[usize::from(hole.write)]).is_empty())
    }

    /// How many of them [`Stencils::spread`] tries.
    pub fn needed(&self) -> usize {
        self.needed
    }

    #[inline(always)]
    pub fn moves(&self, planes: S, moves: &mut Vec<S>) {
        let holders = planes.holders();
        for stencil in &self.all {
            for by in (stencil.places(&holders) >> stencil.first_place).places() {
                moves.push(planes ^ stencil.flipped << by);
            }
        }
    }

    #[inline(always)]
    pub fn count(&self, holders: &Holders<S::Cells>) -> u32 {
        let mut count = 0;
        for stencil in &self.all {
            count += stencil.places(holders).count();
        }
        count
    }

    /// Plays every move that `possible` allows without taking any code from a cell, and returns the
    /// cells that those moves read.
    #[inline(always)]
    pub fn spread(&self, possible: &mut Holders<S::Cells>) -> S::Cells {
        let mut read = S::Cells::NONE;
        for stencil in &self.all[..self.needed] {
            let places = stencil.places(possible);
            let mut write = |hole: &Hole| {
                let cells = places.rotated_down(S::Cells::WIDTH - u32::from(hole.rotation));
                let holders = &mut possible.0[usize::from(hole.write % 16)];
                (read, *holders) = (read | cells, *holders | cells);
            };
            write(&stencil.first[0]);
            write(&stencil.first[1]);
            write(&stencil.first[2]);
            for hole in &stencil.rest {
                write(hole);
            }
        }
        read
    }
}
