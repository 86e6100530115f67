//! Interest: the cells that a viewer watches, and which of their entities it sees.

use throng_space::Blinds;
use throng_wire::{CellKey, EntityId, bus::Viewpoint, frame::Relation};

use super::{
    crowding::Crowding,
    moves::Outdated,
    screening::Screen,
    slots::{Slots, Stage},
    views::{Holding, Views},
};
use crate::{
    Overload,
    mirror::{self, Entity, Eye, GLANCE_M, Mirror, Page, lanes},
};

/// The cells to watch are chosen again after the viewer moves this far.
const REPLAN_M: i32 = 8;
/// Cells are watched from this much farther still, so their snapshots come before they are needed.
const LOOKAHEAD_M: i32 = 4;

/// Where the cells to watch were last chosen from.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Plan {
    instance: u32,
    view_m: u16,
    anchor_m: [i32; 2],
}

pub struct Interest {
    pub avatar: EntityId,
    team: u64,
    pub eye: Eye,
    pub views: Views,
    watcher: u16,
    plan: Option<Plan>,
    cells: Vec<u32>,
    crowding: Crowding,
    /// Where the viewer last looked at quiet pages from, in the steps of a motor's state.
    glanced_from: Option<[i64; 2]>,
}

impl Interest {
    pub fn new(watcher: u16, avatar: EntityId) -> Interest {
        Interest {
            avatar,
            team: 0,
            eye: Eye::default(),
            views: Views::default(),
            watcher,
            plan: None,
            cells: Vec::new(),
            crowding: Crowding::default(),
            glanced_from: None,
        }
    }

    #[inline]
    pub fn relation_to(&self, entity: &Entity) -> Relation {
        entity.identity.relation_to(self.avatar, self.team)
    }

    /// At quiet pages too, on the next tick.
    pub fn look_again(&mut self) {
        self.glanced_from = None;
    }

    pub fn stop_watching(self, mirror: &mut Mirror) {
        for cell in self.cells {
            mirror.unwatch(cell, self.watcher);
        }
    }

    /// Follows the viewer to where it is now, and its entities from cell to cell.
    #[inline]
    pub fn follow(
        &mut self,
        viewpoint: &Viewpoint,
        mirror: &mut Mirror,
        slots: &mut Slots,
        moved: &mut Vec<(u32, Holding)>,
    ) {
        let ([x, _, z], anchor_m) = (viewpoint.state.position, viewpoint.state.anchor_m());
        let beyond_anchor_m = [x, z].map(|steps| (steps & 1023) as f32 / 1024.0);
        let due_m2 = mirror::entry_m2(viewpoint.view_m.into());
        if mirror.overload >= Overload::FewerInView || self.crowding.narrowed_m2.is_some() {
            self.review_crowding(mirror.overload, due_m2);
        }
        self.eye = Eye {
            anchor_m,
            beyond_anchor_m,
            entry_m2: self.crowding.narrowed_m2.unwrap_or(due_m2),
            is_dim: mirror.overload >= Overload::CoarserAfar,
        };

        let mut any_empty = false;
        for index in 0..self.views.len() {
            let view = &self.views.summaries[index];
            let page = &mirror.pages[view.page];
            for lane in lanes(page.departed & view.known) {
                moved.push((page.former_entity[lane], self.views.take((index, lane))));
            }
            any_empty |= page.occupied == 0;
        }
        let plan = Plan { instance: viewpoint.instance, view_m: viewpoint.view_m, anchor_m };
        if self.plan.is_none_or(|old| old.is_outgrown_by(plan)) {
            self.replan(plan, mirror, slots);
        } else if any_empty {
            self.views.drop_where(slots, |page| mirror.pages[page].occupied == 0);
        }
        for (entity, holding) in moved.drain(..) {
            let entity = &mirror.entities[entity];
            match entity.place.and_then(|(page, lane)| Some((self.views.find(page)?, lane))) {
                Some(at) => {
                    self.views.give(
                        at,
                        holding,
                        self.relation_to(entity) >= Relation::Owner,
                        slots,
                    );
                    if entity.regrouped {
                        slots.renew(holding.slot);
                    }
                }
                None => slots.exit(holding.slot),
            }
        }
        if viewpoint.team != self.team {
            self.change_team(viewpoint.team, mirror, slots);
        }
    }

    #[cold]
    fn review_crowding(&mut self, overload: Overload, due_m2: f32) {
        let in_view = self.views.summaries.iter().map(|view| view.known.count_ones());
        let in_view = if overload >= Overload::FewerInView { in_view.sum() } else { 0 };
        if self.crowding.review(in_view, due_m2) {
            self.look_again();
        }
    }

    #[cold]
    fn change_team(&mut self, team: u64, mirror: &Mirror, slots: &mut Slots) {
        for (index, view) in self.views.summaries.iter().enumerate() {
            let page = &mirror.pages[view.page];
            let concerned = page.lanes_of_team(self.team) | page.lanes_of_team(team);
            lanes(view.known & concerned)
                .for_each(|lane| slots.renew(self.views.slot((index, lane))));
        }
        (self.team, self.glanced_from) = (team, None);
    }

