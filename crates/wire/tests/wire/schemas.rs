use throng_wire::{
    EntityId, Fields, Value, Vec3,
    schema::{Audience, Schema},
    shape::{Field, Kind, Shape},
};

fn door() -> Shape {
    let fields = [
        ("open", Kind::Bool),
        ("floor", Kind::Int { min: -3, max: 12 }),
        ("angle", Kind::Number { min: 0.0, max: 90.0, step: 0.25 }),
        ("wood", Kind::Enum { options: vec!["oak".into(), "ash".into(), "elm".into()] }),
        ("sign", Kind::Text { max_bytes: 8 }),
        ("key", Kind::Entity),
    ];
    Shape::new("Door", fields)
}

fn values(floor: i64, angle: f64, sign: &str) -> Vec<Value> {
    let (wood, sign, key) =
        (Value::Text("elm".into()), Value::Text(sign.into()), Some(EntityId(u64::MAX)));
    vec![Value::Bool(true), Value::Int(floor), Value::Number(angle), wood, sign, Value::Entity(key)]
}

#[test]
fn fields_take_the_bits_of_their_range_and_come_back_rounded_to_their_step() {
    let bytes = door().encode(&values(-3, 45.1, "é")).unwrap();
    assert_eq!(door().decode(&bytes).unwrap(), values(-3, 45.0, "é"));
    // 1 + 4 + 9 + 2 bits, a length and two bytes of text, and the longest id.
    assert_eq!(bytes.len(), 2 + 3 + 10);
}

#[test]
fn a_value_that_does_not_fit_is_refused_with_its_field_and_what_would() {
    let refusal = |values: Vec<Value>| door().encode(&values).unwrap_err().to_string();
    assert_eq!(refusal(values(13, 0.0, "")), "`Door.floor` must be a whole number from -3 to 12");
    assert_eq!(refusal(values(0, f64::NAN, "")), "`Door.angle` must be a number from 0 to 90");
    assert_eq!(refusal(values(0, 0.0, "too long!")), "`Door.sign` must be text of at most 8 bytes");
}

#[test]
fn a_declaration_that_cannot_work_is_refused() {
    let mut schema = Schema::default();
    schema.add_component(door(), Audience::Everyone).unwrap();
    let mut refusal =
        |shape| schema.add_component(shape, Audience::Everyone).unwrap_err().to_string();
    assert_eq!(refusal(door()), "`Door` is declared twice");
    assert_eq!(
        refusal(Shape::new("A", [("n", Kind::Bool), ("n", Kind::Bool)])),
        "`A.n` is declared twice"
    );
    assert!(
        refusal(Shape::new("A", [("n", Kind::Int { min: 1, max: 0 })]))
            .contains("`A.n` needs a range")
    );
    assert!(
        refusal(Shape::new("A", [("text", Kind::Text { max_bytes: 2000 })]))
            .contains("the limit is 1000")
    );
}

fn board(rows: u16) -> Shape {
    let fields = [("name", Kind::Text { max_bytes: 8 }), ("at", Kind::Position)];
    let row = Kind::Record { fields: Shape::new("Row", fields).fields };
    let (key, value) =
        (Kind::Entity.into(), Kind::Vector { min: -1.0, max: 1.0, step: 0.5 }.into());
    let aims = Kind::Map { key, value, max: 2 };
    Shape::new("Board", [("rows", Kind::List { of: row.into(), max: rows }), ("aims", aims)])
}

#[test]
fn lists_maps_records_and_vectors_come_back_and_keep_to_their_bounds() {
    let row = |x| {
        let at = Vec3::new(x, -2.0, 15_000_000.25).into();
        Value::Record(Fields::from_iter([("name", "Ada".into()), ("at", at)]))
    };
    let aim = |id| (EntityId(id).into(), Vec3::new(-1.0, 0.5, 0.0).into());
    let values = |rows, aims| [Value::List(rows), Value::Map(aims)];
    let bytes = board(2).encode(&values(vec![row(1.001), row(-3.0)], vec![aim(7)])).unwrap();
    assert_eq!(board(2).decode(&bytes).unwrap(), values(vec![row(1.0), row(-3.0)], vec![aim(7)]));

    let refused = |rows, aims| board(2).encode(&values(rows, aims)).unwrap_err().place;
    assert_eq!(refused(vec![row(0.0); 3], vec![]), "Board.rows");
    assert_eq!(refused(vec![row(f64::INFINITY)], vec![]), "Board.rows");
    assert_eq!(refused(vec![], vec![aim(7), aim(7)]), "Board.aims");
    assert!(board(100).check().unwrap_err().problem.contains("the limit is 1000"));
}

#[test]
fn values_that_take_no_bits_cannot_make_a_small_message_huge() {
    let list = |of: Kind| Kind::List { of: of.into(), max: 90 };
    let nothing = Kind::Record { fields: Vec::<Field>::new() };
    let error = Shape::new("A", [("n", list(list(nothing)))]).check().unwrap_err();
    assert!(error.problem.contains("values; the limit is 8000"), "{error}");
}

#[test]
fn a_reload_keeps_the_id_of_an_unchanged_shape_and_gives_a_changed_one_another() {
    let mut first = Schema::default();
    let door_id = first.add_component(door(), Audience::Everyone).unwrap();
    let board_id = first.add_component(board(2), Audience::Everyone).unwrap();
    let mut second = first.successor();
    assert_ne!(second.add_component(board(3), Audience::Everyone).unwrap(), board_id);
    assert_eq!(second.add_component(door(), Audience::Everyone).unwrap(), door_id);
    let old = second.component(board_id).unwrap();
    assert!(old.retired && old.shape == board(2));
}
