/* manifest.json and the gallery that shows it. Each model has one line, in the order of their
 * paths, so that a committed manifest changes only where the models do. */
#pragma once

#include "catalog/catalog.h"

#define MANIFEST_NAME "manifest.json"
#define GALLERY_NAME "index.html"

/* How each of the two begins. */
#define MANIFEST_START "{\n\"generator\": \"raypost\",\n\"format\": 1,"
#define GALLERY_START "<!doctype html>\n<meta name=\"generator\" content=\"raypost\">"

enum { MANIFEST_FORMAT = 1 };

typedef struct {
    const char *model, *json;
} ManifestLine;

typedef LIST(ManifestLine) ManifestLines;

/* What a manifest says besides the entries of the catalogue's inputs. */
typedef struct {
    ManifestLines others;    /* models that an earlier run drew */
    ManifestLines leftovers; /* raypost's pictures that no entry vouches for */
} ManifestExtras;

/* Whether an input's picture is in its place, as its entry says. */
static inline bool has_picture(const Input *input) {
    return input->entry && !input->failed && !input->held_back.data;
}

/* These give a text in the arena, to be freed, or fail the arena. */
bool manifest_print(const Catalog *catalog, const ManifestExtras *extras, Bytes *text);
bool gallery_print(Job *arena, Bytes manifest, Bytes *page);
