/* libwebp. */
#pragma once

#include <webp/decode.h>

#include "libraries/library.h"

#define WEBP_FUNCTIONS(F)                                                                          \
    F(WebPInitDecoderConfigInternal)                                                               \
    F(WebPGetFeaturesInternal)                                                                     \
    F(WebPDecode)

LIBRARY(webp, WebpLibrary, WEBP_FUNCTIONS)
