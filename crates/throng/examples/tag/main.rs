//! Tag, with its rules in Rust and its map in Luau. From the repository's root:
//!
//!     cargo run --release --example tag -- run crates/throng/examples/tag

use throng::{
    ActionOptions, Audience, BodyKind, EntityId, Fault, Field, Filter, Look, Paint, PrefabOptions,
    Rules,
};

fn main() -> std::process::ExitCode {
    throng::main(declare)
}

fn declare(rules: &mut Rules) -> Result<(), Fault> {
    let role = rules.component("Role", [("it", Field::bool())], Audience::Everyone)?;
    let mut look = Look::default();
    (look.model, look.label) = (Some(Look::FIGURE.into()), Some("Name.text".into()));
    look.colour = Some(Paint::chosen("Role.it", [("true", "#ff5a3c"), ("false", "#4aa3ff")]));
    let runner = rules
        .prefab("Runner", PrefabOptions::new().body(BodyKind::Avatar).with(role, []).look(look))?;

    let options = ActionOptions::new().targets([runner]).range_m(2).key("E").prompt("Tag");
    let tag = rules.action("Tag", [("target", Field::entity())], options)?;
    let tagged = rules.message("Tagged", [])?;
    rules.on(runner, tag, move |turn| {
        let (true, Some(target)) =
            (turn.own()?.get(role, "it")?, turn.field::<Option<EntityId>>("target")?)
        else {
            return Err(Fault::refusal("You are not it"));
        };
        turn.set(role, "it", false)?;
        turn.send(target, tagged, [])
    })?;
    rules.on(runner, tagged, move |turn| turn.set(role, "it", true))?;

    // Each runner's turn comes on a tick of its own, so two do not become it at once.
    let look_round = rules.timer("LookRound", Some(2.0))?;
    rules.on(runner, look_round, move |turn| {
        let others = turn.nearby(turn.own()?.position(), 100.0, &Filter::new().prefab(runner))?;
        let is_it =
            |id: &EntityId| turn.entity(*id).and_then(|other| other.get(role, "it")) == Ok(true);
        if others.iter().any(is_it) { Ok(()) } else { turn.set(role, "it", true) }
    })
}

#[test]
fn the_worlds_own_tests_pass() {
    assert_eq!(throng::test(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/tag"), declare), Ok(1));
}
