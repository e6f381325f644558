//! Which clusters each of several machines takes.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// The most that an Indexed Job runs in parallel.
const MOST_SHARDS: u32 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    /// From 0, as a Job's completion index is.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// By the name alone, so that a new cluster moves no other to a different shard.
    pub fn holds(self, name: &str) -> bool {
        digest(name) % u64::from(self.count) == u64::from(self.index)
    }
}

/// FNV-1a, folded so that its low bits vary. Shards of different releases must agree on it.
pub fn digest(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325, step);
    hash ^ (hash >> 32)
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('/');
        let numbers = parts.and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((index, count)) if index < count && count <= MOST_SHARDS => {
                Ok(Self { index, count })
            }
            _ => Err("expected INDEX/COUNT, counted from 0: of four shards, 0/4 to 3/4"),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_are_even_and_never_change() {
        let names: Vec<_> = (0..4000).map(|n| format!("/archives/site-{n}.tar.gz")).collect();
        for index in 0..4 {
            let share = names.iter().filter(|name| Shard { index, count: 4 }.holds(name)).count();
            assert!((900..1100).contains(&share), "{share}");
        }
        assert_eq!(digest("a"), 0xaf63_dc4c_8601_ec8c ^ 0xaf63_dc4c);
    }
}
