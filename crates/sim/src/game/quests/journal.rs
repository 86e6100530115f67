//! The journal: what a player is shown of its quests. It gives away no step that is yet to open.

use serde::Serialize;
use throng_wire::Value;

use super::{Counts, QuestStage, Questing, Step, Trigger, progress::Progress};

#[derive(Default, Serialize)]
pub struct Journal<'a> {
    quests: Vec<Page<'a>>,
    /// The prefabs with whom a quest can begin.
    offers: Vec<&'a str>,
}

#[derive(Serialize)]
struct Page<'a> {
    name: &'a str,
    title: &'a str,
    summary: &'a str,
    stage: QuestStage,
    log: Vec<&'a str>,
    objectives: Vec<Objective<'a>>,
}

#[derive(Serialize)]
struct Objective<'a> {
    step: &'a str,
    text: &'a str,
    done: u32,
    count: u32,
    items: &'a Counts,
    marker: Option<[f64; 2]>,
    talk: Option<&'a str>,
    /// That prefab, and all that extend it.
    speakers: &'a [String],
}

impl Questing {
    pub fn journal(&self, values: Option<&[Value]>) -> Journal<'_> {
        let (progress, mut journal) = (Progress::of(values), Journal::default());
        for quest in self.all.iter().filter(|quest| quest.has_ending()) {
            let (stage, open) = (progress.stage(quest), progress.open(&self.all, quest));
            if stage == QuestStage::Unstarted {
                journal
                    .offers
                    .extend(open.into_iter().flat_map(|it| self.speakers(it)).map(String::as_str));
                continue;
            }
            let taken = quest.steps.iter().filter(|step| progress.times(step) > 0);
            journal.quests.push(Page {
                name: &quest.name,
                title: &quest.title,
                summary: &quest.summary,
                stage,
                log: taken.filter_map(|step| step.log.as_deref()).collect(),
                objectives: open
                    .into_iter()
                    .filter_map(|it| objective(&progress, it, self.speakers(it)))
                    .collect(),
            });
        }
        journal.offers.sort_unstable();
        journal.offers.dedup();
        journal
    }

    fn speakers(&self, step: &Step) -> &[String] {
        speaker(step).and_then(|it| self.speakers.get(it)).map_or(&[], Vec::as_slice)
    }
}

fn speaker(step: &Step) -> Option<&str> {
    Some(&step.speech()?.prefab)
}

fn objective<'a>(
    progress: &Progress,
    step: &'a Step,
    speakers: &'a [String],
) -> Option<Objective<'a>> {
    let place = if let Trigger::Reaches { at, .. } = step.trigger { Some(at) } else { None };
    Some(Objective {
        step: &step.name,
        text: step.objective.as_deref()?,
        done: progress.counted(step),
        count: step.count,
        items: &step.items.needs,
        marker: step.marker.or(place),
        talk: speaker(step),
        speakers,
    })
}
