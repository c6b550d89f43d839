//! A checkup as a folder: a page, its pictures, and the expanded rules.

use std::path::{Path, PathBuf};

use super::{Checkup, Pilot, heat_map, summary};
use crate::report::{Page, Picture, resemblance};
use wavemill_core::analysis::faults::attempts::Attempts;
use wavemill_core::analysis::faults::rules::{has_patterns, tile_of};
use wavemill_core::analysis::faults::words;
use wavemill_core::base::{Result, table};
use wavemill_core::diagnose::pictures::{self, Labelled};
use wavemill_core::export::disk::{NamedFile, OutFolder};
use wavemill_core::generate::Generator;
use wavemill_core::model::Model;
use wavemill_core::recipe::Source;
use wavemill_core::render::png;
use wavemill_core::render::sheet::sheet;
use wavemill_core::tiles::Level;

/// The most rows in the page's table of rules, and names in a cell of it.
const MAX_TILES: usize = 300;
const MAX_NAMES: usize = 24;
/// The most tiles or patterns that the page itself shows.
const MAX_IN_PAGE: usize = 24;
/// The most pairs that are written out.
const MAX_PAIRS: usize = 1 << 20;

/// The files that a checkup may write.
const FILES: [&str; 5] = [PAGE, "tiles.png", "patterns.png", "rules.csv", "heat.png"];
const PAGE: &str = "report.html";

impl Checkup {
    /// The folder for [`Self::save`], or a refusal if a file there is in the way.
    pub fn reserve(path: &Path, source: &Source, overwrite: bool) -> Result<OutFolder> {
        let folder = OutFolder::new(path).for_work("wavemill check").overwrite(overwrite).sparing(&source.files);
        folder.reserve(&FILES)?;
        Ok(folder)
    }

    /// Writes `report.html` into a folder, with `tiles.png`, and where they apply `patterns.png`,
    /// `rules.csv` and `heat.png`. Returns the page's path.
    pub fn save(&self, folder: &OutFolder) -> Result<PathBuf> {
        let mut files = Vec::new();
        let command = format!("wavemill check {} --out DIR", self.source.arguments());
        let mut page = Page::new(format!("Check of {}", self.source.name), command);
        for finding in &self.findings {
            page.finding(format!("{}: {}. Help: {}", finding.severity.name(), finding.message, finding.help));
        }
        if self.findings.is_empty() {
            page.finding("Nothing wrong was found.");
        }
        page.table(&["", "what was read"], self.facts().into_iter().map(|(name, fact)| vec![name.to_owned(), fact]));
        if let Some((generator, pilot)) =
            self.generator.as_ref().zip(self.pilot.as_ref()).filter(|(_, pilot)| pilot.contradicted > 0)
        {
            dead_ends(&mut page, &mut files, generator, pilot)?;
        }
        let examples: Vec<&Level> = self.trial.iter().flat_map(|trial| &trial.examples).collect();
        if let Some(generator) = &self.generator {
            resemblance::beside_the_sample(&mut page, generator, &examples);
        }
        if let Some(model) = &self.model {
            self.tiles_and_rules(&mut page, &mut files, model)?;
            let example = examples.first().copied().filter(|_| model.learned.is_none());
            // A map that is too large to draw is no fault of the rules.
            let picture = |level: &Level| {
                Picture::of(format!("seed {}", level.seed), level, &pictures::drawable(&model.tileset)).ok()
            };
            if let Some(picture) = example.and_then(picture) {
                page.section("A map").gallery([picture]);
            }
        }
        files.push((PAGE.to_owned(), page.to_bytes()?));
        folder.save_in_place_of(&FILES, &files)?;
        Ok(folder.path().join(PAGE))
    }

    fn tiles_and_rules(&self, page: &mut Page, files: &mut Vec<NamedFile>, model: &Model) -> Result<()> {
        page.section("Tiles");
        show(page, files, "tiles.png", &pictures::tiles(model)?, self.tiles.len(), "with its name and glyph")?;
        if let Some((header, rows)) = self.tile_table(MAX_TILES, MAX_NAMES, false) {
            page.table(&header, rows);
        }
        if has_patterns(model) {
            page.section("Patterns");
            show(
                page,
                files,
                "patterns.png",
                &pictures::patterns(model)?,
                self.patterns,
                "with its weight, heaviest first",
            )?;
        } else if model.has_rules() {
            let (pairs, bytes) = pairs(model);
            files.push(("rules.csv".to_owned(), bytes));
            let which = if pairs == MAX_PAIRS { "the first" } else { "all" };
            page.text(format!(
                "`rules.csv` lists {which} {}, with turns and mirror images expanded.",
                words::counted(pairs, "allowed pair")
            ));
        }
        Ok(())
    }
}

fn dead_ends(page: &mut Page, files: &mut Vec<NamedFile>, generator: &Generator, pilot: &Pilot) -> Result<()> {
    let (mut attempts, mut gallery) = (Attempts::new(generator.request())?, Vec::new());
    for dead_end in &pilot.dead_ends {
        attempts.solver.solve(dead_end.seed);
        let image = pictures::close_up(&attempts, pilot.grid.site(dead_end.cell))?;
        gallery.push(Picture::new(
            format!("{} (seed {})", pilot.sentence(dead_end).replace('`', ""), dead_end.seed),
            &image,
        )?);
    }
    page.section("Why jobs fail")
        .text("The commonest dead ends. The dead cell is framed, and an undecided one is the blend of its options.");
    let heat = heat_map::heat(pilot)?;
    let caption = "The first dead cell of each job, over the whole map";
    page.gallery(gallery).section("Where they fail").gallery([Picture::new(caption, &heat)?]);
    files.push(("heat.png".to_owned(), png::encode(&heat)?));
    Ok(())
}

/// Writes a sheet of the first pictures of `all`, and puts the first of those in the page.
fn show(
    page: &mut Page,
    files: &mut Vec<NamedFile>,
    name: &str,
    pictures: &Labelled,
    all: usize,
    each: &str,
) -> Result<()> {
    let gallery =
        pictures.iter().take(MAX_IN_PAGE).map(|(label, image)| Picture::new(label.replace('\n', " · "), image));
    let gallery = gallery.collect::<Result<Vec<_>>>()?;
    page.text(format!("{} of {all}, each {each}. The sheet `{name}` has {}.", gallery.len(), pictures.len()));
    page.gallery(gallery);
    files.push((name.to_owned(), png::encode(&sheet(pictures)?)?));
    Ok(())
}

/// How many pairs there are, and a CSV file with a row for each.
fn pairs(model: &Model) -> (usize, Vec<u8>) {
    let (rules, ways) = (&model.rules, summary::sides(model));
    let name = |value: usize| model.tileset[tile_of(model, value)].name.as_str();
    let sides = (0..rules.values()).flat_map(|value| ways.iter().map(move |&way| (value, way)));
    let pairs = sides.flat_map(|(value, way)| rules.neighbours(value, way).map(move |next| (value, way, next)));
    let mut file = Vec::new();
    let mut count = 0;
    table::push_row(&mut file, ["tile", "side", "neighbour"]);
    for (value, way, next) in pairs.take(MAX_PAIRS) {
        table::push_row(&mut file, [name(value), model.tileset.lattice.name(way), name(next)]);
        count += 1;
    }
    (count, file)
}
