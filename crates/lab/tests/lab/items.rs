use serde_json::json;
use throng_client::{Event, RefusalReason, Value};
use throng_lab::{Ailment, Lab, Link};

use crate::{
    kept::*,
    scripted::{all, avatar, printed, put, refusals, the},
    stage::{Stage, seconds},
};

const CHEST: &str = "local Chest = world.prefab('Chest', { inventory = { slots = 4 } }); Chest:place({ at = vec(1, 0, -1) })";

/// Each player has the chest open, and it holds one gem.
fn at_chest(players: usize) -> Lab {
    let mut lab = keep(CHEST, players);
    let chest = the(&lab, "Chest");
    give(&mut lab, chest, "gem", 1);
    (0..players)
        .for_each(|player| does(&mut lab, player, "items.open", &[("container", chest.into())]));
    lab
}

#[test]
fn stacks_split_merge_move_drop_and_get_used_with_an_entry_for_each() {
    let mut lab = keep("Avatar:on(world.Used, function(_, used) print(used.item) end)", 1);
    stock(&mut lab, 0, &[("berry", 13)]);
    let steps = [
        ("items.split", 4, "6 berry, 3 berry, 4 berry"),
        ("items.use", 0, "5 berry, 3 berry, 4 berry"),
        ("items.merge", 0, "8 berry, 4 berry"),
        ("items.drop", 7, "1 berry, 4 berry"),
    ];
    for (action, count, wanted) in steps {
        let fields = some(&lab, 0, "bag", count, "berry");
        does(&mut lab, 0, action, &fields[..1 + usize::from(count > 0)]);
        assert_eq!(bag(&lab, 0), wanted);
    }
    let pile = the(&lab, "items.pile");
    does(&mut lab, 0, "items.open", &[("container", pile.into())]);
    let fields = some(&lab, 0, "container", 7, "berry");
    does(&mut lab, 0, "items.take", &fields);

    assert_eq!(
        (bag(&lab, 0), all(&lab, "items.pile"), printed(&mut lab)),
        ("8 berry, 4 berry".into(), vec![], vec!["berry".into()])
    );
    let audit = audited(&mut lab);
    assert_eq!(
        (audit.created, audit.consumed, audit.held, audit.entries, audit.by_holder),
        (13, 1, 12, 6, true)
    );
}

#[test]
fn a_client_cannot_take_what_is_not_there_not_its_own_or_out_of_reach() {
    let mut lab = at_chest(1);
    let [stack, _] = some(&lab, 0, "container", 1, "gem");
    for count in [0, 2, i64::from(u32::MAX)] {
        assert_ne!(ask(&mut lab, 0, "items.take", &[stack.clone(), ("count", count.into())]), "ok");
    }
    assert_ne!(ask(&mut lab, 0, "items.put", &[stack.clone(), ("count", 1.into())]), "ok");
    let other = crate::scripted::join_at(&mut lab, [1.0, 1.0]);
    let other = avatar(&lab, other);
    assert_eq!(
        ask(&mut lab, 0, "items.open", &[("container", other.into())]),
        "`items.open` is not for that"
    );
    put(&mut lab, 0, [9.0, 0.0]);
    assert_eq!(
        ask(&mut lab, 0, "items.take", &[stack, ("count", 1.into())]),
        "you have no container open"
    );
    assert_eq!(
        (bag(&lab, 0), view(&lab, 0, "container"), audited(&mut lab).entries),
        ("".into(), json!(null), 1)
    );
}

#[test]
fn what_does_not_fit_by_bulk_falls_to_the_ground_and_is_written_off_after_an_hour() {
    let mut lab = keep("", 1);
    stock(&mut lab, 0, &[("rock", 5)]);
    assert_eq!(
        (bag(&lab, 0), lab.hosts[0].game.holding(the(&lab, "items.pile")).stacks[0].count),
        ("2 rock".into(), 3)
    );
    restart(&mut lab, 3600.0);
    assert_eq!((all(&lab, "items.pile"), audited(&mut lab).consumed), (vec![], 3));
}

#[test]
fn what_does_not_fit_is_for_its_receiver_alone_and_what_is_dropped_is_for_anyone() {
    let mut lab = keep("", 2);
    stock(&mut lab, 0, &[("rock", 3)]);
    let spilt = the(&lab, "items.pile");
    let fields = some(&lab, 0, "bag", 1, "rock");
    does(&mut lab, 0, "items.drop", &fields);
    let dropped = all(&lab, "items.pile")[1];
    restart(&mut lab, 1.0);
    let answers = [(0, spilt), (1, spilt), (1, dropped)]
        .map(|(player, pile)| ask(&mut lab, player, "items.open", &[("container", pile.into())]));
    assert_eq!(answers, ["ok", "that is not yours to open", "ok"]);
}

