#include "image/png_feed.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

#include "base/memory.h"

enum {
    CHUNK_HEADER = 8, /* length and type */
    CHECKSUM = 4,
    ZLIB_HEADER = 2,
    BLOCK_HEADER = 5,
    BLOCK_BYTES = UINT16_MAX,
};

struct PngFeed {
    Job *job;
    Bytes rest;  /* of the file */
    Bytes ready; /* the rest of the made-up chunk */
    Bytes block; /* the image data in it */
    bool inflating;
    uint32_t header_left; /* bytes of the file's zlib header that are yet to be skipped */
    uint32_t adler;
    struct inflate_state inflater;
    uint8_t chunk[CHUNK_HEADER + ZLIB_HEADER + BLOCK_HEADER + BLOCK_BYTES + 2 * CHECKSUM];
};

static uint8_t *take(png_structp png, Bytes *from, size_t size) {
    if (size > from->size)
        png_error(png, "the file is cut off");
    *from = (Bytes){from->data + size, from->size - size};
    return (uint8_t *)from->data - size;
}

static bool image_data_is_next(const PngFeed *feed) {
    return feed->rest.size >= CHUNK_HEADER && memcmp(feed->rest.data + 4, "IDAT", 4) == 0;
}

static void take_real_chunk(png_structp png, PngFeed *feed) {
    bool is_image_data = image_data_is_next(feed);
    uint8_t *header = take(png, &feed->rest, CHUNK_HEADER);
    if (!is_image_data)
        png_error(png, "its image data is cut off");
    uint32_t size = png_get_uint_31(png, header);
    uint8_t *data = take(png, &feed->rest, (size_t)size + CHECKSUM);
    if (crc32_gzip_refl(0, header + 4, 4 + size) != png_get_uint_32(data + size))
        png_error(png, "its image data fails its checksum");
    uint32_t skipped = size < feed->header_left ? size : feed->header_left;
    feed->header_left -= skipped;
    feed->inflater.next_in = data + skipped;
    feed->inflater.avail_in = size - skipped;
}

/* Fills the block unless the data ends first. Returns its size. */
static size_t inflate_block(png_structp png, PngFeed *feed, uint8_t *block) {
    struct inflate_state *inflater = &feed->inflater;
    inflater->next_out = block;
    inflater->avail_out = BLOCK_BYTES;
    for (;; take_real_chunk(png, feed)) {
        if (!job_continues(feed->job))
            png_longjmp(png, 1);
        if (isal_inflate(inflater) != ISAL_DECOMP_OK)
            png_error(png, "its image data can't be inflated");
        if (inflater->avail_out == 0 || inflater->block_state == ISAL_BLOCK_FINISH)
            return BLOCK_BYTES - inflater->avail_out;
    }
}

/* An IDAT chunk of one stored block. Its CRC is blank, since libpng is told not to look. */
static void make_chunk(png_structp png, PngFeed *feed) {
    uint8_t *at = mempcpy(feed->chunk + 4, "IDAT\x78\x01", feed->inflating ? 4 : 4 + ZLIB_HEADER);
    size_t size = inflate_block(png, feed, at + BLOCK_HEADER);
    bool last = feed->inflater.block_state == ISAL_BLOCK_FINISH;
    at = mempcpy(at, (uint8_t[]){last, size, size >> 8, ~size, ~size >> 8}, BLOCK_HEADER);
    feed->block = (Bytes){(const char *)at, size};
    feed->adler = isal_adler32(feed->adler, at, size);
    at += size;
    if (last) {
        png_save_uint_32(at, feed->adler);
        at += CHECKSUM;
    }
    png_save_uint_32(at, 0);
    png_save_uint_32(feed->chunk, at - feed->chunk - CHUNK_HEADER);
    feed->ready = (Bytes){(const char *)feed->chunk, at + CHECKSUM - feed->chunk};
    feed->inflating = true;
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_NO_CHANGE);
}

/* libpng never reads across the end of a chunk. */
static void on_read(png_structp png, png_bytep data, size_t size) {
    PngFeed *feed = png_get_io_ptr(png);
    if (!job_continues(feed->job))
        png_longjmp(png, 1);
    if (png_get_io_state(png) & PNG_IO_CHUNK_HDR && (feed->inflating || image_data_is_next(feed)))
        make_chunk(png, feed);
    memcpy(data, take(png, feed->inflating ? &feed->ready : &feed->rest, size), size);
}

void png_feed_read_rows(png_structp png, uint8_t *data, size_t size) {
    PngFeed *feed = png_get_io_ptr(png);
    while (size) {
        if (!feed->block.size && feed->inflater.block_state == ISAL_BLOCK_FINISH)
            png_error(png, "its image data is cut off");
        if (!feed->block.size)
            feed->block = (Bytes){(const char *)feed->chunk, inflate_block(png, feed, feed->chunk)};
        size_t part = size < feed->block.size ? size : feed->block.size;
        data = mempcpy(data, take(png, &feed->block, part), part);
        size -= part;
    }
}

PngFeed *png_feed_begin(Job *job, png_structp png, Bytes file) {
    PngFeed *feed = job_alloc(job, 1, sizeof *feed);
    if (!feed)
        return NULL;
    feed->job = job;
    feed->rest = file;
    feed->inflating = false;
    feed->header_left = ZLIB_HEADER;
    feed->adler = 1;
    isal_inflate_init(&feed->inflater);
    png_set_read_fn(png, feed, on_read);
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
    return feed;
}
