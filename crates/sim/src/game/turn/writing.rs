//! Writing a handler's own entity.

use throng_space::{Body, Vec3};
use throng_wire::{
    ComponentId, EntityId, Value,
    frame::Visibility,
    schema::{BodyKind, MAX_RANGE_M, Schema},
};

use super::Turn;
use crate::{
    entities::{check, pushed},
    game::{Fault, Given, fault::within, rules::angle},
};

const MAX_SPEED_FACTOR: f64 = 10.0;
const MAX_ATTACHMENT_DEPTH: usize = 8;

impl Turn<'_> {
    /// Writes a field of one of its components.
    pub fn set(
        &mut self,
        component: ComponentId,
        field: &str,
        value: impl Into<Value>,
    ) -> Result<(), Fault> {
        let index = self.rules.own_component(component)?.index_of(field)?;
        self.set_at(component, index, value.into())
    }

    #[doc(hidden)]
    #[inline]
    pub fn set_at(
        &mut self,
        component: ComponentId,
        index: usize,
        value: Value,
    ) -> Result<(), Fault> {
        let value = self.rules.own_component(component)?.accept(index, value)?;
        let drafted = self.draft.components.iter_mut().find(|(known, _)| *known == component);
        if let Some((_, Some(values))) = drafted {
            values[index] = value;
            return Ok(());
        }
        let mut values = self.own()?.held(component)?.to_vec();
        values[index] = value;
        self.draft.components.push((component, Some(values)));
        Ok(())
    }

    /// Adds a component, or starts it afresh.
    pub fn add(&mut self, component: ComponentId, values: impl Given) -> Result<(), Fault> {
        let values = values.fill(self.rules.own_component(component)?)?;
        self.write(component, Some(values))
    }

    pub fn remove(&mut self, component: ComponentId) -> Result<(), Fault> {
        self.rules.own_component(component)?;
        self.write(component, None)
    }

    pub fn set_name(&mut self, name: Option<&str>) -> Result<(), Fault> {
        self.write_text(Schema::NAME, name)
    }

    pub fn set_team(&mut self, team: Option<&str>) -> Result<(), Fault> {
        self.write_text(Schema::TEAM, team)
    }

    /// While it is not tangible, shots, rays, triggers and bodies pass through it.
    pub fn set_tangible(&mut self, tangible: bool) -> Result<(), Fault> {
        self.write(Schema::INTANGIBLE, (!tangible).then(Vec::new))
    }

    pub fn set_visible(&mut self, visibility: Visibility) -> Result<(), Fault> {
        self.me().map(|_| self.draft.visibility = Some(visibility))
    }

    /// Sets how far an avatar's player sees.
    pub fn set_view_m(&mut self, view_m: f64) -> Result<(), Fault> {
        self.require(&[BodyKind::Avatar], "only an avatar has a `view_m`")?;
        self.draft.view_m = Some(within("view_m", view_m, 1.0..=MAX_RANGE_M.into())? as u16);
        Ok(())
    }

    /// Moves it at a leap. An avatar's prediction follows.
    pub fn set_position(&mut self, position: Vec3) -> Result<(), Fault> {
        self.move_to(Body { position, ..self.own()?.body() })?;
        self.draft.leaps = true;
        Ok(())
    }

    pub fn set_velocity(&mut self, velocity: Vec3) -> Result<(), Fault> {
        self.push(velocity - self.own()?.velocity())
    }

    /// Adds to its velocity, in metres a second.
    pub fn push(&mut self, change: Vec3) -> Result<(), Fault> {
        if self.kind()? == BodyKind::Static {
            return Err(Fault::new("a static body has no velocity")
                .with_help("give its prefab `body = \"dynamic\"` or `\"kinematic\"`"));
        }
        self.move_to(pushed(self.own()?.body(), change))
    }

    /// Turns it. An avatar's player is turned too.
    pub fn set_yaw(&mut self, radians: f64) -> Result<(), Fault> {
        let mut body = Body { yaw: angle(radians)?, ..self.own()?.body() };
        (body.gait.heading, body.gait.turns) = (body.yaw, (body.gait.turns + 1) % 16);
        self.move_to(body)
    }

    /// Multiplies an avatar's or a walker's speeds, by up to 10. At zero it cannot jump or dash either.
    pub fn set_speed_scale(&mut self, factor: f64) -> Result<(), Fault> {
        self.require(
            &[BodyKind::Avatar, BodyKind::Walker],
            "only an avatar or a walker has a `speed_scale`",
        )?;
        let mut body = self.own()?.body();
        body.gait.speed =
            (within("speed_scale", factor, 0.0..=MAX_SPEED_FACTOR)? * 256.0).round() as u16;
        self.move_to(body)
    }

    /// Fixes it to a parent, at an offset that turns with the parent.
    pub fn attach(&mut self, parent: EntityId, offset: Vec3) -> Result<(), Fault> {
        if self.kind()? == BodyKind::Static
            || self.sim.traits[self.own()?.prefab().index()].is_global
        {
            return Err(Fault::new("a static or global entity cannot be attached"));
        }
        if !self.exists(parent) {
            return Err(Fault::new("the parent has despawned"));
        }
        let parent_of = |id: &EntityId| Some(self.sim.entities.attachments.parent_of(*id)?.0);
        let line: Vec<_> =
            std::iter::successors(Some(parent), parent_of).take(MAX_ATTACHMENT_DEPTH).collect();
        if line.contains(&self.me()?) || line.len() == MAX_ATTACHMENT_DEPTH {
            let cause =
                format!("attachments cannot form a ring, or a chain of {MAX_ATTACHMENT_DEPTH}");
            return Err(Fault::new(cause));
        }
        let shape = &self.rules.components[Schema::ATTACHMENT.index()].shape;
        let bytes =
            shape.encode(&[parent.into(), offset.x.into(), offset.y.into(), offset.z.into()])?;
        self.write(Schema::ATTACHMENT, shape.decode(&bytes).ok())
    }

    pub fn detach(&mut self) -> Result<(), Fault> {
        self.write(Schema::ATTACHMENT, None)
    }

    /// Ends it, once the rest of the handler has taken effect.
    pub fn despawn(&mut self) -> Result<(), Fault> {
        if self.sim.players.has(self.me()?) {
            return Err(Fault::new("an avatar goes only when its player does")
                .with_help("hide it, or set its position to respawn it"));
        }
        self.draft.despawns = true;
        Ok(())
    }

    fn move_to(&mut self, body: Body) -> Result<(), Fault> {
        self.draft.body = Some(check(body)?);
        Ok(())
    }

    fn write_text(&mut self, component: ComponentId, text: Option<&str>) -> Result<(), Fault> {
        let accept = |text: &str| self.rules.components[component.index()].accept(0, text.into());
        self.write(component, text.map(accept).transpose()?.map(|value| vec![value]))
    }

    pub(in crate::game) fn write(
        &mut self,
        component: ComponentId,
        values: Option<Vec<Value>>,
    ) -> Result<(), Fault> {
        self.me()?;
        self.draft.components.retain(|(known, _)| *known != component);
        self.draft.components.push((component, values));
        Ok(())
    }

    fn kind(&self) -> Result<BodyKind, Fault> {
        Ok(self.sim.traits[self.own()?.prefab().index()].body)
    }

    pub(in crate::game) fn require(
        &self,
        kinds: &[BodyKind],
        otherwise: &str,
    ) -> Result<(), Fault> {
        if kinds.contains(&self.kind()?) { Ok(()) } else { Err(Fault::new(otherwise)) }
    }
}
