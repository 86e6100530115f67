use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    time::Duration,
};

use fastrand::Rng;
use throng_telemetry::{Archive, Diary, Event, Filter, Kind, Retention, Sessions, to_csv};
use throng_wire::content::Bounds;

fn kind(event: &str, map: &str, version: &str) -> Kind {
    Kind { event: event.into(), map: map.into(), version: version.into() }
}

fn archive_of(events: impl IntoIterator<Item = (Kind, Event)>) -> (tempfile::TempDir, Archive) {
    let folder = tempfile::tempdir().unwrap();
    let archive = Archive::in_data(folder.path());
    let mut diary = Diary::new(&archive, 1);
    for (kind, event) in events {
        diary.add(kind, event).then(|| diary.flush(0).unwrap());
    }
    diary.flush(0).unwrap();
    (folder, archive)
}

#[test]
fn a_heat_map_has_the_counts_that_a_look_at_every_event_gives_whatever_the_filter() {
    let mut rng = Rng::with_seed(7);
    let all: Vec<_> = (0..130_000)
        .map(|time_ms| {
            let kind = kind(
                ["death", "quit"][rng.usize(..2)],
                ["world", "cave"][rng.usize(..2)],
                ["a", "b"][rng.usize(..2)],
            );
            let [x, z] = [(); 2].map(|()| 1e6 + f64::from(rng.i32(-20..120)) + 0.5);
            let (session, value) = (
                (rng.u8(..4) > 0).then(|| rng.i64(..900).rem_euclid(900)),
                rng.bool().then_some(2.5),
            );
            (kind, Event { time_ms, x, z, session, value, ..Event::default() })
        })
        .collect();
    let ((_folder, archive), bounds) =
        (archive_of(all.clone()), Bounds([1e6, 1e6, 1e6 + 100.0, 1e6 + 100.0]));
    for _ in 0..12 {
        let mut maybe = |name: &str| rng.bool().then(|| name.to_owned());
        let (event, map, version) = (maybe("death"), maybe("cave"), maybe("b"));
        let [from_ms, until_ms] =
            [0..60_000, 60_000..130_000].map(|times| rng.bool().then(|| rng.i64(times)));
        let filter = Filter { event, from_ms, until_ms, map, version };
        let fits =
            |wanted: &Option<String>, own: &String| wanted.as_ref().is_none_or(|it| it == own);
        let around = all.iter().filter(|(kind, it)| {
            fits(&filter.map, &kind.map)
                && fits(&filter.version, &kind.version)
                && (from_ms.unwrap_or(0)..=until_ms.unwrap_or(i64::MAX)).contains(&it.time_ms)
        });
        let sessions: BTreeSet<_> = around.clone().filter_map(|it| it.1.session).collect();
        let (matching, mut cells) =
            (around.filter(|it| fits(&filter.event, &it.0.event)), BTreeMap::new());
        for (_, it) in matching.clone().filter(|it| bounds.distance_m([it.1.x, it.1.z]) == 0.0) {
            *cells.entry((it.z - 1e6) as u32 / 10 * 10 + (it.x - 1e6) as u32 / 10).or_default() +=
                1;
        }
        let heat = archive.heat(&filter, bounds, 10);
        assert_eq!(
            (heat.events, heat.sessions.count(), heat.mean(), heat.cells),
            (matching.count() as u64, sessions.len() as u64, Some(2.5), cells),
            "{filter:?}"
        );
    }
}

#[test]
fn many_sessions_are_counted_within_a_twentieth_and_none_twice_across_nodes() {
    let (mut rng, mut nodes) = (Rng::with_seed(1), [Sessions::default(), Sessions::default()]);
    for number in 0..300_000 {
        let session = rng.i64(..);
        nodes.iter_mut().take(1 + number % 2).for_each(|node| node.add(session));
    }
    let [mut all, other] = nodes;
    all.merge(&other);
    assert!(all.count().abs_diff(300_000) < 15_000, "{}", all.count());
}

