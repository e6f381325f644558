//! Objects of which rules need only a few values.

use std::collections::BTreeMap;

use unstick_model::{CONFIG_MAPS, Meta, RESOURCE_FIELDS, Resource, Text, compatible};

use super::{field::Field, parts::Parts};

pub fn resource(meta: Meta, kind: &str, parts: &Parts) -> Option<Resource> {
    let (_, prefixes) = RESOURCE_FIELDS.iter().find(|(name, _)| *name == kind)?;
    let is_wanted = |(namespace, name): &(&str, &str)| {
        meta.name == *name && compatible(meta.namespace.as_deref(), Some(namespace))
    };
    if kind == "ConfigMap" && !CONFIG_MAPS.iter().any(is_wanted) {
        return None;
    }
    let mut fields = BTreeMap::new();
    for (path, part) in
        [("spec", parts.spec), ("status", parts.status), ("data", parts.root.get("data"))]
    {
        collect(part, path.to_owned(), prefixes, &mut fields);
    }
    if fields.contains_key("status.removedInRelease") {
        fields.extend(callers(parts.status).map(|name| (format!("caller.{}", name.value), name)));
    }
    Some(Resource { meta, fields })
}

/// The users in an APIRequestCount's log of the last day.
fn callers(status: Field) -> impl Iterator<Item = Text> {
    let nodes = status.get("last24h").items().flat_map(|hour| hour.get("byNode").items());
    nodes.flat_map(|node| node.get("byUser").items()).filter_map(|user| user.get("username").text())
}

/// A list of scalars is one value, joined by commas.
fn collect(field: Field, path: String, prefixes: &[&str], fields: &mut BTreeMap<String, Text>) {
    let is_kept = prefixes.iter().any(|prefix| path.starts_with(prefix));
    if !is_kept && !prefixes.iter().any(|prefix| prefix.starts_with(&path)) {
        return;
    }
    for (key, child) in field.entries() {
        collect(child, format!("{path}.{key}"), prefixes, fields);
    }
    let value = match field.scalar() {
        Some(scalar) => Some(scalar.to_owned()),
        None if field.is_map() => field.entries().next().is_none().then(|| "{}".to_owned()),
        None => Some(field.strings().join(",")).filter(|joined| !joined.is_empty()),
    };
    fields.extend(field.cited(value.filter(|_| is_kept)).map(|text| (path, text)));
}
