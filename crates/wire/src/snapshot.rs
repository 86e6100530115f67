//! Snapshots: how a sim's state and inputs are written, so that it can go on from them to the bit.
//!
//! A snapshot is taken within a tick, so what is large and never changes, such as a tile, is not copied. It is
//! only held, under its address, and is written later and once however many snapshots have it.

use std::{
    any::Any,
    cell::RefCell,
    collections::HashMap,
    hash::{BuildHasher, Hash},
    sync::Arc,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, de::DeserializeOwned, ser};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

impl Error {
    fn of(cause: impl ToString) -> Error {
        Error(cause.to_string())
    }
}

type Outcome<T = ()> = Result<T, Error>;

/// Something that a snapshot refers to.
pub struct Share {
    pub key: u64,
    write: Box<dyn Fn() -> Outcome<Vec<u8>> + Send + Sync>,
    lease: Lease,
}

/// While it is kept, nothing else can have its share's key.
#[derive(Clone)]
pub struct Lease(Arc<dyn Fn() -> bool + Send + Sync>);

impl Share {
    /// Its bytes, and the shares that those refer to.
    pub fn write(&self) -> Outcome<(Vec<u8>, Vec<Share>)> {
        writing(&self.write)
    }

    pub fn lease(&self) -> Lease {
        self.lease.clone()
    }
}

impl Lease {
    /// Whether a snapshot could still refer to it.
    pub fn is_in_use(&self) -> bool {
        self.0()
    }
}

type Fetch = Box<dyn Fn(u64) -> Outcome<Vec<u8>>>;

struct Reading {
    fetch: Fetch,
    read: HashMap<u64, Box<dyn Any>>,
}

thread_local! {
    static WRITING: RefCell<Option<Vec<Share>>> = const { RefCell::new(None) };
    static READING: RefCell<Option<Reading>> = const { RefCell::new(None) };
}

/// Gives what `write` does, with the shares that it came upon. Some may come twice.
pub fn writing<T>(write: impl FnOnce() -> Outcome<T>) -> Outcome<(T, Vec<Share>)> {
    WRITING.set(Some(Vec::new()));
    let (written, shares) = (write(), WRITING.take().unwrap_or_default());
    Ok((written?, shares))
}

/// `fetch` gives a share's bytes by its key.
pub fn reading<T>(
    fetch: impl Fn(u64) -> Outcome<Vec<u8>> + 'static,
    read: impl FnOnce() -> T,
) -> T {
    READING.set(Some(Reading { fetch: Box::new(fetch), read: HashMap::new() }));
    let value = read();
    READING.take();
    value
}

/// Gives a type `write_fields` and `read_fields`. Every field must be listed, so that no new one is forgotten.
#[macro_export]
macro_rules! snapshot_fields {
    ($type:ident { $($form:ident: [$($field:ident),*],)* } apart: [$($left:ident),*]) => {
        impl $type {
            pub fn write_fields(&self, out: &mut Vec<u8>) -> Result<(), $crate::snapshot::Error> {
                let $type { $($($field,)*)* $($left: _,)* } = self;
                $($($crate::snapshot::$form::write(out, $field)?;)*)*
                Ok(())
            }

            pub fn read_fields(&mut self, bytes: &mut &[u8]) -> Result<(), $crate::snapshot::Error> {
                $($(self.$field = $crate::snapshot::$form::read(bytes).map_err(|cause| {
                    $crate::snapshot::Error(format!("{}: {cause}", stringify!($field)))
                })?;)*)*
                Ok(())
            }
        }
    };
}

/// The quick form, with no names.
pub mod packed {
    use super::*;

    pub fn write(out: &mut Vec<u8>, value: &impl Serialize) -> Outcome {
        *out = postcard::to_extend(value, std::mem::take(out)).map_err(Error::of)?;
        Ok(())
    }

    pub fn read<T: DeserializeOwned>(bytes: &mut &[u8]) -> Outcome<T> {
        let (value, rest) = postcard::take_from_bytes(bytes).map_err(Error::of)?;
        *bytes = rest;
        Ok(value)
    }
}

/// The form for types that leave fields out or have no tags, as those that are made for JSON do.
pub mod named {
    use super::*;

    pub fn write(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) -> Outcome {
        rmp_serde::encode::write_named(out, value).map_err(Error::of)
    }

    pub fn read<T: DeserializeOwned>(bytes: &mut &[u8]) -> Outcome<T> {
        rmp_serde::from_read(bytes).map_err(Error::of)
    }

    pub fn serialize<S: Serializer>(value: &impl Serialize, out: S) -> Result<S::Ok, S::Error> {
        let mut bytes = Vec::new();
        write(&mut bytes, value).map_err(ser::Error::custom)?;
        bytes.serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(
        from: D,
    ) -> Result<T, D::Error> {
        read(&mut &Vec::deserialize(from)?[..]).map_err(de::Error::custom)
    }
}

/// For a field that holds shares.
pub mod shared {
    use super::*;

