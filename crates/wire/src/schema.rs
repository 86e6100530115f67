//! Schemas: the components, prefabs, actions, events and inputs that a world declares.
//!
//! An id means the same bytes for as long as a server runs. A reload that changes a shape gives it
//! a new id and retires the old, so whatever is still on its way can be read.

use serde::{Deserialize, Serialize};

use crate::{
    ActionId, ComponentId, EntityId, EventId, InputId, Malformed, PrefabId, Value, Vec3,
    input::MAX_OWN_INPUTS,
    look::{Collider, Effect, Look, is_default},
    shape::{Kind, SchemaError, Shape, check_name, refuse},
    world::Vehicle,
};

/// The farthest that anything sees or is seen.
pub const MAX_RANGE_M: f32 = 2000.0;
pub const MAX_NAME_BYTES: usize = 48;
pub const MAX_TEAM_BYTES: usize = 24;
/// Of each kind, the retired included.
const MAX_DECLARATIONS: usize = 2000;

/// Who is told of a component.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Audience {
    #[default]
    Everyone,
    /// The entity's owner and its team.
    Team,
    Owner,
    Nobody,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Component {
    #[serde(flatten)]
    pub shape: Shape,
    pub audience: Audience,
    #[serde(default, skip_serializing_if = "is_default")]
    pub retired: bool,
}

/// What moves an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BodyKind {
    /// A player's inputs, through the motor.
    Avatar,
    /// Nothing. It blocks avatars, and clients predict that.
    Static,
    /// Its velocity.
    #[default]
    Kinematic,
    /// Gravity, pushes and collisions.
    Dynamic,
    /// Its velocity and gravity, until it strikes something.
    Projectile,
    /// Its velocity. It is told of bodies that enter and leave it.
    Trigger,
    /// Its driver's inputs, through the motor.
    Vehicle,
    /// The engine, along paths and through the motor, to where its script wishes.
    Walker,
}

impl BodyKind {
    #[doc(hidden)]
    #[inline]
    pub fn has_motor(self) -> bool {
        matches!(self, BodyKind::Avatar | BodyKind::Vehicle | BodyKind::Walker)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prefab {
    pub name: String,
    /// How far away it can be seen.
    pub range_m: f32,
    /// Multiplies the world's error bound: under 1 to tighten it.
    pub error_scale: f32,
    pub body: BodyKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub collider: Option<Collider>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub vehicle: Option<Vehicle>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub look: Look,
    #[serde(default, skip_serializing_if = "is_default")]
    pub retired: bool,
}

impl Prefab {
    /// Seen as far as the viewer sees, within the world's own error bound.
    pub fn named(name: &str) -> Prefab {
        Prefab {
            name: name.into(),
            range_m: MAX_RANGE_M,
            error_scale: 1.0,
            body: BodyKind::default(),
            collider: None,
            vehicle: None,
            look: Look::default(),
            retired: false,
        }
    }

    /// What a ray strikes of it.
    pub fn obstacle(&self) -> Option<Collider> {
        self.collider.filter(|_| !matches!(self.body, BodyKind::Trigger | BodyKind::Projectile))
    }
}

/// What an action takes from a whole-number field of the avatar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    pub component: ComponentId,
    /// The field's position in its component.
    pub field: usize,
    pub amount: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Action {
    #[serde(flatten)]
    pub shape: Shape,
    pub result: Shape,
    pub range_m: f64,
    pub targets: Vec<PrefabId>,
    pub aimed: bool,
    pub cooldown_s: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub cost: Option<Cost>,
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<String>,
    pub repeats: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub prompt: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub shows: Option<EventId>,
    #[serde(skip_serializing_if = "is_default")]
    pub retired: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    #[serde(flatten)]
    pub shape: Shape,
    /// Only clients this near get it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub range_m: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub retired: bool,
}

/// One of a world's own buttons.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub retired: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub components: Vec<Component>,
    pub prefabs: Vec<Prefab>,
    pub actions: Vec<Action>,
    pub events: Vec<Event>,
    pub inputs: Vec<Button>,
}

impl Default for Schema {
    /// Holds only what the engine itself declares.
    fn default() -> Schema {
        let offset = Kind::Number { min: -128.0, max: 128.0, step: 1.0 / 128.0 };
        let offset = ["x", "y", "z"].map(|axis| (axis, offset.clone()));
        let part = Kind::Number { min: -1.0, max: 1.0, step: 1.0 / 127.0 };
        let text = |max_bytes: usize| Kind::Text { max_bytes: max_bytes as u16 };
        let stances = Kind::Enum { options: Self::STANCES.map(String::from).into() };
        let shapes = [
            Shape::new("Attachment", [("parent", Kind::Entity)].into_iter().chain(offset)),
            Shape::new("Stance", [("state", stances)]),
            Shape::new("Name", [("text", text(MAX_NAME_BYTES))]),
            Shape::new("Team", [("name", text(MAX_TEAM_BYTES))]),
            Shape::new("Tilt", ["x", "y", "z", "w"].map(|name| (name, part.clone()))),
            Shape::new("Intangible", []),
            Shape::new("Beacon", [("at", Kind::Position)]),
        ];
        let public = |shape| Component { shape, audience: Audience::Everyone, retired: false };
        let (prefabs, actions, events, inputs) = Default::default();
        Schema { components: shapes.map(public).into(), prefabs, actions, events, inputs }
    }
}

impl Schema {
    /// Fixes an entity to a parent, at an offset that turns with the parent.
    pub const ATTACHMENT: ComponentId = ComponentId(0);
    /// One of [`Schema::STANCES`]. An avatar that is standing has none.
    pub const STANCE: ComponentId = ComponentId(1);
    pub const NAME: ComponentId = ComponentId(2);
    pub const TEAM: ComponentId = ComponentId(3);
    /// A dynamic body's rotation about its middle, as a quaternion.
    pub const TILT: ComponentId = ComponentId(4);
    pub const INTANGIBLE: ComponentId = ComponentId(5);
    /// Where a global entity is, which may be too far away for a motion to say.
    pub const BEACON: ComponentId = ComponentId(6);
    /// How many components the engine declares.
    pub const BUILT_IN: usize = 7;

