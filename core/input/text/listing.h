/* A list of names for a message. However many there are, it stays short enough to fit one. */
#pragma once

#include "base/bytes.h"
#include "base/problem.h"

/* A zeroed listing is empty. */
typedef struct {
    char text[MAX_DETAIL_BYTES * 3 / 4];
    size_t size, count, left_out;
} Listing;

/* Adds an item. What doesn't fit is counted: "a, b and 3 more". */
void listing_add(Listing *listing, const char *format, ...) __attribute__((format(printf, 2, 3)));
