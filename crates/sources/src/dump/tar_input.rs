//! What the tar library reads from: a stream that it can skip through without copying.

use std::{
    cell::Cell,
    io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom},
};

/// A header with its long name and attributes, which the library holds in memory.
const HEADER_BYTES: u64 = 1 << 20;

/// What the caller shares with the stream while the library owns it.
pub struct TarWatch {
    /// Read of the current header; `None` while a member's contents are read.
    pub header_bytes: Cell<Option<u64>>,
    pub ran_out: Cell<bool>,
}

impl Default for TarWatch {
    fn default() -> Self {
        Self { header_bytes: Cell::new(Some(0)), ran_out: Cell::new(false) }
    }
}

pub struct TarInput<'a> {
    input: &'a mut dyn BufRead,
    watch: &'a TarWatch,
    position: u64,
}

impl<'a> TarInput<'a> {
    pub fn new(input: &'a mut dyn BufRead, watch: &'a TarWatch) -> Self {
        Self { input, watch, position: 0 }
    }
}

impl Read for TarInput<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let TarWatch { header_bytes, ran_out } = self.watch;
        let read = self.input.read(into)?;
        self.position += read as u64;
        ran_out.set(ran_out.get() || read == 0 && !into.is_empty());
        header_bytes.set(header_bytes.get().map(|bytes| bytes + read as u64));
        if header_bytes.get() > Some(HEADER_BYTES) {
            Err(ErrorKind::InvalidData.into())
        } else {
            Ok(read)
        }
    }
}

impl Seek for TarInput<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(mut left @ 0..) = to else {
            return Err(ErrorKind::Unsupported.into());
        };
        while left > 0 {
            let step = left.min(self.input.fill_buf()?.len() as i64);
            if step == 0 {
                self.watch.ran_out.set(true);
                return Err(ErrorKind::UnexpectedEof.into());
            }
            self.input.consume(step as usize);
            self.position += step as u64;
            left -= step;
        }
        Ok(self.position)
    }
}
