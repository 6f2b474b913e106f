/* What a worker says of its job, checked and copied into the supervisor's. */
#pragma once

#include "supervisor/attempt.h"

/* For MESSAGE_PICTURE, MESSAGE_JSON and MESSAGE_NAME. */
bool results_take_output(Attempt *attempt, Message message);

bool results_take_difference(Attempt *attempt, Message message);
bool results_take_warning(Attempt *attempt, Message message);

/* For MESSAGE_END. True if the job succeeded. */
bool results_take_end(Attempt *attempt, Message message);
