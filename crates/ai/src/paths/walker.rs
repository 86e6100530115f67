//! Who a path is for: their size, what they can climb, and what ground costs them.

use serde::{Deserialize, Serialize};
use throng_space::{MAX_RADIUS_M, Scene, Vec3};
use throng_wire::world::MotorSettings;

use crate::paths::survey;

/// A cost is how many metres of plain ground one metre is worth. No ground costs more than 16 times
/// the cheapest texture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Walker {
    pub radius_m: f64,
    pub height_m: f64,
    pub step_m: f64,
    /// As rise over run.
    pub max_slope: f64,
    pub swims: bool,
    /// For each channel of a tile's blend. Only their ratios count, and floors cost as the least.
    pub texture_costs: [f32; 4],
    /// What ground that rises a metre in a metre adds.
    pub slope_cost: f32,
    pub wading_cost: f32,
    pub swimming_cost: f32,
}

impl Default for Walker {
    fn default() -> Walker {
        Walker::of_motor(&MotorSettings::default())
    }
}

impl Walker {
    pub fn of_motor(motor: &MotorSettings) -> Walker {
        Walker {
            radius_m: motor.radius_m,
            height_m: motor.height_m,
            step_m: motor.step_m,
            max_slope: motor.max_slope,
            swims: false,
            texture_costs: [1.0; 4],
            slope_cost: 0.5,
            wading_cost: 2.0,
            swimming_cost: 4.0,
        }
    }

    /// Where it would stand right under or over a point, on the nearest storey that has room for it.
    /// This builds nothing, and does not say whether the place can be reached.
    pub fn footing(&self, scene: &Scene, at: Vec3) -> Option<Vec3> {
        survey::is_in_the_world(at).then(|| survey::footing(self.bounded(), scene, at, &mut 0))?
    }

    /// The nearest one that a survey can serve, with its cheapest texture at 1.
    pub(crate) fn bounded(self) -> Walker {
        // Unlike `clamp`, these also replace what is not a number.
        let within = |value: f64, least: f64, most: f64| value.max(least).min(most);
        let cost = |value: f32, least: f64| within(value.into(), least, 1000.0) as f32;
        let textures = self.texture_costs.map(|it| cost(it, 0.001));
        let cheapest = textures.into_iter().fold(f32::MAX, f32::min);
        let height_m = within(self.height_m, 0.5, 20.0);
        Walker {
            radius_m: within(self.radius_m, 0.25, MAX_RADIUS_M),
            height_m,
            step_m: within(self.step_m, 0.0, height_m / 2.0),
            max_slope: within(self.max_slope, 0.0, 10.0),
            swims: self.swims,
            texture_costs: textures.map(|it| it / cheapest),
            slope_cost: cost(self.slope_cost, 0.0),
            wading_cost: cost(self.wading_cost, 1.0),
            swimming_cost: cost(self.swimming_cost, 1.0),
        }
    }
}
