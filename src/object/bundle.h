/* Finding device code in offload bundles, and in the host programs that carry them. */
#ifndef LW_OBJECT_BUNDLE_H
#define LW_OBJECT_BUNDLE_H

#include "base/span.h"
#include "lanewise.h"

/* Is called for each piece of device code, whose bytes last only until it returns. `label` is
 * what the bundle calls it, and may be empty. */
typedef void lw_bundle_visitor(void *context, lw_span label, const uint8_t *bytes, size_t size);

bool lw_is_bundle(const void *bytes, size_t size);

/* `bytes` are a bundle or a host's ELF file. Returns NULL, or what is wrong with them. */
const char *lw_bundle_visit(const void *bytes, size_t size, lw_bundle_visitor *visit,
                            void *context);

#endif
