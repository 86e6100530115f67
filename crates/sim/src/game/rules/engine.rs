//! What the engine declares in every world, after the world's own. No world's name has a dot, so a later
//! release can add to these.

use throng_wire::{
    ActionId, PrefabId, Vec3,
    look::{Form, Look, Paint, Part},
    schema::{self, Audience, BodyKind},
};

use super::Rules;
use crate::game::{
    Access, ActionOptions, EventOptions, Fault, Inventory, PrefabOptions,
    company::{self, APPEARANCE, LOBBY_SERVICES, appearance_fields, said_fields},
    items::{BAG_SERVICES, CRAFT_SERVICES, MAX_SLOTS, OPEN_RANGE_M, TRADE_SERVICES},
    services::Service,
};

impl Rules {
    pub(super) fn declare_engine(&mut self) -> Result<(), Fault> {
        self.appearance =
            Some(self.component(APPEARANCE, appearance_fields(), Audience::Everyone)?);
        // An action has the same name.
        self.names.remove(APPEARANCE);
        self.said =
            Some(self.event("chat.said", said_fields(), EventOptions::new().reliable(true))?);
        company::SERVICES
            .into_iter()
            .flatten()
            .try_for_each(|service| self.declare_service(service))?;
        if !self.lobbies.is_empty() {
            LOBBY_SERVICES.iter().try_for_each(|service| self.declare_service(service))?;
        }
        if !self.catalogue.is_empty() {
            self.pile = Some(self.prefab("items.pile", pile())?);
            let services = [BAG_SERVICES, CRAFT_SERVICES, TRADE_SERVICES];
            services.into_iter().flatten().try_for_each(|service| self.declare_service(service))?;
        }
        Ok(())
    }

    fn declare_service(&mut self, service: &'static Service) -> Result<(), Fault> {
        let range_m = service.range_m.unwrap_or(OPEN_RANGE_M).min(self.reach_m);
        let mut options = ActionOptions::new().per_second(service.per_second).range_m(range_m);
        if service.name == "items.open" {
            let is_container = |id: &PrefabId| {
                let blueprint = &self.blueprints[id.index()];
                blueprint.traits.body != BodyKind::Avatar
                    && blueprint
                        .inventory
                        .as_ref()
                        .is_some_and(|it| it.access != Some(Access::Nobody))
            };
            let prefabs = schema::current(&self.schema.prefabs).map(|(id, _)| PrefabId(id));
            options = options
                .targets(prefabs.filter(is_container).collect::<Vec<_>>())
                .key("E")
                .prompt("Open");
        }
        let id = self.action(service.name, (service.fields)(), options)?;
        self.services.insert(id, service);
        Ok(())
    }

    pub(in crate::game) fn service_named(
        &self,
        name: &str,
    ) -> Option<(ActionId, &'static Service)> {
        self.services
            .iter()
            .find(|(_, service)| service.name == name)
            .map(|(id, service)| (*id, *service))
    }

    /// One of the engine's own actions.
    #[doc(hidden)]
    pub fn engine_action(&self, name: &str) -> Result<ActionId, Fault> {
        self.service_named(name).map(|(id, _)| id).ok_or_else(|| {
            let known = self.services.values().map(|service| service.name);
            Fault::unknown(format!("the engine has no action `{name}` in this world"), name, known)
        })
    }
}

/// A sack with a tied neck.
fn pile() -> PrefabOptions {
    let (sack, mut neck) = (
        Part::new(Form::Ball, Vec3::new(0.5, 0.4, 0.5)),
        Part::new(Form::Cone, Vec3::new(0.22, 0.22, 0.22)),
    );
    neck.at = Vec3::new(0.0, 0.32, 0.0);
    let mut look = Look::default();
    (look.parts, look.colour) = (vec![sack, neck], Some(Paint::Fixed("#b08a55".into())));
    PrefabOptions::new().look(look).inventory(Inventory::new().slots(MAX_SLOTS as u16))
}
