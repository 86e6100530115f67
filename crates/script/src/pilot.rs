//! A player as bots and tests see one: a client's view of the world, and its controls.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc, sync::Arc, time::Duration};

use mlua::{Lua, Table, UserData, UserDataFields, UserDataMethods, Value as LuaValue};
use throng_ai::{cover::cover, paths::Walker};
use throng_client::{
    ActError, Controls, Entity,
    internal::{Picture, Session},
};
use throng_sim::game::{Fault, LandObject, Layout};
use throng_space::{Ray, Vec3};
use throng_wire::{
    EntityId, Value,
    schema::{self, Schema},
};

use crate::{
    Converter, Options, entity_handle, json, options::Argument, raise, wayfinding::Wayfinder,
    world::land::object_tables,
};

const MAX_OBJECTS_M: f64 = 256.0;
const MAX_COVER_M: f64 = 24.0;

type V = LuaValue;
/// Lends the session, with the time by its clock.
type Access = dyn Fn(&mut dyn FnMut(&mut Session, Duration));

pub struct Pilot {
    pub number: usize,
    /// Unset until it first steers.
    controls: Option<Controls>,
    convert: Converter,
    access: Rc<Access>,
    pub(crate) wayfinder: RefCell<Wayfinder>,
    /// As they were last read. A bot reads one far more often than it changes.
    views: RefCell<BTreeMap<String, (Arc<serde_json::Value>, V)>>,
}

impl Pilot {
    pub fn new(
        number: usize,
        convert: Converter,
        access: impl Fn(&mut dyn FnMut(&mut Session, Duration)) + 'static,
    ) -> Pilot {
        Pilot {
            number,
            controls: None,
            convert,
            access: Rc::new(access),
            wayfinder: RefCell::default(),
            views: RefCell::default(),
        }
    }

    /// The controls that it has, or those that keep the avatar as it is.
    pub fn controls(&mut self, session: &Session, now: Duration) -> &mut Controls {
        let yaw = || Some(session.pose(now, session.avatar()?)?.yaw);
        self.controls.get_or_insert_with(|| Controls::facing(yaw().unwrap_or(0.0)))
    }

    /// The values for an action, from a table that may leave some out.
    pub fn fields_for(
        session: &Session,
        action: &str,
        given: &V,
    ) -> Result<Vec<(String, Value)>, Fault> {
        let actions = session.world().map_or(&[][..], |world| &world.schema.actions);
        let Some((_, found)) = schema::find(actions, action) else {
            let known = schema::current(actions).map(|(_, it)| it.shape.name.as_str());
            return Err(Fault::unknown(
                format!("the world has no action `{action}`"),
                action,
                known,
            ));
        };
        let values = Converter::read_all(&Layout::of(found.shape.clone()), given)?;
        Ok(found.shape.fields.iter().map(|field| field.name.clone()).zip(values).collect())
    }

    fn with<R>(
        &self,
        mut act: impl FnMut(&mut Session, Duration) -> mlua::Result<R>,
    ) -> mlua::Result<R> {
        let mut outcome = None;
        (self.access)(&mut |session, now| outcome = Some(act(session, now)));
        outcome.unwrap_or_else(|| Err(raise(Fault::new("this player cannot be used here"))))
    }

    /// `look` is also given the avatar's position.
    fn looking<R>(
        &self,
        mut look: impl FnMut(&Session, &Picture, Vec3) -> mlua::Result<R>,
    ) -> mlua::Result<R> {
        self.with(|session, now| {
            let picture = session.picture(now);
            let own = picture.as_ref().and_then(|picture| picture.pose(session.avatar()?));
            let (picture, own) = picture
                .zip(own)
                .ok_or_else(|| raise(Fault::new("this player is not in the world")))?;
            look(session, &picture, own.position)
        })
    }

    fn seen(
        &self,
        lua: &Lua,
        picture: &Picture,
        from: Vec3,
        entity: &Entity,
    ) -> mlua::Result<Option<Table>> {
        let Some(pose) = picture.pose(entity.id()) else { return Ok(None) };
        let fields = [
            ("id", entity.id().into()),
            ("prefab", entity.prefab().into()),
            ("position", pose.position.into()),
            ("velocity", picture.velocity(entity).into()),
            ("yaw", pose.yaw.into()),
            ("distance_m", (pose.position - from).length().into()),
            ("team", team_of(entity).map_or(Value::Entity(None), Value::from)),
            ("tangible", Value::Bool(is_tangible(entity))),
        ];
        self.convert.table(lua, fields.into_iter(), false).map(Some)
    }

