#include "image/jpeg_scans.h"

enum {
    START_OF_SCAN = 0xda,
    /* A low frequency may be off by this much. A pixel takes an eighth of that, so up to 3 levels
     * of 255, and about 1 on average. */
    TOLERATED_ERROR = 24,
};

/* A marker with its parameters and, for a scan, its data. See ITU-T T.81, annex B. */
typedef struct {
    Bytes bytes;
    bool is_irregular, is_ac_scan;
    unsigned component, first_coefficient;
    unsigned missing_bits; /* of its coefficients before this scan; 0 in their first */
} Segment;

static const uint8_t *end_of_scan_data(const uint8_t *at, const uint8_t *end) {
    for (; at < end && (at = memchr(at, 0xff, (size_t)(end - at - 1))); at += 2)
        if (at[1] && (at[1] & ~7) != JPEG_RST0)
            return at;
    return end;
}

/* The end marker, or whatever isn't a whole segment, takes the rest of the file with it. */
static Segment take_segment(Bytes *rest) {
    const uint8_t *start = (const uint8_t *)rest->data;
    Segment segment = {*rest, .is_irregular = rest->size < 2 || start[1] != JPEG_EOI};
    size_t size = rest->size < 4 ? 0 : 2 + (size_t)(start[2] << 8 | start[3]);
    if (size >= 4 && size <= rest->size && start[0] == 0xff && start[1] != 0xff &&
        start[1] != JPEG_EOI) {
        segment.is_irregular = false;
        bool is_scan = start[1] == START_OF_SCAN;
        if (is_scan && size == 10 && start[7] > 0)
            segment = (Segment){*rest, false, true, start[5], start[7], start[9] >> 4};
        segment.bytes.size =
            is_scan ? (size_t)(end_of_scan_data(start + size, start + rest->size) - start) : size;
    }
    *rest = (Bytes){rest->data + segment.bytes.size, rest->size - segment.bytes.size};
    return segment;
}

static const jpeg_component_info *component_of(const struct jpeg_decompress_struct *jpeg,
                                               const Segment *scan) {
    for (int i = 0; i < jpeg->num_components; i++)
        if ((unsigned)jpeg->comp_info[i].component_id == scan->component)
            return &jpeg->comp_info[i];
    return NULL;
}

/* In zigzag order, the last coefficient that a block of the reduced size can show. */
static unsigned last_shown(const struct jpeg_decompress_struct *jpeg,
                           const jpeg_component_info *component) {
    unsigned side =
        DCTSIZE * jpeg->max_h_samp_factor / component->h_samp_factor / jpeg->scale_denom;
    return side > DCTSIZE / 2 ? DCTSIZE2 : 2 * side * (side - 1);
}

/* A refinement builds on all the scans before it, so one that is needed keeps them all. */
static bool is_needed_refinement(const struct jpeg_decompress_struct *jpeg, const Segment *scan) {
    const jpeg_component_info *component = component_of(jpeg, scan);
    if (!component || component->quant_tbl_no >= NUM_QUANT_TBLS ||
        !jpeg->quant_tbl_ptrs[component->quant_tbl_no])
        return true;
    unsigned step = jpeg->quant_tbl_ptrs[component->quant_tbl_no]->quantval[DCTSIZE + 1];
    return scan->missing_bits && scan->first_coefficient <= last_shown(jpeg, component) &&
           step << scan->missing_bits > TOLERATED_ERROR;
}

bool jpeg_drop_fine_scans(Job *job, const struct jpeg_decompress_struct *jpeg, Bytes file,
                          Bytes *coarse) {
    const Bytes segments = {file.data + 2, file.size - 2};
    for (Bytes rest = segments; rest.size;) {
        Segment segment = take_segment(&rest);
        if (segment.is_irregular || (segment.is_ac_scan && is_needed_refinement(jpeg, &segment)))
            return true;
    }
    char *copy = job_alloc(job, file.size, 1);
    if (!copy)
        return false;
    char *at = mempcpy(copy, file.data, 2);
    for (Bytes rest = segments; rest.size;) {
        Segment segment = take_segment(&rest);
        if (!segment.is_ac_scan ||
            (!segment.missing_bits &&
             segment.first_coefficient <= last_shown(jpeg, component_of(jpeg, &segment))))
            at = mempcpy(at, segment.bytes.data, segment.bytes.size);
    }
    *coarse = (Bytes){copy, (size_t)(at - copy)};
    return true;
}
