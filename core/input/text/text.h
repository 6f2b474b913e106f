/* From a text file's bytes to UTF-8. */
#pragma once

#include "base/memory.h"

/* The text after any byte-order mark. It is a view of `content`, except that UTF-16 and UTF-32 are
 * converted into the job's memory: text_release frees that copy, if there is one. */
bool text_decode(Job *job, const char *file, Bytes content, Bytes *text);
void text_release(Job *job, Bytes content, Bytes text);

enum { TEXT_PEEK_BYTES = 64 << 10 };

/* As much of the text's start as fits `buffer`, for telling a file's kind. It never fails. */
Bytes text_peek(Bytes content, char *buffer, size_t capacity);
