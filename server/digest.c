#include "digest.h"

#include <nettle/base16.h>
#include <nettle/version.h>
#include <unistd.h>

Hash hash_begin(void) {
    Hash hash;
    sha256_init(&hash);
    return hash;
}

void hash_add(Hash *hash, Bytes bytes) {
    sha256_update(hash, bytes.size, (const uint8_t *)bytes.data);
}

void hash_add_text(Hash *hash, const char *text) {
    hash_add(hash, (Bytes){text, strlen(text) + 1});
}

Digest hash_end(Hash *hash) {
    uint8_t raw[SHA256_DIGEST_SIZE];
#if NETTLE_VERSION_MAJOR < 4
    sha256_digest(hash, sizeof raw, raw);
#else
    sha256_digest(hash, raw);
#endif
    Digest digest = {""};
    base16_encode_update(digest.text, sizeof raw, raw);
    return digest;
}

Digest digest_of(Bytes bytes) {
    Hash hash = hash_begin();
    hash_add(&hash, bytes);
    return hash_end(&hash);
}

Digest digest_of_file(int file) {
    if (file < 0)
        return (Digest){""};
    Hash hash = hash_begin();
    char block[32 << 10];
    ssize_t got;
    while ((got = read(file, block, sizeof block)) > 0)
        hash_add(&hash, (Bytes){block, (size_t)got});
    close(file);
    return got ? (Digest){""} : hash_end(&hash);
}
