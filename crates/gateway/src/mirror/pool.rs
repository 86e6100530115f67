//! A dense array whose indexes stay valid and are used again.

use std::ops::{Index, IndexMut};

pub struct Pool<T> {
    /// What was released stays here until its index is used again.
    items: Vec<T>,
    released: Vec<u32>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool { items: Vec::new(), released: Vec::new() }
    }
}

impl<T> Pool<T> {
    pub fn add(&mut self, item: T) -> u32 {
        let Some(index) = self.released.pop() else {
            self.items.push(item);
            return self.items.len() as u32 - 1;
        };
        self[index] = item;
        index
    }

    pub fn release(&mut self, index: u32) {
        self.released.push(index);
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.items[..])
    }

    /// Released items too.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.iter_mut()
    }
}

impl<T> Index<u32> for Pool<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}

impl<T> IndexMut<u32> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.items[index as usize]
    }
}
