//! Runs a world's own Luau tests: each case in a fresh world, in virtual time, with real clients.

mod assertions;
mod stage;

use std::{cell::RefCell, rc::Rc};

use mlua::Function;
use serde::Serialize;
use throng_content::{Problem, World};
use throng_script::{Limit, Sandbox, Sources, raise};
use throng_server::Native;
use throng_sim::game::{Fault, Notice};

use self::stage::Stage;
use crate::{Deployment, Lab};

#[derive(Clone, Default)]
pub struct Plan {
    pub native: Option<Native>,
    /// Only cases whose file or name holds this are run.
    pub filter: Option<String>,
    /// The scripts are loaded afresh on every tick, so any state that they held would be lost.
    pub rebuilds: bool,
    /// Every entity goes to another sim on every tick, so whatever depends on borders would show.
    pub hands_off: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Case {
    pub file: String,
    pub name: String,
    pub problem: Option<String>,
    /// What the test and the scripts printed.
    pub printed: Vec<String>,
}

/// Runs the files at the top of `tests`; those in its subfolders are there to be required.
pub fn run(world: &World, plan: &Plan, mut report: impl FnMut(Case)) -> Result<(), Problem> {
    let tests = throng_content::read_luau(&world.folder, "tests")?;
    Lab::try_new(world, plan.native.clone(), Deployment::lone(1), 0, |_| {})?;
    let mut all = tests.clone();
    all.extend(world.code.scripts.clone().into_iter().chain(world.code.bots.clone()));
    let explain = |fault: Fault| Problem::of_fault(&fault, &world.folder, &all).to_string();

    for file in tests.keys().filter(|path| path.matches('/').count() == 1) {
        let printed = Rc::new(RefCell::new(Vec::new()));
        let case = |name: &str, outcome: Result<(), Fault>| Case {
            file: file.clone(),
            name: name.into(),
            problem: outcome.err().map(explain),
            printed: printed.take(),
        };
        let suite = match Suite::load(&all, file, &printed) {
            Ok(suite) => suite,
            Err(fault) => {
                report(case("loading the file", Err(fault)));
                continue;
            }
        };
        let is_wanted = |name: &str| {
            plan.filter.as_ref().is_none_or(|it| name.contains(it) || file.contains(it))
        };
        for (name, body) in suite.cases.take().iter().filter(|(name, _)| is_wanted(name)) {
            report(case(name, suite.run(world, plan, body, &printed)));
        }
    }
    Ok(())
}

/// Loads each test file and runs none of its cases.
pub fn check(world: &World) -> Vec<Problem> {
    let mut all = match throng_content::read_luau(&world.folder, "tests") {
        Ok(tests) => tests,
        Err(problem) => return vec![problem],
    };
    let files: Vec<_> = all.keys().filter(|path| path.matches('/').count() == 1).cloned().collect();
    all.extend(world.code.scripts.clone());
    let faults = files.iter().filter_map(|file| Suite::load(&all, file, &Rc::default()).err());
    faults.map(|fault| Problem::of_fault(&fault, &world.folder, &all)).collect()
}

type Printed = Rc<RefCell<Vec<String>>>;

struct Suite {
    sandbox: Sandbox,
    cases: Rc<RefCell<Vec<(String, Function)>>>,
}

impl Suite {
    fn load(sources: &Sources, file: &str, printed: &Printed) -> Result<Suite, Fault> {
        let (printed, cases) = (printed.clone(), Rc::new(RefCell::new(Vec::new())));
        let sandbox = Sandbox::new(sources, move |line| printed.borrow_mut().push(line))?;
        let prepare = |cases: Rc<RefCell<Vec<(String, Function)>>>| {
            let module = assertions::module(&sandbox)?;
            let case =
                sandbox.lua.create_function(move |_, (name, body): (String, Function)| {
                    let mut cases = cases.borrow_mut();
                    if cases.iter().any(|(known, _)| *known == name) {
                        return Err(raise(Fault::new(format!("two cases are called {name:?}"))));
                    }
                    cases.push((name, body));
                    Ok(())
                })?;
            module.raw_set("case", case)?;
            sandbox.seal("@throng/test", module)
        };
        prepare(cases.clone()).map_err(|error| sandbox.fault_of(&error))?;
        sandbox.require(file)?;
        Ok(Suite { sandbox, cases })
    }

    fn run(
        &self,
        world: &World,
        plan: &Plan,
        body: &Function,
        printed: &Printed,
    ) -> Result<(), Fault> {
        let deployment = if plan.hands_off { Deployment::restless() } else { Deployment::lone(1) };
        let mut lab =
            Lab::try_new(world, plan.native.clone(), deployment, world.settings.world.seed, |_| {})
                .map_err(|problem| Fault::new(problem.to_string()))?;
        lab.rebuilds = plan.rebuilds;
        // What is placed can be read from the first tick on.
        lab.run_tick();
        let lab = Rc::new(RefCell::new(lab));
        let stage = Stage::new(lab.clone(), self.sandbox.convert.clone());
        let (outcome, _) = self.sandbox.call::<()>(Limit::TEST, body, stage);
        // A handler's failure comes first, as it is likely what made an assertion fail.
        let mut failed = None;
        for notice in lab.borrow_mut().notices.drain(..) {
            match notice {
                Notice::Printed(line) => printed.borrow_mut().push(line),
                Notice::Failed(fault) => _ = failed.get_or_insert(fault),
                _ => {}
            }
        }
        failed.map_or(outcome, Err)
    }
}
