//! The compact form, through serde, of what sims and nodes say to each other.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};

use crate::Malformed;

pub fn append(bytes: &mut Vec<u8>, value: &impl Serialize) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("a vector takes anything");
}

pub fn pack(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, value);
    bytes
}

/// Reads one value from the front.
pub fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Malformed> {
    let (value, rest) = postcard::take_from_bytes(bytes)
        .map_err(|_| Malformed("a message from another part cannot be read"))?;
    *bytes = rest;
    Ok(value)
}

pub fn unpack<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, Malformed> {
    take(&mut bytes)
}

/// For `#[serde(with)]` on a type that leaves fields out, which only a form with names can follow.
pub mod as_json {
    use super::*;

    pub fn serialize<S: Serializer>(value: &impl Serialize, out: S) -> Result<S::Ok, S::Error> {
        serde_json::to_string(value).map_err(serde::ser::Error::custom)?.serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(
        from: D,
    ) -> Result<T, D::Error> {
        serde_json::from_str(&String::deserialize(from)?).map_err(serde::de::Error::custom)
    }
}
