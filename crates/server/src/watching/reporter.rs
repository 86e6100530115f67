//! The report key: saves a sim's last half minute, with its profile and a player's note, as one file.

use std::{
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use serde_json::{Value as Json, json};
use throng_content::Reporters;
use throng_sim::{
    System,
    game::{Adjustment, plain},
};
use throng_wire::{EntityId, control::View, saved::Role};

use crate::{
    Shared,
    priority::yield_to_ticks,
    watching::{
        profiler::Profiler,
        recording::{Deck, Report},
    },
};

const MAX_NOTE_BYTES: usize = 500;
const LEAST_INTERVAL: Duration = Duration::from_secs(5);

/// A file's name, or why there is none.
type Outcome = (EntityId, Result<String, String>);

pub struct Reporter {
    outcomes: (mpsc::Sender<Outcome>, mpsc::Receiver<Outcome>),
    began_at: Option<Instant>,
    is_saving: bool,
}

impl Reporter {
    pub fn new() -> Reporter {
        Reporter { outcomes: mpsc::channel(), began_at: None, is_saving: false }
    }

    /// Call it between ticks.
    pub fn attend(&mut self, deck: &mut Deck, profiler: &Profiler, shared: &Arc<Shared>) {
        let saved = self.outcomes.1.try_recv().ok().inspect(|_| self.is_saving = false);
        let asked = std::mem::take(&mut deck.notebook().moments).into_iter();
        let refused = asked.filter_map(|(avatar, note)| {
            Some((avatar, Err(self.begin(deck, (avatar, &note), profiler, shared).err()?)))
        });
        for (avatar, outcome) in refused.chain(saved).collect::<Vec<_>>() {
            let value: Json = outcome
                .map_or_else(|error| json!({ "error": error }), |name| json!({ "name": name }));
            // Its player may have gone.
            let _ = deck
                .adjust(avatar, &Adjustment::Show(View { name: "report".into(), value }.encode()));
        }
    }

    fn begin(
        &mut self,
        deck: &mut Deck,
        (avatar, note): (EntityId, &str),
        profiler: &Profiler,
        shared: &Arc<Shared>,
    ) -> Result<(), String> {
        match shared.reporters {
            Reporters::Nobody => return Err("This world takes no reports.".into()),
            Reporters::Staff if deck.game.role_of(avatar) <= Some(Role::Player) => {
                return Err("Only the world's staff can save reports.".into());
            }
            _ if self.is_saving
                || self.began_at.is_some_and(|at| at.elapsed() < LEAST_INTERVAL) =>
            {
                return Err("A report has just been saved. Try again in a few seconds.".into());
            }
            _ => {}
        }
        let pieces = deck.tape.as_mut().map(|tape| tape.recent()).unwrap_or_default();
        let first = pieces
            .first()
            .ok_or("The server has not kept the last seconds. Try again in a while.")?
            .tick;
        let (player, at) = (
            deck.sim.name_of(avatar).unwrap_or_default().into(),
            deck.sim.body(avatar).unwrap_or_default().position,
        );
        let header = shared.library.header(
            &deck.assembly,
            Some(Report { note: plain::text(note, MAX_NOTE_BYTES), player, avatar, at }),
        );
        let (ticks, shared, outcomes) =
            (profiler.ticks_after(first), shared.clone(), self.outcomes.0.clone());
        let save = move || {
            yield_to_ticks();
            let saved = shared.library.save_report(
                &header,
                &pieces,
                &json!({ "systems": System::NAMES, "ticks": ticks }),
            );
            match &saved {
                Ok(name) => tracing::info!("the player of entity {avatar} has saved {name}"),
                Err(cause) => tracing::error!("a report could not be saved: {cause}"),
            }
            let _ = outcomes
                .send((avatar, saved.map_err(|_| "The server could not write the file.".into())));
        };
        crate::sims::ticker::spawn(save).map_err(|_| "The server is too busy.")?;
        (self.began_at, self.is_saving) = (Some(Instant::now()), true);
        Ok(())
    }
}
