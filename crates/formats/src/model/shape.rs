//! The triangles of a model's scene, at rest and in the model's own space.

use std::array;

use super::{
    accessor::Rows,
    document::{Document, Primitive, Skin},
    matrix::Matrix,
};

/// Of triangles and of vertices, both in the file and in its scene.
const MAX_COUNT: usize = 4_000_000;

pub struct Shape<'a> {
    pub triangles: usize,
    pub collider_nodes: Vec<bool>,
    parts: Vec<Part<'a>>,
}

/// A primitive, where one node puts it.
pub struct Part<'a> {
    pub primitive: &'a Primitive,
    pub vertices: Vec<[f32; 3]>,
    pub faces: Vec<[u32; 3]>,
    is_collider: bool,
}

impl<'a> Shape<'a> {
    pub fn new(document: &'a Document, accessors: &[Rows]) -> Result<Shape<'a>, String> {
        let (mut triangles, mut faces_of_meshes) = (0, Vec::new());
        for (index, mesh) in document.meshes.iter().enumerate() {
            let mut all = Vec::new();
            for primitive in &mesh.primitives {
                let faces =
                    faces(primitive, accessors).map_err(|it| format!("mesh {index} {it}"))?;
                triangles = within_limit(triangles + faces.len())?;
                all.extend((!faces.is_empty()).then_some((primitive, faces)));
            }
            faces_of_meshes.push(all);
        }
        let (places, collider_nodes) = place_nodes(document);
        let (mut parts, mut vertex_count, mut face_count) = (Vec::new(), 0, 0);
        for index in nodes_of_scene(document) {
            let node = &document.nodes[index];
            let joints = node.skin.map(|it| joints(&document.skins[it], &places, accessors));
            for (primitive, faces) in node.mesh.iter().flat_map(|mesh| &faces_of_meshes[*mesh]) {
                let vertices = vertices(primitive, accessors, &places[index], joints.as_deref())
                    .map_err(|why| format!("node {index} {why}"))?;
                vertex_count = within_limit(vertex_count + vertices.len())?;
                face_count = within_limit(face_count + faces.len())?;
                let mut faces = faces.clone();
                if places[index].is_mirror() {
                    for face in &mut faces {
                        face.swap(1, 2);
                    }
                }
                parts.push(Part { primitive, vertices, faces, is_collider: collider_nodes[index] });
            }
        }
        Ok(Shape { triangles, collider_nodes, parts })
    }

    pub fn drawn(&self) -> impl Iterator<Item = &Part<'a>> {
        self.parts.iter().filter(|part| !part.is_collider)
    }

    pub fn collider(&self) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
        let has_own = self.parts.iter().any(|part| part.is_collider);
        let (mut vertices, mut faces) = (Vec::new(), Vec::new());
        for part in self.parts.iter().filter(|part| part.is_collider == has_own) {
            // Primitives may share an accessor, and each use only some of it.
            let mut renumbered = vec![None; part.vertices.len()];
            let mut keep = |old: u32| {
                *renumbered[old as usize].get_or_insert_with(|| {
                    vertices.push(part.vertices[old as usize]);
                    vertices.len() as u32 - 1
                })
            };
            faces.extend(part.faces.iter().map(|face| face.map(&mut keep)));
        }
        (vertices, faces)
    }
}

fn within_limit(count: usize) -> Result<usize, String> {
    let too_many = || format!("the model has more than {MAX_COUNT} triangles or vertices");
    (count <= MAX_COUNT).then_some(count).ok_or_else(too_many)
}

pub fn attribute<'a>(primitive: &Primitive, name: &str, accessors: &'a [Rows]) -> Option<&'a Rows> {
    primitive.attributes.get(name).map(|index| &accessors[*index])
}

