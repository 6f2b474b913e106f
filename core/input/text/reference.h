#pragma once

#include "base/list.h"

/* A name as a file gives it, and the line where it first stands. */
typedef struct {
    Bytes name;
    size_t line;
} Reference;

typedef LIST(Reference) ReferenceList;
