//! Bits that look random, and are the same on every server.

pub(crate) fn mix(a: u64, b: u64) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let stir = |bits: u64| (bits ^ bits >> 31).wrapping_mul(GOLDEN);
    let bits = stir(stir(stir(a ^ GOLDEN).wrapping_add(b)));
    bits ^ bits >> 32
}

/// From 0 to 1.
pub(crate) fn fraction(bits: u64) -> f64 {
    (bits >> 32) as f64 / f64::from(u32::MAX)
}
