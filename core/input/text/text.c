#include "input/text/text.h"

#include <iconv.h>
#include <string.h>

enum { SLICE_BYTES = 1 << 20 };

/* Takes the byte-order mark off, and names the encoding that it declares; NULL for UTF-8. */
static const char *take_mark(Bytes *content) {
    static const struct {
        Bytes mark;
        const char *encoding;
    } marks[] = {{{"\xEF\xBB\xBF", 3}, NULL},
                 {{"\xFF\xFE\0\0", 4}, "UTF-32LE"},
                 {{"\0\0\xFE\xFF", 4}, "UTF-32BE"},
                 {{"\xFF\xFE", 2}, "UTF-16LE"},
                 {{"\xFE\xFF", 2}, "UTF-16BE"}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        Bytes mark = marks[i].mark;
        if (content->size >= mark.size && memcmp(content->data, mark.data, mark.size) == 0) {
            *content = (Bytes){content->data + mark.size, content->size - mark.size};
            return marks[i].encoding;
        }
    }
    return NULL;
}

/* Converts until either side ends or the input is malformed. Advances `in`, and returns the number
 * of bytes written. */
static size_t convert(const char *encoding, Bytes *in, char *out, size_t capacity) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return 0;
    size_t room = capacity;
    iconv(converter, (char **)&in->data, &in->size, &out, &room);
    iconv_close(converter);
    return capacity - room;
}

static bool convert_all(Job *job, const char *file, const char *encoding, Bytes in, Bytes *text) {
    size_t capacity = in.size / 2 * 3, size = 0; /* two bytes never grow to more than three */
    char *out = job_alloc(job, capacity, 1);
    if (!out)
        return false;
    while (in.size) {
        size_t room = capacity - size < SLICE_BYTES ? capacity - size : SLICE_BYTES;
        size_t written = convert(encoding, &in, out + size, room);
        if (!written)
            return job_fail(job, FAULT_CONTENT, (Place){file, 0},
                            "the file is marked as %s, but is cut off or damaged; save it as UTF-8",
                            encoding);
        if (!job_continues(job))
            return false;
        size += written;
    }
    *text = (Bytes){job_realloc(job, out, size, 1), size};
    return text->data != NULL;
}

bool text_decode(Job *job, const char *file, Bytes content, Bytes *text) {
    const char *encoding = take_mark(&content);
    if (encoding && content.size)
        return convert_all(job, file, encoding, content, text);
    if (content.size >= 2 && memchr(content.data, '\0', 2))
        return job_fail(job, FAULT_CONTENT, (Place){file, 1},
                        "the file starts with a NUL byte, so it is binary, or UTF-16 without a "
                        "byte-order mark; save it as UTF-8");
    *text = content;
    return true;
}

void text_release(Job *job, Bytes content, Bytes text) {
    if (take_mark(&content) && content.size)
        job_free(job, text.data);
}

Bytes text_peek(Bytes content, char *buffer, size_t capacity) {
    const char *encoding = take_mark(&content);
    if (encoding)
        return (Bytes){buffer, convert(encoding, &content, buffer, capacity)};
    return (Bytes){content.data, content.size < capacity ? content.size : capacity};
}
