/* PPM and PGM, binary (P6, P5) and plain (P3, P2). */
#include "base/pool.h"
#include "image/decoder.h"

enum {
    CHUNK_BYTES = 128 << 10,
    TEXELS_A_TASK = 64 << 10,
    SAMPLES_AT_ONCE = 1024,
    MAX_MAXVAL = 65535,
    TOO_LARGE = 1000000000, /* numbers stop growing here */
    LONGEST_QUOTE = 20,
};

/* A stretch of a plain file's samples, cut so that it parses by itself. */
typedef struct {
    const char *start, *end;
    size_t first, count; /* of its words, which should be samples */
    const char *fault;   /* the word that parsing stopped at, or NULL */
} RasterPart;

typedef struct {
    Job *job;
    ImageRequest *request;
    const char *at, *end;
    bool plain;
    uint32_t width, height, maxval;
    size_t channels, sample_count;
    uint16_t *levels; /* each sample's share of 65535 */
    RasterPart *chunks;
    atomic_bool above_maxval;
} PpmReader;

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *line_end(const char *at, const char *end) {
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    return at;
}

static inline const char *skip_blanks(const char *at, const char *end) {
    while (at < end && (is_space(*at) || *at == '#'))
        at = *at == '#' ? line_end(at, end) : at + 1;
    return at;
}

/* Returns the end of the word at `at`, or NULL if that is not a number. */
static inline const char *read_number(const char *at, const char *end, uint32_t *number) {
    const char *start = at;
    uint32_t value = 0;
    for (; at < end && is_digit(*at); at++)
        value = value < TOO_LARGE / 10 ? 10 * value + (uint32_t)(*at - '0') : TOO_LARGE;
    *number = value;
    return at > start && (at == end || is_space(*at) || *at == '#') ? at : NULL;
}

static size_t line_of(const PpmReader *reader, const char *place) {
    size_t line = 1;
    for (const char *at = reader->request->file.data; at < place; at++)
        line += *at == '\n' || (*at == '\r' && (at + 1 == reader->end || at[1] != '\n'));
    return line;
}

static bool refuse_word(const PpmReader *reader, const char *word, const char *what, uint32_t least,
                        uint32_t most) {
    int length = 0;
    while (length < LONGEST_QUOTE && word + length < reader->end && !is_space(word[length]))
        length++;
    return image_refuse(reader->request, FAULT_CONTENT, line_of(reader, word),
                        "%s must be a whole number from %u to %u, not \"%.*s\"", what, least, most,
                        length, word);
}

static bool read_field(PpmReader *reader, const char *what, uint32_t most, uint32_t *field) {
    const char *word = skip_blanks(reader->at, reader->end);
    reader->at = read_number(word, reader->end, field);
    bool fits = reader->at && *field >= 1 && *field <= most;
    if (word == reader->end)
        image_refuse(reader->request, FAULT_CONTENT, line_of(reader, word),
                     "the file is cut off before %s", what);
    else if (!fits)
        refuse_word(reader, word, what, 1, most);
    return fits;
}

/* One blank ends a binary header. A header written as text on Windows ends in CR LF, as its
 * earlier lines then do, unless the LF is needed as the first sample. */
static void skip_header_end(PpmReader *reader, size_t raster_size) {
    const char *at = reader->at, *end = reader->end, *start = reader->request->file.data;
    if (at < end && *at == '#')
        at = line_end(at, end);
    size_t left = (size_t)(end - at);
    bool windows = left >= 2 + raster_size && at[0] == '\r' && at[1] == '\n' &&
                   (left == 2 + raster_size || memmem(start, (size_t)(at - start), "\r\n", 2));
    reader->at = at + (at < end) + windows;
}

static bool read_header(PpmReader *reader) {
    char kind = reader->at[1];
    reader->at += 2;
    reader->plain = kind == '2' || kind == '3';
    reader->channels = kind == '3' || kind == '6' ? 3 : 1;
    if (!read_field(reader, "the width", TOO_LARGE - 1, &reader->width) ||
        !read_field(reader, "the height", TOO_LARGE - 1, &reader->height) ||
        !read_field(reader, "the maxval", MAX_MAXVAL, &reader->maxval))
        return false;
    reader->sample_count = reader->channels * reader->width * reader->height;
    /* A plain sample takes two bytes, but a file that is only a little short gets a better message
     * once it has been counted. */
    size_t sample_size = !reader->plain && reader->maxval > 255 ? 2 : 1;
    if (!reader->plain)
        skip_header_end(reader, reader->sample_count * sample_size);
    size_t most_pixels = (size_t)(reader->end - reader->at) / (sample_size * reader->channels);
    /* Eight bits are exact only for a maxval that divides 255. */
    return image_accept_size(reader->job, reader->request, reader->width, reader->height,
                             (double)most_pixels) &&
           image_allocate(reader->job, &reader->request->image, 1, 255 % reader->maxval != 0);
}

