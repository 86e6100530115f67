//! What must hold on every tick, and what must hold once the world is at rest.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use throng_client::{Event as ClientEvent, Status, Value, internal::Session};
use throng_sim::game::Notice;
use throng_space::{Body, Vec3};
use throng_wire::{
    ComponentId, ConnectionId, EntityId,
    frame::{Identity, Relation, Visibility},
    packet::{MAX_PACKET_BYTES, PacketReader, Record},
    schema::{Audience, Schema},
};

use super::{
    couriers, economy,
    mischief::{Mischief, WITNESS},
    ownership,
};
use crate::{Lab, Player, lab::Sent};

/// After the bus has lost a tick, a gateway's mirror is stale for this long.
const RECOVERY_TICKS: u32 = 3;
const AUDIT_TICKS: u32 = 20;
/// How near a mirror at rest is to the truth.
const EXACT_M: f64 = 0.02;

/// On a cluster, a gateway may be this far behind a sim that is in trouble.
const STALEST: Duration = Duration::from_secs(20);

type Truth = BTreeMap<EntityId, (Identity, Body)>;

/// What has been sent on one connection.
#[derive(Default)]
struct Tap {
    slots: BTreeMap<u16, EntityId>,
    /// How far it is ahead of its budget.
    excess_bytes: f64,
}

#[derive(Default)]
pub struct Inspector {
    pub problems: Vec<String>,
    taps: BTreeMap<(usize, ConnectionId), Tap>,
    ticks: u32,
    stale_ticks: u32,
    /// On a cluster: what each entity has lately been, with when it last was.
    lately: BTreeMap<EntityId, Vec<(Identity, Duration)>>,
    /// By avatar: how many of its messages the sim has had.
    sim_heard: BTreeMap<EntityId, i64>,
    /// By player: its avatar, and how many messages it has had.
    client_heard: BTreeMap<usize, (EntityId, i64)>,
}

impl Inspector {
    pub fn report(&mut self, lab: &Lab, problem: String) {
        self.problems.push(format!("at {:.2} s: {problem}", lab.now().as_secs_f64()));
    }

    /// Connections and sessions begin afresh.
    pub fn after_crash(self) -> Inspector {
        Inspector { problems: self.problems, ..Inspector::default() }
    }

    pub fn check_tick(&mut self, lab: &mut Lab, mischief: &Mischief) {
        self.stale_ticks =
            if lab.bus_is_lossy { RECOVERY_TICKS } else { self.stale_ticks.saturating_sub(1) };
        let (truth, is_lone) = (truth(lab), lab.nodes.is_empty());
        let mut published = truth.clone();
        published.extend(
            lab.hosts.iter().flat_map(|host| host.sim.buried_entities()).map(|it| (it.0.id, *it)),
        );
        if !is_lone {
            self.remember(lab);
        }
        let mut faults: Vec<_> = lab
            .sent
            .iter()
            .filter_map(|sent| self.check_packet(lab, &published, sent).err())
            .chain(ownership::writer_fault(lab).filter(|_| !is_lone))
            .collect();
        faults.extend(lab.notices.drain(..).filter_map(|notice| match notice {
            Notice::Failed(fault) => Some(format!("a script failed: {fault}")),
            _ => None,
        }));
        faults.extend(self.check_budgets(lab));
        faults.extend(self.check_messages(lab, mischief));
        faults.extend(economy::told_faults(lab));
        self.ticks += 1;
        if self.ticks.is_multiple_of(AUDIT_TICKS) {
            faults.extend(couriers::coin_fault(lab));
            faults.extend(economy::ledger_faults(lab));
        }
        if is_lone && self.stale_ticks == 0 && lab.assembly.gateway.budget_bytes_per_s.is_none() {
            faults.extend(bound_faults(lab, &truth, &lab.players[WITNESS]));
        }
        for fault in faults {
            self.report(lab, fault);
        }
    }

    /// Every sim's word counts here, as a gateway may believe one until it hears that it has fallen.
    fn remember(&mut self, lab: &Lab) {
        let all = lab.hosts.iter().flat_map(|host| {
            host.sim
                .published_entities()
                .chain(host.sim.ghosts())
                .chain(host.sim.buried_entities().iter().copied())
        });
        for (identity, _) in all {
            let known = self.lately.entry(identity.id).or_default();
            known.retain(|(old, at)| *old != identity && lab.now() < *at + STALEST);
            known.push((identity, lab.now()));
        }
    }

    /// The closest that a player has lately been to an entity, of the ways in which it may see that.
    fn closest_relation(&self, avatar: EntityId, id: EntityId) -> Option<Relation> {
        let lately = |id| self.lately.get(&id).into_iter().flatten().map(|(identity, _)| identity);
        let teams = || lately(avatar).map(|own| own.team).chain([0]);
        let relations = lately(id).flat_map(|it| teams().map(|team| it.relation_to(avatar, team)));
        relations.max().filter(|relation| lately(id).any(|it| it.is_visible(*relation, || true)))
    }

