// The promises of the header, each a function that test_programs.py runs by name. It is both C99 and C++.
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "wavemill.h"

#define OK(call) assert((call) == WAVEMILL_STATUS_OK)
#define REFUSED(call, words) assert((call) == WAVEMILL_STATUS_BAD_INPUT && strstr(wavemill_last_error(), words))

enum { THREADS = 4, SEEDS = 40 };

static WavemillGenerator *open_source(const char *source, const char *options) {
    WavemillGenerator *generator;
    OK(wavemill_open(source, options, NULL, &generator));
    return generator;
}

static WavemillLevel *generate(const WavemillGenerator *generator, uint64_t seed) {
    WavemillLevel *level;
    OK(wavemill_generate(generator, seed, NULL, 0, NULL, &level));
    return level;
}

static WavemillJob *start(const WavemillGenerator *generator, uint64_t seed) {
    WavemillJob *job;
    OK(wavemill_job_start(generator, seed, NULL, 0, &job));
    return job;
}

static void assert_gives(const WavemillGenerator *generator, const WavemillLevel *expected) {
    WavemillLevel *level = generate(generator, expected->seed);
    assert(memcmp(level->tiles, expected->tiles, expected->cell_count * sizeof *expected->tiles) == 0);
    wavemill_level_free(level);
}

static void null_arguments_are_refused_by_name(void) {
    WavemillGenerator *generator = open_source("terrain", NULL), *no_generator = generator;
    WavemillLevel *level = generate(generator, 0), *no_level = level;
    WavemillJob *job = start(generator, 0), *no_job = job;
    WavemillFiles *files = wavemill_files_new();
    WavemillEncoded *encoded;
    WavemillProgress progress;
    WavemillMetrics metrics;
    int32_t tile;

    assert(strcmp(wavemill_last_error(), "") == 0);
    REFUSED(wavemill_files_add(NULL, "a.txt", NULL, 0), "`files` is NULL");
    REFUSED(wavemill_files_add(files, NULL, NULL, 0), "`path` is NULL");
    REFUSED(wavemill_files_add(files, "a.txt", NULL, 1), "`bytes` is NULL");
    REFUSED(wavemill_open(NULL, NULL, NULL, &no_generator), "`source` is NULL");
    REFUSED(wavemill_open("terrain", NULL, NULL, NULL), "`generator` is NULL");
    REFUSED(wavemill_find_tile(NULL, "water", &tile), "`generator` is NULL");
    REFUSED(wavemill_find_tile(generator, NULL, &tile), "`name` is NULL");
    REFUSED(wavemill_find_tile(generator, "water", NULL), "`tile` is NULL");
    REFUSED(wavemill_cancel_set(NULL), "`cancel` is NULL");
    REFUSED(wavemill_generate(NULL, 0, NULL, 0, NULL, &no_level), "`generator` is NULL");
    REFUSED(wavemill_generate(generator, 0, NULL, 1, NULL, &no_level), "`pins` is NULL");
    REFUSED(wavemill_generate(generator, 0, NULL, 0, NULL, NULL), "`level` is NULL");
    REFUSED(wavemill_job_start(NULL, 0, NULL, 0, &no_job), "`generator` is NULL");
    REFUSED(wavemill_job_start(generator, 0, NULL, 1, &no_job), "`pins` is NULL");
    REFUSED(wavemill_job_start(generator, 0, NULL, 0, NULL), "`job` is NULL");
    REFUSED(wavemill_job_step(NULL, 1, NULL, &no_level), "`job` is NULL");
    REFUSED(wavemill_job_step(job, 1, NULL, NULL), "`level` is NULL");
    REFUSED(wavemill_job_tile(NULL, 0, 0, 0, &tile), "`job` is NULL");
    REFUSED(wavemill_job_tile(job, 0, 0, 0, NULL), "`tile` is NULL");
    REFUSED(wavemill_job_tiles(NULL, &tile, 1), "`job` is NULL");
    REFUSED(wavemill_job_tiles(job, NULL, level->cell_count), "`tiles` is NULL");
    REFUSED(wavemill_job_progress(NULL, &progress), "`job` is NULL");
    REFUSED(wavemill_job_progress(job, NULL), "`progress` is NULL");
    REFUSED(wavemill_level_tile(NULL, 0, 0, 0, &tile), "`level` is NULL");
    REFUSED(wavemill_level_tile(level, 0, 0, 0, NULL), "`tile` is NULL");
    REFUSED(wavemill_level_metrics(NULL, &metrics), "`level` is NULL");
    REFUSED(wavemill_level_metrics(level, NULL), "`metrics` is NULL");
    REFUSED(wavemill_level_encode(NULL, "a.png", &encoded), "`level` is NULL");
    REFUSED(wavemill_level_encode(level, NULL, &encoded), "`path` is NULL");
    REFUSED(wavemill_level_encode(level, "a.png", NULL), "`encoded` is NULL");
    REFUSED(wavemill_level_save(NULL, "a.png", false), "`level` is NULL");
    REFUSED(wavemill_level_save(level, NULL, false), "`path` is NULL");
    assert(!no_generator && !no_level && !no_job && !encoded);

    wavemill_files_free(NULL);
    wavemill_generator_free(NULL);
    wavemill_cancel_free(NULL);
    wavemill_job_free(NULL);
    wavemill_level_free(NULL);
    wavemill_encoded_free(NULL);
    wavemill_files_free(files);
    wavemill_generator_free(generator);
    wavemill_job_free(job);
    wavemill_level_free(level);
}

