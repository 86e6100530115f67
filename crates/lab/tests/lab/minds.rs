use throng_lab::Deployment;

use crate::{
    scripted::{all, at, avatar, faults, printed, the},
    stage::seconds,
    streamed::{Folder, Played},
    walkers::LEVEL,
};

const WOODCUTTER: &str = "
    local Hands = world.component('Hands', { axe = field.bool(), logs = field.int(0, 9) }, { saved = true })
    local Npc = world.prefab('Npc', { walker = { speed_m_per_s = 4 }, components = { Hands }, saved = true })
    local function say(name, run) return function(self) print(name) run(self) end end
    Npc:mind({
        facts = function(self) return { axe = self:get(Hands).axe, laden = self:get(Hands).logs > 0 } end,
        plans = { { when = { laden = true }, steps = { 'rest' } }, { steps = { 'have_axe', 'to_grove', 'chop' } } },
        tasks = {
            have_axe = { plans = { { when = { axe = true }, steps = {} }, { steps = { 'to_shed', 'take_axe' } } } },
            to_shed = say('to_shed', function(self) self:walk({ to = vec(10, 0, -20) }) end),
            take_axe = { sets = { axe = true }, run = say('take_axe', function(self) self:get(Hands).axe = true end) },
            to_grove = say('to_grove', function(self) self:walk({ to = vec(10, 0, 30) }) end),
            chop = { needs = { axe = true }, run = say('chop', function(self) self:get(Hands).logs += 1 end) },
            rest = { seconds = 1000, run = say('rest', function() end) },
        },
    })
    Npc:place({ at = vec(10, 0, 0) })";
const WATCHER: &str = "
    local Npc = world.prefab('Npc', { walker = {}, senses = { sight_m = 20, sight_degrees = 90, memory_s = 2, hearing_m = 30 } })
    Npc:mind({
        facts = function(self) return { seen = self:sees(), heard = self:hears('shout') } end,
        plans = { { when = { seen = true }, steps = { 'seen' } }, { when = { heard = true }, steps = { 'heard' } }, { steps = { 'calm' } } },
        tasks = {
            seen = { seconds = 999, run = function(_, facts) print(if facts.seen:is(Avatar) then 'seen' else '?') end },
            heard = { seconds = 999, run = function(_, facts) print(`heard {math.round(facts.heard.at.z)}`) end },
            calm = { seconds = 999, run = function() print('calm') end },
        },
    })
    world.scenery({ at = vec(5, 0, 8), size = vec(4, 3, 0.5) })
    Npc:place({ at = vec(0, 0, 3) })";

#[test]
fn a_mind_breaks_a_task_down_and_keeps_its_place_through_reloads_handoffs_and_a_restart() {
    for mut played in Folder::new(LEVEL, WOODCUTTER, &[]).everywhere(1) {
        played.lab.run(seconds(5.5));
        played.reload();
        assert_eq!(printed(&mut played.lab), ["to_shed", "take_axe", "to_grove"]);
        played.restart();
        played.lab.run(seconds(14.0));
        assert_eq!(printed(&mut played.lab), ["chop", "rest"]);
        assert!((at(&played.lab, the(&played.lab, "Npc")).z - 30.0).abs() < 1.0);
    }
}

#[test]
fn a_task_that_fails_makes_way_for_the_next_plan_and_is_tried_again_later() {
    let script = "
        local Npc = world.prefab('Npc', { walker = {} })
        Npc:mind({
            plans = { { steps = { 'visit' } }, { steps = { 'sulk' } } },
            tasks = {
                visit = function(self) print('visit') self:walk({ to = vec(20, 0, 20) }) end,
                sulk = { seconds = 99, run = function() print('sulk') end },
            },
        })
        for _, side in { vec(0, 0, 3), vec(0, 0, -3), vec(3, 0, 0), vec(-3, 0, 0) } do
            world.scenery({ at = vec(20, 0, 20) + side, size = vec(7, 3, 0.5), yaw = side:yaw() })
        end
        Npc:place({ at = vec(5, 0, 5) })";
    let mut played = Folder::new(LEVEL, script, &[]).start(Deployment::lone(1), 1);
    played.lab.run(seconds(6.0));
    assert_eq!(printed(&mut played.lab), ["visit", "sulk", "visit", "sulk"]);
}

#[test]
fn a_task_that_is_its_own_step_is_named_and_holds_up_nothing() {
    let script = "local Npc = world.prefab('Npc', {})
        Npc:mind({ plans = { { steps = { 'a' } } }, tasks = { a = { plans = { { steps = { 'a' } } } } } }) Npc:place({})";
    let played = Folder::new(LEVEL, script, &[]).start(Deployment::lone(1), 1);
    assert!(matches!(&faults(&played.lab)[..], [only] if only.contains("among its own steps")));
}

