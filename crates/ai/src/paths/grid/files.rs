//! Moving AI's `.map` and `.scen` files.

use super::Cell;

const MAX_SIDE: u16 = 2048;
const MAX_PROBLEMS: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct GridError {
    /// From 1.
    pub line: usize,
    pub problem: String,
}

fn fail<T>(line: usize, problem: impl Into<String>) -> Result<T, GridError> {
    Err(GridError { line, problem: problem.into() })
}

/// Those that are not blank, trimmed and with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let text = text.trim_start_matches('\u{feff}');
    let lines = text.split(if text.contains('\n') { '\n' } else { '\r' });
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// Enough of some text to know it by.
fn excerpt(text: &str) -> String {
    text.chars().take(24).flat_map(char::escape_debug).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GridMap {
    width: u16,
    height: u16,
    open: Vec<bool>,
}

impl GridMap {
    /// `.`, `G` and `S` are open; `@`, `O`, `T` and `W` are not. Neither side may be over 2,048.
    pub fn parse(text: &str) -> Result<GridMap, GridError> {
        let mut lines = lines(text);
        let (mut last, [width, height]) = header(&mut lines)?;
        let mut open = Vec::new();
        for row in 0..height {
            let Some((line, cells)) = lines.next() else {
                return fail(last, format!("the map ends after {row} of its {height} rows"));
            };
            let count = cells.chars().count();
            if count != usize::from(width) {
                return fail(line, format!("this row has {count} cells, but the width is {width}"));
            }
            for (column, cell) in (1..).zip(cells.chars()) {
                open.push(match cell {
                    '.' | 'G' | 'S' => true,
                    '@' | 'O' | 'T' | 'W' => false,
                    _ => {
                        return fail(
                            line,
                            format!("{cell:?} in column {column} is none of .GS@OTW"),
                        );
                    }
                });
            }
            last = line;
        }
        match lines.next() {
            Some((line, _)) => {
                fail(line, format!("the map has more rows than its height of {height}"))
            }
            None => Ok(GridMap { width, height, open }),
        }
    }

    pub fn width(&self) -> u16 {
        self.width
    }

    pub fn height(&self) -> u16 {
        self.height
    }

    /// Nothing outside the map is.
    #[inline]
    pub fn is_open(&self, [x, y]: [i32; 2]) -> bool {
        let (x, y, width) = (x as u32 as usize, y as u32 as usize, usize::from(self.width));
        x < width && self.open.get(y * width + x) == Some(&true)
    }

    /// Whether a step from an open cell ends on another, and cuts no corner.
    #[inline]
    pub fn allows(&self, [x, y]: Cell, [dx, dy]: Cell) -> bool {
        self.is_open([x + dx, y + dy])
            && (dx == 0 || dy == 0 || (self.is_open([x + dx, y]) && self.is_open([x, y + dy])))
    }
}

/// The number of its last line, and the width and the height.
fn header<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<(usize, [u16; 2]), GridError> {
    let (mut size, mut last) = ([None; 2], 1);
    for (line, text) in lines {
        let (word, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        match (word.to_ascii_lowercase().as_str(), value.trim(), size) {
            ("type", kind, _) if kind.eq_ignore_ascii_case("octile") => {}
            ("type", kind, _) => {
                return fail(line, format!("the type is `{}`, not `octile`", excerpt(kind)));
            }
            (name @ ("width" | "height"), value, _) => {
                let Some(cells) = value.parse().ok().filter(|it| (1..=MAX_SIDE).contains(it))
                else {
                    return fail(
                        line,
                        format!("the {name} must be a whole number from 1 to {MAX_SIDE}"),
                    );
                };
                size[usize::from(name == "height")] = Some(cells);
            }
            ("map", "", [Some(width), Some(height)]) => return Ok((line, [width, height])),
            ("map", "", _) => return fail(line, "`width` and `height` must come before `map`"),
            _ => {
                return fail(
                    line,
                    format!("expected `type`, `height`, `width` or `map`, not `{}`", excerpt(text)),
                );
            }
        }
        last = line;
    }
    fail(last, "the file ends before the line `map`")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Problem {
    pub line: usize,
    /// The width and the height of the map that it is for.
    pub map_size: [u16; 2],
    pub start: [u16; 2],
    pub goal: [u16; 2],
    pub optimal_length: f64,
    /// How far from that the true length may be, given how it was written.
    pub tolerance: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    pub problems: Vec<Problem>,
}

impl Scenario {
    /// It may have a million problems.
    pub fn parse(text: &str) -> Result<Scenario, GridError> {
        let mut lines = lines(text).peekable();
        if let Some((line, text)) =
            lines.next_if(|it| it.1.to_ascii_lowercase().starts_with("version"))
            && text["version".len()..].trim().parse() != Ok(1.0)
        {
            return fail(line, "only version 1 can be read");
        }
        let problems = lines.by_ref().take(MAX_PROBLEMS).map(|(line, text)| problem(line, text));
        let problems = problems.collect::<Result<Vec<_>, _>>()?;
        match lines.next() {
            Some((line, _)) => fail(line, "there are more than a million problems"),
            None if problems.is_empty() => fail(1, "there are no problems"),
            None => Ok(Scenario { problems }),
        }
    }

    /// Fails at the first problem that is for a map of another size.
    pub fn check(&self, map: &GridMap) -> Result<(), GridError> {
        let GridMap { width, height, .. } = *map;
        match self.problems.iter().find(|it| it.map_size != [width, height]) {
            Some(Problem { line, map_size: [x, y], .. }) => {
                fail(*line, format!("this is for a map of {x} × {y}, not of {width} × {height}"))
            }
            None => Ok(()),
        }
    }
}

fn problem(line: usize, text: &str) -> Result<Problem, GridError> {
    // The map's name may have spaces in it.
    let fields: Vec<_> = text.split_whitespace().collect();
    let [_, _, .., width, height, start_x, start_y, goal_x, goal_y, length] = fields[..] else {
        return fail(
            line,
            "expected a bucket, a map, its width and height, a start, a goal and a length",
        );
    };
    let whole = |name: &str, text: &str, most: u16| match text.parse() {
        Ok(number) if number <= most => Ok(number),
        _ => fail(
            line,
            format!("the {name} is `{}`, not a whole number up to {most}", excerpt(text)),
        ),
    };
    let map_size: [u16; 2] = [whole("width", width, MAX_SIDE)?, whole("height", height, MAX_SIDE)?];
    let [last_x, last_y] = map_size.map(|it| it.saturating_sub(1));
    let start = [whole("start's x", start_x, last_x)?, whole("start's y", start_y, last_y)?];
    let goal = [whole("goal's x", goal_x, last_x)?, whole("goal's y", goal_y, last_y)?];
    let Some(optimal_length) = length.parse().ok().filter(|it| (0.0..1e9).contains(it)) else {
        return fail(line, format!("the length is `{}`, not a number from 0 up", excerpt(length)));
    };
    // Publishers drop trailing zeros, and some added their steps up in single precision.
    let decimals = length.split_once('.').map_or(0, |(_, digits)| digits.len()).clamp(2, 9);
    let tolerance = 0.5 / 10_f64.powi(decimals as i32) + 1e-6 * optimal_length;
    Ok(Problem { line, map_size, start, goal, optimal_length, tolerance })
}
