#include "neon/job.h"

#include "isa/isa.h"

/* One walk serves both directions. */
typedef struct channel {
    FILE *file;
    bool reading;
} channel;

static void pass(channel io, void *data, size_t size) {
    if (size && (io.reading ? fread(data, size, 1, io.file) : fwrite(data, size, 1, io.file)) != 1)
        abort();
}

static void *pass_array(channel io, void *items, size_t *count, size_t size) {
    pass(io, count, sizeof *count);
    items = io.reading ? lw_allocate(*count + 1, size) : items;
    pass(io, items, *count * size);
    return items;
}

#define PASS(io, value) pass(io, &(value), sizeof(value))
#define PASS_LIST(io, list) \
    ((list).items = pass_array(io, (list).items, &(list).count, sizeof *(list).items))

static void pass_bytes(channel io, lw_bytes *bytes) {
    bytes->data = pass_array(io, bytes->data, &bytes->size, 1);
}

static void pass_name(channel io, const char **name) {
    size_t length = io.reading || !*name ? 0 : strlen(*name);
    *name = pass_array(io, (char *)*name, &length, 1);
}

static void pass_program(channel io, lw_program *program) {
    PASS(io, program->target.wave_size);
    PASS(io, program->linked);
    PASS(io, program->image_size);
    PASS_LIST(io, program->sections);
    for (size_t i = 0; i < program->sections.count; i++) {
        lw_section *section = &program->sections.items[i];
        pass_name(io, &section->name);
        pass_bytes(io, &section->bytes);
        PASS_LIST(io, section->relocations);
        PASS_LIST(io, section->lines);
    }
    PASS_LIST(io, program->symbols);
    for (size_t i = 0; i < program->symbols.count; i++)
        pass_name(io, &program->symbols.items[i].name);
    PASS_LIST(io, program->kernels);
    lw_kernel *kernel = program->kernels.items;
    pass_name(io, &kernel->name);
    PASS_LIST(io, kernel->hidden);
    PASS_LIST(io, kernel->parameters);
    for (size_t i = 0; i < kernel->parameters.count; i++)
        pass_name(io, &kernel->parameters.items[i].name);
}

static void pass_job(channel io, flat_job *job) {
    pass_program(io, job->program);
    PASS(io, job->groups);
    PASS(io, job->threads);
    PASS_LIST(io, job->arguments);
    for (size_t i = 0; i < job->arguments.count; i++)
        if (job->arguments.items[i].kind != LW_ARGUMENT_SHARED)
            pass_bytes(io, &job->arguments.items[i].data);
}

void write_job(FILE *file, flat_job *job) {
    pass_job((channel){file, false}, job);
}

void read_job(FILE *file, flat_job *job) {
    *job = (flat_job){.program = lw_program_create("job")};
    lw_find_chip(lw_span_of("gfx1100"), &job->program->target.chip, &(lw_bytes){0});
    pass_job((channel){file, true}, job);
}
