#include "image/formats.h"

#include <ctype.h>

#include "image/decoder.h"

#define MAGIC(text)                                                                                \
    { text, sizeof(text) - 1 }

static bool has_netpbm_type(Bytes file, const char *types) {
    file = without_utf8_mark(file);
    return file.size > 2 && file.data[0] == 'P' && file.data[1] && strchr(types, file.data[1]) &&
           (isspace((uint8_t)file.data[2]) || file.data[2] == '#');
}

static bool is_ppm(Bytes file) {
    return has_netpbm_type(file, "2356");
}

static bool is_other_netpbm(Bytes file) {
    return has_netpbm_type(file, "147Ff");
}

/* "BM" may start a text, but no text has a small number where the header's size stands. */
static bool is_bmp(Bytes file) {
    return file.size >= 18 && memcmp(file.data + 15, "\0\0", 3) == 0;
}

static bool is_tga(Bytes file) {
    if (file.size < TGA_HEADER_BYTES)
        return false;
    const uint8_t *header = (const uint8_t *)file.data;
    unsigned has_palette = header[1], type = header[2] & ~8U /* run lengths */, bits = header[16];
    return has_palette <= 1 && type >= 1 && type <= 3 &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

const ImageFormat IMAGE_FORMATS[] = {
    {"PNG", {".png"}, {MAGIC("\x89PNG")}, .decode = png_decode},
    {"JPEG", {".jpg", ".jpeg"}, {MAGIC("\xff\xd8\xff")}, .decode = jpeg_decode},
    {"WebP", {".webp"}, {MAGIC("WEBPVP8")}, 8, .decode = webp_decode, .library = "webp"},
    {"TIFF",
     {".tif", ".tiff"},
     {MAGIC("II*\0"), MAGIC("MM\0*"), MAGIC("II+\0"), MAGIC("MM\0+")},
     .decode = tiff_decode,
     .library = "tiff"},
    {"BMP", {".bmp"}, {MAGIC("BM")}, .confirm = is_bmp, .decode = stb_decode, .library = "stb"},
    {"TGA", {".tga"}, .confirm = is_tga, .guessed = true, .decode = stb_decode, .library = "stb"},
    {"PPM", {".ppm", ".pgm", ".pnm"}, .confirm = is_ppm, .decode = ppm_decode, .uses_pool = true},
    {"PSD", {".psd"}, {MAGIC("8BPS")}, .decode = stb_decode, .library = "stb"},
    {"GIF", {".gif"}, {MAGIC("GIF87a"), MAGIC("GIF89a")}, .decode = stb_decode, .library = "stb"},
    {"Radiance", {".hdr"}, {MAGIC("#?RADIANCE"), MAGIC("#?RGBE")}, .decode = radiance_decode},
    {"OpenEXR", {".exr"}, {MAGIC("v/1\x01")}, .decode = exr_decode, .library = "tinyexr"},

    {"DDS", .signatures = {MAGIC("DDS |")}},
    {"KTX", .signatures = {MAGIC("\xabKTX")}},
    {"AVIF", .signatures = {MAGIC("ftypavi")}, .offset = 4},
    {"HEIC", .signatures = {MAGIC("ftyphei")}, .offset = 4},
    {"JPEG 2000", .signatures = {MAGIC("jP  \r\n")}, .offset = 4},
    {"JPEG XL", .signatures = {MAGIC("\xff\x0a"), MAGIC("\0\0\0\x0cJXL ")}},
    {"QOI", .signatures = {MAGIC("qoif")}},
    {"PBM, PAM and PFM", .confirm = is_other_netpbm},
    {"SVG", .signatures = {MAGIC("<svg")}},
    {0},
};

static bool has_signature(Bytes file, const ImageFormat *format) {
    for (size_t i = 0; i < COUNT_OF(format->signatures); i++) {
        Bytes signature = format->signatures[i];
        if (signature.size && file.size >= format->offset + signature.size &&
            memcmp(file.data + format->offset, signature.data, signature.size) == 0)
            return true;
    }
    return !format->signatures->size;
}

static const ImageFormat *find_format(Bytes file, bool guessed) {
    for (const ImageFormat *format = IMAGE_FORMATS; format->name; format++)
        if (format->guessed == guessed && has_signature(file, format) &&
            (!format->confirm || format->confirm(file)))
            return format;
    return NULL;
}

const ImageFormat *image_format(Bytes file) {
    return find_format(file, false);
}

const ImageFormat *image_format_guess(Bytes file) {
    const ImageFormat *format = image_format(file);
    return format ? format : find_format(file, true);
}

bool is_lfs_pointer(Bytes file) {
    static const ImageFormat POINTER = {.signatures = {MAGIC("version https://git-lfs.")}};
    return has_signature(file, &POINTER);
}
