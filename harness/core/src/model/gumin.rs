//! Rules from a tileset in Maxim Gumin's XML format.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use roxmltree::Node;
use rustc_hash::FxHashSet;
use wavemill_engine::{Direction, Rules, TileId};

use super::{Model, StatedRules, decorate};
use crate::base::{Error, Result, files};
use crate::import;
use crate::import::xml::Xml;
use crate::recipe::{Source, Weight};
use crate::tiles::transform::Transforms;
use crate::tiles::{Native, Tileset, transform};

/// Each symmetry class, and the variant that each transform of variant 0 gives.
const CLASSES: [(&str, [u8; 8]); 6] = [
    ("X", [0; 8]),
    ("I", [0, 1, 0, 1, 0, 1, 0, 1]),
    ("\\", [0, 1, 0, 1, 1, 0, 1, 0]),
    ("L", [0, 1, 2, 3, 1, 0, 3, 2]),
    ("T", [0, 1, 2, 3, 0, 3, 2, 1]),
    ("F", [0, 1, 2, 3, 4, 5, 6, 7]),
];

/// Each element below the root, with its attributes and the elements that it may hold.
const ELEMENTS: [(&str, &[&str], &[&str]); 6] = [
    ("tiles", &[], &["tile"]),
    ("tile", &["name", "symmetry", "weight"], &[]),
    ("neighbors", &[], &["neighbor"]),
    ("neighbor", &["left", "right"], &[]),
    ("subsets", &[], &["subset"]),
    ("subset", &["name"], &["tile"]),
];

/// For each declared tile, the variant that each transform gives; `None` if the subset drops it.
type Families<'a> = IndexMap<&'a str, Option<[TileId; 8]>>;

pub fn model(source: &Source, path: &Path) -> Result<Model> {
    let text = source.files.text(path)?;
    let xml = Xml::parse(path, &text)?;
    if xml.root().has_tag_name("samples") {
        return Err(Error::input("this is a list of samples, not a tileset")
            .in_file(path)
            .help("run its entries with `wavemill compare`"));
    }
    check_names(&xml)?;
    let subset = source.recipe.learning.subset.as_deref().map(|name| subset(&xml, name)).transpose()?;
    let unique = xml.flag(xml.root(), "unique")?.unwrap_or(false);

    let (mut tileset, mut weights, mut families) = (Tileset::new(Native::Picture), Vec::new(), Families::new());
    for node in section(&xml, "tiles", "tile") {
        let name = xml.required(node, "name")?;
        let class = node.attribute("symmetry").unwrap_or("X");
        let Some((_, variant_of)) = CLASSES.iter().find(|(known, _)| known.eq_ignore_ascii_case(class)) else {
            return Err(xml.blame(
                node,
                "symmetry",
                Error::unknown("symmetry", class, CLASSES.map(|(known, _)| known)),
            ));
        };
        let weight = xml.value::<Weight>(node, "weight")?.map_or(1.0, Weight::get);
        let kept = subset.as_ref().is_none_or(|subset| subset.iter().any(|tile| tile.attribute("name") == Some(name)));
        let (first, count) = (weights.len() as TileId, variant_of.iter().max().map_or(0, |last| last + 1));
        let twice = || {
            xml.blame(node, "name", Error::input(format!("two tiles are called `{name}`")).help("rename or remove one"))
        };
        if families.insert(name, kept.then(|| variant_of.map(|variant| first + TileId::from(variant)))).is_some() {
            return Err(twice());
        }
        for k in (0..count).filter(|_| kept) {
            let id = tileset.intern(&if count == 1 { name.to_owned() } else { format!("{name} {k}") })?;
            if usize::from(id) < weights.len() {
                return Err(twice());
            }
            let file = if unique { format!("{name} {k}.png") } else { format!("{name}.png") };
            let art = import::read_art(source, &art_path(source, path, &file));
            tileset[id].set_art(transform::art(&art, if unique { 0 } else { k }));
            tileset[id].groups.push(if count == 1 { format!("{name} 0") } else { name.to_owned() });
            tileset[id].variant_of = Some(name.to_owned());
            tileset[id].transform = k;
            tileset[id].mirrors = Transforms::SQUARE
                .mirrors()
                .map(|by| first + TileId::from(variant_of[usize::from(Transforms::SQUARE.compose(k, by))]));
            weights.push(weight);
        }
    }
    for &node in subset.iter().flatten() {
        let name = xml.required(node, "name")?;
        families.get(name).ok_or_else(|| xml.blame(node, "name", Error::unknown("tile", name, families.keys())))?;
    }
    if weights.is_empty() {
        return Err(Error::input("there are no tiles")
            .in_file(path)
            .help("list them as <set><tiles><tile name=\"...\"/></tiles></set>"));
    }

    let mut pairs = FxHashSet::default();
    for node in section(&xml, "neighbors", "neighbor") {
        let (Some((left, k)), Some((right, m))) =
            (side(&xml, node, "left", &families)?, side(&xml, node, "right", &families)?)
        else {
            continue;
        };
        for by in 0..8 {
            let (a, b) = (
                left[usize::from(Transforms::SQUARE.compose(k, by))],
                right[usize::from(Transforms::SQUARE.compose(m, by))],
            );
            let way = Transforms::SQUARE.direction(Direction::East, by);
            pairs.insert(if way.is_forward() { (a, way, b) } else { (b, way.opposite(), a) });
        }
    }
    weights.iter_mut().zip(decorate::apply(source, &mut tileset)?).for_each(|(weight, factor)| *weight *= factor);
    let rules = Arc::new(Rules::from_pairs(2, &weights, pairs.iter().map(|&(a, way, b)| (a.into(), way, b.into())))?);
    Ok(Model {
        tileset,
        rules,
        stated: StatedRules::Listed { pairs, sockets: Vec::new() },
        learned: None,
        default_size: [24, 24, 1],
    })
}

