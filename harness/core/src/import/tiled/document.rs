//! A Tiled map, checked, with all that it refers to.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::Cells;
use super::classes::{Classes, class};
use super::images::Images;
use super::objects;
use super::origin::{Origin, colour};
use super::staggered;
use super::tileset::Resources;
use crate::base::{Error, Files, Result};
use crate::tiles::tiled::catalogue::ImageFile;
use crate::tiles::tiled::scene::{Content, Geometry, Orientation, Plane, Scene, Style};
use crate::tiles::tiled::sprite::{Sprite, tinted};
use crate::tiles::tiled::{Element, Gid, Template, blank_map};

/// The size of a map made from a tileset alone.
const DEFAULT_SIDE: u32 = 24;
pub const MAX_LAYERS: usize = 256;
/// The farthest that a layer or a group is moved, in pixels.
const MAX_OFFSET: f64 = 1e9;

pub struct Document {
    pub origin: Origin,
    pub template: Template,
    pub geometry: Geometry,
    /// Every layer that is not a group, from the bottom up.
    pub layers: Vec<Layer>,
    pub cells: Cells,
}

/// A layer, with what its groups do to it.
#[derive(Clone)]
pub struct Layer {
    pub name: String,
    /// The names, classes and true properties of it and its groups.
    pub labels: Vec<String>,
    pub style: Style,
    pub kind: LayerKind,
}

#[derive(Clone, PartialEq)]
pub enum LayerKind {
    Tiles,
    /// An image, and whether it repeats across and down.
    Image(ImageFile, [bool; 2]),
    Other,
}

/// What becomes of a map's objects. They mark places that only that map has.
#[derive(Clone, Copy)]
pub enum Objects {
    Keep,
    Drop,
}

impl Document {
    /// A map with something on its tile layers.
    pub fn map(files: &Files, path: &Path, objects: Objects) -> Result<Self> {
        let (origin, map) = Origin::open(files, path, &["map"])?;
        let document = Self::from_map(files, origin, map, objects)?;
        document.check_cells()?;
        Ok(document)
    }

    /// A map, or else a tileset as a map with no layers.
    pub fn map_or_tileset(files: &Files, path: &Path) -> Result<Self> {
        let (origin, mut root) = Origin::open(files, path, &["tileset", "map"])?;
        if root.name == "map" {
            return Self::from_map(files, origin, root, Objects::Drop);
        }
        let mut resources = Resources::new(files, Classes::new(files, path));
        resources.read_tileset(&origin, &mut root, 1)?;
        let map = match root.child("grid").filter(|grid| grid.string("orientation") == "isometric") {
            Some(grid) => blank_map("isometric", origin.pair(grid, ["width", "height"], None)?),
            None => blank_map("orthogonal", origin.tile_size(&root)?),
        };
        let tileset = root.with("firstgid", 1).with("source", path.file_name().unwrap_or_default().to_string_lossy());
        let map = map.with("width", DEFAULT_SIDE).with("height", DEFAULT_SIDE).holding([tileset]);
        Self::new(origin, map, resources)
    }

    fn from_map(files: &Files, origin: Origin, mut map: Element, objects: Objects) -> Result<Self> {
        let path = origin.path.clone();
        let mut resources = Resources::new(files, Classes::new(files, &path));
        let paths: Vec<_> = map.named("tileset").map(|tileset| origin.resolve(tileset.string("source"))).collect();
        for tileset in map.named_mut("tileset") {
            resources.add_tileset(&origin, tileset)?;
        }
        match objects {
            Objects::Keep => objects::detach_templates(&origin, &mut map, &mut resources, paths)?,
            Objects::Drop => objects::remove(&mut map),
        }
        Self::new(origin, map, resources)
    }