    /// Nothing leaks: no record is of an entity out of sight, or of a component not for its reader.
    fn check_packet(&mut self, lab: &Lab, truth: &Truth, sent: &Sent) -> Result<(), String> {
        let (world, player) = (&lab.assembly.sim.world, sent.player);
        let unreadable = |error| format!("player {player} was sent {error}");
        if sent.bytes.len() > MAX_PACKET_BYTES {
            return Err(format!("player {player} was sent a packet of {} bytes", sent.bytes.len()));
        }
        self.taps.entry(sent.connection).or_default().excess_bytes += sent.bytes.len() as f64;
        let mut packet = PacketReader::new(&sent.bytes, world.tick_rate).map_err(unreadable)?;
        let [x, z] = packet.header.anchor_m.map(f64::from);
        while let Some((slot, record)) = packet.next_record().map_err(unreadable)? {
            let tap = self.taps.entry(sent.connection).or_default();
            let components = match record {
                Record::Exit => continue,
                Record::Move(_) | Record::Event(..) => Vec::new(),
                Record::Component(component, _) => vec![component],
                Record::Enter { id, components, .. } => {
                    tap.slots.insert(slot, id);
                    components.into_iter().map(|(component, _)| component).collect()
                }
            };
            let id = *tap
                .slots
                .get(&slot)
                .ok_or_else(|| format!("player {player} was sent news of an empty slot"))?;
            // A packet can overtake the welcome that tells a client its avatar.
            let session = &lab.players[player].session;
            let (Some(avatar), 0) = (
                session.avatar().filter(|_| *session.status() == Status::Playing),
                self.stale_ticks,
            ) else {
                continue;
            };
            let (lately, is_lone) = (self.closest_relation(avatar, id), lab.nodes.is_empty());
            let now = truth.get(&id).map(|(it, _)| relation(truth, avatar, it));
            let relation = if is_lone { now } else { lately }.unwrap_or(Relation::Stranger);
            if let Some(private) =
                components.iter().find(|component| !may_see(lab, **component, relation))
            {
                return Err(format!(
                    "player {player} was sent private component {} of entity {id}",
                    private.0
                ));
            }
            let in_sight = truth.get(&id).filter(|_| is_lone).is_some_and(|(identity, body)| {
                let distance_m = (body.position.x - x).hypot(body.position.z - z);
                distance_m <= farthest_m(lab, avatar, identity) + 1.5
                    && identity.is_visible(relation, || true)
            });
            if !(if is_lone { in_sight } else { lately.is_some() }) {
                return Err(format!(
                    "player {player} was sent news of entity {id}, which it may not see"
                ));
            }
        }
        Ok(())
    }

    fn check_budgets(&mut self, lab: &Lab) -> Option<String> {
        let per_tick = f64::from(lab.assembly.gateway.budget_bytes_per_s?)
            / f64::from(lab.assembly.sim.world.tick_rate);
        self.taps
            .values_mut()
            .for_each(|tap| tap.excess_bytes = (tap.excess_bytes - per_tick).max(0.0));
        let worst = self.taps.values().map(|tap| tap.excess_bytes).fold(0.0, f64::max);
        // After a hold-up on the bus, several ticks come at once.
        (worst > 3.0 * per_tick + 2.0 * MAX_PACKET_BYTES as f64 && lab.nodes.is_empty())
            .then(|| format!("a client is {worst} bytes over its budget"))
    }

    /// Messages arrive once and in order, and a player keeps its one avatar.
    fn check_messages(&mut self, lab: &mut Lab, mischief: &Mischief) -> Vec<String> {
        let mut faults = Vec::new();
        let excused =
            |avatar: EntityId| mischief.counts.get(&avatar).map_or([0; 2], |counts| counts.excused);
        let mut count =
            |heard: &mut i64, value: Option<&Value>, excused: i64, reader: String| match value {
                Some(Value::Int(n)) if (*heard..=excused.max(*heard)).contains(n) => *heard = n + 1,
                _ => faults
                    .push(format!("{reader} got message {value:?} in place of number {heard}")),
            };
        for (avatar, n) in lab.counted.take() {
            count(
                self.sim_heard.entry(avatar).or_default(),
                Some(&Value::Int(n)),
                excused(avatar)[1],
                format!("the sim of entity {avatar}"),
            );
        }
        let Some(host) = lab.hosts.first() else { return faults };
        let counted = &host.sim.world().schema.events[lab.props.counted.index()].shape.name;
        let mut changed_avatar = None;
        for (index, player) in lab.players.iter_mut().enumerate() {
            let Some(avatar) = player.session.avatar() else { continue };
            let (first_avatar, heard) = self.client_heard.entry(index).or_insert((avatar, 0));
            // A guest whose account was not saved yet goes down with its sim.
            if *first_avatar != avatar
                && mischief.counts.get(first_avatar).is_some_and(|it| it.is_doubtful)
            {
                (*first_avatar, *heard) = (avatar, 0);
            }
            changed_avatar = changed_avatar.or((*first_avatar != avatar).then_some(index));
            for event in player.events.drain(..) {
                if let ClientEvent::Emitted { name, fields, .. } = event
                    && name == *counted
                {
                    count(
                        heard,
                        fields.get("n"),
                        excused(avatar)[0],
                        format!("the player of entity {avatar}"),
                    );
                }
            }
        }
        faults.extend(
            changed_avatar.map(|index| format!("player {index} came back to another avatar")),
        );
        faults
    }

