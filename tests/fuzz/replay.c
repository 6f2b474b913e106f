/* Runs a fuzz target without libFuzzer: on each file named, which must give a picture unless its
 * name says "refused", and on a fixed series of damaged copies. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

enum { LARGEST_SEED = 1 << 14, COPIES = 60 };

/* From a block of exactly that size, so that a sanitizer sees any overrun. */
static void run(const uint8_t *data, size_t size) {
    uint8_t *block = malloc(size ? size : 1);
    if (!block)
        abort();
    LLVMFuzzerTestOneInput(memcpy(block, data, size), size);
    free(block);
}

static void run_damaged(const uint8_t *seed, size_t size, unsigned short dice[3]) {
    static uint8_t copy[LARGEST_SEED];
    memcpy(copy, seed, size);
    for (long changes = 1 + nrand48(dice) % 3; changes > 0; changes--)
        copy[nrand48(dice) % size] = seed[nrand48(dice) % size];
    run(copy, nrand48(dice) % 2 ? size : size - nrand48(dice) % size);
}

static bool replay(const char *path) {
    static uint8_t seed[LARGEST_SEED];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(seed, 1, sizeof seed, file) : 0, before = pictures_made;
    if (!file || fclose(file) != 0 || !size)
        return false;
    run(seed, size);
    if ((pictures_made == before) != (strstr(basename(path), "refused") != NULL))
        return false;
    unsigned short dice[3] = {1, 2, 3};
    for (int i = 0; i < COPIES; i++)
        run_damaged(seed, size, dice);
    return true;
}

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        if (!replay(arguments[i])) {
            fprintf(stderr, "%s: unreadable, or not the outcome that its name says\n",
                    arguments[i]);
            return EXIT_FAILURE;
        }
    }
    printf("%s: %d seeds, %zu pictures\n", basename(arguments[0]), count - 1, pictures_made);
    return count > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