static bool tabulate_levels(PpmReader *reader) {
    uint32_t maxval = reader->maxval;
    reader->levels = job_alloc(reader->job, maxval + 1, sizeof *reader->levels);
    for (uint32_t sample = 0; reader->levels && sample <= maxval; sample++)
        reader->levels[sample] = (sample * 65535 + maxval / 2) / maxval;
    return reader->levels;
}

/* Writes one channel of a texel, or for grey all three. Tasks may meet within a texel, so this
 * touches no other channel's byte. */
static inline void put_channel(uint32_t *texel, size_t channels, size_t channel, uint8_t value) {
    if (channels == 1) {
        *texel = OPAQUE | value * 0x010101U;
    } else {
        ((uint8_t *)texel)[channel] = value;
        if (channel == 2)
            ((uint8_t *)texel)[3] = 255;
    }
}

/* Stores samples from the one numbered `first` on. None is above the maxval. */
static void store_samples(const PpmReader *reader, const uint16_t *samples, size_t first,
                          size_t count) {
    uint32_t *texels = reader->request->image.texels, *low_bytes = reader->request->image.low_bytes;
    const uint16_t *levels = reader->levels;
    size_t channels = reader->channels, texel = first / channels, channel = first % channels;
    for (size_t i = 0; i < count; i++) {
        uint16_t level = levels[samples[i]];
        put_channel(&texels[texel], channels, channel, level >> 8);
        if (low_bytes)
            put_channel(&low_bytes[texel], channels, channel, level & 255);
        if (++channel == channels) {
            channel = 0;
            texel++;
        }
    }
}

static void convert_binary(void *context, size_t index, size_t worker) {
    (void)worker;
    PpmReader *reader = context;
    const uint8_t *raster = (const uint8_t *)reader->at;
    size_t first = index * TEXELS_A_TASK * reader->channels;
    size_t end = first + TEXELS_A_TASK * reader->channels;
    end = end < reader->sample_count ? end : reader->sample_count;
    if (reader->maxval == 255 && reader->channels == 3) {
        uint32_t *texel = reader->request->image.texels + index * TEXELS_A_TASK;
        for (const uint8_t *rgb = raster + first; rgb < raster + end; rgb += 3)
            *texel++ = OPAQUE | rgb[0] | rgb[1] << 8 | rgb[2] << 16;
        return;
    }
    uint16_t samples[SAMPLES_AT_ONCE];
    for (size_t count; first < end; first += count) {
        for (count = 0; count < COUNT_OF(samples) && first + count < end; count++) {
            size_t i = first + count;
            samples[count] =
                reader->maxval > 255 ? raster[2 * i] << 8 | raster[2 * i + 1] : raster[i];
            if (samples[count] > reader->maxval) {
                reader->above_maxval = true;
                return;
            }
        }
        store_samples(reader, samples, first, count);
    }
}

static bool read_binary(PpmReader *reader) {
    size_t tasks = ((size_t)reader->width * reader->height + TEXELS_A_TASK - 1) / TEXELS_A_TASK;
    return job_parallel(reader->job, tasks, convert_binary, reader) &&
           (!reader->above_maxval ||
            image_refuse(reader->request, FAULT_CONTENT, 0, "a sample is above the maxval of %u",
                         reader->maxval));
}

/* The first place from `at` on that is in neither a word nor a comment. `start` is such a place. */
static const char *chunk_end(const char *start, const char *at, const char *end) {
    while (at < end && !is_space(*at))
        at++;
    const char *comment = memrchr(start, '#', (size_t)(at - start));
    const char *after = comment ? line_end(comment, end) : at;
    return after > at ? after : at;
}

typedef uint8_t Sixteen __attribute__((vector_size(16), aligned(1), may_alias));