    pub fn faults_at_rest(&self, lab: &mut Lab, mischief: &Mischief) -> Vec<String> {
        let mut faults = economy::unsaved_faults(lab);
        for (index, player) in lab.players.iter().enumerate() {
            if matches!(
                player.session.status(),
                Status::Closed(closed) if closed.reason == throng_client::CloseReason::Left
            ) {
                continue;
            }
            faults.extend(mirror_faults(lab, index));
            let Some((avatar, heard)) = self.client_heard.get(&index) else { continue };
            let (sent, sim_heard) = (
                mischief.counts.get(avatar).copied().unwrap_or_default(),
                self.sim_heard.get(avatar),
            );
            let heard = [
                (*heard).max(sent.excused[0]),
                sim_heard.copied().unwrap_or(0).max(sent.excused[1]),
            ];
            if [sent.to_client, sent.to_sim] != heard {
                let sent = [sent.to_client, sent.to_sim];
                faults.push(format!(
                    "of the {sent:?} messages to and from entity {avatar}, {heard:?} arrived"
                ));
            }
        }
        faults
    }
}

/// How a player's mirror differs from a world at rest: it must equal the sim's state for all that
/// the player may see, and hold nothing else.
pub fn mirror_faults(lab: &Lab, index: usize) -> Vec<String> {
    let session = &lab.players[index].session;
    let instance =
        lab.published().find(|(_, it, _)| Some(it.id) == session.avatar()).map(|it| it.0);
    let truth: Truth = lab
        .published()
        .filter(|it| Some(it.0) == instance)
        .map(|(_, it, body)| (it.id, (it, body)))
        .collect();
    let own = session
        .avatar()
        .and_then(|avatar| truth.get(&avatar))
        .filter(|_| *session.status() == Status::Playing);
    let Some((Identity { id: avatar, phase, .. }, eye)) = own else {
        return vec![format!("player {index} is not in the world: {:?}", session.status())];
    };
    let mut faults = Vec::new();
    if session.predicted_body().map(Body::to_state) != Some(eye.to_state()) {
        faults.push("predicts its avatar wrongly".into());
    }
    if !session.is_ready() || !has_ground(lab, session, *avatar, eye) {
        faults.push("lacks the ground that its avatar has".into());
    }
    let held: BTreeSet<_> = session.entities().map(|entity| entity.id()).collect();
    faults.extend(
        held.iter()
            .filter(|id| !truth.contains_key(id))
            .map(|id| format!("holds entity {id}, which is gone")),
    );
    for (id, (identity, body)) in &truth {
        let distance_m = (body.position - eye.position).level_length();
        let relation = relation(&truth, *avatar, identity);
        let is_still = id != avatar && body.velocity == Vec3::ZERO && !is_global(lab, identity);
        let is_there = phase.shows(identity.phase.zone());
        let fault = match (session.entity(*id), session.reckoned_pose(*id)) {
            (Some(_), _) if distance_m > farthest_m(lab, *avatar, identity) => {
                "holds, out of range,"
            }
            (Some(_), _) if !is_there || !identity.is_visible(relation, || true) => {
                "holds, though it is hidden,"
            }
            (Some(_), Some(pose))
                if is_still && (pose.position - body.position).length() > EXACT_M =>
            {
                "misplaces"
            }
            (Some(entity), _) if let Some(wrong) = wrong_component(lab, entity, relation) => {
                &format!("has {wrong} for")
            }
            (None, _)
                if is_there
                    && distance_m <= range_m(lab, *avatar, identity)
                    && must_see(lab, (relation, eye), (identity, body)) =>
            {
                "lacks"
            }
            _ => continue,
        };
        faults.push(format!("{fault} entity {id}, {distance_m:.1} m away"));
    }
    faults.into_iter().map(|fault| format!("player {index} {fault}")).collect()
}

