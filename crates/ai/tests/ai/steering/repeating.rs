//! The same walkers take the same steps, however and wherever they are given.

use fastrand::Rng;
use throng_ai::steering::{Bearing, Crowd, Range, Wish};
use throng_space::{Terrain, Vec3};

use crate::steering::field::{Field, at, herd, motor_on};

fn fair(home: Vec3) -> Field {
    let terrain = Terrain::flat([home.x - 100.0, home.z - 100.0], 200.0).unwrap();
    let mut field = Field::with(motor_on(terrain, &[]));
    herd(&mut field, home, 1, Bearing::Goal(home + at(9.0, 0.0)));
    for _ in 0..40 {
        field.add(home, 1.4, Wish::Wander(Range { home, radius_m: 6.0, pause_s: 1.0 }));
    }
    field
}

#[test]
fn neither_their_order_nor_what_the_crowd_did_before_matters() {
    let (mut field, mut rng) = (fair(at(0.0, 0.0)), Rng::with_seed(1));
    for _ in 0..200 {
        let mut shuffled = field.walkers.clone();
        rng.shuffle(&mut shuffled);
        let steps = Crowd::default().steer(&field.motor, field.now, &shuffled, &[]).to_vec();
        field.tick();
        for (walker, step) in shuffled.iter().zip(steps) {
            assert_eq!(step, field.steps[walker.id.0 as usize - 1]);
        }
    }
}

#[test]
fn a_crowd_far_out_moves_just_as_one_at_the_origin() {
    let far = at(-1_200_000.0, 1_200_000.0);
    let mut fields = [at(0.0, 0.0), far].map(fair);
    fields.iter_mut().for_each(|it| it.run(5, |_| {}));
    assert!((0..70).all(|it| (fields[1].place(it) - far - fields[0].place(it)).length() < 0.01));
}
