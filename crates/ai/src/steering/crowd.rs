//! One tick of a crowd: who decides, and how a decision becomes a smooth velocity and yaw.

use throng_space::Motor;
use throng_wire::{EntityId, Tick};

use crate::steering::{
    Bystander, Detail, Memory, Status, Step, Walker, Wish,
    aim::{self, Aim, EXACT_M},
    avoidance,
    chance::mix,
    contact::{Contacts, Mover},
    flat::Flat,
    grid::{Grid, STILL_M_PER_S},
    surroundings::{Nearby, Surroundings},
};

const RUNNING_M_PER_S: f32 = 2.5;
/// A new velocity that differs by less than this part of it is not worth telling viewers of.
const STEADY: f32 = 0.02;
const EASING_S: f32 = 0.15;
/// One that pushes, or is in full stride, counts for this many that wait.
const RESOLVE: f32 = 10.0;
/// Easing ends with a jump of this much, and anything slower is rest.
const SNAP_M_PER_S: f32 = 0.03;
const TURNING_S: f32 = 0.12;
/// In 65,536ths of a turn.
const MAX_TURN_PER_S: f32 = 80_000.0;
const LEAST_TURN_PER_S: f32 = 6_000.0;

/// Holds only room to work in, so one serves any walkers on any tick.
#[derive(Debug, Default)]
pub struct Crowd {
    grid: Grid,
    nearby: Nearby,
    contacts: Contacts,
    steps: Vec<Step>,
    jostled: Vec<EntityId>,
}

impl Crowd {
    /// A step for each walker, in the order given, on which nothing else depends.
    pub fn steer(
        &mut self,
        motor: &Motor,
        now: Tick,
        walkers: &[Walker],
        bystanders: &[Bystander],
    ) -> &[Step] {
        let Crowd { grid, nearby, contacts, steps, jostled } = self;
        let tick_s = motor.tick_s() as f32;
        grid.fill(walkers, bystanders);
        steps.resize(walkers.len(), Step::default());
        contacts.movers.clear();
        for (slot, figure) in grid.figures.iter().enumerate() {
            if !figure.is_walker {
                contacts.movers.push(Mover::new(figure.velocity, 0.0));
                continue;
            }
            let walker = &walkers[figure.index as usize];
            let memory = &mut steps[figure.index as usize].memory;
            *memory = walker.memory;
            memory.note_headway(figure.velocity, walker.top_m_per_s(), tick_s);
            memory.due_ticks = memory.due_ticks.saturating_sub(1);
            if memory.due_ticks == 0 {
                nearby.gather(motor, grid, slot, walker);
                decide(&Surroundings { motor, now, grid, walkers, walker, slot, nearby }, memory);
            }
            contacts.movers.push(match figure.is_free {
                true => {
                    Mover::new(ease(figure.velocity, memory.wanted, tick_s), give(walker, memory))
                }
                false => Mover::new(Flat::ZERO, 0.0),
            });
        }
        contacts.resolve(motor, grid, walkers);

        for (figure, mover) in grid.figures.iter().zip(&contacts.movers) {
            if figure.is_walker {
                let index = figure.index as usize;
                let (step, walker) = (&mut steps[index], &walkers[index]);
                let velocity = short_of_pitfalls(motor, walker, &step.memory, mover);
                finish(step, walker, velocity, now, tick_s);
            }
        }
        jostled.clear();
        let pressed = contacts.pressed(grid, walkers);
        jostled.extend(pressed.map(|slot| bystanders[grid.figures[slot].index as usize].id));
        jostled.sort_unstable();
        jostled.dedup();
        steps
    }

    /// The bystanders at rest that were in a walker's way on the last tick, by id. A sleeping walker
    /// makes way once it is woken.
    pub fn jostled(&self) -> &[EntityId] {
        &self.jostled
    }
}

