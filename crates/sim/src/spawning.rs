//! Where avatars appear: any number of them lie evenly over the ground.

use throng_space::{Body, Terrain, yaw};

// Steps by these fractions never bunch up: they are powers of the plastic number's inverse.
const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct SpawnPoints {
    min_m: [f64; 2],
    max_m: [f64; 2],
    radius_m: Option<f64>,
    at: [f64; 2],
    yaw: u16,
}

impl SpawnPoints {
    pub fn new(terrain: &Terrain, radius_m: Option<f64>) -> SpawnPoints {
        SpawnPoints {
            min_m: terrain.home_m().0,
            max_m: terrain.home_m().1,
            radius_m,
            at: [0.5; 2],
            yaw: 0,
        }
    }

    pub fn next(&mut self, terrain: &Terrain) -> Body {
        self.at = [0, 1].map(|axis| (self.at[axis] + STEPS[axis]).fract());
        self.yaw = self.yaw.wrapping_add(25_033);
        self.point(terrain, self.at)
    }

    /// Takes two numbers from 0 to 1, and spreads them evenly over the ground.
    pub fn point(&self, terrain: &Terrain, at: [f64; 2]) -> Body {
        let (sin, cos) = yaw::sin_cos((at[1] * 65_536.0) as u16);
        let [x, z] = [0, 1].map(|axis| {
            let (min, max) = (self.min_m[axis], self.max_m[axis]);
            match self.radius_m {
                None => min + (max - min) * at[axis],
                Some(radius_m) => {
                    let from_centre = radius_m * at[0].sqrt() * [sin, cos][axis];
                    ((min + max) / 2.0 + from_centre).clamp(min, max)
                }
            }
        });
        Body::standing(terrain, x, z, self.yaw)
    }
}
