/* text_effects.h: whether the host can format a struct from its bytes, after the launch. */
#ifndef HYBRIDIZER_TEXT_EFFECTS_H
#define HYBRIDIZER_TEXT_EFFECTS_H

#include "types/model.h"

/* Whether the user's ToString of the type, or of a field of it, prints, assigns a field or uses a static that may
 * change. */
bool type_text_has_effects(Type *type);

#endif