#[test]
fn all_that_is_moved_to_a_player_who_has_left_is_there_on_coming_back_after_a_crash() {
    let mut lab = keep(
        "local Heir = world.component('Heir', { who = field.entity() })
        Avatar:on(world.action('Bequeath', { who = field.entity() }), function(self, named) self:add(Heir, named) end)
        Avatar:on(world.action('Will', {}), function(self)
            self:transact({ wear = { axe = 1000 } })
            self:transact({ move_all = true, to = self:get(Heir).who })
            print(world.item('axe').label, world.item('berry').stack, world.item('hat'))
        end)",
        2,
    );
    stock(&mut lab, 0, &[("axe", 1), ("berry", 3)]);
    let heir = avatar(&lab, 1);
    does(&mut lab, 0, "Bequeath", &[("who", heir.into())]);
    leave(&mut lab, 1);
    does(&mut lab, 0, "Will", &[]);
    assert_eq!((bag(&lab, 0), audited(&mut lab).held), ("".into(), 4));
    assert_eq!(printed(&mut lab), ["Axe 10 nil"]);
    crash(&mut lab, 60.0);
    rejoin(&mut lab, 1);
    assert_eq!((bag(&lab, 1), audited(&mut lab).held), ("1 axe, 3 berry".into(), 4));
}

#[test]
fn what_is_dropped_in_the_air_falls_and_an_avatar_with_no_player_takes_nothing() {
    let mut lab = keep(
        "Avatar:on(world.action('Leap', {}), function(self) self.position = vec(0, 30, 0); self:transact({ drop = { gem = 1 } }) end)
        Avatar:on(world.action('Tip', {}), function(self) self:transact({ move = { gem = 1 }, to = Avatar:spawn() }) end)",
        1,
    );
    stock(&mut lab, 0, &[("gem", 2)]);
    does(&mut lab, 0, "Leap", &[]);
    assert!(crate::scripted::at(&lab, the(&lab, "items.pile")).y.abs() < 0.05);
    ask(&mut lab, 0, "Tip", &[]);
    assert!(
        crate::scripted::faults(&lab).concat().contains("an avatar with no player")
            && bag(&lab, 0) == "1 gem"
    );
}

#[test]
fn of_two_who_grab_the_same_thing_on_one_tick_one_gets_it() {
    let mut lab = at_chest(2);
    let fields = some(&lab, 0, "container", 1, "gem");
    (0..2).for_each(|player| send(&mut lab, player, "items.take", &fields));
    lab.run(seconds(1.0));
    let mut outcomes = [0, 1].map(|player| (bag(&lab, player), refusals(&lab, player).len()));
    outcomes.sort();
    assert_eq!(outcomes, [("".into(), 1), ("1 gem".into(), 0)]);
}

#[test]
fn killed_between_an_item_leaving_a_chest_and_entering_a_bag_it_is_in_exactly_one() {
    let mut outcomes = std::collections::BTreeSet::new();
    for (ticks, ambiguity) in (0..12).flat_map(|ticks| [(ticks, 0.0), (ticks, 1.0)]) {
        let mut lab = at_chest(1);
        lab.disk.ailment = Ailment { delay: seconds(0.1), ambiguity, failure: 0.0 };
        lab.players[0].events.clear();
        let fields = some(&lab, 0, "container", 1, "gem");
        send(&mut lab, 0, "items.take", &fields);
        (0..ticks).for_each(|_| lab.run_tick());
        let was_told = !bag(&lab, 0).is_empty()
            || lab.players[0].events.iter().any(|it| matches!(it, Event::Answered { .. }));
        lab.disk.ailment = Ailment::default();
        crash(&mut lab, 0.0);
        outcomes.insert((
            was_told,
            bag(&lab, 0),
            lab.hosts[0].game.holding(the(&lab, "Chest")).stacks.len(),
        ));
        assert_eq!(audited(&mut lab).held, 1);
    }
    assert_eq!(
        outcomes,
        [(false, "".into(), 1), (false, "1 gem".into(), 0), (true, "1 gem".into(), 0)].into()
    );
}

#[test]
fn a_change_that_cannot_be_saved_is_not_shown_until_it_is_and_happens_once() {
    let mut lab = at_chest(1);
    lab.disk.ailment = Ailment { ambiguity: 1.0, ..Ailment::default() };
    let fields = some(&lab, 0, "container", 1, "gem");
    send(&mut lab, 0, "items.take", &fields);
    lab.run(seconds(5.0));
    assert_eq!((bag(&lab, 0), refusals(&lab, 0)), ("".into(), vec![RefusalReason::Unsaved]));
    lab.disk.ailment = Ailment::default();
    lab.run(seconds(1.0));
    assert_eq!((bag(&lab, 0), audited(&mut lab).entries), ("1 gem".into(), 2));
}

