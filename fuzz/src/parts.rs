//! An input as several parts. A marker divides them, as a length would not survive an insertion.

const MARKER: &[u8] = b"\xfe<|>\xfd";
/// Keeps one input's run short.
const MAX_STEPS: usize = 200;

/// There is always at least one.
pub fn split(input: &[u8]) -> Vec<&[u8]> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for end in memchr::memmem::find_iter(input, MARKER) {
        parts.push(&input[start..end]);
        start = end + MARKER.len();
    }
    parts.push(&input[start..]);
    parts
}

pub fn join(parts: &[Vec<u8>]) -> Vec<u8> {
    parts.join(MARKER)
}

/// Some bytes, after one that says what they are.
pub fn tagged(tag: u8, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [&[tag][..], bytes.as_ref()].concat()
}

/// The tag and the bytes of each part.
pub fn steps(input: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let parts = split(input).into_iter().take(MAX_STEPS);
    parts.filter_map(|part| part.split_first().map(|(tag, bytes)| (*tag, bytes)))
}
