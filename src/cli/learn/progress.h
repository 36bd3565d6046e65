/* What a learner has done. It is kept in the current folder, beside their answers. */
#ifndef LW_CLI_LEARN_PROGRESS_H
#define LW_CLI_LEARN_PROGRESS_H

#include "lanewise/learn.h"

#define CLI_LEARN_FOLDER ".lanewise"

typedef struct cli_record {
    uint64_t best; /* the fewest instructions in which it was solved; 0: it is not solved */
    uint64_t par;
    uint64_t hints; /* how many have been shown */
} cli_record;

typedef struct cli_progress_file {
    struct json_t *root;
    bool unreadable; /* and so left as it is */
} cli_progress_file;

/* Trouble with the file is only ever a warning, since the course works without it. */
cli_progress_file cli_progress_load(lw_report *report);
cli_record cli_progress_get(const cli_progress_file *progress, const lw_puzzle *puzzle);
void cli_progress_save(cli_progress_file *progress, const lw_puzzle *puzzle, cli_record record,
                       lw_report *report);
void cli_progress_free(cli_progress_file *progress);

#endif
