//! The one codec under every format: integers packed least significant bit first.

use crate::Malformed;

/// The most bits that one call reads or writes.
pub const MAX_BITS: u32 = 56;

const TRUNCATED: Malformed = Malformed("it ends too soon");

/// The low `bits` bits of `value`.
#[inline]
pub fn low_bits(value: u64, bits: u32) -> u64 {
    value & ((1 << bits) - 1)
}

/// Reads the low `bits` bits of `value` as a two's complement number.
#[inline]
pub fn sign_extend(value: u64, bits: u32) -> i64 {
    ((value << 1 << (63 - bits)) as i64) >> 1 >> (63 - bits)
}

/// The fewest bits that hold `value` in two's complement. Zero needs none.
#[inline]
pub fn signed_width(value: i64) -> u32 {
    if value == 0 { 0 } else { 65 - (value ^ (value >> 63)).leading_zeros() }
}

/// Appends bits to a buffer that it keeps for reuse.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct BitWriter {
    // Longer than what was written, so that a write is one unconditional eight-byte store.
    buffer: Vec<u8>,
    len_bits: usize,
    // The bits of the last byte, while it is not full.
    partial: u64,
}

impl BitWriter {
    /// Writes `value`, which must fit in `bits`.
    #[inline]
    pub fn put(&mut self, value: u64, bits: u32) {
        self.with_cursor(self.len_bits, |cursor| cursor.put(value, bits));
    }

    /// Lends a cursor that may start a write anywhere up to `until_bits`.
    #[inline(always)]
    pub fn with_cursor(&mut self, until_bits: usize, write: impl FnOnce(&mut Cursor)) {
        if self.buffer.len() < until_bits / 8 + 8 {
            self.grow(until_bits / 8);
        }
        let mut cursor =
            Cursor { buffer: &mut self.buffer, len_bits: self.len_bits, partial: self.partial };
        write(&mut cursor);
        (self.len_bits, self.partial) = (cursor.len_bits, cursor.partial);
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.buffer.resize((len + 8).next_power_of_two(), 0);
    }

    #[inline]
    pub fn put_flag(&mut self, flag: bool) {
        self.put(flag.into(), 1);
    }

    /// Writes the low `bits` bits of `value` in two's complement.
    #[inline]
    pub fn put_signed(&mut self, value: i64, bits: u32) {
        self.put(low_bits(value as u64, bits), bits);
    }

    /// Writes a number of at most 31 bits after five bits that say how many it needs.
    #[inline]
    pub fn put_sized(&mut self, value: i32) {
        let bits = signed_width(value.into());
        debug_assert!(bits < 32);
        self.put(u64::from(bits) | low_bits(value as u64, bits) << 5, 5 + bits);
    }

    /// Writes seven bits at a time, each group followed by a bit that says whether more come.
    #[inline]
    pub fn put_varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.put(value & 0x7f | 0x80, 8);
            value >>= 7;
        }
        self.put(value, 8);
    }

    /// Pads with zeros to the next byte.
    #[inline]
    pub fn align(&mut self) {
        self.len_bits = self.len_bits.next_multiple_of(8);
        self.partial = 0;
    }

    /// Pads to the next byte and copies `bytes` there.
    pub fn put_raw(&mut self, bytes: &[u8]) {
        self.align();
        let (start, end) = (self.len_bits / 8, self.len_bits / 8 + bytes.len());
        if self.buffer.len() < end {
            self.grow(end);
        }
        self.buffer[start..end].copy_from_slice(bytes);
        self.len_bits = end * 8;
    }

    /// Writes a length, pads to the next byte and copies `bytes` there.
    pub fn put_bytes(&mut self, bytes: &[u8]) {
        self.put_varint(bytes.len() as u64);
        self.put_raw(bytes);
    }

    #[inline]
    pub fn len_bits(&self) -> usize {
        self.len_bits
    }

    pub fn is_empty(&self) -> bool {
        self.len_bits == 0
    }

    /// Takes back everything after the first `len_bits`.
    pub fn truncate(&mut self, len_bits: usize) {
        debug_assert!(len_bits <= self.len_bits);
        self.len_bits = len_bits;
        self.partial = 0;
        if let Some(last) = self.buffer.get_mut(len_bits / 8) {
            self.partial = low_bits((*last).into(), len_bits as u32 % 8);
            *last = self.partial as u8;
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.len_bits, self.partial) = (0, 0);
    }

    /// What was written, padded with zeros to a whole byte.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.buffer[..self.len_bits.div_ceil(8)]
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.buffer.truncate(self.len_bits.div_ceil(8));
        self.buffer
    }
}

