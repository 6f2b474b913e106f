#include "image/srgb.h"

#include <math.h>

float srgb_decode(float level) {
    return (float)(level <= SRGB_TOE ? level / SRGB_SLOPE : pow((level + 0.055) / 1.055, 2.4));
}

float srgb_encode(float linear) {
    return (float)(linear <= 0.0031308 ? linear * SRGB_SLOPE
                                       : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}
