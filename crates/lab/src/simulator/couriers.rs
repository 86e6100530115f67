//! Entities that write to each other across borders, to show a message that is lost, doubled or late.
//!
//! Pens number their notes. Vaults are saved and pay each other coins, so at every moment the store
//! must have just as many as there were, in the vaults and on the way.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use throng_server::Epilogue;
use throng_sim::game::{
    ComponentOptions, DeclaredId, Fault, Field, PrefabOptions, Rules, Spawn, Turn,
};
use throng_wire::{EntityId, Vec3, saved::Table};

use super::mischief::ARENA_M;
use crate::Lab;

const PENS: usize = 12;
const VAULTS: usize = 8;
const COINS: i64 = 20;
const FASTEST_M_PER_S: f64 = 25.0;

#[derive(Default)]
struct Log {
    /// By pen: how many notes it has sent, how many of those a lost sim may have had, and the last heard.
    counts: BTreeMap<EntityId, [i64; 3]>,
    /// Whom each writes to.
    readers: BTreeMap<EntityId, EntityId>,
    faults: Vec<String>,
    is_quiet: bool,
}

#[derive(Clone, Default)]
pub struct Couriers(Rc<RefCell<Log>>);

impl Couriers {
    pub fn epilogue(&self) -> Epilogue {
        let couriers = self.clone();
        Rc::new(move |rules| {
            couriers.declare_pens(rules).and_then(|()| couriers.declare_vaults(rules))
        })
    }

    fn declare_pens(&self, rules: &mut Rules) -> Result<(), Fault> {
        let count = || Field::int(0, 1 << 40);
        let pad = rules.component(
            "LabPad",
            [("to", Field::entity()), ("n", count())],
            ComponentOptions::new(),
        )?;
        let pen = rules.prefab("LabPen", PrefabOptions::new().with(pad, []))?;
        let note = rules.message("LabNote", [("pen", Field::text(20)), ("n", count())])?;
        let (write, log) = (rules.timer("LabWrite", Some(0.1))?, self.0.clone());
        rules.on(pen, write, move |turn| {
            let (me, to, n) = (
                turn.own()?.id(),
                turn.own()?.get(pad, "to")?,
                turn.own()?.get::<i64>(pad, "n")? + 1,
            );
            let (Some(to), false) = (to, log.borrow().is_quiet) else {
                return turn.set_velocity(Vec3::ZERO);
            };
            log.borrow_mut().counts.entry(me).or_default()[0] = n;
            log.borrow_mut().readers.insert(me, to);
            turn.set(pad, "n", n)?;
            turn.send(to, note, [("pen", me.to_string().into()), ("n", n.into())])?;
            wander(turn)
        })?;
        let log = self.0.clone();
        rules.on(pen, note, move |turn| {
            let (pen, n) = (
                EntityId(turn.field::<String>("pen")?.parse().unwrap_or(0)),
                turn.field::<i64>("n")?,
            );
            let Log { counts, faults, .. } = &mut *log.borrow_mut();
            let [_, excused, heard] = counts.entry(pen).or_default();
            if n <= *heard || (n > *heard + 1 && n > *excused + 1) {
                faults.push(format!("note {n} of entity {pen} came after its note {heard}"));
            }
            *heard = n;
            Ok(())
        })
    }

    fn declare_vaults(&self, rules: &mut Rules) -> Result<(), Fault> {
        let coins = [("coins", Field::int(0, 1 << 40).starting(COINS))];
        let till = rules.component("LabTill", coins, ComponentOptions::new().saved(true))?;
        let vault = rules.prefab("LabVault", PrefabOptions::new().saved(true).with(till, []))?;
        let spot = |index: usize| {
            Vec3::new(index as f64 - VAULTS as f64 / 2.0, 0.0, index as f64 % 3.0 - 1.0) * 20.0
        };
        let vaults = (0..VAULTS)
            .map(|index| rules.place(vault, Spawn::new().at(rules.centre() + spot(index))));
        let (vaults, coin) =
            (vaults.collect::<Result<Vec<_>, _>>()?, rules.message("LabCoin", [])?);
        let (pay, log) = (rules.timer("LabPay", Some(0.3))?, self.0.clone());
        rules.on(vault, pay, move |turn| {
            let left = turn.own()?.get::<i64>(till, "coins")? - 1;
            if left < 0 || log.borrow().is_quiet {
                return turn.set_velocity(Vec3::ZERO);
            }
            let to = vaults[(turn.random() * VAULTS as f64) as usize];
            turn.set(till, "coins", left)?;
            turn.send(to, coin, [])?;
            wander(turn)
        })?;
        rules.on(vault, coin, move |turn| {
            turn.set(till, "coins", turn.own()?.get::<i64>(till, "coins")? + 1)
        })
    }

