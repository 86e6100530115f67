//! A world's declarations as the type that `connect<World>` takes.

use throng_wire::{
    schema::{self, Declaration, Schema},
    shape::{Field, Kind},
};

pub fn typescript(schema: &Schema) -> String {
    let line = |name: &str, kind: String| match name.contains('.') {
        true => format!("    {name:?}: {kind};\n"),
        false => format!("    {name}: {kind};\n"),
    };
    let components: String =
        super::components(schema).map(|it| line(&it.name, record(&it.fields))).collect();
    let action = |it: &schema::Action| {
        format!("{{ fields: {}; result: {} }}", record(&it.shape.fields), record(&it.result.fields))
    };
    let actions: String =
        schema::current(&schema.actions).map(|(_, it)| line(&it.shape.name, action(it))).collect();
    let events: String = schema::current(&schema.events)
        .map(|(_, it)| line(&it.shape.name, record(&it.shape.fields)))
        .collect();
    let block =
        |lines: String| if lines.is_empty() { record(&[]) } else { format!("{{\n{lines}  }}") };
    format!(
        "// {}\n\nexport interface World {{\n  prefabs: {};\n  inputs: {};\n  components: {};\n  actions: {};\n  events: {};\n}}\n",
        super::NOTICE,
        union(schema::current(&schema.prefabs).map(|(_, it)| it.name())),
        union(schema::current(&schema.inputs).map(|(_, it)| it.name())),
        block(components),
        block(actions),
        block(events),
    )
}

fn union<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.map(|name| serde_json::Value::from(name).to_string()).collect();
    if names.is_empty() { "never".into() } else { names.join(" | ") }
}

fn record(fields: &[Field]) -> String {
    let fields: Vec<_> =
        fields.iter().map(|it| format!("readonly {}: {}", it.name, type_of(&it.kind))).collect();
    if fields.is_empty() {
        "Record<string, never>".into()
    } else {
        format!("{{ {} }}", fields.join("; "))
    }
}

fn type_of(kind: &Kind) -> String {
    match kind {
        Kind::Bool => "boolean".into(),
        Kind::Int { .. } | Kind::Number { .. } => "number".into(),
        Kind::Enum { options } => union(options.iter().map(String::as_str)),
        Kind::Text { .. } => "string".into(),
        Kind::Entity => "bigint | null".into(),
        Kind::Vector { .. } | Kind::Position => {
            "{ readonly x: number; readonly y: number; readonly z: number }".into()
        }
        Kind::List { of, .. } => format!("ReadonlyArray<{}>", type_of(of)),
        Kind::Map { key, value, .. } => {
            format!("ReadonlyMap<{}, {}>", type_of(key), type_of(value))
        }
        Kind::Record { fields } => record(fields),
    }
}
