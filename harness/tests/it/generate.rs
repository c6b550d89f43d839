//! Making one map from each kind of source.

use wavemill::verify::verify;

use crate::support::generator;

#[test]
fn every_dataset_gives_verified_maps() {
    for name in wavemill_datasets::names() {
        let generator = generator(name, "");
        for seed in 0..5 {
            assert_eq!(verify(&generator, &generator.generate(seed).unwrap()), Ok(()), "{name}, seed {seed}");
        }
    }
}
