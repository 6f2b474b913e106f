#include "input/scene/transforms.h"

#include "input/text/lexer.h"

bool fail_flattened(Job *job, Place place) {
    return job_fail(job, FAULT_CONTENT, place,
                    "the shape is scaled too unevenly to be turned: expected factors that are "
                    "closer to one another");
}

bool fail_too_far(Job *job, Place place) {
    return job_fail(job, FAULT_CONTENT, place,
                    "the shape ends up too far away: expected it within %g of the origin",
                    MAX_MAGNITUDE);
}

bool compose_soundly(Job *job, Place place, const Affine *outer, const Affine *inner,
                     Affine *result) {
    double volume = affine_determinant(outer) * affine_determinant(inner);
    *result = affine_compose(outer, inner);
    for (int axis = 0; axis < 3; axis++)
        if (fabs(result->shift.at[axis]) > MAX_MAGNITUDE)
            return fail_too_far(job, place);
    return keeps_volume(result, volume) || fail_flattened(job, place);
}
