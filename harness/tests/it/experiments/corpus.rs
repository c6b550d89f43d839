//! Our rates against those that other programs measured. Each count is a sample too, so the two are
//! tested against one another, at a level that a right solver would miss once in a thousand seedings.

use wavemill::experiment::{Ending, Row};
use wavemill::stats;

use super::{experiment, run};
use crate::support::corpus;

#[track_caller]
fn assert_agrees(row: &Row, measure: &str, theirs: (u64, u64)) {
    let values = row.measure(measure).unwrap().values;
    let ours = (values.ones(), values.count());
    let p = stats::fisher(ours, theirs);
    println!("{} {measure}: ours {ours:?}, theirs {theirs:?}, p = {p:.3}", row.source.arguments());
    assert!(p > 0.001, "ours {ours:?}, theirs {theirs:?}");
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn west_east_on_the_island_agrees_with_the_reference() {
    for (options, theirs) in
        [("pattern-size = 2\nsize = '40x20'", (7020, 36_140)), ("pattern-size = 3\nsize = '24x24'", (144, 10_240))]
    {
        let shared = "symmetry = 8\nperiodic-input = true\nwalkable = ['s', 'g', 'f']\nmetrics = 'west_east'";
        let asked = experiment(corpus("text/island.txt"), &format!("{shared}\n{options}"), 10_000);
        assert_agrees(&run(&asked).rows[0], "west_east", theirs);
    }
}

#[test]
#[ignore = "slow; run with the corpus tests"]
fn beach_blocks_as_often_as_the_reference_under_three_orders() {
    for (heuristic, size, theirs) in [
        ("entropy", "10x10", (1332, 507_224)),
        ("entropy", "20x20", (3115, 133_708)),
        ("entropy", "40x20", (11_450, 204_108)),
        ("mrv", "40x20", (110_094, 242_796)),
        ("scanline", "40x20", (0, 433_288)),
    ] {
        let asked =
            experiment("beach", &format!("heuristic = '{heuristic}'\nsize = '{size}'\nmetrics = 'none'"), 40_000);
        assert_agrees(&run(&asked).rows[0], "contradicted", theirs);
    }
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn large_maps_succeed_as_rarely_as_in_the_reference() {
    // The last is given as 3.0% with no count. A large count is the stricter reading.
    for (tileset, subset, theirs) in
        [("Summer", "", (0, 4892)), ("Castle", "", (0, 10_900)), ("Knots", "subset = 'Dense'", (3000, 100_000))]
    {
        let options = format!("size = 100\nmetrics = 'none'\n{subset}");
        let asked = experiment(corpus(&format!("gumin/tilesets/{tileset}.xml")), &options, 4000);
        assert_agrees(&run(&asked).rows[0], "solved", theirs);
    }
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn every_entry_of_samples_xml_ends_under_all_six_heuristics() {
    let mut asked = experiment(corpus("gumin/samples.xml"), "", 1);
    let rows =
        run(asked.vary("heuristic", ["entropy", "mrv", "scanline", "random", "spiral", "hilbert"]).unwrap()).rows;
    assert_eq!(rows.len(), 38 * 6);
    for row in &rows {
        assert!(matches!(row.ending, Ending::Jobs), "{}: {:?}", row.label, row.ending);
    }
}
