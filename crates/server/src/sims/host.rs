//! A host: one sim and its game, as a part of a node. It does no I/O, so the lab runs it too.

use std::{collections::BTreeMap, path::Path, rc::Rc, sync::Arc};

use serde::{Deserialize, Serialize};
use throng_cluster::{Post, Standing};
use throng_content::{Code, Problem};
use throng_sim::{
    Sim,
    game::{Fault, Game, Order, Rules, Verdict},
};
use throng_wire::{
    Malformed,
    chart::{Load, NodeId, Peer, SimId},
    packed,
    saved::Opening,
    snapshot::{self, shared},
    snapshot_fields,
    world::ViewerSettings,
};

use crate::Assembly;

/// Declarations that come after a world's own.
pub type Epilogue = Rc<dyn Fn(&mut Rules) -> Result<(), Fault>>;

/// What a node asks of the steward, with a ticket.
#[derive(Serialize, Deserialize)]
pub struct Request(pub u64, #[serde(with = "packed::as_json")] pub Order);

/// What is said to a node as a whole.
#[derive(Serialize, Deserialize)]
pub enum Note {
    /// The chart has changed.
    LookNow,
    Verdict(u64, Verdict),
    /// Those of an inquiry, each with its ticket.
    Question(u64, Vec<u8>),
    Answer(u64, Vec<u8>),
}

/// Why some scripts did not load: for the log, and with no folder's name for players.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub logged: Problem,
    pub shown: Problem,
}

/// What became of another edition of the scripts.
pub enum Change {
    Loaded,
    Refused(Box<Refusal>),
    /// The cluster has taken it up, and this sim cannot.
    LeftBehind(Box<Refusal>),
}

pub struct Host {
    pub sim: Sim,
    pub game: Game,
    pub assembly: Assembly,
    epilogue: Epilogue,
    epoch: i64,
    edition: u32,
    pub vote: Option<(u32, Option<String>)>,
    /// Of its edition, once a newer one has been proposed.
    pub lineage: Option<(u32, Arc<str>)>,
    /// By its own ticket, who gave each order and under which.
    undecided: BTreeMap<u64, (NodeId, u64)>,
    orders_taken: u64,
    is_winding_up: bool,
    pub is_done: bool,
}

snapshot_fields! {
    Host {
        packed: [epoch, edition, vote, lineage, undecided, orders_taken, is_winding_up, is_done],
    }
    apart: [sim, game, assembly, epilogue]
}

impl Host {
    pub fn start(
        assembly: Assembly,
        opening: &Opening,
        epilogue: Option<Epilogue>,
    ) -> Result<Host, Problem> {
        let epilogue = epilogue.unwrap_or_else(|| Rc::new(|_| Ok(())));
        let setup = |rules: &mut Rules| {
            assembly.declare(&assembly.code, rules).and_then(|()| epilogue(rules))
        };
        let started = Game::start(assembly.sim.clone(), opening, &setup)
            .map_err(|it| assembly.explain(&it))?;
        Ok(Host::around(started, assembly, epilogue))
    }

    fn around((sim, game): (Sim, Game), assembly: Assembly, epilogue: Epilogue) -> Host {
        Host {
            sim,
            game,
            // It may have been born draining.
            epoch: 0,
            edition: assembly.sim.chart.edition,
            assembly,
            epilogue,
            vote: None,
            lineage: None,
            undecided: BTreeMap::new(),
            orders_taken: 0,
            is_winding_up: false,
            is_done: false,
        }
    }

    pub fn write_snapshot(&self, out: &mut Vec<u8>) -> Result<(), snapshot::Error> {
        shared::write(out, &self.assembly.code)?;
        self.game.write_snapshot(&self.sim, out)?;
        self.write_fields(out)
    }

    /// Reads the start of a snapshot, which the assembly for the rest of it needs.
    pub fn read_code(bytes: &mut &[u8]) -> Result<Arc<Code>, snapshot::Error> {
        shared::read(bytes)
    }

    pub fn resume(assembly: Assembly, bytes: &mut &[u8]) -> Result<Host, snapshot::Error> {
        let resumed = Game::resume(
            assembly.sim.clone(),
            &|rules| assembly.declare(&assembly.code, rules),
            bytes,
        );
        let resumed = resumed.map_err(|fault| snapshot::Error(fault.to_string()))?;
        let mut host = Host::around(resumed, assembly, Rc::new(|_| Ok(())));
        host.read_fields(bytes).map(|()| host)
    }

    pub fn id(&self) -> SimId {
        self.assembly.sim.berth.id
    }

    /// If they do not load, the old rules stay.
    pub fn reload(&mut self, code: Arc<Code>) -> Result<(), Fault> {
        let viewer =
            ViewerSettings { module: code.module_version(), ..self.sim.world().viewer.clone() };
        let setup = |rules: &mut Rules| {
            self.assembly.declare(&code, rules).and_then(|()| (self.epilogue)(rules))
        };
        self.game.reload(&mut self.sim, &setup, viewer, self.edition)?;
        self.assembly.code = code;
        Ok(())
    }

