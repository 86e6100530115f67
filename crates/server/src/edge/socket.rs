//! A UDP socket that moves many datagrams with each system call, where the system can.

use std::{io, net::SocketAddr};

use socket2::{Domain, SockAddr, Type};

const BATCH: usize = 64;
const DATAGRAM_BYTES: usize = 1500;
/// With less, a tick's worth of datagrams from a thousand clients overflows it.
const BUFFER_BYTES: usize = 4 << 20;

pub struct Socket {
    socket: mio::net::UdpSocket,
    /// Datagrams end to end, and where each ends and goes.
    outgoing: Vec<u8>,
    destinations: Vec<(usize, SockAddr)>,
    /// Since they were last taken, with the headers of UDP and IP.
    pub sent_bytes: u64,
    pub received_bytes: u64,
}

fn on_the_wire(address: SocketAddr, datagram: &[u8]) -> u64 {
    datagram.len() as u64 + if address.ip().to_canonical().is_ipv4() { 28 } else { 48 }
}

/// Room for one batch of received datagrams.
pub struct Received {
    buffers: Box<[[u8; DATAGRAM_BYTES]]>,
    sources: Vec<(usize, Option<SocketAddr>)>,
}

impl Received {
    pub fn new() -> Received {
        Received { buffers: vec![[0; DATAGRAM_BYTES]; BATCH].into(), sources: Vec::new() }
    }

    pub fn iter(&self) -> impl Iterator<Item = (SocketAddr, &[u8])> {
        self.sources
            .iter()
            .zip(&self.buffers)
            .filter_map(|((len, from), buffer)| Some(((*from)?, &buffer[..*len])))
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.sources.len() == BATCH
    }
}

impl Socket {
    /// Sockets that share one port, among which the system spreads clients. Only Linux does that,
    /// so elsewhere there is one.
    pub fn bind_all(address: SocketAddr, count: usize) -> io::Result<Vec<Socket>> {
        // A plain bind first, or another program's shared port would be joined and not reported.
        drop(std::net::UdpSocket::bind(address)?);
        let count = if cfg!(target_os = "linux") { count } else { count.min(1) };
        (0..count).map(|index| Socket::bind(address, index == 0)).collect()
    }

    fn bind(address: SocketAddr, warn: bool) -> io::Result<Socket> {
        let socket = socket2::Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        #[cfg(target_os = "linux")]
        socket.set_reuse_port(true)?;
        let granted = socket
            .set_recv_buffer_size(BUFFER_BYTES)
            .and(socket.set_send_buffer_size(BUFFER_BYTES));
        let granted =
            granted.and(socket.recv_buffer_size()).unwrap_or(0).min(socket.send_buffer_size()?);
        if granted < BUFFER_BYTES && warn {
            tracing::warn!(
                "the system grants UDP buffers of {} KB, so packets will be lost with hundreds of players; \
                 on Linux, run `sysctl -w net.core.rmem_max={BUFFER_BYTES} net.core.wmem_max={BUFFER_BYTES}`",
                granted / 1024
            );
        }
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        Ok(Socket {
            socket: mio::net::UdpSocket::from_std(socket.into()),
            outgoing: Vec::new(),
            destinations: Vec::new(),
            sent_bytes: 0,
            received_bytes: 0,
        })
    }

    pub fn source(&mut self) -> &mut mio::net::UdpSocket {
        &mut self.socket
    }

    #[inline]
    pub fn queue(&mut self, to: SocketAddr, datagram: &[u8]) {
        self.sent_bytes += on_the_wire(to, datagram);
        self.outgoing.extend_from_slice(datagram);
        self.destinations.push((self.outgoing.len(), to.into()));
        if self.destinations.len() == BATCH {
            self.flush();
        }
    }

    /// A datagram that cannot be sent is dropped, as the network might have dropped it.
    pub fn flush(&mut self) {
        if !self.destinations.is_empty() {
            let starts = [0].into_iter().chain(self.destinations.iter().map(|(end, _)| *end));
            let datagrams = starts
                .zip(&self.destinations)
                .map(|(start, (end, to))| (to, &self.outgoing[start..*end]));
            system::send(&self.socket, datagrams);
            self.outgoing.clear();
            self.destinations.clear();
        }
    }

