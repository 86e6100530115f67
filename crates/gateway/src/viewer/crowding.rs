//! Under overload, a viewer in a crowd sees only the nearest of it.

/// Its view narrows until no more than these are in it.
const MAX_IN_VIEW: u32 = 200;
/// It widens again with this many, so that it does not hunt.
const ROOMY: u32 = MAX_IN_VIEW * 3 / 4;
/// What it can touch stays in view, however thick the crowd.
const LEAST_M2: f32 = 8.0 * 8.0;
/// The area's change on each tick.
const NARROWING: f32 = 0.9;
const WIDENING: f32 = 1.02;

#[derive(Default)]
pub struct Crowding {
    /// The square of the distance that it sees, where that is less than its due.
    pub narrowed_m2: Option<f32>,
}

impl Crowding {
    /// `in_view` is zero once the overload is over. Says whether the view has changed.
    pub fn review(&mut self, in_view: u32, due_m2: f32) -> bool {
        let old = self.narrowed_m2;
        let area_m2 = old.unwrap_or(due_m2);
        let new_m2 = match in_view {
            0..ROOMY => area_m2 * WIDENING,
            ROOMY..=MAX_IN_VIEW => area_m2,
            _ => (area_m2 * NARROWING).max(LEAST_M2),
        };
        self.narrowed_m2 = (new_m2 < due_m2).then_some(new_m2);
        self.narrowed_m2 != old
    }
}
