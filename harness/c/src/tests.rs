//! What only Rust can test: the header, a real panic, and the reuse of memory. The rest is in tests/, in C and C#.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::path::Path;
use std::ptr::null;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wavemill_core::analysis::metrics::{Column, Formula, Kind};
use wavemill_core::{Generator, Recipe, Source};

use crate::generator::WavemillGenerator;
use crate::job::{wavemill_generate, wavemill_job_start, wavemill_job_step};
use crate::level::{WavemillLevel, wavemill_level_metrics};
use crate::status::{WavemillStatus, wavemill_last_error};

#[test]
fn the_header_is_that_of_the_code() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(root.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    let path = root.join("include/wavemill.h");
    if std::env::var_os("WAVEMILL_WRITE_HEADER").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    let committed = std::fs::read_to_string(&path).unwrap();
    let is_current = committed.lines().eq(str::from_utf8(&header).unwrap().lines());
    assert!(is_current, "the header is stale: run this test with WAVEMILL_WRITE_HEADER=1");
}

fn source(options: &str) -> Source {
    Source::open("terrain", Recipe::from_toml(options).unwrap()).unwrap()
}

fn generate(generator: &WavemillGenerator, seed: u64) -> (WavemillStatus, Option<Box<WavemillLevel>>) {
    let mut level = MaybeUninit::uninit();
    // SAFETY: there are no pins, and the call always writes its result.
    unsafe { (wavemill_generate(Some(generator), seed, null(), 0, None, Some(&mut level)), level.assume_init()) }
}

fn last_error() -> String {
    // SAFETY: the last error is a string, and no call fails before it is copied.
    unsafe { CStr::from_ptr(wavemill_last_error()) }.to_string_lossy().into_owned()
}

/// Without its guard, a panic in one of these calls would abort the tests.
#[test]
fn a_panic_becomes_a_status_and_leaves_the_generator_usable() {
    let is_faulty = Arc::new(AtomicBool::new(false));
    let switch = is_faulty.clone();
    let metric = Formula::boxed(Column::new("corner", Kind::Count, "the first tile"), move |survey| {
        assert!(!switch.load(Ordering::Relaxed), "a planted fault");
        f64::from(survey.level.map.tiles[0])
    });
    let generator =
        Generator::with_metrics(source("size = 6\nimprove = 'corner'\nimprove-steps = 20"), |_| Ok(vec![metric]));
    let generator = WavemillGenerator::new(generator.unwrap()).unwrap();
    let before = generate(&generator, 1).1.unwrap();

    is_faulty.store(true, Ordering::Relaxed);
    let (status, level) = generate(&generator, 1);
    assert_eq!(status, WavemillStatus::Panic);
    assert!(level.is_none());
    assert_eq!(last_error(), "a bug in wavemill: a planted fault");
    assert_eq!(wavemill_level_metrics(Some(&before), Some(&mut MaybeUninit::uninit())), WavemillStatus::Panic);

    let mut job = MaybeUninit::uninit();
    // SAFETY: there are no pins, and the call always writes its result.
    let job = unsafe {
        assert_eq!(wavemill_job_start(Some(&generator), 1, null(), 0, Some(&mut job)), WavemillStatus::Ok);
        job.assume_init().unwrap()
    };
    let step = || wavemill_job_step(Some(&job), 100, None, Some(&mut MaybeUninit::uninit()));
    assert_eq!((0..1000).map(|_| step()).find(|&status| status != WavemillStatus::Ok), Some(WavemillStatus::Panic));

    is_faulty.store(false, Ordering::Relaxed);
    assert_eq!(step(), WavemillStatus::Panic);
    assert!(last_error().contains("an earlier call on this job panicked"));
    drop(job);
    assert_eq!(generate(&generator, 1).1.unwrap().finished().level, before.finished().level);
    assert_eq!(wavemill_level_metrics(Some(&before), Some(&mut MaybeUninit::uninit())), WavemillStatus::Ok);
}

thread_local!(static ALLOCATED: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it passes every call on to the system's allocator, and its counter allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get() + layout.size());
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(start, layout) }
    }
}

#[test]
fn a_later_call_allocates_little_more_than_its_level() {
    let generator = WavemillGenerator::new(Generator::new(source("size = 100")).unwrap()).unwrap();
    let allocated_by = |seed| {
        let before = ALLOCATED.get();
        assert_eq!(generate(&generator, seed).0, WavemillStatus::Ok);
        ALLOCATED.get() - before
    };
    let level_bytes = 100 * 100 * size_of::<u16>();
    assert!(allocated_by(0) > 10 * level_bytes);
    allocated_by(1);
    let later = allocated_by(2);
    assert!(later < 2 * level_bytes, "{later} bytes");
}
