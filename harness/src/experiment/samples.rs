//! Gumin's `samples.xml`: a list of samples and tilesets, each with its options.

use std::path::Path;

use roxmltree::Node;

use super::Entry;
use wavemill_core::base::words::word;
use wavemill_core::base::{Error, Files, Result, files};
use wavemill_core::import::xml::Xml;
use wavemill_core::recipe::{Ground, Periodic, Recipe, Size, Source};

/// The attributes of any entry. Those from `screenshots` on say which pictures Gumin's program saves.
const ATTRIBUTES: [&str; 12] = [
    "name",
    "size",
    "width",
    "height",
    "periodic",
    "heuristic",
    "screenshots",
    "limit",
    "seed",
    "black",
    "blackBackground",
    "textOutput",
];

/// Whether an XML file is such a list, and not a tileset.
pub(super) fn is_list(path: &Path) -> Result<bool> {
    Ok(Xml::parse(path, &Files::default().text(path)?)?.root().has_tag_name("samples"))
}

/// The entries of a `samples.xml`, with Gumin's defaults. An entry is named by its `name` and `subset`,
/// so names may repeat. Attributes that only shape his pictures, such as `limit`, are ignored.
pub fn samples(path: &Path) -> Result<Vec<Entry>> {
    let text = Files::default().text(path)?;
    let xml = Xml::parse(path, &text)?;
    xml.check_attributes(xml.root(), &[])?;
    let entries = xml.root().children().filter(Node::is_element).map(|node| entry(&xml, node, path));
    let entries = entries.collect::<Result<Vec<_>>>()?;
    if entries.is_empty() {
        return Err(Error::input("it lists no entry").in_file(path).help("add an <overlapping> or a <simpletiled>"));
    }
    Ok(entries)
}

fn entry(xml: &Xml<'_>, node: Node<'_, '_>, path: &Path) -> Result<Entry> {
    let mut options = Recipe::default();
    let learning = &mut options.learning;
    let (folder, extension, usual_side) = match node.tag_name().name() {
        "overlapping" => {
            xml.check_attributes(node, &[&["N", "symmetry", "periodicInput", "ground"][..], &ATTRIBUTES].concat())?;
            learning.pattern_size = Some(xml.value(node, "N")?.unwrap_or(3));
            learning.symmetry = Some(xml.value(node, "symmetry")?.unwrap_or(8));
            learning.periodic_input = Some(xml.flag(node, "periodicInput")?.unwrap_or(true));
            // Where older files give an index, 0 means no ground.
            learning.ground = xml.value(node, "ground")?.filter(|ground| !matches!(ground, Ground(None | Some(0))));
            ("samples", "png", 48)
        }
        "simpletiled" => {
            xml.check_attributes(node, &[&["subset"][..], &ATTRIBUTES].concat())?;
            learning.subset = node.attribute("subset").map(str::to_owned);
            ("tilesets", "xml", 24)
        }
        other => return Err(xml.blame(node, "", Error::unknown("entry", other, ["overlapping", "simpletiled"]))),
    };
    xml.check_children(node, &[])?;
    let side = |attribute, usual| Ok::<_, Error>(xml.value(node, attribute)?.map_or(usual, std::num::NonZero::get));
    let size = side("size", usual_side)?;
    options.shape.size = Some(Size(vec![side("width", size)?, side("height", size)?]));
    options.shape.periodic = xml.flag(node, "periodic")?.filter(|&wraps| wraps).map(|_| Periodic([true; 3]));
    let heuristic = node.attribute("heuristic").map(|name| word(name.trim())).transpose();
    options.solving.heuristic = heuristic.map_err(|error| xml.blame(node, "heuristic", Error::input(error)))?;

    let name = xml.required(node, "name")?;
    let mut file = files::beside(path, &Path::new(folder).join(format!("{name}.{extension}")));
    let older_tileset = files::beside(path, &Path::new("samples").join(name).join("data.xml"));
    if extension == "xml" && !file.exists() && older_tileset.exists() {
        file = older_tileset;
    }
    let name = options.learning.subset.as_ref().map_or_else(|| name.to_owned(), |subset| format!("{name} {subset}"));
    Ok(Entry { name, source: Source::open(file, options)? })
}
