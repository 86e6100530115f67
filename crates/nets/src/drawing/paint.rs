//! Writes a laid-out figure as SVG. It has no style sheet, which would leak into a page round it.

use super::{
    figure::{Figure, Link, Node, Role, columns},
    layout::{COLUMN_PX, LINE_PX, Layout, Point, RADIUS_PX, half_size},
};
use crate::prose::count;

const MARGIN_PX: f64 = 24.0;
const HEADING_PX: f64 = 40.0;
const LEGEND_ROW_PX: f64 = 26.0;
const MIN_WIDTH_PX: f64 = 520.0;
const ARROW_PX: f64 = 7.0;
const INK: &str = "#1f2933";
const GREY: &str = "#66727f";
const RED: &str = "#c62828";
const DASHED: &str = r#" stroke-dasharray="5 4""#;

const LEGEND: [(Role, &str); 8] = [
    (Role::Place, "place"),
    (Role::Win, "winning ending"),
    (Role::Loss, "losing ending"),
    (Role::Step, "step"),
    (Role::World, "the world's doing"),
    (Role::Losing, "can lose the quest"),
    (Role::Fatal, "can leave a player stuck"),
    (Role::Never, "can never happen"),
];

pub fn paint(figure: &Figure, layout: &Layout, verdict: &str) -> String {
    let mut heading = verdict.to_owned();
    if figure.nodes_left_out + figure.links_left_out > 0 {
        let (nodes, arcs) =
            (count(figure.nodes_left_out, "node"), count(figure.links_left_out, "arc"));
        heading += &format!(" Not drawn: the {nodes} and {arcs} farthest on.");
    }
    let width = layout.size.x.max(MIN_WIDTH_PX).max(columns(&heading) as f64 * 9.0);
    let links = figure.links.iter().zip(&layout.courses).map(|(it, course)| link(it, course));
    let nodes = figure.nodes.iter().zip(&layout.centres).map(|(it, &centre)| node(it, centre));
    let body: String = links.chain(nodes).collect();
    let (legend, bottom) = legend(figure, width, layout.size.y + LEGEND_ROW_PX);

    let (top, heading) = (MARGIN_PX + HEADING_PX, escaped(&heading));
    let (width, height) = (width + 2.0 * MARGIN_PX, top + bottom + MARGIN_PX);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}"
 viewBox="0 0 {width:.0} {height:.0}"
 font-family="Helvetica, Arial, sans-serif" font-size="12" fill="{INK}">
<title>{heading}</title>
<rect width="100%" height="100%" fill="white"/>
<text x="{MARGIN_PX}" y="36" font-size="16" font-weight="bold">{heading}</text>
<g transform="translate({MARGIN_PX} {top})" text-anchor="middle">
{body}{legend}</g>
</svg>
"#
    )
}