    pub fn receive(&mut self, received: &mut Received) {
        received.sources.clear();
        system::receive(&self.socket, received);
        self.received_bytes += received.iter().map(|(from, it)| on_the_wire(from, it)).sum::<u64>();
    }
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "sendmmsg and recvmmsg have no safe wrapper without allocation")]
mod system {
    use std::{io, mem, os::fd::AsRawFd, ptr};

    use socket2::{SockAddr, SockAddrStorage};

    use super::{BATCH, Received};

    fn blank() -> ([libc::mmsghdr; BATCH], [libc::iovec; BATCH]) {
        // SAFETY: these hold only integers and pointers, for which zero is valid.
        unsafe { mem::zeroed() }
    }

    pub fn send<'a>(
        socket: &impl AsRawFd,
        datagrams: impl Iterator<Item = (&'a SockAddr, &'a [u8])>,
    ) {
        let (mut headers, mut slices) = blank();
        let mut count = 0;
        for ((to, bytes), (header, slice)) in datagrams.zip(headers.iter_mut().zip(&mut slices)) {
            *slice =
                libc::iovec { iov_base: bytes.as_ptr().cast_mut().cast(), iov_len: bytes.len() };
            (header.msg_hdr.msg_name, header.msg_hdr.msg_namelen) =
                (to.as_ptr().cast_mut().cast(), to.len());
            (header.msg_hdr.msg_iov, header.msg_hdr.msg_iovlen) = (slice, 1);
            count += 1;
        }
        let mut sent = 0;
        while sent < count {
            let rest = &mut headers[sent..count];
            // SAFETY: each header points at an address, a slice and bytes that outlive the call.
            let result = unsafe {
                libc::sendmmsg(socket.as_raw_fd(), rest.as_mut_ptr(), rest.len() as _, 0)
            };
            sent += match usize::try_from(result) {
                Ok(count) => count.max(1),
                Err(_) if io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock => return,
                // One bad destination must not hold up the rest.
                Err(_) => 1,
            };
        }
    }

    pub fn receive(socket: &impl AsRawFd, received: &mut Received) {
        let (mut headers, mut slices) = blank();
        let mut addresses: [SockAddrStorage; BATCH] =
            std::array::from_fn(|_| SockAddrStorage::zeroed());
        let places = received.buffers.iter_mut().zip(&mut addresses);
        for ((buffer, address), (header, slice)) in places.zip(headers.iter_mut().zip(&mut slices))
        {
            *slice = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
            (header.msg_hdr.msg_namelen, header.msg_hdr.msg_name) =
                (address.size_of(), ptr::from_mut(address).cast());
            (header.msg_hdr.msg_iov, header.msg_hdr.msg_iovlen) = (slice, 1);
        }
        // SAFETY: each header points at a buffer and an address of the sizes that it states.
        let result = unsafe {
            libc::recvmmsg(socket.as_raw_fd(), headers.as_mut_ptr(), BATCH as _, 0, ptr::null_mut())
        };
        for (header, address) in headers.iter().zip(addresses).take(result.try_into().unwrap_or(0))
        {
            // SAFETY: the kernel wrote an address of this length.
            let from = unsafe { SockAddr::new(address, header.msg_hdr.msg_namelen) };
            received.sources.push((header.msg_len as usize, from.as_socket()));
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use mio::net::UdpSocket;
    use socket2::SockAddr;

    use super::Received;

    pub fn send<'a>(socket: &UdpSocket, datagrams: impl Iterator<Item = (&'a SockAddr, &'a [u8])>) {
        for (to, bytes) in datagrams.filter_map(|(to, bytes)| Some((to.as_socket()?, bytes))) {
            let _ = socket.send_to(bytes, to);
        }
    }

    pub fn receive(socket: &UdpSocket, received: &mut Received) {
        for buffer in &mut received.buffers {
            match socket.recv_from(buffer) {
                Ok((len, from)) => received.sources.push((len, Some(from))),
                Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => return,
                Err(_) => received.sources.push((0, None)),
            }
        }
    }
}
