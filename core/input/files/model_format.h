/* The formats of models that raypost reads. */
#pragma once

#include "base/bytes.h"

typedef struct Asset Asset;
typedef struct Import Import;

typedef struct {
    const char *name;          /* for messages and reports */
    const char *extensions[4]; /* such as ".obj"; the last is NULL */

    /* Whether content is of this format, by its start and its size. No scene, MTL file or image
     * may pass. NULL for a format that only its extension tells. */
    bool (*sniff)(Bytes content);

    /* Fills an asset; see asset/asset.h. */
    bool (*read)(Import *import, Bytes content, Asset *asset);
} ModelFormat;

/* The table is in input/formats.c, above the readers. The name of its last row is NULL. */
extern const ModelFormat MODEL_FORMATS[];

/* These give the first row that fits, or NULL. */
const ModelFormat *model_format_by_name(const char *path);
const ModelFormat *model_format_by_content(Bytes content);

/* For messages: "STL or OBJ". */
typedef struct {
    char text[200];
} FormatNames;
FormatNames model_format_names(void);
