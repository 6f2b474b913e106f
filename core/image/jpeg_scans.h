/* A progressive JPEG comes in scans, from coarse to fine, and libjpeg decodes them all even for a
 * reduced image. Most of them, and most of the time, go to detail that such an image can't show. */
#pragma once

#include <stdio.h>

#include <jpeglib.h>

#include "base/memory.h"

/* After jpeg_read_header, and with `scale_denom` set. `coarse` becomes a copy of the file
 * without those scans, in the job's memory; or stays empty if all are needed. */
bool jpeg_drop_fine_scans(Job *job, const struct jpeg_decompress_struct *jpeg, Bytes file,
                          Bytes *coarse);