    /// `resources` has the map's tilesets.
    fn new(origin: Origin, mut map: Element, mut resources: Resources<'_>) -> Result<Self> {
        let mut geometry = geometry(&origin, &mut map)?;

        if map.find_all(&["layer", "imagelayer"]).len() > MAX_LAYERS {
            let error = origin.blame(&map, format!("the map is past the limit of {MAX_LAYERS} layers"));
            return Err(error.help("merge or remove some"));
        }
        // Tiled resolves a layer's gids against the tilesets that came before it.
        map.children.sort_by_key(|child| !["properties", "tileset"].contains(&child.name.as_str()));
        let cells = Cells::take(&origin, &mut map)?;
        place_images(&mut map, geometry, &cells);
        if let Orientation::Staggered(honeycomb) = &mut geometry.orientation {
            staggered::crop(&mut map, honeycomb, cells.corner);
        }

        let mut layers = Vec::new();
        let top = Layer { name: String::new(), labels: Vec::new(), style: Style::PLAIN, kind: LayerKind::Other };
        read_layers(&origin, &mut map, &top, &mut resources, &mut layers)?;
        let template = Template { map, catalogue: resources.catalogue, images: resources.images };
        Ok(Self { origin, template, geometry, layers, cells })
    }

    pub fn tile_layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().filter(|layer| layer.kind == LayerKind::Tiles)
    }

    /// Puts one new tile layer in the place of all the layers.
    pub fn replace_layers(&mut self, name: &str) {
        let children = &mut self.template.map.children;
        children.retain(|child| ["properties", "tileset"].contains(&child.name.as_str()));
        children.push(Element::new("layer").with("name", name));
        self.layers =
            vec![Layer { name: name.into(), labels: Vec::new(), style: Style::PLAIN, kind: LayerKind::Tiles }];
    }

    /// The layers, with a sprite for each gid of these stacks.
    pub fn scene(&self, files: &Files, stacks: &[Vec<Gid>]) -> Scene {
        let mut images = Images::new(files);
        let used: BTreeSet<Gid> = stacks.iter().flatten().copied().filter(|gid| !gid.is_empty()).collect();
        let turns =
            if self.template.map.string("orientation") == "hexagonal" { Gid::DIAGONAL | Gid::TURNED } else { 0 };
        let sprite = |gid: Gid| {
            let upright = images.sprite(&self.template.catalogue, Gid(gid.0 & !turns), self.geometry.cell);
            (gid, upright.map(|upright| staggered::turned(upright, Gid(gid.0 & turns))))
        };
        let mut sprites: FxHashMap<_, _> = used.into_iter().map(sprite).collect();
        // A picture with nothing but crosses would be of no use, so then the error stands.
        if sprites.values().any(Result::is_ok) {
            for (&gid, sprite) in &mut sprites {
                if images.is_missing(&self.template.catalogue, gid) {
                    *sprite = Ok(images.cross(self.geometry.cell));
                }
            }
        }
        let mut planes = Vec::new();
        let mut tile_layers = 0;
        for layer in &self.layers {
            let content = match &layer.kind {
                LayerKind::Tiles => {
                    tile_layers += 1;
                    Content::Tiles(tile_layers - 1)
                }
                // Tiled draws nothing for an image layer whose file is missing.
                LayerKind::Image(file, repeats) if images.exists(file) => {
                    Content::Image(images.get(file).map(Sprite::whole), *repeats)
                }
                _ => Content::Nothing,
            };
            planes.push(Plane { content, style: layer.style });
        }
        Scene { geometry: self.geometry, planes, sprites, missing: images.missing }
    }

    fn check_cells(&self) -> Result<()> {
        let Cells { corner, size, .. } = self.cells;
        if self.cells.stacks().len() == 0 {
            return Err(self.origin.blame(&self.template.map, "the map has no tiles").help("draw on a tile layer"));
        }
        let layers: Vec<&Layer> = self.tile_layers().collect();
        let mut known = FxHashSet::from_iter([Gid::EMPTY]);
        for (site, stack) in self.cells.stacks().enumerate() {
            for (&gid, Layer { name, .. }) in stack.iter().zip(&layers) {
                if known.insert(gid) && self.template.catalogue.tile(gid).is_none() {
                    let x = corner[0] + (site % size[0]) as i64;
                    let y = corner[1] + (site / size[0]) as i64;
                    let message = format!("layer `{name}` has tile {} at {x},{y}, and no tileset has", gid.number());
                    let help = "erase or redraw that cell, or if its tileset's image is missing, put that back";
                    return Err(Error::input(message).in_file(&self.origin.path).help(help));
                }
            }
        }
        Ok(())
    }
}

