/* The gallery is one file, with its style, script and manifest inside, since a page that is opened
 * from a disk may not fetch another. */
#include "catalog/manifest.h"
#include "catalog/text_buffer.h"
#include "static_files.h"

/* JSON has a `<` only inside a string, and without one nothing can end the element. */
static void add_json(TextBuffer *out, Bytes json) {
    for (const char *mark; (mark = memchr(json.data, '<', json.size));) {
        size_t size = (size_t)(mark - json.data);
        text_add_bytes(out, (Bytes){json.data, size});
        text_add(out, "\\u003c");
        json = (Bytes){mark + 1, json.size - size - 1};
    }
    text_add_bytes(out, json);
}

bool gallery_print(Job *arena, Bytes manifest, Bytes *page) {
    TextBuffer out = {.job = arena};
    text_add(&out, GALLERY_START "\n");
    text_add_bytes(&out, embedded_file("/gallery/head.html"));
    text_add(&out, "<style>\n");
    text_add_bytes(&out, embedded_file("/gallery/gallery.css"));
    text_add(&out, "</style>\n");
    text_add_bytes(&out, embedded_file("/gallery/body.html"));
    text_add(&out, "<script type=\"application/json\" id=\"manifest\">\n");
    add_json(&out, manifest);
    text_add(&out, "</script>\n<script type=\"module\">\n");
    text_add_bytes(&out, embedded_file("/gallery/gallery.js"));
    text_add(&out, "</script>\n");
    return text_end(&out, page);
}
