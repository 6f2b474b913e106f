#include "base/spelling.h"

#include <ctype.h>
#include <stdint.h>

enum { LONGEST_WORD = 64 };

/* Levenshtein distance. */
static size_t edit_distance(Bytes known, Bytes typed) {
    size_t row[LONGEST_WORD + 1] = {0};
    for (size_t i = 0; i <= typed.size; i++)
        row[i] = i;
    for (size_t k = 0; k < known.size; k++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= typed.size; i++) {
            size_t replaced =
                diagonal + (tolower((uint8_t)typed.data[i - 1]) != tolower((uint8_t)known.data[k]));
            size_t shifted = 1 + (row[i] < row[i - 1] ? row[i] : row[i - 1]);
            diagonal = row[i];
            row[i] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[typed.size];
}

void guess_offer(Guess *guess, Bytes known) {
    if (guess->typed.size > LONGEST_WORD || known.size > LONGEST_WORD)
        return;
    size_t to_beat = guess->nearest.data ? guess->distance : guess->typed.size < 4 ? 2 : 3;
    size_t distance = edit_distance(known, guess->typed);
    if (distance < to_beat)
        *guess = (Guess){guess->typed, known, distance};
}
