// Prints a level in the form of `wavemill generate --json`, or its error, and exits with the status.
// Usage: probe SOURCE OPTIONS SEED [step N] [pin X Y Z TILE]... [file PATH DISK_PATH]... [encode PATH] [save PATH]
// Probe.cs does the same through the C# wrapper.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wavemill.h"

enum { MAX_PINS = 16, MAX_FILE_BYTES = 1 << 24 };

static void check(WavemillStatus status) {
    if (status != WAVEMILL_STATUS_OK) {
        fprintf(stderr, "%s\n", wavemill_last_error());
        exit((int)status);
    }
}

static void add_file(WavemillFiles *files, const char *path, const char *disk_path) {
    static uint8_t bytes[MAX_FILE_BYTES];
    FILE *file = fopen(disk_path, "rb");
    if (!file) abort();
    check(wavemill_files_add(files, path, bytes, fread(bytes, 1, sizeof bytes, file)));
    fclose(file);
}

static void text(const char *next) {
    putchar('"');
    for (; *next; next++) {
        if (*next == '"' || *next == '\\' || (unsigned char)*next < ' ') printf("\\u%04x", *next);
        else putchar(*next);
    }
    putchar('"');
}

// Prints a JSON array. The statements print the item whose index is `index`.
#define LIST(index, count, statements)                   \
    putchar('[');                                        \
    for (size_t index = 0; index < (count); index++) {   \
        if (index > 0) putchar(',');                     \
        statements;                                      \
    }                                                    \
    putchar(']')

#define FIELD(key, count, statements) printf(",\"" key "\":"); LIST(i, count, statements)

static void print_generator(const WavemillGenerator *generator) {
    const WavemillTile *tiles = generator->tiles;
    size_t count = generator->tile_count;
    printf(",\"grid\":%d", (int)generator->grid);
    FIELD("names", count, text(tiles[i].name));
    FIELD("glyphs", count, text(tiles[i].glyph));
    FIELD("colours", count, LIST(j, 4, printf("%d", tiles[i].colour[j])));
    FIELD("tags", count, LIST(j, tiles[i].tag_count, text(tiles[i].tags[j])));
    FIELD("walkable", count, printf(tiles[i].walkable ? "true" : "false"));
    FIELD("gids", count, LIST(j, generator->layer_count, printf("%" PRIu32, tiles[i].gids[j])));
    FIELD("layers", generator->layer_count, text(generator->layers[i]));
    FIELD("tilesets", generator->tileset_count, printf("{\"name\":"); text(generator->tilesets[i].name);
          printf(",\"firstgid\":%" PRIu32 "}", generator->tilesets[i].first_gid));
    FIELD("warnings", generator->warning_count, text(generator->warnings[i]));
}

static void print_level(const WavemillLevel *level) {
    const WavemillMarker *markers = level->markers;
    WavemillMetrics metrics;
    check(wavemill_level_metrics(level, &metrics));
    printf(",\"seed\":%" PRIu64 ",\"size\":[%d,%d,%d]", level->seed, level->width, level->height, level->depth);
    FIELD("tiles", level->cell_count, printf("%d", level->tiles[i]));
    FIELD("markers", level->marker_count, printf("{\"name\":"); text(markers[i].name);
          printf(",\"position\":[%d,%d,%d]}", markers[i].x, markers[i].y, markers[i].z));
    FIELD("metrics", metrics.count, putchar('['); text(metrics.items[i].name);
          printf(",%.17g]", metrics.items[i].value));
}

static void print_files(const WavemillLevel *level, const char *path) {
    WavemillEncoded *encoded;
    check(wavemill_level_encode(level, path, &encoded));
    const WavemillFile *files = encoded->files;
    FIELD("files", encoded->file_count, putchar('['); text(files[i].path); putchar(',');
          LIST(j, files[i].size, printf("%d", files[i].bytes[j])); putchar(']'));
    wavemill_encoded_free(encoded);
}

int main(int count, char **words) {
    WavemillFiles *files = NULL;
    WavemillPin pins[MAX_PINS];
    const char *pinned[MAX_PINS], *encode = NULL, *save = NULL;
    size_t pin_count = 0;
    int decisions = 0, steps = 0;
    for (int at = 4; at < count; at++) {
        const char *word = words[at];
        if (strcmp(word, "step") == 0) decisions = atoi(words[++at]);
        if (strcmp(word, "encode") == 0) encode = words[++at];
        if (strcmp(word, "save") == 0) save = words[++at];
        if (strcmp(word, "file") == 0) {
            if (!files) files = wavemill_files_new();
            add_file(files, words[at + 1], words[at + 2]);
            at += 2;
        }
        if (strcmp(word, "pin") == 0) {
            pins[pin_count] = (WavemillPin){atoi(words[at + 1]), atoi(words[at + 2]), atoi(words[at + 3]), 0};
            pinned[pin_count++] = words[at + 4];
            at += 4;
        }
    }

    WavemillGenerator *generator;
    check(wavemill_open(words[1], words[2], files, &generator));
    wavemill_files_free(files);
    for (size_t i = 0; i < pin_count; i++) check(wavemill_find_tile(generator, pinned[i], &pins[i].tile));

    uint64_t seed = strtoull(words[3], NULL, 10);
    WavemillLevel *level = NULL;
    if (decisions == 0) {
        check(wavemill_generate(generator, seed, pins, pin_count, NULL, &level));
    } else {
        WavemillJob *job;
        check(wavemill_job_start(generator, seed, pins, pin_count, &job));
        for (; !level; steps++) check(wavemill_job_step(job, decisions, NULL, &level));
        wavemill_job_free(job);
    }

    printf("{\"version\":\"%s\",\"steps\":%d", wavemill_version(), steps);
    print_generator(generator);
    wavemill_generator_free(generator);
    print_level(level);
    if (encode) print_files(level, encode);
    if (save) check(wavemill_level_save(level, save, false));
    puts("}");
    wavemill_level_free(level);
    return 0;
}
