//! The ground: one grid of 16-bit heights or endless tiles, with two triangles to a square.

use throng_wire::content::Bounds;

use crate::{MAX_DISTANCE_M, MAX_HEIGHT_M, Tiles};

const MAGIC: &[u8; 4] = b"THRT";
const FORMAT_VERSION: u32 = 1;
const HEADER_BYTES: usize = 56;

/// Where a terrain's samples lie and what they mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// Samples along x; at least two.
    pub columns: u32,
    /// Samples along z; at least two.
    pub rows: u32,
    /// The x and z of the first sample.
    pub corner_m: [f64; 2],
    pub spacing_m: f64,
    /// The height of a sample of 0.
    pub base_m: f64,
    /// The height that each unit of a sample adds.
    pub step_m: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the terrain {0}")]
pub struct TerrainError(&'static str);

/// The ground. Unless it has tiles, the edges of its grid are the edges of the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    grid: Grid,
    samples: Vec<u16>,
    steepest: f64,
    hash: String,
    tiles: Option<Tiles>,
}

impl Terrain {
    /// Takes samples row by row, from the least z and the least x.
    pub fn new(grid: Grid, samples: Vec<u16>) -> Result<Terrain, TerrainError> {
        let count = u64::from(grid.columns) * u64::from(grid.rows);
        if grid.columns < 2 || grid.rows < 2 || samples.len() as u64 != count {
            return Err(TerrainError("needs at least 2 × 2 samples, as many as its grid says"));
        }
        let mut terrain =
            Terrain { grid, samples, steepest: 0.0, hash: String::new(), tiles: None };
        let mut edges = terrain.min_m().into_iter().chain(terrain.max_m());
        if !(grid.spacing_m > 0.0 && edges.all(|edge| edge.abs() <= MAX_DISTANCE_M)) {
            return Err(TerrainError("must have a size, and lie within 16,000 km of the origin"));
        }
        let heights = [grid.base_m, grid.base_m + grid.step_m * f64::from(u16::MAX)];
        if !(grid.step_m >= 0.0 && heights.iter().all(|height| height.abs() <= MAX_HEIGHT_M)) {
            return Err(TerrainError("must lie within 65 km of height zero"));
        }
        let steepest_by = |stride: usize| {
            let lines = terrain.samples.chunks(if stride == 1 {
                grid.columns as usize
            } else {
                usize::MAX
            });
            let rises = lines
                .flat_map(|line| line.iter().zip(&line[stride..]).map(|(a, b)| a.abs_diff(*b)));
            f64::from(rises.max().unwrap_or(0)) * grid.step_m / grid.spacing_m
        };
        let (along_x, along_z) = (steepest_by(1), steepest_by(grid.columns as usize));
        terrain.steepest = (along_x * along_x + along_z * along_z).sqrt();
        terrain.hash = blake3::hash(&terrain.to_bytes()).to_hex()[..32].into();
        Ok(terrain)
    }

    /// A level square at height zero.
    pub fn flat(corner_m: [f64; 2], side_m: f64) -> Result<Terrain, TerrainError> {
        let grid =
            Grid { columns: 2, rows: 2, corner_m, spacing_m: side_m, base_m: 0.0, step_m: 0.0 };
        Terrain::new(grid, vec![0; 4])
    }

    /// Endless land, whose home is where this terrain lies.
    pub fn with_tiles(&self, tiles: Tiles) -> Terrain {
        let (grid, samples, steepest) = (self.grid, Vec::new(), tiles.steepest());
        Terrain { grid, samples, steepest, hash: String::new(), tiles: Some(tiles) }
    }

    #[inline]
    pub fn tiles(&self) -> Option<&Tiles> {
        self.tiles.as_ref()
    }

    /// The least x and z.
    #[inline]
    pub fn min_m(&self) -> [f64; 2] {
        if self.tiles.is_some() { [-MAX_DISTANCE_M; 2] } else { self.home_m().0 }
    }

    /// The greatest x and z.
    #[inline]
    pub fn max_m(&self) -> [f64; 2] {
        if self.tiles.is_some() { [MAX_DISTANCE_M; 2] } else { self.home_m().1 }
    }

