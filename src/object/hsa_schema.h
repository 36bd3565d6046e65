/* What AMD's metadata must hold. */
#ifndef LW_OBJECT_HSA_SCHEMA_H
#define LW_OBJECT_HSA_SCHEMA_H

#include "object/node.h"

/* Accepts what LLVM accepts. Like LLVM, it converts a string where a number or boolean is due. */
bool lw_hsa_check_metadata(lw_node *root, lw_arena *arena, lw_node_error *error);

#endif
