/* A text that grows in a job's memory. If that runs out the job fails, and text_end tells. */
#pragma once

#include "base/list.h"

typedef struct {
    Job *job;
    LIST(char) text;
} TextBuffer;

void text_add_bytes(TextBuffer *buffer, Bytes more);
void text_add(TextBuffer *buffer, const char *more);
void text_add_format(TextBuffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The text is terminated. */
bool text_end(TextBuffer *buffer, Bytes *text);
