//! Draws a net as SVG: decides what to show, lays that out in layers, and paints it.

mod figure;
mod layers;
mod layout;
mod paint;

use crate::{Net, Report};

/// A picture that stands alone, with the verdict above it and a legend below.
///
/// The variants of a step share one box. Of a large net, only the part nearest the start is drawn.
pub fn svg(net: &Net, report: &Report) -> String {
    let figure = figure::Figure::of(net, report);
    let layout = layout::Layout::of(&figure);
    paint::paint(&figure, &layout, &report.verdict(net))
}