    /// The least and the greatest x and z of where players start: all of it, unless it is endless.
    #[inline]
    pub fn home_m(&self) -> ([f64; 2], [f64; 2]) {
        let Grid { columns, rows, corner_m: [x, z], spacing_m, .. } = self.grid;
        ([x, z], [x + f64::from(columns - 1) * spacing_m, z + f64::from(rows - 1) * spacing_m])
    }

    /// Whether it has its ground all over some bounds.
    #[inline]
    pub fn covers(&self, bounds: Bounds) -> bool {
        self.tiles.as_ref().is_none_or(|tiles| tiles.cover(bounds))
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The heights, row by row, in units of the grid's `step_m`.
    pub fn samples(&self) -> &[u16] {
        &self.samples
    }

    /// No slope is steeper than this, as rise over run.
    #[inline]
    pub fn steepest(&self) -> f64 {
        self.steepest
    }

    /// Names these exact bytes.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The height of the ground. Beyond an edge it is the height at that edge.
    #[inline]
    pub fn height_m(&self, x: f64, z: f64) -> f64 {
        match &self.tiles {
            Some(tiles) => tiles.surface(x, z).0,
            None => self.grid.base_m + self.triangle(x, z).0 * self.grid.step_m,
        }
    }

    /// The rise over run along x and along z.
    #[inline]
    pub fn slope(&self, x: f64, z: f64) -> [f64; 2] {
        match &self.tiles {
            Some(tiles) => tiles.surface(x, z).1,
            None => self.triangle(x, z).1.map(|rise| rise * self.grid.step_m / self.grid.spacing_m),
        }
    }

    /// The height, and the rise across a square along x and z, in the units of a sample.
    #[inline(always)]
    fn triangle(&self, x: f64, z: f64) -> (f64, [f64; 2]) {
        let grid = &self.grid;
        let (column, u) = locate(x - grid.corner_m[0], grid.spacing_m, grid.columns);
        let (row, v) = locate(z - grid.corner_m[1], grid.spacing_m, grid.rows);
        triangle(u, v, |dx, dz| {
            self.samples[(row + dz) * grid.columns as usize + column + dx].into()
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Grid { columns, rows, corner_m: [x, z], spacing_m, base_m, step_m } = self.grid;
        let mut bytes = MAGIC.to_vec();
        bytes.extend([FORMAT_VERSION, columns, rows].iter().flat_map(|n| n.to_le_bytes()));
        bytes.extend([x, z, spacing_m, base_m, step_m].iter().flat_map(|n| n.to_le_bytes()));
        bytes.extend(self.samples.iter().flat_map(|sample| sample.to_le_bytes()));
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Terrain, TerrainError> {
        let (header, samples) = bytes
            .split_first_chunk::<HEADER_BYTES>()
            .filter(|(header, samples)| header.starts_with(MAGIC) && samples.len() % 2 == 0)
            .ok_or(TerrainError("is not in Throng's format"))?;
        let whole = |index: usize| u32::from_le_bytes(header.as_chunks().0[index]);
        let real = |index: usize| f64::from_le_bytes(header.as_chunks().0[index]);
        if whole(1) != FORMAT_VERSION {
            return Err(TerrainError("is in a newer format than this client reads"));
        }
        let grid = Grid {
            columns: whole(2),
            rows: whole(3),
            corner_m: [real(2), real(3)],
            spacing_m: real(4),
            base_m: real(5),
            step_m: real(6),
        };
        Terrain::new(
            grid,
            samples.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect(),
        )
    }
}

/// The square that an offset falls in along a line of `count` samples, and how far across that.
#[inline(always)]
pub(crate) fn locate(offset_m: f64, spacing_m: f64, count: u32) -> (usize, f64) {
    let at = (offset_m / spacing_m).clamp(0.0, f64::from(count - 1));
    let index = (at as u32).min(count - 2);
    (index as usize, at - f64::from(index))
}

/// The height within a square, and the rise across it along x and z.
#[inline(always)]
pub(crate) fn triangle(u: f64, v: f64, sample: impl Fn(usize, usize) -> f64) -> (f64, [f64; 2]) {
    // The diagonal joins the square's least corner to its greatest.
    let (first, last) = (sample(0, 0), sample(1, 1));
    let rise = if u >= v {
        let middle = sample(1, 0);
        [middle - first, last - middle]
    } else {
        let middle = sample(0, 1);
        [last - middle, middle - first]
    };
    (first + rise[0] * u + rise[1] * v, rise)
}
