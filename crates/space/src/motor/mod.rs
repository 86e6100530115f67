//! The motor: one tick of an avatar's movement, on server and client alike.

mod driving;
mod footing;
mod sensing;
mod striding;
mod travel;
mod walking;

use std::sync::Arc;

use throng_wire::{
    Vec3,
    input::Input,
    look::{Collider, Form},
    state::Support,
    world::WorldInfo,
};

pub use self::{
    sensing::{Outline, Wall},
    travel::Hull,
};
use crate::{Body, Scene, Terrain, body::ground_m};

#[derive(Clone, Debug)]
pub struct Motor {
    world: Arc<WorldInfo>,
    tick_s: f64,
    pub scene: Scene,
}

impl Motor {
    pub fn new(world: Arc<WorldInfo>, scene: Scene) -> Motor {
        Motor { tick_s: 1.0 / f64::from(world.tick_rate), world, scene }
    }

    #[inline]
    pub fn terrain(&self) -> &Terrain {
        self.scene.terrain()
    }

    #[inline]
    pub fn tick_s(&self) -> f64 {
        self.tick_s
    }

    /// The body one tick later. It neither leaves nor enters a place that has yet to load.
    #[inline]
    pub fn step(&self, body: &Body, input: Input) -> Body {
        if !self.scene.is_streamed() || body.gait.support == Support::Parent {
            return self.advance(body, input);
        }
        let mut body = *body;
        if body.grounded {
            // The ground may have come, or been reshaped, since the last step.
            body.position.y = ground_m(self.terrain(), body.position.x, body.position.z);
        }
        let next = self.scene.is_ready(body.position).then(|| self.advance(&body, input));
        next.filter(|next| self.scene.is_ready(next.position))
            .unwrap_or_else(|| Motor::hold(&body, input))
    }

    /// The body after a tick on which it may only turn.
    pub fn hold(body: &Body, input: Input) -> Body {
        let yaw = if body.gait.vehicle.is_some() { body.gait.heading } else { input.yaw };
        Body { velocity: Vec3::ZERO, yaw, ..*body }
    }

    #[inline]
    fn advance(&self, body: &Body, input: Input) -> Body {
        let vehicle = body.gait.vehicle.and_then(|it| self.world.schema.prefab(it).ok()?.vehicle);
        match vehicle {
            _ if body.gait.support == Support::Parent => Body { yaw: input.yaw, ..*body },
            Some(vehicle) => self.drive(body, input, &vehicle),
            None => self.walk(body, input),
        }
    }

    /// The cylinder that a body's motor moves. A vehicle's is as wide as its collider's mean side.
    #[inline]
    pub fn hull(&self, body: &Body) -> Hull {
        let motor = &self.world.motor;
        let vehicle = body.gait.vehicle.and_then(|it| self.world.schema.prefab(it).ok()?.collider);
        match vehicle {
            Some(Collider { size, .. }) => Hull {
                radius_m: (size.x + size.z) / 4.0,
                height_m: size.y.max(motor.height_m),
                step_m: motor.step_m,
            },
            None => Hull {
                radius_m: motor.radius_m,
                height_m: motor.height_m(body.gait.crouched),
                step_m: motor.step_m,
            },
        }
    }

    /// What rays strike of an avatar.
    pub fn avatar_collider(&self, crouched: bool) -> Collider {
        let motor = &self.world.motor;
        let width_m = 2.0 * motor.radius_m;
        Collider::new(Form::Cylinder, Vec3::new(width_m, motor.height_m(crouched), width_m))
    }

    pub fn eye(&self, body: &Body) -> Vec3 {
        body.position.raised(self.world.motor.eye_m(body.gait.crouched))
    }
}

/// `value`, moved towards `target` by at most `most`.
#[inline]
fn approach(value: f64, target: f64, most: f64) -> f64 {
    value + (target - value).clamp(-most, most)
}
