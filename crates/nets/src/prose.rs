//! Puts a report into plain words, for the writer of a quest.

use crate::{Extent, Goal, MAX_TOKENS, Net, Report, TransitionId, Wander};

/// A longer list is shown by its two ends.
const MAX_NAMES: usize = 40;

impl Report {
    /// A verdict, the counts, and then each finding with the steps that show it.
    pub fn text(&self, net: &Net) -> String {
        let findings = [
            Some(self.verdict(net)),
            Some(self.counts()),
            self.cut_short(net),
            self.winning(net),
            self.losing_ending(net),
            self.getting_stuck(net),
            self.dead_end(net),
            self.wander.as_ref().and_then(|wander| wandering(net, wander)),
            self.unused_steps(),
        ];
        findings.into_iter().flatten().map(|finding| finding + "\n").collect()
    }

    /// The first line of [`Self::text`].
    pub fn verdict(&self, net: &Net) -> String {
        let unused = self.never_enabled.as_ref().map_or(0, Vec::len);
        match self.extent {
            Extent::Unbounded { place, .. } => {
                format!("Unbounded: `{}` can grow for ever.", net[place].name)
            }
            Extent::TooManyStates { limit } => {
                format!("Too large to prove: it passes the limit of {}.", count(limit, "state"))
            }
            Extent::TooMuchMemory { limit_bytes } => {
                let mib = limit_bytes.div_ceil(1 << 20);
                format!("Too large to prove: its states pass the limit of {mib} MiB.")
            }
            Extent::TooManyTokens { place, .. } => {
                let limit = count(MAX_TOKENS as usize, "token");
                format!("Too large to prove: `{}` passes the limit of {limit}.", net[place].name)
            }
            _ if net.goal == Goal::None => "No goal is given, so winning is not judged.".into(),
            _ if self.win.is_none() => "Flawed: it cannot be won.".into(),
            _ if self.stuck.is_some() => "Flawed: a player can get stuck.".into(),
            _ if unused > 0 => format!("Flawed: {} can never happen.", count(unused, "step")),
            _ if self.lost.is_some() => "Sound: it can be won or lost, and can always end.".into(),
            _ => "Sound: whatever a player does, it can still be won.".into(),
        }
    }

    fn counts(&self) -> String {
        let opening = if self.extent == Extent::Complete { "Explored all" } else { "Stopped at" };
        let (states, firings) = (count(self.states, "state"), count(self.firings, "firing"));
        format!("{opening} {states} and {firings}, with {}.", count(self.dead_states, "dead state"))
    }

    fn cut_short(&self, net: &Net) -> Option<String> {
        match &self.extent {
            Extent::Unbounded { place, lead_in, pump } => Some(format!(
                "Each turn of this loop adds to `{}`; give it a limit.{}",
                net[*place].name,
                two_runs(net, lead_in, "repeat", pump),
            )),
            Extent::TooManyTokens { run, .. } => Some(shown("The limit is passed", net, run)),
            _ => None,
        }
    }

    fn winning(&self, net: &Net) -> Option<String> {
        match (&self.win, self.winnable) {
            (Some(run), _) => Some(shown("It can be won", net, run)),
            (None, None) if net.goal != Goal::None => {
                Some("No win was found, though there may be one.".into())
            }
            _ => None,
        }
    }

    fn losing_ending(&self, net: &Net) -> Option<String> {
        let claim = "It can be lost, with a losing ending reached or still in reach,";
        Some(shown(claim, net, self.losing.as_ref()?))
    }

    fn getting_stuck(&self, net: &Net) -> Option<String> {
        Some(shown("A player can be stuck, with no ending in reach,", net, self.stuck.as_ref()?))
    }

    fn dead_end(&self, net: &Net) -> Option<String> {
        let states = count(self.deadlocks, "state");
        let claim = format!("In {states} nothing can happen, yet it has not ended. The nearest is");
        Some(shown(&claim, net, self.deadlock.as_ref()?))
    }

    fn unused_steps(&self) -> Option<String> {
        let names: Vec<_> = self.never_enabled.as_ref()?.iter().map(String::as_str).collect();
        Some(match names.len() {
            0 => "Every step can happen.".into(),
            n => format!("{} can never happen:\n    {}", count(n, "step"), abridged(&names, ", ")),
        })
    }
}

fn wandering(net: &Net, wander: &Wander) -> Option<String> {
    let (how_long, label) = match wander.steps {
        Some(0) => return None,
        Some(steps) => (count(steps, "more step"), "then"),
        None => ("ever".into(), "repeat"),
    };
    let runs = two_runs(net, &wander.lead_in, label, &wander.run);
    Some(format!("Once it is lost, a player can go on for {how_long}.{runs}"))
}

fn shown(claim: &str, net: &Net, run: &[TransitionId]) -> String {
    match run {
        [] => format!("{claim} at the very start."),
        _ => format!("{claim} after:\n    {}", sequence(net, run)),
    }
}

fn two_runs(net: &Net, first: &[TransitionId], label: &str, second: &[TransitionId]) -> String {
    match first {
        [] => format!("\n    from the start: {}", sequence(net, second)),
        _ => {
            format!("\n    first: {}\n    {label}: {}", sequence(net, first), sequence(net, second))
        }
    }
}

fn sequence(net: &Net, run: &[TransitionId]) -> String {
    let named = |same: &[TransitionId]| {
        let it = &net[same[0]];
        let name = if it.by_world { format!("({})", it.name) } else { it.name.clone() };
        if same.len() > 1 { format!("{name} ×{}", grouped(same.len())) } else { name }
    };
    let names: Vec<_> = run.chunk_by(|&a, &b| net[a].name == net[b].name).map(named).collect();
    abridged(&names.iter().map(String::as_str).collect::<Vec<_>>(), " → ")
}

fn abridged(names: &[&str], between: &str) -> String {
    if names.len() <= MAX_NAMES {
        return names.join(between);
    }
    let gap = format!("… {} more …", grouped(names.len() - MAX_NAMES));
    [&names[..MAX_NAMES / 2], &[&gap], &names[names.len() - MAX_NAMES / 2..]].concat().join(between)
}

pub fn count(n: usize, thing: &str) -> String {
    format!("{} {thing}{}", grouped(n), if n == 1 { "" } else { "s" })
}

fn grouped(n: usize) -> String {
    if n < 1000 { n.to_string() } else { format!("{},{:03}", grouped(n / 1000), n % 1000) }
}
