//! Feeds each avatar's inputs to the motor, one for each tick.
//!
//! An avatar whose input is late waits for it and then catches up, so the server takes the very
//! steps that the client predicted. No input runs before its tick, so a fast clock buys no speed.

use std::collections::VecDeque;

use bevy_ecs::component::Component;
use throng_space::{Body, Motor, Vec3};
use throng_wire::{
    InputId, Tick,
    bus::{ToGateway, Viewpoint},
    input::{Input, MAX_LEAD_TICKS, MAX_OWN_INPUTS, patience_ticks},
    packet::Progress,
};

use crate::{Event, Sim, seats::Seat};

/// Longer than an avatar waits for an input at the highest tick rate, with an action's repeats.
const PATH_TICKS: usize = 40;
/// After a pause, an avatar makes up no more than this.
const MOST_STEPS: i32 = 64;

#[derive(Component, serde::Serialize, serde::Deserialize)]
pub struct Driver {
    /// Where the player is connected, if anywhere.
    pub seat: Option<Seat>,
    /// Some wall near it has yet to load, so it may only turn.
    pub is_held: bool,
    /// In order of their ticks, all after `stepped_to`.
    inputs: VecDeque<(Tick, Input)>,
    stepped_to: Tick,
    /// Where it had got to when this tick began.
    stepped_from: Tick,
    idle: bool,
    last_input: Input,
    /// Its eye after each of its last steps, newest first, in a world that has aimed actions.
    path: VecDeque<Vec3>,
}

impl Driver {
    pub fn new(seat: Seat, stepped_to: Tick) -> Driver {
        Driver { seat: Some(seat), stepped_to, stepped_from: stepped_to, ..Driver::unseated() }
    }

    pub fn unseated() -> Driver {
        let (seat, inputs, stepped_to, stepped_from, last_input, path) = Default::default();
        Driver {
            seat,
            is_held: false,
            inputs,
            stepped_to,
            stepped_from,
            idle: true,
            last_input,
            path,
        }
    }

    /// Its buttons stay as they were until an input says otherwise, so that no release is missed.
    pub fn reseat(&mut self, seat: Seat) {
        if self.seat.replace(seat) != Some(seat) {
            self.inputs.clear();
        }
    }

    pub fn stepped_from(&self) -> Tick {
        self.stepped_from
    }

    pub fn last_input(&self) -> Input {
        self.last_input
    }

    /// Where its eye was at a moment, in ticks from its last step.
    pub fn eye_at(&self, ticks: f64) -> Option<Vec3> {
        let (back, fraction) = ((-ticks) as usize, (-ticks).fract());
        let later = *self.path.get(back).or(self.path.back())?;
        Some(later.towards(self.path.get(back + 1).copied().unwrap_or(later), fraction))
    }

    pub fn forget_path(&mut self) {
        self.path.clear();
    }

    pub fn stepped_to(&self) -> Tick {
        self.stepped_to
    }

    pub fn accept(&mut self, now: Tick, tick: Tick, input: Input) {
        let newest = self.inputs.back().map_or(self.stepped_to, |(tick, _)| *tick);
        if tick.since(newest) > 0 && tick.since(now) <= MAX_LEAD_TICKS {
            self.inputs.push_back((tick, input));
        }
    }

    /// `on_buttons` is given the inputs before and after each change of the buttons.
    #[inline]
    fn drive(
        &mut self,
        (now, patience_ticks): (Tick, i32),
        (motor, keeps_path): (&Motor, bool),
        mut body: Body,
        mut on_buttons: impl FnMut(Input, Input),
    ) -> Body {
        if now.since(self.stepped_to) > MOST_STEPS {
            self.stepped_to = now - MOST_STEPS;
            self.inputs.retain(|(tick, _)| tick.since(now) > -MOST_STEPS);
        }
        self.stepped_from = self.stepped_to;
        while now.since(self.stepped_to) > 0 {
            let next = self.stepped_to + 1;
            let input = self.inputs.pop_front_if(|(tick, _)| *tick == next).map(|(_, input)| input);
            // If a later input has come, this one never will.
            if input.is_none() && self.inputs.is_empty() && now.since(next) < patience_ticks {
                break;
            }
            (self.stepped_to, self.idle) = (next, input.is_none());
            let input =
                input.unwrap_or(Input { pitch: self.last_input.pitch, ..body.idle_input() });
            let taken = if self.idle { body.idle_input() } else { input };
            body = if self.is_held { Motor::hold(&body, taken) } else { motor.step(&body, taken) };
            if input.buttons != self.last_input.buttons {
                on_buttons(self.last_input, input);
            }
            self.last_input = input;
            if keeps_path {
                self.path.truncate(PATH_TICKS - 1);
                self.path.push_front(motor.eye(&body));
            }
        }
        body
    }
}

impl Sim {
    pub(crate) fn drive_avatars(&mut self) {
        let patience_ticks = patience_ticks(self.config.world.tick_rate);
        let entities = &mut self.entities;
        for (mut driver, mut placed, mut awake, named, _) in
            entities.driven.iter_mut(&mut entities.ecs)
        {
            let on_buttons = |before: Input, after: Input| {
                for input in (0..MAX_OWN_INPUTS as u16).map(InputId) {
                    let down = after.holds(Input::button(input));
                    if down != before.holds(Input::button(input)) {
                        self.events.push_back(Event::Pressed { avatar: named.0.id, input, down });
                    }
                }
            };
            self.motor.scene.phase = named.0.phase;
            let (held, motor) = (driver.last_input, (&self.motor, self.publisher.has_aim));
            let body = driver.drive((self.tick, patience_ticks), motor, placed.body, on_buttons);
            placed.move_to(body, &mut awake);
            // Handlers on other sims read what it holds and where it looks.
            if self.border.is_shared && held != driver.last_input {
                *awake = awake.briefly();
            }
        }
    }

    pub(crate) fn publish_viewpoints(&mut self) {
        for (driver, placed, _, named, range) in self.entities.driven.iter(&self.entities.ecs) {
            let Some((gateway, connection)) = driver.seat else { continue };
            let lag_ticks = self.tick.since(driver.stepped_to) as u8;
            let viewpoint = Viewpoint {
                instance: self.border.instance,
                view_m: range.map_or(self.config.view_m, |range| range.0),
                team: named.0.team,
                phase: named.0.phase,
                progress: Progress { lag_ticks, idle: driver.idle },
                state: placed.body.to_state(),
            };
            self.outlets.show(gateway, ToGateway::Viewpoint(connection, viewpoint));
        }
    }
}
