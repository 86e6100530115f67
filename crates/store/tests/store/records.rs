use std::collections::BTreeMap;

use throng_store::{Error, claim, serve};
use throng_wire::saved::{
    FORMAT, Failure, Guard, Key, MAX_SUM, Query, Record, Request, Table, WRITER, Write,
};

use crate::{everything, on_both, put};

#[test]
fn random_writes_and_reads_agree_with_a_map() {
    on_both(|address| {
        let (mut store, mut rng) = (address.open().unwrap(), fastrand::Rng::with_seed(1));
        let mut model = BTreeMap::<i64, Record>::new();
        for _ in 0..100 {
            let mut write = |_| match (rng.u8(..20), rng.i64(-20..20)) {
                (0, key) => Write::Trim(Table::Entities, key),
                (1..5, key) => Write::Delete(Table::Entities, key.into()),
                (_, key) => put(key, rng.i64(-2..3), rng.i64(-3..3)),
            };
            let writes: Vec<_> = (0..12).map(&mut write).collect();
            store.apply(&[], &writes).unwrap();
            for write in writes {
                match write {
                    Write::Put(_, record) => drop(model.insert(record.key.number(), record)),
                    Write::Delete(_, key) => drop(model.remove(&key.number())),
                    Write::Trim(_, below) => model.retain(|key, _| *key >= below),
                    _ => {}
                }
            }
            let (groups, after, limit) =
                (vec![2, -1, 0, 2], (rng.i64(-2..2), rng.i64(-3..3)), rng.u32(..15));
            let mut wanted: Vec<_> = model
                .values()
                .filter(|it| groups.contains(&it.group) && (it.group, it.rank) > after)
                .cloned()
                .collect();
            wanted.sort_by_key(|it| (it.group, it.rank));
            wanted.truncate(limit as usize);
            assert_eq!(
                store.read(&Query::List { table: Table::Entities, groups, after, limit }).unwrap(),
                wanted
            );
            let key = rng.i64(-20..20);
            assert_eq!(store.get(Table::Entities, key).unwrap().as_ref(), model.get(&key));
        }
    });
}

#[test]
fn sums_stop_at_their_limit_a_guard_stops_all_of_a_commit_and_a_scan_sees_one_moment() {
    on_both(|address| {
        let (mut store, mut other) = (address.open().unwrap(), address.open().unwrap());
        let add = |amount| Write::Add(Table::Counters, "'; --".into(), amount);
        store.apply(&[], &[add(5), add(MAX_SUM), add(-1), put(1, 0, 7)]).unwrap();
        assert_eq!(store.get(Table::Counters, "'; --").unwrap().unwrap().rank, MAX_SUM - 1);

        let before = everything(&mut *store);
        for rank in [None, Some(6)] {
            let guard = Guard(Table::Entities, Key::Number(1), rank);
            assert_eq!(store.apply(&[guard], &[put(2, 0, 0)]), Err(Error::Conflict(Some(7))));
        }
        let mut seen = Vec::new();
        let mut visit = |table, record| {
            seen.push((table, record));
            other.apply(&[], &[add(-1)])
        };
        store.scan(Table::ALL, &mut visit).unwrap();
        assert_eq!(seen, before);
    });
}

#[test]
fn a_second_writer_is_refused_a_commit_sent_twice_counts_once_and_an_old_writer_is_fenced_off() {
    on_both(|address| {
        let (mut first, mut second) = (address.open().unwrap(), address.open().unwrap());
        let turn = claim(&mut *first)
            .unwrap()
            .meta
            .iter()
            .find(|it| it.key.name() == WRITER)
            .unwrap()
            .rank;
        assert!(matches!(claim(&mut *second), Err(Error::InUse(_))));

        let commit = |turn: i64| {
            let next = Write::Put(Table::Meta, Record::new(WRITER, 0, turn + 1, &()));
            Request::Commit(0, turn, [next, Write::Add(Table::Counters, "n".into(), 1)].into())
        };
        assert_eq!([(); 2].map(|()| serve(&mut *first, &commit(turn))), [Ok(vec![]), Ok(vec![])]);
        drop(first);
        assert_eq!(claim(&mut *second).unwrap().counters[0].rank, 1);
        assert_eq!(serve(&mut *address.open().unwrap(), &commit(turn + 1)), Err(Failure::Fenced));
    });
}

#[test]
fn a_save_from_a_newer_format_is_refused() {
    on_both(|address| {
        let newer = Write::Put(Table::Meta, Record::new("format", 0, FORMAT + 1, &()));
        address.open().unwrap().apply(&[], &[newer]).unwrap();
        assert!(address.open().err().unwrap().to_string().contains("by a newer Throng"));
    });
}
