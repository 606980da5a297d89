// What a model of rules needs beside them, all measured on the pool's probes.
#pragma once

#include "train/rules/pool.h"

// Raises every class's threshold alike, until a share of at most `reject` of the probes is below.
void finish_thresholds(const pool *source, const rule_class *classes, double reject,
                       dendra_model *model);
// A feature's importance is its share of the votes that single tests hold back.
void finish_importances(const pool *source, const grid *table, const rule_class *classes,
                        dendra_model *model);