static void bad_text_and_numbers_out_of_range_are_refused(void) {
    WavemillGenerator *generator = open_source("terrain", "size = '6x4'"), *no_generator;
    WavemillLevel *level = generate(generator, 0), *no_level;
    WavemillJob *job = start(generator, 0);
    int32_t tile;

    REFUSED(wavemill_open("caf\xe9.txt", NULL, NULL, &no_generator), "byte 3 of `source` is not UTF-8");
    REFUSED(wavemill_open("terrain", "# \xff", NULL, &no_generator), "byte 2 of `options` is not UTF-8");
    REFUSED(wavemill_open("terrain", "source = 'island'", NULL, &no_generator), "the source is an argument");
    REFUSED(wavemill_find_tile(generator, "\xc3", &tile), "is not UTF-8");
    REFUSED(wavemill_find_tile(generator, "watr", &tile), "did you mean `water`?");
    REFUSED(wavemill_find_tile(generator, "water|sand", &tile), "stands for 2 tiles");
    REFUSED(wavemill_job_step(job, 0, NULL, &no_level), "at least 1");
    REFUSED(wavemill_job_tiles(job, &tile, 1), "room for 1 cells, and the map has 24");

    const WavemillPin outside[] = {{6, 0, 0, 0}, {0, 4, 0, 0}, {0, 0, 1, 0}, {-1, 0, 0, 0}, {0, INT32_MIN, 0, 0}};
    for (const WavemillPin *pin = outside; pin < outside + 5; pin++) {
        REFUSED(wavemill_generate(generator, 0, pin, 1, NULL, &no_level), "outside the 6x4x1 map");
        REFUSED(wavemill_job_tile(job, pin->x, pin->y, pin->z, &tile), "outside the 6x4x1 map");
        REFUSED(wavemill_level_tile(level, pin->x, pin->y, pin->z, &tile), "outside the 6x4x1 map");
    }
    const int32_t unknown[] = {-1, (int32_t)generator->tile_count, 1 << 16};
    for (int i = 0; i < 3; i++) {
        const WavemillPin pins[] = {{0, 0, 0, 0}, {3, 3, 0, unknown[i]}};
        REFUSED(wavemill_generate(generator, 0, pins, 2, NULL, &no_level), "pins[1]: there is no tile");
    }
    REFUSED(wavemill_generate(generator, 0, outside, (size_t)-1, NULL, &no_level), "`pins` cannot hold");
    OK(wavemill_level_tile(level, 5, 2, 0, &tile));
    assert(tile == level->tiles[2 * 6 + 5]);

    wavemill_level_free(level);
    wavemill_job_free(job);
    wavemill_generator_free(generator);
}

