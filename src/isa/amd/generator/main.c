#include <errno.h>
#include <stdio.h>

#include "isa/amd/generator/generator.h"

static void save(const char *path, lw_bytes *text) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(text->data, 1, text->size, file) != text->size || fclose(file) != 0)
        fail(&(line){.file = path}, "%s", strerror(errno));
    free(text->data);
}

int main(int count, char **arguments) {
    if (count < 5) {
        fprintf(stderr, "usage: %s TABLES.c IDS.h FORMATS TABLE...\n", arguments[0]);
        return 2;
    }
    tables all = {0};
    read_formats(&all, arguments[3]);
    for (int i = 4; i < count; i++)
        read_rows(&all, arguments[i]);
    make_forms(&all);

    lw_bytes source = {0};
    lw_bytes header = {0};
    write_tables(&all, &source);
    write_ids(&all, &header);
    save(arguments[1], &source);
    save(arguments[2], &header);

    lw_map_free(&all.classes);
    lw_map_free(&all.ids);
    LW_LIST_FREE(all.names);
    LW_LIST_FREE(all.formats);
    LW_LIST_FREE(all.rows);
    LW_LIST_FREE(all.spellings);
    LW_LIST_FREE(all.forms);
    LW_LIST_FREE(all.slots);
    lw_arena_free(&all.arena);
    return 0;
}
