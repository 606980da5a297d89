// Takes single steps of gradient descent, on several threads.
#pragma once

#include "train/gradient/net.h"
#include "train/gradient/sampler.h"

typedef struct stepper stepper;

// Borrows the net and the sampler. After a failure, free the stepper all the same.
dendra_status stepper_create(dendrite_net *net, sampler *source, const loss_shape *loss,
                             unsigned threads, stepper **out, dendra_error *err);
void stepper_free(stepper *self);
// Call it before the first step, and whenever the net's dendrites have been rearranged.
void stepper_refresh(stepper *self);
void stepper_step(stepper *self, const step_sizes *sizes);
// Writes each class's total for each row of a set. No step may follow.
void stepper_score(stepper *self, const examples *set, float *totals);
