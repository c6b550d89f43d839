//! The one table of which option applies where. An option that cannot be honoured is refused here.

use wavemill_engine::Lattice;

use super::Recipe;
use crate::base::{Error, Result};

/// What a source's rules come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceKind {
    /// A recipe's own `[tiles]`.
    Tiles,
    /// A recipe's `[melody]` table.
    Harmony,
    /// A tileset in Gumin's XML.
    Gumin,
    /// A Wang set of a Tiled map or tileset.
    WangSet,
    /// A PNG with a pixel per tile.
    Texture,
    /// A PNG of a level, cut into tiles.
    Screenshot,
    /// A PNG of tiles, which are matched by their edges.
    Sheet,
    /// A text or CSV file, or an array of tiles.
    Grid,
    /// A Tiled map.
    TiledMap,
    /// A .vox model.
    Voxels,
    /// A .mid file.
    Midi,
    /// A layout and its rooms.
    Stages,
}

impl SourceKind {
    /// Whether it is a game's level, of which more are wanted that look like it. A texture is not.
    pub fn is_level_sample(self) -> bool {
        matches!(self, Self::Grid | Self::TiledMap | Self::Screenshot)
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Tiles => "a recipe that lists its tiles",
            Self::Harmony => "a [melody] table",
            Self::Gumin => "an .xml tileset",
            Self::WangSet => "a Wang set",
            Self::Texture => "a .png sample",
            Self::Screenshot => "a screenshot cut by --tile-size",
            Self::Sheet => "a sprite sheet cut by --tile-size",
            Self::Grid => "a text or CSV sample",
            Self::TiledMap => "a Tiled map",
            Self::Voxels => "a .vox sample",
            Self::Midi => "a .mid sample",
            Self::Stages => "a map in stages",
        }
    }
}

/// What a recipe's maps are used as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Finished maps.
    Map,
    /// Windows on an endless world.
    World,
    /// The layout or the rooms of a map in stages.
    Part,
}

