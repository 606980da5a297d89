#include <math.h>

#include "scene.h"

// Whether the slice meets the box. A bound on a hidden neuron has no place in the picture.
static bool cut_box(const scene *self, const dendra_dendrite *dendrite, scene_box *box) {
  box->x = box->y = (dendra_span){-INFINITY, INFINITY};
  box->inhibitory = dendrite->inhibitory;
  for (size_t b = 0; b < dendrite->bound_count; b++) {
    const dendra_bound *bound = &dendrite->bounds[b];
    if (bound->lo > bound->hi) return false;
    if (bound->input >= self->info.features) continue;
    double held = self->slice[bound->input];
    if (scene_shows(self, bound->input))
      *(bound->input == self->x.feature ? &box->x : &box->y) = (dendra_span){bound->lo, bound->hi};
    else if (held < bound->lo || held > bound->hi) return false;
  }
  return true;
}

bool scene_next_box(const scene *self, box_cursor *cursor, scene_box *box) {
  if (!self->network || !self->with_boxes) return false;
  for (; cursor->neuron < self->network->neuron_count; cursor->neuron++, cursor->dendrite = 0) {
    const dendra_neuron *neuron = &self->network->neurons[cursor->neuron];
    box->class_index = neuron->hidden ? NO_CLASS : cursor->class_index;
    bool wanted = self->only_class == NO_CLASS || self->only_class == box->class_index;
    while (wanted && cursor->dendrite < neuron->dendrite_count)
      if (cut_box(self, &neuron->dendrites[cursor->dendrite++], box)) return true;
    cursor->class_index += !neuron->hidden;
  }
  return false;
}

size_t scene_count_boxes(const scene *self) {
  size_t count = 0;
  scene_box box;
  for (box_cursor cursor = {0}; scene_next_box(self, &cursor, &box);) count++;
  return count;
}