    /// Makes pens, each of which writes to the next.
    pub fn furnish(&self, lab: &mut Lab) {
        let (Ok(DeclaredId::Prefab(pen)), Ok(DeclaredId::Component(pad))) =
            (lab.rules().find("LabPen"), lab.rules().find("LabPad"))
        else {
            return;
        };
        let _ = lab.intervene(None, &|turn| {
            (0..PENS)
                .try_fold(None, |last: Option<EntityId>, _| {
                    turn.spawn(pen, Spawn::new().with(pad, [("to", last.into())])).map(Some)
                })
                .map(drop)
        });
    }

    pub fn set_quiet(&self, is_quiet: bool) {
        self.0.borrow_mut().is_quiet = is_quiet;
    }

    /// Whatever has been sent so far may go down with a sim.
    pub fn excuse(&self) {
        self.0.borrow_mut().counts.values_mut().for_each(|[sent, excused, _]| *excused = *sent);
    }

    pub fn take_faults(&self) -> Vec<String> {
        std::mem::take(&mut self.0.borrow_mut().faults)
    }

    pub fn faults_at_rest(&self, lab: &mut Lab) -> Vec<String> {
        let log = self.0.borrow();
        let unheard = log.counts.iter().filter(|(pen, [sent, excused, heard])| {
            let has_lost_reader = *excused > 0 && lab.owner(log.readers[pen]).is_none();
            sent > heard.max(excused) && !has_lost_reader
        });
        let unheard =
            unheard.map(|(pen, [sent, ..])| format!("note {sent} of entity {pen} never came"));
        let unheard: Vec<_> = unheard.collect();
        // One for a vault that a lost sim had waits until that is next wanted, as after any crash.
        let on_the_way =
            count_coins(lab).1.into_iter().filter(|vault| lab.owner(*vault).is_some()).count();
        unheard
            .into_iter()
            .chain((on_the_way > 0).then(|| format!("{on_the_way} saved messages never came")))
            .collect()
    }
}

/// Now and then it sets off across the arena.
fn wander(turn: &mut Turn) -> Result<(), Fault> {
    let aim =
        turn.rules().centre() + Vec3::new(turn.random() - 0.5, 0.0, turn.random() - 0.5) * ARENA_M;
    let (way, speed) =
        (Vec3 { y: 0.0, ..aim - turn.own()?.position() }, turn.random() * FASTEST_M_PER_S);
    if turn.random() < 0.2 { turn.set_velocity(way.unit() * speed) } else { Ok(()) }
}

/// How many more the vaults have than they began with, and whom each coin on the way is for.
fn count_coins(lab: &mut Lab) -> (i64, Vec<EntityId>) {
    let (mut gained, mut on_the_way) = (0, Vec::new());
    let _ = lab.disk.store.scan(&[Table::Entities, Table::Letters], &mut |_, record| {
        if record.body.contains("LabTill") {
            gained +=
                record.read::<serde_json::Value>()?["components"]["LabTill"]["fields"]["coins"]
                    .as_i64()
                    .unwrap_or(0)
                    - COINS;
        }
        on_the_way.extend(record.body.contains("LabCoin").then_some(EntityId(record.group as u64)));
        Ok(())
    });
    (gained, on_the_way)
}

pub fn coin_fault(lab: &mut Lab) -> Option<String> {
    let (gained, on_the_way) = count_coins(lab);
    let on_the_way = on_the_way.len() as i64;
    (gained + on_the_way != 0).then(|| {
        format!("the store has {:+} coins that are paid by saved messages", gained + on_the_way)
    })
}
