//! A map's objects, each completed from its template and its tile.

use std::collections::BTreeMap;

use super::{
    document::{self, Property},
    tilesets::{Tile, Tilesets},
};
use crate::{
    Error, Reader,
    reference::{fetch, locate},
};

#[derive(Debug)]
pub struct Object {
    pub fields: document::Object,
    pub class: String,
    pub tile: Option<Tile>,
}

#[derive(Default)]
pub struct Templates(BTreeMap<String, (document::Object, Option<Tile>)>);

impl Templates {
    pub fn complete(
        &mut self,
        map: &str,
        mut fields: document::Object,
        tilesets: &mut Tilesets,
        read: Reader,
    ) -> Result<Object, Error> {
        let wrong = |why| Error::new(map, format!("object {} {why}", fields.id));
        let mut tile = tilesets.find(fields.gid.unwrap_or(0)).map_err(wrong)?;
        if let Some(reference) = &fields.template {
            let path = locate(map, reference)?;
            if !self.0.contains_key(&path) {
                let template = read_template(&path, &fetch(map, &path, read)?, tilesets, read)?;
                self.0.insert(path.clone(), template);
            }
            let (template, its_tile) = self.0[&path].clone();
            (fields, tile) = (over(fields, template), tile.or(its_tile));
        }
        let mut class = class_of(&fields.class, &fields.r#type);
        if let Some(details) = tile.and_then(|tile| tilesets.details(tile)) {
            class = class.or(class_of(&details.class, &details.r#type));
            fields.properties = merged(fields.properties, details.properties.clone());
        }
        Ok(Object { fields, class: class.unwrap_or_default(), tile })
    }
}

pub fn class_of(class: &Option<String>, kind: &Option<String>) -> Option<String> {
    class.iter().chain(kind).find(|name| !name.is_empty()).cloned()
}

fn read_template(
    path: &str,
    bytes: &[u8],
    tilesets: &mut Tilesets,
    read: Reader,
) -> Result<(document::Object, Option<Tile>), Error> {
    let document::Template { tileset, object } = document::parse(path, "template", bytes)?;
    let tile = match tileset.zip(object.gid) {
        Some((entry, number)) => {
            let first = entry.firstgid;
            Tile::new(tilesets.add(path, entry, read)?, first, number)
        }
        None => None,
    };
    Ok((object, tile))
}

fn over(own: document::Object, template: document::Object) -> document::Object {
    document::Object {
        name: own.name.or(template.name),
        class: class_of(&own.class, &own.r#type).or(class_of(&template.class, &template.r#type)),
        width: own.width.or(template.width),
        height: own.height.or(template.height),
        rotation: own.rotation.or(template.rotation),
        visible: own.visible.or(template.visible),
        ellipse: own.ellipse.or(template.ellipse),
        polygon: own.polygon.or(template.polygon),
        polyline: own.polyline.or(template.polyline),
        properties: merged(own.properties, template.properties),
        ..own
    }
}

fn merged(own: Vec<Property>, inherited: Vec<Property>) -> Vec<Property> {
    let all = inherited.into_iter().chain(own).map(|it| (it.name.clone(), it));
    all.collect::<BTreeMap<_, _>>().into_values().collect()
}
