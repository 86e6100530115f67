use throng_lab::Deployment;
use throng_sim::game::{DeclaredId, Spawn, Walk};
use throng_space::Vec3;

use crate::{
    scripted::{all, at, avatar, load_error, printed, the},
    stage::seconds,
    streamed::{ENDLESS, Folder, Played},
};

/// Two nodes meet along x = 0.
pub const LEVEL: &str = "[world]\ncorner_m = [-512, -512]\nside_m = 1024\nspawn_radius_m = 0\nview_m = 100\n[terrain]\nheight_m = 0\n";
const WALKER: &str = "
    local Npc = world.prefab('Npc', { walker = { speed_m_per_s = 4 } })
    Npc:on(world.Walked, function(self, walked) print(walked.arrived) end)
    local Wall = world.prefab('Wall', { collider = { size = vec(16, 3, 0.5) } })
    local function wall(x, z, width, depth) world.scenery({ at = world.ground(x, z), size = vec(width, 3, depth) }) end ";

impl Played {
    pub fn spawn(&mut self, prefab: &str, [x, z]: [f64; 2]) {
        let spawn = |turn: &mut throng_sim::game::Turn| {
            let DeclaredId::Prefab(prefab) = turn.rules().find(prefab)? else { panic!() };
            turn.spawn(prefab, Spawn::new().at(turn.ground(x, z))).map(drop)
        };
        self.lab.intervene(Some(avatar(&self.lab, 0)), &spawn).unwrap();
        self.lab.run(seconds(0.2));
    }

    fn send_on(&mut self, walk: Walk) {
        self.lab.intervene(Some(the(&self.lab, "Npc")), &|turn| turn.walk(walk.clone())).unwrap();
    }

    /// Where the one entity of a prefab is on each tick of some seconds.
    pub fn trail(&mut self, prefab: &str, for_s: u32) -> Vec<Vec3> {
        let id = the(&self.lab, prefab);
        let step = |_| {
            self.lab.run_tick();
            self.lab.body(id).map(|body| body.position)
        };
        (0..20 * for_s).filter_map(step).collect()
    }
}

fn gap(a: Vec3, [x, z]: [f64; 2]) -> f64 {
    (a - Vec3::new(x, a.y, z)).length()
}

#[test]
fn an_npc_chases_a_player_over_a_border_up_a_staircase_and_round_a_wall_built_during_the_chase() {
    let script = format!(
        "{WALKER}
        local floor = world.ground(0, 0).y
        for step = 1, 12 do world.scenery({{ at = vec(0, floor, 29.75 + step * 0.5), size = vec(2, step * 0.25, 0.5) }}) end
        world.scenery({{ at = vec(-5, floor + 2.7, 40), size = vec(14, 0.3, 8) }})
        local Hunter = world.prefab('Hunter', {{ extends = Npc, senses = {{ sight_m = 30, sight_degrees = 360, memory_s = 60 }} }})
        Hunter:mind({{
            facts = function(self) return {{ prey = self:sees() }} end,
            plans = {{ {{ when = {{ prey = true }}, steps = {{ 'chase' }} }} }},
            tasks = {{ chase = function(self, facts) self:walk({{ pursue = facts.prey }}) end }},
        }})"
    );
    for settings in [LEVEL, ENDLESS] {
        for mut played in Folder::new(settings, &script, &[]).everywhere(1) {
            played.leap(0, [0.0, 12.0]);
            played.spawn("Hunter", [10.0, -16.0]);
            let (hunter, floor) = (the(&played.lab, "Hunter"), played.at(0).y);
            let first_owner = played.lab.owner(hunter);
            played.lab.run(seconds(1.5));
            played.handle(0, |turn| turn.set_position(Vec3::new(-11.0, floor + 3.0, 40.0)));
            assert!(
                (-12.0..0.0).contains(&at(&played.lab, hunter).z),
                "{:?}",
                at(&played.lab, hunter)
            );
            played.spawn("Wall", [0.0, 10.0]);

            let trail = played.trail("Hunter", 20);

            let at_wall = trail.iter().find(|at| at.z >= 10.0).unwrap();
            assert!(at_wall.x.abs() > 8.0, "{at_wall:?}");
            assert!(trail.iter().any(|at| at.x.abs() < 1.4 && (at.y - floor - 1.5).abs() < 0.3));
            assert!((*trail.last().unwrap() - played.at(0)).length() < 2.2, "{:?}", trail.last());
            assert!(played.lab.nodes.len() < 2 || played.lab.owner(hunter) != first_owner);
            assert!(
                played.lab.players[0].sees(hunter)
                    && printed(&mut played.lab).iter().all(|it| it == "true")
            );
        }
    }
}

