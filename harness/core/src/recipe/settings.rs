//! A recipe resolved once: the options that a generator reads, with their defaults applied.

use wavemill_engine::{Recover, Search};

use super::{Edges, Fix, MarkerSpec, MetricGoal, Origin, PlaceSpec, Recipe, SourceKind};
use crate::base::{Error, Result};
use crate::tiles::level::{GOAL, KEY, LOCK, START};

/// How a generator makes and measures its maps. Its rules are in its model, and its constraints in their own set.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// How to search.
    pub search: Search,
    /// Where the map lies in an endless world, if it is a window on one.
    pub origin: Option<Origin>,
    /// How a solved map is refined.
    pub refine: RefineSettings,
    /// What is done to it after that.
    pub post_pass: PostPassSettings,
    /// The metrics that were asked for. None means the default set.
    pub metrics: Vec<String>,
}

/// How a solved map is refined.
#[derive(Debug, Clone, Default)]
pub struct RefineSettings {
    /// Whether it is brought nearer to the sample.
    pub resemble: bool,
    /// What may stand along its sides.
    pub edges: Edges,
    /// Whether it is changed until a walker under gravity can finish it.
    pub finishable: bool,
    /// What its metrics are then brought toward.
    pub goals: Vec<MetricGoal>,
    /// How many changes are tried for that. `None` lets the map's size decide.
    pub goal_steps: Option<u64>,
}

/// What is done to a solved map.
#[derive(Debug, Clone, Default)]
pub struct PostPassSettings {
    /// How it is made connected, if it is.
    pub fix: Option<Fix>,
    /// Whether that may force cells where the rules allow no path.
    pub break_rules: bool,
    /// Whether it gets a start and a goal.
    pub start_goal: bool,
    /// How many locks bar the way from the one to the other.
    pub locks: u32,
    /// Where markers may stand.
    pub places: Vec<PlaceSpec>,
    /// Its other markers.
    pub markers: Vec<MarkerSpec>,
    /// The fewest steps between two markers. `None` spaces them as widely as fits.
    pub marker_spacing: Option<u32>,
}

impl Settings {
    /// Applies the defaults, and refuses an option that depends on another which is not set.
    pub fn resolve(recipe: &Recipe, kind: SourceKind) -> Result<Self> {
        recipe.refining.check_partners()?;
        let asked = &recipe.finishing;
        let locks = asked.locks.unwrap_or(0);
        let post_pass = PostPassSettings {
            fix: asked.fix.filter(|&fix| fix != Fix::None),
            break_rules: asked.break_rules.unwrap_or(false),
            start_goal: asked.start_goal.unwrap_or(locks > 0) || recipe.moving.show_way == Some(true),
            locks,
            places: asked.place.clone(),
            markers: asked.marker.clone(),
            marker_spacing: asked.marker_spacing,
        };
        if post_pass.break_rules && asked.fix.is_none() {
            let error = Error::input("only `fix` can break the rules").at_key(&["break-rules"]);
            return Err(error.help("add --fix fill or --fix carve"));
        }
        if post_pass.marker_spacing.is_some() && !post_pass.has_markers() {
            let error = Error::input("there are no markers to space out").at_key(&["marker-spacing"]);
            return Err(error.help("add --marker NAME=COUNT or --start-goal"));
        }
        if !post_pass.places.is_empty() && !post_pass.has_markers() {
            let error = Error::input("there are no markers to place").at_key(&["place"]);
            return Err(error.help("add --marker NAME=COUNT, --start-goal or --locks N"));
        }
        if locks > 0 && !post_pass.start_goal {
            let error = Error::input("locks bar the way from a start to a goal, and those are turned off");
            return Err(error.at_key(&["locks"]).help("add --start-goal"));
        }
        recipe.check_gravity()?;
        recipe.refining.check_steps()?;
        Ok(Self {
            search: recipe.solving.search(),
            origin: recipe.structure.origin,
            refine: RefineSettings::resolve(recipe, kind),
            post_pass,
            metrics: recipe.measuring.metrics.clone(),
        })
    }
}

impl RefineSettings {
    /// A level sample is followed closely by default, except by textbook WFC and in an endless world.
    /// Under any rules, a map that is refined toward goals keeps its look.
    pub fn resolve(recipe: &Recipe, kind: SourceKind) -> Self {
        let is_textbook = recipe.solving.recover == Some(Recover::None);
        let is_plain = is_textbook || recipe.refining.plain == Some(true);
        let follows_sample = kind.is_level_sample() && !is_plain && recipe.structure.origin.is_none();
        let is_steered = kind.is_level_sample() && recipe.refining.is_steered();
        let has_edges = recipe.learning.periodic_input != Some(true) && recipe.refining.guide.is_none();
        let default_edges = if follows_sample && has_edges { Edges::Sample } else { Edges::Free };
        Self {
            resemble: recipe
                .refining
                .resemble
                .unwrap_or(follows_sample || is_steered || !recipe.refining.improve.is_empty()),
            edges: recipe.refining.edges.unwrap_or(default_edges),
            finishable: recipe.moving.finishable.unwrap_or(false),
            goals: recipe.refining.improve.clone(),
            goal_steps: recipe.refining.improve_steps,
        }
    }

    /// Whether maps follow their sample in any way beyond its rules.
    pub fn follows_sample(&self) -> bool {
        self.resemble || self.edges == Edges::Sample
    }
}

impl Recipe {
    /// Turns off what a level sample has on by default, unless the recipe asks for it.
    pub fn turn_off_default_refinement(&mut self) {
        if self.refining.improve.is_empty() {
            self.refining.resemble.get_or_insert(false);
        }
        self.refining.edges.get_or_insert(Edges::Free);
    }
}

impl PostPassSettings {
    /// Whether anything is placed on the map.
    pub fn has_markers(&self) -> bool {
        self.start_goal || !self.markers.is_empty()
    }

    /// The name of each kind of marker on the map.
    pub fn marker_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        if self.start_goal {
            names.extend([START, GOAL].map(str::to_owned));
        }
        for number in 1..=self.locks {
            names.extend([KEY, LOCK].map(|kind| format!("{kind}{number}")));
        }
        names.extend(self.markers.iter().map(|spec| spec.name.clone()));
        names
    }

    /// Whether markers need a map of a certain shape, so that another map may have room where one has none.
    pub fn needs_suitable_map(&self) -> bool {
        self.locks > 0 || !self.places.is_empty()
    }
}