/// Writes within room that was made beforehand, so that a loop can keep it in registers.
pub struct Cursor<'a> {
    buffer: &'a mut [u8],
    len_bits: usize,
    partial: u64,
}

impl Cursor<'_> {
    /// As [`BitWriter::put`].
    #[inline(always)]
    pub fn put(&mut self, value: u64, bits: u32) {
        debug_assert!(bits <= MAX_BITS && value >> bits == 0);
        let (at, used) = (self.len_bits / 8, self.len_bits as u32 % 8);
        let word = self.partial | value << used;
        self.buffer[at..at + 8].copy_from_slice(&word.to_le_bytes());
        self.partial = word >> ((used + bits) & !7);
        self.len_bits += bits as usize;
    }

    #[inline(always)]
    pub fn len_bits(&self) -> usize {
        self.len_bits
    }
}

/// Reads what a [`BitWriter`] wrote. No input makes it panic.
#[derive(Clone, Debug)]
pub struct BitReader<'a> {
    bytes: &'a [u8],
    at_bit: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        BitReader { bytes, at_bit: 0 }
    }

    pub fn bits_read(&self) -> usize {
        self.at_bit
    }

    #[inline]
    pub fn get(&mut self, bits: u32) -> Result<u64, Malformed> {
        debug_assert!(bits <= MAX_BITS);
        if bits as usize > self.remaining_bits() {
            return Err(TRUNCATED);
        }
        let rest = &self.bytes[self.at_bit / 8..];
        let word = match rest.first_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        let value = low_bits(word >> (self.at_bit % 8), bits);
        self.at_bit += bits as usize;
        Ok(value)
    }

    #[inline]
    pub fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.get(1)? == 1)
    }

    #[inline]
    pub fn signed(&mut self, bits: u32) -> Result<i64, Malformed> {
        Ok(sign_extend(self.get(bits)?, bits))
    }

    #[inline]
    pub fn sized(&mut self) -> Result<i32, Malformed> {
        let bits = self.get(5)? as u32;
        Ok(self.signed(bits)? as i32)
    }

    /// Reads a varint that must fit in `T`.
    #[inline]
    pub fn varint<T: TryFrom<u64>>(&mut self) -> Result<T, Malformed> {
        const TOO_LARGE: Malformed = Malformed("a number is too large");
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let group = self.get(8)?;
            if shift == 63 && group > 1 {
                break;
            }
            value |= (group & 0x7f) << shift;
            if group < 0x80 {
                return T::try_from(value).map_err(|_| TOO_LARGE);
            }
        }
        Err(TOO_LARGE)
    }

    /// Reads what [`BitWriter::put_bytes`] wrote.
    pub fn bytes(&mut self) -> Result<&'a [u8], Malformed> {
        let len: usize = self.varint()?;
        let start = self.at_bit.div_ceil(8);
        let bytes = self.bytes[start..].get(..len).ok_or(TRUNCATED)?;
        self.at_bit = (start + len) * 8;
        Ok(bytes)
    }

    pub fn text(&mut self) -> Result<&'a str, Malformed> {
        str::from_utf8(self.bytes()?).map_err(|_| Malformed("text is not UTF-8"))
    }

    /// Everything from the next whole byte on.
    pub fn rest(&mut self) -> &'a [u8] {
        let rest = &self.bytes[self.at_bit.div_ceil(8)..];
        self.at_bit = self.bytes.len() * 8;
        rest
    }

    #[inline]
    fn remaining_bits(&self) -> usize {
        self.bytes.len() * 8 - self.at_bit
    }

    /// Whether only the padding of the last byte is left.
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.remaining_bits() < 8
    }

    pub fn finish(&self) -> Result<(), Malformed> {
        if self.is_finished() { Ok(()) } else { Err(Malformed("bytes are left over")) }
    }
}