fn bound_faults(lab: &Lab, truth: &Truth, Player { session, .. }: &Player) -> Option<String> {
    let (own, eye) = truth
        .get(&session.avatar()?)
        .filter(|_| session.newest_tick() == Some(lab.hosts[0].sim.tick()))?;
    truth.values().filter(|(it, _)| it.id != own.id && !is_global(lab, it)).find_map(
        |(identity, body)| {
            let error_m = (session.reckoned_pose(identity.id)?.position - body.position).length();
            let distance_m = (body.position - eye.position).length();
            let scale = f64::from(lab.world().schema.prefab(identity.prefab).ok()?.error_scale);
            let allowed_m = (lab.assembly.sim.bound.at(distance_m) * scale).max(EXACT_M);
            (error_m > allowed_m && has_ground(lab, session, identity.id, body)).then(|| {
                format!(
                    "entity {} is shown {error_m:.3} m off from {distance_m:.1} m away",
                    identity.id
                )
            })
        },
    )
}

/// Whether a client has the ground under an entity as that entity's sim has it. A tile or an edit may be on its way.
fn has_ground(
    lab: &Lab,
    session: &Session,
    id: EntityId,
    Body { position: at, .. }: &Body,
) -> bool {
    let (own, true_one) =
        (session.terrain(), lab.hosts[lab.owner(id).unwrap_or(0)].sim.scene().terrain());
    true_one.tiles().is_none()
        || own.is_some_and(|own| own.height_m(at.x, at.z) == true_one.height_m(at.x, at.z))
}

fn truth(lab: &Lab) -> Truth {
    lab.published().map(|(_, identity, body)| (identity.id, (identity, body))).collect()
}

fn relation(truth: &Truth, avatar: EntityId, entity: &Identity) -> Relation {
    entity.relation_to(avatar, truth.get(&avatar).map_or(0, |(own, _)| own.team))
}

fn wrong_component(
    lab: &Lab,
    entity: &throng_client::Entity,
    relation: Relation,
) -> Option<String> {
    (0..).map(ComponentId).zip(&lab.world().schema.components).find_map(|(id, known)| {
        let wanted =
            lab.get(entity.id(), id).filter(|_| may_see(lab, id, relation) && !known.retired);
        let rounded =
            wanted.and_then(|values| known.shape.decode(&known.shape.encode(values).ok()?).ok());
        let held = entity.values(id);
        // A body that never settles changes its tilt on every tick, as it does its position.
        let is_rolling = id == Schema::TILT && lab.body(entity.id())?.velocity != Vec3::ZERO;
        (held != rounded.as_deref() && !is_rolling)
            .then(|| format!("`{}` {held:?}, not {rounded:?},", known.shape.name))
    })
}

fn may_see(lab: &Lab, component: ComponentId, relation: Relation) -> bool {
    let Some(host) = lab.hosts.first() else { return true };
    match host.sim.world().schema.component(component).map(|component| component.audience) {
        Ok(Audience::Everyone) => true,
        Ok(Audience::Team) => relation >= Relation::Teammate,
        Ok(Audience::Owner) => relation >= Relation::Owner,
        _ => false,
    }
}

/// Of what needs a line of sight, only that whose top and middle are both in plain view.
fn must_see(
    lab: &Lab,
    (relation, own): (Relation, &Body),
    (identity, body): (&Identity, &Body),
) -> bool {
    let (world, scene) = (lab.world(), lab.hosts[lab.owner(identity.id).unwrap_or(0)].sim.scene());
    let eye = own.position.raised(world.motor.eye_m(false));
    let collider = world.schema.prefabs[identity.prefab.index()].collider;
    let height_m = collider.map_or(world.motor.height_m, |collider| collider.size.y);
    let is_clear =
        || [0.5, 1.0].iter().all(|part| scene.is_clear(eye, body.position.raised(part * height_m)));
    identity.is_visible(relation, || {
        identity.visibility == Visibility::InSight && !is_global(lab, identity) && is_clear()
    })
}

fn is_global(lab: &Lab, identity: &Identity) -> bool {
    identity.prefab == lab.props.star || lab.get(identity.id, Schema::BEACON).is_some()
}

/// Within this an entity must be seen.
fn range_m(lab: &Lab, avatar: EntityId, identity: &Identity) -> f64 {
    let prefab_m = lab.world().schema.prefab(identity.prefab).map_or(0.0, |prefab| prefab.range_m);
    if is_global(lab, identity) {
        f64::INFINITY
    } else {
        f64::from(prefab_m)
            .min(lab.hosts[lab.owner(avatar).unwrap_or(0)].sim.view_range_m(avatar).into())
    }
}

/// Beyond this it must not be.
fn farthest_m(lab: &Lab, avatar: EntityId, identity: &Identity) -> f64 {
    range_m(lab, avatar, identity) * 1.03 + 2.2 + lab.assembly.sim.bound.at(0.0)
}
