//! Kubernetes resource quantities.

/// Reads `250m`, `2`, `1.5Gi` or `1e3` in thousandths of the unit, rounded up.
pub fn parse_milli(text: &str) -> Option<i64> {
    const SUFFIXES: [(&str, f64); 13] = [
        ("Ki", 1024.0),
        ("Mi", (1u64 << 20) as f64),
        ("Gi", (1u64 << 30) as f64),
        ("Ti", (1u64 << 40) as f64),
        ("Pi", (1u64 << 50) as f64),
        ("n", 1e-9),
        ("u", 1e-6),
        ("m", 1e-3),
        ("k", 1e3),
        ("M", 1e6),
        ("G", 1e9),
        ("T", 1e12),
        ("P", 1e15),
    ];
    let (number, scale) = SUFFIXES
        .iter()
        .find_map(|(suffix, scale)| Some((text.strip_suffix(suffix)?, *scale)))
        .unwrap_or((text, 1.0));
    let milli = number.parse::<f64>().ok()? * (scale * 1000.0);
    milli.is_finite().then(|| (milli - 1e-6).ceil() as i64)
}

#[test]
fn reads_decimal_and_binary_suffixes() {
    assert_eq!(parse_milli("250m"), Some(250));
    assert_eq!(parse_milli("1.1"), Some(1100));
    assert_eq!(parse_milli("1Ki"), Some(1_024_000));
    assert_eq!(parse_milli("lots"), None);
}