    fn nearby(&self, lua: &Lua, radius_m: &V, filter: &V) -> mlua::Result<Vec<Table>> {
        let radius_m = f64::read(radius_m, "radius_m").map_err(raise)?;
        type Only = (Option<String>, Option<String>, Option<bool>, Option<u16>);
        let read = |it: &mut Options| {
            Ok((it.get("prefab")?, it.get("not_team")?, it.get("tangible")?, it.get("limit")?))
        };
        let (prefab, not_team, tangible, limit): Only =
            Options::read(filter, "a filter", read).map_err(raise)?;
        self.looking(|session, picture, from| {
            let is_wanted = |entity: &&Entity| {
                Some(entity.id()) != session.avatar()
                    && prefab.as_deref().is_none_or(|prefab| entity.prefab() == prefab)
                    && not_team.as_deref().is_none_or(|team| team_of(entity) != Some(team))
                    && tangible.is_none_or(|tangible| is_tangible(entity) == tangible)
            };
            let measured = |entity| {
                Some(((picture.pose(Entity::id(entity))?.position - from).length(), entity))
            };
            let all = session.entities().filter(is_wanted).filter_map(measured);
            let mut found: Vec<_> = all.filter(|(distance_m, _)| *distance_m <= radius_m).collect();
            found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            let found = found.into_iter().take(limit.map_or(usize::MAX, usize::from));
            found
                .filter_map(|(_, entity)| self.seen(lua, picture, from, entity).transpose())
                .collect()
        })
    }

    fn steer(&mut self, session: &mut Session, now: Duration, given: &V) -> Result<(), Fault> {
        let controls = self.controls(session, now);
        Options::read(given, "the controls", |it| {
            for (key, axis) in [
                ("forward", &mut controls.forward),
                ("right", &mut controls.right),
                ("yaw", &mut controls.yaw),
                ("pitch", &mut controls.pitch),
            ] {
                *axis =
                    it.get::<Option<f64>>(key)?.filter(|value| value.is_finite()).unwrap_or(*axis);
            }
            for (key, button) in [
                ("sprint", &mut controls.sprint),
                ("jump", &mut controls.jump),
                ("crouch", &mut controls.crouch),
                ("dash", &mut controls.dash),
            ] {
                *button = it.get::<Option<_>>(key)?.unwrap_or(*button);
            }
            for (name, down) in it
                .get::<Option<Table>>("inputs")?
                .iter()
                .flat_map(|it| it.pairs::<String, bool>().flatten())
            {
                if !session.set_input(&name, down) {
                    return Err(Fault::new(format!("the world has no input `{name}`")));
                }
            }
            Ok(())
        })?;
        session.set_controls(*controls);
        Ok(())
    }

    fn act(
        &mut self,
        session: &mut Session,
        now: Duration,
        (action, fields, at): &(V, V, V),
    ) -> Result<bool, Fault> {
        let action = String::read(action, "action")?;
        let fields = Pilot::fields_for(session, &action, fields)?;
        if let Some(at) = Argument::read(at, "aim_at")? {
            aim_at(session, now, self.controls(session, now), at);
        }
        let fields: Vec<_> =
            fields.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
        match session.act(now, &action, &fields) {
            Err(ActError::Invalid(cause)) => Err(Fault::new(cause)),
            outcome => Ok(outcome.is_ok()),
        }
    }
}

/// Turns the controls to look at a point.
pub fn aim_at(session: &mut Session, now: Duration, controls: &mut Controls, at: Vec3) {
    // Turning moves the eye of an avatar that is under way, so it looks again from there.
    for _look in 0..2 {
        let Some(way) = session.picture(now).and_then(|picture| Some(at - picture.eye()?)) else {
            return;
        };
        (controls.yaw, controls.pitch) = (way.x.atan2(way.z), way.y.atan2(way.level_length()));
        session.set_controls(*controls);
    }
}

fn team_of(entity: &Entity) -> Option<&str> {
    if let [Value::Text(name)] = entity.values(Schema::TEAM)? { Some(name) } else { None }
}

fn is_tangible(entity: &Entity) -> bool {
    entity.values(Schema::INTANGIBLE).is_none()
}

