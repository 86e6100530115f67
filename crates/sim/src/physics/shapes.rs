//! Throng's shapes and vectors in rapier's terms.

use rapier3d_f64::{
    parry::{
        shape::{HeightField, HeightFieldCellStatus, HeightFieldFlags},
        utils::Array2,
    },
    prelude::{ColliderBuilder, Pose, Rotation, SharedShape, Vector},
};
use throng_space::{Solid, Terrain, Vec3};
use throng_wire::{content::Bounds, look::Form};

pub fn vector(v: Vec3) -> Vector {
    Vector::new(v.x, v.y, v.z)
}

pub fn vec3(v: Vector) -> Vec3 {
    Vec3::new(v.x, v.y, v.z)
}

/// Of its middle.
pub fn pose_of(solid: &Solid) -> Pose {
    Pose::from_parts(vector(solid.middle()), Rotation::from_rotation_y(solid.yaw_radians()))
}

/// Centred on the origin.
pub fn shape_of(solid: &Solid) -> ColliderBuilder {
    let (x, y, z) = (solid.half_x, solid.height / 2.0, solid.half_z);
    let wedge = || {
        let corners = [[-x, -y, -z], [x, -y, -z], [-x, -y, z], [x, -y, z], [-x, y, z], [x, y, z]];
        ColliderBuilder::convex_hull(&corners.map(Vector::from_array))
    };
    match solid.form {
        Form::Box => ColliderBuilder::cuboid(x, y, z),
        Form::Ramp => wedge().unwrap_or_else(|| ColliderBuilder::cuboid(x, y, z)),
        Form::Ball => ColliderBuilder::ball(x),
        _ => ColliderBuilder::cylinder(y, x),
    }
}

/// Of a bounded world.
pub fn ground_of(terrain: &Terrain) -> ColliderBuilder {
    let (grid, [min_x, min_z], [max_x, max_z]) = (terrain.grid(), terrain.min_m(), terrain.max_m());
    let (rows, columns) = (grid.rows as usize, grid.columns as usize);
    height_field(Bounds([min_x, min_z, max_x, max_z]), [columns, rows], |column, row| {
        grid.base_m + f64::from(terrain.samples()[row * columns + column]) * grid.step_m
    })
}

pub fn height_field(
    Bounds([min_x, min_z, max_x, max_z]): Bounds,
    [columns, rows]: [usize; 2],
    height_m: impl Fn(usize, usize) -> f64,
) -> ColliderBuilder {
    let heights = (0..rows * columns).map(|index| height_m(index / rows, index % rows));
    let heights = Array2::new(rows, columns, heights.collect());
    let scale = Vector::new(max_x - min_x, 1.0, max_z - min_z);
    let mut field = HeightField::with_flags(heights, scale, HeightFieldFlags::FIX_INTERNAL_EDGES);
    // Each square is cut along the same diagonal as the terrain's.
    for (row, column) in (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |it| (row, it))) {
        field.set_cell_status(row, column, HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
    }
    let middle = Vector::new((min_x + max_x) / 2.0, 0.0, (min_z + max_z) / 2.0);
    ColliderBuilder::new(SharedShape::new(field)).translation(middle)
}
