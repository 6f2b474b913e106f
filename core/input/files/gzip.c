#include "input/files/gzip.h"

#include <isa-l/igzip_lib.h>

enum { INPUT_A_STEP = 1 << 20 };

struct Gzip {
    Job *job;
    Place place;
    Bytes rest;
    struct inflate_state inflater;
};

bool is_gzip(Bytes content) {
    return content.size >= 3 && memcmp(content.data, "\x1f\x8b\x08", 3) == 0;
}

Gzip *gzip_open(Job *job, const char *file, Bytes packed) {
    Gzip *gzip = job_alloc(job, 1, sizeof *gzip);
    if (!gzip)
        return NULL;
    gzip->job = job;
    gzip->place = (Place){file, 0};
    gzip->rest = packed;
    isal_inflate_init(&gzip->inflater);
    gzip->inflater.block_state = ISAL_BLOCK_FINISH;
    return gzip;
}

static bool fail_damaged(const Gzip *gzip, const char *reason) {
    return job_fail(gzip->job, FAULT_CONTENT, gzip->place,
                    "the gzip file is damaged or cut off (%s); pack or fetch it again", reason);
}

static void offer_input(Gzip *gzip) {
    gzip->inflater.next_in = (uint8_t *)gzip->rest.data;
    gzip->inflater.avail_in = gzip->rest.size < INPUT_A_STEP ? gzip->rest.size : INPUT_A_STEP;
}

static void drop_used_input(Gzip *gzip) {
    size_t used = (size_t)((const char *)gzip->inflater.next_in - gzip->rest.data);
    gzip->rest = (Bytes){gzip->rest.data + used, gzip->rest.size - used};
}

/* A file is a series of members, each with a header and a checksum. */
static bool begin_member(Gzip *gzip) {
    struct isal_gzip_header header;
    isal_gzip_header_init(&header);
    isal_inflate_reset(&gzip->inflater);
    gzip->inflater.crc_flag = ISAL_GZIP_NO_HDR_VER;
    offer_input(gzip);
    if (isal_read_gzip_header(&gzip->inflater, &header) != ISAL_DECOMP_OK)
        return fail_damaged(gzip, "its header is wrong");
    drop_used_input(gzip);
    return true;
}

static bool inflate_step(Gzip *gzip) {
    struct inflate_state *inflater = &gzip->inflater;
    offer_input(gzip);
    int status = isal_inflate(inflater);
    if (status == ISAL_INCORRECT_CHECKSUM)
        return fail_damaged(gzip, "its checksum is wrong");
    if (status != ISAL_DECOMP_OK)
        return fail_damaged(gzip, "it can't be inflated");
    drop_used_input(gzip);
    return gzip->rest.size || !inflater->avail_out || inflater->block_state == ISAL_BLOCK_FINISH ||
           fail_damaged(gzip, "it ends early");
}

bool gzip_read(Gzip *gzip, char *buffer, uint32_t room, size_t *size) {
    struct inflate_state *inflater = &gzip->inflater;
    for (*size = 0; *size < room; *size = room - inflater->avail_out) {
        bool between_members = inflater->block_state == ISAL_BLOCK_FINISH;
        if (between_members && !is_gzip(gzip->rest))
            break; /* like gzip itself, pass over padding at the end */
        if (!job_continues(gzip->job) || (between_members && !begin_member(gzip)))
            return false;
        inflater->next_out = (uint8_t *)buffer + *size;
        inflater->avail_out = room - *size;
        if (!inflate_step(gzip))
            return false;
    }
    return true;
}
