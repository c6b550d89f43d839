// Prints a dungeon that has floor in its middle, and then its markers.
#include <stdio.h>
#include <stdlib.h>

#include "wavemill.h"

static void check(WavemillStatus status) {
    if (status != WAVEMILL_STATUS_OK) {
        fprintf(stderr, "%s\n", wavemill_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    WavemillGenerator *generator;
    check(wavemill_open("dungeon", "size = '40x16'\nconnect = true\nstart-goal = true", NULL, &generator));

    WavemillPin pin = {.x = 20, .y = 8};
    check(wavemill_find_tile(generator, "floor", &pin.tile));

    WavemillLevel *level;
    check(wavemill_generate(generator, 7, &pin, 1, NULL, &level));
    for (int y = 0; y < level->height; y++) {
        for (int x = 0; x < level->width; x++) {
            fputs(generator->tiles[level->tiles[y * level->width + x]].glyph, stdout);
        }
        putchar('\n');
    }
    for (size_t i = 0; i < level->marker_count; i++) {
        printf("%s at %d,%d\n", level->markers[i].name, level->markers[i].x, level->markers[i].y);
    }

    wavemill_level_free(level);
    wavemill_generator_free(generator);
    return EXIT_SUCCESS;
}