#[test]
fn the_tables_follow_each_player_through_maps_and_quests_and_leave_out_time_away() {
    let story = [
        (1, 0, "join", "world", ""),
        (1, 10, "quest_step", "world", "wolves/begin"),
        (1, 20, "death", "world", ""),
        (1, 30, "quit", "world", ""),
        (1, 1000, "join", "world", ""),
        (1, 1005, "instance_leave", "world", ""),
        (1, 1005, "instance_enter", "cave", ""),
        (1, 1025, "quest_won", "cave", "wolves/end"),
        (1, 1045, "instance_leave", "cave", ""),
        (2, 0, "join", "world", ""),
        (2, 5, "quest_step", "world", "wolves/begin"),
        (2, 6, "quest_step", "world", "wolves/hunt"),
        (2, 7, "stuck", "world", ""),
        (2, 9, "quit", "world", ""),
        (3, 0, "quest_won", "world", "wolves/end"),
        (3, 10, "death", "cave", ""),
        (3, 30, "instance_leave", "cave", ""),
    ];
    let (_folder, archive) = archive_of(story.map(|(player, seconds, event, map, detail)| {
        let (player, detail) = (Some(player), Some(detail.into()));
        (
            kind(event, map, "a"),
            Event {
                time_ms: seconds * 1000,
                x: 20.0,
                session: player,
                player,
                detail,
                ..Event::default()
            },
        )
    }));
    let tables = archive.journeys(&Filter::default(), 100).tables();
    let rows = tables.maps.iter().chain(&tables.quests);
    let rows: Vec<_> = rows
        .map(|it| {
            (
                it.name.as_str(),
                [it.attempts, it.finished, it.deaths, it.stuck, it.gave_up],
                it.seconds,
            )
        })
        .collect();
    assert_eq!(
        rows,
        [
            ("cave", [2, 2, 1, 0, 0], Some(30.0)),
            ("world", [4, 1, 1, 1, 2], Some(5.0)),
            ("wolves", [3, 2, 1, 1, 1], Some(45.0))
        ]
    );
    let place = &tables.quests[0].places[0];
    assert_eq!(
        (place.at, place.step.as_deref(), tables.is_partial),
        ([24.0, 8.0], Some("hunt"), false)
    );
    assert!(archive.journeys(&Filter::default(), 4).tables().is_partial);
}

#[test]
fn an_export_has_nothing_that_a_spreadsheet_would_run() {
    let texts = ["=1+1", "+a", "-b", "@c", " =d", "plain, \"quoted\"\nlines"];
    let events = (0..).zip(texts).map(|(time_ms, text)| {
        (
            kind("note", "=map", "a"),
            Event { time_ms, x: -1.5, detail: Some(text.into()), ..Event::default() },
        )
    });
    let (_folder, archive) = archive_of(events);
    let csv = to_csv(archive.newest(&Filter::default(), |_| true, 100));
    let rows: Vec<_> =
        csv::Reader::from_reader(&csv[..]).into_records().map(Result::unwrap).collect();
    let details: Vec<_> = rows.iter().map(|row| &row[10]).collect();
    assert_eq!(details, ["'=1+1", "'+a", "'-b", "'@c", "' =d", texts[5]]);
    assert_eq!([0, 2, 7].map(|it| &rows[0][it]), ["1970-01-01T00:00:00.000Z", "-1.5", "'=map"]);
}

#[test]
fn files_past_the_retention_go_oldest_first_and_a_strange_one_hides_no_other() {
    let (_folder, archive) = archive_of(
        (0..250_000)
            .map(|time_ms| (kind("death", "world", "a"), Event { time_ms, ..Event::default() })),
    );
    let (count, year) = (
        || archive.facets(&Filter::default()).events.get("death").copied(),
        Duration::from_secs(31_536_000),
    );
    assert_eq!(archive.prune(Retention { age: year, bytes: archive.bytes() - 1 }), 1);
    assert_eq!(
        (count(), archive.facets(&Filter::default()).span_ms),
        (Some(150_000), Some([100_000, 249_999]))
    );
    fs::write(archive.folder().join("other.parquet"), "PAR1").unwrap();
    assert_eq!(count(), Some(150_000));
    archive.prune(Retention { age: Duration::ZERO, bytes: u64::MAX });
    assert_eq!(count(), None);
}
