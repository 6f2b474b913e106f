/* Colours in the two spare bytes of each binary facet: five bits a channel, and a flag.
 *
 * Materialise's files have "COLOR=" and the whole part's colour in their header. A facet has its
 * own if the flag is clear, with red in the lowest bits. In VisCAM's and SolidView's, it has one if
 * the flag is set, with blue there. Other writers leave anything in those bytes. */
#include "input/stl/stl_forms.h"

#include <strings.h>

enum { FLAG = 0x8000, TITLE_BYTES = 80, TWO_SPACES = 0x2020 };

typedef struct {
    bool varies, some_flagged, all_flagged;
    bool has_unflagged_bits;
} Attributes;

static unsigned attribute_of(const char *file, size_t facet) {
    const uint8_t *end = (const uint8_t *)file + STL_HEADER_BYTES + (facet + 1) * STL_FACET_BYTES;
    return end[-2] | end[-1] << 8;
}

static Attributes survey(const char *file, size_t count) {
    unsigned some = 0, all = 0xffff, unflagged = 0;
    for (size_t facet = 0; facet < count; facet++) {
        unsigned attribute = attribute_of(file, facet);
        some |= attribute;
        all &= attribute;
        unflagged |= attribute & FLAG ? 0 : attribute;
    }
    return (Attributes){some != all, some & FLAG, all & FLAG, unflagged != 0};
}

static bool title_mentions_colors(const char *file) {
    static const char *const WORDS[] = {"viscam", "solidview", "color", "colour"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        for (size_t at = 0; at + strlen(WORDS[i]) <= TITLE_BYTES; at++)
            if (strncasecmp(file + at, WORDS[i], strlen(WORDS[i])) == 0)
                return true;
    return false;
}

static uint32_t unpack(unsigned attribute, bool red_is_lowest) {
    float low = (float)(attribute & 31), middle = (float)(attribute >> 5 & 31),
          high = (float)(attribute >> 10 & 31);
    Quad levels = {red_is_lowest ? low : high, middle, red_is_lowest ? high : low, 31};
    return vertex_color(levels * (255.0F / 31));
}

static void read_materialise(const Mesh *mesh, const char *file, const uint8_t *rgb,
                             Attributes found) {
    uint32_t whole = vertex_color((Quad){rgb[0], rgb[1], rgb[2], 255});
    unsigned first = attribute_of(file, 0);
    bool is_padding = !found.varies && (first == 0 || first == TWO_SPACES);
    bool ignores_flag = found.varies && found.all_flagged; /* as MeshLab writes it */
    for (size_t facet = 0; facet < mesh->triangle_count; facet++) {
        unsigned attribute = attribute_of(file, facet);
        bool has_own = !is_padding && (ignores_flag || !(attribute & FLAG));
        mesh->colors[facet] = has_own ? unpack(attribute, true) : whole;
    }
}

static void read_viscam(const Mesh *mesh, const char *file) {
    for (size_t facet = 0; facet < mesh->triangle_count; facet++) {
        unsigned attribute = attribute_of(file, facet);
        mesh->colors[facet] = attribute & FLAG ? unpack(attribute, false) : 0;
    }
}

bool stl_read_colors(MeshBuilder *builder, const char *file) {
    static const char MARK[] = "COLOR=";
    Mesh *mesh = &builder->mesh;
    const char *mark = memmem(file, TITLE_BYTES - 4, MARK, strlen(MARK));
    Attributes found = survey(file, mesh->triangle_count);

    /* Junk is either one value throughout, or has bits where the flag says there is no colour. */
    bool viscam = found.some_flagged &&
                  (title_mentions_colors(file) || (found.varies && !found.has_unflagged_bits));
    if (!mesh->triangle_count || (!mark && !viscam))
        return true;
    if (!(mesh->colors = job_alloc(builder->job, mesh->triangle_count, sizeof *mesh->colors)))
        return false;
    if (mark)
        read_materialise(mesh, file, (const uint8_t *)mark + strlen(MARK), found);
    else
        read_viscam(mesh, file);
    return builder_color_by_triangle(builder);
}