    pub const STANCES: [&str; 4] = ["crouching", "swimming", "climbing", "driving"];

    /// The start of the next schema: the same ids, each retired until it is declared again.
    pub fn successor(&self) -> Schema {
        let mut next = self.clone();
        for it in &mut next.components[Self::BUILT_IN..] {
            it.retired = true;
        }
        for it in &mut next.prefabs {
            it.retired = true;
        }
        for it in &mut next.actions {
            it.retired = true;
        }
        for it in &mut next.events {
            it.retired = true;
        }
        for it in &mut next.inputs {
            it.retired = true;
        }
        next
    }

    pub fn add_component(
        &mut self,
        shape: Shape,
        audience: Audience,
    ) -> Result<ComponentId, SchemaError> {
        // What is never sent may be of any size.
        if audience != Audience::Nobody {
            shape.check()?;
        }
        let same = |a: &Component, b: &Component| (&a.shape, a.audience) == (&b.shape, b.audience);
        add(&mut self.components, Component { shape, audience, retired: false }, same)
            .map(ComponentId)
    }

    pub fn add_prefab(&mut self, prefab: Prefab) -> Result<PrefabId, SchemaError> {
        prefab.name.split('.').try_for_each(check_name)?;
        if !(0.0..=MAX_RANGE_M).contains(&prefab.range_m) {
            return refuse(&prefab.name, format!("needs a range from 0 to {MAX_RANGE_M} m"));
        }
        if !(0.0..=1.0).contains(&prefab.error_scale) {
            return refuse(&prefab.name, "needs an error scale from 0 to 1");
        }
        add(&mut self.prefabs, prefab, |a, b| a.name == b.name).map(PrefabId)
    }

    pub fn add_action(&mut self, action: Action) -> Result<ActionId, SchemaError> {
        action.shape.check()?;
        action.result.check()?;
        let same = |a: &Action, b: &Action| (&a.shape, &a.result) == (&b.shape, &b.result);
        add(&mut self.actions, action, same).map(ActionId)
    }

