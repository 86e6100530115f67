use throng_client::{CloseReason, Status};
use throng_lab::{Lab, Link};
use throng_sim::game::{Order, Transaction};
use throng_wire::saved::Table;

use crate::{
    kept::*,
    scripted::{avatar, seen},
    stage::seconds,
};

fn join_with(lab: &mut Lab, login: Option<String>) -> usize {
    let player = lab.join(Link::default(), None);
    lab.players[player].session.set_login(login);
    lab.run(seconds(1.0));
    player
}

fn closed(lab: &Lab, player: usize) -> Option<CloseReason> {
    if let Status::Closed(closed) = lab.players[player].session.status() {
        Some(closed.reason)
    } else {
        None
    }
}

#[test]
fn a_second_login_takes_over_the_avatar() {
    let mut lab = keep("", 1);
    stock(&mut lab, 0, &[("gem", 2)]);
    let login = lab.players[0].session.login().map(String::from);
    let second = join_with(&mut lab, login);
    assert_eq!(
        (closed(&lab, 0), avatar(&lab, second), lab.hosts[0].sim.entity_count()),
        (Some(CloseReason::Replaced), avatar(&lab, 0), 1)
    );
    assert_eq!(bag(&lab, second), "2 gem");
}

#[test]
fn a_page_that_was_closed_while_its_session_was_sought_does_not_replace_the_next() {
    for slow in 0..2 {
        let mut lab = crate::clustered::astride("", &[0.0]);
        let session = &lab.players[0].session;
        let [token, login] = [session.token(), session.login()].map(|it| it.map(String::from));
        leave(&mut lab, 0);
        lab.run(seconds(3.0));
        lab.nodes[slow].frozen_until = lab.now() + seconds(0.8);
        let page = lab.join(Link::default(), token);
        lab.players[page].session.set_login(login);
        lab.players[page].gateway = Some(1 - slow);
        lab.run(seconds(0.2));
        lab.rejoin(page);
        lab.run(seconds(6.0));
        assert_eq!(*lab.players[page].session.status(), Status::Playing, "node {slow}");
    }
}

#[test]
fn a_guests_login_is_renewed_by_use_and_otherwise_runs_out() {
    let mut lab = keep("", 1);
    let (first, day_s) = (avatar(&lab, 0), 86_400.0);
    for (days, is_same) in [(80.0, true), (80.0, true), (91.0, false)] {
        restart(&mut lab, days * day_s);
        assert_eq!((avatar(&lab, 0) == first, closed(&lab, 0)), (is_same, None));
    }
    let stranger = join_with(&mut lab, Some("a made-up login".into()));
    assert_eq!(closed(&lab, stranger), Some(CloseReason::Login));
}

#[test]
fn an_appearance_is_seen_by_others_and_saved() {
    let mut lab = keep("", 2);
    does(
        &mut lab,
        0,
        "player.appearance",
        &["skin", "hair", "hair_colour", "top", "bottom"].map(|it| (it, 5.into())),
    );
    restart(&mut lab, 0.0);
    let entity = lab.players[1].session.entity(avatar(&lab, 0)).unwrap();
    assert_eq!(
        (entity.get("player.appearance", "top"), seen(&lab, 1, entity.id(), "Name.text")),
        (Some(&5.into()), Some("Player 0".into()))
    );
}

#[test]
fn a_grant_is_made_once_for_its_key_whatever_crashes_come_between_the_tries() {
    let mut lab = keep("", 1);
    let grant = Order::Grant {
        account: avatar(&lab, 0),
        key: "order 7".into(),
        items: [("gem".into(), 5)].into(),
        text: "".into(),
    };
    lab.disk.ailment.delay = seconds(0.05);
    for ticks in 0..12 {
        (0..2).for_each(|_| lab.hosts[0].game.order(0, grant.clone()));
        (0..ticks).for_each(|_| lab.run_tick());
        crash(&mut lab, 0.0);
    }
    assert_eq!(
        (view(&lab, 0, "mail").as_array().unwrap().len(), audited(&mut lab).created),
        (1, 5)
    );
}

#[test]
fn erasing_an_account_leaves_no_record_with_its_name_and_writes_its_items_off() {
    let mut lab = keep(
        "local Best = world.leaderboard('Best'); Avatar:on(world.Spawned, function(self) Best:set(self, 1) end)",
        1,
    );
    stock(&mut lab, 0, &[("gem", 2)]);
    does(&mut lab, 0, "guild.create", &[("name", "Owls".into())]);
    let mentions = |lab: &mut Lab| {
        let mut tables = Vec::new();
        let mut visit = |table, record: throng_wire::saved::Record| {
            tables.extend(record.body.contains("Player 0").then_some(table));
            Ok(())
        };
        lab.disk.store.scan(Table::ALL, &mut visit).unwrap();
        tables
    };
    assert_eq!(mentions(&mut lab), [Table::Scores, Table::Accounts, Table::Guilds]);
    let erase = Order::Erase(avatar(&lab, 0));
    lab.hosts[0].game.order(1, erase);
    lab.run(seconds(2.0));
    assert_eq!(
        (lab.hosts[0].game.poll_verdict(), closed(&lab, 0)),
        (Some((1, Ok(true))), Some(CloseReason::Login))
    );
    assert_eq!((mentions(&mut lab), audited(&mut lab).consumed), (vec![], 2));
}

#[test]
fn erasing_an_account_writes_off_the_items_that_were_waiting_for_it() {
    let mut lab = keep("", 2);
    let gone = avatar(&lab, 1);
    leave(&mut lab, 1);
    let gift = Transaction::new().create("gem", 3).to(gone);
    lab.intervene(Some(avatar(&lab, 0)), &|turn| turn.transact(gift.clone())).unwrap();
    lab.run(seconds(1.0));
    assert_eq!(audited(&mut lab).held, 3);
    lab.hosts[0].game.order(1, Order::Erase(gone));
    lab.run(seconds(2.0));
    let audit = audited(&mut lab);
    assert_eq!((audit.held, audit.consumed), (0, 3));
}