fn trading() -> Lab {
    let mut lab = keep("", 2);
    stock(&mut lab, 0, &[("gem", 5)]);
    stock(&mut lab, 1, &[("axe", 1)]);
    for player in 0..2 {
        let other = avatar(&lab, 1 - player);
        does(&mut lab, player, "trade.ask", &[("player", other.into())]);
    }
    offer(&mut lab, 0, 3, "gem");
    offer(&mut lab, 1, 1, "axe");
    lab
}

fn offer(lab: &mut Lab, player: usize, count: i64, item: &str) {
    let stacks = parcel(lab, player, count, item);
    does(lab, player, "trade.offer", &[stacks]);
}

fn version(lab: &Lab) -> [(&'static str, Value); 1] {
    [("version", view(lab, 0, "trade")["open"]["version"].as_i64().unwrap().into())]
}

#[test]
fn a_trade_happens_only_when_both_confirm_the_same_offers() {
    let mut lab = trading();
    let first = version(&lab);
    does(&mut lab, 1, "trade.confirm", &first);
    offer(&mut lab, 0, 1, "gem");
    let second = version(&lab);
    does(&mut lab, 0, "trade.confirm", &second);
    assert_eq!(ask(&mut lab, 1, "trade.confirm", &first), "the offers have changed");
    assert_eq!([bag(&lab, 0), bag(&lab, 1)], ["5 gem", "1 axe"]);

    does(&mut lab, 1, "trade.confirm", &second);
    crash(&mut lab, 0.0);
    assert_eq!(
        ([bag(&lab, 0), bag(&lab, 1)], audited(&mut lab).held),
        (["4 gem, 1 axe", "1 gem"].map(String::from), 6)
    );
}

#[test]
fn a_trade_moves_nothing_if_an_offer_has_gone_or_does_not_fit_and_ends_when_one_leaves() {
    let spoilers: [fn(&mut Lab); 2] = [
        |lab| does(lab, 0, "items.drop", &some(lab, 0, "bag", 3, "gem")),
        |lab| stock(lab, 0, &[("halberd", 5)]),
    ];
    for spoil in spoilers {
        let mut lab = trading();
        let version = version(&lab);
        does(&mut lab, 0, "trade.confirm", &version);
        spoil(&mut lab);
        assert_ne!(ask(&mut lab, 1, "trade.confirm", &version), "ok");
        leave(&mut lab, 0);
        assert_eq!(
            (bag(&lab, 1), view(&lab, 1, "trade")["open"].take()),
            ("1 axe".into(), json!(null))
        );
    }
}

#[test]
fn a_scripts_transaction_goes_with_its_handler_and_its_outcome_comes_once_it_is_saved() {
    let mut lab = keep(
        "Avatar:on(world.action('Buy', { fails = field.bool() }), function(self, it)
            self:transact({ consume = { gem = 2 }, create = { stick = 1 }, tag = 'deal' })
            if it.fails then world.refuse('no') end
        end)
        Avatar:on(world.action('Split', {}), function(self) self:perform('items.split', { stack = 99, count = 1 }, 'split') end)
        Avatar:on(world.Settled, function(_, it) print(`{it.tag} {it.ok}`) end)",
        1,
    );
    stock(&mut lab, 0, &[("gem", 3)]);
    assert_eq!(
        (ask(&mut lab, 0, "Buy", &[("fails", true.into())]), bag(&lab, 0)),
        ("no".into(), "3 gem".into())
    );

    lab.disk.ailment.delay = seconds(1.0);
    send(&mut lab, 0, "Buy", &[("fails", false.into())]);
    lab.run(seconds(0.9));
    assert_eq!((printed(&mut lab), bag(&lab, 0)), (vec![], "3 gem".into()));
    lab.disk.ailment = Ailment::default();
    lab.run(seconds(0.5));
    does(&mut lab, 0, "Buy", &[("fails", false.into())]);
    does(&mut lab, 0, "Split", &[]);
    assert_eq!(
        (printed(&mut lab).join(", "), bag(&lab, 0)),
        ("deal true, deal false, split false".into(), "1 gem, 1 stick".into())
    );
}

#[test]
fn the_ledger_keeps_only_its_newest_entries_and_the_audit_still_holds() {
    let mut lab = Lab::on(&world(""), Link::default(), |it| it.sim.policy.ledger_entries = 5);
    stock(&mut lab, 0, &[("gem", 1); 12]);
    let audit = audited(&mut lab);
    assert_eq!((audit.entries, audit.held, audit.by_holder), (5, 12, false));
}
