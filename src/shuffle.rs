//! A seeded order that is the same on every machine.

use fastrand::Rng;

/// `Rng::shuffle` draws a `usize`, and so gives another order on a 32-bit machine.
pub fn shuffle<T>(items: &mut [T], random: &mut Rng) {
    for place in 1..items.len() {
        items.swap(place, random.u64(..=place as u64) as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_shuffles_alike_on_every_machine() {
        let mut items = [0, 1, 2, 3, 4, 5, 6, 7];
        shuffle(&mut items, &mut Rng::with_seed(1));
        assert_eq!(items, [5, 2, 1, 4, 0, 6, 7, 3]);
    }
}
