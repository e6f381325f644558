//! Puts the entries of a fragment back into the object that they were cut from.
//!
//! Indentation decides where it shows an entry's parent. Where it does not, the [`Schema`] does.

use std::collections::HashMap;

use unstick_model::{ROLE_LABEL, keeps_annotation};

use super::{outline::Entry, schema::Schema};
use crate::tree::{Node, Value};

const DEEPEST: usize = 48;
/// Keys that too many unknown maps have to say where they belong.
const VAGUE_KEYS: [&str; 10] =
    ["name", "namespace", "kind", "type", "key", "value", "version", "image", "uid", "apiVersion"];

#[derive(Default)]
struct Slot<'a> {
    key: &'a str,
    entry: usize,
    scalar: Option<&'a str>,
    is_list: bool,
    children: Vec<usize>,
}

/// A map or list that later entries may go into.
#[derive(Clone, Copy, Default)]
struct Open {
    slot: usize,
    place: Option<usize>,
    /// `None` if no line showed it.
    indent: Option<usize>,
    /// Of a list: the item that is being filled, and whether a dash started it.
    item: Option<(usize, bool)>,
}

pub struct Builder<'a> {
    schema: &'a Schema,
    /// The name that the command gave. Without one, the entries may be of several objects.
    name: Option<&'a str>,
    is_flat: bool,
    slots: Vec<Slot<'a>>,
    by_key: HashMap<(usize, &'a str), usize>,
    roots: Vec<usize>,
    open: Vec<Open>,
    /// The index of the entry that is being placed.
    now: usize,
}

/// The objects of `entries`. A node's line is the index of its entry, from 1.
pub fn build<'a>(
    entries: &'a [Entry],
    schema: &'a Schema,
    name: Option<&'a str>,
    is_flat: bool,
) -> Vec<Node<'a>> {
    let mut builder = Builder {
        schema,
        name,
        is_flat,
        slots: Vec::new(),
        by_key: HashMap::new(),
        roots: Vec::new(),
        open: Vec::new(),
        now: 0,
    };
    builder.start_object();
    for (now, entry) in entries.iter().enumerate() {
        builder.now = now;
        builder.add(entry);
    }
    builder.roots.iter().map(|root| builder.node(*root)).collect()
}

impl<'a> Builder<'a> {
    fn add(&mut self, entry: &'a Entry) {
        let is_closed =
            |open: &Open| !self.is_flat && open.indent.is_some_and(|i| i >= entry.indent);
        self.open.truncate(self.open.iter().position(is_closed).unwrap_or(self.open.len()));
        let place = self.find_parent(entry);
        let key = place.map_or(entry.key.as_str(), |place| self.schema.0[place].key);
        let top = self.open.len() - 1;
        if entry.dash && top > 0 {
            self.slots[self.open[top].slot].is_list |=
                self.open[top].item.is_some() || self.is_empty(top);
        }
        if self.slots[self.open[top].slot].is_list {
            if key.is_empty() {
                let scalar = self.new_slot(self.open[top].slot, "");
                self.slots[scalar].scalar = entry.value.as_deref();
                return;
            }
            if entry.dash || self.ends_item(entry, key) {
                self.start_item(entry.dash);
            }
        } else if entry.value.is_some() && self.repeats_object(place, key) {
            self.start_object();
        }
        match entry.value.as_deref() {
            None if self.open.len() < DEEPEST => self.enter(key, place, Some(entry.indent)),
            value => {
                let map = self.map();
                let slot = self.new_slot(map, key);
                self.slots[slot].scalar = value;
            }
        }
    }

    /// Leaves the entry's parent on top of `open`, and returns the entry's place if it has one.
    fn find_parent(&mut self, entry: &'a Entry) -> Option<usize> {
        let mut places = self.schema.places(&entry.key, entry.value.as_deref());
        let shown = self.open.iter().rposition(|open| open.indent.is_some() && !self.is_flat);
        let child_of = |open: &Open, places: &[usize]| {
            places.iter().copied().find(|place| Some(self.schema.0[*place].parent) == open.place)
        };
        if let Some(at) = shown
            && let parent = self.open[at]
            && (parent.place.is_none() || parent.indent.is_some_and(|i| entry.indent <= i + 2))
        {
            self.open.truncate(at + 1);
            return child_of(&parent, &places);
        }
        let floor = shown.unwrap_or(0);
        let top = self.open[self.open.len() - 1];
        if entry.dash && (entry.key.is_empty() || self.is_next_item(entry)) {
            return child_of(&top, &places);
        }
        // A `name` that is not the object's own is that of a container, a port or a label.
        if self.name.is_some_and(|name| name != entry.words()) {
            places.retain(|place| {
                self.schema.0[*place].key != "name"
                    || self.schema.0[self.schema.0[*place].parent].key != "metadata"
                    || top.indent.is_some()
            });
        }
        let takes = |open: &Open| !entry.dash || self.slots[open.slot].is_list;
        let siblings = (floor..self.open.len()).rev().filter(|at| takes(&self.open[*at]));
        if let Some((at, place)) =
            { siblings }.find_map(|at| Some((at, child_of(&self.open[at], &places)?)))
        {
            self.open.truncate(at + 1);
            return Some(place);
        }
        let takes_any_key = top.place.is_some_and(|place| self.schema.0[place].takes_any_key);
        let is_vague = VAGUE_KEYS.contains(&entry.key.as_str()) && top.place.is_none();
        if (takes_any_key && top.indent.is_some() && entry.value.is_some()) || is_vague {
            return None;
        }
        self.descend(floor, &places).or_else(|| self.enter_open_map(floor, entry))
    }

