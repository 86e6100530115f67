//! Guesses at the name that somebody meant, for scripts and files alike.

/// Comparing takes time with the square of the length.
const MAX_GUESSED_BYTES: usize = 64;

/// How far a name is from a known one, if near enough to have meant it. Letter case is no slip, and
/// a missing unit is one.
pub fn distance(written: &str, known: &str) -> Option<usize> {
    if written.len() > MAX_GUESSED_BYTES {
        return None;
    }
    let [written, known] = [written, known].map(|it| it.to_lowercase().replace(['-', ' '], "_"));
    if known.strip_prefix(&written).is_some_and(|rest| rest.starts_with('_')) {
        return Some(1);
    }
    let slips = strsim::osa_distance(&written, &known);
    (slips <= known.len().div_ceil(4).max(written.len() / 3)).then_some(slips)
}

pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let near = known.into_iter().filter_map(|known| Some((distance(name, known)?, known)));
    near.min().map(|(_, nearest)| format!("did you mean `{nearest}`?"))
}
