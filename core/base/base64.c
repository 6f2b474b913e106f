#include "base/base64.h"

#include <ctype.h>

#include "base/memory.h"
#include "base/pool.h"

/* A quantum is four digits, which hold three bytes. */
enum { QUANTA_PER_RUN = 1 << 16 };

typedef struct {
    int8_t values[256]; /* negative for what is no digit */
    const uint8_t *digits;
    uint8_t *bytes;
    atomic_bool invalid;
} Decoder;

/* Returns a negative number if there is a stranger among the digits. */
static inline int32_t decode_quantum(const int8_t *values, const uint8_t *digits, uint8_t *bytes) {
    int32_t bits = values[digits[0]] * (1 << 18) | values[digits[1]] * (1 << 12) |
                   values[digits[2]] * (1 << 6) | values[digits[3]];
    bytes[0] = (uint8_t)(bits >> 16);
    bytes[1] = (uint8_t)(bits >> 8);
    bytes[2] = (uint8_t)bits;
    return bits;
}

static void decode_run(void *context, size_t begin, size_t end) {
    Decoder *decoder = context;
    const uint8_t *digits = decoder->digits;
    uint8_t *bytes = decoder->bytes;
    int32_t all = 0;
    for (size_t i = begin; i < end; i++)
        all |= decode_quantum(decoder->values, digits + 4 * i, bytes + 3 * i);
    if (all < 0)
        decoder->invalid = true;
}

static bool decode_unspaced(Job *job, Bytes text, Bytes *content) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int i = 0; i < 2 && text.size && text.data[text.size - 1] == '='; i++)
        text.size--;
    size_t quanta = text.size / 4, rest = text.size % 4;
    Decoder decoder = {.digits = (const uint8_t *)text.data,
                       .bytes = job_alloc(job, quanta + 1, 3)};
    memset(decoder.values, -1, sizeof decoder.values);
    for (int8_t value = 0; value < 64; value++)
        decoder.values[(uint8_t)DIGITS[value]] = value;
    if (!decoder.bytes || !job_parallel_ranges(job, quanta, QUANTA_PER_RUN, decode_run, &decoder))
        return false;

    uint8_t last[4] = {'A', 'A', 'A', 'A'};
    memcpy(last, text.data + 4 * quanta, rest);
    *content = (Bytes){(const char *)decoder.bytes, text.size * 3 / 4};
    if (decode_quantum(decoder.values, last, decoder.bytes + 3 * quanta) < 0 || decoder.invalid ||
        rest == 1) {
        job_free(job, decoder.bytes);
        *content = (Bytes){0};
    }
    return true;
}

bool base64_decode(Job *job, Bytes text, Bytes *content) {
    if (!decode_unspaced(job, text, content))
        return false;
    if (content->data)
        return true;
    char *digits = job_alloc(job, text.size, 1);
    size_t count = 0;
    for (size_t i = 0; digits && i < text.size; i++)
        if (!isspace((uint8_t)text.data[i]))
            digits[count++] = text.data[i];
    bool done = digits && decode_unspaced(job, (Bytes){digits, count}, content);
    job_free(job, digits);
    return done;
}
