// What a device reports of itself in the handshake.
#pragma once

#include "compile/shape.h"

typedef struct {
  engine_shape shape;
  unsigned board_id;
} link_identity;
