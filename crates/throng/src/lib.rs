//! Throng for games that are written in Rust, wholly or in part.
//!
//! The model is the one that Luau has, and `docs/scripts.md` describes both: [`Rules`] holds the
//! declarations, and each handler gets a [`Turn`], in which it writes only its own entity. Hand the
//! declarations to [`main`], and the program is the whole `throng` command with those rules built in.
//!
//! ```no_run
//! use throng::{Audience, BodyKind, Fault, Field, PrefabOptions, Rules};
//!
//! fn main() -> std::process::ExitCode {
//!     throng::main(declare)
//! }
//!
//! fn declare(rules: &mut Rules) -> Result<(), Fault> {
//!     let age = rules.component("Age", [("seconds", Field::int(0, 1 << 40))], Audience::Owner)?;
//!     let avatar = rules.prefab("Avatar", PrefabOptions::new().body(BodyKind::Avatar).with(age, []))?;
//!     let birthday = rules.timer("Birthday", Some(1.0))?;
//!     rules.on(avatar, birthday, move |turn| {
//!         let seconds: i64 = turn.own()?.get(age, "seconds")?;
//!         turn.set(age, "seconds", seconds + 1)
//!     })
//! }
//! ```
//!
//! The world's Luau scripts load after the Rust, and find its declarations with `world.find(name)`.
//! The function that declares is run again for each reload, so handlers keep their state in
//! components, as scripts do.

mod cli;
mod commands;
mod logging;
mod output;
mod types;

use std::{path::Path, process::ExitCode, sync::Arc};

pub use throng_sim::game::{
    Access, ActionOptions, Brush, ComponentOptions, CounterId, Cue, DeclaredId, EntityRef,
    EventOptions, Explosion, Fault, Fetch, Field, Filter, Given, Hit, Inventory, Joint, JointKind,
    LandObject, LeaderboardId, LobbyOptions, MessageId, Migration, Mind, Noise, PrefabOptions,
    QuestStage, QuestState, Recorded, Rules, Senses, Shot, Spawn, SpawnerOptions, Standing, Target,
    Task, TaskOutcome, TimerId, Transaction, Turn, Walk, WalkerOptions, Walking,
};
pub use throng_wire::{
    ActionId, ComponentId, EntityId, EventId, Fields, FromValue, InputId, PrefabId, Value, Vec3,
    catalogue::{Catalogue, ItemKind, Recipe, Usage},
    frame::Visibility,
    look::{
        Collider, Effect, EffectKind, Form, Light, Look, Models, Paint, Part, Piece, Substance,
        Surface,
    },
    saved::{Part as StackPart, Role, Stack},
    schema::{Audience, BodyKind},
    world::Vehicle,
};

/// Runs the `throng` command line, with a game's own declarations in every world that it loads.
pub fn main(declare: impl Fn(&mut Rules) -> Result<(), Fault> + Send + Sync + 'static) -> ExitCode {
    cli::run(Some(Arc::new(declare)))
}

/// Runs a world's Luau tests with a game's own declarations, as `throng test` does, for use in
/// `cargo test`. Gives how many passed, or the text of every failure.
///
/// ```
/// use throng::{ActionOptions, BodyKind, Fault, Field, PrefabOptions, Rules};
///
/// fn declare(rules: &mut Rules) -> Result<(), Fault> {
///     let avatar = rules.prefab("Avatar", PrefabOptions::new().body(BodyKind::Avatar))?;
///     let options = ActionOptions::new().result("twice", Field::int(0, 20));
///     let double = rules.action("Double", [("n", Field::int(0, 10))], options)?;
///     rules.on(avatar, double, |turn| turn.answer([("twice", (2 * turn.field::<i64>("n")?).into())]))
/// }
///
/// # let folder = tempfile::tempdir()?;
/// # let world = folder.path();
/// std::fs::write(world.join("world.toml"), "")?;
/// std::fs::create_dir(world.join("tests"))?;
/// std::fs::write(world.join("tests/double.luau"), r#"
///     local test = require("@throng/test")
///     test.case("four doubled is eight", function(stage)
///         test.equal(stage:act(stage:join("Ada"), "Double", { n = 4 }).result, { twice = 8 })
///     end)
/// "#)?;
/// assert_eq!(throng::test(world, declare), Ok(1));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn test(
    world: impl AsRef<Path>,
    declare: impl Fn(&mut Rules) -> Result<(), Fault> + Send + Sync + 'static,
) -> Result<usize, String> {
    let plan = throng_lab::testing::Plan { native: Some(Arc::new(declare)), ..Default::default() };
    let (mut passed, mut failures) = (0, Vec::new());
    let ran = throng_content::World::load(world.as_ref(), &[]).and_then(|world| {
        throng_lab::testing::run(&world, &plan, |case| match case.problem {
            Some(problem) => failures.push(format!("{}: {problem}", case.name)),
            None => passed += 1,
        })
    });
    failures.extend(ran.err().map(|problem| problem.to_string()));
    if failures.is_empty() { Ok(passed) } else { Err(failures.join("\n\n")) }
}

/// The `throng` command itself.
#[doc(hidden)]
pub fn command_line() -> ExitCode {
    cli::run(None)
}
