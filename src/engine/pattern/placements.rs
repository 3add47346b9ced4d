//! Every move that a rectangle has room for, listed by the cell of the piece that makes it.
//!
//! Where a few pieces each have many kinds of move, trying all of them without a branch is quicker
//! than a tree of tests.

use super::bits::Bits;
use super::layout::Layout;
use super::planes::Planes;
use super::shape::{Shape, between};

pub struct Placements<S: Planes>(Vec<Piece<S>>);

/// The moves that start with one code.
struct Piece<S> {
    code: u8,
    /// By the cell that holds it.
    from: Vec<Vec<Placement<S>>>,
}

struct Placement<S> {
    /// The cells that the move reads, in every plane.
    read: S,
    needed: S,
    flipped: S,
}

impl<S: Planes> Placement<S> {
    /// `None` unless each cell of the shape needs one code.
    fn new(Shape(cells): &Shape, layout: Layout) -> Option<(Self, u32, S::Cells)> {
        let offset = |at| layout.offset(between(cells[0].at, at));
        let lowest = cells.iter().map(|cell| offset(cell.at)).min()?;
        let mut placement = Placement { read: S::VOID, needed: S::VOID, flipped: S::VOID };
        let mut inside = !S::Cells::NONE;
        for cell in cells {
            let code = cell.only_code()?;
            let bit = S::Cells::bit((offset(cell.at) - lowest) as u32);
            placement.read = placement.read | S::covering(bit);
            placement.needed = placement.needed | S::holding(code, bit);
            placement.flipped =
                placement.flipped | S::holding(code ^ cell.write.unwrap_or(code), bit);
            inside = inside & layout.reach(between(cells[0].at, cell.at));
        }
        Some((placement, -lowest as u32, inside))
    }

    fn moved(&self, by: u32) -> Self {
        Placement { read: self.read << by, needed: self.needed << by, flipped: self.flipped << by }
    }
}

impl<S: Planes> Placements<S> {
    const MOST_BYTES: usize = 1 << 19;

    /// `None` if some shape starts with the code `empty` or is not exact, or if the list is too long.
    pub fn new(shapes: &[&Shape], layout: Layout, empty: u8) -> Option<Self> {
        let (mut pieces, mut bytes) = (Vec::<Piece<S>>::new(), 0);
        for shape in shapes {
            let code = shape.0.first()?.only_code().filter(|&code| code != empty)?;
            let (lowest, start, inside) = Placement::<S>::new(shape, layout)?;
            bytes += inside.count() as usize * size_of::<Placement<S>>();
            if bytes > Self::MOST_BYTES {
                return None;
            }
            let at = pieces.iter().position(|piece| piece.code == code).unwrap_or_else(|| {
                pieces
                    .push(Piece { code, from: (0..layout.cells()).map(|_| Vec::new()).collect() });
                pieces.len() - 1
            });
            for cell in inside.places() {
                pieces[at].from[cell as usize].push(lowest.moved(cell - start));
            }
        }
        Some(Placements(pieces))
    }

    /// Calls `found` with some placements at a time, and a bit for each that can be played.
    #[inline(always)]
    fn matches(&self, planes: S, mut found: impl FnMut(&[Placement<S>], u64)) {
        for Piece { code, from } in &self.0 {
            for cell in (planes.occupied() & !(planes ^ S::filled(*code)).occupied()).places() {
                for some in from[cell as usize].chunks(64) {
                    let fits = |bits: u64, p: &Placement<S>| {
                        2 * bits + u64::from(planes & p.read == p.needed)
                    };
                    found(some, some.iter().rfold(0, fits));
                }
            }
        }
    }

    #[inline]
    pub fn moves(&self, planes: S, moves: &mut Vec<S>) {
        self.matches(planes, |some, playable| {
            playable.places().for_each(|at| moves.push(planes ^ some[at as usize].flipped));
        });
    }

    #[inline]
    pub fn count(&self, planes: S) -> u32 {
        let mut count = 0;
        self.matches(planes, |_, playable| count += playable.count());
        count
    }
}
