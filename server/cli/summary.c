#include "cli/summary.h"

#include <ctype.h>
#include <stdlib.h>

#include "catalog/text_buffer.h"
#include "escape.h"
#include "json.h"

/* GitHub drops a summary of more than 1 MiB. */
enum { MOST_BYTES = 900 << 10 };

/* Entities mean nothing to Markdown, and inside <code> nothing becomes a link or a mention. */
static void add_name(TextBuffer *out, const char *name) {
    char *safe = escape_copy(name, ESCAPE_TERMINAL);
    if (!safe)
        json_fail(out->job);
    text_add(out, "<code>");
    for (const char *at = safe ? safe : ""; *at; at++)
        text_add_format(out, ispunct((unsigned char)*at) && !strchr("/.-,", *at) ? "&#%d;" : "%c",
                        *at);
    text_add(out, "</code>");
    free(safe);
}

static void add_dimensions(TextBuffer *out, const cJSON *size) {
    const cJSON *sides = json_member(size, "dimensions"), *side;
    cJSON_ArrayForEach(side, sides) text_add_format(
        out, "%s%.5g", side == sides->child ? "" : " × ", cJSON_GetNumberValue(side));
    const char *unit = json_string(size, "unit");
    if (*unit && !unit[strspn(unit, "cfimntu")])
        text_add_format(out, " %s", unit);
}

static void add_triangles(TextBuffer *out, const cJSON *size) {
    text_add_format(out, "%.0f", cJSON_GetNumberValue(json_member(size, "triangles")));
}

/* A figure from before the change and after it, or just one if they read the same. */
static void add_cell(TextBuffer *out, const cJSON *change,
                     void (*add)(TextBuffer *, const cJSON *)) {
    const cJSON *before = json_member(change, "before"), *after = json_member(change, "after");
    static const char ARROW[] = " → ";
    size_t start = out->text.count;
    if (before)
        add(out, before);
    size_t size = out->text.count - start;
    if (before && after)
        text_add(out, ARROW);
    if (after)
        add(out, after);
    if (size && out->text.count == start + 2 * size + strlen(ARROW) &&
        memcmp(out->text.items + start, out->text.items + out->text.count - size, size) == 0)
        out->text.count = start + size;
    text_add(out, " | ");
}

static void add_row(TextBuffer *out, const cJSON *change) {
    text_add(out, "| ");
    add_name(out, json_string(change, "model"));
    text_add_format(out, " | %s%s | ", json_string(change, "status"),
                    cJSON_GetNumberValue(json_member(change, "hidden_area")) > 0 ? ", also inside"
                                                                                 : "");
    add_cell(out, change, add_dimensions);
    add_cell(out, change, add_triangles);
    if (json_member(change, "picture"))
        add_name(out, json_string(change, "picture"));
    else if (json_member(change, "error"))
        add_name(out, json_string(json_member(change, "error"), "detail"));
    text_add(out, " |\n");
}

static void add_counts(TextBuffer *out, const cJSON *summary) {
    static const char *const STATUSES[] = {"changed", "added", "removed", "failed"};
    for (size_t i = 0; i < COUNT_OF(STATUSES); i++) {
        size_t count = 0;
        const cJSON *change;
        cJSON_ArrayForEach(change, json_member(summary, "changes")) count +=
            strcmp(json_string(change, "status"), STATUSES[i]) == 0;
        if (count)
            text_add_format(out, "%zu %s, ", count, STATUSES[i]);
    }
    text_add_format(out, "%.0f unchanged.\n",
                    cJSON_GetNumberValue(json_member(summary, "unchanged")));
}

bool summary_print_markdown(Job *job, const cJSON *summary, Bytes *text) {
    TextBuffer out = {.job = job};
    const cJSON *change = json_member(summary, "changes")->child;
    text_add(&out, SUMMARY_MARKDOWN_START "## Models\n\n");
    add_counts(&out, summary);
    if (change)
        text_add(
            &out,
            "\n| Model | Change | Dimensions | Triangles | Picture |\n|---|---|---|--:|---|\n");
    for (; change && out.text.count < MOST_BYTES; change = change->next)
        add_row(&out, change);
    if (change)
        text_add(&out, "\nThe rest are in summary.json.\n");
    return text_end(&out, text);
}
