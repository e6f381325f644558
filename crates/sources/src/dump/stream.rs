//! Readers that look ahead, count and stay within bounds.

use std::io::{self, BufRead, Read};

const BUFFER_BYTES: usize = 64 * 1024;

/// A buffered reader that can show the next bytes. After an error it acts as if the input had
/// ended, so that what came before is still used, and keeps the error for [`Lookahead::fault`].
pub struct Lookahead<R> {
    inner: R,
    buffer: Box<[u8]>,
    start: usize,
    end: usize,
    ended: bool,
    fault: Option<io::Error>,
}

impl<R: Read> Lookahead<R> {
    pub fn new(inner: R) -> Self {
        Self {
            inner,
            buffer: vec![0; BUFFER_BYTES].into(),
            start: 0,
            end: 0,
            ended: false,
            fault: None,
        }
    }

    /// At least `length` bytes, unless the input ends first or the buffer is smaller.
    pub fn peek(&mut self, length: usize) -> &[u8] {
        if self.end - self.start < length {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        while self.end - self.start < length.min(BUFFER_BYTES) && !self.ended {
            match self.inner.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.ended = true,
                Ok(read) => self.end += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.ended, self.fault) = (true, Some(error)),
            }
        }
        &self.buffer[self.start..self.end]
    }

    /// Hands over the rest in blocks of whole lines. A line longer than the buffer is split.
    pub fn for_each_block(&mut self, mut take: impl FnMut(&[u8])) {
        loop {
            let bytes = self.peek(BUFFER_BYTES);
            let length = memchr::memrchr(b'\n', bytes).map_or(bytes.len(), |last| last + 1);
            if length == 0 {
                return;
            }
            take(&bytes[..length]);
            self.start += length;
        }
    }

    pub fn fault(&mut self) -> Option<io::Error> {
        self.fault.take()
    }
}

impl<R: Read> Read for Lookahead<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let read = self.peek(1).read(into)?;
        self.start += read;
        Ok(read)
    }
}

impl<R: Read> BufRead for Lookahead<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(self.peek(1))
    }

    fn consume(&mut self, amount: usize) {
        self.start += amount;
    }
}

/// A reader made of a function.
pub struct ReadWith<F>(pub F);

impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for ReadWith<F> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0(into)
    }
}

/// Tells `watch` the size of every read.
pub fn watched(mut inner: impl Read, mut watch: impl FnMut(u64)) -> impl Read {
    ReadWith(move |into: &mut [u8]| inner.read(into).inspect(|&read| watch(read as u64)))
}

/// Everything up to the end or the first error; `None` if that is more than `limit` bytes.
pub fn read_up_to(input: &mut dyn Read, size: Option<u64>, limit: u64) -> Option<Vec<u8>> {
    /// A header may lie about the size, so it reserves no more than this.
    const TRUSTED_BYTES: u64 = 16 << 20;
    let expected = size.unwrap_or_default();
    if expected > limit {
        return None;
    }
    let mut bytes = Vec::with_capacity(expected.min(TRUSTED_BYTES) as usize);
    // Callers learn of an error from the reader, and of its effect from the parser.
    let _ = input.take(limit.saturating_add(1)).read_to_end(&mut bytes);
    (bytes.len() as u64 <= limit).then_some(bytes)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Gzip,
    Xz,
    Zstd,
    Zip,
    Tar,
}

impl Format {
    pub fn of(input: &mut Lookahead<impl Read>) -> Option<Self> {
        match input.peek(512) {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // A parallel compressor starts with a frame to be skipped.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            head => head.get(..512).filter(|block| is_tar_header(block)).map(|_| Self::Tar),
        }
    }
}

/// By its checksum, since the oldest kind of tar has no signature.
fn is_tar_header(block: &[u8]) -> bool {
    const CHECKSUM: std::ops::Range<usize> = 148..156;
    let byte = |at| u32::from(if CHECKSUM.contains(&at) { b' ' } else { block[at] });
    let stated = tar::Header::from_byte_slice(block).cksum().ok();
    block.contains(&0) && stated == Some((0..block.len()).map(byte).sum())
}
