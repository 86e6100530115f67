//! The objects of one tile. Few pixels have one, so a list is quicker to search and to copy than the picture.

use std::sync::Arc;

use crate::{Tile, tile::Pixel};

/// Each with the index of its pixel, in that order.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Objects(Arc<[(u32, Pixel)]>);

impl Objects {
    pub(crate) fn of(tile: &Tile) -> Objects {
        Objects((0..).zip(tile.objects.iter().copied()).filter(|(_, it)| it.kind() != 0).collect())
    }

    pub(crate) fn get(&self, index: u32) -> Pixel {
        let found = self.0.binary_search_by_key(&index, |(index, _)| *index);
        found.map_or(Pixel::default(), |place| self.0[place].1)
    }

    /// Of two values for one pixel, the later stands.
    pub(crate) fn swap(&mut self, pixels: impl IntoIterator<Item = (u32, Pixel)>) {
        let mut new: Vec<_> = pixels.into_iter().collect();
        if new.is_empty() {
            return;
        }
        new.sort_by_key(|(index, _)| *index);
        let (mut old, mut all) = (&self.0[..], Vec::with_capacity(self.0.len() + new.len()));
        for &(index, pixel) in new.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last) {
            let (before, rest) = old.split_at(old.partition_point(|it| it.0 < index));
            all.extend_from_slice(before);
            all.extend((pixel.kind() != 0).then_some((index, pixel)));
            old = &rest[usize::from(rest.first().is_some_and(|it| it.0 == index))..];
        }
        all.extend_from_slice(old);
        self.0 = all.into();
    }

    /// Those in a block of pixels, its last column and row included, of a tile with this many to a side.
    #[inline]
    pub(crate) fn within(
        &self,
        side: u32,
        [left, top, right, bottom]: [u32; 4],
    ) -> impl Iterator<Item = (u32, Pixel)> {
        let from = |all: &[(u32, Pixel)], index: u32| all.partition_point(|it| it.0 < index);
        let rest = &self.0[from(&self.0, top * side + left)..];
        let mut rest = &rest[..from(rest, bottom * side + right + 1)];
        std::iter::from_fn(move || {
            loop {
                let (&(index, pixel), after) = rest.split_first()?;
                let (row, column) = (index / side, index % side);
                if (left..=right).contains(&column) {
                    rest = after;
                    return Some((index, pixel));
                }
                rest = &after[from(after, (row + u32::from(column > right)) * side + left)..];
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_agrees_with_the_picture_after_any_swaps() {
        let (mut dice, side) = (fastrand::Rng::with_seed(1), 12);
        let mut tile = Tile { objects: vec![Pixel::default(); 144], ..Tile::default() };
        let mut objects = Objects::of(&tile);
        for _ in 0..500 {
            let swaps: Vec<_> = (0..dice.u32(..30))
                .map(|_| (dice.u32(..144), Pixel(dice.u32(..3) << 16 | dice.u32(..9))))
                .collect();
            for (index, pixel) in swaps.iter() {
                tile.objects[*index as usize] = *pixel;
            }
            objects.swap(swaps);
            assert_eq!(objects, Objects::of(&tile));

            let [left, top] = [(); 2].map(|()| dice.u32(..side));
            let [right, bottom] = [left, top].map(|least| dice.u32(least..side));
            let block = (top..=bottom).flat_map(|row| row * side + left..=row * side + right);
            let expected = block.map(|it| (it, objects.get(it))).filter(|it| it.1.kind() != 0);
            assert!(objects.within(side, [left, top, right, bottom]).eq(expected));
        }
    }
}