static inline Sixteen spaces_at(const char *at) {
    Sixteen text = *(const Sixteen *)at;
    return (Sixteen)((text == ' ') | ((Sixteen)(text - '\t') <= '\r' - '\t'));
}

/* In text without comments. */
static size_t count_words(const char *at, const char *end) {
    size_t count = at < end && !is_space(*at);
    while (end - at > (ptrdiff_t)sizeof(Sixteen)) {
        Sixteen starts = {0};
        for (int i = 0; i < UINT8_MAX && end - at > (ptrdiff_t)sizeof starts; i++) {
            starts -= spaces_at(at) & ~spaces_at(at + 1);
            at += sizeof starts;
        }
        for (size_t lane = 0; lane < sizeof starts; lane++)
            count += starts[lane];
    }
    for (; end - at > 1; at++)
        count += is_space(at[0]) && !is_space(at[1]);
    return count;
}

static void count_chunk(void *context, size_t index, size_t worker) {
    (void)worker;
    RasterPart *chunk = &((const PpmReader *)context)->chunks[index];
    for (const char *at = chunk->start; at < chunk->end;) {
        const char *comment = memchr(at, '#', (size_t)(chunk->end - at));
        chunk->count += count_words(at, comment ? comment : chunk->end);
        at = comment ? line_end(comment, chunk->end) : chunk->end;
    }
}

static void parse_chunk(void *context, size_t index, size_t worker) {
    (void)worker;
    const PpmReader *reader = context;
    RasterPart *chunk = &reader->chunks[index];
    const char *at = chunk->start, *end = chunk->end;
    uint16_t samples[SAMPLES_AT_ONCE];
    for (size_t done = 0, count; done < chunk->count; done += count) {
        count = chunk->count - done < SAMPLES_AT_ONCE ? chunk->count - done : SAMPLES_AT_ONCE;
        for (size_t i = 0; i < count; i++) {
            uint32_t sample;
            const char *word = skip_blanks(at, end);
            at = read_number(word, end, &sample);
            if (!at || sample > reader->maxval) {
                chunk->fault = word;
                return;
            }
            samples[i] = sample;
        }
        store_samples(reader, samples, chunk->first + done, count);
    }
}

/* Counts the words of each chunk first, so that all can then be parsed straight into place. What
 * follows the last sample is ignored. */
static bool read_plain(PpmReader *reader) {
    size_t chunk_count = 0, samples = 0;
    reader->chunks = job_alloc(reader->job, (size_t)(reader->end - reader->at) / CHUNK_BYTES + 1,
                               sizeof(RasterPart));
    if (!reader->chunks)
        return false;
    for (const char *at = reader->at, *end = reader->end, *next; at < end; at = next) {
        next = end - at > CHUNK_BYTES ? chunk_end(at, at + CHUNK_BYTES, end) : end;
        reader->chunks[chunk_count++] = (RasterPart){.start = at, .end = next};
    }
    if (!job_parallel(reader->job, chunk_count, count_chunk, reader))
        return false;
    for (RasterPart *chunk = reader->chunks; chunk < reader->chunks + chunk_count; chunk++) {
        size_t wanted = reader->sample_count - samples;
        chunk->first = samples;
        chunk->count = chunk->count < wanted ? chunk->count : wanted;
        samples += chunk->count;
    }
    if (!job_parallel(reader->job, chunk_count, parse_chunk, reader))
        return false;
    for (size_t i = 0; i < chunk_count; i++)
        if (reader->chunks[i].fault)
            return refuse_word(reader, reader->chunks[i].fault, "a sample", 0, reader->maxval);
    return samples == reader->sample_count ||
           image_refuse(reader->request, FAULT_CONTENT, line_of(reader, reader->end - 1),
                        "the file is cut off after %zu of its %zu samples", samples,
                        reader->sample_count);
}

bool ppm_decode(Job *job, ImageRequest *request) {
    Bytes file = without_utf8_mark(request->file);
    PpmReader reader = {
        .job = job, .request = request, .at = file.data, .end = file.data + file.size};
    bool decoded = read_header(&reader) && tabulate_levels(&reader) &&
                   (reader.plain ? read_plain(&reader) : read_binary(&reader));
    job_free(job, reader.levels);
    job_free(job, reader.chunks);
    return decoded;
}
