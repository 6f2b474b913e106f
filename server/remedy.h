/* What the front ends share in wording a problem's remedy. */
#pragma once

#include "raypost.h"

/* The flag that sets a limit, without its dashes. NULL for LIMIT_NONE. */
const char *limit_flag(Limit limit);

/* A problem's detail, and room for a front end to add its remedy. */
typedef struct {
    char text[MAX_DETAIL_BYTES + 256];
} Explanation;

/* Starts with the detail, and the flag to raise if there is one. */
Explanation explanation_start(const Problem *problem);

void explanation_add(Explanation *explanation, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
