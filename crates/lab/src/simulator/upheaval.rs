//! What befalls a cluster in a storm: nodes crash, freeze, drain and are cut off, and the bus and the
//! clocks go wrong.

use std::time::Duration;

use crate::{Lab, Weather};

/// After a sim has gone, what was sent to it or through it may be missing for this long.
const AFTERMATH: Duration = Duration::from_secs(6);

#[derive(Default)]
pub struct Upheaval {
    /// When each trouble is to end.
    mending: Vec<(Duration, Trouble)>,
    roll: u32,
    lossy_until: Duration,
    pub crashes: u64,
}

#[derive(Clone, Copy)]
enum Trouble {
    Down(usize),
    Cut(usize),
    Outage,
}

impl Upheaval {
    pub fn new(lab: &Lab) -> Upheaval {
        Upheaval { roll: lab.chart().roll, ..Upheaval::default() }
    }

    /// Whether a sim may just have been lost, or be about to be.
    pub fn is_lossy(&mut self, lab: &Lab) -> bool {
        let roll = lab.chart().roll;
        if std::mem::replace(&mut self.roll, roll) != roll {
            self.lossy_until = lab.now() + AFTERMATH;
        }
        lab.now() < self.lossy_until
    }

    pub fn tick(&mut self, lab: &mut Lab) {
        self.mend(lab, lab.now());
        let (node, now) = (lab.rng.usize(..lab.nodes.len()), lab.now());
        let until = now
            + Duration::from_millis(
                [100, 900, 1500, 3000, 7000][lab.rng.usize(..5)] + lab.rng.u64(..400),
            );
        // There is always a sim for the storm's other mischief to be done through.
        let others_are_up =
            lab.nodes.iter().filter(|it| it.is_up && it.standing.node.is_some()).count() > 1;
        let is_spare = others_are_up
            && !self
                .mending
                .iter()
                .any(|(_, it)| matches!(it, Trouble::Down(known) if *known == node));
        let trouble = match lab.rng.u16(..700) {
            0 | 1 if is_spare => {
                let told = lab.rng.bool();
                lab.crash(node, told);
                self.crashes += 1;
                Trouble::Down(node)
            }
            2 if is_spare => {
                lab.drain(node);
                Trouble::Down(node)
            }
            3 | 4 => return lab.nodes[node].frozen_until = until,
            5..8 => {
                let (ways, it) = (lab.rng.u8(1..4), &mut lab.nodes[node]);
                (it.is_cut_from_bus, it.is_cut_from_store) = (ways & 1 == 1, ways & 2 == 2);
                Trouble::Cut(node)
            }
            8 => {
                lab.bus.weather.loss = 1.0;
                Trouble::Outage
            }
            9..20 if lab.bus.weather.loss < 1.0 => return lab.bus.weather = random_weather(lab),
            20..26 => return lab.nodes[node].clock_rate = 0.99 + 0.02 * lab.rng.f64(),
            _ => return,
        };
        self.mending.push((until, trouble));
    }

    /// Ends every trouble that can be ended yet, and leaves a bus that is merely imperfect.
    pub fn calm(&mut self, lab: &mut Lab) {
        self.mend(lab, Duration::MAX);
        let Weather { delay, loss, duplication, .. } = lab.bus.weather;
        let delay = delay.min(Duration::from_millis(2));
        lab.bus.weather = Weather { delay, jitter: delay, loss: loss.min(0.01), duplication };
        for node in &mut lab.nodes {
            node.clock_rate = 1.0;
        }
    }

    fn mend(&mut self, lab: &mut Lab, now: Duration) {
        self.mending.retain(|(until, trouble)| {
            match *trouble {
                _ if now < *until => return true,
                Trouble::Down(node) if lab.nodes[node].is_up => return true,
                Trouble::Down(node) => lab.revive(node, |_| {}),
                Trouble::Cut(node) => {
                    (lab.nodes[node].is_cut_from_bus, lab.nodes[node].is_cut_from_store) =
                        (false, false)
                }
                Trouble::Outage => lab.bus.weather.loss = 0.0,
            }
            false
        });
    }
}

fn random_weather(lab: &mut Lab) -> Weather {
    let mut one_of = |values: [f64; 4]| values[lab.rng.usize(..4)];
    Weather {
        delay: Duration::from_secs_f64(one_of([0.0, 0.001, 0.005, 0.04])),
        jitter: Duration::from_secs_f64(one_of([0.0, 0.002, 0.02, 0.15])),
        loss: one_of([0.0, 0.0, 0.02, 0.2]),
        duplication: one_of([0.0, 0.01, 0.02, 0.2]),
    }
}