static void a_job_shows_its_tiles_and_progress_and_outlives_its_generator(void) {
    enum { WIDTH = 14, CELLS = WIDTH * 10 };
    WavemillGenerator *generator = open_source("garden", "size = '14x10'");
    WavemillJob *job = start(generator, 1);
    WavemillLevel *level = NULL;
    WavemillProgress progress;
    int32_t tiles[CELLS], tile;
    bool was_midway[3] = {false, false, false};
    wavemill_generator_free(generator);

    while (!level) {
        OK(wavemill_job_step(job, 10, NULL, &level));
        OK(wavemill_job_progress(job, &progress));
        OK(wavemill_job_tiles(job, tiles, CELLS));
        OK(wavemill_job_tile(job, 9, 4, 0, &tile));
        assert(tile == tiles[4 * WIDTH + 9]);
        int undecided = 0;
        for (int cell = 0; cell < CELLS; cell++) undecided += tiles[cell] == WAVEMILL_UNDECIDED;
        assert(undecided == 0 || progress.phase == WAVEMILL_PHASE_SEARCHING);
        assert(undecided <= (1 - progress.share) * CELLS + 0.5);
        assert((progress.phase == WAVEMILL_PHASE_ENDED) == (level != NULL));
        if (progress.share > 0 && progress.share < 1) was_midway[progress.phase] = true;
    }
    assert(was_midway[WAVEMILL_PHASE_SEARCHING] && was_midway[WAVEMILL_PHASE_REFINING]);
    for (int cell = 0; cell < CELLS; cell++) assert(tiles[cell] == level->tiles[cell]);

    wavemill_job_free(job);
    wavemill_level_free(level);
}

static void an_earlier_job_leaves_no_trace_on_the_next(void) {
    WavemillGenerator *generator = open_source("garden", "size = '14x10'");
    WavemillLevel *expected = generate(generator, 1), *level = NULL;
    WavemillPin pins[] = {{6, 5, 0, 0}, {6, 5, 0, 1}};

    for (int32_t decisions = 1; !level; decisions *= 8) {
        WavemillJob *job = start(generator, 2);
        for (int step = 0; step < 3 && !level; step++) OK(wavemill_job_step(job, decisions, NULL, &level));
        wavemill_job_free(job);
        assert_gives(generator, expected);
    }
    wavemill_level_free(level);
    OK(wavemill_generate(generator, 2, pins, 1, NULL, &level));
    wavemill_level_free(level);
    assert_gives(generator, expected);
    assert(wavemill_generate(generator, 2, pins, 2, NULL, &level) == WAVEMILL_STATUS_IMPOSSIBLE);
    assert_gives(generator, expected);

    wavemill_level_free(expected);
    wavemill_generator_free(generator);
}

static void a_generator_keeps_its_files_as_they_were(void) {
    WavemillFiles *files = wavemill_files_new();
    WavemillGenerator *generator;
    WavemillLevel *level;
    char recipe[] = "size = 3\n[tiles.\"a\\u0000b\"]\nneighbours = [\"a\\u0000b\"]";
    OK(wavemill_files_add(files, "r.toml", (const uint8_t *)recipe, strlen(recipe)));
    memset(recipe, 0, sizeof recipe);
    OK(wavemill_open("r.toml", NULL, files, &generator));
    OK(wavemill_files_add(files, "r.toml", NULL, 0));
    wavemill_files_free(files);
    level = generate(generator, 0);
    assert(level->cell_count == 9);
    assert(strcmp(generator->tiles[0].name, "a\xef\xbf\xbd" "b") == 0);
    wavemill_level_free(level);
    wavemill_generator_free(generator);
}

