//! From bytes to text with plain line breaks and no terminal escapes.

use std::borrow::Cow;

/// How much of the input decides whether it is text, and in which encoding.
const SAMPLE: usize = 4096;

/// `None` for binary data.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest)?,
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ if mostly_zero_at(bytes, 1) => utf16(bytes, u16::from_le_bytes),
        _ if mostly_zero_at(bytes, 0) => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes)?,
    };
    if is_noise(text.chars()) {
        return None;
    }
    let plain = memchr::memchr2(b'\r', 0x1B, text.as_bytes()).is_none();
    Some(if plain { text } else { without_escapes(&text).into() })
}

/// UTF-16 without a byte order mark: the high byte of every ASCII character is zero.
fn mostly_zero_at(bytes: &[u8], side: usize) -> bool {
    let pairs = bytes[..bytes.len().min(SAMPLE)].chunks_exact(2);
    let all = pairs.len();
    pairs.filter(|pair| pair[side] == 0 && pair[1 - side] != 0).count() * 4 > all * 3
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Stray bytes are read as Windows-1252, which is what mail clients and Notepad leave behind.
fn utf8(bytes: &[u8]) -> Option<Cow<'_, str>> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Some(text.into());
    }
    if is_noise(bytes.iter().map(|&byte| char::from(byte))) {
        return None;
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| match byte {
            0x85 => '…',
            0x91 => '‘',
            0x92 => '’',
            0x93 => '“',
            0x94 => '”',
            0x95 => '•',
            0x96 => '–',
            0x97 => '—',
            0xA0.. => char::from(byte),
            _ => char::REPLACEMENT_CHARACTER,
        }));
    }
    Some(text.into())
}

fn is_noise(text: impl Iterator<Item = char>) -> bool {
    let (mut all, mut odd) = (0, 0);
    for c in text.take(SAMPLE) {
        all += 1;
        odd += usize::from(c < ' ' && !"\t\n\r\x07\x08\x0c\x1b".contains(c));
    }
    odd * 25 > all
}

fn without_escapes(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = memchr::memchr2(b'\r', 0x1B, rest.as_bytes()) {
        plain.push_str(&rest[..at]);
        let after = &rest[at + 1..];
        rest = if rest.as_bytes()[at] == b'\r' {
            plain.push('\n');
            after.strip_prefix('\n').unwrap_or(after)
        } else {
            &after[escape_length(after.as_bytes())..]
        };
    }
    plain + rest
}

/// The length of what follows an escape character: a control sequence, or a window title.
fn escape_length(after: &[u8]) -> usize {
    const LONGEST: usize = 256;
    let body = after.iter().take(LONGEST).skip(1).take_while(|&&byte| byte != b'\n');
    let end = |last: fn(u8) -> bool| body.clone().position(|&byte| last(byte));
    match after.first() {
        Some(b'[') => end(|byte| (b'@'..=b'~').contains(&byte)).map_or(0, |at| at + 2),
        Some(b']') => end(|byte| byte == 0x07 || byte == b'\\').map_or(0, |at| at + 2),
        Some(b'(') if after.get(1) == Some(&b'B') => 2,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "node “a” is\u{a0}Ready\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            [b"\xEF\xBB\xBF", text.as_bytes()].concat(),
            [&b"\xFF\xFE"[..], &little].concat(),
            [&b"\xFE\xFF"[..], &big].concat(),
            little,
            big,
            b"node \x93a\x94 is\xA0\x1b[01;31m\x1b[KReady\x1b[m\r\n".to_vec(),
        ] {
            assert_eq!(decode(&bytes).as_deref(), Some(text));
        }
    }

    #[test]
    fn binary_data_is_not_text() {
        assert_eq!(decode(b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0>\0"), None);
        assert_eq!(decode(&(0..=255).collect::<Vec<u8>>()), None);
    }
}
