//! What every client of a world is told, on joining and after each reload.

use std::{ops::RangeInclusive, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    Vec3,
    catalogue::Catalogue,
    content::{Assets, LandInfo},
    look::is_default,
    schema::Schema,
};

pub const TICK_RATES: RangeInclusive<u8> = 5..=120;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorldInfo {
    pub name: String,
    pub tick_rate: u8,
    /// The terrain's hash, or nothing for endless land.
    pub terrain: String,
    pub motor: MotorSettings,
    pub viewer: ViewerSettings,
    pub schema: Schema,
    #[serde(default, skip_serializing_if = "Catalogue::is_empty")]
    pub catalogue: Arc<Catalogue>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub land: Option<Arc<LandInfo>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub assets: Arc<Assets>,
    /// Where content is fetched from, if not from the server.
    #[serde(default, skip_serializing_if = "is_default")]
    pub content_url: Option<String>,
}

/// How avatars move. Clients predict with the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MotorSettings {
    pub walk_m_per_s: f64,
    pub sprint_m_per_s: f64,
    pub jump_m_per_s: f64,
    /// At zero, avatars cannot crouch.
    pub crouch_m_per_s: f64,
    /// At zero, avatars cannot dash.
    pub dash_m_per_s: f64,
    pub dash_cooldown_s: f64,
    pub swim_m_per_s: f64,
    pub climb_m_per_s: f64,
    pub gravity_m_per_s2: f64,
    pub ground_acceleration_m_per_s2: f64,
    pub air_acceleration_m_per_s2: f64,
    /// The steepest ground that can be climbed, as rise over run.
    pub max_slope: f64,
    pub radius_m: f64,
    pub height_m: f64,
    /// The highest ledge that is walked onto.
    pub step_m: f64,
}

impl Default for MotorSettings {
    fn default() -> Self {
        MotorSettings {
            walk_m_per_s: 3.0,
            sprint_m_per_s: 6.0,
            jump_m_per_s: 7.0,
            crouch_m_per_s: 1.5,
            dash_m_per_s: 0.0,
            dash_cooldown_s: 2.0,
            swim_m_per_s: 2.5,
            climb_m_per_s: 3.0,
            gravity_m_per_s2: 20.0,
            ground_acceleration_m_per_s2: 60.0,
            air_acceleration_m_per_s2: 12.0,
            max_slope: 1.2,
            radius_m: 0.375,
            height_m: 1.8,
            step_m: 0.5,
        }
    }
}

impl MotorSettings {
    pub fn height_m(&self, crouched: bool) -> f64 {
        if crouched { self.height_m * 0.65 } else { self.height_m }
    }

    pub fn eye_m(&self, crouched: bool) -> f64 {
        self.height_m(crouched) * 0.9
    }
}

/// How a vehicle drives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Vehicle {
    pub top_m_per_s: f64,
    pub acceleration_m_per_s2: f64,
    pub turn_radius_m: f64,
    /// How quickly it stops sliding sideways.
    pub grip_m_per_s2: f64,
    /// Where the driver is drawn.
    pub seat: Vec3,
}

impl Default for Vehicle {
    fn default() -> Self {
        Vehicle {
            top_m_per_s: 18.0,
            acceleration_m_per_s2: 12.0,
            turn_radius_m: 6.0,
            grip_m_per_s2: 40.0,
            seat: Vec3::new(0.0, 0.5, 0.0),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Camera {
    FirstPerson,
    #[default]
    ThirdPerson,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ViewerSettings {
    pub camera: Camera,
    /// The hash of the world's `client` folder, if that has a `main.js`.
    pub module: Option<String>,
}
