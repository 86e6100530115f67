//! Rolls loot tables.

use std::collections::BTreeMap;

use fastrand::Rng;
use throng_wire::{
    catalogue::Catalogue,
    saved::{Part, Stack},
};

use super::goods;

pub fn roll(catalogue: &Catalogue, table: &str, rng: &mut Rng) -> Vec<Stack> {
    let mut stacks = Vec::new();
    for entry in catalogue.loot.get(table).into_iter().flatten() {
        if let Some(item) = rng.choice(&entry.items).filter(|_| rng.f64() < entry.chance) {
            let count = rng.u32(entry.count[0]..=entry.count[1]);
            stacks.push(goods::make(
                catalogue,
                item,
                count,
                parts_of(catalogue, item, &entry.parts, rng),
            ));
        }
    }
    stacks
}

/// A crafted item is found as if it had been made: of the fixed parts, and otherwise of any base items.
fn parts_of(
    catalogue: &Catalogue,
    item: &str,
    fixed: &BTreeMap<String, String>,
    rng: &mut Rng,
) -> Vec<Part> {
    let is_crafted = !fixed.is_empty() || !catalogue.items[item].found;
    let needs = catalogue
        .recipe_for(item)
        .filter(|_| is_crafted)
        .into_iter()
        .flat_map(|recipe| &recipe.needs);
    let part = |(role, count): (&String, &u32)| {
        let mut choices: Vec<_> = catalogue.base_fillers(role).collect();
        if choices.is_empty() {
            choices.extend(catalogue.fillers(role));
        }
        let item = fixed.get(role).map(String::as_str).or_else(|| rng.choice(choices))?;
        Some(Part::new(role.clone(), item.into(), *count, catalogue.items[item].quality))
    };
    needs.filter_map(part).collect()
}
