//! A net's transitions, arranged so that those enabled in a marking are quick to find and fire.

use super::{
    State,
    markings::{Change, Markings, hash_of},
};
use crate::{Net, PlaceId, TransitionId};

pub struct Rule {
    /// Only of the places whose tokens change.
    pub changes: Vec<Change>,
    pub hash_change: u64,
    pub by_world: bool,
}

pub struct Rules<'a> {
    net: &'a Net,
    rules: Vec<Rule>,
    /// For each place, transitions that need it. Each is listed under one place only.
    watchers: Vec<Vec<TransitionId>>,
    always_enabled: Vec<TransitionId>,
}

impl<'a> Rules<'a> {
    pub fn new(net: &'a Net) -> Self {
        let mut takers = vec![0; net.places().len()];
        for (place, _) in net.transitions().iter().flat_map(|it| &it.takes) {
            takers[place.index()] += 1;
        }
        let (mut rules, mut always_enabled) = (Vec::new(), Vec::new());
        let mut watchers = vec![Vec::new(); takers.len()];
        for (id, transition) in (0..).map(TransitionId).zip(net.transitions()) {
            let exchanges = transition.exchanges();
            // A place that is only read, or that many need, is mostly marked and rules little out.
            let needs = exchanges.iter().filter(|(_, (takes, _))| *takes > 0);
            match needs
                .min_by_key(|(place, (takes, gives))| (gives >= takes, takers[place.index()]))
            {
                Some((place, _)) => watchers[place.index()].push(id),
                None => always_enabled.push(id),
            }
            let changes: Vec<Change> = (exchanges.into_iter())
                .map(|(place, (takes, gives))| (place, i64::from(gives) - i64::from(takes)))
                .filter(|&(_, gain)| gain != 0)
                .collect();
            let hash_change = hash_of(changes.iter().copied());
            rules.push(Rule { changes, hash_change, by_world: transition.by_world });
        }
        Self { net, rules, watchers, always_enabled }
    }

    pub fn get(&self, id: TransitionId) -> &Rule {
        &self.rules[id.index()]
    }

    /// Replaces `enabled` with the transitions that can fire in `state`, in the net's order.
    pub fn list_enabled(
        &self,
        set: &Markings,
        state: State,
        marked: &[(PlaceId, u32)],
        enabled: &mut Vec<TransitionId>,
    ) {
        let has = |&(place, tokens): &(PlaceId, u32)| set.tokens(state, place) >= tokens;
        enabled.clone_from(&self.always_enabled);
        for (place, _) in marked {
            let watchers = self.watchers[place.index()].iter();
            enabled.extend(watchers.filter(|&&it| self.net[it].takes.iter().all(has)));
        }
        enabled.sort_unstable();
    }
}