    fn replan(&mut self, plan: Plan, mirror: &mut Mirror, slots: &mut Slots) {
        let mut left = Vec::new();
        self.cells.retain(|&cell| {
            let stays = plan.covers(mirror.cells[cell].key);
            if !stays {
                mirror.unwatch(cell, self.watcher);
                left.push(cell);
            }
            stays
        });
        for key in plan.cells().filter(|key| self.plan.is_none_or(|old| !old.covers(*key))) {
            let cell = mirror.watch(key, self.watcher);
            self.cells.push(cell);
            mirror.pages_of(cell).for_each(|page| self.views.add(page));
        }
        left.sort_unstable();
        self.views.drop_where(slots, |page| {
            let page = &mirror.pages[page];
            page.occupied == 0 || left.binary_search(&page.cell).is_ok()
        });
        (self.plan, self.glanced_from) = (Some(plan), None);
    }

    /// Finds all that the viewer is owed on this tick. Fresh motions go to `outdated`, the views
    /// with events to `eventful`, and everything else to the backlog.
    #[inline]
    pub fn scan(
        &mut self,
        viewpoint: &Viewpoint,
        mirror: &Mirror,
        slots: &mut Slots,
        (outdated, eventful): (&mut Outdated, &mut Vec<usize>),
    ) {
        let (glancing, eye) = (self.glance_is_due(viewpoint), self.eye);
        let mut blinds = Blinds::default();
        let findings = outdated.reset(self.views.len());
        for (index, (mask, levels)) in (0..self.views.len()).zip(findings) {
            let view = &self.views.summaries[index];
            let page = &mirror.pages[view.page];
            if page.is_quiet() && !glancing {
                continue;
            }
            let mut sight = page.look(&eye, view.held);
            if page.needs_screening() {
                let phase = view.page.wrapping_add(self.watcher.into());
                Screen { avatar: self.avatar, viewpoint, mirror, phase }.apply(
                    page,
                    view.known,
                    &mut sight,
                    &mut blinds,
                );
            }
            let (entering, leaving) = (sight.near_enough & !view.known, sight.too_far & view.known);
            let revised = (page.public_changed | page.private_changed & view.owned) & view.known;
            let moves = sight.outdated & !leaving;
            (*mask, *levels) = (moves, sight.levels);
            self.views.prefetch_lanes(std::hint::select_unpredictable(moves == 0, 0, index));
            if entering | leaving | revised | page.emitted != 0 {
                eventful.extend((page.emitted != 0).then_some(index));
                self.note_rare_changes((index, page), [entering, leaving, revised], mirror, slots);
            }
        }
    }

    #[inline(never)]
    fn note_rare_changes(
        &mut self,
        (index, page): (usize, &Page),
        [entering, leaving, revised]: [u16; 3],
        mirror: &Mirror,
        slots: &mut Slots,
    ) {
        for lane in lanes(leaving) {
            slots.exit(self.views.take((index, lane)).slot);
        }
        for lane in lanes(revised & !leaving) {
            let slot = self.views.slot((index, lane));
            if slots[slot].stage == Stage::Shown {
                slots.owe(slot).parts_due |= mirror.entities[page.entity[lane]].changed_parts;
            }
        }
        for lane in lanes(entering) {
            let Some(slot) = slots.add(page.entity[lane]) else { break };
            let owned = self.relation_to(&mirror.entities[page.entity[lane]]) >= Relation::Owner;
            self.views.give((index, lane), Holding::new(slot), owned, slots);
        }
    }

    #[inline]
    fn glance_is_due(&mut self, viewpoint: &Viewpoint) -> bool {
        const GLANCE_STEPS: f32 = GLANCE_M as f32 * 1024.0;
        let [x, _, z] = viewpoint.state.position;
        let due = self.glanced_from.is_none_or(|[old_x, old_z]| {
            let (dx, dz) = ((x - old_x) as f32, (z - old_z) as f32);
            dx * dx + dz * dz > GLANCE_STEPS * GLANCE_STEPS
        });
        if due {
            self.glanced_from = Some([x, z]);
        }
        due
    }
}

impl Plan {
    #[inline]
    fn is_outgrown_by(self, new: Plan) -> bool {
        let [dx, dz] = [0, 1].map(|axis| i64::from(new.anchor_m[axis] - self.anchor_m[axis]));
        (self.instance, self.view_m) != (new.instance, new.view_m)
            || dx * dx + dz * dz >= i64::from(REPLAN_M * REPLAN_M)
    }

    fn radius_m(self) -> i32 {
        mirror::exit_m(self.view_m.into()) as i32 + REPLAN_M + LOOKAHEAD_M
    }

    fn covers(self, cell: CellKey) -> bool {
        if cell.is_global() {
            return cell.instance == self.instance;
        }
        let [dx, dz] = [0, 1].map(|axis| {
            let (anchor, corner) = (self.anchor_m[axis], cell.corner_m()[axis]);
            i64::from(anchor - anchor.clamp(corner, corner + CellKey::SIDE_M))
        });
        cell.instance == self.instance && dx * dx + dz * dz < i64::from(self.radius_m()).pow(2)
    }

    fn cells(self) -> impl Iterator<Item = CellKey> {
        let [xs, zs] = self.anchor_m.map(|anchor| {
            let index = |metres: i32| metres.div_euclid(CellKey::SIDE_M);
            index(anchor - self.radius_m())..=index(anchor + self.radius_m())
        });
        let square = zs
            .flat_map(move |z| xs.clone().map(move |x| CellKey { instance: self.instance, x, z }));
        square.filter(move |cell| self.covers(*cell)).chain([CellKey::global(self.instance)])
    }
}
