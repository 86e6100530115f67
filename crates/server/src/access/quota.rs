//! A limit on how many connections one address may have.

use std::{
    collections::{HashMap, VecDeque},
    net::{IpAddr, Ipv6Addr},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

pub struct Quota {
    limit: u32,
    /// A connection that has ended counts for this long against a second allowance as large as
    /// the first. Otherwise one address could fill a world with the avatars that it has dropped.
    cooling: Duration,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    /// Those open, and those cooling.
    by_address: HashMap<IpAddr, (u32, u32)>,
    cooling_until: VecDeque<(Instant, IpAddr)>,
}

/// One connection's share of its address's limit, given back when dropped.
#[derive(Default)]
pub struct Permit(Option<(IpAddr, Arc<Quota>)>);

impl Quota {
    pub fn new(limit: u32, cooling: Duration) -> Arc<Quota> {
        Arc::new(Quota { limit, cooling, counts: Mutex::default() })
    }

    pub fn permit(self: &Arc<Self>, address: IpAddr) -> Option<Permit> {
        let Some(key) = subscriber(address) else { return Some(Permit::default()) };
        let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        counts.forget_cooled(Instant::now());
        let (open, cooling) = counts.by_address.entry(key).or_default();
        (*open < self.limit && *open + *cooling < 2 * self.limit).then(|| {
            *open += 1;
            Permit(Some((key, self.clone())))
        })
    }
}

/// Whom an address is counted against, which for loopback is nobody.
pub fn subscriber(address: IpAddr) -> Option<IpAddr> {
    match address.to_canonical() {
        address if address.is_loopback() => None,
        // One subscriber has a whole /64.
        IpAddr::V6(address) => Some(Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()),
        address => Some(address),
    }
}

impl Counts {
    fn forget_cooled(&mut self, now: Instant) {
        while let Some((_, key)) = self.cooling_until.pop_front_if(|(until, _)| *until <= now) {
            match self.by_address.get_mut(&key) {
                Some((0, 1)) | None => drop(self.by_address.remove(&key)),
                Some((_, cooling)) => *cooling -= 1,
            }
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let Some((key, quota)) = &self.0 else { return };
        let mut counts = quota.counts.lock().unwrap_or_else(PoisonError::into_inner);
        counts
            .by_address
            .entry(*key)
            .and_modify(|(open, cooling)| (*open, *cooling) = (*open - 1, *cooling + 1));
        counts.cooling_until.push_back((Instant::now() + quota.cooling, *key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_can_reconnect_at_its_limit_but_cannot_leave_avatars_without_end() {
        let (quota, address) =
            (Quota::new(2, Duration::from_secs(3600)), "2001:db8::1".parse().unwrap());
        let held = [quota.permit(address), quota.permit(address)];
        assert!(
            held.iter().all(Option::is_some)
                && quota.permit("2001:db8::2".parse().unwrap()).is_none()
        );
        drop(held);
        assert_eq!([(); 3].map(|()| quota.permit(address).is_some()), [true, true, false]);

        let mut counts = quota.counts.lock().unwrap();
        counts.forget_cooled(Instant::now() + Duration::from_secs(3601));
        assert!(counts.by_address.is_empty());
    }
}
