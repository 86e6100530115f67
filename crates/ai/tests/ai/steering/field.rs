//! A small world of walkers, stepped as the sim would step it, and what is measured in it.

use throng_ai::steering::{
    Bearing, Bystander, Crowd, Detail, Formation, Memory, Status, Step, Target, Walker, Wish,
};
use throng_space::{Body, Hull, Motor, Scene, Terrain, Vec3};
use throng_wire::{
    EntityId, Tick,
    look::{Form, Piece},
    world::WorldInfo,
};

pub const HULL: Hull = Hull { radius_m: 0.35, height_m: 1.8, step_m: 0.5 };
pub const TICKS_PER_S: u32 = 20;

pub fn motor_on(terrain: Terrain, scenery: &[Piece]) -> Motor {
    let (name, hash, motor, viewer, schema, catalogue, assets) = Default::default();
    let world = WorldInfo {
        name,
        tick_rate: TICKS_PER_S as u8,
        terrain: hash,
        motor,
        viewer,
        schema,
        catalogue,
        land: None,
        assets,
        content_url: None,
    };
    Motor::new(world.into(), Scene::new(terrain.into(), scenery))
}

pub fn at(x: f64, z: f64) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub fn block([west, east]: [f64; 2], [north, south]: [f64; 2], height_m: f64) -> Piece {
    let middle = at((west + east) / 2.0, (north + south) / 2.0);
    Piece::new(Form::Box, middle, Vec3::new(east - west, height_m, south - north))
}

/// A wall across x = 0 with one gap in it, at z = 0.
pub fn passage(length_m: f64, width_m: f64) -> Vec<Piece> {
    let along = [-length_m / 2.0, length_m / 2.0];
    vec![block(along, [-60.0, -width_m / 2.0], 3.0), block(along, [width_m / 2.0, 60.0], 3.0)]
}

pub struct Field {
    pub motor: Motor,
    pub now: Tick,
    pub crowd: Crowd,
    pub walkers: Vec<Walker<'static>>,
    pub routes: Vec<Vec<Vec3>>,
    pub bystanders: Vec<Bystander>,
    pub steps: Vec<Step>,
}

impl Field {
    pub fn new(scenery: &[Piece]) -> Field {
        Field::with(motor_on(Terrain::flat([-500.0; 2], 1000.0).unwrap(), scenery))
    }

    pub fn with(motor: Motor) -> Field {
        let (now, crowd, walkers, routes, bystanders, steps) = Default::default();
        Field { motor, now, crowd, walkers, routes, bystanders, steps }
    }

    pub fn add(&mut self, from: Vec3, speed_m_per_s: f64, wish: Wish) -> usize {
        self.walkers.push(Walker {
            id: EntityId(self.walkers.len() as u64 + 1),
            body: Body::standing(self.motor.terrain(), from.x, from.z, 0),
            hull: HULL,
            speed_m_per_s,
            swims: false,
            detail: Detail::Full,
            wish,
            route: &[],
            memory: Memory::default(),
        });
        self.routes.push(Vec::new());
        self.walkers.len() - 1
    }

    pub fn send(&mut self, from: Vec3, speed_m_per_s: f64, route: Vec<Vec3>) -> usize {
        let index = self.add(from, speed_m_per_s, Wish::Travel { within_m: 0.5 });
        self.routes[index] = route;
        index
    }

    pub fn tick(&mut self) {
        let given = self.walkers.iter().zip(&self.routes);
        let given: Vec<_> = given.map(|(walker, route)| Walker { route, ..*walker }).collect();
        let steps = self.crowd.steer(&self.motor, self.now, &given, &self.bystanders);
        steps.clone_into(&mut self.steps);
        for (walker, step) in self.walkers.iter_mut().zip(steps) {
            walker.body = self.motor.stride(&walker.body, step.velocity, step.yaw, walker.hull);
            walker.memory = step.memory;
        }
        self.now = self.now + 1;
    }

    /// Calls `watch` after each tick.
    pub fn run(&mut self, seconds: u32, mut watch: impl FnMut(&mut Field)) {
        for _ in 0..seconds * TICKS_PER_S {
            self.tick();
            watch(self);
        }
    }

    /// The seconds until all have arrived and are at rest, if that is within `most_s`.
    pub fn settle(&mut self, most_s: u32, mut watch: impl FnMut(&mut Field)) -> Option<u32> {
        (1..=most_s).find(|_| {
            self.run(1, &mut watch);
            self.steps.iter().all(|it| it.status == Status::Arrived)
                && self.walkers.iter().all(|it| it.body.velocity == Vec3::ZERO)
        })
    }

    pub fn place(&self, index: usize) -> Vec3 {
        self.walkers[index].body.position
    }

