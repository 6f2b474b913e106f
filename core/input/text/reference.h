#pragma once

#include "base/list.h"

/* A name as a file gives it, and the line where it first stands. */
typedef struct {
    Bytes name;
    size_t line;
    const char *file;
    size_t order; /* in a scene: the directive's number, counted through the included files */
} Reference;

static inline Place reference_place(Reference reference) {
    return (Place){reference.file, reference.line};
}

typedef LIST(Reference) ReferenceList;
