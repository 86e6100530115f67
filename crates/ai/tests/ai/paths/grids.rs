//! Moving AI's files, and both grid searches against plain Dijkstra.

use fastrand::Rng;
use pathfinding::prelude::dijkstra_all;
use throng_ai::paths::{GridMap, GridSearch, Scenario, length_of};

const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.@G\nSTW\n";
const SCENARIO: &str = "version 1\n0\tmy maps/a.map\t3\t2\t0\t0\t0\t1\t1.00\n";

fn rubble(rng: &mut Rng) -> GridMap {
    let (width, height, walls) = (rng.usize(1..70), rng.usize(1..70), rng.u8(..45));
    let mut row = |_| (0..width).map(|_| if rng.u8(..100) < walls { '@' } else { '.' }).collect();
    let rows: Vec<String> = (0..height).map(&mut row).collect();
    GridMap::parse(&format!("height {height}\nwidth {width}\nmap\n{}", rows.join("\n"))).unwrap()
}

#[test]
fn both_searches_agree_with_dijkstra_on_random_maps() {
    let (mut rng, mut ratios) = (Rng::with_seed(9), Vec::new());
    for _map in 0..80 {
        let map = rubble(&mut rng);
        let (mut search, mut cell) =
            (GridSearch::prepare(&map), || [rng.u16(..map.width()), rng.u16(..map.height())]);
        let (start, map) = (cell(), &map);
        let steps = |&[x, y]: &[i32; 2]| {
            let ways = (0..9).map(|it| [it % 3 - 1, it / 3 - 1]);
            let is_open = move |[dx, dy]: &[i32; 2]| {
                [[0, 0], [*dx, 0], [0, *dy], [*dx, *dy]]
                    .iter()
                    .all(|it| map.is_open([x + it[0], y + it[1]]))
            };
            ways.filter(is_open).map(move |[dx, dy]| {
                ([x + dx, y + dy], (f64::from(dx).hypot(dy.into()) * 1e9) as u64)
            })
        };
        let truth = dijkstra_all(&start.map(i32::from), steps);
        for goal in (0..20).map(|_| cell()).filter(|goal| *goal != start) {
            let best = truth.get(&goal.map(i32::from)).map(|it| it.1 as f64 / 1e9);
            let found = [search.solve_exact(start, goal), search.solve(start, goal)];
            assert_eq!(found.each_ref().map(Option::is_some), [best.is_some(); 2]);
            let (Some(best), [Some(exact), Some(quick)]) = (best, found) else { continue };
            for path in [&exact, &quick] {
                assert_eq!([path[0], path[path.len() - 1]], [start, goal]);
                let is_a_step = |it: &[[u16; 2]]| {
                    it[0] != it[1]
                        && steps(&it[0].map(i32::from)).any(|to| to.0 == it[1].map(i32::from))
                };
                assert!(path.windows(2).all(is_a_step));
            }
            assert!((length_of(&exact) - best).abs() < 1e-6);
            ratios.push(length_of(&quick) / best);
        }
    }
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    assert!(ratios.len() > 500 && mean < 1.02, "{mean}");
}

#[test]
fn files_are_read_however_they_were_saved() {
    let variants = |text: &str| {
        let ends = ["\r\n", "\r", " \n\n"].map(|end| text.replace('\n', end));
        [format!("\u{feff}{text}"), text.replace('\t', "  "), text.trim().into()]
            .into_iter()
            .chain(ends)
    };
    let map = GridMap::parse(MAP).unwrap();
    assert!(variants(MAP).all(|it| GridMap::parse(&it).as_ref() == Ok(&map)));
    for scenario in variants(SCENARIO).map(|it| Scenario::parse(&it).unwrap()) {
        assert_eq!((scenario.problems[0].goal, scenario.check(&map)), ([0, 1], Ok(())));
    }
}

#[test]
fn a_bad_file_s_error_names_the_line_and_the_cause() {
    let map = |from, to| GridMap::parse(&MAP.replace(from, to)).unwrap_err().to_string();
    assert_eq!(map("STW", "S?W"), "line 6: '?' in column 2 is none of .GS@OTW");
    assert_eq!(map("STW", "ST"), "line 6: this row has 2 cells, but the width is 3");
    assert_eq!(map("STW\n", ""), "line 5: the map ends after 1 of its 2 rows");
    assert_eq!(map("3", "9999"), "line 3: the width must be a whole number from 1 to 2048");
    let scenario = |from, to| Scenario::parse(&SCENARIO.replace(from, to)).unwrap_err().to_string();
    assert_eq!(
        scenario("\t1\t", "\t2\t"),
        "line 2: the goal's y is `2`, not a whole number up to 1"
    );
    assert_eq!(scenario("1.00", "NaN"), "line 2: the length is `NaN`, not a number from 0 up");
    assert_eq!(scenario("version 1", "version 2"), "line 1: only version 1 can be read");
}
