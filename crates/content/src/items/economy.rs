//! Finds recipes that can never be made, and loops of recipes that make items from nothing.

use std::collections::{BTreeMap, BTreeSet};

use microlp::{ComparisonOp, OptimizationDirection, Variable};
use throng_wire::catalogue::{Catalogue, Recipe};

use super::Items;
use crate::Problem;

/// Less than this is the solver's rounding.
const NOISE: f64 = 1e-7;
const MAX_LOOPS: usize = 5;

impl Items {
    /// `stations` are those that the world's prefabs are.
    pub fn check(&self, stations: &BTreeSet<&str>) -> Vec<Problem> {
        let mut problems = self.unmakeable(stations);
        let mut recipes: BTreeMap<_, _> = self.catalogue.recipes.iter().collect();
        while let Some((used, gained)) =
            gainful_loop(&self.catalogue, &recipes).filter(|_| problems.len() < MAX_LOOPS)
        {
            let list = |names: &[&str]| {
                names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
            };
            let cause = format!(
                "crafting {} over and over makes {} from nothing",
                list(&used),
                list(&gained)
            );
            problems.push(
                self.places[used[0]]
                    .because(cause)
                    .with_help("have one of them need more, or make fewer"),
            );
            recipes.retain(|name, _| *name != used[0]);
        }
        problems
    }

    fn unmakeable(&self, stations: &BTreeSet<&str>) -> Vec<Problem> {
        let catalogue = &*self.catalogue;
        let made: BTreeSet<_> = catalogue.recipes.values().map(|recipe| &recipe.makes).collect();
        let looted = catalogue
            .loot
            .values()
            .flatten()
            .filter(|it| it.chance > 0.0 && it.count[1] > 0)
            .flat_map(|it| &it.items);
        let found =
            catalogue.items.iter().filter(|(name, kind)| kind.found || !made.contains(name));
        let mut new: Vec<_> = found.map(|(name, _)| name).chain(looted).collect();
        let (mut roles, mut left) = (BTreeSet::new(), Vec::from_iter(&catalogue.recipes));
        let lacking = |recipe: &'_ Recipe, roles: &BTreeSet<&String>| {
            recipe.needs.keys().chain(&recipe.tool).find(|role| !roles.contains(role)).cloned()
        };
        let homeless =
            |recipe: &Recipe| recipe.station.clone().filter(|it| !stations.contains(it.as_str()));
        while !new.is_empty() {
            roles.extend(
                new.drain(..).flat_map(|item| catalogue.items[item].roles.iter().chain([item])),
            );
            let ready = left.extract_if(.., |(_, recipe)| {
                lacking(recipe, &roles).or(homeless(recipe)).is_none()
            });
            new.extend(ready.map(|(_, recipe)| &recipe.makes));
        }
        let problem = |(name, recipe): (&String, &Recipe)| {
            let (why, help) = match (homeless(recipe), lacking(recipe, &roles).unwrap_or_default())
            {
                (Some(station), _) => (
                    format!("no prefab is a `{station}`"),
                    format!("give one `station = \"{station}\"`"),
                ),
                (_, role) => (
                    format!("nothing that can be had is a `{role}`"),
                    "if scripts hand one out, give it `found = true`".into(),
                ),
            };
            self.places[name]
                .because(format!("the recipe `{name}` can never be made: {why}"))
                .with_help(help)
        };
        left.into_iter().map(problem).collect()
    }
}

/// Some recipes that together use up nothing, and what they leave over.
///
/// That is a linear program: how often to craft each, and which items to put in each role, so that no
/// item's count falls and their sum grows most.
fn gainful_loop<'a>(
    catalogue: &'a Catalogue,
    recipes: &BTreeMap<&'a String, &'a Recipe>,
) -> Option<(Vec<&'a str>, Vec<&'a str>)> {
    let mut program = microlp::Problem::new(OptimizationDirection::Maximize);
    let (mut runs, mut balances) = (Vec::new(), BTreeMap::<&str, Vec<(Variable, f64)>>::new());
    let mut demands = BTreeMap::<&str, Vec<(Variable, f64)>>::new();
    for (name, recipe) in recipes {
        let run = program.add_var(recipe.count.into(), (0.0, 1.0));
        runs.push((name.as_str(), run));
        balances.entry(&recipe.makes).or_default().push((run, recipe.count.into()));
        for (role, count) in &recipe.needs {
            demands.entry(role).or_default().push((run, -f64::from(*count)))
        }
    }
    for (role, mut terms) in demands {
        // An item that no recipe makes cannot be part of a loop.
        for item in catalogue.fillers(role) {
            let Some(balance) = balances.get_mut(item) else { continue };
            let used = program.add_var(-1.0, (0.0, f64::INFINITY));
            balance.push((used, -1.0));
            terms.push((used, 1.0));
        }
        program.add_constraint(terms, ComparisonOp::Eq, 0.0);
    }
    balances.values().for_each(|terms| program.add_constraint(terms, ComparisonOp::Ge, 0.0));
    let solution = program.solve().ok().filter(|solution| solution.objective() > NOISE)?;
    let gain = |terms: &[(Variable, f64)]| {
        terms.iter().map(|(variable, weight)| solution[*variable] * weight).sum::<f64>()
    };
    let used: Vec<_> =
        runs.into_iter().filter(|(_, run)| solution[*run] > NOISE).map(|(name, _)| name).collect();
    let gained =
        balances.iter().filter(|(_, terms)| gain(terms) > NOISE).map(|(item, _)| *item).collect();
    (!used.is_empty()).then_some((used, gained))
}
