//! The options of declarations, spawns and queries. `docs/scripts.md` gives each one's default.

use throng_wire::{
    ComponentId, EntityId, EventId, PrefabId, Value, Vec3,
    frame::Visibility,
    look::{Collider, Effect, Look},
    schema::{Audience, BodyKind},
    world::Vehicle,
};

use super::Field;

/// A struct whose fields are all unset at first, with a method that sets each.
macro_rules! options {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
    } $($list:ident: $item:ty,)*) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $(#[doc(hidden)] pub $field: Option<$type>,)*
            $(#[doc(hidden)] pub $list: Vec<$item>,)*
        }

        impl $name {
            pub fn new() -> Self {
                Self::default()
            }

            $($(#[$field_doc])*
            pub fn $field(self, $field: impl Into<$type>) -> Self {
                Self { $field: Some($field.into()), ..self }
            })*

            /// Fills what is unset from `base`, whose lists come first.
            #[doc(hidden)]
            #[allow(clippy::clone_on_copy, reason = "only some of the types are")]
            pub fn or(self, base: &Self) -> Self {
                Self {
                    $($field: self.$field.or_else(|| base.$field.clone()),)*
                    $($list: base.$list.iter().cloned().chain(self.$list).collect(),)*
                }
            }
        }
    };
}

/// A component, and values for some of its fields.
pub type Filled = (ComponentId, Vec<(String, Value)>);