/// Reads a `<map>`'s geometry, and gives it the attributes that old files leave out.
fn geometry(origin: &Origin, map: &mut Element) -> Result<Geometry> {
    for (key, default) in [("orientation", "orthogonal"), ("version", "1.0")] {
        if map.get(key).is_none() {
            map.set(key, default);
        }
    }
    let orientation = match map.string("orientation") {
        "orthogonal" => Orientation::Orthogonal,
        "isometric" => Orientation::Isometric,
        "hexagonal" | "staggered" => Orientation::Staggered(staggered::honeycomb(origin, map)?),
        other => {
            let error = origin.blame(map, format!("{other} maps are not supported"));
            return Err(error.help("use an orthogonal, isometric, staggered or hexagonal map"));
        }
    };
    let order = map.string("renderorder");
    Ok(Geometry {
        orientation,
        cell: origin.tile_size(map)?,
        reversed: [order.starts_with("left"), order.ends_with("up")],
    })
}

/// Moves the image layers with the tiles, which have moved if an infinite map was cropped.
fn place_images(map: &mut Element, geometry: Geometry, cells: &Cells) {
    let [left, top] = cells.corner.map(|at| at as f64);
    let [across, down] = geometry.cell.map(f64::from);
    let rows_lost = map.parsed("height").unwrap_or(0.0) - cells.size[1] as f64;
    let moved = match geometry.orientation {
        Orientation::Orthogonal => [left * across, top * down],
        Orientation::Isometric => [(left - top + rows_lost) * across / 2.0, (left + top) * down / 2.0],
        Orientation::Staggered(honeycomb) => {
            let mut moved = [left * f64::from(honeycomb.cell[0]), top * f64::from(honeycomb.cell[1])];
            moved[honeycomb.stagger.axis()] = honeycomb.corner(cells.corner)[honeycomb.stagger.axis()] as f64;
            moved
        }
    };
    for layer in map.find_all(&["imagelayer"]) {
        // Before Tiled 0.15, an image layer's offset was its x and y.
        let is_old = layer.get("offsetx").is_none() && layer.get("offsety").is_none();
        for (axis, (key, old_key)) in [("offsetx", "x"), ("offsety", "y")].into_iter().enumerate() {
            let offset = layer.parsed(if is_old { old_key } else { key }).unwrap_or(0.0) - moved[axis];
            if offset != 0.0 || !is_old {
                layer.set(key, offset);
            }
            layer.unset(old_key);
        }
    }
}

/// Adds the layers inside a map or a group to `layers`.
fn read_layers(
    origin: &Origin,
    parent: &mut Element,
    group: &Layer,
    resources: &mut Resources<'_>,
    layers: &mut Vec<Layer>,
) -> Result<()> {
    for element in parent.layers_mut() {
        let mut layer = Layer { name: element.string("name").to_owned(), ..group.clone() };
        let switches = resources.classes.switches(element)?;
        layer.labels.extend([layer.name.clone(), class(element).to_owned()]);
        layer.labels.extend(switches.into_iter().filter(|(_, on)| *on).map(|(name, _)| name));
        layer.labels.retain(|label| !label.is_empty());

        let style = &mut layer.style;
        let offset: [f64; 2] = origin.pair(element, ["offsetx", "offsety"], Some(0.0))?;
        style.offset = [0, 1].map(|axis| style.offset[axis] + offset[axis].clamp(-MAX_OFFSET, MAX_OFFSET));
        style.tint = tinted(style.tint, colour(element.string("tintcolor")).unwrap_or([255; 4]));
        style.opacity *= origin.number(element, "opacity", Some(1.0))?;
        if element.get("visible").is_some() && !element.is_on("visible") {
            style.opacity = 0.0;
        }

        if element.name == "group" {
            read_layers(origin, element, &layer, resources, layers)?;
            continue;
        } else if element.name == "layer" {
            layer.kind = LayerKind::Tiles;
        } else if let Some(image) = resources.take_image(origin, element)? {
            layer.kind = LayerKind::Image(image, [element.is_on("repeatx"), element.is_on("repeaty")]);
        }
        layers.push(layer);
    }
    Ok(())
}