/// Refuses elements and attributes that the format does not have, since a misspelt rule would be lost.
fn check_names(xml: &Xml<'_>) -> Result<()> {
    // Older tilesets state the `size` of their art.
    xml.check_attributes(xml.root(), &["unique", "size"])?;
    xml.check_children(xml.root(), &["tiles", "neighbors", "subsets"])?;
    for node in xml.root().descendants().skip(1) {
        if let Some(&(_, attributes, children)) = ELEMENTS.iter().find(|(name, ..)| node.has_tag_name(*name)) {
            let is_in_subset = node.parent().is_some_and(|parent| parent.has_tag_name("subset"));
            xml.check_attributes(node, if is_in_subset { &["name"] } else { attributes })?;
            xml.check_children(node, children)?;
        }
    }
    Ok(())
}

/// A picture lies in a folder named as the tileset is, or beside it, as in the older `NAME/data.xml`.
fn art_path(source: &Source, tileset: &Path, file: &str) -> PathBuf {
    let mut places = [tileset.with_extension("").join(file), files::beside(tileset, Path::new(file))];
    if tileset.file_stem().is_some_and(|stem| stem == "data") {
        places.reverse();
    }
    places.iter().find(|place| source.files.bytes(place).is_ok()).unwrap_or(&places[0]).clone()
}

fn section<'a>(xml: &'a Xml<'a>, list: &'a str, item: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    let lists = xml.root().children().filter(move |node| node.has_tag_name(list));
    lists.flat_map(|list| list.children()).filter(move |node| node.has_tag_name(item))
}

/// The `<tile>` elements of the named subset.
fn subset<'a>(xml: &'a Xml<'a>, name: &str) -> Result<Vec<Node<'a, 'a>>> {
    let subsets = || section(xml, "subsets", "subset");
    let unknown =
        || Error::unknown("subset", name, subsets().filter_map(|node| node.attribute("name"))).at_key(&["subset"]);
    let found = subsets().find(|node| node.attribute("name") == Some(name)).ok_or_else(unknown)?;
    Ok(found.children().filter(|node| node.has_tag_name("tile")).collect())
}

/// One side of a `<neighbor>`: the tile's variants and a transform, unless the subset drops the tile.
fn side(
    xml: &Xml<'_>,
    node: Node<'_, '_>,
    attribute: &str,
    families: &Families<'_>,
) -> Result<Option<([TileId; 8], u8)>> {
    let text = xml.required(node, attribute)?.trim();
    let numbered =
        text.rsplit_once(' ').and_then(|(name, k)| Some((name.trim_end(), k.parse().ok().filter(|&k| k < 8)?)));
    let (name, k) = numbered.filter(|_| !families.contains_key(text)).unwrap_or((text, 0));
    let family =
        families.get(name).ok_or_else(|| xml.blame(node, attribute, Error::unknown("tile", name, families.keys())))?;
    Ok(family.map(|family| (family, k)))
}
