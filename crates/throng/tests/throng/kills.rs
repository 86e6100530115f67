//! Kills the real server over and over while bots trade, and holds what they were told against the store.
//!
//! `THRONG_KILLS` sets how often, on each store. With it, the age of ordinary state is judged too.

use std::{collections::BTreeMap, ops::ControlFlow, time::Duration};

use serde_json::Value as Json;
use throng_client::{Client, EntityId, Value};
use throng_lab::bots::{self, Plan, Progress, behaviours};
use throng_store::{Store, audit::audit};
use throng_wire::{
    chart::SLOTS,
    saved::{Entry, Holder, Holding, Stack, Table},
};

use crate::{made::Kept, served::TRANSPORTS};

const BOTS: usize = 200;
/// What the server sent before it died has reached its bot by then.
const DRAIN: Duration = Duration::from_millis(300);
/// Ordinary state that says how old it is.
const PULSE: &str = "local world = require('@throng')
    local Pulse = world.component('Pulse', { ms = world.field.int(0, 1e15) }, { saved = true })
    local Clock = world.prefab('Clock', { saved = true, global = true, components = { Pulse } })
    Clock:place()
    Clock:on(world.timer('Tick', { every_s = 0.05 }), function(self) self:get(Pulse).ms = world.time_s() * 1000 // 1 end)";

/// All that a bot knew when the server died.
struct Told {
    avatar: EntityId,
    login: String,
    bag: Json,
    pulse: Option<(EntityId, i64)>,
}

impl Told {
    fn of(client: &Client) -> Told {
        let pulse = client.entities().find_map(|entity| match entity.get("Pulse", "ms")? {
            Value::Int(ms) => Some((entity.id(), *ms)),
            _ => None,
        });
        let (login, bag) =
            (client.login().unwrap().into(), client.view("bag").cloned().unwrap_or_default());
        Told { avatar: client.avatar().unwrap(), login, bag, pulse }
    }
}

#[test]
fn no_confirmed_change_is_lost_and_no_item_is_doubled() {
    let asked: Option<usize> =
        std::env::var("THRONG_KILLS").ok().map(|count| count.parse().unwrap());
    for kept in Kept::on_both("homestead") {
        kept.world.write("scripts/pulse.luau", PULSE);
        let (mut rng, mut told) = (fastrand::Rng::with_seed(1), Vec::<Told>::new());
        let (mut ledger, mut oldest_ms, mut untold) = (Ledger::new(), 0, 0);
        for round in 0..asked.unwrap_or(2) {
            let now =
                play_until_killed(&kept, &told, round, Duration::from_millis(rng.u64(1000..3000)));
            assert!(
                now.iter()
                    .zip(&told)
                    .all(|(now, before)| now.avatar == before.avatar || before.bag.is_null()),
                "an account was lost"
            );
            told = now;

            let mut store = kept.address().open().unwrap();
            // This waits for PostgreSQL to finish what the dead server had sent it.
            store.lock().unwrap();
            assert_eq!(audit(&mut *store).unwrap().problems, [""; 0], "round {round}");
            ledger = read_ledger(&mut *store);
            untold += told.iter().filter(|told| check_bag(&mut *store, &ledger, told)).count();
            let (clock, told_ms) = told.iter().filter_map(|told| told.pulse).max().unwrap();
            let row: Json = store.get(Table::Entities, clock).unwrap().unwrap().read().unwrap();
            oldest_ms = oldest_ms
                .max(told_ms - row["components"]["Pulse"]["fields"]["ms"].as_i64().unwrap());
        }
        let mut kinds = BTreeMap::<_, usize>::new();
        ledger.values().for_each(|entry| *kinds.entry(&*entry.what).or_default() += 1);
        println!(
            "{}: {kinds:?}; {untold} bags were ahead of what was told; state was at most {oldest_ms} ms old",
            kept.address()
        );
        assert!(kinds.contains_key("trade") && (asked.is_none() || oldest_ms <= 1000));
    }
}

fn play_until_killed(kept: &Kept, before: &[Told], round: usize, after: Duration) -> Vec<Told> {
    let server = kept.serve("127.0.0.1:0");
    let mut plan =
        Plan::new(&server.url, BOTS, behaviours::fetch(&server.url, Some("trade")).unwrap());
    (plan.transport, plan.logins) =
        (Some(TRANSPORTS[round % 2]), before.iter().map(|told| told.login.clone()).collect());
    let (mut server, mut killed_at, mut told) = (Some(server), Duration::MAX - DRAIN, Vec::new());
    let report = bots::run(&plan, |progress, fleet| {
        match progress {
            Progress::Playing(time) if time > after && server.take().is_some() => killed_at = time,
            Progress::Playing(time) if time > killed_at + DRAIN => {
                told.extend(fleet.clients().map(Told::of))
            }
            _ => {}
        }
        if told.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!((report.unwrap().first_fault, told.len()), (None, BOTS));
    told
}

type Ledger = BTreeMap<i64, Entry>;

fn read_ledger(store: &mut dyn Store) -> Ledger {
    let mut ledger = Ledger::new();
    let mut visit = |_, record: throng_wire::saved::Record| {
        ledger.insert(record.key.number(), record.read()?);
        let count = record.key.number() / i64::from(SLOTS);
        assert_eq!(count, ledger.len() as i64, "the ledger has a gap");
        Ok(())
    };
    store.scan(&[Table::Ledger], &mut visit).unwrap();
    ledger
}

/// A bot owns what it was told, or that with the later entries of the ledger. Says whether there were any.
fn check_bag(store: &mut dyn Store, ledger: &Ledger, Told { avatar, bag, .. }: &Told) -> bool {
    let Some(entry) = bag["entry"].as_i64() else { return false };
    let stacks: Vec<Stack> = serde_json::from_value(bag["stacks"].clone()).unwrap();
    let saved: Holding = store
        .get(Table::Holdings, *avatar)
        .unwrap()
        .map(|it| it.read().unwrap())
        .unwrap_or_default();
    assert!(
        saved.entry > entry || (saved.entry, &saved.stacks) == (entry, &stacks),
        "{avatar} was told {bag}, and has {saved:?}"
    );

    let (mut surplus, me) = (BTreeMap::<&str, i64>::new(), Holder::from(*avatar));
    let mut add = |item, count: i64| *surplus.entry(item).or_default() += count;
    saved.all().for_each(|stack| add(&stack.item, stack.count.into()));
    stacks.iter().for_each(|stack| add(&stack.item, -i64::from(stack.count)));
    for line in ledger.range(entry + 1..).flat_map(|(_, entry)| &entry.lines) {
        add(
            &line.item,
            i64::from(line.count) * (i64::from(line.from == me) - i64::from(line.to == me)),
        );
    }
    // A view leaves out the parts that are in jobs.
    let has_jobs = bag["jobs"][0].is_object();
    assert!(
        surplus.values().all(|count| *count == 0 || (has_jobs && *count > 0)),
        "{avatar} has {surplus:?} too many"
    );
    saved.entry > entry
}
