//! A body: where something is and how it is moving.

use throng_wire::{
    Vec3,
    input::Input,
    state::{BODY_STEPS_PER_M, BODY_STEPS_PER_M_PER_S, Gait, MotorState, Support},
};

use crate::Terrain;

/// No motor moves faster along any axis, however it is pushed.
const MAX_MOTOR_M_PER_S: f64 = 200.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Body {
    pub position: Vec3,
    pub velocity: Vec3,
    pub yaw: u16,
    /// It stands on the terrain.
    pub grounded: bool,
    pub gait: Gait,
}

impl Body {
    /// At rest on the terrain.
    pub fn standing(terrain: &Terrain, x: f64, z: f64, yaw: u16) -> Body {
        let (x, z) = (on_grid(x), on_grid(z));
        let position = Vec3::new(x, ground_m(terrain, x, z), z);
        Body { position, yaw, grounded: true, ..Body::default() }
    }

    /// The nearest body that a motor could have: on its grid, in the world and not underground.
    pub fn for_motor(mut self, terrain: &Terrain) -> Body {
        let ([min_x, min_z], [max_x, max_z]) = (terrain.min_m(), terrain.max_m());
        let Vec3 { x, y, z } = self.position;
        let (x, y, z) =
            (on_grid(x.clamp(min_x, max_x)), on_grid(y), on_grid(z.clamp(min_z, max_z)));
        let limited = |v: f64| on_speed_grid(v.clamp(-MAX_MOTOR_M_PER_S, MAX_MOTOR_M_PER_S));
        self.velocity = <[f64; 3]>::from(self.velocity).map(limited).into();
        let ground = ground_m(terrain, x, z);
        self.grounded = (self.grounded || y <= ground)
            && self.velocity.y <= 0.0
            && self.gait.support == Support::None;
        self.position = Vec3::new(x, if self.grounded { ground } else { y.max(ground) }, z);
        self.velocity.y = if self.grounded { 0.0 } else { self.velocity.y };
        self
    }

    /// Loses nothing of a body that the motor has stepped, but for its yaw, which inputs give.
    #[inline]
    pub fn to_state(&self) -> MotorState {
        let mut position = <[f64; 3]>::from(self.position).map(|m| (m * BODY_STEPS_PER_M) as i64);
        let mut velocity =
            <[f64; 3]>::from(self.velocity).map(|v| (v * BODY_STEPS_PER_M_PER_S) as i32);
        if self.grounded {
            (position[1], velocity[1]) = (0, 0);
        }
        MotorState { position, velocity, grounded: self.grounded, gait: self.gait }
    }

    #[inline]
    pub fn from_state(state: &MotorState, yaw: u16, terrain: &Terrain) -> Body {
        let mut position = Vec3::from(state.position.map(|steps| steps as f64 / BODY_STEPS_PER_M));
        if state.grounded {
            position.y = ground_m(terrain, position.x, position.z);
        }
        let velocity = state.velocity.map(|steps| f64::from(steps) / BODY_STEPS_PER_M_PER_S).into();
        Body { position, velocity, yaw, grounded: state.grounded, gait: state.gait }
    }

    /// The input of a player who moves nothing.
    pub fn idle_input(&self) -> Input {
        let buttons = if self.gait.crouched { Input::CROUCH } else { 0 };
        Input { yaw: self.yaw, buttons, ..Input::default() }
    }

    /// It stands on the terrain or on a solid.
    #[inline]
    pub fn has_footing(&self) -> bool {
        self.grounded || self.gait.support == Support::Solid
    }
}

#[inline]
pub(crate) fn ground_m(terrain: &Terrain, x: f64, z: f64) -> f64 {
    on_grid(terrain.height_m(x, z))
}

#[inline]
pub(crate) fn on_grid(metres: f64) -> f64 {
    (metres * BODY_STEPS_PER_M + 0.5).floor() / BODY_STEPS_PER_M
}

#[inline]
pub(crate) fn on_speed_grid(m_per_s: f64) -> f64 {
    (m_per_s * BODY_STEPS_PER_M_PER_S + 0.5).floor() / BODY_STEPS_PER_M_PER_S
}
