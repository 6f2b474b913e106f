/* Checks that the tests of all image formats share. */
#pragma once

#include "unit.h"

#include "image/image.h"

Image decoded(Job *job, Bytes file);

Image reduced(Job *job, Bytes file, uint32_t enough_side, bool srgb);

/* A channel, 0 to 65535. */
uint32_t channel_at(const Image *image, size_t texel, int channel);

/* The file is refused with this flaw, without failing the job or keeping any memory. */
void assert_flaw(Job *job, Bytes file, Fault fault, size_t line, const char *words);

/* Cuts the file at every length, and fails each allocation and checkpoint in turn. The last
 * `spare_bytes` hold no pixels; any shorter file must be refused. */
void assert_survives_mishaps(const Job *job, Bytes file, size_t spare_bytes);

/* One file through images_decode. False if the job fails or the file has a flaw. */
bool image_decode(Job *job, const char *name, Bytes file, Image *image, Problem *flaw);
