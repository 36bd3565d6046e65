/* Metadata spells types as OpenCL C does. */
#ifndef LW_OBJECT_HSA_TYPES_H
#define LW_OBJECT_HSA_TYPES_H

#include "base/span.h"
#include "lanewise.h"

/* NULL for LW_TYPE_UNKNOWN. */
const char *lw_hsa_type_name(lw_type type);

/* The type of the elements, whatever vector or pointer the name makes of them. */
lw_type lw_hsa_element_type(lw_span name);

#endif
