/* Text as editors and shells save it. */
#ifndef LW_BASE_TEXT_H
#define LW_BASE_TEXT_H

#include "base/bytes.h"
#include "base/span.h"

/* The same lines in UTF-8, each ending in LF or CRLF. UTF-16 is known by its byte order mark, or by
 * an ASCII first character. Text that has to change is written to `storage`, which starts empty. */
lw_span lw_plain_text(lw_span text, lw_bytes *storage);

/* The code point at the start of some UTF-8, or -1 if it is malformed. */
int32_t lw_first_character(lw_span text);

#endif
