#include "catalog/manifest.h"

#include <stdlib.h>

#include "catalog/text_buffer.h"

static int by_model(const void *left, const void *right) {
    const ManifestLine *a = left, *b = right;
    int order = strcmp(a->model, b->model);
    return order ? order : strcmp(a->json, b->json);
}

static void add_array(TextBuffer *out, const char *name, ManifestLines lines) {
    if (lines.count)
        qsort(lines.items, lines.count, sizeof *lines.items, by_model);
    text_add_format(out, "\"%s\": [", name);
    for (size_t i = 0; i < lines.count; i++) {
        text_add(out, i ? ",\n" : "\n");
        text_add(out, lines.items[i].json);
    }
    text_add(out, lines.count ? "\n]" : "]");
}

bool manifest_print(const Catalog *catalog, const ManifestExtras *extras, Bytes *text) {
    Job *arena = catalog->arena;
    ManifestLines models = {0};
    bool complete = true;
    for (size_t i = 0; i < catalog->inputs.count; i++) {
        const Input *input = &catalog->inputs.items[i];
        if (!input->entry || input->held_back.data)
            complete = false;
        else if (!list_push(arena, &models, (ManifestLine){input->key, input->entry}))
            return false;
    }
    for (size_t i = 0; i < extras->others.count; i++)
        if (!list_push(arena, &models, extras->others.items[i]))
            return false;

    TextBuffer out = {.job = arena};
    text_add_format(&out, MANIFEST_START "\n\"version\": \"%s\",\n\"complete\": %s,\n",
                    RAYPOST_VERSION, complete ? "true" : "false");
    add_array(&out, "models", models);
    text_add(&out, ",\n");
    add_array(&out, "leftovers", extras->leftovers);
    text_add(&out, "\n}\n");
    job_free(arena, models.items);
    return text_end(&out, text);
}