fn faces(primitive: &Primitive, accessors: &[Rows]) -> Result<Vec<[u32; 3]>, String> {
    let (Some(positions), mode @ 4..) =
        (attribute(primitive, "POSITION", accessors), primitive.mode.unwrap_or(4))
    else {
        return Ok(Vec::new());
    };
    let count = positions.count();
    if primitive.attributes.values().any(|index| accessors[*index].count() < count) {
        return Err("has an attribute with fewer values than it has vertices".into());
    }
    let corners: Vec<u32> = match primitive.indices {
        Some(indices) => {
            let indices = &accessors[indices].numbers;
            if let Some(index) = indices.iter().find(|it| !(0.0..count as f64).contains(*it)) {
                return Err(format!("uses vertex {index}, but has {count} vertices"));
            }
            indices.iter().map(|index| *index as u32).collect()
        }
        None => (0..count as u32).collect(),
    };
    let runs = corners.windows(3);
    match mode {
        4 => Ok(corners.as_chunks().0.into()),
        5 => {
            Ok(runs.zip(0..).map(|(run, at)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect())
        }
        6 => Ok(runs.map(|run| [run[1], run[2], corners[0]]).collect()),
        _ => Err(format!("has the unknown mode {mode}")),
    }
}

fn roots(document: &Document) -> Vec<usize> {
    let mut is_root = vec![true; document.nodes.len()];
    document.nodes.iter().flat_map(|node| &node.children).for_each(|it| is_root[*it] = false);
    (0..is_root.len()).filter(|node| is_root[*node]).collect()
}

/// Each once, and a parent before its children.
fn with_descendants(document: &Document, mut waiting: Vec<usize>) -> Vec<usize> {
    let (mut is_seen, mut found) = (vec![false; document.nodes.len()], Vec::new());
    waiting.reverse();
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut is_seen[node], true) {
            found.push(node);
            waiting.extend(document.nodes[node].children.iter().rev());
        }
    }
    found
}

fn nodes_of_scene(document: &Document) -> Vec<usize> {
    let scene = document.scenes.get(document.scene.unwrap_or(0));
    with_descendants(document, scene.map_or_else(|| roots(document), |it| it.nodes.clone()))
}

/// For each node, its transform to the model's space and whether it is part of a collider.
fn place_nodes(document: &Document) -> (Vec<Matrix>, Vec<bool>) {
    let is_named = |name: &str| name.to_ascii_lowercase().starts_with("collider");
    let nodes = document.nodes.iter();
    let (mut places, mut is_collider): (Vec<_>, Vec<_>) =
        nodes.map(|node| (Matrix::of(node), node.name.as_deref().is_some_and(is_named))).unzip();
    for parent in with_descendants(document, roots(document)) {
        for child in &document.nodes[parent].children {
            places[*child] = places[parent].times(&places[*child]);
            is_collider[*child] |= is_collider[parent];
        }
    }
    (places, is_collider)
}

fn joints(skin: &Skin, places: &[Matrix], accessors: &[Rows]) -> Vec<Matrix> {
    let unbind = |joint| skin.inverse_bind_matrices.and_then(|it| accessors[it].get(joint));
    let all = skin.joints.iter().enumerate();
    all.map(|(joint, node)| places[*node].times(&unbind(joint).map_or(Matrix::IDENTITY, Matrix)))
        .collect()
}

fn vertices(
    primitive: &Primitive,
    accessors: &[Rows],
    place: &Matrix,
    joints: Option<&[Matrix]>,
) -> Result<Vec<[f32; 3]>, &'static str> {
    let [positions, bones, weights] =
        ["POSITION", "JOINTS_0", "WEIGHTS_0"].map(|name| attribute(primitive, name, accessors));
    let vertex = |index: usize| {
        let point =
            positions.and_then(|it| it.get(index)).ok_or("has positions that are not 3D")?;
        let pulls = bones.and_then(|it| it.get(index)).zip(weights.and_then(|it| it.get(index)));
        let point = match joints.zip(pulls) {
            Some((joints, (bones, weights))) => skinned(point, joints, bones, weights)?,
            None => place.apply(point),
        };
        let point = point.map(|part| part as f32);
        point.iter().all(|it| it.is_finite()).then_some(point).ok_or("is not at a finite place")
    };
    (0..positions.map_or(0, Rows::count)).map(vertex).collect()
}

fn skinned(
    point: [f64; 3],
    joints: &[Matrix],
    bones: [f64; 4],
    weights: [f64; 4],
) -> Result<[f64; 3], &'static str> {
    let total: f64 = weights.iter().sum();
    let mut sum = [0.0; 3];
    for (bone, weight) in bones.into_iter().zip(weights).filter(|(_, weight)| *weight != 0.0) {
        let joint = joints.get(bone as usize).ok_or("uses a joint that its skin does not have")?;
        let pulled = joint.apply(point);
        sum = array::from_fn(|axis| sum[axis] + pulled[axis] * weight / total);
    }
    Ok(if total == 0.0 { point } else { sum })
}
