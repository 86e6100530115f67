//! What a sim tells gateways of the tiles and zones that block sight.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use throng_wire::{content::ZoneDocument, packed};

use crate::{Layer, Mesh};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum CoverKey {
    Tile([i32; 2]),
    Zone(Arc<str>),
}

#[derive(Serialize, Deserialize)]
pub struct Cover {
    pub instance: u32,
    pub key: CoverKey,
    /// Nothing once its sim no longer has it.
    pub shape: Option<CoverShape>,
}

#[derive(Serialize, Deserialize)]
pub enum CoverShape {
    Heights(Vec<i32>),
    /// With its models' colliders, by path.
    Zone(#[serde(with = "packed::as_json")] ZoneDocument, BTreeMap<String, Vec<u8>>),
}

/// A zone as it stands on the ground.
#[derive(Debug, Serialize, Deserialize)]
pub struct Structure {
    pub document: ZoneDocument,
    pub colliders: BTreeMap<String, Arc<Mesh>>,
    #[serde(with = "throng_wire::snapshot::shared")]
    pub layer: Arc<Layer>,
}

impl Structure {
    pub fn new(
        name: &str,
        phase: u8,
        document: ZoneDocument,
        colliders: BTreeMap<String, Arc<Mesh>>,
    ) -> Structure {
        let layer = Layer::new(name, phase, &document, |path| colliders.get(path).cloned()).into();
        Structure { document, colliders, layer }
    }

    pub fn cover(&self) -> CoverShape {
        let colliders = self.colliders.iter().map(|(path, mesh)| (path.clone(), mesh.bytes()));
        CoverShape::Zone(self.document.clone(), colliders.collect())
    }
}
