//! A world's declarations as structs for the Rust client.
//!
//! Each kind has a module of its own and names other types by their whole paths, so nothing that a
//! world declares can clash with them.

use throng_wire::{
    schema::{self, Schema},
    shape::{Field, Kind, Shape},
};

/// These cannot be raw identifiers.
const RESERVED: [&str; 4] = ["self", "Self", "super", "crate"];

pub fn rust(schema: &Schema) -> String {
    let actions = || schema::current(&schema.actions).map(|(_, action)| action);
    let modules = [
        module("components", super::components(schema)),
        module("actions", actions().map(|action| &action.shape)),
        module("results", actions().map(|action| &action.result)),
        module("events", schema::current(&schema.events).map(|(_, event)| &event.shape)),
    ];
    format!("// {}\n{}", super::NOTICE, modules.concat())
}

fn module<'a>(name: &str, shapes: impl Iterator<Item = &'a Shape>) -> String {
    let mut items = String::new();
    // The engine's own have a dot in their names, and are the same in every world.
    shapes
        .filter(|shape| !shape.name.contains('.'))
        .for_each(|shape| declare(&shape.name, &shape.name, &shape.fields, &mut items));
    let indented = |line: &str| if line.is_empty() { "\n".into() } else { format!("    {line}\n") };
    let items: String = items.trim_start().lines().map(indented).collect();
    format!(
        "\n#[allow(dead_code, non_camel_case_types, non_snake_case, unused_variables)]\n#[rustfmt::skip]\npub mod {name} {{\n{items}}}\n"
    )
}

fn identifier(name: &str) -> String {
    let may_be_keyword = name.len() <= 8 && name.bytes().all(|byte| byte.is_ascii_lowercase());
    let keywords = "as async await become box break const continue do dyn else enum extern false final fn for gen if \
        impl in let loop macro match mod move mut override priv pub ref return static struct trait true try type typeof \
        unsafe unsized use virtual where while yield abstract";
    match name {
        _ if RESERVED.contains(&name) => format!("{name}_"),
        _ if may_be_keyword && keywords.split(' ').any(|keyword| keyword == name) => {
            format!("r#{name}")
        }
        _ => name.into(),
    }
}

/// Adds a struct, after those of the records within it.
fn declare(name: &str, declared_as: &str, fields: &[Field], items: &mut String) {
    let (mut members, mut reads, mut writes) = (String::new(), String::new(), String::new());
    for Field { name: field, kind } in fields {
        let (member, kind) = (identifier(field), type_of(kind, &format!("{name}__{field}"), items));
        members += &format!("    pub {member}: {kind},\n");
        reads += &format!(" {member}: fields.read({field:?})?,");
        writes += &format!("({field:?}, self.{member}.into()), ");
    }
    let (name, count, writes) =
        (identifier(name), fields.len(), writes.trim_end_matches([',', ' ']));
    *items += &format!(
        "
#[derive(Clone, Debug, PartialEq)]
pub struct {name} {{
{members}}}

impl ::throng_client::Declared for {name} {{
    const NAME: &'static str = {declared_as:?};

    fn from_fields(fields: &::throng_client::Fields) -> ::std::option::Option<Self> {{
        ::std::option::Option::Some(Self {{{reads} }})
    }}

    fn into_fields(self) -> ::throng_client::Fields {{
        let fields: [(&str, ::throng_client::Value); {count}] = [{writes}];
        fields.into_iter().collect()
    }}
}}
"
    );
}

fn type_of(kind: &Kind, name: &str, items: &mut String) -> String {
    match kind {
        Kind::Bool => "bool".into(),
        Kind::Int { .. } => "i64".into(),
        Kind::Number { .. } => "f64".into(),
        Kind::Enum { .. } | Kind::Text { .. } => "::std::string::String".into(),
        Kind::Entity => "::std::option::Option<::throng_client::EntityId>".into(),
        Kind::Vector { .. } | Kind::Position => "::throng_client::Vec3".into(),
        Kind::List { of, .. } => format!("::std::vec::Vec<{}>", type_of(of, name, items)),
        Kind::Map { key, value, .. } => {
            format!(
                "::std::collections::BTreeMap<{}, {}>",
                type_of(key, name, items),
                type_of(value, name, items)
            )
        }
        Kind::Record { fields } => {
            declare(name, "", fields, items);
            *items += &format!(
                "
impl ::throng_client::FromValue for {name} {{
    fn from_value(value: &::throng_client::Value) -> ::std::option::Option<Self> {{
        ::throng_client::Declared::from_fields(&::throng_client::FromValue::from_value(value)?)
    }}
}}

impl ::std::convert::From<{name}> for ::throng_client::Value {{
    fn from(record: {name}) -> Self {{
        Self::Record(::throng_client::Declared::into_fields(record))
    }}
}}
"
            );
            name.into()
        }
    }
}