fn filled<const N: usize>(component: ComponentId, values: [(&str, Value); N]) -> Filled {
    (component, values.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

options! {
    /// What a prefab is made of.
    PrefabOptions {
        /// Starts from another prefab's options, components and handlers.
        extends: PrefabId,
        /// With a collider the default is static, and without one kinematic.
        body: BodyKind,
        /// An avatar's is the motor's cylinder.
        collider: Collider,
        mass_kg: f64,
        /// How much of its speed a dynamic body keeps in a bounce, from 0 to 1.
        bounce: f64,
        friction: f64,
        /// Multiplies gravity for a dynamic body or a projectile.
        gravity_scale: f64,
        /// Whether an avatar or a vehicle pushes avatars aside.
        bumps: bool,
        vehicle: Vehicle,
        visible: Visibility,
        /// How far away it can be seen.
        range_m: f64,
        /// Seen, and read by handlers, from anywhere.
        global: bool,
        /// Under 1, clients are kept nearer to its true position.
        error_scale: f64,
        look: Look,
        /// Its entities last, and are in memory only while a player is near.
        saved: bool,
        /// After a rename, the first name that it had.
        was: String,
        /// Any prefab with this but an avatar is a saved container.
        inventory: Inventory,
        /// What recipes that need it call it.
        station: String,
        /// With this its body is a walker.
        walker: WalkerOptions,
        senses: Senses,
        /// Whether it stops walking and thinking where no player is near.
        sleeps: bool,
    }
    components: Filled,
}

impl PrefabOptions {
    /// Adds a component, with other starting values for some of its fields.
    pub fn with<const N: usize>(
        mut self,
        component: ComponentId,
        values: [(&str, Value); N],
    ) -> Self {
        self.components.push(filled(component, values));
        self
    }
}

options! {
    /// How a walker goes. Its size is that of its collider.
    WalkerOptions {
        /// Unless a walk gives another.
        speed_m_per_s: f64,
        /// Otherwise it keeps out of deep water.
        swims: bool,
    }
    costs: (String, f64),
}

impl WalkerOptions {
    /// What a metre of one of the land's textures is worth, where any other's is 1.
    pub fn cost(mut self, texture: &str, cost: f64) -> Self {
        self.costs.push((texture.into(), cost));
        self
    }
}

options! {
    /// What an NPC sees and hears.
    Senses {
        sight_m: f64,
        /// The width of its cone of sight.
        sight_degrees: f64,
        hearing_m: f64,
        /// How long it keeps in mind what it saw or heard.
        memory_s: f64,
        /// The prefabs that it looks for. By default, avatars.
        notices: Vec<PrefabId>,
    }
}

options! {
    /// How many a spawner makes, how often, and where.
    SpawnerOptions {
        /// The fewest and the most that come together.
        group: [u32; 2],
        every_s: f64,
        /// The most within `area_m` of a new group.
        per_area: u32,
        area_m: f64,
        per_world: u32,
        /// With this it works only within `radius_m` of a place.
        at: Vec3,
        radius_m: f64,
    }
    missions: (String, [Option<u32>; 2]),
}

impl SpawnerOptions {
    /// Lowers its caps while a zone is loaded.
    pub fn during(mut self, zone: &str, per_area: Option<u32>, per_world: Option<u32>) -> Self {
        self.missions.push((zone.into(), [per_area, per_world]));
        self
    }
}

options! {
    /// Where and how an entity starts.
    Spawn {
        /// By default the handler's own position, or for a joining player a spawn point.
        at: Vec3,
        yaw: f64,
        velocity: Vec3,
        team: String,
        /// The avatar whose player sees its private parts, and that it spares if it is a projectile.
        owner: EntityId,
    }
    components: Filled,
}

impl Spawn {
    /// Adds a component, or gives some fields of the prefab's other values.
    pub fn with<const N: usize>(
        mut self,
        component: ComponentId,
        values: [(&str, Value); N],
    ) -> Self {
        self.components.push(filled(component, values));
        self
    }
}

options! {
    /// What the engine checks before an action's handler runs, and how the viewer offers it.
    ActionOptions {
        /// How far its entities and positions may be, or an aimed action's ray goes.
        range_m: f64,
        /// How often it may come, on average.
        per_second: f64,
        /// The prefabs that its entity fields must name.
        targets: Vec<PrefabId>,
        /// It carries a ray from the player's eye.
        aimed: bool,
        /// The least time between two. Clients predict it.
        cooldown_s: f64,
        /// A letter, a digit, `Tab`, or `Mouse1` to `Mouse3`.
        key: String,
        /// It is sent again while the key is held.
        repeats: bool,
        /// Shown on the nearest target in range, which the key then names.
        prompt: String,
        /// The event that its handler emits. Its own player sees that at once.
        shows: EventId,
        /// It is answered only once it is saved, and refused while the world cannot save.
        durable: bool,
    }
    costs: (ComponentId, String, i64),
    results: (String, Field),
}

impl ActionOptions {
    /// Takes from a whole-number field of the avatar, or is refused. Clients predict it.
    pub fn cost(self, component: ComponentId, field: &str, amount: i64) -> Self {
        Self { costs: vec![(component, field.into(), amount)], ..self }
    }

    /// Adds a field to what its handler answers.
    pub fn result(mut self, name: &str, field: Field) -> Self {
        self.results.push((name.into(), field));
        self
    }
}

options! {
    /// Who gets an event, and what they see.
    EventOptions {
        /// Only clients this near get it.
        range_m: f64,
        /// It is sent until it arrives. Otherwise a lost packet loses it, and it costs far less.
        reliable: bool,
        effects: Vec<Effect>,
    }
}

options! {
    /// Narrows a query, which never finds the handler's own entity.
    Filter {
        /// Only this prefab and those that extend it.
        prefab: PrefabId,
        /// Only entities with this component.
        component: ComponentId,
        team: String,
        not_team: String,
    }
}

options! {
    /// Who sees a component, and whether it lasts. An [`Audience`] alone will do.
    ComponentOptions {
        visible: Audience,
        /// It is saved with an avatar, or with an entity of a saved prefab.
        saved: bool,
        /// After a rename, the first name that it had.
        was: String,
    }
}

impl From<Audience> for ComponentOptions {
    fn from(visible: Audience) -> ComponentOptions {
        ComponentOptions::new().visible(visible)
    }
}

options! {
    /// How a lobby fills its instances.
    LobbyOptions {
        /// How many must be queued before one opens.
        min_players: u16,
        max_players: u16,
        /// Whether players may list, open and join them. Scripts always may.
        listed: bool,
    }
}

/// Who may open a container.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Access {
    #[default]
    Everyone,
    Owner,
    Nobody,
}

options! {
    /// Room for items.
    Inventory {
        /// How many stacks it holds, up to 200.
        slots: u16,
        /// The most that its items' bulk adds up to.
        bulk: f64,
        /// The table that fills it when it is first opened.
        loot: String,
        access: Access,
    }
}

type Counted = (String, u32);

options! {
    /// Changes to items, which happen together or not at all.
    Transaction {
        /// A loot table, whose items are made.
        loot: String,
        /// All that is left of what the handler's own entity holds goes to `to`, worn out or not.
        move_all: bool,
        /// Who gets what is made or moved. By default the handler's own entity.
        to: EntityId,
        /// With this the outcome comes as a message, and a failure does not refuse the handler.
        tag: String,
    }
    consumed: Counted,
    worn: Counted,
    moved: Counted,
    dropped: Counted,
    created: Counted,
}

macro_rules! lines {
    ($($(#[$doc:meta])* $method:ident: $list:ident,)*) => {
        impl Transaction {$(
            $(#[$doc])*
            pub fn $method(mut self, name: &str, count: u32) -> Self {
                self.$list.push((name.into(), count));
                self
            }
        )*}
    };
}

lines! {
    /// Destroys some of an item or a role.
    consume: consumed,
    /// Takes uses from a tool.
    wear: worn,
    /// Hands some of an item or a role over.
    transfer: moved,
    /// Leaves some of an item or a role on the ground.
    drop: dropped,
    /// Makes some of an item.
    create: created,
}

options! {
    /// A request to a host that the world allows.
    #[derive(serde::Serialize, serde::Deserialize)]
    Fetch {
        url: String,
        /// By default `GET`, or with a body `POST`.
        method: String,
        body: String,
        /// Comes back with the answer.
        tag: String,
    }
    headers: (String, String),
}

impl Fetch {
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }
}
