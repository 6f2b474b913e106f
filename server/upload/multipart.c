/* multipart/form-data (RFC 7578) as clients really write it, split without copying. */
#include <ctype.h>
#include <stdlib.h>

#include "upload/field.h"
#include "upload/upload.h"

enum { MAX_BOUNDARY = 200, MAX_PART_HEADER_BYTES = 16384, SEARCH_STEP = 1 << 20 };

typedef struct {
    Job *job;
    const char *cursor, *end;
    char delimiter[MAX_BOUNDARY + 3]; /* a line feed, two dashes and the boundary */
    size_t delimiter_size;
    bool crlf;   /* the last delimiter's line ended so; bodies written by hand may not */
    bool closed; /* it was the closing one */
} Splitter;

typedef struct {
    Bytes disposition, encoding, content;
} Part;

static bool fail(Job *job, const char *reason) {
    return job_fail(job, FAULT_REQUEST, NOWHERE, "the multipart body %s", reason);
}

/* If a delimiter's line ends here, right after its boundary, moves the cursor past it. */
static bool finish_delimiter(Splitter *splitter, const char *at) {
    const char *end = splitter->end;
    bool closed = end - at >= 2 && memcmp(at, "--", 2) == 0;
    if (closed)
        at += 2;
    while (at < end && (*at == ' ' || *at == '\t' || *at == '\r'))
        at++;
    if (at < end ? *at != '\n' : !closed)
        return false;
    splitter->closed = closed;
    splitter->crlf = at[-1] == '\r';
    splitter->cursor = at + (at < end);
    return true;
}

/* Where the next delimiter's line feed stands, or NULL. The cursor moves past its line. */
static const char *next_delimiter(Splitter *splitter, const char *from) {
    size_t size = splitter->delimiter_size;
    while ((size_t)(splitter->end - from) >= size && job_continues(splitter->job)) {
        size_t left = (size_t)(splitter->end - from);
        size_t window = left < SEARCH_STEP ? left : SEARCH_STEP;
        const char *found = memmem(from, window, splitter->delimiter, size);
        if (found && finish_delimiter(splitter, found + size))
            return found;
        from = found ? found + size : from + window - size + 1;
    }
    return NULL;
}

static bool skip_preamble(Splitter *splitter) {
    size_t size = splitter->delimiter_size - 1;
    const char *start = splitter->cursor;
    return ((size_t)(splitter->end - start) >= size &&
            memcmp(start, splitter->delimiter + 1, size) == 0 &&
            finish_delimiter(splitter, start + size)) ||
           next_delimiter(splitter, start) ||
           fail(splitter->job, "doesn't hold the boundary that its Content-Type names");
}

/* A header goes on over any lines that start with a blank, as mail libraries write long ones. */
static Bytes take_header(Bytes *rest) {
    Bytes header = field_take(rest, '\n');
    while (header.size && rest->size && isblank((unsigned char)*rest->data) &&
           rest->data - header.data <= MAX_PART_HEADER_BYTES) {
        Bytes more = field_take(rest, '\n');
        header.size = (size_t)(more.data + more.size - header.data);
    }
    return header;
}

static bool read_part(Splitter *splitter, Part *part) {
    const char *start = splitter->cursor;
    bool crlf = splitter->crlf;
    const char *stop = next_delimiter(splitter, start);
    if (!stop)
        return fail(splitter->job, "ends before its closing boundary; was the upload cut short?");

    Bytes rest = {start, (size_t)(stop - start) - (crlf && stop[-1] == '\r')};
    *part = (Part){0};
    for (Bytes line; (line = take_header(&rest)).size;) {
        if (rest.data - start > MAX_PART_HEADER_BYTES)
            return fail(splitter->job, "has a part with more than 16 KiB of headers");
        Bytes name = field_take(&line, ':');
        if (field_is(name, "Content-Disposition"))
            part->disposition = line;
        else if (field_is(name, "Content-Transfer-Encoding"))
            part->encoding = line;
    }
    part->content = rest;
    return true;
}

/* The byte that a %XX at the start of the text stands for, or -1. */
static int percent_escape(const char *text) {
    if (text[0] != '%' || !isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2]))
        return -1;
    return (int)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
}

/* In `filename*` (RFC 8187) every %XX is an escape. In `filename`, browsers escape only quotes and
 * line ends that way, and other clients put a backslash before quotes and backslashes. */
static void unescape(char *name, bool extended) {
    char *out = name;
    for (const char *in = name; *in; in++) {
        int byte = percent_escape(in);
        if (extended ? byte > 0 : byte == '"' || byte == '\r' || byte == '\n') {
            *out++ = (char)byte;
            in += 2;
        } else {
            in += in[0] == '\\' && (in[1] == '"' || in[1] == '\\');
            *out++ = *in;
        }
    }
    *out = '\0';
}

/* Empty for a text field, and NULL on failure. */
static const char *file_name(Job *job, Bytes disposition) {
    Bytes name = field_parameter(disposition, "filename*");
    field_take(&name, '\''); /* the character set */
    field_take(&name, '\''); /* the language */
    bool extended = name.size;
    if (!extended)
        name = field_parameter(disposition, "filename");
    if (!name.size)
        return "";
    if (memchr(name.data, '\0', name.size)) {
        fail(job, "has a file name with a NUL byte in it");
        return NULL;
    }
    char *copy = job_string(job, name);
    if (copy)
        unescape(copy, extended);
    return copy;
}

static bool use_part(Job *job, const Part *part, Upload *upload) {
    if (field_is(part->encoding, "base64") || field_is(part->encoding, "quoted-printable"))
        return fail(job, "has a part with a Content-Transfer-Encoding; send its bytes as they are");
    const char *name = file_name(job, part->disposition);
    if (!name)
        return false;
    Bytes field = field_parameter(part->disposition, "name");
    FileRole role = upload_role_of(field);
    /* Text that a client wraps as a file is called "blob", or after its field. */
    if (role != ROLE_FILE && (strcmp(name, "blob") == 0 || field_is(field, name)))
        name = "";
    if (role == ROLE_MTL && *name)
        role = ROLE_FILE;
    if (role != ROLE_FILE || *name || field_parameter(part->disposition, "filename").data)
        return upload_add(job, upload, (SourceFile){name, role, part->content});
    if (!field.size)
        return fail(job, "has a part with neither a name nor a file name");
    return !part->content.size || upload_set_option(job, upload, field, part->content);
}

bool upload_read_multipart(Job *job, Bytes boundary, Bytes body, Upload *upload) {
    if (!boundary.size || boundary.size > MAX_BOUNDARY)
        return fail(job, "has no usable boundary in its Content-Type; let the client library set "
                         "that header");
    Splitter splitter = {.job = job,
                         .cursor = body.data,
                         .end = body.data + body.size,
                         .delimiter = "\n--",
                         .delimiter_size = boundary.size + 3};
    memcpy(splitter.delimiter + 3, boundary.data, boundary.size);
    if (!skip_preamble(&splitter))
        return false;
    while (!splitter.closed) {
        Part part = {0};
        if (!read_part(&splitter, &part) || !use_part(job, &part, upload))
            return false;
    }
    return true;
}
