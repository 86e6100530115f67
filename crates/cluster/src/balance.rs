//! Decides where the curve is cut. Each change moves one cut, so the rest of the world is left alone.

use std::collections::BTreeMap;

use throng_wire::chart::{Chart, Load, SimId};

/// Two sims whose shares of a tick differ by less are left as they are.
const WORTH_MOVING: f64 = 0.04;
/// A move must bring the busier of the two down to this part of what it was, so none is undone.
const LEAST_GAIN: f64 = 0.85;
/// What all the ground weighs, so that an idle world is shared by area.
const GROUND: f64 = 0.002;

pub type Cuts = Vec<(u64, SimId)>;

/// What each sector costs, as a share of a tick.
pub struct Costs(BTreeMap<u64, f64>);

impl Costs {
    /// `ground` has sectors from all over the terrain.
    pub fn new<'a>(ground: &[u64], loads: impl Iterator<Item = &'a Load>) -> Costs {
        let mut costs: BTreeMap<_, _> =
            ground.iter().map(|it| (*it, GROUND / ground.len() as f64)).collect();
        for Load { busy, sectors, .. } in loads {
            let whole: f64 = sectors.iter().map(|(_, weight)| f64::from(*weight)).sum();
            for (sector, weight) in sectors {
                *costs.entry(*sector).or_default() += f64::from(*busy) * f64::from(*weight) / whole;
            }
        }
        Costs(costs)
    }

    /// Those of the stretches `first..=last`.
    fn within(
        &self,
        cuts: &Cuts,
        first: usize,
        last: usize,
    ) -> impl Iterator<Item = (u64, f64)> + Clone {
        let end = cuts.get(last + 1).map_or(u64::MAX, |cut| cut.0);
        self.0.range(cuts[first].0..end).map(|(sector, cost)| (*sector, *cost))
    }

    fn of(&self, cuts: &Cuts, at: usize) -> f64 {
        self.within(cuts, at, at).map(|(_, cost)| cost).sum()
    }

    /// The cut that parts some stretches most evenly, and what the heavier part then costs.
    fn halve(&self, cuts: &Cuts, first: usize, last: usize) -> Option<(u64, f64)> {
        let sectors = self.within(cuts, first, last);
        let (whole, mut before) = (sectors.clone().map(|(_, cost)| cost).sum::<f64>(), 0.0);
        let cuts = sectors.map(|(sector, cost)| {
            let heavier = f64::max(before, whole - before);
            before += cost;
            (sector, heavier)
        });
        cuts.skip(1).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// Takes the stretches of sims that have fallen or are draining, and gives one to each of the
/// `ready` that has none.
pub fn reassign(chart: &Chart, costs: &Costs, ready: &[SimId]) -> Cuts {
    let mut cuts = chart.cuts.clone();
    let stays = |sim: &SimId| !chart.has_fallen(sim.number) && !chart.is_draining(*sim);
    let idle = |cuts: &Cuts| {
        ready.iter().copied().filter(stays).find(|sim| cuts.iter().all(|cut| cut.1 != *sim))
    };
    while let Some(at) = cuts.iter().position(|(_, sim)| !stays(sim)) {
        match idle(&cuts) {
            Some(heir) => cuts[at].1 = heir,
            None if cuts.iter().any(|(_, sim)| stays(sim)) => bequeath(&mut cuts, at, costs),
            None => {
                // With no heir, those that are stopping keep the world until they have saved it.
                let last = chart.world_sims().find(stays);
                cuts.retain(|(_, sim)| last.is_none() && !chart.has_fallen(sim.number));
                cuts.extend(last.map(|sim| (0, sim)));
                break;
            }
        }
    }
    if cuts.is_empty() {
        cuts.extend(chart.world_sims().find(stays).or(chart.steward()).map(|sim| (0, sim)));
    }
    cuts.iter_mut().take(1).for_each(|cut| cut.0 = 0);
    while let Some(newcomer) = idle(&cuts) {
        let gain = |at: usize| {
            let (cut, heavier) = costs.halve(&cuts, at, at)?;
            Some((costs.of(&cuts, at) - heavier, at, cut))
        };
        let best = (0..cuts.len()).filter_map(gain).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, at, cut)) = best else { break };
        cuts.insert(at + 1, (cut, newcomer));
    }
    cuts
}

/// Shares a stretch between the two beside it.
fn bequeath(cuts: &mut Cuts, at: usize, costs: &Costs) {
    let (first, _) = cuts.remove(at);
    match (at.checked_sub(1), cuts.get(at).map(|next| next.0)) {
        (None, Some(_)) => cuts[0].0 = 0,
        (Some(before), Some(end)) => {
            cuts[at].0 =
                costs.halve(cuts, before, at).map_or(end, |(cut, _)| cut.clamp(first, end));
        }
        (_, None) => {}
    }
}

/// Moves the one cut that relieves a busy sim the most, if any is worth moving.
pub fn even_out(cuts: &Cuts, costs: &Costs) -> Option<Cuts> {
    let gain = |at: usize| {
        let (left, right) = (costs.of(cuts, at - 1), costs.of(cuts, at));
        let (cut, heavier) = costs.halve(cuts, at - 1, at)?;
        let is_worth_it =
            (left - right).abs() > WORTH_MOVING && heavier < LEAST_GAIN * left.max(right);
        is_worth_it.then_some((left.max(right) - heavier, at, cut))
    };
    let (_, at, cut) = (1..cuts.len()).filter_map(gain).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let mut cuts = cuts.clone();
    cuts[at].0 = cut;
    Some(cuts)
}
