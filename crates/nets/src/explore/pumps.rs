//! Looks for a pump: a run that leaves no place with less and one with more, and so can be
//! repeated for ever. A net is unbounded exactly if it has one.

use super::{State, graph::Origin, rules::Rules};
use crate::PlaceId;

/// Enough to look back from every state of a small net, so that its shortest pump is found.
const OPENING_CREDIT: usize = 1_000_000;
const CREDIT_PER_STATE: usize = 2;

/// Looking back from a state costs its depth. To keep the sum in proportion to the states, each
/// earns some credit, and a look that cannot be paid for is skipped.
pub struct PumpFinder {
    credit: usize,
    /// Kept for states with more tokens than any before, of which a pump makes ever more.
    credit_for_records: usize,
    gains: Vec<i64>,
    touched: Vec<PlaceId>,
}

pub struct Pump {
    pub start: State,
    pub place: PlaceId,
}

impl PumpFinder {
    pub fn new(places: usize) -> Self {
        let (credit, credit_for_records) = (OPENING_CREDIT, OPENING_CREDIT);
        Self { credit, credit_for_records, gains: vec![0; places], touched: Vec::new() }
    }

    /// Earns the credit for one more state, and pays for a look back from it if it can.
    pub fn can_afford(&mut self, depth: usize, is_record: bool) -> bool {
        self.credit += CREDIT_PER_STATE;
        self.credit_for_records += CREDIT_PER_STATE;
        let purse = if is_record { &mut self.credit_for_records } else { &mut self.credit };
        purse.checked_sub(depth).map(|left| *purse = left).is_some()
    }

    /// The shortest pump that ends the run to `end`.
    pub fn look_back(&mut self, rules: &Rules, origins: &[Origin], end: State) -> Option<Pump> {
        self.touched.drain(..).for_each(|place| self.gains[place.index()] = 0);
        let (mut start, mut places_with_less) = (end, 0);
        while start != 0 {
            let origin = origins[start as usize];
            for &(place, gain) in &rules.get(origin.by).changes {
                let sum = &mut self.gains[place.index()];
                if *sum == 0 {
                    self.touched.push(place);
                }
                places_with_less += i32::from(*sum + gain < 0) - i32::from(*sum < 0);
                *sum += gain;
            }
            start = origin.from;
            if places_with_less == 0 {
                let grown = self.touched.iter().filter(|place| self.gains[place.index()] > 0);
                return grown.min().map(|&place| Pump { start, place });
            }
        }
        None
    }
}