    /// Opens the way to the nearest of `places`.
    fn descend(&mut self, floor: usize, places: &[usize]) -> Option<usize> {
        let (at, place, way) = (floor..self.open.len()).rev().find_map(|at| {
            let ancestor = self.open[at].place?;
            places.iter().find_map(|&place| Some((at, place, self.schema.way(ancestor, place)?)))
        })?;
        self.open.truncate(at + 1);
        way.into_iter().for_each(|step| self.enter(self.schema.0[step].key, Some(step), None));
        Some(place)
    }

    /// An annotation, a label or a ConfigMap's key shows by its form which map it is from.
    fn enter_open_map(&mut self, floor: usize, entry: &Entry) -> Option<usize> {
        let map = match entry.key.as_str() {
            key if keeps_annotation(key) => "annotations",
            key if key.starts_with(ROLE_LABEL) => "labels",
            _ if self.open.len() == 1 && entry.value.is_some() => "data",
            _ => return None,
        };
        self.open.truncate(floor + 1);
        let place = self.descend(floor, &self.schema.places(map, None))?;
        self.enter(map, Some(place), None);
        None
    }

    /// Whether a dash starts an item of the innermost list, as it does if it starts like the first.
    fn is_next_item(&self, entry: &Entry) -> bool {
        let top = self.open.len() - 1;
        let first_key = || {
            let first_item = self.slots[self.open[top].slot].children.first()?;
            Some(self.slots[*self.slots[*first_item].children.first()?].key)
        };
        top > 0 && (self.is_empty(top) || first_key() == Some(&entry.key))
    }

    fn is_empty(&self, open: usize) -> bool {
        self.slots[self.open[open].slot].children.is_empty()
    }

    /// `describe` and grep show no dashes: a key that comes again starts the next item, and the
    /// `type` of a condition is the last of its keys.
    fn ends_item(&self, entry: &Entry, key: &str) -> bool {
        let open = self.open[self.open.len() - 1];
        let Some((item, dashed)) = open.item else { return true };
        let has = |key| self.by_key.contains_key(&(item, key));
        let is_condition = self.slots[open.slot].key == "conditions";
        (has(key) && entry.value.is_some() && (!dashed || is_condition))
            || (is_condition && (entry.after_gap || !dashed && has("type") && has("status")))
            || (is_condition && !dashed && has("type") && key.starts_with("last"))
    }

    /// A grep over several objects shows the same key for each.
    fn repeats_object(&self, place: Option<usize>, key: &'a str) -> bool {
        let top = self.open[self.open.len() - 1];
        let is_telling = keeps_annotation(key)
            || place.is_some() && (key == "name" || !VAGUE_KEYS.contains(&key));
        let was_grepped = self.open.iter().all(|open| open.indent.is_none());
        self.name.is_none()
            && was_grepped
            && is_telling
            && self.by_key.contains_key(&(top.slot, key))
    }

    /// Starts an object, open at the same places as the last.
    fn start_object(&mut self) {
        let slot = self.slots.len();
        self.slots.push(Slot { entry: self.now, ..Slot::default() });
        self.roots.push(slot);
        let root = vec![Open { slot, place: Some(0), ..Open::default() }];
        for open in std::mem::replace(&mut self.open, root).into_iter().skip(1) {
            self.enter(self.slots[open.slot].key, open.place, open.indent);
        }
    }

    fn start_item(&mut self, dashed: bool) {
        let top = self.open.len() - 1;
        self.open[top].item = Some((self.new_slot(self.open[top].slot, ""), dashed));
    }

    /// The map that takes the next key.
    fn map(&mut self) -> usize {
        let top = self.open.len() - 1;
        if self.slots[self.open[top].slot].is_list && self.open[top].item.is_none() {
            self.start_item(false);
        }
        self.open[top].item.map_or(self.open[top].slot, |(item, _)| item)
    }

    fn enter(&mut self, key: &'a str, place: Option<usize>, indent: Option<usize>) {
        let map = self.map();
        let known = self.by_key.get(&(map, key)).filter(|slot| self.slots[**slot].scalar.is_none());
        let slot = known.copied().unwrap_or_else(|| self.new_slot(map, key));
        self.slots[slot].is_list |= place.is_some_and(|place| self.schema.0[place].is_list);
        let Slot { is_list, children, .. } = &self.slots[slot];
        let item = children.last().filter(|_| *is_list).map(|item| (*item, false));
        // An empty `Message:` has nothing below it.
        if !place.is_some_and(|place| self.schema.0[place].holds_scalar) {
            self.open.push(Open { slot, place, indent, item });
        }
    }

    fn new_slot(&mut self, parent: usize, key: &'a str) -> usize {
        let slot = self.slots.len();
        self.slots.push(Slot { key, entry: self.now, ..Slot::default() });
        self.slots[parent].children.push(slot);
        self.by_key.entry((parent, key)).or_insert(slot);
        slot
    }

    fn node(&self, slot: usize) -> Node<'a> {
        let Slot { entry, scalar, is_list, children, .. } = &self.slots[slot];
        let keyed = |child: &usize| (self.slots[*child].key.into(), self.node(*child));
        let value = match scalar {
            Some("{}") => Value::Map(Vec::new()),
            Some("[]") => Value::List(Vec::new()),
            Some(scalar) => Value::Scalar((*scalar).into()),
            None if children.is_empty() => Value::Null,
            None if *is_list => Value::List(children.iter().map(|c| self.node(*c)).collect()),
            None => Value::Map(children.iter().map(keyed).collect()),
        };
        // The line break keeps `Source` from quoting this in place of a long line.
        Node::new(value, *entry as u32 + 1, "\n")
    }
}
