//! Quests: reads their files, and proves what a player can and cannot do in each.

mod file;
mod net;

use std::path::Path;

use throng_nets::{Extent, Limits, Net, Report, explore};
use throng_script::Sources;
use throng_sim::game::{Quest, Trigger, spelling::suggestion};

pub use self::net::net_of;
use crate::{Problem, pipeline::Build};

const MAX_FILE_MIB: u64 = 1;
/// In all of a world's quests.
const MAX_STEPS: usize = 2000;

/// One quest's file, with no world around it.
pub fn read_file(path: &Path) -> Result<Quest, Problem> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    file::read(path, &name, &crate::read_text(path, MAX_FILE_MIB)?)
}

pub(crate) fn read(build: &Build) -> Result<Vec<Quest>, Problem> {
    let (mut quests, mut steps) = (Vec::<Quest>::new(), 0);
    for (name, path) in build.files.iter().filter(|(name, _)| name.starts_with("quests/")) {
        if crate::file::has_extension(path, &["json", "yaml", "yml", "luau", "pnml"]) {
            return Err(Problem::new(
                path,
                "nothing reads this: quests are in files that end in `.toml`",
            ));
        } else if !crate::file::has_extension(path, &["toml"]) {
            continue;
        }
        let quest = file::read(path, name, &build.text(name, MAX_FILE_MIB)?.1)?;
        steps += quest.steps.len();
        if let Some(other) = quests.iter().find(|other| other.name == quest.name) {
            return Err(Problem::new(
                path,
                format!("this and {} both stand for the quest `{}`", other.file, quest.name),
            ));
        } else if steps > MAX_STEPS {
            return Err(Problem::new(
                path,
                format!("a world's quests have at most {MAX_STEPS} steps in all"),
            ));
        }
        quests.push(quest);
    }
    check_order(&quests).map_err(|(quest, cause, help)| {
        Problem::new(&build.files[&quest.file], cause).with_help(help)
    })?;
    Ok(quests)
}

/// Finds a quest that comes `after` one that can never have been won.
fn check_order(quests: &[Quest]) -> Result<(), (&Quest, String, String)> {
    let winnable = || quests.iter().filter(|it| it.has_ending()).map(|it| it.name.as_str());
    for (quest, name) in quests.iter().flat_map(|it| it.after.iter().map(move |name| (it, name))) {
        if !winnable().any(|known| known == name) {
            let help =
                suggestion(name, winnable()).unwrap_or("a quest's name is its file's".into());
            return Err((
                quest,
                format!("`after` names `{name}`, which is no quest with an ending"),
                help,
            ));
        }
    }
    let (mut left, mut open): (Vec<_>, _) =
        (quests.iter().collect(), std::collections::BTreeSet::new());
    while let Some(first) = left.first().copied() {
        let freed: Vec<_> =
            left.extract_if(.., |it| it.after.iter().all(|name| open.contains(name))).collect();
        if freed.is_empty() {
            return Err((
                first,
                "this quest can never begin".into(),
                "the quests that it comes `after` wait for each other".into(),
            ));
        }
        open.extend(freed.into_iter().map(|it| &it.name));
    }
    Ok(())
}

/// Whether nothing is wrong with a net. One that has no goal need only be finite, with no step that never happens.
pub fn passes(net: &Net, report: &Report) -> bool {
    match net.goal {
        throng_nets::Goal::None => {
            report.extent == Extent::Complete && report.never_enabled == Some(Vec::new())
        }
        _ => report.is_sound(),
    }
}

/// What is wrong with a quest of the world in some folder, if anything.
pub fn prove(quest: &Quest, folder: &Path) -> Result<(), Problem> {
    let net = net_of(quest);
    let report = explore(&net, Limits::default());
    match passes(&net, &report) {
        true => Ok(()),
        false => Err(Problem::new(&folder.join(&quest.file), report.verdict(&net))
            .with_help("`throng quest check` on this file shows the steps that lead there")),
    }
}

/// Finds each `:progress("name")` in the scripts that no quest waits for, and that would fail when it ran.
pub fn stray_events(quests: &[Quest], scripts: &Sources, folder: &Path) -> Vec<Problem> {
    const CALL: &str = ":progress(";
    let steps = quests.iter().flat_map(|quest| &quest.steps);
    let known = steps.filter_map(|step| match &step.trigger {
        Trigger::Event(name) => Some(name.as_str()),
        _ => None,
    });
    let mut problems = Vec::new();
    for (file, text) in scripts {
        for (offset, _) in text.match_indices(CALL) {
            let line = text[..offset].rsplit('\n').next().unwrap_or_default();
            let event = literal(&text[offset + CALL.len()..]).filter(|_| !line.contains("--"));
            if let Some(event) = event.filter(|event| !known.clone().any(|name| name == *event)) {
                let help = suggestion(event, known.clone())
                    .unwrap_or("the handler would fail here".into());
                let problem =
                    Problem::new(&folder.join(file), format!("no quest has `on = \"{event}\"`"));
                problems.push(problem.at(text, offset + CALL.len()).with_help(help));
            }
        }
    }
    problems
}

/// The string that is the whole of a call's first argument.
fn literal(arguments: &str) -> Option<&str> {
    let quote = arguments.chars().next().filter(|it| ['"', '\''].contains(it))?;
    let (text, rest) = arguments[1..].split_once(quote)?;
    rest.trim_start().starts_with([',', ')']).then_some(text)
}
