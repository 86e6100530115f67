//! The numbers that a model's accessors stand for, each checked to be there and finite.

use super::document::{Accessor, Document};

const MAX_NUMBERS: usize = 1 << 25;

pub struct Rows {
    pub width: usize,
    pub numbers: Vec<f64>,
}

impl Rows {
    pub fn count(&self) -> usize {
        self.numbers.len() / self.width
    }

    /// The first `N` numbers of a row.
    pub fn get<const N: usize>(&self, row: usize) -> Option<[f64; N]> {
        self.numbers.chunks_exact(self.width).nth(row)?.first_chunk().copied()
    }
}

pub fn read_all(document: &Document, views: &[&[u8]]) -> Result<Vec<Rows>, String> {
    let numbers = document.accessors.iter().map(|it| width(it).unwrap_or(0) * it.count as usize);
    if numbers.fold(0, usize::saturating_add) > MAX_NUMBERS {
        return Err(format!("the model is too large: it has more than {MAX_NUMBERS} numbers"));
    }
    let all = document.accessors.iter().enumerate();
    all.map(|(index, it)| {
        read(document, views, it).map_err(|why| format!("accessor {index} {why}"))
    })
    .collect()
}

fn width(accessor: &Accessor) -> Option<usize> {
    match accessor.kind.as_str() {
        "SCALAR" => Some(1),
        "VEC2" => Some(2),
        "VEC3" => Some(3),
        "VEC4" | "MAT2" => Some(4),
        "MAT3" => Some(9),
        "MAT4" => Some(16),
        _ => None,
    }
}

fn read(document: &Document, views: &[&[u8]], accessor: &Accessor) -> Result<Rows, &'static str> {
    let width = width(accessor).ok_or("has an unknown type")?;
    let component = Component::new(accessor.component_type)?;
    let count = accessor.count as usize;
    let take = |component: &Component, view: usize, offset: u32, count: usize, width: usize| {
        let stride = document.buffer_views[view].byte_stride.map(usize::from);
        let bytes = views[view].get(offset as usize..).unwrap_or_default();
        component.rows(bytes, stride, count, width).ok_or("does not fit in its buffer view")
    };
    let mut numbers = match accessor.buffer_view {
        Some(view) => take(&component, view, accessor.byte_offset, count, width)?,
        None => vec![0.0; count * width],
    };
    if let Some(sparse) = &accessor.sparse {
        let (indices, values) = (&sparse.indices, &sparse.values);
        let changed = count.min(sparse.count as usize);
        let index = Component::new(indices.component_type)?;
        let rows = take(&index, indices.buffer_view, indices.byte_offset, changed, 1)?;
        let values = take(&component, values.buffer_view, values.byte_offset, changed, width)?;
        for (row, value) in rows.iter().zip(values.chunks_exact(width)) {
            let row = numbers.chunks_exact_mut(width).nth(*row as usize);
            row.ok_or("has a sparse index beyond its end")?.copy_from_slice(value);
        }
    }
    if !numbers.iter().all(|number| number.is_finite()) {
        return Err("holds a number that is not finite");
    }
    if accessor.normalized {
        for number in &mut numbers {
            *number = (*number / component.most).max(-1.0);
        }
    }
    Ok(Rows { width, numbers })
}

struct Component {
    bytes: usize,
    most: f64,
    decode: fn(&[u8]) -> f64,
}

impl Component {
    fn new(code: u32) -> Result<Component, &'static str> {
        let new = |bytes, most, decode| Ok(Component { bytes, most, decode });
        match code {
            5120 => new(1, 127.0, |it| it[0].cast_signed().into()),
            5121 => new(1, 255.0, |it| it[0].into()),
            5122 => new(2, 32_767.0, |it| i16::from_le_bytes([it[0], it[1]]).into()),
            5123 => new(2, 65_535.0, |it| u16::from_le_bytes([it[0], it[1]]).into()),
            5125 => new(4, 1.0, |it| u32::from_le_bytes([it[0], it[1], it[2], it[3]]).into()),
            5126 => new(4, 1.0, |it| f32::from_le_bytes([it[0], it[1], it[2], it[3]]).into()),
            _ => Err("has an unknown component type"),
        }
    }

    fn rows(
        &self,
        bytes: &[u8],
        stride: Option<usize>,
        count: usize,
        width: usize,
    ) -> Option<Vec<f64>> {
        let row_bytes = self.bytes * width;
        let stride = stride.filter(|stride| *stride > 0).unwrap_or(row_bytes);
        let mut numbers = Vec::with_capacity(count * width);
        for row in 0..count {
            let row = bytes.get(row * stride..)?.get(..row_bytes)?;
            numbers.extend(row.chunks_exact(self.bytes).map(self.decode));
        }
        Some(numbers)
    }
}
