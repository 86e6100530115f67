//! Parts sampled floors into regions of one toll and one band of height, in the form that rerecast outlines.
//!
//! They are swept row by row. Those of rerecast's watershed can have holes or overlap themselves, which
//! its outlines do not allow for.

use rerecast::{AreaType, CompactCell, CompactHeightfield, CompactSpan, RegionId};

use super::floors::{COLUMNS, Field, UNJOINED};

/// Tolls are rounded to these, so that ground that differs a little is one region.
const TOLLS: [u8; 10] = [16, 20, 25, 32, 42, 56, 76, 110, 160, 240];
/// What lies in regions past this many cannot be walked.
const MAX_REGIONS: usize = 4000;
/// Cutting an outline into polygons takes more than the square of its length.
const MAX_ROWS: usize = 32;

#[derive(Clone, Copy)]
pub struct Region {
    pub heights: [f32; 2],
    /// Its x, y and z as rerecast counts them, for as long as it is a single column.
    pub speck: Option<([u16; 3], AreaType)>,
    first_row: usize,
    /// The run of the current row that lies against it.
    heir: Heir,
}

impl Region {
    fn new(first_row: usize) -> Region {
        Region { heights: [f32::MAX, f32::MIN], speck: None, first_row, heir: Heir::None }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Heir {
    None,
    One(usize),
    Many,
}

impl Heir {
    fn with(self, index: usize) -> Heir {
        if self == Heir::None || self == Heir::One(index) { Heir::One(index) } else { Heir::Many }
    }
}

pub struct Regions {
    pub field: Field,
    /// No region spans more in height, so a polygon's heights tell its storey.
    pub band_m: f32,
    lowest_m: f32,
    pub compact: CompactHeightfield,
    /// The first stands for none.
    pub all: Vec<Region>,
    /// Those that are joined within the chunk.
    pub joined: Sets,
}

impl Regions {
    pub fn new(field: Field, band_m: f32) -> Regions {
        let compact = CompactHeightfield {
            width: field.width as u16,
            height: field.width as u16,
            border_size: field.border as u16,
            cells: Vec::with_capacity(field.width * field.width),
            spans: Vec::with_capacity(field.samples.len()),
            ..Default::default()
        };
        let lowest_m = field.samples.iter().map(|it| it.floor.y).fold(f32::MAX, f32::min);
        let (all, joined) = (vec![Region::new(0)], Sets::new(MAX_REGIONS));
        Regions { field, band_m, lowest_m, compact, all, joined }
    }

    /// Parts the next row into runs. One carries on a region of the row before if neither touches another.
    pub fn sweep(&mut self, row: usize) {
        let Field { border, width, .. } = self.field;
        let (own, first) = (border..border + COLUMNS, self.compact.spans.len());
        let (mut runs, mut run_of) = (Vec::<Heir>::new(), Vec::<Option<(usize, usize)>>::new());
        for (x, column) in (row * width..(row + 1) * width).enumerate() {
            let outside = [x < own.start, row >= own.end, x >= own.end, row < own.start];
            let side = outside.iter().position(|it| *it);
            self.add_column(column, side);
            let Regions { field, compact, all, .. } = self;
            for sample in field.in_column(column) {
                if side.is_some() || !compact.areas[sample].is_walkable() {
                    run_of.push(None);
                    continue;
                }
                let alike = |side| {
                    let (_, next) = field.joined(column, sample, side)?;
                    (compact.areas[next] == compact.areas[sample]).then_some(next)
                };
                let run =
                    alike(0).and_then(|it| Some(run_of[it - first]?.0)).unwrap_or_else(|| {
                        runs.push(Heir::None);
                        runs.len() - 1
                    });
                run_of.push(Some((run, x)));
                let before = alike(3).map(|it| usize::from(compact.spans[it].region.bits()));
                if let Some(region) = before.filter(|it| (1..all.len()).contains(it)) {
                    runs[run] = runs[run].with(region);
                    all[region].heir = all[region].heir.with(run);
                }
            }
        }
        let region_of: Vec<_> =
            (0..).zip(runs).map(|(run, before)| self.region_for(row, run, before)).collect();
        for it in &mut self.all {
            it.heir = Heir::None;
        }
        for (sample, run) in (first..).zip(run_of) {
            if let Some((run, x)) = run.filter(|(run, _)| region_of[*run] > 0) {
                self.assign(sample, [x, row], region_of[run]);
            }
        }
        self.compact.max_region = RegionId::from(self.all.len() as u16);
    }

    fn region_for(&mut self, row: usize, run: usize, before: Heir) -> usize {
        let goes_on = |it: &Region| it.heir == Heir::One(run) && row - it.first_row < MAX_ROWS;
        match before {
            Heir::One(region) if goes_on(&self.all[region]) => region,
            _ if self.all.len() == MAX_REGIONS => 0,
            _ => {
                self.all.push(Region::new(row));
                self.all.len() - 1
            }
        }
    }

    fn assign(&mut self, sample: usize, [x, z]: [usize; 2], index: usize) {
        let (field, span, region) =
            (&self.field, &mut self.compact.spans[sample], &mut self.all[index]);
        let (y, [low, high]) = (field.samples[sample].floor.y, region.heights);
        let at = [(x - field.border) as u16, span.y, (z - field.border) as u16];
        region.speck = (low > high).then_some((at, self.compact.areas[sample]));
        region.heights = [low.min(y), high.max(y)];
        span.region = RegionId::from(index as u16);
        for side in [0, 3] {
            let joined = field.joined(z * field.width + x, sample, side);
            let other = joined.map(|(_, it)| usize::from(self.compact.spans[it].region.bits()));
            if let Some(other) = other.filter(|it| *it != index && (1..MAX_REGIONS).contains(it)) {
                self.joined.join(index, other);
            }
        }
    }

    /// `side` is the one that it lies beyond, if it is in the border.
    fn add_column(&mut self, column: usize, side: Option<usize>) {
        let (samples, mut cell) = (self.field.in_column(column), CompactCell::default());
        cell.set_index(samples.start as u32);
        cell.set_count(samples.len() as u8);
        self.compact.cells.push(cell);
        for sample in &self.field.samples[samples] {
            // The offset keeps ground that is almost level from lying across two bands.
            let bands = (sample.floor.y - self.lowest_m) / self.band_m + 0.2;
            // rerecast welds corners within two of its steps in height, which must span a stair but no storey.
            let mut span = CompactSpan { y: (bands * 3.0) as u16, ..Default::default() };
            for (side, join) in (0..).zip(sample.joins) {
                span.set_con(side, (join != UNJOINED).then_some(join));
            }
            if let Some(side) = side.filter(|_| sample.floor.toll > 0) {
                span.region = RegionId::BORDER_REGION | RegionId::from(side as u16 + 1);
            }
            self.compact.spans.push(span);
            self.compact.areas.push(area_of(sample.floor.toll, bands as u32));
        }
    }
}

fn area_of(toll: u8, band: u32) -> AreaType {
    let is_nearer_the_next = |it: &&[u8]| it[0].midpoint(it[1]) < toll;
    let level = TOLLS.windows(2).take_while(is_nearer_the_next).count() as u8;
    if toll == 0 { AreaType::NOT_WALKABLE } else { AreaType(2 * (level + 1) + (band % 2) as u8) }
}

pub fn toll_of(area: AreaType) -> u8 {
    TOLLS[usize::from(area.0 / 2 - 1)]
}

/// Disjoint sets of indices.
pub struct Sets(Vec<u16>);

impl Sets {
    pub fn new(count: usize) -> Sets {
        Sets((0..count).map(|it| it as u16).collect())
    }

    pub fn find(&mut self, mut index: usize) -> usize {
        while usize::from(self.0[index]) != index {
            self.0[index] = self.0[usize::from(self.0[index])];
            index = self.0[index].into();
        }
        index
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a] = b as u16;
    }
}
