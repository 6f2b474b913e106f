/* From the build's items, through their components, to instances. */
#pragma once

#include "input/3mf/reader.h"

bool threemf_build(ThreeMf *reader);
