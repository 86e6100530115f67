//! Steering: from what each walker wishes to the velocity and yaw that its motor is given.
//!
//! A few times a second a walker *decides*: its wish gives it a course, which it bends round what it
//! would run into. On every tick it eases towards that velocity, and those that touch make room.

mod aim;
mod avoidance;
mod chance;
mod company;
mod contact;
mod crowd;
mod fan;
mod flat;
mod grid;
mod memory;
mod route;
mod surroundings;
mod walker;
mod wish;

pub use self::{
    crowd::Crowd,
    memory::{Demeanour, Memory},
    walker::{Bystander, Detail, Status, Step, Walker},
    wish::{Bearing, Formation, Range, Target, Wish, WishError},
};
