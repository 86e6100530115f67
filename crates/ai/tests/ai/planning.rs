use throng_ai::planning::{Claim, Facts, Method, Task, TooDeep, plan};

fn holds(fact: &str, holds: bool) -> Vec<(String, Claim)> {
    vec![(fact.into(), Claim::Holds(holds))]
}

fn methods<const N: usize>(all: [&[usize]; N]) -> Task {
    Task::Methods(all.map(|tasks| Method { when: Vec::new(), tasks: tasks.into() }).into())
}

#[test]
fn a_choice_is_taken_back_when_a_later_step_cannot_be_done_after_it() {
    let [stroll, fetch, chop, prepare, root] = [0, 1, 2, 3, 4];
    let network = [
        Task::Step { needs: Vec::new(), sets: Vec::new() },
        Task::Step { needs: Vec::new(), sets: holds("axe", true) },
        Task::Step { needs: holds("axe", true), sets: Vec::new() },
        methods([&[stroll], &[fetch]]),
        methods([&[prepare, chop]]),
    ];
    let steps =
        |facts: &Facts, shunned| plan(&network, root, facts, &|it| it == shunned).unwrap().steps;
    assert_eq!(steps(&Facts::new(), root), [fetch, chop]);
    assert_eq!(steps(&[("axe".into(), String::new())].into(), root), [stroll, chop]);
    assert_eq!(steps(&Facts::new(), fetch), [0; 0]);
}

#[test]
fn a_task_that_recurses_for_ever_is_given_up_on() {
    assert_eq!(plan(&[methods([&[0], &[0]])], 0, &Facts::new(), &|_| false), Err(TooDeep));
}