#[test]
fn a_walker_is_blocked_by_a_shut_door_and_goes_through_once_it_opens() {
    let script = format!(
        "{WALKER} wall(-4.5, 10, 7, 0.5) wall(4.5, 10, 7, 0.5) wall(0, 20, 16, 0.5) wall(-8, 15, 0.5, 10) wall(8, 15, 0.5, 10)
        world.prefab('Door', {{ collider = {{ size = vec(2, 3, 0.3) }} }}):place({{ at = world.ground(0, 10) }})
        Npc:place({{ at = world.ground(5, -8) }})"
    );
    for mut played in Folder::new(LEVEL, &script, &[]).everywhere(1) {
        played.send_on(Walk::to(Vec3::new(-4.0, 0.0, 16.0)));
        played.lab.run(seconds(1.0));
        assert_eq!(printed(&mut played.lab), ["false"]);
        played
            .lab
            .intervene(Some(the(&played.lab, "Door")), &|turn| turn.set_tangible(false))
            .unwrap();
        assert!(gap(*played.trail("Npc", 15).last().unwrap(), [-4.0, 16.0]) < 0.7);
        assert_eq!(printed(&mut played.lab), ["true"]);
    }
}

#[test]
fn two_hundred_swap_ends_of_a_corridor_of_four_metres_and_all_arrive() {
    let script = format!(
        "{WALKER} wall(0, -17, 40, 30) wall(0, 17, 40, 30) wall(0, -32, 100, 1) wall(0, 32, 100, 1) wall(-50, 0, 1, 64) wall(50, 0, 1, 64)
        local Swapper = world.prefab('Swapper', {{ extends = Npc, walker = {{ speed_m_per_s = 1.5 }}, sleeps = false }})
        Swapper:on(world.Spawned, function(self) self:walk({{ to = vec(-self.position.x, 0, self.position.z), within_m = 1 }}) end)
        for n = 0, 199 do
            Swapper:place({{ at = vec((26 + n // 10 % 10 * 1.5) * (if n < 100 then 1 else -1), 0, n % 10 * 1.5 - 6.75) }})
        end"
    );
    for deployment in [Deployment::lone(1), Deployment::cluster(2)] {
        let mut played = Folder::new(&LEVEL.replace("view_m = 100", "view_m = 20"), &script, &[])
            .start(deployment, 0);
        let starts: Vec<_> =
            all(&played.lab, "Swapper").into_iter().map(|id| (id, at(&played.lab, id).x)).collect();
        let has_swapped = |played: &Played, (id, x): &(_, f64)| {
            played.lab.body(*id).is_some_and(|it| it.position.x * x.signum() < -21.0)
        };
        let took_s = (1..=30).map(|it| it * 10).find(|_| {
            played.lab.run(seconds(10.0));
            starts.iter().all(|it| has_swapped(&played, it))
                && played.lab.live_hosts().all(|(_, it)| it.sim.awake_walkers() == 0)
        });
        let left: Vec<_> = starts
            .iter()
            .filter(|it| !has_swapped(&played, it))
            .map(|it| at(&played.lab, it.0))
            .collect();
        assert!(starts.len() == 200 && took_s.is_some(), "{left:?}");
        let handoffs: u64 =
            played.lab.live_hosts().map(|(_, it)| it.game.workload(&it.sim).handoffs).sum();
        assert!(played.lab.nodes.len() < 2 || handoffs >= 200, "{handoffs}");
        assert!(printed(&mut played.lab).iter().filter(|it| *it == "true").count() >= 200);
    }
}

#[test]
fn each_kind_of_walk_does_what_it_says() {
    let mut played =
        Folder::new(LEVEL, &format!("{WALKER} Npc:place({{ at = vec(5, 0, 0) }})"), &[])
            .start(Deployment::lone(1), 1);
    let (player, point) = (avatar(&played.lab, 0), |x, z| Vec3::new(x, 0.0, z));
    let mut end_of = |walk: Walk, for_s| {
        played.send_on(walk);
        played.trail("Npc", for_s)
    };
    assert!(gap(*end_of(Walk::seek(point(20.0, 0.0)), 6).last().unwrap(), [20.0, 0.0]) < 1.5);
    assert!(
        (29.0..34.0).contains(&gap(
            *end_of(Walk::flee(player).within_m(30.0), 6).last().unwrap(),
            [0.0; 2]
        ))
    );
    assert!((1.0..4.5).contains(&gap(*end_of(Walk::follow(player), 10).last().unwrap(), [0.0; 2])));
    let square = [[10.0, 10.0], [20.0, 10.0], [20.0, 20.0]];
    let [first, second, third] = square.map(|[x, z]| point(x, z));
    let rounds = end_of(Walk::along(first, [second, third]).repeats(true), 30);
    for corner in square {
        assert!(
            rounds
                .array_windows()
                .filter(|[a, b]| gap(*a, corner) >= 1.5 && gap(*b, corner) < 1.5)
                .count()
                >= 2
        );
    }
    let roamed = end_of(Walk::wander(point(-30.0, 0.0)).within_m(6.0), 50).split_off(400);
    assert!(
        roamed.iter().all(|at| gap(*at, [-30.0, 0.0]) < 8.0)
            && roamed.iter().any(|at| (*at - roamed[0]).length() > 4.0)
    );
    end_of(Walk::face(point(1000.0, 0.0)), 3);
    assert!(played.lab.body(the(&played.lab, "Npc")).unwrap().yaw.abs_diff(0x4000) < 400);
    assert_eq!(printed(&mut played.lab), ["true"; 2]);
}

#[test]
fn a_walker_keeps_out_of_deep_water_and_to_a_cheap_road() {
    let script = "world.prefab('Npc', { walker = { speed_m_per_s = 5, costs = { dirt = 0.25 } } })";
    let mut played =
        Folder::new(ENDLESS, script, &[("land/land.toml", "water_m = 5\n[noise]\nheight_m = 0")])
            .start(Deployment::lone(1), 1);
    let brush = |radius_m| throng_sim::game::Brush::new(radius_m).falloff_m(1.0);
    played.handle(0, |turn| {
        turn.raise(
            turn.ground(-20.0, 20.0),
            throng_sim::game::Brush::new(14.0).falloff_m(12.0),
            -6.0,
        )?;
        (0..=10).map(|it| f64::from(it) * 4.0).try_for_each(|z| {
            turn.paint(turn.ground(28.0 - (z - 20.0).abs() * 0.4, z), brush(4.0), "dirt")
        })
    });
    played.spawn("Npc", [-20.0, 0.0]);
    played.send_on(Walk::to(Vec3::new(-20.0, 8.0, 40.0)));
    let trail = played.trail("Npc", 14);
    assert!(
        trail.iter().all(|at| at.y > 3.8) && gap(*trail.last().unwrap(), [-20.0, 40.0]) < 1.0,
        "{:?}",
        trail.last()
    );
    played
        .lab
        .intervene(Some(the(&played.lab, "Npc")), &|turn| turn.set_position(turn.ground(20.0, 0.0)))
        .unwrap();
    played.send_on(Walk::to(Vec3::new(20.0, 8.0, 40.0)));
    assert!(played.trail("Npc", 12).iter().any(|at| at.x > 24.0));
}

#[test]
fn mistakes_with_walkers_are_named() {
    for (script, said) in [
        ("world.prefab('A', { walker = {}, body = 'static' })", "a static body takes no `walker`"),
        (
            "world.prefab('A', { walker = {}, collider = { size = vec(1, 1, 1) } })",
            "a collider that is a cylinder",
        ),
        ("world.prefab('A', { walker = { speed = 2 } })", "there is no option `speed` in a walker"),
        (
            "world.prefab('A', { walker = { costs = { dirt = 2 } } })",
            "the land has no texture `dirt`",
        ),
        ("world.prefab('A', { senses = { sight_m = 1e6 } })", "`sight_m` must be from 0 to"),
        (
            "world.prefab('A', {}):mind({ plans = { { steps = { 'rest' } } }, tasks = { resr = print } })",
            "did you mean `resr`?",
        ),
        (
            "world.prefab('A', {}):mind({ plans = { { when = { at = vec(0, 0, 0) }, steps = {} } } })",
            "a plan can ask only that `at`",
        ),
        (
            "world.spawner('S', { prefab = world.prefab('A', { saved = true }) })",
            "a spawner makes nothing that is saved",
        ),
        (
            "world.spawner('S', { prefab = world.prefab('A', {}), during = { raid = {} } })",
            "there is no zone `raid`",
        ),
        (
            "world.spawner('S', { prefab = world.prefab('A', {}), group = { 3, 2 } })",
            "`group` must be from 1 to 2",
        ),
    ] {
        assert!(load_error(script).contains(said), "{}", load_error(script));
    }
}
