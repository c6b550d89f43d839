use std::collections::HashSet;

use super::Axis;
use super::plot::{self, Series};
use wavemill_core::analysis::stats::Estimate;

/// The labels of a plot, which must be well-formed XML.
fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let labels = document.descendants().filter(roxmltree::Node::is_text).filter_map(|node| node.text());
    labels.map(|label| label.trim().to_owned()).collect()
}

#[test]
fn any_name_stays_text_and_apart_from_the_others_in_a_plot() {
    let long = |middle: &str| format!("{0} {middle} {0}", "a long way round the hill".repeat(3));
    let names = [long("one"), long("two"), "</svg><b>&\u{1}".to_owned()];
    let series = names.clone().map(|name| Series { name, points: vec![(0.0, Estimate::point(1.0))] });
    let shown = texts(&plot::intervals(Axis::new(&names[2]), &names, &series).svg(&names[2]));
    for (wanted, times) in [(" one ", 2), (" two ", 2), ("</svg><b>&", 4)] {
        assert_eq!(shown.iter().filter(|text| text.contains(wanted)).count(), times, "{shown:?}");
    }
}

#[test]
fn a_time_axis_has_a_scale_whatever_its_range() {
    for step in 0..40 {
        for ratio in [1.0, 1.1, 1.7, 3.0, 20.0, 1e7] {
            let low = 1e-6 * 1.4_f64.powi(step);
            let points = vec![(0.0, Estimate { value: low, low, high: low * ratio })];
            let plot =
                plot::intervals(Axis::seconds("time"), &["row".to_owned()], &[Series { name: String::new(), points }]);
            let ticks: HashSet<String> = texts(&plot.svg("")).into_iter().filter(|text| text.ends_with('s')).collect();
            assert!((3..=10).contains(&ticks.len()), "{low} × {ratio}: {ticks:?}");
        }
    }
}