static WavemillGenerator *shared;
static WavemillLevel *alone[SEEDS];

static void *generate_all(void *unused) {
    assert(strcmp(wavemill_last_error(), "") == 0);
    for (int seed = 0; seed < SEEDS; seed++) {
        WavemillMetrics metrics;
        assert_gives(shared, alone[seed]);
        OK(wavemill_level_metrics(alone[seed], &metrics));
    }
    REFUSED(wavemill_cancel_set(NULL), "`cancel`");
    return unused;
}

static void threads_share_a_generator_and_not_their_errors(void) {
    pthread_t threads[THREADS];
    int32_t tile;
    shared = open_source("island", "size = 20");
    for (int seed = 0; seed < SEEDS; seed++) alone[seed] = generate(shared, (uint64_t)seed);
    REFUSED(wavemill_find_tile(shared, "lava", &tile), "lava");
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, generate_all, NULL);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    assert(strstr(wavemill_last_error(), "lava"));
    for (int seed = 0; seed < SEEDS; seed++) wavemill_level_free(alone[seed]);
    wavemill_generator_free(shared);
}

static void *cancel_soon(void *cancel) {
    struct timespec pause = {0, 50 * 1000 * 1000};
    nanosleep(&pause, NULL);
    OK(wavemill_cancel_set((WavemillCancel *)cancel));
    return NULL;
}

static void another_thread_cancels_a_job_that_would_take_hours(void) {
    WavemillGenerator *generator = open_source("dungeon", "improve = 'path_length'\nimprove-steps = 100000000");
    WavemillCancel *cancel = wavemill_cancel_new();
    WavemillLevel *level;
    pthread_t thread;
    pthread_create(&thread, NULL, cancel_soon, cancel);
    assert(wavemill_generate(generator, 0, NULL, 0, cancel, &level) == WAVEMILL_STATUS_CANCELLED && !level);
    pthread_join(thread, NULL);

    WavemillJob *job = start(generator, 0);
    OK(wavemill_job_step(job, 1, NULL, &level));
    assert(wavemill_job_step(job, 1, cancel, &level) == WAVEMILL_STATUS_CANCELLED);
    assert(wavemill_job_step(job, 1, NULL, &level) == WAVEMILL_STATUS_CANCELLED);
    wavemill_job_free(job);
    wavemill_cancel_free(cancel);
    wavemill_generator_free(generator);
}

static void *draw_each_source(void *unused) {
    const char *sources[] = {"town", "garden", "buildings"};
    for (int i = 0; i < 3; i++) {
        WavemillGenerator *generator = open_source(sources[i], NULL);
        WavemillLevel *level = generate(generator, 1);
        WavemillEncoded *encoded;
        OK(wavemill_level_encode(level, "a.png", &encoded));
        wavemill_encoded_free(encoded);
        wavemill_level_free(level);
        wavemill_generator_free(generator);
    }
    return unused;
}

static void a_stack_of_256_kb_is_enough(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    assert(pthread_attr_setstacksize(&attributes, 256 << 10) == 0);
    assert(pthread_create(&thread, &attributes, draw_each_source, NULL) == 0);
    pthread_join(thread, NULL);
}

#define CHECK(name) if (strcmp(words[1], #name) == 0) { name(); return 0; }

int main(int count, char **words) {
    assert(count == 2);
    CHECK(null_arguments_are_refused_by_name)
    CHECK(bad_text_and_numbers_out_of_range_are_refused)
    CHECK(a_job_shows_its_tiles_and_progress_and_outlives_its_generator)
    CHECK(an_earlier_job_leaves_no_trace_on_the_next)
    CHECK(a_generator_keeps_its_files_as_they_were)
    CHECK(threads_share_a_generator_and_not_their_errors)
    CHECK(another_thread_cancels_a_job_that_would_take_hours)
    CHECK(a_stack_of_256_kb_is_enough)
    return 1;
}
