//! From sampled floors to a navigation mesh: rerecast outlines their regions and cuts those into polygons.

use rerecast::{BuildContoursFlags, Contour, ContourSet, PolygonNavmesh, RegionId, RegionVertexId};

use super::{
    floors::{COLUMNS, COLUMNS_PER_M, Field},
    regions::{Regions, Sets, toll_of},
};
use crate::paths::surface::{Opening, Point, Polygon, Polygons};

/// How far an outline may stray, in columns. The second is exact, for when the first closes a gap.
const ERRORS: [f32; 2] = [0.95, 0.1];
const MAX_CORNERS: u16 = 6;
/// With a longer outline, triangles are left as they are: merging them takes the cube of its corners.
const LONGEST_MERGED: usize = 24;
/// So that the polygons' numbers fit in 15 bits.
const MAX_OUTLINE_CORNERS: usize = 30_000;
const ROWS_AT_ONCE: usize = 16;

enum Stage {
    /// With the next row.
    Sweeping(usize),
    /// With the index of an error.
    Outlining(usize),
    Cutting(usize, ContourSet),
    Joining(PolygonNavmesh),
}

pub struct Meshing {
    regions: Regions,
    stage: Stage,
}

impl Meshing {
    pub fn new(field: Field, band_m: f32) -> Meshing {
        Meshing { regions: Regions::new(field, band_m), stage: Stage::Sweeping(0) }
    }

    /// A chunk that is too intricate for any mesh gets an empty one.
    pub fn step(&mut self, units: &mut u32) -> Option<(Polygons, [Vec<Opening>; 4])> {
        let regions = &mut self.regions;
        self.stage = match std::mem::replace(&mut self.stage, Stage::Sweeping(0)) {
            Stage::Sweeping(first) => {
                let (rows, before) = (regions.field.width, regions.compact.spans.len());
                let end = rows.min(first + ROWS_AT_ONCE);
                (first..end).for_each(|row| regions.sweep(row));
                *units += 200 + (regions.compact.spans.len() - before) as u32 * 2 / 3;
                if end < rows { Stage::Sweeping(end) } else { Stage::Outlining(0) }
            }
            Stage::Outlining(attempt) => {
                *units += 500 + (regions.field.samples.len() / 3 + 25 * regions.all.len()) as u32;
                Stage::Cutting(attempt, self.outlines(ERRORS[attempt]))
            }
            Stage::Cutting(attempt, outlines) => {
                let is_last = attempt + 1 == ERRORS.len();
                match cut(outlines, units) {
                    Some(mesh) if is_last || self.is_whole(&mesh) => Stage::Joining(mesh),
                    None if is_last => return Some(Default::default()),
                    _ => Stage::Outlining(attempt + 1),
                }
            }
            Stage::Joining(mesh) => {
                let polygons =
                    (0..mesh.polygon_count()).map(|it| self.polygon(&mesh, it)).collect();
                let joined =
                    Polygons::new(polygons, |polygon, side, at| self.exit(polygon, side, at));
                *units += 100 + 6 * joined.0.spots.len() as u32;
                return Some(joined);
            }
        };
        None
    }

    fn outlines(&self, error: f32) -> ContourSet {
        let mut outlines =
            self.regions.compact.build_contours(error, 0, BuildContoursFlags::empty());
        // Neighbours are joined by their openings, so corners on the sides need not be removed to match.
        let corners = outlines.contours.iter_mut().flat_map(|it| &mut it.vertices);
        corners.for_each(|(_, flags)| *flags &= !RegionVertexId::BORDER_VERTEX.bits());
        // rerecast skips a region of one column, which could be all that there is of a doorway.
        for (index, region) in (0..).zip(&self.regions.all) {
            let Some(([x, y, z], area)) = region.speck else { continue };
            let corners = [[x, y, z + 1], [x + 1, y, z + 1], [x + 1, y, z], [x, y, z]];
            let (vertices, region) =
                (corners.map(|it| (it.into(), 0)).into(), RegionId::from(index));
            outlines.contours.push(Contour { vertices, region, area, ..Default::default() });
        }
        outlines
    }

    /// Whether its polygons are joined wherever the floors are.
    fn is_whole(&mut self, mesh: &PolygonNavmesh) -> bool {
        let mut pieces = Sets::new(mesh.polygon_count());
        for (slot, &beyond) in mesh.polygon_neighbors.iter().enumerate() {
            if usize::from(beyond) < mesh.polygon_count() {
                pieces.join(slot / usize::from(mesh.max_vertices_per_polygon), beyond.into());
            }
        }
        let mut piece_of = vec![None; self.regions.all.len()];
        (0..mesh.polygon_count()).all(|polygon| {
            let floor = self.regions.joined.find(mesh.regions[polygon].bits().into());
            *piece_of[floor].get_or_insert(pieces.find(polygon)) == pieces.find(polygon)
        })
    }

    fn polygon(&self, mesh: &PolygonNavmesh, index: usize) -> Polygon {
        let most = usize::from(mesh.max_vertices_per_polygon);
        let is_used = |slot: &usize| mesh.polygons[*slot] != PolygonNavmesh::NO_INDEX;
        let corners = (index * most..(index + 1) * most).take_while(is_used).map(|slot| {
            let corner = mesh.vertices[usize::from(mesh.polygons[slot])];
            let at = [corner.x, corner.z].map(|it| f32::from(it) / COLUMNS_PER_M as f32);
            (at, mesh.polygon_neighbors[slot])
        });
        Polygon {
            corners: corners.collect(),
            heights: self.regions.all[usize::from(mesh.regions[index].bits())].heights,
            toll: toll_of(mesh.areas[index]),
            spots: Vec::new(),
        }
    }

    /// The height at which a polygon's floor goes on into the next chunk, if it does.
    fn exit(&self, polygon: &Polygon, side: usize, at: Point) -> Option<f32> {
        let (Regions { field, band_m, .. }, [low, high]) = (&self.regions, polygon.heights);
        let [x, z] =
            at.map(|it| ((it * COLUMNS_PER_M as f32) as usize).min(COLUMNS - 1) + field.border);
        let (column, floor) = (z * field.width + x, |sample: usize| field.samples[sample].floor);
        let storey = low - band_m / 2.0..=high + band_m / 2.0;
        let here = field.in_column(column).find(|it| storey.contains(&floor(*it).y))?;
        let (_, there) = field.joined(column, here, side)?;
        (floor(there).toll > 0).then(|| (floor(here).y + floor(there).y) / 2.0)
    }
}

fn cut(outlines: ContourSet, units: &mut u32) -> Option<PolygonNavmesh> {
    let lengths = || outlines.contours.iter().map(|it| it.vertices.len());
    if lengths().sum::<usize>() > MAX_OUTLINE_CORNERS {
        return None;
    }
    let merges = lengths().all(|corners| corners <= LONGEST_MERGED);
    let cost = |it: usize| 8 * it + it * it / 8 + if merges { it * it * it / 8 } else { 0 };
    *units += 100 + lengths().map(cost).sum::<usize>() as u32;
    outlines.into_polygon_mesh(if merges { MAX_CORNERS } else { 3 }).ok()
}