    /// The deepest that any two are in each other.
    pub fn overlap_m(&self) -> f64 {
        let mut places: Vec<_> = self.walkers.iter().map(|it| it.body.position).collect();
        places.sort_by(|a, b| a.x.total_cmp(&b.x));
        let (width_m, mut deepest_m) = (2.0 * HULL.radius_m, 0.0f64);
        for (index, a) in places.iter().enumerate() {
            for b in places[index + 1..].iter().take_while(|b| b.x - a.x < width_m) {
                deepest_m = deepest_m.max(width_m - (*a - *b).length());
            }
        }
        deepest_m
    }
}

/// Two blocks of 100 on either side of a passage, each walker with a route to a place in the other.
pub fn swap(length_m: f64, width_m: f64, speed_m_per_s: f64, seed: u64) -> Field {
    let (mut field, mut rng) =
        (Field::new(&passage(length_m, width_m)), fastrand::Rng::with_seed(seed));
    let (mouth_m, lane_m) = (length_m / 2.0 + HULL.radius_m, width_m / 2.0 - HULL.radius_m);
    for side in [-1.0, 1.0] {
        let mut block = || {
            let mut spots: Vec<_> = (0..100).map(|it| [it / 10, it % 10].map(f64::from)).collect();
            rng.shuffle(&mut spots);
            let spot = |[x, z]: [f64; 2]| {
                at(mouth_m + 5.0 + 1.3 * x + 0.4 * rng.f64(), 1.3 * z - 6.0 + 0.4 * rng.f64())
            };
            spots.into_iter().map(spot).collect::<Vec<_>>()
        };
        for (from, to) in block().into_iter().zip(block()) {
            let (from, to) = (from * side, to * -side);
            // The taut line through the passage, as a search would give it.
            let hug = |from: Vec3, to: Vec3, x: f64| {
                let z = from.z + (to.z - from.z) * (x - from.x) / (to.x - from.x);
                (z.abs() > lane_m).then(|| at(x, z.clamp(-lane_m, lane_m)))
            };
            let exit = hug(from, to, -side * mouth_m);
            let entry = hug(from, exit.unwrap_or(to), side * mouth_m);
            let exit = hug(entry.unwrap_or(from), to, -side * mouth_m);
            field.send(
                from,
                speed_m_per_s,
                [entry, exit, Some(to)].into_iter().flatten().collect(),
            );
        }
    }
    field
}

/// How roughly a crowd moved.
#[derive(Debug, Default)]
pub struct Roughness {
    pub deepest_m: f64,
    /// Times that a walker turned back within half a second, at 0.2 m/s or more each way.
    pub reversals: u32,
    /// Ticks of walkers that were under way, and those on which the velocity changed by 0.25 m/s.
    pub walked_ticks: u32,
    pub jolts: u32,
    /// Each walker's last velocities, by tick.
    past: Vec<[Vec3; 10]>,
}

impl Roughness {
    pub fn note(&mut self, field: &Field) {
        self.deepest_m = self.deepest_m.max(field.overlap_m());
        self.past.resize(field.walkers.len(), Default::default());
        for ((walker, step), past) in field.walkers.iter().zip(&field.steps).zip(&mut self.past) {
            let (velocity, tick) = (walker.body.velocity, field.now.0 as usize);
            self.walked_ticks += u32::from(step.status != Status::Arrived);
            self.jolts += u32::from((velocity - past[(tick + 9) % 10]).length() > 0.25);
            let is_opposed = |it: &Vec3| it.length() > 0.2 && it.unit().dot(velocity.unit()) < -0.5;
            if velocity.length() > 0.2 && past.iter().any(is_opposed) {
                self.reversals += 1;
                *past = Default::default();
            }
            past[tick % 10] = velocity;
        }
    }

    /// For each minute that one walker is under way.
    pub fn reversals_per_minute(&self) -> f64 {
        f64::from(self.reversals * 60 * TICKS_PER_S) / f64::from(self.walked_ticks)
    }
}

/// A leader that walks from x = -25 to 30, and four for [`lead`] to put by it.
pub fn group(scenery: &[Piece]) -> Field {
    let mut field = Field::new(scenery);
    field.send(at(-25.0, 0.0), 1.4, vec![at(30.0, 0.0)]);
    for z in [1.0, -1.0, 2.0, -2.0] {
        field.add(at(-26.0, z), 1.4, Wish::Stand { facing: None });
    }
    field
}

pub fn lead(field: &mut Field, formation: Formation) {
    let leader = Target::from(&field.walkers[0].body);
    for (place, walker) in (1..).zip(&mut field.walkers[1..]) {
        walker.wish = Wish::Accompany { leader, place, formation };
    }
}

/// Thirty, facing all ways.
pub fn herd(field: &mut Field, around: Vec3, number: u64, bearing: Bearing) {
    let mut rng = fastrand::Rng::with_seed(number);
    for index in 0..30 {
        let [x, z] = [index % 6, index / 6].map(|it| 1.5 * f64::from(it) - 3.5 + 0.5 * rng.f64());
        let index = field.add(around + at(x, z), 2.0, Wish::Flock { number, bearing });
        field.walkers[index].body.yaw = rng.u16(..);
    }
}