    pub fn add_event(&mut self, event: Event) -> Result<EventId, SchemaError> {
        event.shape.check()?;
        add(&mut self.events, event, |a, b| a.shape == b.shape).map(EventId)
    }

    /// There are few bits for these, so when all have been used a retired one's is used again.
    pub fn add_input(&mut self, input: Button) -> Result<InputId, SchemaError> {
        check_name(&input.name)?;
        let is_new = self.inputs.iter().all(|known| known.name != input.name);
        if is_new && self.inputs.len() == MAX_OWN_INPUTS {
            match self.inputs.iter_mut().rfind(|known| known.retired) {
                Some(old) => old.name.clone_from(&input.name),
                None => return refuse(&input.name, format!("is over the {MAX_OWN_INPUTS} inputs")),
            }
        }
        add(&mut self.inputs, input, |a, b| a.name == b.name).map(InputId)
    }

    pub fn component(&self, id: ComponentId) -> Result<&Component, Malformed> {
        self.components.get(usize::from(id.0)).ok_or(Malformed::UNDECLARED)
    }

    pub fn prefab(&self, id: PrefabId) -> Result<&Prefab, Malformed> {
        self.prefabs.get(usize::from(id.0)).ok_or(Malformed::UNDECLARED)
    }

    pub fn action(&self, id: ActionId) -> Result<&Action, Malformed> {
        self.actions.get(usize::from(id.0)).ok_or(Malformed::UNDECLARED)
    }

    pub fn event(&self, id: EventId) -> Result<&Event, Malformed> {
        self.events.get(usize::from(id.0)).ok_or(Malformed::UNDECLARED)
    }
}

/// An entry in one of a schema's lists.
pub trait Declaration {
    fn name(&self) -> &str;
    fn is_retired(&self) -> bool;
}

macro_rules! declarations {
    ($($type:ty: $($path:ident).+;)*) => {$(
        impl Declaration for $type {
            fn name(&self) -> &str {
                &self.$($path).+
            }

            fn is_retired(&self) -> bool {
                self.retired
            }
        }
    )*};
}

declarations! {
    Component: shape.name;
    Prefab: name;
    Action: shape.name;
    Event: shape.name;
    Button: name;
}

/// The entries that are not retired, each with its id.
pub fn current<T: Declaration>(list: &[T]) -> impl Iterator<Item = (u16, &T)> {
    (0..).zip(list).filter(|(_, entry)| !entry.is_retired())
}

pub fn find<'a, T: Declaration>(list: &'a [T], name: &str) -> Option<(u16, &'a T)> {
    current(list).find(|(_, entry)| entry.name() == name)
}

fn add<T: Declaration>(
    list: &mut Vec<T>,
    new: T,
    same_bytes: impl Fn(&T, &T) -> bool,
) -> Result<u16, SchemaError> {
    if find(list, new.name()).is_some() {
        return refuse(new.name(), "is declared twice");
    }
    let at = list.iter().position(|old| same_bytes(old, &new));
    match at {
        Some(at) => list[at] = new,
        None if list.len() < MAX_DECLARATIONS => list.push(new),
        None => {
            let problem = format!("is over the {MAX_DECLARATIONS} of its kind since the start");
            return refuse(new.name(), problem);
        }
    }
    Ok(at.unwrap_or(list.len() - 1) as u16)
}

/// The parent and offset in the values of a [`Schema::ATTACHMENT`].
pub fn attachment(values: &[Value]) -> Option<(EntityId, Vec3)> {
    match *values {
        [Value::Entity(Some(parent)), Value::Number(x), Value::Number(y), Value::Number(z)] => {
            Some((parent, Vec3::new(x, y, z)))
        }
        _ => None,
    }
}

/// The quaternion in the values of a [`Schema::TILT`].
pub fn tilt(values: &[Value]) -> Option<[f64; 4]> {
    match *values {
        [Value::Number(x), Value::Number(y), Value::Number(z), Value::Number(w)] => {
            Some([x, y, z, w])
        }
        _ => None,
    }
}
