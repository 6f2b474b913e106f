#include "image/encoder.h"

#include "libraries/webp.h"

Encoder *encoder_begin(Job *job, Encoding encoding) {
    return encoding.format == FORMAT_JPEG   ? jpeg_writer_begin(job, encoding)
           : encoding.format == FORMAT_WEBP ? webp_writer_begin(job, encoding)
                                            : png_writer_begin(job, encoding);
}

bool encoder_foresee(Job *job, PictureFormat format) {
    return format != FORMAT_WEBP || webp_library(job);
}
