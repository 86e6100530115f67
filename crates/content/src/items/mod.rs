//! Reads the `items` folder: kinds of item, recipes and loot tables.

mod economy;

use std::{collections::BTreeMap, path::Path, sync::Arc};

use throng_sim::game::spelling::suggestion;
use throng_wire::catalogue::{Catalogue, ItemKind, Loot, Needs, Recipe, Usage};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::{
    Problem, code,
    entry::{COUNTS, Entry, Written, colour, name},
    file,
    settings::{
        document::syntax_problem,
        field::{Field, Source},
        keys,
    },
};

const MAX_FILE_MIB: u64 = 1;
/// Of items, recipes and loot tables together. Every client is sent the first two.
const MAX_ENTRIES: usize = 2000;
const MAX_NEEDS: usize = 16;
const MAX_LOOT_ENTRIES: usize = 64;
const MAX_LOOT_SLOTS: u32 = 20;
const MAX_PROBLEMS: usize = 50;
const YEAR_S: f64 = 31_536_000.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Items {
    pub catalogue: Arc<Catalogue>,
    /// Where each recipe is written, as a problem with no cause yet.
    places: BTreeMap<String, Problem>,
    /// The name and the text of each file.
    pub(crate) files: Vec<(String, String)>,
}

impl Items {
    /// Fails with one problem or more.
    pub fn read(folder: &Path) -> Result<Items, Vec<Problem>> {
        Items::read_listed(code::list(folder, "items").map_err(|problem| vec![problem])?)
    }

    pub(crate) fn read_listed(
        listed: Vec<(String, std::path::PathBuf)>,
    ) -> Result<Items, Vec<Problem>> {
        let mut files = Vec::new();
        for (_, path) in listed {
            if file::has_extension(&path, &["toml"]) {
                files.push((
                    file::read_text(&path, MAX_FILE_MIB).map_err(|problem| vec![problem])?,
                    path,
                ));
            } else if file::has_extension(&path, &["csv", "json", "yaml", "yml", "txt", "luau"]) {
                return Err(vec![Problem::new(
                    &path,
                    "nothing reads this: items are in files that end in `.toml`",
                )]);
            }
        }
        Items::parse(files.iter().map(|(text, path)| (path.as_path(), text.as_str())))
    }

    pub fn parse<'a>(
        files: impl IntoIterator<Item = (&'a Path, &'a str)>,
    ) -> Result<Items, Vec<Problem>> {
        let (mut documents, mut problems) = (Vec::new(), Vec::new());
        let mut texts = Vec::new();
        for (path, text) in files {
            texts.push((
                path.file_name().unwrap_or_default().display().to_string(),
                text.to_owned(),
            ));
            match DeTable::parse(text) {
                Ok(table) => documents.push((
                    Source::File { path, text },
                    Spanned::new(0..0, DeValue::Table(table.into_inner())),
                )),
                Err(error) => problems.push(syntax_problem(path, text, &error)),
            }
        }
        let mut entries = BTreeMap::new();
        problems.extend(
            documents
                .iter()
                .filter_map(|(source, document)| gather(*source, document, &mut entries).err()),
        );
        let (mut catalogue, mut places) = (Catalogue::default(), BTreeMap::new());
        let mut stage = 0;
        for ((section, name), mut entry) in entries {
            // Each section names what those before it declare, so their problems would only be repeated.
            if (std::mem::replace(&mut stage, section + 1) != section + 1 && !problems.is_empty())
                || problems.len() >= MAX_PROBLEMS
            {
                break;
            }
            let outcome = match section {
                0 => item(&name, &mut entry).map(|kind| drop(catalogue.items.insert(name, kind))),
                1 => check_repair(&catalogue, &name, &entry),
                2 => recipe(&catalogue, &name, &mut entry).map(|recipe| {
                    places.insert(name.clone(), entry.problem(String::new()));
                    catalogue.recipes.insert(name, recipe);
                }),
                _ => loot(&catalogue, &mut entry)
                    .map(|table| drop(catalogue.loot.insert(name, table))),
            };
            problems.extend(outcome.err());
        }
        if problems.is_empty() {
            Ok(Items { catalogue: catalogue.into(), places, files: texts })
        } else {
            Err(problems)
        }
    }
}

/// By the order in which they are read: items, then items again for what repairs them, recipes and loot.
type Entries<'a> = BTreeMap<(u8, String), Entry<'a>>;

