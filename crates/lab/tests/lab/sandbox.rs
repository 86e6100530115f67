use throng_client::{RefusalReason, Value};

use crate::{
    scripted::*,
    stage::{Stage, seconds},
};

/// A world in which `Do` runs `body`, and a clock counts its tenths of a second.
fn doing(body: &str) -> throng_lab::Lab {
    play(&format!(
        "local Do, Tenth = world.action('Do', {{}}), world.timer('Tenth', {{ every_s = 0.1 }})
        Avatar:on(Do, function(self)
            {body}
        end)
        local Age = world.component('Age', {{ tenths = field.int(0, 1e9) }})
        local Clock = world.prefab('Clock', {{ components = {{ Age }} }})
        Clock:place()
        Clock:on(Tenth, function(self) self:get(Age).tenths += 1 end)"
    ))
}

#[test]
fn a_position_of_nan_or_infinity_is_an_error_with_file_and_line_and_the_last_good_one_stays() {
    let writes = [
        "self.position = vec(0/0, 0, 0)",
        "self.position = vec(0, math.huge, 0)",
        "self.velocity = vec(0, 0, -1/0)",
        "self:push(vec(0/0, 1, 0))",
        "self.yaw = 0/0",
        "Avatar:spawn({ at = vec(1, 0/0, 1) })",
    ];
    for write in writes {
        let mut lab = doing(&format!("self.position = vec(5, 0, 5); {write}"));
        assert_eq!(act(&mut lab, 0, "Do", &[]).unwrap_err().reason, RefusalReason::Fault);
        let [fault] = &faults(&lab)[..] else { panic!("{:?}", faults(&lab)) };
        assert!(fault.contains("--> scripts/main.luau:3\n") && fault.contains(write), "{fault}");
        assert_eq!(lab.eye(), [0.0; 3].into());
        lab.hosts[0].game.is_paused = true;
        lab.settle();
    }
}

#[test]
fn a_script_that_loops_recurses_or_eats_memory_fails_alone_and_the_world_goes_on() {
    let gluttons = [
        ("while true do end", "runs too long"),
        ("while true do pcall(function() while true do end end) end", "runs too long"),
        ("string.find(string.rep('a', 300), string.rep('a-', 40) .. 'b')", "runs too long"),
        ("local function deeper() return 1 + deeper() end; deeper()", "calls itself too deeply"),
        (
            "local t = setmetatable({}, { __index = function(t, k) return t[k] end }); print(t.x)",
            "calls itself too deeply",
        ),
        (
            "local all = {}; while true do table.insert(all, string.rep('x', 100000) .. #all) end",
            "memory",
        ),
        ("local huge = string.rep('x', 1e9)", "memory"),
        ("local text = 'x'; while true do text ..= text end", "memory"),
        ("table.move({}, 1, 2e9, 2)", "runs too long"),
        (
            "string.find(string.rep('a', 2e6), string.rep('a', 1e6) .. 'b', 1, true)",
            "runs too long",
        ),
        ("string.split(string.rep('a', 2e6), string.rep('a', 1e6) .. 'b')", "runs too long"),
        (
            "local big = table.create(100000, 0); for _ = 1, 1000 do table.find(big, 1) end",
            "runs too long",
        ),
        ("for _ = 1, 20100 do pcall(self.send, self, world.Spawned) end", "too much in one call"),
        ("while true do Avatar:spawn() end", "too much in one call"),
        ("while true do world.nearby(self.position, 100) end", "too much in one call"),
    ];
    for (glutton, cause) in gluttons {
        let mut lab = doing(glutton);
        let clock = the(&lab, "Clock");
        let Some(Value::Int(before)) = seen(&lab, 0, clock, "Age.tenths") else { panic!() };
        (0..5).for_each(|_| {
            assert_eq!(act(&mut lab, 0, "Do", &[]).unwrap_err().reason, RefusalReason::Fault)
        });
        let [fault] = &faults(&lab)[..] else { panic!("{glutton}: {:?}", faults(&lab)) };
        assert!(
            fault.contains(cause) && fault.contains("scripts/main.luau:"),
            "{glutton}: {fault}"
        );
        assert_eq!(
            (seen(&lab, 0, clock, "Age.tenths"), lab.hosts[0].sim.entity_count()),
            (Some(Value::Int(before + 15)), 2)
        );
    }
}

#[test]
fn a_table_that_holds_one_long_text_many_times_over_is_not_copied_out_of_the_sandbox() {
    let mut lab = play(
        "local Notes = world.message('Notes', { all = field.list(field.text(20), 4) })
        Avatar:on(world.action('Do', {}), function(self)
            local long = string.rep('x', 1e6)
            print(table.unpack(table.create(5000, long)))
            print((pcall(self.send, self, Notes, { all = table.create(5000, long) })))
        end)",
    );
    act(&mut lab, 0, "Do", &[]).unwrap();
    assert_eq!(printed(&mut lab), ["x".repeat(2000), "false".into()]);
}

