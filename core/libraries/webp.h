/* libwebp. */
#pragma once

#include <webp/decode.h>
#include <webp/encode.h>

#include "libraries/library.h"

#define WEBP_FUNCTIONS(F)                                                                          \
    F(WebPInitDecoderConfigInternal)                                                               \
    F(WebPGetFeaturesInternal)                                                                     \
    F(WebPDecode)                                                                                  \
    F(WebPConfigInitInternal)                                                                      \
    F(WebPPictureInitInternal)                                                                     \
    F(WebPPictureFree)                                                                             \
    F(WebPEncode)

LIBRARY(webp, WebpLibrary, WEBP_FUNCTIONS)
