/* What a file is, by its name or by its first bytes. */
#pragma once

#include "base/bytes.h"

typedef enum {
    FILE_OTHER,
    FILE_SCENE,
    FILE_MODEL, /* in one of MODEL_FORMATS */
    FILE_MTL,
    FILE_IMAGE,
    FILE_ARCHIVE,
    FILE_FOREIGN_MODEL, /* a model in a format that raypost doesn't read */
    FILE_FOREIGN_ARCHIVE,
    FILE_LFS_POINTER, /* what Git leaves in place of a large file that it hasn't fetched */
} FileKind;

typedef struct {
    FileKind kind;
    const char *name; /* of the format, for messages; NULL for FILE_OTHER */
} FileType;

/* By the extension, in any case and before any `.gz`. */
FileType file_type_by_name(const char *name);

/* By the signature. Scenes, MTL files and the models that raypost reads are FILE_OTHER here. */
FileType file_type_by_signature(Bytes content);

static inline bool file_kind_is_foreign(FileKind kind) {
    return kind == FILE_FOREIGN_MODEL || kind == FILE_FOREIGN_ARCHIVE;
}
