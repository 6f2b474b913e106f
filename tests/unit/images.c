#include "images.h"

#include <stdlib.h>

bool image_decode(Job *job, const char *name, Bytes file, Image *image, Problem *flaw) {
    ImageRequest order = {.name = name, .file = file};
    bool going = images_decode(job, &order, 1);
    *image = order.image;
    *flaw = order.flaw;
    return going && !flaw->fault;
}

Image reduced(Job *job, Bytes file, uint32_t enough_side, bool srgb) {
    ImageRequest request = {.name = "map", .file = file, .enough_side = enough_side, .srgb = srgb};
    if (!images_decode(job, &request, 1) || request.flaw.fault)
        fail_msg("%s", job->failed ? job->problem.detail : request.flaw.detail);
    return request.image;
}

Image decoded(Job *job, Bytes file) {
    return reduced(job, file, 0, false);
}

uint32_t channel_at(const Image *image, size_t texel, int channel) {
    const uint32_t *low_bytes = image->low_bytes ? image->low_bytes : image->texels;
    return (image->texels[texel] >> 8 * channel & 255) << 8 |
           (low_bytes[texel] >> 8 * channel & 255);
}

void assert_flaw(Job *job, Bytes file, Fault fault, size_t line, const char *words) {
    size_t held = job->bytes_held;
    Image image;
    Job flawed;
    assert_false(image_decode(job, "map", file, &image, &flawed.problem));
    assert_problem(&flawed, fault, line, words);
    assert_string_equal(flawed.problem.file, "map");
    assert_false(job->failed);
    assert_int_equal(job->bytes_held, held);
}

/* Works on a copy of the exact size, so that a sanitizer sees any read past its end. */
static Fault try_decoding(Job *job, Bytes file) {
    char *copy = memcpy(malloc(file.size + !file.size), file.data, file.size);
    Image image;
    Problem flaw;
    bool succeeded = image_decode(job, "map", (Bytes){copy, file.size}, &image, &flaw);
    Fault fault = job->failed ? job->problem.fault : flaw.fault;
    free(copy);
    job_restart(job);
    assert_int_equal(succeeded, fault == FAULT_NONE);
    return fault;
}

void assert_survives_mishaps(const Job *parent, Bytes file, size_t spare_bytes) {
    Job job;
    Budget budget = {.limit = parent->budget->limit};
    job_begin(&job, &budget, parent->pool, DEFAULT_LIMITS);
    job.load_library = parent->load_library;
    for (size_t size = 0; size <= file.size; size++) {
        Fault fault = try_decoding(&job, (Bytes){file.data, size});
        if (size + spare_bytes < file.size)
            assert_true(fault == FAULT_CONTENT || fault == FAULT_UNSUPPORTED);
    }
    for (int cancel = 0; cancel < 2; cancel++) {
        size_t turn = 0;
        Fault fault;
        do {
            *(cancel ? &job.failing_checkpoint : &job.failing_allocation) = ++turn;
            fault = try_decoding(&job, file);
        } while (fault == (cancel ? FAULT_CANCELLED : FAULT_BUSY));
        assert_int_equal(fault, FAULT_NONE);
        assert_true(turn > 1);
    }
    job_end(&job);
}