/// The sources that take an option.
#[derive(Clone, Copy)]
enum Sources {
    All,
    /// Those whose maps come from one set of rules: all but stages.
    OneSearch,
    /// Those that rules are learned from.
    Samples,
    /// Those, and one other kind.
    SamplesAnd(SourceKind),
    Only(&'static [SourceKind]),
    Except(&'static [SourceKind]),
}

use SourceKind::{Grid, Gumin, Harmony, Midi, Screenshot, Sheet, Stages, Texture, TiledMap, Voxels, WangSet};
use Sources::{All, Except, OneSearch, Only, Samples, SamplesAnd};

const HEXAGONS: Sources = Only(&[SourceKind::Tiles, Grid, TiledMap]);

const ANY_USE: &[Use] = &[Use::Map, Use::World, Use::Part];
/// For what speaks of a whole map: its edges, its cells' positions or its totals.
const BOUNDED: &[Use] = &[Use::Map, Use::Part];
const FINISHED: &[Use] = &[Use::Map];

/// Every key of a recipe. A value that an option cannot take is refused where the option is read.
const OPTIONS: &[(&str, Sources, &[Use])] = &[
    ("description", All, ANY_USE),
    ("source", OneSearch, ANY_USE),
    ("clear", All, ANY_USE),
    ("tiles", All, ANY_USE),
    ("melody", Only(&[Harmony, Midi]), ANY_USE),
    ("size", All, ANY_USE),
    ("periodic", OneSearch, FINISHED),
    ("grid", HEXAGONS, ANY_USE),
    ("stagger", HEXAGONS, ANY_USE),
    ("axes", All, ANY_USE),
    ("model", Samples, ANY_USE),
    ("pattern-size", Samples, ANY_USE),
    ("symmetry", SamplesAnd(Sheet), ANY_USE),
    ("periodic-input", Samples, ANY_USE),
    ("ground", Samples, ANY_USE),
    ("sample-weights", Samples, ANY_USE),
    ("header", OneSearch, ANY_USE),
    ("air", OneSearch, ANY_USE),
    ("subset", Only(&[Gumin]), ANY_USE),
    ("track", Only(&[Midi]), ANY_USE),
    ("tile-size", Only(&[Texture, Screenshot, Sheet]), ANY_USE),
    ("tile-margin", Only(&[Screenshot, Sheet]), ANY_USE),
    ("tile-spacing", Only(&[Screenshot, Sheet]), ANY_USE),
    ("picture", Only(&[Screenshot, Sheet]), ANY_USE),
    ("seam-tolerance", Only(&[SourceKind::Tiles, Sheet]), ANY_USE),
    ("wang-set", Only(&[WangSet]), ANY_USE),
    ("blocking", All, ANY_USE),
    ("heuristic", All, ANY_USE),
    ("pick", All, ANY_USE),
    ("recover", All, ANY_USE),
    ("propagation", All, ANY_USE),
    ("budget", All, ANY_USE),
    ("pin", OneSearch, BOUNDED),
    ("ban", OneSearch, ANY_USE),
    ("border", OneSearch, ANY_USE),
    ("mask", OneSearch, FINISHED),
    ("paint", OneSearch, BOUNDED),
    ("legend", OneSearch, BOUNDED),
    ("filler", OneSearch, FINISHED),
    ("forbid", OneSearch, ANY_USE),
    ("allow", Except(&[Stages, Harmony]), ANY_USE),
    ("negative", OneSearch, ANY_USE),
    ("connect", OneSearch, BOUNDED),
    ("no-loops", OneSearch, BOUNDED),
    ("no-dead-ends", OneSearch, BOUNDED),
    ("path", OneSearch, BOUNDED),
    ("count", OneSearch, BOUNDED),
    ("max-run", OneSearch, BOUNDED),
    ("spacing", OneSearch, BOUNDED),
    ("mirror", OneSearch, BOUNDED),
    ("weight", OneSearch, ANY_USE),
    ("resemble", Samples, FINISHED),
    ("edges", Samples, FINISHED),
    ("share", OneSearch, FINISHED),
    ("guide", OneSearch, FINISHED),
    ("heights", OneSearch, FINISHED),
    ("from", OneSearch, FINISHED),
    ("redo", OneSearch, FINISHED),
    ("change", OneSearch, FINISHED),
    ("improve", OneSearch, FINISHED),
    ("improve-steps", OneSearch, FINISHED),
    ("plain", Samples, ANY_USE),
    ("fix", OneSearch, FINISHED),
    ("break-rules", OneSearch, FINISHED),
    ("start-goal", All, FINISHED),
    ("marker", All, FINISHED),
    ("locks", All, FINISHED),
    ("place", All, FINISHED),
    ("marker-spacing", All, FINISHED),
    ("move", All, FINISHED),
    ("jump", All, FINISHED),
    ("ladder", All, FINISHED),
    ("one-way", All, FINISHED),
    ("rope", All, FINISHED),
    ("hazard", All, FINISHED),
    ("finishable", OneSearch, FINISHED),
    ("show-way", All, FINISHED),
    ("walkable", All, ANY_USE),
    ("metrics", All, ANY_USE),
    ("origin", Except(&[Stages, Harmony]), &[Use::World]),
    ("layout", Only(&[Stages]), ANY_USE),
    ("rooms", Only(&[Stages]), ANY_USE),
];

/// The keys that hexagons cannot honour, each with the reason.
const SQUARES_ONLY: &[(&str, &str)] = &[
    ("ground", "they are seen from above; fix the south with --border instead"),
    ("tile-size", "a picture is cut into squares"),
    ("seam-tolerance", "only the seams of squares are compared"),
    ("air", "they have no third axis"),
    ("origin", "a world's blocks are squares"),
];

impl Sources {
    fn include(self, kind: SourceKind) -> bool {
        match self {
            All => true,
            OneSearch => kind != Stages,
            Samples => matches!(kind, Texture | Screenshot | Grid | TiledMap | Voxels | Midi),
            SamplesAnd(other) => kind == other || Samples.include(kind),
            Only(kinds) => kinds.contains(&kind),
            Except(kinds) => !kinds.contains(&kind),
        }
    }

    /// What to tell someone whose source is of another kind.
    fn help(self, kind: SourceKind) -> String {
        match self {
            _ if kind == Stages => "leave it out, or put it in the recipe of the layout or of a room".to_owned(),
            Samples | SamplesAnd(_) => {
                "leave it out: it is for learning from a sample, and this source states its rules".to_owned()
            }
            Only(kinds) => {
                let nouns: Vec<&str> = kinds.iter().map(|kind| kind.noun()).collect();
                format!("leave it out: it is for {}", nouns.join(" or "))
            }
            All | OneSearch | Except(_) => "leave it out".to_owned(),
        }
    }
}

impl Recipe {
    /// Every key that a recipe may have.
    pub fn keys() -> Vec<String> {
        OPTIONS.iter().map(|(key, ..)| (*key).to_owned()).collect()
    }

    /// Refuses the first option that a source of this kind cannot honour.
    pub(crate) fn check_source_kind(&self, kind: SourceKind) -> Result<()> {
        let asked = self.keys_turned_on();
        for (key, sources, _) in OPTIONS {
            if !sources.include(kind) && asked.iter().any(|asked| asked == key) {
                let error = Error::input(format!("`{key}` cannot apply to {}", kind.noun()));
                return Err(error.at_key(&[key]).help(sources.help(kind)));
            }
        }
        Ok(())
    }

    /// Refuses the first option that cells of this shape cannot honour.
    pub(crate) fn check_cells(&self, lattice: Lattice) -> Result<()> {
        self.shape.check_lattice(lattice)?;
        if !lattice.is_hex() {
            return Ok(());
        }
        if self.moving.is_platformer() {
            return Err(Error::input("a platformer cannot be of hexagons")
                .at_key(&["move"])
                .help("leave it out: gravity needs rows and columns"));
        }
        let asked = self.keys_turned_on();
        match SQUARES_ONLY.iter().find(|(key, _)| asked.iter().any(|asked| asked == key)) {
            Some((key, reason)) => Err(Error::input(format!("`{key}` cannot apply to hexagons"))
                .at_key(&[key])
                .help(format!("leave it out: {reason}"))),
            None => Ok(()),
        }
    }

    /// Refuses the first option that maps with this use cannot honour.
    pub(crate) fn check_use(&self, usage: Use) -> Result<()> {
        let asked = self.keys_turned_on();
        for (key, _, uses) in OPTIONS {
            if !uses.contains(&usage) && asked.iter().any(|asked| asked == key) {
                return Err(usage.refuse(key));
            }
        }
        Ok(())
    }

    /// The keys that are set to anything but `false`, `none` or `free`, which ask for nothing.
    fn keys_turned_on(&self) -> Vec<String> {
        let is_off = |key: &str, value: &serde_json::Value| match value.as_str() {
            Some("false") => ["periodic", "ground", "mirror"].contains(&key),
            Some("none") => key == "fix",
            Some("top-down") => key == "move",
            Some("free") => key == "edges",
            Some("square") => key == "grid",
            _ => *value == false || key == "locks" && *value == 0,
        };
        let options = self.to_json();
        let options = options.as_object().into_iter().flatten();
        options.filter(|(key, value)| !is_off(key, value)).map(|(key, _)| key.clone()).collect()
    }
}

impl Use {
    /// The error for an option, or a value of it, that maps with this use cannot honour.
    pub(crate) fn refuse(self, key: &str) -> Error {
        let (what, help) = match self {
            Self::World => (
                "an endless world: it speaks of the whole map, and a window is only a part",
                format!("leave out `{key}`, or leave out --origin"),
            ),
            Self::Part => ("a layout or a room", "leave it out".to_owned()),
            Self::Map => ("a single map", "leave it out".to_owned()),
        };
        Error::input(format!("`{key}` cannot apply to {what}")).at_key(&[key]).help(help)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_table_has_a_row_for_each_field_of_a_recipe_and_no_other() {
        let fields = serde_json::to_value(Recipe::default()).unwrap();
        let fields: BTreeSet<String> = fields.as_object().unwrap().keys().cloned().collect();
        assert_eq!(Recipe::keys().into_iter().collect::<BTreeSet<_>>(), fields);
        assert_eq!(OPTIONS.len(), fields.len());
    }

    #[test]
    fn an_option_that_is_turned_off_applies_anywhere() {
        let off = Recipe::from_toml("periodic = false\nconnect = false\nfix = 'none'\nmirror = false").unwrap();
        assert!(off.check_source_kind(Stages).is_ok() && off.check_use(Use::World).is_ok());
        let on = Recipe::from_toml("filler = 'none'").unwrap();
        assert!(on.check_source_kind(Stages).is_err() && on.check_use(Use::World).is_err());
    }
}
