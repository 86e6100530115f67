//! One upright shape in the world: how near a point is to it, and where a ray meets it.

use throng_wire::{
    EntityId, MAX_DISTANCE_M, Vec3,
    look::{Collider, Form, Piece, Substance},
};

use crate::yaw;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Solid {
    pub form: Form,
    pub substance: Substance,
    /// The middle of its base.
    pub at: Vec3,
    pub half_x: f64,
    pub half_z: f64,
    pub height: f64,
    /// Scenery has none.
    pub entity: Option<EntityId>,
    /// Unless this is zero, it is there only for some avatars.
    pub phase: u8,
    pub(crate) sin: f64,
    pub(crate) cos: f64,
}

/// A solid as seen from above, from one point.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// To its edge; below zero inside it.
    pub gap_m: f64,
    /// The x and z of the way out.
    pub outward: [f64; 2],
    /// The height of its top at the nearest point.
    pub top_m: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub from: Vec3,
    /// One metre long.
    pub direction: Vec3,
    pub length_m: f64,
    /// Above zero it is the path of a ball.
    pub radius_m: f64,
}

impl Ray {
    pub fn between(from: Vec3, to: Vec3) -> Ray {
        Ray { from, direction: (to - from).unit(), length_m: (to - from).length(), radius_m: 0.0 }
    }

    /// Whether it is made of numbers, and starts near enough to the world to meet anything.
    #[inline]
    pub fn is_sound(&self) -> bool {
        self.from.length() <= 2.0 * MAX_DISTANCE_M
            && self.direction.length() < 2.0
            && self.length_m >= 0.0
    }

    #[inline]
    pub fn at(&self, distance_m: f64) -> Vec3 {
        self.from + self.direction * distance_m
    }
}

/// Where a ray first meets something. One that starts inside meets it at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub distance_m: f64,
    pub normal: Vec3,
    pub entity: Option<EntityId>,
}

impl Solid {
    pub fn new(Collider { shape, size, .. }: Collider, at: Vec3, yaw: u16) -> Solid {
        let (sin, cos) = yaw::sin_cos(yaw);
        let is_round = !matches!(shape, Form::Box | Form::Ramp);
        Solid {
            form: shape,
            substance: Substance::Solid,
            at,
            half_x: size.x / 2.0,
            half_z: if is_round { size.x } else { size.z } / 2.0,
            height: if shape == Form::Ball { size.x } else { size.y },
            entity: None,
            phase: 0,
            sin,
            cos,
        }
    }

    #[inline]
    pub fn in_phase(self, phase: u8) -> Solid {
        Solid { phase, ..self }
    }

    pub fn of_piece(piece: &Piece) -> Solid {
        let collider = Collider::new(piece.shape, piece.size);
        Solid {
            substance: piece.kind,
            ..Solid::new(collider, piece.at, yaw::from_radians(piece.yaw))
        }
    }

    pub fn of_entity(id: EntityId, collider: Collider, at: Vec3, yaw: u16) -> Solid {
        Solid { entity: Some(id), ..Solid::new(collider, at, yaw) }
    }

    /// The same shape somewhere else.
    pub fn moved(&self, at: Vec3, yaw: u16) -> Solid {
        let (sin, cos) = yaw::sin_cos(yaw);
        Solid { at, sin, cos, ..*self }
    }

    /// For the server alone: it may differ in the last bit between platforms.
    pub fn yaw_radians(&self) -> f64 {
        self.sin.atan2(self.cos)
    }

    #[inline]
    pub fn is_round(&self) -> bool {
        !matches!(self.form, Form::Box | Form::Ramp)
    }

    #[inline]
    pub fn middle(&self) -> Vec3 {
        self.at.raised(self.height / 2.0)
    }

    /// How far it reaches from its middle along x and along z.
    #[inline]
    pub fn extent_m(&self) -> [f64; 2] {
        let (sin, cos) =
            if self.is_round() { (0.0, 1.0) } else { (self.sin.abs(), self.cos.abs()) };
        [self.half_x * cos + self.half_z * sin, self.half_x * sin + self.half_z * cos]
    }

    /// Whether it is a box that lies along the world's axes, to a millimetre in a hundred metres.
    pub fn fills_its_bounds(&self) -> bool {
        self.form == Form::Box && (self.sin * self.cos).abs() < 1e-5
    }

    /// Of its top, as rise over run.
    #[inline]
    pub fn steepness(&self) -> f64 {
        if self.form == Form::Ramp { self.height / (2.0 * self.half_z) } else { 0.0 }
    }

    /// Of its top, along x and along z.
    pub fn slope(&self) -> [f64; 2] {
        [self.sin * self.steepness(), self.cos * self.steepness()]
    }

    #[inline]
    fn to_local(self, v: Vec3) -> Vec3 {
        Vec3::new(v.x * self.cos - v.z * self.sin, v.y, v.x * self.sin + v.z * self.cos)
    }

    #[inline]
    fn to_world(self, v: Vec3) -> Vec3 {
        Vec3::new(v.x * self.cos + v.z * self.sin, v.y, v.z * self.cos - v.x * self.sin)
    }

