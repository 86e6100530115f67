//! Reads one quest's file.

use std::{collections::BTreeSet, path::Path};

use throng_sim::game::{Counts, Exchange, Quest, Speech, Step, Trigger, spelling::suggestion};
use throng_space::MAX_DISTANCE_M;

use crate::{
    Problem,
    entry::{self, COUNTS, Entry},
    problem::line_of,
    settings::field::Field,
};

const MAX_STEPS: usize = 200;
/// Of each of a step's lists.
const MAX_NAMES: usize = 16;
const MAX_TEXT_BYTES: usize = 1000;

pub fn read(path: &Path, file: &str, text: &str) -> Result<Quest, Problem> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = entry::name(&stem).map_err(|help| {
        Problem::new(path, "this file's name is no name for a quest").with_help(help)
    })?;
    entry::read_file(path, text, |entry| {
        let mut offsets = Vec::new();
        let steps = entry.named("step", |own, it| {
            offsets.push(it.offset);
            match offsets.len() > MAX_STEPS {
                true => Err(it.problem(format!("a quest has at most {MAX_STEPS} steps"))),
                false => step(it, (&name, own), text),
            }
        })?;
        let mut quest = Quest {
            file: file.into(),
            title: words(entry, "title")?.unwrap_or_else(|| stem.replace('_', " ")),
            summary: words(entry, "summary")?.unwrap_or_default(),
            is_for_party: entry.flag("party", false)?,
            after: counts(entry, "after")?.into_keys().collect(),
            facts: counts(entry, "facts")?,
            found: counts(entry, "found")?.into_keys().collect(),
            greetings: Vec::new(),
            steps,
            name: name.clone(),
        };
        entry.each("greeting", |it| {
            let prefab = it.need("talk", |it| it.parsed(plain))?;
            let says = Some(it.need("says", |it| it.parsed(plain))?);
            quest.greetings.push(Speech { prefab, says, line: line_of(text, it.offset) as u32 });
            Ok(())
        })?;
        entry.finish()?;
        if quest.steps.is_empty() && quest.greetings.is_empty() {
            return Err(entry
                .problem("this quest has no steps".into())
                .with_help("write each as `[step.NAME]`"));
        }
        match unheard_of(&quest) {
            Some((step, cause, help)) => {
                Err(entry.source.problem(offsets[step], cause).with_help(help))
            }
            None => Ok(quest),
        }
    })
}

fn step(entry: &mut Entry, (quest, name): (&str, &str), text: &str) -> Result<Step, Problem> {
    let line = line_of(text, entry.offset) as u32;
    let step = Step {
        name: name.into(),
        key: format!("{quest}.{name}"),
        line,
        trigger: trigger(entry, line)?,
        count: entry.get("count", |it| it.whole(COUNTS))?.unwrap_or(1),
        repeats: entry.flag("repeats", false)?,
        facts: exchange(entry, ["needs", "takes", "gives"])?,
        items: exchange(entry, ["needs_items", "takes_items", "gives_items"])?,
        ends: entry.get("ends", |it| it.parsed(entry::choice))?,
        objective: words(entry, "objective")?,
        log: words(entry, "log")?,
        marker: entry.get("marker", place)?,
    };
    let is_free = step.facts.takes.is_empty() && step.items.takes.is_empty();
    let (cause, help) = match step.trigger {
        Trigger::Event(_) | Trigger::Crafts(_) => return Ok(step),
        _ if step.count > 1 => ("has a `count`, but nothing to count", "give it `on` or `crafts`"),
        Trigger::Itself | Trigger::Reaches { .. }
            if step.repeats && is_free && step.ends.is_none() =>
        {
            (
                "would repeat without end",
                "have it take something, or wait for `on`, `crafts` or `talk`",
            )
        }
        _ => return Ok(step),
    };
    Err(entry.problem(format!("`{}` {cause}", entry.title)).with_help(help))
}

