/* The sRGB transfer function (IEC 61966-2-1), for levels from 0 to 1. */
#pragma once

float srgb_decode(float level);
float srgb_encode(float linear);
