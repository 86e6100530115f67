//! Moving AI's maps, under `data/grids` in the folder that THRONG_SHARED names.

use std::{env, fs, path::PathBuf, thread};

use throng_ai::paths::{GridMap, GridSearch, Problem, Scenario, length_of};

fn benchmarks() -> impl Iterator<Item = (GridMap, Vec<Problem>)> {
    let shared = env::var_os("THRONG_SHARED").expect("THRONG_SHARED must name the data's folder");
    let folder = PathBuf::from(shared).join("data/grids");
    ["AR0011SR", "Boston_0_256", "den520d", "maze512-8-0"].into_iter().map(move |name| {
        let read = |ending| fs::read_to_string(folder.join(format!("{name}.{ending}"))).unwrap();
        (
            GridMap::parse(&read("map")).unwrap(),
            Scenario::parse(&read("map.scen")).unwrap().problems,
        )
    })
}

fn checked_length(map: &GridMap, problem: &Problem, path: &[[u16; 2]]) -> f64 {
    assert_eq!([path[0], path[path.len() - 1]], [problem.start, problem.goal]);
    for pair in path.windows(2) {
        let [from, to] = [pair[0], pair[1]].map(|it| it.map(i32::from));
        let step = [to[0] - from[0], to[1] - from[1]];
        assert!(step[0].abs().max(step[1].abs()) == 1 && map.allows(from, step), "{problem:?}");
    }
    length_of(path)
}

#[test]
fn the_exact_search_gives_every_published_length() {
    for (map, problems) in benchmarks() {
        let search = GridSearch::prepare(&map);
        let check = |it: &Problem| {
            let length = checked_length(&map, it, &search.solve_exact(it.start, it.goal).unwrap());
            assert!((length - it.optimal_length).abs() <= it.tolerance, "{length} for {it:?}");
        };
        thread::scope(|scope| {
            scope.spawn(|| problems.iter().step_by(2).for_each(check));
            problems.iter().skip(1).step_by(2).for_each(check);
        });
    }
}

#[test]
fn the_default_search_solves_all_and_averages_within_a_hundredth_on_each_map() {
    for (map, problems) in benchmarks() {
        let mut search = GridSearch::prepare(&map);
        let ratios = problems.iter().map(|it| {
            let length = checked_length(&map, it, &search.solve(it.start, it.goal).unwrap());
            length.max(1.0) / it.optimal_length.max(1.0)
        });
        let mean = ratios.sum::<f64>() / problems.len() as f64;
        assert!(mean < 1.01, "{mean}");
    }
}