fn trigger(entry: &mut Entry, line: u32) -> Result<Trigger, Problem> {
    let mut all = Vec::new();
    all.extend(entry.get("on", |it| it.parsed(entry::name))?.map(Trigger::Event));
    all.extend(entry.get("crafts", |it| it.parsed(entry::name))?.map(Trigger::Crafts));
    if let Some(at) = entry.get("reaches", place)? {
        all.push(Trigger::Reaches { at, radius_m: entry.real("radius_m", 1.0..=10_000.0, 10.0)? });
    }
    if let Some(prefab) = words(entry, "talk")? {
        let speech = Speech { prefab, says: words(entry, "says")?, line };
        let (choice, reply) =
            (entry.need("choice", |it| it.parsed(plain))?, words(entry, "reply")?);
        all.push(Trigger::Talk { speech, choice, reply });
    } else if entry
        .values
        .iter()
        .any(|(key, ..)| ["says", "choice", "reply"].contains(&key.as_str()))
    {
        return Err(entry
            .problem(format!("`{}` has words, but nobody to say them", entry.title))
            .with_help("name the prefab in `talk`"));
    }
    match all.len() {
        0 | 1 => Ok(all.pop().unwrap_or_default()),
        _ => Err(entry
            .problem(format!(
                "`{}` has more than one of `on`, `crafts`, `reaches` and `talk`",
                entry.title
            ))
            .with_help("make a step of each")),
    }
}

fn exchange(
    entry: &mut Entry,
    [needs, takes, gives]: [&'static str; 3],
) -> Result<Exchange, Problem> {
    let (mut needs, takes) = (counts(entry, needs)?, counts(entry, takes)?);
    for (name, taken) in &takes {
        let needed = needs.entry(name.clone()).or_default();
        *needed = *taken.max(needed);
    }
    Ok(Exchange { needs, takes, gives: counts(entry, gives)? })
}

/// One name, a list of names, or a table from names to numbers.
fn counts(entry: &mut Entry, key: &'static str) -> Result<Counts, Problem> {
    let Some(written) = entry.written(key) else { return Ok(Counts::new()) };
    let (field, mut counts) = (Field::in_file(key, entry.source, written), Counts::new());
    match written.get_ref() {
        value if value.is_table() => {
            counts = entry.roles(key, |it| it.whole(COUNTS))?.unwrap_or_default()
        }
        value if value.is_str() => drop(counts.insert(field.parsed(entry::name)?, 1)),
        _ => field
            .list(entry::name)?
            .into_iter()
            .for_each(|name| *counts.entry(name).or_default() += 1),
    }
    match counts.len() <= if key == "facts" { MAX_STEPS } else { MAX_NAMES } {
        true => Ok(counts),
        false => Err(field.problem(format!(
            "`{key}` has too many names: a list has up to {MAX_NAMES}, and `facts` {MAX_STEPS}"
        ))),
    }
}

fn place(field: &Field) -> Result<[f64; 2], Problem> {
    field.pair(-MAX_DISTANCE_M..=MAX_DISTANCE_M)
}

fn words(entry: &mut Entry, key: &'static str) -> Result<Option<String>, Problem> {
    entry.get(key, |it| it.parsed(plain))
}

/// On one line, however it was wrapped.
fn plain(text: &str) -> Result<String, String> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match (1..=MAX_TEXT_BYTES).contains(&text.len()) {
        true => Ok(text),
        false => Err(format!("text is from 1 to {MAX_TEXT_BYTES} bytes long")),
    }
}

/// The first step that needs a fact that nothing gives, which is most likely misspelt.
fn unheard_of(quest: &Quest) -> Option<(usize, String, String)> {
    let given = quest.steps.iter().flat_map(|step| step.facts.gives.keys());
    let known: BTreeSet<_> = given.chain(quest.facts.keys()).map(String::as_str).collect();
    quest.steps.iter().enumerate().find_map(|(at, step)| {
        let fact = step.facts.needs.keys().find(|fact| !known.contains(fact.as_str()))?;
        let otherwise = "have a step give it, or list it in `facts`; items \
             go in `needs_items` and `takes_items`";
        let help = suggestion(fact, known.iter().copied()).unwrap_or(otherwise.into());
        Some((
            at,
            format!("`step.{}` needs the fact `{fact}`, which nothing gives", step.name),
            help,
        ))
    })
}
