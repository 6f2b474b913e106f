/* "Did you mean": finds the known word that a slip of the fingers would explain. */
#pragma once

#include "base/bytes.h"

/* Start with only `typed` set, and offer each known word. */
typedef struct {
    Bytes typed;
    Bytes nearest; /* `data` is NULL while nothing is near */
    size_t distance;
} Guess;

/* Case is ignored. Of words that are equally near, the first stays. */
void guess_offer(Guess *guess, Bytes known);
