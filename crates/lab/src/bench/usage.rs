//! What a process has used, as the peers' harnesses measure it.

use std::time::Duration;

#[cfg(unix)]
pub fn cpu_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(not(unix))]
pub fn cpu_time() -> Duration {
    static START: std::sync::LazyLock<std::time::Instant> =
        std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}

/// Known on Linux only.
pub fn peak_rss_mb(process: u32) -> Option<f64> {
    status_mb(process, "VmHWM:")
}

/// This process's, now. Known on Linux only.
pub fn rss_mb() -> Option<f64> {
    status_mb(std::process::id(), "VmRSS:")
}

fn status_mb(process: u32, key: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix(key)?.strip_suffix("kB"))?;
    Some(kilobytes.trim().parse::<f64>().ok()? / 1024.0)
}

/// Of all the threads that it has now, in the kernel too. Known on Linux only.
pub fn process_cpu(process: u32) -> Option<Duration> {
    let of_thread = |thread: std::fs::DirEntry| {
        let text = std::fs::read_to_string(thread.path().join("schedstat")).ok()?;
        text.split(' ').next()?.parse().ok().map(Duration::from_nanos)
    };
    Some(
        std::fs::read_dir(format!("/proc/{process}/task"))
            .ok()?
            .flatten()
            .filter_map(of_thread)
            .sum(),
    )
}
