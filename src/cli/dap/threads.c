/* Waves as threads, and the places where they stand. */
#include <inttypes.h>
#include <unistd.h>

#include "cli/dap/adapter.h"

json_int_t dap_thread_id(const cli_debug *debug, lw_wave_id wave) {
    uint64_t group = 0;
    for (size_t axis = 3; axis--;)
        group = group * cli_debug_launch(debug)->launch.groups[axis] + wave.group[axis];
    return (json_int_t)(group * cli_debug_group_waves(debug) + wave.wave + 1);
}

lw_status dap_find_wave(dap_adapter *adapter, json_t *arguments, const char *key,
                        lw_wave_id *wave) {
    const cli_debug *debug = adapter->debug;
    json_int_t focused = dap_thread_id(debug, debug->wave), id = focused;
    if (dap_unpack(adapter, arguments, "{s?I}", key, &id) != LW_OK)
        return LW_USAGE_ERROR;
    *wave = debug->wave;
    lw_wave_info info;
    for (size_t i = 0; id != focused && lw_debug_wave_at(debug->engine, i, &info); i++) {
        *wave = info.id;
        focused = dap_thread_id(debug, info.id);
    }
    return id == focused ? LW_OK : DAP_REFUSE(adapter, "no running wave has that `%s`", key);
}

lw_status dap_focus(dap_adapter *adapter, json_t *arguments, const char *key) {
    lw_wave_id wave;
    lw_status status = dap_find_wave(adapter, arguments, key, &wave);
    if (status != LW_OK || cli_same_wave(wave, adapter->debug->wave))
        return status;
    return cli_debug_focus_wave(adapter->debug, wave, adapter->report);
}

static json_t *thread_json(const cli_debug *debug, const lw_wave_info *wave) {
    const char *state = wave->ended ? " (ended)" : wave->at_barrier ? " (at a barrier)" : "";
    return json_pack("{sI ss+}", "id", dap_thread_id(debug, wave->id), "name",
                     cli_debug_wave_text(debug, wave->id).text, state);
}

lw_status dap_threads(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)arguments;
    const cli_debug *debug = adapter->debug;
    json_t *threads = json_array();
    lw_wave_info wave;
    for (size_t i = 0; adapter->launched && lw_debug_wave_at(debug->engine, i, &wave); i++)
        json_array_append_new(threads, thread_json(debug, &wave));
    /* A client can only step back, or show memory, through a thread. */
    if (adapter->launched && !cli_debug_focused(debug, &wave))
        json_array_append_new(threads,
                              thread_json(debug, &(lw_wave_info){debug->wave, .ended = true}));
    return dap_add(body, json_pack("{so}", "threads", threads));
}

json_t *dap_address_json(uint64_t address) {
    return json_sprintf("0x%" PRIx64, address);
}

void dap_add_place(const dap_adapter *adapter, json_t *object, const char *source_key,
                   uint64_t address) {
    lw_place place = lw_symbols_place(adapter->debug->symbols, address);
    if (!place.file || !place.line)
        return;
    /* Links stay as they are, since the client knows the file by the path that it gave. */
    char *folder = place.file[0] == '/' ? NULL : get_current_dir_name();
    lw_bytes path = {0};
    lw_bytes_printf(&path, "%s%s%s", folder ? folder : "", folder ? "/" : "", place.file);
    dap_add(object,
            json_pack("{s{so so} sI}", source_key, "name", cli_text_json(basename(place.file)),
                      "path", cli_text_json(lw_bytes_text(&path)), "line",
                      (json_int_t)place.line - 1 + adapter->first_line));
    lw_bytes_free(&path);
    free(folder);
}

lw_status dap_stack_trace(dap_adapter *adapter, json_t *arguments, json_t *body) {
    cli_debug *debug = adapter->debug;
    lw_wave_id id;
    if (dap_find_wave(adapter, arguments, "threadId", &id) != LW_OK)
        return LW_USAGE_ERROR;
    lw_wave_info wave;
    uint64_t pc = lw_debug_find_wave(debug->engine, id, &wave) ? wave.pc : cli_debug_pc(debug);
    const char *function = lw_symbols_place(debug->symbols, pc).symbol;
    json_t *frame =
        json_pack("{sI so si si so}", "id", dap_thread_id(debug, id), "name",
                  cli_text_json(function ? function : "?"), "line", 0, "column",
                  adapter->first_column, "instructionPointerReference", dap_address_json(pc));
    dap_add_place(adapter, frame, "source", pc);
    json_t *frames = json_pack("[o]", frame);
    if (json_integer_value(json_object_get(arguments, "startFrame")) > 0)
        json_array_clear(frames);
    return dap_add(body, json_pack("{so si}", "stackFrames", frames, "totalFrames", 1));
}