    /// A ball counts as a cylinder here.
    #[inline]
    pub fn footprint(&self, x: f64, z: f64) -> Footprint {
        let (offset, top_m) =
            (Vec3::new(x - self.at.x, 0.0, z - self.at.z), self.at.y + self.height);
        if self.is_round() {
            let distance = offset.level_length();
            let outward = if distance > 0.0 {
                [offset.x / distance, offset.z / distance]
            } else {
                [1.0, 0.0]
            };
            return Footprint { gap_m: distance - self.half_x, outward, top_m };
        }
        let local = self.to_local(offset);
        let (over_x, over_z) = (local.x.abs() - self.half_x, local.z.abs() - self.half_z);
        let side = |along: f64| if along < 0.0 { -1.0 } else { 1.0 };
        let (gap_m, x, z) = if over_x > 0.0 && over_z > 0.0 {
            let corner = (over_x * over_x + over_z * over_z).sqrt();
            (corner, over_x / corner, over_z / corner)
        } else if over_x > over_z {
            (over_x, 1.0, 0.0)
        } else {
            (over_z, 0.0, 1.0)
        };
        let outward = self.to_world(Vec3::new(x * side(local.x), 0.0, z * side(local.z)));
        let below_top = (self.half_z - local.z).clamp(0.0, 2.0 * self.half_z) * self.steepness();
        Footprint { gap_m, outward: [outward.x, outward.z], top_m: top_m - below_top }
    }

    /// A ball's path is tested against the shape grown by its radius, corners and all.
    #[inline]
    pub fn strike(&self, ray: &Ray) -> Option<Contact> {
        let (from, direction) =
            (self.to_local(ray.from - self.middle()), self.to_local(ray.direction));
        let grown = |half: f64| half + ray.radius_m;
        let mut span = Span { enter: 0.0, exit: ray.length_m, normal: -direction };
        span.slab(from, direction, Vec3::new(0.0, 1.0, 0.0), grown(self.height / 2.0))?;
        span.slab(from, direction, Vec3::new(1.0, 0.0, 0.0), grown(self.half_x))?;
        span.slab(from, direction, Vec3::new(0.0, 0.0, 1.0), grown(self.half_z))?;
        let level = |v: Vec3| Vec3 { y: 0.0, ..v };
        match self.form {
            Form::Box => {}
            Form::Ramp => {
                let top = Vec3::new(0.0, 1.0, -self.steepness()).unit();
                span.cut(from, direction, top, ray.radius_m)?;
            }
            Form::Ball => span.round(from, direction, grown(self.half_x))?,
            _ => span.round(level(from), level(direction), grown(self.half_x))?,
        }
        let normal = self.to_world(span.normal);
        Some(Contact { distance_m: span.enter, normal, entity: self.entity })
    }

    /// As [`Solid::strike`], for one with a yaw of zero that a quaternion turns about its middle.
    pub fn strike_tilted(&self, ray: &Ray, [x, y, z, w]: [f64; 4]) -> Option<Contact> {
        let size = x * x + y * y + z * z + w * w;
        let scale = if size > 0.0 { 2.0 / size } else { 0.0 };
        let turn = |axis: Vec3, v: Vec3| v + axis.cross(axis.cross(v) + v * w) * scale;
        let (axis, middle) = (Vec3::new(x, y, z), self.middle());
        let (from, direction) =
            (middle + turn(-axis, ray.from - middle), turn(-axis, ray.direction));
        let contact = self.strike(&Ray { from, direction, ..*ray })?;
        Some(Contact { normal: turn(axis, contact.normal), ..contact })
    }

    /// Whether two share any room. A ramp counts as its box, and a ball as its cylinder.
    pub fn overlaps(&self, other: &Solid) -> bool {
        if self.at.y > other.at.y + other.height || other.at.y > self.at.y + self.height {
            return false;
        }
        // Two boxes are apart only if one of their own sides lies between them.
        let is_beside = |a: &Solid, b: &Solid| {
            let offset = a.to_local(b.at - a.at);
            let [x, z] = [Vec3::new(b.half_x, 0.0, 0.0), Vec3::new(0.0, 0.0, b.half_z)]
                .map(|half| a.to_local(b.to_world(half)));
            offset.x.abs() > a.half_x + x.x.abs() + z.x.abs()
                || offset.z.abs() > a.half_z + x.z.abs() + z.z.abs()
        };
        match (self.is_round(), other.is_round()) {
            (true, _) => other.footprint(self.at.x, self.at.z).gap_m <= self.half_x,
            (_, true) => other.overlaps(self),
            _ => !is_beside(self, other) && !is_beside(other, self),
        }
    }
}

/// The part of a ray that is inside every bound so far. Each bound gives nothing once none is.
struct Span {
    enter: f64,
    exit: f64,
    normal: Vec3,
}

impl Span {
    /// Keeps what lies within `limit` along `normal`.
    #[inline(always)]
    fn cut(&mut self, from: Vec3, direction: Vec3, normal: Vec3, limit: f64) -> Option<()> {
        let (outside, rate) = (from.dot(normal) - limit, direction.dot(normal));
        if rate == 0.0 {
            return (outside <= 0.0).then_some(());
        }
        let distance = -outside / rate;
        if rate > 0.0 {
            self.exit = self.exit.min(distance);
        } else if distance > self.enter {
            (self.enter, self.normal) = (distance, normal);
        }
        (self.enter <= self.exit).then_some(())
    }

    #[inline(always)]
    fn slab(&mut self, from: Vec3, direction: Vec3, axis: Vec3, half: f64) -> Option<()> {
        self.cut(from, direction, axis, half)?;
        self.cut(from, direction, -axis, half)
    }

    /// Keeps what lies within `radius` of the origin.
    fn round(&mut self, from: Vec3, direction: Vec3, radius: f64) -> Option<()> {
        let (a, b) = (direction.dot(direction), from.dot(direction));
        let outside = from.dot(from) - radius * radius;
        if a == 0.0 {
            return (outside <= 0.0).then_some(());
        }
        let root = Some(b * b - a * outside).filter(|square| *square >= 0.0)?.sqrt();
        let enter = (-b - root) / a;
        if enter > self.enter {
            (self.enter, self.normal) = (enter, (from + direction * enter).unit());
        }
        self.exit = self.exit.min((root - b) / a);
        (self.enter <= self.exit).then_some(())
    }
}
