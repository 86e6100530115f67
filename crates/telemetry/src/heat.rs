//! Counts events in the cells of a grid.

use std::collections::BTreeMap;

use parquet::{
    data_type::{DoubleType, Int64Type},
    errors::Result as Outcome,
};
use serde::{Deserialize, Serialize};
use throng_wire::content::Bounds;

use crate::{
    Archive, Filter, Sessions,
    reading::{Column, Group, SESSION, VALUE, X, Z},
};

/// In cells.
pub const MAX_SIDE: u32 = 512;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Heat {
    pub bounds: Bounds,
    pub side: u32,
    /// Those that have any, row by row from the least z.
    pub cells: BTreeMap<u32, u64>,
    /// Within the bounds or not.
    pub events: u64,
    /// Those that have any event at all in the filter's time, map and version.
    pub sessions: Sessions,
    /// Their sum, and how many there are.
    values: (f64, u64),
}

impl Heat {
    /// Takes in another archive's, of the same grid.
    pub fn merge(mut self, other: Heat) -> Heat {
        for (cell, count) in other.cells {
            *self.cells.entry(cell).or_default() += count;
        }
        self.sessions.merge(&other.sessions);
        self.values = (self.values.0 + other.values.0, self.values.1 + other.values.1);
        Heat { events: self.events + other.events, ..self }
    }

    pub fn mean(&self) -> Option<f64> {
        (self.values.1 > 0).then(|| self.values.0 / self.values.1 as f64)
    }

    fn count_places(&mut self, grid: &mut [u64], group: &Group, filter: &Filter) -> Outcome<()> {
        if group.is_within(filter) && !group.bounds.meets(self.bounds) {
            self.events += group.rows as u64;
            return Ok(());
        }
        let (mut xs, mut zs) = (group.column::<DoubleType>(X)?, group.column::<DoubleType>(Z)?);
        let (mut times, span, side) = (group.times(filter)?, filter.span_ms(), self.side as usize);
        let Bounds([min_x, min_z, max_x, max_z]) = self.bounds;
        let per_m = [max_x - min_x, max_z - min_z].map(|metres| side as f64 / metres);
        while xs.advance()? && zs.advance()? {
            times.as_mut().map(Column::advance).transpose()?;
            for (row, (x, z)) in xs.values.iter().zip(&zs.values).enumerate() {
                if times
                    .as_ref()
                    .is_some_and(|it| it.values.get(row).is_none_or(|time| !span.contains(time)))
                {
                    continue;
                }
                self.events += 1;
                if (min_x..=max_x).contains(x) && (min_z..=max_z).contains(z) {
                    let [column, row] = [(x - min_x) * per_m[0], (z - min_z) * per_m[1]]
                        .map(|it| (it as usize).min(side - 1));
                    grid[row * side + column] += 1;
                }
            }
        }
        Ok(())
    }
}

/// Visits the cells of one column that are not null, and whose rows are within a filter's times.
#[inline]
fn each_value<T: parquet::data_type::DataType>(
    (group, column): (&Group, usize),
    filter: &Filter,
    mut visit: impl FnMut(&T::T),
) -> Outcome<()> {
    if !group.has(column) {
        return Ok(());
    }
    let (mut column, mut times, span) =
        (group.column::<T>(column)?, group.times(filter)?, filter.span_ms());
    while column.advance()? {
        match &mut times {
            None => column.values.iter().for_each(&mut visit),
            Some(times) => {
                times.advance()?;
                let rows =
                    column.cells().zip(&times.values).filter(|(_, time)| span.contains(time));
                rows.filter_map(|(cell, _)| cell).for_each(&mut visit);
            }
        }
    }
    Ok(())
}

impl Archive {
    pub fn heat(&self, filter: &Filter, bounds: Bounds, side: u32) -> Heat {
        let side = side.clamp(1, MAX_SIDE);
        let (mut heat, mut grid) =
            (Heat { bounds, side, ..Heat::default() }, vec![0; (side * side) as usize]);
        self.visit(&filter.with_event(None), |group| {
            each_value::<Int64Type>((group, SESSION), filter, |session| {
                heat.sessions.add(*session)
            })?;
            // A trail is no event of its own.
            if filter.takes(&group.kind) && (filter.event.is_some() || group.kind.event != "trail")
            {
                heat.count_places(&mut grid, group, filter)?;
                let (sum, count) = &mut heat.values;
                each_value::<DoubleType>((group, VALUE), filter, |value| {
                    (*sum, *count) = (*sum + value, *count + 1)
                })?;
            }
            Ok(())
        });
        heat.cells = (0..).zip(grid).filter(|(_, count)| *count > 0).collect();
        heat
    }
}
