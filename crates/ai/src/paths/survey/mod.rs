//! The survey of one chunk, a little at a time: from the scene to a surface.

mod column;
mod floors;
mod meshing;
mod regions;
mod site;

use throng_space::{MAX_DISTANCE_M, MAX_HEIGHT_M, Scene, Vec3};
use throng_wire::content::Bounds;

use self::{
    column::{Column, Obstacle},
    floors::Floors,
    meshing::Meshing,
    site::Site,
};
use crate::paths::{
    surface::{Key, Post, SIDE, SIDE_M, Shape, Squares, Surface, global, misfit_m},
    walker::Walker,
};

/// A mesh's outline is not exact, so a walker is taken to be this much wider all round.
const MARGIN_M: f64 = 0.07;

pub fn is_in_the_world(at: Vec3) -> bool {
    at.x.abs() <= MAX_DISTANCE_M && at.z.abs() <= MAX_DISTANCE_M && at.y.abs() <= MAX_HEIGHT_M
}

/// How far from a chunk something can be and still change its surface.
pub fn influence_m(walker: &Walker) -> f64 {
    // Once for the room that it takes, and once more for the distance kept from its ledges.
    2.0 * (walker.radius_m + MARGIN_M) + 0.5
}

pub fn footing(walker: Walker, scene: &Scene, at: Vec3, units: &mut u32) -> Option<Vec3> {
    let site = Site::new(walker, scene, Bounds::around(at.x, at.z, walker.radius_m), units);
    let (ground_m, mut column) = (scene.terrain().height_m(at.x, at.z), Column::default());
    for obstacle in Obstacle::all(&site) {
        column.slabs.extend(obstacle.slab(&walker, walker.radius_m, [at.x, at.z]));
    }
    let (mut floors, ground) = (Vec::new(), site.ground(scene, [at.x, at.z]));
    column.floors(&site, [at.x, at.z], (ground, ground_m), |floor| floors.push(floor.y));
    let misfit_m = |y: &f32| misfit_m(at.y.max(ground_m) as f32, [*y; 2]);
    let y = floors.into_iter().min_by(|a, b| misfit_m(a).total_cmp(&misfit_m(b)))?;
    Some(Vec3 { y: y.into(), ..at })
}

enum Stage {
    Squares(Vec<Post>),
    Floors(Box<Floors>),
    Meshing(Box<Meshing>),
}

pub struct Survey {
    key: Key,
    site: Site,
    stage: Stage,
}

impl Survey {
    pub fn new(walker: Walker, scene: &Scene, key: Key, units: &mut u32) -> Survey {
        let bounds = Bounds::of_square(key, SIDE_M);
        let site = Site::new(walker, scene, bounds.grown(influence_m(&walker)), units);
        let stage = match site.posts(scene, key) {
            Some(posts) => Stage::Squares(posts),
            None => Stage::Floors(Floors::new(&site, scene, key, units).into()),
        };
        Survey { key, site, stage }
    }

    pub fn step(&mut self, scene: &Scene, units: &mut u32) -> Option<Surface> {
        let storey_m = self.site.walker.height_m as f32 / 2.0;
        let (shape, openings) = match &mut self.stage {
            Stage::Squares(posts) => {
                let posts = std::mem::take(posts);
                *units += self.site.units_per_ground * 320 + 300 + 16 * posts.len() as u32;
                let squares = self.squares(scene, posts);
                let openings = squares.openings(|at| {
                    let at = global(self.key, at);
                    self.site.afloat_m(at, scene.terrain().height_m(at[0], at[1])) as f32
                });
                (Shape::Squares(squares.into()), openings)
            }
            Stage::Floors(floors) => {
                let field = floors.step(&self.site, scene, units)?;
                self.stage = Stage::Meshing(Meshing::new(field, storey_m).into());
                return None;
            }
            Stage::Meshing(meshing) => {
                let (polygons, openings) = meshing.step(units)?;
                (Shape::Polygons(polygons), openings)
            }
        };
        let surface = Surface::new(self.key, shape, openings, storey_m);
        Some(Surface { is_partial: self.site.is_partial, ..surface })
    }

    fn squares(&self, scene: &Scene, posts: Vec<Post>) -> Squares {
        let (mut tolls, mut heights) = ([0; SIDE * SIDE], [0.0; SIDE * SIDE]);
        for cell in 0..SIDE * SIDE {
            let at = global(self.key, Squares::middle(cell as u16));
            let (ground, ground_m) =
                (self.site.ground(scene, at), scene.terrain().height_m(at[0], at[1]));
            heights[cell] = self.site.afloat_m(at, ground_m) as f32;
            tolls[cell] = self.site.toll_of_square(at, ground, ground_m);
        }
        Squares::new(tolls, heights, posts)
    }
}