impl UserData for Pilot {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("number", |_, pilot| Ok(pilot.number));
        fields
            .add_field_method_get("time_s", |_, pilot| pilot.with(|_, now| Ok(now.as_secs_f64())));
        fields.add_field_method_get("avatar", |_, pilot| {
            pilot.with(|session, _| Ok(entity_handle(session.avatar())))
        });
        fields.add_field_method_get("position", |_, pilot| {
            pilot.looking(|_, _, at| pilot.convert.vector(at))
        });
        fields.add_field_method_get("eye", |_, pilot| {
            pilot.looking(|_, picture, at| pilot.convert.vector(picture.eye().unwrap_or(at)))
        });
        fields.add_field_method_get("team", |_, pilot| {
            pilot.with(|session, _| {
                Ok(session.avatar().and_then(|id| team_of(session.entity(id)?)).map(String::from))
            })
        });
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("see", |lua, pilot, entity: V| {
            let id = EntityId::read(&entity, "entity").map_err(raise)?;
            pilot.looking(|session, picture, at| {
                session.entity(id).map_or(Ok(None), |it| pilot.seen(lua, picture, at, it))
            })
        });
        methods.add_method("nearby", |lua, pilot, (radius_m, filter): (V, V)| {
            pilot.nearby(lua, &radius_m, &filter)
        });
        methods.add_method("objects", |lua, pilot, (radius_m, kind): (V, Option<String>)| {
            let radius_m =
                f64::read(&radius_m, "radius_m").map_err(raise)?.clamp(0.0, MAX_OBJECTS_M);
            pilot.looking(|session, _, at| {
                let tiles = session.terrain().and_then(|terrain| terrain.tiles());
                let found = tiles
                    .map(|tiles| LandObject::near(tiles, at, radius_m, kind.as_deref()))
                    .transpose();
                object_tables(lua, &pilot.convert, found.map_err(raise)?.unwrap_or_default())
            })
        });
        methods.add_method("get", |lua, pilot, (entity, component): (V, String)| {
            let id = EntityId::read(&entity, "entity").map_err(raise)?;
            pilot.with(|session, _| {
                let known = session.world().map_or(&[][..], |world| &world.schema.components);
                if schema::find(known, &component).is_none() {
                    let names = schema::current(known).map(|(_, it)| it.shape.name.as_str());
                    return Err(raise(Fault::unknown(
                        format!("the world has no component `{component}`"),
                        &component,
                        names,
                    )));
                }
                let fields = session.entity(id).and_then(|entity| entity.fields(&component));
                fields.map(|fields| pilot.convert.table(lua, fields.iter(), false)).transpose()
            })
        });
        methods.add_method("view", |lua, pilot, name: String| {
            pilot.with(|session, _| {
                let Some(view) = session.shared_view(&name) else { return Ok(V::Nil) };
                let mut known = pilot.views.borrow_mut();
                if !known.get(&name).is_some_and(|(its, _)| Arc::ptr_eq(its, view)) {
                    known.insert(
                        name.clone(),
                        (view.clone(), json::frozen(json::to_lua(lua, view)?)?),
                    );
                }
                Ok(known[&name].1.clone())
            })
        });
        methods.add_method("catalogue", |lua, pilot, ()| {
            pilot.with(|session, _| {
                json::to_lua(lua, &serde_json::json!(session.world().map(|it| &it.catalogue)))
            })
        });
        methods.add_method("entity", |_, _, id: String| {
            let known = id.parse().ok().filter(|id| (1..1 << 63).contains(id));
            let wrong = || raise(Fault::new(format!("{id:?} is not an id")));
            known.map(|id| entity_handle(Some(EntityId(id)))).ok_or_else(wrong)
        });
        methods.add_method("blocked", |_, pilot, (from, to): (V, V)| {
            let ray = Ray::between(
                Vec3::read(&from, "from").map_err(raise)?,
                Vec3::read(&to, "to").map_err(raise)?,
            );
            pilot.with(|session, _| {
                Ok(session
                    .scene()
                    .and_then(|it| it.strike(&ray, |_| false))
                    .map(|it| it.distance_m))
            })
        });
        methods.add_method("way", |_, pilot, to: V| {
            let (to, now) = (Vec3::read(&to, "to").map_err(raise)?, pilot.with(|_, now| Ok(now))?);
            pilot.looking(|session, _, at| {
                let (next, state) =
                    pilot.wayfinder.borrow_mut().way((pilot.number as u64, now), session, at, to);
                Ok((next.map(|it| pilot.convert.vector(it)).transpose()?, state))
            })
        });
        methods.add_method("cover", |_, pilot, (eye, radius_m): (V, V)| {
            let eye = Vec3::read(&eye, "eye").map_err(raise)?;
            let radius_m = f64::read(&radius_m, "radius_m").map_err(raise)?.clamp(0.0, MAX_COVER_M);
            pilot.looking(|session, _, at| {
                let spot = session.scene().zip(session.world()).and_then(|(scene, world)| {
                    cover(
                        scene,
                        &Walker::of_motor(&world.motor),
                        world.motor.height_m(true),
                        (at, radius_m),
                        eye,
                    )
                    .0
                });
                spot.map(|it| pilot.convert.vector(it)).transpose()
            })
        });
        methods.add_method_mut("steer", |_, pilot, controls: V| {
            let mut outcome = Ok(());
            pilot.access.clone()(&mut |session, now| {
                outcome = pilot.steer(session, now, &controls)
            });
            outcome.map_err(raise)
        });
        methods.add_method_mut("act", |_, pilot, arguments: (V, V, V)| {
            let mut outcome = Ok(false);
            pilot.access.clone()(&mut |session, now| outcome = pilot.act(session, now, &arguments));
            outcome.map_err(raise)
        });
    }
}
