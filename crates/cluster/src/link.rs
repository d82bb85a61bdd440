//! A socket that never fails, as timely sees it.
//!
//! Timely's network threads panic when a socket does. A link notes the loss instead, swallows what
//! is written after it, and shows the reader an orderly end after the last whole message.

use std::io::{self, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;
use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::networking::MessageHeader;

/// A host that says nothing for this long is lost. A live one speaks every second.
const SILENCE: Duration = Duration::from_secs(15);
const HEADER_BYTES: usize = 48;
const LONGEST_MESSAGE: usize = 1 << 30;

pub(crate) struct Link {
    socket: BufReader<TcpStream>,
    lost: Arc<AtomicBool>,
    /// The message being handed over, and how much of it has been.
    message: Vec<u8>,
    given: usize,
    ended: bool,
}

impl Link {
    /// `lost` is set when the other end vanishes without timely's farewell.
    pub(crate) fn new(socket: TcpStream, lost: Arc<AtomicBool>) -> io::Result<Self> {
        socket.set_nonblocking(false)?;
        socket.set_read_timeout(Some(SILENCE))?;
        socket.set_write_timeout(Some(SILENCE))?;
        Ok(Self {
            socket: BufReader::new(socket),
            lost,
            message: Vec::new(),
            given: 0,
            ended: false,
        })
    }

    fn receive(&mut self) -> io::Result<()> {
        self.message.resize(HEADER_BYTES, 0);
        self.socket.read_exact(&mut self.message)?;
        // The fifth of the header's six numbers. `try_read` below confirms the layout.
        let length = u64::from_be_bytes(self.message.as_chunks().0[4]);
        let length = usize::try_from(length)
            .ok()
            .filter(|&length| length < LONGEST_MESSAGE);
        self.message
            .resize(HEADER_BYTES + length.ok_or(io::ErrorKind::InvalidData)?, 0);
        self.socket.read_exact(&mut self.message[HEADER_BYTES..])?;
        match MessageHeader::try_read(&self.message) {
            Some(header) if header.required_bytes() == self.message.len() => Ok(()),
            _ => Err(io::ErrorKind::InvalidData.into()),
        }
    }
}

impl Read for Link {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given == self.message.len() && !self.ended {
            if self.receive().is_err() {
                self.lost.store(true, SeqCst);
                self.shutdown(Shutdown::Both)?;
                self.message = vec![0; HEADER_BYTES];
            }
            self.given = 0;
            // A message of no length ends the stream.
            self.ended = self.message.len() == HEADER_BYTES;
        }
        let length = (&self.message[self.given..]).read(buffer)?;
        self.given += length;
        Ok(length)
    }
}

impl Write for Link {
    /// The reader reports a loss, after whatever the other end said last.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.socket.get_mut().write_all(bytes).is_err() {
            self.shutdown(Shutdown::Both)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        Self::new(self.socket.get_ref().try_clone()?, Arc::clone(&self.lost))
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.socket.get_ref().set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        // It fails only on a socket that is already dead.
        let _ = self.socket.get_ref().shutdown(how);
        Ok(())
    }
}
