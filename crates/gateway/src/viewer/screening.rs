//! The rules beyond distance for what a viewer sees: teams, hiding, line of sight, and entities
//! that are seen from anywhere. Most pages hold none of these, and never come here.

use throng_space::{Blinds, Body, Scene};
use throng_wire::{EntityId, bus::Viewpoint};

use crate::mirror::{Mirror, Page, Sight, lanes};

/// Something out of sight is looked for once in this many ticks.
const SEEKING_TICKS: u32 = 4;
/// Something in sight is checked less often, which also keeps it from flickering at a corner.
const KEEPING_TICKS: u32 = 16;

pub struct Screen<'a> {
    pub avatar: EntityId,
    pub viewpoint: &'a Viewpoint,
    pub mirror: &'a Mirror,
    /// Differs from viewer to viewer and from page to page, to spread the rays over the ticks.
    pub phase: u32,
}

impl Screen<'_> {
    /// Corrects what distance alone says of a page, of which the viewer has the `known` lanes.
    #[inline(never)]
    pub fn apply(&self, page: &Page, known: u16, sight: &mut Sight, blinds: &mut Blinds) {
        if page.is_global {
            (sight.near_enough, sight.too_far) = (page.occupied, 0);
        }
        let turn = self.mirror.tick.0.wrapping_add(self.phase);
        let due = |ticks: u32, lanes: u16| if turn.is_multiple_of(ticks) { lanes } else { 0 };
        let in_range = sight.near_enough | known & !sight.too_far;
        let strangers = page.needs_sight & in_range & !page.lanes_of_team(self.viewpoint.team);
        let traced = strangers & (due(SEEKING_TICKS, !known) | due(KEEPING_TICKS, known));
        let mut unseen = strangers & !traced & !known;
        let mut eye = None;
        for lane in lanes(traced | page.restricted & in_range) {
            let entity = &self.mirror.entities[page.entity[lane]];
            let relation = entity.identity.relation_to(self.avatar, self.viewpoint.team);
            let in_sight = || {
                let eye = *eye.get_or_insert_with(|| self.eye());
                self.scene().in_sight(
                    eye,
                    self.mirror.top_of(entity, self.scene().terrain()),
                    blinds,
                )
            };
            let is_there = self.viewpoint.phase.shows(entity.identity.phase.zone());
            unseen |=
                u16::from(!(is_there && entity.identity.is_visible(relation, in_sight))) << lane;
        }
        sight.near_enough &= !unseen;
        sight.too_far |= unseen;
    }

    fn scene(&self) -> &Scene {
        self.mirror.covers.scene(self.viewpoint.instance).unwrap_or(&self.mirror.scene)
    }

    fn eye(&self) -> throng_space::Vec3 {
        let body = Body::from_state(&self.viewpoint.state, 0, self.scene().terrain());
        body.position.raised(self.mirror.world.motor.eye_m(false))
    }
}
