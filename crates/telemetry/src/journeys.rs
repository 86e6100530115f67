//! Follows each player through maps and quests, and sums up how they fared in each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Archive, Event, Exported, Filter};

const EVENTS: [&str; 9] = [
    "join",
    "instance_leave",
    "instance_enter",
    "quit",
    "death",
    "stuck",
    "quest_step",
    "quest_won",
    "quest_lost",
];
const SQUARE_M: f64 = 16.0;
const PLACES: usize = 3;

/// The events that the tables are made of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Journeys(Exported);

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Tables {
    pub maps: Vec<Row>,
    pub quests: Vec<Row>,
    pub is_partial: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Row {
    pub name: String,
    pub attempts: u64,
    pub finished: u64,
    /// The median of those that finished, in time that their players were there.
    pub seconds: Option<f64>,
    pub deaths: u64,
    pub stuck: u64,
    pub gave_up: u64,
    pub places: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Place {
    pub at: [f64; 2],
    pub count: u64,
    pub step: Option<String>,
}

#[derive(Default)]
struct Tally<'a> {
    row: Row,
    times_ms: Vec<i64>,
    /// By square and step.
    given_up: BTreeMap<[i64; 2], BTreeMap<Option<&'a str>, u64>>,
}

type Tallies<'a> = BTreeMap<&'a str, Tally<'a>>;

/// What one player has begun and not finished.
#[derive(Default)]
struct Traveller<'a> {
    /// Each with when it began, by the player's own clock, and a quest with its last step.
    map: Option<(&'a str, i64)>,
    quests: BTreeMap<&'a str, (i64, &'a str)>,
    away_ms: i64,
    quit: Option<&'a Event>,
}

impl Archive {
    /// The newest, up to some number.
    pub fn journeys(&self, filter: &Filter, most: usize) -> Journeys {
        Journeys(self.newest(&filter.with_event(None), |event| EVENTS.contains(&event), most))
    }
}

impl Journeys {
    pub fn merge(self, other: Journeys) -> Journeys {
        Journeys(self.0.merge(other.0))
    }

    pub fn tables(self) -> Tables {
        let Exported { kinds, mut events, is_partial } = self.0;
        let who = |it: &Event| it.player.or(it.session);
        // What happens on one tick is in the order of the list.
        let ranks: Vec<_> =
            kinds.iter().map(|kind| EVENTS.iter().position(|it| *it == kind.event)).collect();
        events.sort_unstable_by_key(|(kind, it)| (who(it), it.time_ms, ranks[*kind as usize]));
        let (mut maps, mut quests) = (Tallies::new(), Tallies::new());
        for own in events.chunk_by(|a, b| who(&a.1).is_some() && who(&a.1) == who(&b.1)) {
            let mut traveller = Traveller::default();
            for (kind, event) in own {
                let kind = &kinds[*kind as usize];
                traveller.follow((&kind.event, &kind.map), event, [&mut maps, &mut quests]);
            }
            if let Some(quit) = traveller.quit {
                for (name, it) in &traveller.quests {
                    quests.entry(name).or_default().give_up(quit, Some(it.1))
                }
            }
        }
        let [maps, quests] =
            [maps, quests].map(|all| all.into_iter().map(|(name, it)| it.into_row(name)).collect());
        Tables { maps, quests, is_partial }
    }
}

impl<'a> Traveller<'a> {
    fn follow(
        &mut self,
        (name, map): (&str, &'a str),
        event: &'a Event,
        [maps, quests]: [&mut Tallies<'a>; 2],
    ) {
        self.away_ms += self.quit.take().map_or(0, |quit| event.time_ms - quit.time_ms);
        let (now_ms, here) = (event.time_ms - self.away_ms, maps.entry(map).or_default());
        // Imported events may have no joins.
        let is_new_here = self.map.is_none_or(|it| it.0 != map) && event.session.is_some();
        if matches!(name, "join" | "instance_enter") || is_new_here {
            self.map = Some((map, now_ms));
            here.row.attempts += 1;
        }
        match name {
            "instance_leave" => {
                here.row.finished += 1;
                here.times_ms
                    .extend(self.map.take().filter(|_| !is_new_here).map(|it| now_ms - it.1));
            }
            "quit" => {
                (self.map, self.quit) = (None, Some(event));
                here.give_up(event, None);
            }
            "death" | "stuck" => {
                let count = |it: &mut Tally| {
                    *if name == "death" { &mut it.row.deaths } else { &mut it.row.stuck } += 1
                };
                count(here);
                self.quests.keys().for_each(|quest| count(quests.entry(quest).or_default()));
            }
            "join" | "instance_enter" => {}
            _ => {
                let Some((quest, step)) = event.detail.as_deref().and_then(|it| it.split_once('/'))
                else {
                    return;
                };
                let tally = quests.entry(quest).or_default();
                tally.row.attempts += u64::from(!self.quests.contains_key(quest));
                let began_ms = self.quests.remove(quest).map(|it| it.0);
                if name == "quest_won" {
                    tally.row.finished += 1;
                    tally.times_ms.extend(began_ms.map(|it| now_ms - it));
                }
                let began_ms = began_ms.unwrap_or(now_ms);
                self.quests.extend((name == "quest_step").then_some((quest, (began_ms, step))));
            }
        }
    }
}

impl<'a> Tally<'a> {
    fn give_up(&mut self, quit: &Event, step: Option<&'a str>) {
        self.row.gave_up += 1;
        let square = [quit.x, quit.z].map(|metres| (metres / SQUARE_M).floor() as i64);
        *self.given_up.entry(square).or_default().entry(step).or_default() += 1;
    }

    fn into_row(mut self, name: &str) -> Row {
        self.times_ms.sort_unstable();
        let place = |(square, steps): ([i64; 2], BTreeMap<Option<&str>, u64>)| Place {
            at: square.map(|it| (it as f64 + 0.5) * SQUARE_M),
            count: steps.values().sum(),
            step: steps.iter().max_by_key(|it| it.1).and_then(|it| it.0.map(String::from)),
        };
        let mut places: Vec<_> = self.given_up.into_iter().map(place).collect();
        places.sort_by_key(|place| std::cmp::Reverse(place.count));
        places.truncate(PLACES);
        let times = &self.times_ms;
        let seconds = times
            .get(times.len() / 2)
            .map(|ms| (ms + times[(times.len() - 1) / 2]) as f64 / 2000.0);
        Row { name: name.into(), seconds, places, ..self.row }
    }
}