fn link(link: &Link, course: &[[Point; 2]]) -> String {
    let (Some(&[start, first]), [.., [_, before], [_, tip]]) = (course.first(), course) else {
        return String::new();
    };
    let back = if link.reads { 0.0 } else { ARROW_PX.copysign(before.x - tip.x) };
    let mut path = format!("M{:.1} {:.1}H{:.1}", start.x, start.y, first.x);
    let mut from = first;
    for (nth, &[mut to, mut end]) in course.iter().enumerate().skip(1) {
        if nth == course.len() - 1 {
            (to.x, end.x) = (to.x + back, end.x + back);
        }
        if to.y != from.y {
            let middle = (from.x + to.x) / 2.0;
            let (y0, x1, y1) = (from.y, to.x, to.y);
            path += &format!("C{middle:.1} {y0:.1} {middle:.1} {y1:.1} {x1:.1} {y1:.1}");
        }
        path += &format!("H{:.1}", end.x);
        from = end;
    }
    let dashes = if link.reads { DASHED } else { "" };
    let mut svg =
        format!(r#"<path d="{path}" fill="none" stroke="{GREY}" stroke-width="1.2"{dashes}/>"#);
    if !link.reads {
        svg += &format!(r#"<path d="M{:.1} {:.1}l{back} -3.5v7z" fill="{GREY}"/>"#, tip.x, tip.y);
    }
    if link.weight > 1 {
        let next = course[1][0];
        let at = Point { x: (first.x + next.x) / 2.0, y: (first.y + next.y) / 2.0 };
        let weight = link.weight.to_string();
        svg +=
            &rectangle(at, Point { x: 3.0 + 3.5 * weight.len() as f64, y: 7.0 }, r#"fill="white""#);
        svg += &text(at, &weight, r#" font-weight="bold""#);
    }
    svg + "\n"
}

fn node(node: &Node, centre: Point) -> String {
    let mut svg = format!("<g><title>{}</title>", escaped(node.name));
    svg += &outline(node.role, centre, half_size(node));
    svg += &tokens(node.tokens, centre);
    let lines = node.lines();
    let first_y = match node.is_place() {
        true => centre.y + RADIUS_PX + 10.0,
        false => centre.y - (lines.len() - 1) as f64 * LINE_PX / 2.0,
    };
    let colour = match node.role {
        Role::Fatal => r#" fill="white""#.into(),
        Role::Never => format!(r#" fill="{RED}""#),
        _ => String::new(),
    };
    for (nth, line) in lines.iter().enumerate() {
        svg += &text(Point { y: first_y + nth as f64 * LINE_PX, ..centre }, line, &colour);
    }
    svg + "</g>\n"
}

/// Roles differ in more than hue, for those who cannot tell red from green.
fn outline(role: Role, centre: Point, half: Point) -> String {
    let (fill, stroke, more) = match role {
        Role::Place => ("white", INK, ""),
        Role::Win => ("#c9efd3", "#1b7a3a", ""),
        Role::Loss => ("#aab3bd", INK, ""),
        Role::Step => ("#e4eefb", "#33609c", ""),
        Role::World => ("#f5f6f8", GREY, r#" stroke-dasharray="2 2""#),
        Role::Losing => ("#ffd98a", "#a86500", ""),
        Role::Fatal => (RED, RED, ""),
        Role::Never => ("#fff1f1", RED, DASHED),
    };
    let style = format!(r#"fill="{fill}" stroke="{stroke}" stroke-width="1.4"{more}"#);
    match role {
        Role::Place | Role::Loss => circle(centre, half.y, &style),
        Role::Win => circle(centre, half.y, &style) + &circle(centre, half.y - 3.5, &style),
        _ => rectangle(centre, half, &style),
    }
}

fn tokens(count: u32, centre: Point) -> String {
    let dots: &[(f64, f64)] = match count {
        0 => &[],
        1 => &[(0.0, 0.0)],
        2 => &[(-5.0, 0.0), (5.0, 0.0)],
        3 => &[(0.0, -5.0), (-5.0, 3.5), (5.0, 3.5)],
        _ => return text(centre, &count.to_string(), r#" font-weight="bold""#),
    };
    let dot =
        |&(dx, dy): &(f64, f64)| circle(Point { x: centre.x + dx, y: centre.y + dy }, 3.8, "");
    dots.iter().map(dot).collect()
}

/// Explains just the signs that the figure uses. Gives the y of its last row too.
fn legend(figure: &Figure, width: f64, y: f64) -> (String, f64) {
    let (mut svg, mut at) = (String::new(), Point { x: 0.0, y });
    let mut entry = |label: &str, sign: &dyn Fn(Point) -> String| {
        let entry_width = 44.0 + columns(label) as f64 * (COLUMN_PX - 1.0);
        if at.x + entry_width > width {
            at = Point { x: 0.0, y: at.y + LEGEND_ROW_PX };
        }
        svg += &sign(Point { x: at.x + 11.0, ..at });
        svg += &text(Point { x: at.x + 28.0, ..at }, label, r#" text-anchor="start""#);
        svg += "\n";
        at.x += entry_width;
    };
    for (role, label) in LEGEND {
        if figure.nodes.iter().any(|node| node.role == role) {
            entry(label, &|at| outline(role, at, Point { x: 11.0, y: 8.0 }));
        }
    }
    if figure.nodes.iter().any(|node| node.tokens > 0) {
        entry("there at the start", &|at| tokens(1, at));
    }
    for (reads, label) in [(false, "takes or gives"), (true, "needs, and leaves")] {
        if figure.links.iter().any(|link| link.reads == reads) {
            let ends = |at: Point| [-11.0, 11.0].map(|dx| [Point { x: at.x + dx, ..at }; 2]);
            entry(label, &|at| link(&Link { from: 0, to: 0, reads, weight: 1 }, &ends(at)));
        }
    }
    (svg, at.y)
}

fn circle(centre: Point, radius: f64, style: &str) -> String {
    format!(r#"<circle cx="{:.1}" cy="{:.1}" r="{radius}" {style}/>"#, centre.x, centre.y)
}

fn rectangle(centre: Point, half: Point, style: &str) -> String {
    let (x, y, width, height) = (centre.x - half.x, centre.y - half.y, half.x * 2.0, half.y * 2.0);
    format!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="4" {style}/>"#
    )
}

fn text(at: Point, words: &str, style: &str) -> String {
    format!(
        r#"<text x="{:.1}" y="{:.1}"{style}>{}</text>"#,
        at.x,
        at.y + 4.0,
        escaped(words.trim())
    )
}

fn escaped(text: &str) -> String {
    let is_illegal =
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_illegal, " ")
}