fn decide(seen: &Surroundings, memory: &mut Memory) {
    let (walker, tick_s) = (seen.walker, seen.motor.tick_s() as f32);
    let period_s = match walker.detail {
        Detail::Full if walker.top_m_per_s() > RUNNING_M_PER_S => 0.15,
        Detail::Full => 0.2,
        Detail::Coarse => 0.5,
    };
    // Each has its own turn, which spreads the work, and keeps two from dodging the same way at once.
    let period_ticks = ((period_s / tick_s + 0.5) as u32).max(1);
    let turn = seen.now.0.wrapping_add(mix(walker.id.0, 0) as u32);
    let mut due_ticks = period_ticks - turn % period_ticks;
    match aim::aim(seen, memory) {
        Aim::Rest { facing } => {
            (memory.wanted, memory.way, memory.facing) = (Flat::ZERO, Flat::ZERO, facing);
            (memory.is_queueing, memory.is_pushing) = (false, false);
        }
        Aim::Go(course) => {
            let wanted = avoidance::avoid(seen, memory, course);
            let change_m_per_s = (wanted - memory.wanted).length();
            if change_m_per_s >= STEADY * wanted.length() {
                let is_walking = wanted.length() > 2.0 * STILL_M_PER_S;
                let facing = if is_walking { wanted } else { course.way };
                (memory.wanted, memory.facing) = (wanted, Some(facing.yaw()));
            }
            (memory.way, memory.onward) = (course.way, course.onward);
            let stride_m = wanted.length().max(seen.own().velocity.length()) * tick_s;
            due_ticks = due_ticks.min((course.straight_m / stride_m) as u32);
        }
    }
    memory.due_ticks = due_ticks.min(u8::MAX.into()) as u8;
}

fn ease(velocity: Flat, wanted: Flat, tick_s: f32) -> Flat {
    let change = wanted - velocity;
    match change.dot(change) < 4.0 * SNAP_M_PER_S * SNAP_M_PER_S {
        true => wanted,
        false => velocity + change * (tick_s / EASING_S).min(1.0),
    }
}

/// The small give way to the large, and those who wait to those who press on.
fn give(walker: &Walker, memory: &Memory) -> f32 {
    let radius_m = (walker.hull.radius_m as f32).max(0.05);
    let resolve = match () {
        _ if memory.way == Flat::ZERO => 0.5,
        _ if memory.is_pushing => RESOLVE,
        _ => 1.0 + RESOLVE * memory.pace.max(0.0),
    };
    1.0 / (radius_m * radius_m * resolve)
}

/// Neither a push nor a turn that comes too late takes it over an edge.
fn short_of_pitfalls(motor: &Motor, walker: &Walker, memory: &Memory, mover: &Mover) -> Flat {
    let velocity = mover.velocity;
    let is_swerving = || velocity.dot(memory.wanted.unit()) < 0.99 * velocity.length();
    let is_exposed = memory.wary_s > 0.0 || (mover.is_in_a_pair && is_swerving());
    let ahead = || velocity * motor.tick_s() as f32 + velocity.unit() * EXACT_M;
    if is_exposed && walker.is_pitfall(motor, ahead()) { Flat::ZERO } else { velocity }
}

fn finish(step: &mut Step, walker: &Walker, velocity: Flat, now: Tick, tick_s: f32) {
    let memory = &step.memory;
    let is_moving = velocity.dot(velocity) >= SNAP_M_PER_S * SNAP_M_PER_S
        || (velocity == memory.wanted && velocity != Flat::ZERO);
    let velocity = if is_moving { velocity * (1.0 / walker.haste()) } else { Flat::ZERO };
    step.velocity = [velocity.x.into(), velocity.z.into()];
    step.yaw = turn(walker.body.yaw, memory.facing.unwrap_or(walker.body.yaw), tick_s);
    step.status = memory.reported_status();
    let grazes = matches!(walker.wish, Wish::Wander(_) | Wish::Flock { .. });
    step.pause_ticks =
        if grazes && step.status == Status::Arrived { memory.ticks_left(now) } else { 0 };
}

fn turn(yaw: u16, facing: u16, tick_s: f32) -> u16 {
    let left = f32::from(facing.wrapping_sub(yaw) as i16);
    let most = (left.abs() / TURNING_S).clamp(LEAST_TURN_PER_S, MAX_TURN_PER_S) * tick_s;
    yaw.wrapping_add_signed(left.clamp(-most, most) as i16)
}
