//! Crafting. A job keeps its parts until it ends, when one transaction turns them into what it makes.

use throng_space::squares::Block;
use throng_wire::{
    EntityId,
    saved::{Holder, Job, Part, Stack},
};

use super::{Deal, goods};
use crate::{
    Sim,
    game::{
        Field, Game, MessageId,
        actions::RANGE_SLACK_M,
        services::{Asked, Served, Service, id},
    },
};

const MAX_JOBS: usize = 4;
const STATION_RANGE_M: f64 = 5.0;

pub const SERVICES: &[Service] = &[
    Service::new(
        "craft.start",
        20,
        || vec![("recipe", Field::text(64)), ("stacks", Field::list(id(), 16))],
        start,
    )
    .durable(),
    Service::new("craft.cancel", 20, || vec![("job", id())], cancel).durable(),
];

fn start(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let (catalogue, name) = (game.rules.catalogue.clone(), asked.text("recipe"));
    let recipe = catalogue.recipes.get(name).ok_or("there is no such recipe")?;
    if let Some(station) =
        recipe.station.as_ref().filter(|it| !game.is_at_station(sim, asked.avatar, it))
    {
        return Err(format!("you need to be at a {}", station.replace('_', " ")).into());
    }
    let mut deal = game.begin_deal(sim, "craft", &[asked.avatar])?;
    let parts = recipe.needs.iter().map(|(role, count)| (role.as_str(), *count));
    let needs: Vec<_> = parts.chain(recipe.tool.as_deref().map(|tool| (tool, 1))).collect();
    let preferred: Vec<_> =
        asked.fields.read::<Vec<i64>>("stacks").into_iter().flatten().map(|id| id as u32).collect();
    let mut chosen = goods::choose(&catalogue, deal.own(), &needs, &preferred)?;
    let tool = chosen.split_off(recipe.needs.len()).concat();

    let (mut taken, mut parts) = (Vec::new(), Vec::new());
    for (role, chosen) in recipe.needs.keys().zip(&chosen) {
        let part = |it: &Stack| Part::new(role.clone(), it.item.clone(), it.count, it.quality);
        let stacks = deal.take(chosen)?;
        parts.extend(stacks.iter().map(part));
        taken.extend(stacks);
    }
    tool.into_iter().try_for_each(|(id, _)| deal.wear(id, 1))?;
    let job = Job {
        id: goods::next_id(deal.own()),
        recipe: name.into(),
        seconds: recipe.seconds,
        done_ms: game.books.now_ms + (recipe.seconds * 1000.0) as i64,
        parts: taken,
        makes: goods::make(&catalogue, &recipe.makes, recipe.count, parts),
    };
    if recipe.seconds == 0.0 {
        return Ok(game.finish(sim, deal, job)?);
    }
    if deal.own().jobs.len() >= MAX_JOBS {
        return Err(format!("you are making {MAX_JOBS} things already").into());
    }
    deal.own().jobs.push(job);
    game.settle(sim, deal);
    Ok(())
}

fn cancel(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let mut deal = game.begin_deal(sim, "cancel", &[asked.avatar])?;
    let job = deal.own().jobs.extract_if(.., |job| job.id == asked.number("job")).next();
    for part in job.ok_or("that job has ended")?.parts {
        deal.give(part, asked.avatar.into(), asked.avatar);
    }
    game.settle(sim, deal);
    game.rename_items(sim, asked.avatar);
    Ok(())
}

impl Game {
    fn is_at_station(&self, sim: &Sim, avatar: EntityId, station: &str) -> bool {
        let (at, range_m) =
            (sim.body(avatar).unwrap_or_default().position, STATION_RANGE_M + RANGE_SLACK_M);
        sim.index.within(Block::around(at.x, at.z, [range_m; 2])).any(|(_, entry)| {
            self.rules.blueprints[entry.identity.prefab.index()].station.as_deref() == Some(station)
                && sim.gap_m(avatar, entry.identity.id) <= range_m
        })
    }

    /// One that has no room is tried again when the bag next changes.
    pub(super) fn finish_jobs(&mut self, sim: &mut Sim, id: EntityId) {
        let (jobs, now_ms) = (&self.holding(id).jobs, self.books.now_ms);
        let next_ms = jobs.iter().map(|job| job.done_ms).filter(|done_ms| *done_ms > now_ms).min();
        let due: Vec<_> = jobs.iter().filter(|job| job.done_ms <= now_ms).cloned().collect();
        self.books.items.set_due(id, next_ms);
        for job in due {
            let Ok(mut deal) = self.begin_deal(sim, "craft", &[id]) else { return };
            deal.own().jobs.retain(|other| other.id != job.id);
            let _ = self.finish(sim, deal, job);
        }
    }

    fn finish(
        &mut self,
        sim: &mut Sim,
        mut deal: Deal,
        Job { recipe, parts, mut makes, .. }: Job,
    ) -> Result<(), String> {
        makes.item = deal.catalogue.current_name(&makes.item).into();
        for part in &parts {
            deal.consume(part);
        }
        deal.put(&makes, Holder::NOBODY, 0)?;
        let crafter = deal.sides[0].id;
        self.settle(sim, deal);
        if let Some(message) = self.rules.questing.crafted {
            self.notify_when_saved(
                sim,
                crafter,
                message,
                vec![makes.item.as_str().into(), i64::from(makes.count).into()],
            );
        }
        let values = vec![recipe.into(), makes.item.into(), i64::from(makes.count).into()];
        self.notify_when_saved(sim, crafter, MessageId::CRAFTED, values);
        Ok(())
    }
}
