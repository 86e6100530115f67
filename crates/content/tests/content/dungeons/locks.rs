use throng_content::dungeons::{Side, Style};

use crate::dungeons::{STYLES, THOUSAND, explorer::Explorer};

#[test]
fn a_thousand_dungeons_are_solvable_and_none_is_with_a_key_missing() {
    for (recipe, dungeon) in &*THOUSAND {
        let explorer = Explorer::new(dungeon);
        assert_eq!(dungeon.doors.len(), recipe.keys as usize, "{recipe:?}");
        assert!(explorer.can_win(None), "{recipe:?}\n{dungeon}");
        for key in 0..dungeon.doors.len() {
            assert!(!explorer.can_win(Some(key)), "key {key} of {recipe:?}\n{dungeon}");
        }
    }
    let tried =
        |style: Style, keys| THOUSAND.iter().any(|it| (it.0.style, it.0.keys) == (style, keys));
    assert!(STYLES.into_iter().all(|style| (0..=8).all(|keys| tried(style, keys))));
}

#[test]
fn each_door_alone_bars_the_way_and_stands_between_walls() {
    for (recipe, dungeon) in &*THOUSAND {
        let explorer = Explorer::new(dungeon);
        for (nth, door) in dungeon.doors.iter().enumerate() {
            let steps = explorer.walk(dungeon.start, |it| it == nth);
            let reaches = |cell| steps[explorer.at(cell)].is_some();
            assert!(
                reaches(door.key) && reaches(door.cell.step(door.onward.opposite())),
                "{recipe:?}"
            );
            assert!(!reaches(dungeon.goal) && !reaches(door.cell.step(door.onward)), "{recipe:?}");
            assert!(dungeon.doors[..nth].iter().all(|earlier| reaches(earlier.cell)), "{recipe:?}");
            for side in Side::ALL {
                let is_through = side.is_along_x() == door.onward.is_along_x();
                assert_eq!(dungeon.is_floor(door.cell.step(side)), is_through, "{recipe:?}");
            }
        }
    }
}

#[test]
fn keys_are_nearly_always_off_the_direct_way_and_the_goal_is_far() {
    let (mut keys, mut on_the_way) = (0, 0);
    for (recipe, dungeon) in THOUSAND.iter().filter(|it| !it.0.entrance) {
        let explorer = Explorer::new(dungeon);
        let [there, back] = [dungeon.start, dungeon.goal].map(|it| explorer.walk(it, |_| false));
        let by_way_of = |cell| there[explorer.at(cell)].unwrap() + back[explorer.at(cell)].unwrap();
        keys += dungeon.doors.len();
        on_the_way +=
            dungeon.doors.iter().filter(|it| by_way_of(it.key) == by_way_of(dungeon.goal)).count();

        let last_ward = explorer.walk(dungeon.goal, |_| true);
        let farthest =
            there.iter().zip(last_ward).filter_map(|(there, ward)| ward.and(*there)).max();
        assert!(by_way_of(dungeon.goal) * 5 >= farthest.unwrap() * 4, "{recipe:?}");
    }
    assert!(on_the_way * 50 < keys, "{on_the_way} of {keys}");
}
