//! What every reader of CSV has to know of how people and spreadsheets save it.

use std::io::Read;

pub const SEPARATORS: [u8; 4] = *b",;\t|";
/// So many may stand above the header.
pub const MAX_TITLE_LINES: usize = 100;

pub fn reader<R: Read>(source: R, separator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(source)
}

/// A cell without its padding, nor the quotes that padding hides from the CSV reader.
pub fn clean(cell: &str) -> &str {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(cell, str::trim)
}

/// NumPy writes its header as a comment.
pub fn column_name(cell: &str) -> String {
    clean(cell).trim_start_matches(['#', ' ']).to_ascii_lowercase()
}

/// How many cells a row may have. With commas, one under no name may be half of a number that a
/// decimal comma split.
pub fn width(names: &[String], separator: u8) -> usize {
    names.iter().rposition(|name| separator != b',' || !name.is_empty()).map_or(0, |last| last + 1)
}

/// Whether the mark between these two parts of a number could be a thousands separator.
pub fn could_be_thousands(whole: &str, rest: &str) -> bool {
    let whole = whole.trim_start_matches(['-', '+', '−']);
    (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
        && rest.len() == 3
        && rest.bytes().all(|byte| byte.is_ascii_digit())
}