#[test]
fn an_npc_sees_in_its_cone_and_not_through_walls_remembers_and_hears() {
    for mut played in Folder::new(LEVEL, WATCHER, &[]).everywhere(1) {
        let mut after = |place: [f64; 2], shout_m: f64| {
            played.leap(0, place);
            played.handle(0, |turn| turn.noise("shout", shout_m));
            played.lab.run(seconds(2.5));
            printed(&mut played.lab)
        };
        assert_eq!(after([0.0, -8.0], 0.0), ["calm"], "behind it");
        assert_eq!(after([0.0, 30.0], 20.0), [""; 0], "too far to see, and too quiet");
        assert_eq!(after([9.0, 13.0], 0.0), [""; 0], "behind a wall");
        assert_eq!(after([9.0, 13.0], 20.0), ["heard 13", "calm"]);
        assert_eq!(after([-5.0, 15.0], 0.0), ["seen"]);
        played.leap(0, [9.0, 13.0]);
        assert_eq!(printed(&mut played.lab), [""; 0], "it remembers");
        played.lab.run(seconds(2.0));
        assert_eq!(printed(&mut played.lab), ["calm"]);
    }
}

#[test]
fn npcs_think_less_far_from_players_and_sleep_where_nobody_is() {
    let script = "local Npc = world.prefab('Npc', { walker = {} })
        Npc:mind({ plans = { { steps = { 'roam' } } }, tasks = { roam = function(self) self:walk({ wander = self.home }) end } })
        Npc:place({ at = vec(16, 0, 16) })";
    let mut played = Folder::new(LEVEL, script, &[]).start(Deployment::lone(1), 1);
    let mut life_at = |x: f64| {
        played.leap(0, [x, 16.0]);
        played.lab.run(seconds(2.0));
        let (before, trail) = (played.lab.hosts[0].game.handlers_run, played.trail("Npc", 10));
        let host = &played.lab.hosts[0];
        (
            host.game.handlers_run - before,
            host.sim.awake_walkers(),
            trail.iter().any(|at| *at != trail[0]),
        )
    };
    assert_eq!(
        [40.0, 130.0, 400.0, 40.0].map(&mut life_at),
        [(20, 1, true), (5, 1, true), (0, 0, false), (20, 1, true)]
    );
}

const PACKS: &str = "
    local Wolf = world.prefab('Wolf', { walker = {}, range_m = 60 })
    Wolf:on(world.Spawned, function(self)
        local nearest = world.nearest(self.position, 100, { prefab = Avatar })
        assert(not nearest or (nearest.position - self.position):length() > 60, 'in plain view')
        assert(not self.leader or self.home ~= nil)
    end)
    world.spawner('Wolves', { prefab = Wolf, group = { 2, 3 }, every_s = 1, per_area = 6, area_m = 300, per_world = 10,
        where = function(at) return at.z > -50 end, during = { truce = { per_world = 2 } } })";

fn wolves_after(played: &mut Played, for_s: u32) -> usize {
    let counts: Vec<_> = (0..for_s)
        .map(|_| (played.lab.run(seconds(1.0)), all(&played.lab, "Wolf").len()).1)
        .collect();
    assert!(
        counts.iter().all(|count| *count <= 10) && printed(&mut played.lab).is_empty(),
        "{counts:?}"
    );
    counts[counts.len() - 1]
}

#[test]
fn spawners_keep_to_their_caps_out_of_sight_and_a_mission_lowers_them() {
    let folder =
        Folder::new(LEVEL, PACKS, &[("zones/truce.toml", "loaded = false\nparties = false")]);
    for deployment in [Deployment::lone(1), Deployment::cluster(2), Deployment::restless()] {
        let mut played = folder.start(deployment, 2);
        played.leap(0, [-300.0, 0.0]);
        played.leap(1, [-300.0, 0.0]);
        assert!(
            (5..=6).contains(&wolves_after(&mut played, 50)),
            "those that were left have gone, and one area is full"
        );
        assert!(
            all(&played.lab, "Wolf")
                .into_iter()
                .map(|id| at(&played.lab, id))
                .all(|at| at.z > -56.0 && at.x < -150.0)
        );
        played.leap(1, [300.0, 0.0]);
        assert!((9..=10).contains(&wolves_after(&mut played, 12)), "the world is full");
        played
            .lab
            .intervene(Some(avatar(&played.lab, 0)), &|turn| turn.load_zone("truce", None))
            .unwrap();
        assert!(wolves_after(&mut played, 6) <= 2);
    }
}

#[test]
fn under_overload_minds_think_half_as_often() {
    let script = "
        local Npc = world.prefab('Npc', { walker = {} })
        Npc:mind({
            facts = function() print('thought') return {} end,
            plans = { { steps = { 'rest' } } },
            tasks = { rest = { seconds = 999, run = function() end } },
        })
        Npc:place({ at = vec(0, 0, 3) })";
    let mut played = Folder::new(LEVEL, script, &[]).start(Deployment::lone(1), 1);
    let thoughts = [false, true, false].map(|are_slow| {
        played.lab.hosts[0].sim.slow_minds(are_slow);
        played.lab.run(seconds(2.0));
        printed(&mut played.lab);
        played.lab.run(seconds(4.0));
        printed(&mut played.lab).len()
    });
    assert_eq!(thoughts, [8, 4, 8]);
}
