/* The materials of surfaces that were given none. */
#pragma once

#include "input/asset/asset.h"

/* For a model, and for any shape in the studio. */
AssetMaterial default_clay(void);

/* For a shape before any `usemtl`, in the classic look. */
AssetMaterial default_white(void);