    pub fn write(out: &mut Vec<u8>, value: &impl Holder) -> Outcome {
        packed::write(out, &value.to_keys())
    }

    pub fn read<H: Holder>(bytes: &mut &[u8]) -> Outcome<H> {
        H::from_keys(packed::read(bytes)?)
    }

    pub fn serialize<S: Serializer>(value: &impl Holder, out: S) -> Result<S::Ok, S::Error> {
        value.to_keys().serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, H: Holder>(from: D) -> Result<H, D::Error> {
        H::from_keys(Deserialize::deserialize(from)?).map_err(de::Error::custom)
    }
}

/// For a field that a snapshot has, and that a handoff leaves behind.
pub mod local {
    use super::*;

    pub fn serialize<S: Serializer>(value: &impl Serialize, out: S) -> Result<S::Ok, S::Error> {
        if WRITING.with_borrow(Option::is_some) { value.serialize(out) } else { ().serialize(out) }
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
        from: D,
    ) -> Result<T, D::Error> {
        match READING.with_borrow(Option::is_some) {
            true => T::deserialize(from),
            false => <()>::deserialize(from).map(|()| T::default()),
        }
    }
}

/// For an array that is longer than serde's own.
pub mod array {
    use super::*;

    pub fn serialize<S: Serializer>(items: &[impl Serialize], out: S) -> Result<S::Ok, S::Error> {
        items.serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: Deserialize<'de>, const N: usize>(
        from: D,
    ) -> Result<[T; N], D::Error> {
        Vec::deserialize(from)?.try_into().map_err(|_| de::Error::custom("an array is cut short"))
    }
}

/// A share, or something with shares in it.
pub trait Holder: Sized {
    type Keys: Serialize + DeserializeOwned;

    fn to_keys(&self) -> Self::Keys;
    fn from_keys(keys: Self::Keys) -> Outcome<Self>;
}

impl<T: Serialize + Send + Sync + ?Sized + 'static> Holder for Arc<T>
where
    Arc<T>: DeserializeOwned,
{
    type Keys = u64;

    fn to_keys(&self) -> u64 {
        let (key, held, weak) =
            (Arc::as_ptr(self).addr() as u64, self.clone(), Arc::downgrade(self));
        let write = Box::new(move || {
            let mut bytes = Vec::new();
            named::write(&mut bytes, &*held).map(|()| bytes)
        });
        let lease = Lease(Arc::new(move || weak.strong_count() > 0));
        WRITING.with_borrow_mut(|shares| {
            shares.as_mut().map(|it| it.push(Share { key, write, lease }))
        });
        key
    }

    fn from_keys(key: u64) -> Outcome<Arc<T>> {
        let found = READING.with_borrow(|reading| {
            let Reading { fetch, read } =
                reading.as_ref().ok_or(Error::of("no snapshot is being read"))?;
            match read.get(&key).and_then(|it| it.downcast_ref::<Arc<T>>()) {
                Some(known) => Ok(Ok(known.clone())),
                None => fetch(key).map(Err),
            }
        })?;
        found.or_else(|bytes| {
            let value: Arc<T> = named::read(&mut &bytes[..])?;
            READING.with_borrow_mut(|it| {
                it.as_mut().map(|it| it.read.insert(key, Box::new(value.clone())))
            });
            Ok(value)
        })
    }
}

impl<H: Holder> Holder for Option<H> {
    type Keys = Option<H::Keys>;

    fn to_keys(&self) -> Self::Keys {
        self.as_ref().map(H::to_keys)
    }

    fn from_keys(keys: Self::Keys) -> Outcome<Self> {
        keys.map(H::from_keys).transpose()
    }
}

impl<H: Holder> Holder for Vec<H> {
    type Keys = Vec<H::Keys>;

    fn to_keys(&self) -> Self::Keys {
        self.iter().map(H::to_keys).collect()
    }

    fn from_keys(keys: Self::Keys) -> Outcome<Self> {
        keys.into_iter().map(H::from_keys).collect()
    }
}

impl<K: Serialize + DeserializeOwned + Clone, H: Holder> Holder for (K, H) {
    type Keys = (K, H::Keys);

    fn to_keys(&self) -> Self::Keys {
        (self.0.clone(), self.1.to_keys())
    }

    fn from_keys((own, keys): Self::Keys) -> Outcome<Self> {
        Ok((own, H::from_keys(keys)?))
    }
}

impl<K, H: Holder, S: BuildHasher + Default> Holder for HashMap<K, H, S>
where
    K: Serialize + DeserializeOwned + Clone + Eq + Hash,
{
    type Keys = Vec<(K, H::Keys)>;

    fn to_keys(&self) -> Self::Keys {
        self.iter().map(|(own, holder)| (own.clone(), holder.to_keys())).collect()
    }

    fn from_keys(keys: Self::Keys) -> Outcome<Self> {
        keys.into_iter().map(Holder::from_keys).collect()
    }
}
