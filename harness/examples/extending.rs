//! A cell order, a picker, a constraint and a metric of your own, in a batch that ranks by that metric.
//!
//! Run it with `cargo run --release --example extending`.

use std::sync::Arc;

use wavemill::batch::{self, Options};
use wavemill::choose::Ranking;
use wavemill::engine::constraints::{Conflict, Constraint};
use wavemill::engine::{CellOrder, Choice, Direction, Picker, Random, TileId, TileMask, Wave};
use wavemill::formats::terminal;
use wavemill::metrics::{Column, Kind, Metric, Survey};
use wavemill::{Cancel, Generator, Recipe, Source};

/// Decides the map column by column, from the west.
#[derive(Clone, Default)]
struct Columns {
    done: usize,
}

impl CellOrder for Columns {
    fn fork(&self) -> Box<dyn CellOrder> {
        Box::new(self.clone())
    }

    fn start(&mut self, _: &Wave) {
        self.done = 0;
    }

    // Cells that a repair reopens behind `done` are left to the recipe's own heuristic.
    fn next(&mut self, wave: &Wave, _changed: &[u32], _: &mut Random) -> Option<usize> {
        let (grid, height) = (wave.grid(), wave.grid().size()[1]);
        let site = |turn: usize| grid.site([turn / height, turn % height, 0]);
        self.done = (self.done..grid.sites()).find(|&turn| !wave.is_decided(site(turn)))?;
        Some(site(self.done))
    }
}

/// Favours a tile five times over for each neighbour that already holds it, which makes patches.
#[derive(Clone)]
struct Clumps;

impl Picker for Clumps {
    fn fork(&self) -> Box<dyn Picker> {
        Box::new(self.clone())
    }

    fn pick(&mut self, choice: &Choice<'_>, random: &mut Random) -> usize {
        let (wave, grid) = (choice.wave, choice.wave.grid());
        let neighbours = Direction::ALL.map(|way| wave.tile(grid.neighbour(choice.site, way)?));
        let weight = |value: usize| {
            let alike = neighbours.iter().filter(|&&tile| tile == Some(wave.rules().tiles_of(value)[0])).count();
            choice.weights[value] as usize * 5usize.pow(alike as u32)
        };
        let mut left = random.below(choice.values().map(weight).sum());
        choice.values().find(|&value| left.checked_sub(weight(value)).map(|rest| left = rest).is_none()).unwrap_or(0)
    }
}

/// Every row has one of these tiles.
#[derive(Clone)]
struct InEveryRow(Arc<TileMask>);

impl InEveryRow {
    fn check_row(&self, wave: &mut Wave, site: usize) -> Result<(), Conflict> {
        let width = wave.grid().size()[0];
        let first = site - site % width;
        let mut places = (first..first + width).filter(|&site| wave.may(site, &self.0));
        match (places.next(), places.next()) {
            (None, _) => Err(Conflict::at(site)),
            (Some(only), None) => wave.keep(only, &self.0),
            _ => Ok(()),
        }
    }
}

impl Constraint for InEveryRow {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        (0..wave.grid().sites()).step_by(wave.grid().size()[0]).try_for_each(|site| self.check_row(wave, site))
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        changed.iter().try_for_each(|&site| self.check_row(wave, site as usize))
    }
}

/// How many cells of the largest region lie beside the water.
#[derive(Clone)]
struct Shore {
    water: TileId,
}

impl Metric for Shore {
    fn column(&self) -> Column {
        Column::new("shore", Kind::Count, "cells of the largest region that touch water")
    }

    fn fork(&self) -> Box<dyn Metric> {
        Box::new(self.clone())
    }

    fn measure(&mut self, survey: &mut Survey<'_>) -> f64 {
        let (grid, tiles) = (survey.generator.grid(), &survey.level.map.tiles);
        let is_wet = |site, way| grid.neighbour(site, way).is_some_and(|next| tiles[next] == self.water);
        let regions = survey.regions();
        let Some(largest) = regions.largest() else { return 0.0 };
        let mainland = (0..tiles.len()).filter(|&site| regions.of(site) == Some(largest));
        mainland.filter(|&site| grid.directions().iter().any(|&way| is_wet(site, way))).count() as f64
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = Source::open("terrain", Recipe::from_toml("size = '40x16'")?)?;
    let generator = Generator::with(source, |tileset, problem| {
        let water = Arc::new(problem.rules.mask(tileset.id("water")));
        problem.order = Some(Arc::new(Columns::default()));
        problem.picker = Some(Arc::new(Clumps));
        problem.constraints.push(Arc::new(InEveryRow(water)));
    })?;
    let water = generator.tileset().select("water")?[0];

    let ranking = Ranking { rank: Some("shore".parse()?), top: Some(1), ..Ranking::default() };
    let options = Options { jobs: Some(500), require: vec!["connected".parse()?], ranking, ..Options::default() };
    let summary = batch::run_with(&generator, &options, &[Box::new(Shore { water })], &Cancel::default(), |_| {})?;

    let best = summary.winners.first().ok_or("no map was connected")?;
    let level = generator.generate(best.seed)?;
    assert!(level.map.tiles.chunks(level.map.size[0]).all(|row| row.contains(&water)));
    println!("{} of {} maps are connected.", summary.accepted, summary.jobs);
    println!("Seed {} has the longest shore, of {} cells:", best.seed, best.metrics["shore"]);
    print!("{}", String::from_utf8(terminal::view(&level, generator.tileset(), false))?);
    Ok(())
}