fn gather<'a>(
    source: Source<'a>,
    document: &'a Written<'a>,
    entries: &mut Entries<'a>,
) -> Result<(), Problem> {
    for (section, offset, written) in Entry::new(source, String::new(), 0, document)?.values {
        let (section, stages) = match section.trim_end_matches('s') {
            "item" => ("item", 0..2),
            "recipe" => ("recipe", 2..3),
            "loot" => ("loot", 3..4),
            _ => {
                return Err(source
                    .problem(
                        offset,
                        format!("`{section}` is not an item, a recipe or a loot table"),
                    )
                    .with_help("write `[item.NAME]`, `[recipe.NAME]` or `[loot.NAME]`"));
            }
        };
        for (name, offset, written) in Entry::new(source, section.into(), offset, written)?.values {
            for stage in stages.clone() {
                let entry = Entry::new(source, format!("{section}.{name}"), offset, written)?;
                if let Some(other) = entries.insert((stage, name.clone()), entry) {
                    let (Source::File { path, .. }, title) = (other.source, other.title) else {
                        continue;
                    };
                    return Err(source.problem(
                        offset,
                        format!("`{title}` is also declared in {}", path.display()),
                    ));
                }
            }
            if entries.range((1, String::new())..).count() > MAX_ENTRIES {
                return Err(source.problem(
                    offset,
                    format!("there are over {MAX_ENTRIES} items, recipes and loot tables"),
                ));
            }
        }
    }
    Ok(())
}

fn item(own: &str, it: &mut Entry) -> Result<ItemKind, Problem> {
    let mut kind = ItemKind::default();
    let spaced = own.replace('_', " ");
    kind.label =
        it.get("label", |it| it.parsed(line))?.unwrap_or(spaced[..1].to_uppercase() + &spaced[1..]);
    kind.description = it.get("description", |it| it.parsed(line))?;
    kind.icon = it.get("icon", |it| it.parsed(icon))?;
    kind.colour = it.get("colour", |it| it.parsed(colour))?;
    kind.stack = it.get("stack", |it| it.whole(COUNTS))?.unwrap_or(1);
    kind.bulk = it.get("bulk", |it| it.real(0.0..=1e6))?.unwrap_or(1.0);
    kind.roles = it.get("roles", |it| it.list(name))?.unwrap_or_default();
    kind.quality = it.get("quality", |it| it.whole(0..=100))?.unwrap_or(50);
    kind.durability = it.get("durability", |it| it.whole(COUNTS))?;
    kind.repair = needs(it, "repair")?;
    kind.usage = it.get("use", |it| it.parsed(usage))?;
    kind.found = it.get("found", |it| it.flag())?.unwrap_or(false);
    let names =
        |it: &Field| if it.items().is_some() { it.list(name) } else { Ok(vec![it.parsed(name)?]) };
    kind.was = it.get("was", names)?.unwrap_or_default();
    it.finish()?;
    let cause = match kind.durability {
        Some(_) if kind.stack > 1 => "has `durability`, so it cannot `stack`",
        None if kind.repair.is_some() || kind.usage == Some(Usage::Wear) => {
            "cannot wear or be repaired without `durability`"
        }
        _ => return Ok(kind),
    };
    Err(it.problem(format!("`{own}` {cause}")))
}

fn check_repair(catalogue: &Catalogue, item: &str, it: &Entry) -> Result<(), Problem> {
    catalogue.items[item]
        .repair
        .iter()
        .flat_map(Needs::keys)
        .try_for_each(|role| check_role(catalogue, role, it))
}

fn recipe(catalogue: &Catalogue, own: &str, it: &mut Entry) -> Result<Recipe, Problem> {
    let mut recipe = Recipe::default();
    recipe.makes = it.get("makes", |it| it.parsed(name))?.unwrap_or(own.into());
    recipe.count = it.get("count", |it| it.whole(COUNTS))?.unwrap_or(1);
    recipe.needs = needs(it, "needs")?.unwrap_or_default();
    recipe.tool = it.get("tool", |it| it.parsed(name))?;
    recipe.station = it.get("station", |it| it.parsed(name))?;
    recipe.seconds = it.get("seconds", |it| it.real(0.0..=YEAR_S))?.unwrap_or(0.0);
    it.finish()?;
    check_item(catalogue, &recipe.makes, it)?;
    recipe.needs.keys().chain(&recipe.tool).try_for_each(|role| check_role(catalogue, role, it))?;
    match recipe.needs.is_empty() {
        true => Err(it
            .problem(format!("`{own}` makes something from nothing"))
            .with_help("add `needs = { handle = 1 }`")),
        false => Ok(recipe),
    }
}

fn needs(it: &mut Entry, key: &'static str) -> Result<Option<Needs>, Problem> {
    match it.roles(key, |count| count.whole(COUNTS))? {
        Some(needs) if needs.len() > MAX_NEEDS => {
            Err(it.problem(format!("`{key}` has over {MAX_NEEDS} roles")))
        }
        needs => Ok(needs),
    }
}

