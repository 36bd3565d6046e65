/* Raw memory and disassembly. A reference is an address; in shared memory, `shared:ADDRESS`. */
#include <inttypes.h>

#include "cli/dap/adapter.h"

enum { MAX_READ_BYTES = 16 << 20, MAX_INSTRUCTIONS = 10000, FILLER_BYTES = 4 };

static const char shared_prefix[] = "shared:";
static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void encode(const uint8_t *bytes, size_t size, lw_bytes *out) {
    for (size_t i = 0; i < size; i += 3) {
        uint32_t group = 0;
        for (size_t j = i; j < i + 3; j++)
            group = group << 8 | (j < size ? bytes[j] : 0);
        for (size_t j = 0; j < 4; j++)
            lw_bytes_putc(out, (char)(i + j <= size ? base64[group >> (18 - 6 * j) & 63] : '='));
    }
}

static bool decode(const char *text, lw_bytes *out) {
    uint32_t bits = 0, count = 0;
    for (; *text && strchr(base64, *text); text++) {
        bits = (bits << 6 | (uint32_t)(strchr(base64, *text) - base64)) & 0xffff;
        count += 6;
        if (count >= 8)
            lw_bytes_putc(out, (char)(bits >> (count -= 8)));
    }
    return !text[strspn(text, "=")] && count != 6;
}

json_t *dap_memory_reference(const lw_location *location) {
    return json_sprintf("%s0x%" PRIx64, location->storage == LW_IN_SHARED ? shared_prefix : "",
                        location->address);
}

static lw_status locate(dap_adapter *adapter, json_t *arguments, const char *key,
                        lw_location *location) {
    const char *reference = NULL;
    json_int_t offset = 0;
    if (dap_unpack(adapter, arguments, "{ss s?I}", key, &reference, "offset", &offset) != LW_OK)
        return LW_USAGE_ERROR;
    bool shared = lw_span_starts_with(lw_span_of(reference), shared_prefix);
    *location = (lw_location){shared ? LW_IN_SHARED : LW_IN_GLOBAL, .wave = adapter->debug->wave};
    if (!cli_parse_unsigned(lw_span_of(reference + (shared ? strlen(shared_prefix) : 0)),
                            &location->address))
        return DAP_REFUSE(adapter, "`%s` is not an address", reference);
    location->address += (uint64_t)offset;
    return LW_OK;
}

lw_status dap_code_address(dap_adapter *adapter, json_t *arguments, const char *key,
                           uint64_t *address) {
    lw_location location = {0};
    lw_status status = locate(adapter, arguments, key, &location);
    *address = location.address;
    return status;
}

/* Reads up to the end of whatever holds the first byte, and returns how much that was. */
static uint32_t read_available(lw_debugger *engine, lw_location location, uint32_t wanted,
                               uint8_t *bytes) {
    uint32_t done = 0;
    for (location.size = wanted; location.size;) {
        if (location.size <= wanted - done && lw_debug_read(engine, &location, bytes + done)) {
            done += location.size;
            location.address += location.size;
        } else {
            location.size /= 2;
        }
    }
    return done;
}

lw_status dap_read_memory(dap_adapter *adapter, json_t *arguments, json_t *body) {
    lw_location location;
    json_int_t count = 0;
    if (locate(adapter, arguments, "memoryReference", &location) != LW_OK ||
        dap_unpack(adapter, arguments, "{sI}", "count", &count) != LW_OK)
        return LW_USAGE_ERROR;
    if (count < 0 || count > MAX_READ_BYTES)
        return DAP_REFUSE(adapter, "`count` must be from 0 to %d", MAX_READ_BYTES);
    uint8_t *bytes = lw_allocate((size_t)count + 1, 1);
    uint32_t size = read_available(adapter->debug->engine, location, (uint32_t)count, bytes);
    lw_bytes text = {0};
    encode(bytes, size, &text);
    dap_add(body, json_pack("{so ss sI}", "address", dap_address_json(location.address), "data",
                            lw_bytes_text(&text), "unreadableBytes", count - size));
    lw_bytes_free(&text);
    free(bytes);
    return LW_OK;
}

