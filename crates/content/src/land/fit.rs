//! Bends a tile to meet edges that cannot change, with the difference fading away across it.

use std::sync::Arc;

use throng_space::{Tile, tile::ease};

/// A sample's column and row.
pub type Sample = [usize; 2];

/// A tile and the eight around it, row by row. Each that is there is not to be changed.
#[derive(Clone, Default)]
pub struct Neighbours(pub [Option<Arc<Tile>>; 9]);

impl Neighbours {
    /// Their places, in the same order.
    pub fn around([x, z]: [i32; 2]) -> [[i32; 2]; 9] {
        std::array::from_fn(|index| {
            [x.saturating_add(index as i32 % 3 - 1), z.saturating_add(index as i32 / 3 - 1)]
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    /// What a sample on the rim has to be, given what the tile has of its `own`. `read` gives a neighbour's.
    ///
    /// It depends only on that edge and its two ends, so both of an edge's tiles come to the same.
    pub(super) fn rim(
        &self,
        last: usize,
        sample: Sample,
        own: &impl Fn(Sample) -> i32,
        read: &impl Fn(&Tile, usize) -> Option<i32>,
    ) -> i32 {
        // Of those that share an edge or a corner, the first decides.
        let first = |sharing: Sample, sample: Sample| {
            let [columns, rows] =
                sharing.map(|it| usize::from(it != 0)..=1 + usize::from(it == last));
            let mut places = rows.flat_map(|row| columns.clone().map(move |column| [column, row]));
            let of = |place: Sample| {
                let [column, row] = [0, 1].map(|axis| sample[axis] + last - place[axis] * last);
                read(self.0[place[1] * 3 + place[0]].as_ref()?, row * (last + 1) + column)
            };
            places.find_map(of)
        };
        let edge = |at: Sample| first(sample, at).unwrap_or_else(|| own(at));
        let Some(axis) = (0..2).find(|axis| (1..last).contains(&sample[*axis])) else {
            return edge(sample);
        };
        let correction = |end: usize| {
            let mut corner = sample;
            corner[axis] = end;
            let weight = ease(1.0 - sample[axis].abs_diff(end) as f64 / last as f64);
            first(corner, corner).map_or(0.0, |wanted| f64::from(wanted - edge(corner)) * weight)
        };
        edge(sample) + (correction(0) + correction(last)).round() as i32
    }

    /// Fits a tile's heights and its blends.
    pub(super) fn fit(&self, tile: &mut Tile) {
        let (side, last) = (tile.samples, tile.samples - 1);
        let refit = |values: Vec<i32>, read: &dyn Fn(&Tile, usize) -> Option<i32>| {
            let own = |[column, row]: Sample| values[row * side + column];
            let gaps = Gaps::new(last, |sample| self.rim(last, sample, &own, &read) - own(sample));
            gaps.close(values)
        };
        tile.heights =
            refit(std::mem::take(&mut tile.heights), &|it, index| it.heights.get(index).copied());
        for channel in (0..4).filter(|_| !tile.blends.is_empty()).collect::<Vec<_>>() {
            let values = tile.blends.iter().map(|blend| blend[channel].into()).collect();
            let fitted = refit(values, &|it, index| Some(it.blends.get(index)?[channel].into()));
            tile.blends
                .iter_mut()
                .zip(fitted)
                .for_each(|(blend, value)| blend[channel] = value.clamp(0, 255) as u8);
        }
    }
}

/// How far each sample on a tile's rim is from what it has to be.
pub(super) struct Gaps {
    last: usize,
    /// Along the first row and the last, and along the first column and the last.
    sides: [Vec<i32>; 4],
}

impl Gaps {
    pub fn new(last: usize, gap: impl Fn(Sample) -> i32) -> Gaps {
        let side = |sample: fn(usize, usize) -> Sample| {
            (0..=last).map(|along| gap(sample(along, last))).collect()
        };
        Gaps {
            last,
            sides: [
                side(|it, _| [it, 0]),
                side(|it, last| [it, last]),
                side(|it, _| [0, it]),
                side(|it, last| [last, it]),
            ],
        }
    }

    pub fn close(&self, mut values: Vec<i32>) -> Vec<i32> {
        if self.sides.iter().flatten().any(|gap| *gap != 0) {
            let gap = |[column, row]: Sample| match (row, column) {
                (0, _) => self.sides[0][column],
                _ if row == self.last => self.sides[1][column],
                _ => self.sides[2 + usize::from(column != 0)][row],
            };
            for (index, value) in values.iter_mut().enumerate() {
                *value +=
                    spread(self.last, [index % (self.last + 1), index / (self.last + 1)], gap);
            }
        }
        values
    }
}

/// A sample's share of the gaps on the rim: a Coons patch, which is exact on the rim itself.
#[inline]
pub(super) fn spread(
    last: usize,
    sample @ [column, row]: Sample,
    gap: impl Fn(Sample) -> i32,
) -> i32 {
    if sample.iter().any(|it| *it == 0 || *it == last) {
        return gap(sample);
    }
    let [across, down] =
        sample.map(|it| ease(it as f64 / last as f64)).map(|it| [(0, 1.0 - it), (last, it)]);
    let along_row =
        |row| across.iter().map(|(end, weight)| f64::from(gap([*end, row])) * weight).sum::<f64>();
    let from_rows: f64 = down
        .iter()
        .map(|(end, weight)| (f64::from(gap([column, *end])) - along_row(*end)) * weight)
        .sum();
    (along_row(row) + from_rows).round() as i32
}
