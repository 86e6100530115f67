//! `throng check`

use std::path::Path;

use throng_content::{Code, Printable, Problem, World, pack, quests};
use throng_lab::{bots::behaviours, testing};
use throng_script::{Brains, Sandbox, Sources};
use throng_server::{Assembly, Jwt, Native};
use throng_wire::{control::Behaviours, saved::Opening};

use super::{StoreArguments, WorldArguments};
use crate::output::{Outcome, Output};

/// Load a world without running it, and report every problem
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng check examples/skirmish")]
pub struct Check {
    #[command(flatten)]
    world: WorldArguments,
    #[command(flatten)]
    store: StoreArguments,
    #[command(flatten)]
    output: Output,
}

impl Check {
    pub fn run(self, native: Option<Native>) -> Outcome {
        let mut problems = Vec::new();
        let world = World::load_all(&self.world.world, &self.world.overrides, None)
            .map_err(|found| problems = found)
            .ok();
        problems.extend(world.iter().filter_map(|it| pack::verify(it, &self.world.world).err()));
        let folder = world.as_ref().map_or(&self.world.world, |world| &world.folder);
        let unreadable = unparsable(folder);
        // A file that does not parse would only be reported again by whatever requires it.
        match &world {
            Some(world) if unreadable.is_empty() => {
                let store = self.store.open_if_any(folder)?;
                let opening =
                    store.map(|mut store| throng_store::opening(&mut *store)).transpose()?;
                problems.extend(loading_problems(world, native, &opening.unwrap_or_default()))
            }
            _ => problems.extend(unreadable),
        }
        let mut texts: Vec<String> = Vec::new();
        for text in problems.iter().map(Problem::to_string) {
            texts.extend((!texts.contains(&text)).then_some(text));
        }
        let listed: String = texts.iter().map(|text| format!("error: {text}\n\n")).collect();
        world.iter().flat_map(|it| &it.notes).for_each(|it| eprintln!("note: {}", Printable(it)));
        let said = if texts.is_empty() { "No problems found.\n" } else { &listed };
        self.output
            .print_or(&serde_json::json!({ "ok": texts.is_empty(), "problems": texts }), said)?;
        match texts.len() {
            0 => Ok(()),
            1 => Err("the world has a problem".into()),
            count => Err(format!("the world has {count} problems").into()),
        }
    }
}

fn unparsable(folder: &Path) -> Vec<Problem> {
    let check = |sources: Sources| -> Vec<_> {
        Sandbox::check_syntax(&sources)
            .iter()
            .map(|fault| Problem::of_fault(fault, folder, &sources))
            .collect()
    };
    let folders = [Code::FOLDERS[0], Code::FOLDERS[1], "tests"];
    folders
        .into_iter()
        .flat_map(|within| {
            throng_content::read_luau(folder, within).map_or_else(|it| vec![it], check)
        })
        .collect()
}

fn loading_problems(world: &World, native: Option<Native>, opening: &Opening) -> Vec<Problem> {
    let bots = &world.code.bots;
    let mut problems = match Assembly::new(world, native).start(opening) {
        Ok((sim, _)) => world
            .code
            .items
            .check(&sim.world().catalogue.stations.values().map(String::as_str).collect()),
        Err(problem) => vec![problem],
    };
    let quests = world.code.content.quests.iter();
    problems.extend(quests.filter_map(|quest| quests::prove(quest, &world.folder).err()));
    problems.extend(quests::stray_events(
        &world.code.content.quests,
        &world.code.scripts,
        &world.folder,
    ));
    problems.extend(Jwt::of(world).err());
    let faults = Brains::names(bots).filter_map(|name| Brains::load(bots, name, drop).err());
    problems.extend(faults.map(|fault| Problem::of_fault(&fault, &world.folder, bots)));
    let offered =
        Behaviours { default: world.settings.bots.behaviour.clone(), files: bots.clone() };
    problems.extend(behaviours::choose(offered, None).err().map(|fault| {
        let problem = Problem::new(
            &world.folder.join("world.toml"),
            format!("in `bots.behaviour`: {}", fault.cause()),
        );
        problem.with_help(fault.help().unwrap_or_default())
    }));
    problems.extend(testing::check(world));
    problems
}
