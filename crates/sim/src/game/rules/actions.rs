//! Declaring actions.

use throng_wire::{
    ActionId, ComponentId, PrefabId,
    schema::{self, Action, Audience, Cost},
    shape::Kind,
};

use super::{DeclaredId, Rules, looks, put};
use crate::game::{ActionOptions, Fault, Field, Layout, fault::within};

const DEFAULT_RANGE_M: f64 = 5.0;
const DEFAULT_PER_SECOND: f64 = 5.0;
const MAX_PER_SECOND: f64 = 60.0;
const MAX_COOLDOWN_S: f64 = 3600.0;
const MAX_PROMPT_BYTES: usize = 80;

/// What the server knows of an action beyond what clients are told.
#[derive(Clone, Debug)]
pub struct Terms {
    pub fields: Layout,
    pub result: Layout,
    pub per_second: f64,
    pub is_durable: bool,
}

impl Rules {
    /// Declares a request that players can make of their avatars. Before a handler sees one, every
    /// entity that it names is visible to the sender, and those and its positions are in range.
    pub fn action<'a>(
        &mut self,
        name: &str,
        fields: impl IntoIterator<Item = (&'a str, Field)>,
        options: ActionOptions,
    ) -> Result<ActionId, Fault> {
        let fields = Layout::new(self.vacant(name)?, fields)?;
        let result = Layout::new(
            name,
            options.results.iter().map(|(name, it)| (name.as_str(), it.clone())),
        )?;
        let aimed = options.aimed.unwrap_or(false);
        let range_m = options.range_m.unwrap_or(if aimed {
            self.reach_m
        } else {
            DEFAULT_RANGE_M.min(self.reach_m)
        });
        let range_m = within("range_m", range_m, 0.0..=self.reach_m).map_err(|fault| {
            fault.with_help("nothing reaches farther than `world.reach_m` in world.toml")
        })?;
        let cooldown_s =
            within("cooldown_s", options.cooldown_s.unwrap_or(0.0), 0.0..=MAX_COOLDOWN_S)?;
        let usual = if cooldown_s > 0.0 { 1.5 / cooldown_s } else { 0.0 };
        let per_second =
            options.per_second.unwrap_or(usual.clamp(DEFAULT_PER_SECOND, MAX_PER_SECOND));
        let per_second = within("per_second", per_second, 0.001..=MAX_PER_SECOND)?;

        let targets = options.targets.unwrap_or_default();
        let names_an_entity = fields.shape.fields.iter().any(|field| field.kind == Kind::Entity);
        if !targets.is_empty() && !names_an_entity {
            return Err(Fault::new(format!("`{name}` has `targets`, but no field that names one"))
                .with_help("give it a field such as `target = field.entity()`"));
        }
        if options
            .prompt
            .as_ref()
            .is_some_and(|it| it.len() > MAX_PROMPT_BYTES || options.key.is_none())
        {
            let cause = format!("a `prompt` needs a `key`, and at most {MAX_PROMPT_BYTES} bytes");
            return Err(Fault::new(cause));
        }
        let cost = options
            .costs
            .last()
            .map(|(component, field, amount)| self.cost(*component, field, *amount));
        let id = self.schema.add_action(Action {
            shape: fields.shape.clone(),
            result: result.shape.clone(),
            range_m,
            targets,
            aimed,
            cooldown_s,
            cost: cost.transpose()?,
            key: options.key.as_deref().map(looks::key).transpose()?,
            repeats: options.repeats.unwrap_or(false),
            prompt: options.prompt,
            shows: options.shows,
            retired: false,
        })?;
        put(
            &mut self.actions,
            id.index(),
            Terms { fields, result, per_second, is_durable: options.durable.unwrap_or(false) },
        );
        self.names.insert(name.into(), DeclaredId::Action(id));
        Ok(id)
    }

    fn cost(&self, component: ComponentId, field: &str, amount: i64) -> Result<Cost, Fault> {
        let layout = &self.components[component.index()];
        let (index, name) = (layout.index_of(field)?, &layout.shape.name);
        if !matches!(layout.shape.fields[index].kind, Kind::Int { min, .. } if min <= 0)
            || amount < 1
        {
            let cause = format!(
                "a cost is at least 1, from an int that can be 0, which `{name}.{field}` must be"
            );
            return Err(Fault::new(cause));
        }
        if self.schema.components[component.index()].audience == Audience::Nobody {
            return Err(Fault::new(format!(
                "a cost comes from `{name}`, which its player cannot see"
            ))
            .with_help("clients predict costs, so make it visible to its owner"));
        }
        Ok(Cost { component, field: index, amount })
    }

    /// A target may also be of any prefab that extends one of those named.
    pub(super) fn widen_targets(&mut self) {
        let prefabs: Vec<_> =
            schema::current(&self.schema.prefabs).map(|(id, _)| PrefabId(id)).collect();
        for index in 0..self.schema.actions.len() {
            let named = &self.schema.actions[index].targets;
            let all = prefabs
                .iter()
                .copied()
                .filter(|it| named.iter().any(|base| self.extends(*it, *base)));
            self.schema.actions[index].targets = all.collect();
        }
    }
}