lw_status dap_write_memory(dap_adapter *adapter, json_t *arguments, json_t *body) {
    lw_location location;
    const char *text = NULL;
    if (locate(adapter, arguments, "memoryReference", &location) != LW_OK ||
        dap_unpack(adapter, arguments, "{ss}", "data", &text) != LW_OK)
        return LW_USAGE_ERROR;
    lw_bytes bytes = {0};
    lw_status status = decode(text, &bytes) ? LW_OK : DAP_REFUSE(adapter, "`data` is not base64");
    location.size = (uint32_t)bytes.size;
    if (status == LW_OK && bytes.size)
        status = cli_debug_write(adapter->debug, &location, bytes.data, adapter->report);
    json_object_set_new(body, "bytesWritten", json_integer(location.size));
    lw_bytes_free(&bytes);
    return status;
}

/* Where there is no code, the protocol wants filler, so that counts of instructions still hold. */
static uint64_t next_instruction(lw_symbols *symbols, uint64_t address) {
    lw_decoded decoded;
    bool valid = lw_symbols_decode(symbols, address, &decoded, NULL);
    return address + (valid ? decoded.size : FILLER_BYTES);
}

static uint64_t previous_instruction(lw_symbols *symbols, uint64_t address) {
    uint64_t earlier = lw_symbols_back(symbols, address, 1);
    return earlier < address ? earlier : address - FILLER_BYTES;
}

static json_t *instruction_json(const dap_adapter *adapter, uint64_t address) {
    lw_symbols *symbols = adapter->debug->symbols;
    json_t *object = json_pack("{so}", "address", dap_address_json(address));
    lw_bytes text = {0}, bytes = {0};
    lw_decoded decoded;
    if (lw_symbols_decode(symbols, address, &decoded, &text)) {
        for (uint32_t i = 0; i < decoded.size; i++)
            lw_bytes_printf(&bytes, i ? " %02x" : "%02x", decoded.bytes[i]);
        const char *label = lw_symbols_name_address(symbols, address);
        dap_add(object, json_pack("{so ss so*}", "instruction", cli_text_json(lw_bytes_text(&text)),
                                  "instructionBytes", lw_bytes_text(&bytes), "symbol",
                                  label ? cli_text_json(label) : NULL));
        dap_add_place(adapter, object, "location", address);
    } else {
        dap_add(object, json_pack("{ss ss}", "instruction", "", "presentationHint", "invalid"));
    }
    lw_bytes_free(&text);
    lw_bytes_free(&bytes);
    return object;
}

lw_status dap_disassemble(dap_adapter *adapter, json_t *arguments, json_t *body) {
    lw_symbols *symbols = adapter->debug->symbols;
    uint64_t address = 0;
    json_int_t skip = 0, count = 0;
    if (dap_code_address(adapter, arguments, "memoryReference", &address) != LW_OK ||
        dap_unpack(adapter, arguments, "{s?I sI}", "instructionOffset", &skip, "instructionCount",
                   &count) != LW_OK)
        return LW_USAGE_ERROR;
    if (count < 0 || count > MAX_INSTRUCTIONS || skip < -MAX_INSTRUCTIONS ||
        skip > MAX_INSTRUCTIONS)
        return DAP_REFUSE(adapter, "a request can span at most %d instructions", MAX_INSTRUCTIONS);
    for (; skip < 0; skip++)
        address = previous_instruction(symbols, address);
    json_t *instructions = json_array();
    for (json_int_t i = -skip; i < count; i++, address = next_instruction(symbols, address))
        if (i >= 0)
            json_array_append_new(instructions, instruction_json(adapter, address));
    return dap_add(body, json_pack("{so}", "instructions", instructions));
}