    pub fn refusal(&self, fault: &Fault, code: &Code) -> Box<Refusal> {
        let [logged, shown] = [&self.assembly.folder, Path::new("")]
            .map(|it| Problem::of_fault(fault, it, &code.scripts));
        Box::new(Refusal { logged, shown })
    }

    /// Takes up the newest chart, tries the scripts that are proposed, and loads those that are agreed.
    pub fn follow(&mut self, standing: &Standing) -> Option<Change> {
        let chart = &standing.chart;
        if std::mem::replace(&mut self.epoch, chart.epoch) != chart.epoch {
            self.game.set_chart(&mut self.sim, chart.clone());
        }
        self.game.hold_still(chart.is_proposed || chart.edition != self.edition);
        if let Some(edition) = standing.edition.as_ref().filter(|it| it.number > self.edition) {
            self.edition = edition.number;
            let outcome = self.with_code(&edition.code, Host::reload);
            return Some(outcome.map_or_else(Change::LeftBehind, |()| Change::Loaded));
        }
        let proposal = standing
            .proposal
            .as_ref()
            .filter(|_| chart.edition == self.edition && self.game.is_still())?;
        if self.vote.as_ref().is_some_and(|(number, _)| *number == proposal.number) {
            return None;
        }
        let outcome = self.with_code(&proposal.code, |host, code| {
            let setup = |rules: &mut Rules| {
                host.assembly.declare(&code, rules).and_then(|()| (host.epilogue)(rules))
            };
            host.game.rehearse(&host.sim, &setup)
        });
        self.vote = Some((proposal.number, outcome.as_ref().err().map(|it| it.shown.to_string())));
        self.lineage = (chart.steward() == Some(self.id()))
            .then(|| (self.edition, self.game.lineage().into()));
        outcome.err().map(Change::Refused)
    }

    fn with_code(
        &mut self,
        text: &str,
        load: impl FnOnce(&mut Host, Arc<Code>) -> Result<(), Fault>,
    ) -> Result<(), Box<Refusal>> {
        let code =
            self.assembly.code_of(text).map_err(|it| Refusal { logged: it.clone(), shown: it })?;
        load(self, code.clone()).map_err(|fault| self.refusal(&fault, &code))
    }

    pub fn handle(&mut self, Post { from, bytes, .. }: Post) -> Result<(), Malformed> {
        match from {
            _ if self.is_winding_up || self.is_done => Ok(()),
            Peer::Gateway(gateway) => self.sim.handle_bus(gateway, &bytes),
            Peer::Sim(_) => self.sim.handle_sim(bytes),
            Peer::Node(node) => {
                let Request(ticket, order) = packed::unpack(&bytes)?;
                self.orders_taken += 1;
                self.undecided.insert(self.orders_taken, (node, ticket));
                self.game.order(self.orders_taken, order);
                Ok(())
            }
        }
    }

    /// Call it whenever a message or a reply of the store's has come.
    pub fn confer(&mut self) -> Result<(), Malformed> {
        if self.is_winding_up || self.is_done { Ok(()) } else { self.game.confer(&mut self.sim) }
    }

    /// Runs a tick, up to the moment at which its commit can go to the store.
    pub fn play(&mut self, now_ms: i64) {
        self.game.set_clock(now_ms);
        self.is_winding_up |= self.game.has_no_heir(&self.sim);
        match self.is_winding_up {
            _ if self.is_done => {}
            true => self.is_done = self.game.wind_up(&mut self.sim),
            false => {
                self.sim.advance();
                self.game.tick(&mut self.sim);
            }
        }
    }

    /// The same, for the tick that is due on a cluster at some count. It skips those that it is too late for.
    pub fn play_in_step(&mut self, due: u64) {
        if due > self.game.ticks() + u64::from(self.sim.world().tick_rate) / 2 {
            self.game.skip_to(&mut self.sim, due);
        }
        let age = self.assembly.age_of(self.game.ticks() + 1);
        self.play(self.assembly.sim.chart.origin_us / 1000 + age.as_millis() as i64);
    }

    /// Ends the tick.
    pub fn publish(&mut self) {
        if !self.is_winding_up && !self.is_done {
            self.sim.publish();
            self.game.send_off(&mut self.sim);
            self.is_done = self.game.is_done(&self.sim);
        }
    }

    pub fn poll(&mut self) -> Option<Post> {
        let from = Peer::Sim(self.id());
        // Other sims come first, so that a parcel is there by the time that a gateway hears of it.
        if let Some((sim, bytes)) = self.sim.poll_sims() {
            return Some(Post { from, to: Peer::Sim(sim), bytes });
        } else if let Some((gateway, bytes)) = self.sim.poll_bus() {
            return Some(Post { from, to: Peer::Gateway(gateway), bytes });
        }
        let (own, verdict) = (!self.undecided.is_empty()).then(|| self.game.poll_verdict())??;
        let (node, ticket) = self.undecided.remove(&own)?;
        Some(Post {
            from,
            to: Peer::Node(node),
            bytes: packed::pack(&Note::Verdict(ticket, verdict)),
        })
    }

    pub fn load(&self, busy: f32) -> Load {
        Load {
            busy,
            vote: self.vote.clone(),
            is_done: self.is_done,
            ..self.game.workload(&self.sim)
        }
    }
}
