/* Cuts a long array into the tasks of a parallel loop. */
#pragma once

#include "base/pool.h"

enum { SPAN_SIZE = 1 << 14 };

typedef struct {
    uint32_t begin, end;
} Span;

static inline size_t span_count(size_t items) {
    return (items + SPAN_SIZE - 1) / SPAN_SIZE;
}

static inline Span span_at(size_t index, size_t items) {
    size_t begin = index * SPAN_SIZE;
    return (Span){begin, items - begin < SPAN_SIZE ? items : begin + SPAN_SIZE};
}
