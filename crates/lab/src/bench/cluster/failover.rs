//! What players go through when a part of a real cluster fails: two sims and two gateways, each a process.

use std::{error::Error, io, ops::ControlFlow, sync::mpsc, thread, time::Duration};

use serde::Serialize;
use throng_client::Client;
use throng_server::now_ms;
use throng_store::audit::audit;
use throng_wire::saved::{Entry, Table};

use super::rig::{Node, Rig};
use crate::{
    bots::{self, Plan, Progress, behaviours},
    simulator::unsaved_bag,
};

const BEFORE: Duration = Duration::from_secs(4);
/// How long a sim is frozen, and how long NATS or PostgreSQL is gone.
const FROZEN: Duration = Duration::from_secs(5);
const GONE: Duration = Duration::from_secs(2);
const RECOVERY: Duration = Duration::from_secs(5);
/// The last part of a run, in which the world should be back to normal.
const AFTER: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    KillSim,
    KillSteward,
    FreezeSteward,
    KillGateway,
    RestartNats,
    RestartPostgres,
    ReplaceSims,
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub bots: usize,
    /// Just before the failure, the steward's first.
    pub players_by_sim: Vec<u64>,
    pub playing_at_end: usize,
    pub sims_at_end: usize,
    pub disconnects: u64,
    /// The longest that any bot went with no input confirmed, a reconnection included.
    pub longest_stall_ms: f64,
    pub avatars_changed: usize,
    /// Entries in the ledger from the last seconds.
    pub transactions_after: usize,
    /// What the audit finds, and bags that were shown to their bots and not saved.
    pub discrepancies: usize,
}

/// All the bots begin on the first gateway, with the world's own behaviour.
pub fn run(rig: &mut Rig, failure: Failure, count: usize) -> Result<Report, Box<dyn Error>> {
    let [first, second, gateway, spare] =
        ["sim", "sim", "gateway", "gateway"].map(|it| rig.start(Some(it), 0));
    let (mut nodes, spare) = ([first?, second?, gateway?], spare?);
    let plan = Plan::new(&nodes[2].url, count, behaviours::fetch(&nodes[2].url, None)?);
    let (mut avatars, mut avatars_changed, mut shown) = (Vec::new(), 0, Vec::new());

    let (played, inflicted) = thread::scope(|scope| {
        let ((cue, cued), (rig, nodes, spare)) = (mpsc::channel(), (&mut *rig, &mut nodes, &spare));
        let trouble = scope.spawn(move || {
            cued.recv().map_err(|_| io::Error::other("the bots could not join"))?;
            let sims = spare.sims();
            inflict(failure, rig, nodes)?;
            thread::sleep(RECOVERY);
            let healed_ms = now_ms();
            thread::sleep(AFTER);
            Ok::<_, io::Error>((sims, healed_ms))
        });
        let played = bots::run(&plan, |progress, fleet| {
            if matches!(progress, Progress::Playing(time) if time >= BEFORE) && avatars.is_empty() {
                avatars.extend(fleet.clients().map(Client::avatar));
                let _ = cue.send(());
            }
            if !trouble.is_finished() {
                return ControlFlow::Continue(());
            }
            avatars_changed =
                fleet.clients().zip(&avatars).filter(|(now, old)| now.avatar() != **old).count();
            shown.extend(
                fleet.clients().filter_map(|it| Some((it.avatar()?, it.view("bag")?.clone()))),
            );
            ControlFlow::Break(())
        });
        drop(cue);
        (played, trouble.join())
    });
    let (played, (sims, healed_ms)) = (played?, inflicted.map_err(|_| "a thread has panicked")??);

    let (sims_at_end, mut transactions_after) = (spare.sims().len(), 0);
    drop((nodes, spare));
    let mut store = rig.store()?;
    store.scan(&[Table::Ledger], &mut |_, record| {
        transactions_after += usize::from(record.read::<Entry>()?.at_ms >= healed_ms);
        Ok(())
    })?;
    let unsaved =
        shown.iter().filter_map(|(avatar, bag)| unsaved_bag(&mut *store, *avatar, bag)).count();
    Ok(Report {
        bots: count,
        players_by_sim: sims.iter().filter_map(|sim| sim["players"].as_u64()).collect(),
        playing_at_end: played.playing_at_end,
        sims_at_end,
        disconnects: played.disconnects,
        longest_stall_ms: played.longest_stall_ms,
        avatars_changed,
        transactions_after,
        discrepancies: unsaved + audit(&mut *store)?.discrepancies,
    })
}

fn inflict(
    failure: Failure,
    rig: &mut Rig,
    [steward, sim, gateway]: &mut [Node; 3],
) -> io::Result<()> {
    match failure {
        Failure::KillSim => sim.process.kill(),
        Failure::KillSteward => steward.process.kill(),
        Failure::KillGateway => gateway.process.kill(),
        Failure::FreezeSteward => {
            steward.process.signal("STOP")?;
            thread::sleep(FROZEN);
            steward.process.signal("CONT")?;
        }
        Failure::RestartNats => {
            rig.nats.process.kill();
            thread::sleep(GONE);
            rig.nats.resume()?;
        }
        Failure::RestartPostgres => {
            rig.postgres.crash();
            thread::sleep(GONE);
            rig.postgres.resume()?;
        }
        Failure::ReplaceSims => {
            for node in [steward, sim] {
                node.process.signal("TERM")?;
                if !node.process.wait()?.success() {
                    return Err(io::Error::other("a sim did not stop cleanly"));
                }
                *node = rig.start(Some("sim"), node.port())?;
            }
        }
    }
    Ok(())
}
