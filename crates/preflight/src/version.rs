//! Versions of OpenShift and Kubernetes, as far as updates care.

use std::{fmt, str::FromStr};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: Option<u32>,
    text: String,
}

impl Version {
    pub fn series(&self) -> (u32, u32) {
        (self.major, self.minor)
    }
}

impl FromStr for Version {
    type Err = &'static str;

    /// Reads `4.20`, `4.20.1`, `v1.33.4+k3s1` or `4.21.0-rc.2`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let text = text.strip_prefix('v').unwrap_or(text);
        let numbers = text.split(['-', '+']).next().unwrap_or_default().split('.');
        let numbers: Option<Vec<u16>> = numbers.map(|number| number.parse().ok()).collect();
        let (major, minor, patch) = match numbers.as_deref() {
            Some(&[major, minor]) => (major, minor, None),
            Some(&[major, minor, patch]) => (major, minor, Some(patch.into())),
            _ => return Err("expected a version such as 4.20, 4.20.1 or 1.34"),
        };
        Ok(Self { major: major.into(), minor: minor.into(), patch, text: text.into() })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The minor version of the Kubernetes in a series of OpenShift 4, or of Kubernetes itself.
pub fn kubernetes_minor(series: (u32, u32)) -> Option<u32> {
    match series {
        (1, minor) => Some(minor),
        (4, minor @ 3..) => Some(minor + 13),
        _ => None,
    }
}

#[test]
fn reads_versions_with_and_without_decoration() {
    let read = |text: &str| text.parse::<Version>().map(|v| (v.major, v.minor, v.patch)).ok();
    assert_eq!(read("4.10"), Some((4, 10, None)));
    assert_eq!(read("v1.21.1+38b3ecc"), Some((1, 21, Some(1))));
    assert_eq!(read("4.8.0-0.nightly-2021"), Some((4, 8, Some(0))));
    for other in ["", "4", "latest", "4.x", "4.20.1.2", "4.99999999999"] {
        assert_eq!(read(other), None, "{other}");
    }
}