#[test]
fn a_handler_that_fails_on_every_tick_is_reported_once_with_its_trace() {
    let mut lab = play(
        "local Think = world.timer('Think', { every_s = 0 })
        local function ponder(self)
            error('no idea')
        end
        Avatar:on(Think, function(self)
            ponder(self)
        end)",
    );
    lab.add_player();
    let report = "no idea\n  --> scripts/main.luau:3\n   | error('no idea')\n   = from scripts/main.luau:6\n   = in Avatar:on(Think)";
    assert_eq!(faults(&lab), [report]);
}

#[test]
fn an_endless_loop_on_a_thousand_entities_and_a_storm_of_messages_are_bounded() {
    let mut lab = play(
        "local Spin, Echo = world.timer('Spin', { every_s = 0 }), world.message('Echo', {})
        local Top = world.prefab('Top')
        for x = 1, 1000 do Top:place({ at = vec(x / 10, 0, 0) }) end
        Top:on(Spin, function() while true do end end)
        local Do = world.action('Do', {})
        Avatar:on(Do, function(self) self:send(Echo) end)
        Avatar:on(Echo, function(self) for _ = 1, 2000 do self:send(Echo) end end)",
    );
    let before = lab.hosts[0].game.handlers_run;
    lab.run_tick();
    assert!(lab.hosts[0].game.handlers_run - before <= 3);
    act(&mut lab, 0, "Do", &[]).unwrap();
    lab.run(seconds(1.0));
    assert!(lab.hosts[0].game.post_len() <= 1 << 19);
    assert!(faults(&lab)[1].contains("messages are waiting already"));
    lab.settle();
}

#[test]
fn scripts_have_no_files_network_or_clock() {
    for outside in [
        "os.time()",
        "io.open('x')",
        "debug.traceback()",
        "coroutine.wrap(print)",
        "buffer.create(1)",
        "loadstring('')",
        "getfenv()",
        "gcinfo()",
    ] {
        assert!(load_error(outside).contains("is not defined"), "{outside}");
    }
    assert!(load_error("require('../../../etc/passwd')").contains("there is no file"));
    assert!(load_error("while true do end").contains("runs too long"));
    assert!(
        load_error(&format!("local _ = {}1{}", "(".repeat(5000), ")".repeat(5000)))
            .contains("recursion")
    );
}

#[test]
fn a_handler_that_would_keep_state_is_refused_on_loading() {
    let on = |body: &str| format!("Avatar:on(world.Spawned, function() {body} end)");
    let keepers = [
        format!("local count = 0\n{}", on("count += 1")),
        format!("local count = 0\nlocal function bump() count = 1 end {}", on("bump()")),
        format!("local count = 0\n{}", on("pcall(function() count = 1 end)")),
        format!(
            "local function counter() local count = 0\nreturn function() count += 1 end end local all = {{ next = counter() }} {}",
            on("all.next()")
        ),
    ];
    for keeper in keepers {
        let error = load_error(&keeper);
        assert!(
            error.starts_with("a handler assigns `count`") && error.contains("main.luau:2\n"),
            "{error}"
        );
    }
    assert!(load_error(&on("total = 1")).starts_with("`total` is assigned, but is not a local"));

    // Counting while loading, and in a handler's own locals, is no state.
    let counting = on("local n = 0; local function up() n += 1 end; up(); print(n + made)");
    let mut lab =
        play(&format!("local made = 0; local function make() made += 1 end; make(); {counting}"));
    assert_eq!(printed(&mut lab), ["2"]);
}

#[test]
fn every_table_that_a_handler_can_reach_is_frozen() {
    let writes = [
        "deep.inner.n = 1",
        "table.insert(deep, 1)",
        "rawset(deep, 1, 1)",
        "getmetatable(deep).n = 1",
        "math.pi = 3",
        "world.n = 1",
        "getmetatable('').n = 1",
        "self.position.x = 1",
    ];
    for write in writes {
        let lab = play(&format!(
            "local deep = setmetatable({{ inner = {{}} }}, {{}}); Avatar:on(world.Spawned, function(self) {write} end)"
        ));
        assert!(
            faults(&lab)[0].starts_with("this table cannot be changed"),
            "{write}: {:?}",
            faults(&lab)
        );
    }
}

#[test]
fn one_entity_that_keeps_looping_costs_its_fellows_no_message() {
    let mut lab = play(
        "local Cog, Turn = world.prefab('Cog'), world.message('Turn', {})
        local bad, good = Cog:place(), Cog:place()
        Cog:on(Turn, function(self) while self == bad do end; self:despawn() end)
        Avatar:on(world.action('Do', {}), function() for _ = 1, 5 do bad:send(Turn) end; good:send(Turn, nil, 0.2) end)",
    );
    act(&mut lab, 0, "Do", &[]).unwrap();
    assert_eq!((all(&lab, "Cog").len(), faults(&lab).len()), (1, 1));
}
