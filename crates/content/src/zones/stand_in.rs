//! A zone's stand-in: a few boxes that look like it from afar.

use throng_space::{Vec3, yaw};
use throng_wire::look::{Form, Piece, Substance};

use super::Draft;
use crate::pipeline::Library;

const MAX_BOXES: usize = 96;
/// What shows less than this from the side is lost in the distance.
const LEAST_M2: f64 = 4.0;

pub fn of(Draft { document, anchors }: &Draft, library: &Library) -> Draft {
    let plain = |at, size, yaw, colour| {
        let mut piece = Piece::new(Form::Box, at, size);
        (piece.kind, piece.yaw, piece.colour) = (Substance::Decor, yaw, colour);
        piece
    };
    let pieces = document
        .pieces
        .iter()
        .zip(&anchors.pieces)
        .filter(|(it, _)| matches!(it.kind, Substance::Solid | Substance::Decor));
    let boxed = |(piece, anchor): (&Piece, &[f64; 2])| {
        let mut piece = piece.clone();
        (piece.shape, piece.kind) = (Form::Box, Substance::Decor);
        (piece, *anchor)
    };
    let mut boxes: Vec<_> = pieces.map(boxed).collect();
    for (model, anchor) in document.models.iter().zip(&anchors.models) {
        let (outline, colour) =
            (&library.models[&model.file].outline, &library.assets[&model.file].colour);
        // A small model's columns would each be lost, so it is one box of their mean height.
        let whole = outline.iter().copied().reduce(|[a, b], [c, d]| {
            [
                Vec3::new(a.x.min(c.x), a.y, a.z.min(c.z)),
                Vec3::new(b.x.max(d.x), b.y + d.y, b.z.max(d.z)),
            ]
        });
        let whole =
            whole.map(|[low, high]| [low, Vec3 { y: high.y / outline.len() as f64, ..high }]);
        let is_large =
            whole.is_some_and(|[low, high]| side_m2((high - low) * model.scale) > 30.0 * LEAST_M2);
        for [low, high] in if is_large { &outline[..] } else { whole.as_slice() } {
            let base = Vec3 { y: low.y, ..low.towards(*high, 0.5) } * model.scale;
            let size = <[f64; 3]>::from((*high - *low) * model.scale)
                .map(|metres| (metres * 100.0).ceil().max(1.0) / 100.0);
            boxes.push((
                plain(
                    model.at + yaw::rotate(base, yaw::from_radians(model.yaw)),
                    size.into(),
                    model.yaw,
                    colour.clone(),
                ),
                *anchor,
            ));
        }
    }
    boxes.retain(|(piece, _)| side_m2(piece.size) >= LEAST_M2);
    boxes.sort_by(|a, b| side_m2(b.0.size).total_cmp(&side_m2(a.0.size)));
    let mut draft = Draft::default();
    (draft.document.pieces, draft.anchors.pieces) = boxes.into_iter().take(MAX_BOXES).unzip();
    draft
}

fn side_m2(size: Vec3) -> f64 {
    size.x.max(size.z) * size.y
}
