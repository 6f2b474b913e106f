/* The output folder as a whole: its manifest and gallery, and the pictures of earlier runs.
 *
 * The manifest is true at every moment. An entry leaves it before its picture is replaced, and
 * comes back afterwards. A function that returns false has failed the arena. */
#pragma once

#include "catalog/manifest.h"
#include "cli/invocation.h"
#include "cli/site_files.h"

/* A picture of an earlier run that no entry vouches for. */
typedef struct {
    ManifestLine line;
    const char *picture;
    const Input *heir; /* whose picture goes there now, or NULL */
} Leftover;

typedef struct {
    const Invocation *invocation;
    Catalog *catalog;
    SiteFile manifest, gallery;

    cJSON *earlier;              /* the manifest as it was found */
    NameTable pictures;          /* that it names */
    LIST(const cJSON *) entries; /* of each of them */
    NameTable models;            /* of this run */
    LIST(const Input *) inputs;  /* of each of them */

    ManifestLines others;
    LIST(Leftover) leftovers;
    double next_save;
    size_t pruned;
} Site;

/* Reads what is there, and marks the inputs that are unchanged. */
bool site_open(Site *site, const Invocation *invocation, Catalog *catalog);

/* Writes the manifest and the gallery, if they differ. No input's entry may change meanwhile. */
bool site_save(Site *site);

/* The same now and then, so that an interrupted run loses little. */
void site_checkpoint(Site *site);

/* Removes the pictures of models that are gone, or whose picture has another name now. */
bool site_prune(Site *site);

void site_close(Site *site);