fn loot(catalogue: &Catalogue, it: &mut Entry) -> Result<Vec<Loot>, Problem> {
    let entries = it.written("entries").and_then(|entries| entries.get_ref().as_array());
    it.finish()?;
    let entries = entries.filter(|entries| entries.len() <= MAX_LOOT_ENTRIES).ok_or_else(|| {
        it.problem(format!("`{}` needs a list of up to {MAX_LOOT_ENTRIES} `entries`", it.title))
            .with_help("write `entries = [{ item = \"stick\", count = [1, 3] }]`")
    })?;
    let read = |written| {
        let offset = Spanned::span(written).start;
        loot_entry(catalogue, &mut Entry::new(it.source, it.title.clone(), offset, written)?)
    };
    entries.iter().map(read).collect()
}

fn loot_entry(catalogue: &Catalogue, it: &mut Entry) -> Result<Loot, Problem> {
    let (item, role) =
        (it.get("item", |it| it.parsed(name))?, it.get("role", |it| it.parsed(name))?);
    let chance = it.get("chance", |it| it.real(0.0..=1.0))?.unwrap_or(1.0);
    let count = it.get("count", range)?.unwrap_or([1, 1]);
    let parts = it.roles("parts", |it| it.parsed(name))?.unwrap_or_default();
    it.finish()?;
    let items: Vec<String> = match (item, role) {
        (Some(item), None) => check_item(catalogue, &item, it).map(|()| vec![item])?,
        (None, Some(role)) => check_role(catalogue, &role, it)
            .map(|()| catalogue.base_fillers(&role).map(String::from).collect())?,
        _ => return Err(it.problem("an entry has either an `item` or a `role`".into())),
    };
    let recipe =
        items.first().and_then(|item| catalogue.recipe_for(item)).filter(|_| items.len() == 1);
    for (role, part) in &parts {
        check_item(catalogue, part, it)?;
        if !recipe.is_some_and(|recipe| recipe.needs.contains_key(role))
            || !catalogue.fills(part, role)
        {
            return Err(it.problem(format!("this item is not made with `{part}` as its `{role}`")));
        }
    }
    let cause = match items.iter().map(|item| count[1].div_ceil(catalogue.items[item].stack)).max()
    {
        None => "every item with this role is crafted: name one as `item`".into(),
        Some(_) if count[0] > count[1] => "`count` is the least and then the most".into(),
        Some(slots) if slots > MAX_LOOT_SLOTS => {
            format!("this could fill {slots} slots; the limit is {MAX_LOOT_SLOTS}")
        }
        _ => return Ok(Loot { items, chance, count, parts }),
    };
    Err(it.problem(cause))
}

fn range(count: &Field) -> Result<[u32; 2], Problem> {
    let counts = 0..=*COUNTS.end();
    match count.items().as_deref() {
        Some([least, most]) => Ok([least.whole(counts.clone())?, most.whole(counts)?]),
        _ => count
            .whole(counts)
            .map(|count| [count; 2])
            .map_err(|it| it.with_help("or write the least and the most: `[1, 3]`")),
    }
}

fn check_item(catalogue: &Catalogue, item: &str, it: &Entry) -> Result<(), Problem> {
    if catalogue.items.contains_key(item) {
        return Ok(());
    }
    let help = suggestion(item, catalogue.items.keys().map(String::as_str))
        .unwrap_or(format!("declare `[item.{item}]`"));
    Err(it.problem(format!("there is no item `{item}`")).with_help(help))
}

fn check_role(catalogue: &Catalogue, role: &str, it: &Entry) -> Result<(), Problem> {
    if catalogue.fillers(role).next().is_some() {
        return Ok(());
    }
    let help = suggestion(role, catalogue.names())
        .unwrap_or(format!("give an item `roles = [\"{role}\"]`"));
    Err(it.problem(format!("no item fills the role `{role}`")).with_help(help))
}

fn line(text: &str) -> Result<String, String> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if (1..=300).contains(&text.chars().count()) {
        Ok(text)
    } else {
        Err("it is 1 to 300 characters".into())
    }
}

fn icon(text: &str) -> Result<String, String> {
    let path = keys::path(text)?.unwrap_or_default().to_string_lossy().into_owned();
    match path.is_empty() || path.starts_with('/') || path.contains("..") || path.contains(':') {
        true => Err("it is a path in the `client` folder, such as \"icons/axe.svg\"".into()),
        false => Ok(path.trim_start_matches("./").into()),
    }
}

fn usage(text: &str) -> Result<Usage, String> {
    match text.trim().to_lowercase().as_str() {
        "consume" => Ok(Usage::Consume),
        "wear" => Ok(Usage::Wear),
        "keep" => Ok(Usage::Keep),
        _ => Err("it is \"consume\", \"wear\" or \"keep\"".into()),
    }
}
