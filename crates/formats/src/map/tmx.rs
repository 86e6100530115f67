//! Turns Tiled's XML into its JSON, so that both are read by the same code.

use serde_json::{Map, Value, json};
use xml::{
    ParserConfig,
    common::Position,
    reader::{ErrorKind, XmlEvent},
};

use crate::Error;

const MAX_DEPTH: usize = 64;
const NUMBERS: &str = "id gid firstgid x y width height tilewidth tileheight margin spacing \
                       offsetx offsety opacity rotation";

#[derive(Default)]
struct Element {
    name: String,
    line: usize,
    attributes: Box<[(String, String)]>,
    children: Vec<Element>,
    text: String,
}

/// A cause and its line.
type Fault = (String, usize);

pub fn to_json(path: &str, root: &str, bytes: &[u8]) -> Result<Value, Error> {
    let json = parse(bytes).and_then(|element| match &element.name {
        name if name == root => convert(&element),
        name => Err(element.fault(format!("this is not a Tiled {root}: it starts with <{name}>"))),
    });
    json.map_err(|(cause, line)| Error::new(path, cause).at(line).help("save it again in Tiled"))
}

fn parse(bytes: &[u8]) -> Result<Element, Fault> {
    let config = ParserConfig::new()
        .cdata_to_characters(true)
        .ignore_invalid_encoding_declarations(true)
        .max_entity_expansion_depth(0);
    let mut reader = config.create_reader(bytes);
    let mut open: Vec<Element> = Vec::new();
    loop {
        let event = reader.next().map_err(|error| {
            let why = match error.kind() {
                ErrorKind::Syntax(why) => why,
                ErrorKind::Utf8(_) | ErrorKind::Io(_) => "its text is not UTF-8",
                _ => "it is cut short",
            };
            (format!("this is not valid XML or JSON: {why}"), error.position().row as usize + 1)
        })?;
        let line = reader.position().row as usize + 1;
        match event {
            XmlEvent::Doctype { syntax } if syntax.contains("<!ENTITY") => {
                return Err(("entities are not expanded; write their text in place".into(), line));
            }
            XmlEvent::StartElement { .. } if open.len() == MAX_DEPTH => {
                return Err((format!("elements are nested more than {MAX_DEPTH} deep"), line));
            }
            XmlEvent::StartElement { name, attributes, .. } => {
                let attributes = attributes.into_iter().map(|it| (it.name.local_name, it.value));
                let (name, attributes) = (name.local_name, attributes.collect());
                open.push(Element { name, line, attributes, ..Element::default() });
            }
            XmlEvent::Characters(text) => {
                open.last_mut().into_iter().for_each(|it| it.text += &text)
            }
            XmlEvent::EndElement { .. } => {
                let closed = open.pop().unwrap_or_default();
                let Some(parent) = open.last_mut() else { return Ok(closed) };
                parent.children.push(closed);
            }
            XmlEvent::EndDocument => return Err(("the file is empty".into(), line)),
            _ => {}
        }
    }
}

impl Element {
    fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    fn all(&self, name: &str) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    fn fault(&self, cause: String) -> Fault {
        (cause, self.line)
    }

    fn number(&self, what: &str, text: &str) -> Result<Value, Fault> {
        let text = text.trim();
        let real = || text.parse().ok().and_then(serde_json::Number::from_f64).map(Value::from);
        let number = text.parse::<i64>().ok().map(Value::from).or_else(real);
        number.ok_or_else(|| self.fault(format!("{what} is {text:?}, which is not a number")))
    }

    fn flag(&self, what: &str, text: &str) -> Result<Value, Fault> {
        match text.trim().to_ascii_lowercase().as_str() {
            "1" | "true" => Ok(true.into()),
            "0" | "false" => Ok(false.into()),
            _ => Err(self.fault(format!("{what} is {text:?}, which is neither true nor false"))),
        }
    }
}

fn convert(element: &Element) -> Result<Value, Fault> {
    let mut json = json!({});
    for (key, text) in &element.attributes {
        json[key] = match key.as_str() {
            "visible" | "infinite" => element.flag(key, text)?,
            _ if NUMBERS.split(' ').any(|name| name == key) => element.number(key, text)?,
            _ => json!(text),
        };
    }
    for child in &element.children {
        match (element.name.as_str(), child.name.as_str()) {
            ("template", key) | ("tile", key @ "objectgroup") | (_, key @ "tileoffset") => {
                json[key] = convert(child)?;
            }
            (_, kind @ ("layer" | "objectgroup" | "imagelayer" | "group")) => {
                let mut layer = convert(child)?;
                layer["type"] = json!(if kind == "layer" { "tilelayer" } else { kind });
                push(&mut json["layers"], layer);
            }
            (_, key @ ("tileset" | "tile" | "object")) => {
                push(&mut json[format!("{key}s")], convert(child)?);
            }
            (_, "properties") => {
                let all = properties(child)?.into_iter();
                json["properties"] =
                    all.map(|(key, it)| json!({ "name": key, "value": it })).collect();
            }
            (_, "image") => {
                let embedded = || child.fault("an embedded image is not supported".into());
                json["image"] = json!(child.get("source").map_or_else(
                    || child.children.is_empty().then_some("").ok_or_else(embedded),
                    Ok
                )?);
                json["transparentcolor"] = json!(child.get("trans").unwrap_or_default());
            }
            (_, "data") => add_data(&mut json, child)?,
            (_, "ellipse") => json["ellipse"] = json!(true),
            (_, key @ ("polygon" | "polyline")) => json[key] = points(child)?,
            _ => {}
        }
    }
    Ok(json)
}

fn push(list: &mut Value, member: Value) {
    match list {
        Value::Array(members) => members.push(member),
        _ => *list = Value::Array(vec![member]),
    }
}

fn properties(list: &Element) -> Result<Map<String, Value>, Fault> {
    let read = |property: &Element| {
        let name = property.get("name").unwrap_or_default();
        let text = property.get("value").unwrap_or(&property.text);
        let value = match property.get("type") {
            Some("int" | "float" | "object") => property.number(name, text)?,
            Some("bool") => property.flag(name, text)?,
            Some("class") => {
                property.all("properties").next().map_or(Ok(Map::new()), properties)?.into()
            }
            _ => json!(text),
        };
        Ok((name.into(), value))
    };
    list.all("property").map(read).collect()
}

fn points(shape: &Element) -> Result<Value, Fault> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
        Ok(json!({ "x": shape.number("a point's x", x)?, "y": shape.number("a point's y", y)? }))
    };
    shape.get("points").unwrap_or_default().split_whitespace().map(point).collect()
}

fn add_data(layer: &mut Value, data: &Element) -> Result<(), Fault> {
    let tiles = |holder: &Element| match data.get("encoding") {
        Some("base64") => Ok(json!(holder.text)),
        Some("csv") => {
            let texts = holder.text.trim().split_terminator(',');
            texts.map(|text| holder.number("a tile", text)).collect()
        }
        None => {
            holder.all("tile").map(|it| it.number("gid", it.get("gid").unwrap_or("0"))).collect()
        }
        Some(other) => Err(data.fault(format!("the encoding `{other}` is not supported"))),
    };
    layer["compression"] = json!(data.get("compression").unwrap_or_default());
    for element in data.all("chunk") {
        let mut chunk = convert(element)?;
        chunk["data"] = tiles(element)?;
        push(&mut layer["chunks"], chunk);
    }
    if !data.text.trim().is_empty() || data.all("tile").next().is_some() {
        layer["data"] = tiles(data)?;
    }
    Ok(())
}
