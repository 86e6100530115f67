//! Limits on guessing: some attempts at once, and then one in each interval.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

pub struct Attempts<K> {
    burst: u32,
    interval: Duration,
    /// When each will have all its attempts back.
    whole_at: Mutex<HashMap<K, Instant>>,
}

impl<K: Hash + Eq> Attempts<K> {
    pub fn new(burst: u32, interval: Duration) -> Self {
        Attempts { burst, interval, whole_at: Mutex::default() }
    }

    /// Takes one, or says how long to wait.
    pub fn take(&self, key: K, now: Instant) -> Result<(), Duration> {
        let mut all = self.whole_at.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() == all.capacity() {
            all.retain(|_, whole_at| *whole_at > now);
            let kept = all.len();
            all.reserve(kept);
        }
        let whole_at = all.entry(key).or_insert(now);
        let owed = whole_at.saturating_duration_since(now) + self.interval;
        match owed.saturating_sub(self.interval * self.burst) {
            Duration::ZERO => {
                *whole_at = now + owed;
                Ok(())
            }
            wait => Err(wait),
        }
    }

    pub fn give_back(&self, key: &K) {
        let mut all = self.whole_at.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(whole_at) = all.get_mut(key) {
            *whole_at -= self.interval;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_one_in_each_interval_and_the_idle_are_forgotten() {
        let (minute, start) = (Duration::from_secs(60), Instant::now());
        let attempts = Attempts::new(2, minute);
        assert_eq!([0; 3].map(|key| attempts.take(key, start)), [Ok(()), Ok(()), Err(minute)]);
        assert_eq!([0; 2].map(|key| attempts.take(key, start + minute)), [Ok(()), Err(minute)]);
        attempts.give_back(&0);
        assert_eq!(attempts.take(0, start + minute), Ok(()));

        (1..1000).for_each(|key| attempts.take(key, start + key * minute).unwrap());
        assert!(attempts.whole_at.lock().unwrap().len() < 20);
    }
}
