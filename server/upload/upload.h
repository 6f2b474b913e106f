/* From a request's body to files and options. Nothing here does I/O, and files stay in the body
 * wherever they can, so it must outlive the upload. */
#pragma once

#include "raypost.h"

enum { MAX_JSON_BYTES = 32 << 20, MAX_JSON_VALUES = 65536 };

typedef struct {
    Options options;
    LIST(SourceFile) files;
    bool (*take_option)(Job *job, Bytes name, Bytes value); /* if set, it gets them instead */
} Upload;

/* Adds the body's files, and sets its options over those that the upload has. */
bool upload_read(Job *job, Bytes content_type, Bytes body, Upload *upload);

static inline FileSource upload_source(const Upload *upload) {
    return (FileSource){.files = upload->files.items, .count = upload->files.count};
}

bool upload_is_json(Bytes content_type);

/* For a raw body that was refused: the real cause, if that is how it was sent. Otherwise NULL. */
const char *upload_advice(Bytes content_type, Bytes body);

/* For the reader of each format. */
bool upload_read_multipart(Job *job, Bytes boundary, Bytes body, Upload *upload);
bool upload_read_json(Job *job, Bytes body, Upload *upload);
FileRole upload_role_of(Bytes field);
bool upload_set_option(Job *job, Upload *upload, Bytes name, Bytes value);
bool upload_add(Job *job, Upload *upload, SourceFile file);
