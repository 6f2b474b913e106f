/* Callbacks that tie libpng to a job, which is its memory pointer. Since the job owns every block,
 * a libpng struct that is left by longjmp needs no destroying. */
#pragma once

#include <png.h>

#include "base/memory.h"

static inline png_voidp glue_allocate(png_structp png, png_alloc_size_t size) {
    return job_alloc(png_get_mem_ptr(png), size, 1);
}

static inline void glue_free(png_structp png, png_voidp block) {
    job_free(png_get_mem_ptr(png), block);
}

static inline void glue_ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}
