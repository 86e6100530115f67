//! A node's transform: 4 by 4, column by column, as glTF writes it.

use std::array;

use super::document::Node;

#[derive(Clone, Copy)]
pub struct Matrix(pub [f64; 16]);

impl Matrix {
    pub const IDENTITY: Matrix =
        Matrix([1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.]);

    pub fn of(node: &Node) -> Matrix {
        let [x, y, z, w] = node.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
        let scale = node.scale.unwrap_or([1.0; 3]);
        let axes = [
            [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)],
            [2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)],
            [2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)],
        ];
        Matrix(node.matrix.unwrap_or(array::from_fn(|at| match (at / 4, at % 4) {
            (3, 3) => 1.0,
            (_, 3) => 0.0,
            (3, row) => node.translation[row],
            (column, row) => axes[column][row] * scale[column],
        })))
    }

    pub fn times(&self, inner: &Matrix) -> Matrix {
        let product =
            |at: usize, step: usize| self.0[step * 4 + at % 4] * inner.0[at / 4 * 4 + step];
        Matrix(array::from_fn(|at| (0..4).map(|step| product(at, step)).sum()))
    }

    pub fn apply(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let it = &self.0;
        array::from_fn(|row| it[row] * x + it[4 + row] * y + it[8 + row] * z + it[12 + row])
    }

    pub fn is_mirror(&self) -> bool {
        let [x, y, z] = [0, 4, 8].map(|column| array::from_fn(|row| self.0[column + row]));
        cross(x, y).iter().zip(z).map(|(a, b)| a * b).sum::<f64>() < 0.0
    }
}

pub fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
