//! What a game maker is told of each common mistake.

use crate::scripted::*;

#[test]
fn a_mistake_in_a_declaration_is_named_with_its_line_and_what_would_do() {
    let mistakes = [
        ("local x = = 1", "Expected identifier"),
        ("world.prefab('A', { rnage_m = 1 })", "did you mean `range_m`?"),
        ("world.prefab('A', { body = 'dynamik' })", "did you mean `dynamic`?"),
        ("world.prefab('A', { body = 'dynamic' })", "a dynamic body needs a `collider`"),
        ("world.prefab('A', { look = { colour = 'red' } })", "write it like \"#ffcc00\""),
        ("world.prefab('A', { look = { light = { colour = 'warm' } } })", "`warm` is not a colour"),
        (
            "world.prefab('A', { look = { models = { by = 'Stance.state', files = { swiming = 'a.glb' } } } })",
            "did you mean `swimming`?",
        ),
        (
            "world.prefab('A', { look = { models = { by = 'Name.text', files = { Ada = 'a.glb' } } } })",
            "there is no model `a.glb`",
        ),
        ("world.prefab('A', { look = { label = 'Name.txet' } })", "did you mean `text`?"),
        (
            "world.prefab('A', { components = { Avatar } })",
            "must be a list of components, not a prefab",
        ),
        ("world.prefab('Avatar')", "`Avatar` is declared twice"),
        ("world.component('Team', {})", "one of the engine's own components"),
        ("world.component('my purse', {})", "letters, digits and `_`"),
        ("world.component('A', { n = 3 })", "`n` must be a kind of field"),
        ("world.component('A', { n = field.entity })", "call it"),
        ("world.component('A', { n = field.int(0, 5, 6) })", "a whole number from 0 to 5, not 6"),
        ("world.component('A', { n = field.list(field.text(100), 100) })", "the limit is 1000"),
        ("world.action('A', {}, { key = 'w' })", "the key `W` is taken"),
        ("world.action('A', {}, { range_m = 500 })", "`world.reach_m`"),
        ("world.prefab('A'):on(world.action('B', {}), print)", "goes to a player's avatar"),
        ("world.scenery({ at = vec(0, 0, 0), size = { 1, 1, 1 } })", "`size` must be a vector"),
        ("Avatar:spawn()", "while loading, use `place`"),
        ("Avatar.on(world.Spawned, print)", "a method is called with `:`"),
        ("require('other')", "require(\"./other\")"),
        ("print(world.center)", "did you mean `centre`?"),
        ("field.string(9)", "there are: bool, entity, enum"),
        ("world.find('Later')", "files load in the order of their paths"),
        ("prnit(1)", "did you mean `print`?"),
    ];
    for (mistake, advice) in mistakes {
        let error = load_error(&format!("\n{mistake}"));
        assert!(
            error.contains(advice) && error.contains("--> scripts/main.luau:2\n"),
            "{mistake}: {error}"
        );
    }
}

#[test]
fn a_mistake_in_a_handler_is_named_with_its_line_and_changes_nothing() {
    let mistakes = [
        (
            "chest:get(Purse).coins = 5",
            "`other:send(SetPurse, { coins = ... })`, and make the change in `Chest:on(SetPurse, ...)`",
        ),
        ("chest.position = self.position", "other:send(SetPosition, { position = ... })"),
        ("chest:despawn()", "other:send(Despawn)"),
        ("table.insert(chest:get(Purse).gems, 1)", "send that entity a message"),
        ("self:get(Purse).coins = -1", "`Purse.coins` must be a whole number from 0 to 9, not -1"),
        ("self:get(Purse).coins = 0.5", "not 0.5"),
        ("self:get(Purse).coin = 1", "did you mean `coins`?"),
        (
            "self:get(Purse).gems = { 1, 'two' }",
            "`Purse.gems[2]` must be a whole number from 0 to 9, not \"two\"",
        ),
        ("self.coins = 1", "state lives in components"),
        ("print(self.postion)", "did you mean `position`?"),
        ("print(self[Purse])", "a component is read with `get`"),
        ("self.get(Purse)", "a method is called with `:`"),
        ("self:despawn()", "an avatar goes only when its player does"),
        ("self:start(Nap, 1)", "`Avatar` does nothing when `Nap` fires"),
        ("print(far.position)", "farther away than the world's `reach_m`"),
        ("print(Chest:spawn().position)", "it is new on this tick"),
        ("world.component('Late', {})", "works only while the scripts load"),
    ];
    for (mistake, advice) in mistakes {
        let mut lab = play(&format!(
            "local Purse = world.component('Purse', {{ coins = field.int(0, 9), gems = field.list(field.int(0, 9), 3) }})
            local Chest, Nap = world.prefab('Chest', {{ components = {{ Purse }} }}), world.timer('Nap')
            local chest, far = Chest:place(), Chest:place({{ at = vec(200, 0, 0) }})
            Avatar:on(world.action('Do', {{}}), function(self) self:add(Purse); chest:send(world.Spawned)
                {mistake}
            end)"
        ));
        act(&mut lab, 0, "Do", &[]).expect_err(mistake);
        let fault = &faults(&lab)[0];
        assert!(
            fault.contains(advice) && fault.contains("--> scripts/main.luau:5\n"),
            "{mistake}: {fault}"
        );
        assert_eq!(
            (seen(&lab, 0, avatar(&lab, 0), "Purse.coins"), lab.hosts[0].sim.entity_count()),
            (None, 3)
        );
    }
}

#[test]
fn a_player_whom_the_rules_refuse_or_fail_is_told_so() {
    for (body, detail) in [
        ("world.refuse('Closed today')", "Closed today"),
        ("Avatar:spawn()", "could not make your avatar"),
    ] {
        let mut lab = throng_lab::Lab::new(
            &world(&format!("world.on_join(function() {body} end)")),
            1,
            1,
            |_| {},
        );
        lab.join(Default::default(), None);
        lab.run(crate::stage::seconds(1.0));
        let throng_client::Status::Closed(closed) = lab.players[0].session.status() else {
            panic!()
        };
        assert!(
            closed.reason == throng_client::CloseReason::Refused && closed.detail.contains(detail)
        );
        assert_eq!(lab.hosts[0].sim.entity_count(), 0);
    }
}
