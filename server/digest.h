/* SHA-256. */
#pragma once

#include <nettle/sha2.h>

#include "base/bytes.h"

typedef struct sha256_ctx Hash;

/* In hexadecimal. */
typedef struct {
    char text[2 * SHA256_DIGEST_SIZE + 1];
} Digest;

Hash hash_begin(void);
void hash_add(Hash *hash, Bytes bytes);

/* With its terminator, so that two texts can't run together. */
void hash_add_text(Hash *hash, const char *text);
Digest hash_end(Hash *hash);

Digest digest_of(Bytes bytes);

/* Reads the file to its end, and closes it. The text is empty if that fails, or if `file` is -1. */
Digest digest_of_file(int file);
