// Suits a net and its schedule to the table, with one rule for all tables.
#pragma once

#include "train/gradient/descent.h"

// How closely a net follows its rows. Held-out rows choose among these.
typedef enum { RECIPE_SMOOTH, RECIPE_SHARP, RECIPE_GENTLE, RECIPES } recipe;

// What a model may hold.
typedef struct {
  size_t pairs;
  size_t cells, features; // of the ring that it is for
  bool fixed;             // by the user, so the model should fill it
} model_room;

dendra_status plan_room(const coded_table *table, const dendra_train_options *options,
                        model_room *out, dendra_error *err);
// The size to try first when none is given, and the least and the most that are worth trying.
size_t plan_usual_pairs(const coded_table *table);
size_t plan_least_pairs(const coded_table *table);
size_t plan_most_pairs(const coded_table *table);
// `pairs` is at least the number of classes, and at most the room's.
descent_plan plan_descent(const fold *rows, const model_room *room,
                          const dendra_train_options *options, bool votes, recipe style,
                          size_t pairs);
// The same net on a shorter schedule, for comparing it with others.
descent_plan plan_trial(descent_plan plan);
