#include "catalog/text_buffer.h"

#include <stdio.h>

void text_add_bytes(TextBuffer *buffer, Bytes more) {
    if (more.size && list_reserve(buffer->job, &buffer->text, more.size)) {
        memcpy(buffer->text.items + buffer->text.count, more.data, more.size);
        buffer->text.count += more.size;
    }
}

void text_add(TextBuffer *buffer, const char *more) {
    text_add_bytes(buffer, bytes_of(more));
}

void text_add_format(TextBuffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!list_reserve(buffer->job, &buffer->text, size + 1))
        return;
    va_start(arguments, format);
    vsnprintf(buffer->text.items + buffer->text.count, size + 1, format, arguments);
    va_end(arguments);
    buffer->text.count += size;
}

bool text_end(TextBuffer *buffer, Bytes *text) {
    if (!list_push(buffer->job, &buffer->text, '\0'))
        return false;
    *text = (Bytes){buffer->text.items, buffer->text.count - 1};
    return job_continues(buffer->job);
}
