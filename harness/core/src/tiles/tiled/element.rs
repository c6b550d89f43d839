//! A Tiled file as a tree in the shape of its XML form, so that a level keeps all that its source said.

use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;

use rustc_hash::FxHashSet;

/// The elements that are layers.
pub const LAYERS: [&str; 4] = ["layer", "imagelayer", "objectgroup", "group"];

#[derive(Debug, Clone, Default)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// Where its opening tag stands in its file. Empty if it was not read from XML.
    pub span: Range<usize>,
}

impl Element {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    pub fn unset(&mut self, key: &str) {
        self.attributes.retain(|(known, _)| known != key);
    }

    pub fn set(&mut self, key: &str, value: impl Display) {
        match self.attributes.iter_mut().find(|(known, _)| known == key) {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((key.to_owned(), value.to_string())),
        }
    }

    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.set(key, value);
        self
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn named_mut<'a>(&'a mut self, name: &'a str) -> impl Iterator<Item = &'a mut Self> {
        self.children.iter_mut().filter(move |child| child.name == name)
    }

    /// This element and all below it that have one of these names, in the order of the file. What
    /// lies inside a match is not searched.
    pub fn find_all(&mut self, names: &[&str]) -> Vec<&mut Self> {
        if names.contains(&self.name.as_str()) {
            return vec![self];
        }
        self.children.iter_mut().flat_map(|child| child.find_all(names)).collect()
    }

    /// Removes every element below this one that has one of these names.
    pub fn prune(&mut self, names: &[&str]) {
        self.children.retain(|child| !names.contains(&child.name.as_str()));
        self.children.iter_mut().for_each(|child| child.prune(names));
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// An attribute's value, or "".
    pub fn string(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    /// An attribute's value, if it has one of this type.
    pub fn parsed<T: FromStr>(&self, key: &str) -> Option<T> {
        self.get(key)?.trim().parse().ok()
    }

    pub fn is_on(&self, key: &str) -> bool {
        matches!(self.get(key), Some("1" | "true"))
    }

    /// The layers directly inside a map or a group.
    pub fn layers_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.children.iter_mut().filter(|child| LAYERS.contains(&child.name.as_str()))
    }

    pub fn properties(&self) -> impl Iterator<Item = &Self> {
        self.named("properties").flat_map(|properties| properties.named("property"))
    }

    /// Adds properties, in the place of any with the same names.
    pub fn set_properties(&mut self, new: Vec<Self>) {
        let names: FxHashSet<&str> = new.iter().map(|property| property.string("name")).collect();
        let mut all: Vec<Self> = self.properties().filter(|old| !names.contains(old.string("name"))).cloned().collect();
        all.extend(new);
        self.children.retain(|child| child.name != "properties");
        if !all.is_empty() {
            self.children.insert(0, Self::new("properties").holding(all));
        }
    }
}
