/* The JSON that answers a call from the page. Commas are put in where they are due. */
#ifndef LW_PLAYGROUND_REPLY_H
#define LW_PLAYGROUND_REPLY_H

#include "base/bytes.h"

/* In each of these, `key` is NULL inside a list. */
void reply_open(lw_bytes *json, const char *key, char bracket);
void reply_close(lw_bytes *json, char bracket);
/* NULL gives null. */
void reply_text(lw_bytes *json, const char *key, const char *text);
void reply_number(lw_bytes *json, const char *key, uint64_t number);
void reply_flag(lw_bytes *json, const char *key, bool flag);

void reply_wave(lw_bytes *json, const char *key, lw_wave_id wave);
void reply_findings(lw_bytes *json, const lw_report *report);

#endif
