/* Chooses the steps for one operation, and finds its operands a place in the wave's file. */
#include "emu/lower.h"

#include "base/bits.h"

/* The offsets of a value's low and high words. */
typedef struct place {
    uint16_t words[2];
} place;

static const place zeros = {{LW_FILE_ZEROS, LW_FILE_ZEROS}};

static uint16_t spare_scalar(lw_lowering *lowering) {
    return (uint16_t)(LW_FILE_SPARE_SCALARS + lowering->spare_scalars++);
}

static uint16_t spare_vector(lw_lowering *lowering) {
    return (uint16_t)(LW_FILE_SPARE_VECTORS + LW_PASS_LANES * lowering->spare_vectors++);
}

static lw_step *add_step(lw_lowering *lowering, lw_step_function *run, place result,
                         const place *sources, unsigned count) {
    lw_step step = {.run = run, .mask = LW_FILE_ONES, .origin = lowering->origin};
    memcpy(step.result, result.words, sizeof step.result);
    for (unsigned i = 0; i < 3; i++)
        memcpy(step.sources[i], (i < count ? sources[i] : zeros).words, sizeof step.sources[i]);
    LW_PUSH(lowering->steps, step);
    return &LW_LAST(lowering->steps);
}

/* 0 if there is no room for another. */
static uint16_t find_constant(lw_constants *constants, uint32_t value, bool vector) {
    if (!value)
        return LW_FILE_ZEROS;
    for (unsigned i = 0; i < constants->count; i++)
        if (constants->items[i].value == value &&
            (!vector || constants->items[i].offset > LW_FILE_ZEROS))
            return constants->items[i].offset;
    unsigned offset = vector
                          ? LW_FILE_VECTOR_CONSTANTS + constants->vector_count * LW_PASS_LANES
                          : LW_FILE_SCALAR_CONSTANTS + constants->count - constants->vector_count;
    if (offset >= (vector ? LW_FILE_SPARE_VECTORS : LW_FILE_ZEROS))
        return 0;
    constants->vector_count += vector;
    constants->items[constants->count].value = value;
    return constants->items[constants->count++].offset = (uint16_t)offset;
}

void lw_constants_fill(const lw_constants *constants, uint32_t first, uint32_t end,
                       uint32_t *file) {
    for (uint32_t i = first; i < end; i++) {
        unsigned offset = constants->items[i].offset;
        for (unsigned lane = 0; lane < (offset > LW_FILE_ZEROS ? LW_PASS_LANES : 1); lane++)
            file[offset + lane] = constants->items[i].value;
    }
}

static uint32_t constant_word(lw_value value, unsigned word) {
    return (uint32_t)(value.constant >> (32 * word));
}

static uint16_t scalar_word(lw_lowering *lowering, lw_value value, unsigned word) {
    if (word >= value.words)
        return LW_FILE_ZEROS;
    if (value.kind == LW_SCALAR)
        return (uint16_t)(value.slot + word);
    uint16_t offset = find_constant(&lowering->constants, constant_word(value, word), false);
    if (!offset) {
        offset = spare_scalar(lowering);
        add_step(lowering, lw_step_immediate, (place){{offset}}, NULL, 0)->immediate =
            constant_word(value, word);
    }
    return offset;
}

static place scalar_place(lw_lowering *lowering, lw_value value) {
    uint16_t low = scalar_word(lowering, value, 0);
    return (place){{low, scalar_word(lowering, value, 1)}};
}

static uint16_t vector_word(lw_lowering *lowering, lw_value value, unsigned word, unsigned pass) {
    if (word >= value.words)
        return LW_FILE_ZEROS;
    if (value.kind == LW_VECTOR)
        return (uint16_t)(LW_FILE_VECTORS + (value.slot + word) * lowering->lanes +
                          pass * LW_PASS_LANES);
    uint16_t offset = 0;
    if (value.kind == LW_CONSTANT)
        offset = find_constant(&lowering->constants, constant_word(value, word), true);
    if (!offset) {
        place scalar = {{scalar_word(lowering, value, word)}};
        offset = spare_vector(lowering);
        add_step(lowering, lowering->path->splat, (place){{offset}}, &scalar, 1);
    }
    return offset;
}

static place vector_place(lw_lowering *lowering, lw_value value, unsigned pass) {
    uint16_t low = vector_word(lowering, value, 0, pass);
    return (place){{low, vector_word(lowering, value, 1, pass)}};
}

/* A step that gives two words where one is wanted drops the other in a spare. */
static place result_place(lw_lowering *lowering, lw_value result, unsigned pass) {
    place where = vector_place(lowering, result, pass);
    if (result.words < 2)
        where.words[1] = spare_vector(lowering);
    return where;
}

static uint16_t write_mask(const lw_op *op, unsigned pass) {
    return (uint16_t)(op->masked ? LW_SLOT_EXEC + pass : LW_FILE_ONES);
}

/* Runs a one-source step into a spare. */
static place through(lw_lowering *lowering, lw_step_function *run, place source, unsigned words) {
    place result = zeros;
    for (unsigned word = 0; word < words; word++)
        result.words[word] = spare_vector(lowering);
    add_step(lowering, run, result, &source, 1);
    return result;
}

/* How a vector operation maps onto the path's steps. */
typedef struct recipe {
    lw_step_function *run;
    lw_ir_type input_type;
    unsigned float_inputs; /* the first sources, this many of them, are floats */
    bool float_result;
    bool as_f32; /* half precision, worked in single, which rounds to the same result */
    bool swap;
    uint32_t immediate;
} recipe;

static bool choose_comparison(const lw_path *path, const lw_op *op, recipe *how) {
    static const struct {
        lw_relation relation;
        bool swap;
    } for_floats[] = {
        [LW_LT] = {LW_IS_LESS},         [LW_EQ] = {LW_IS_EQUAL},
        [LW_LE] = {LW_IS_AT_MOST},      [LW_GT] = {LW_IS_LESS, true},
        [LW_NE] = {LW_IS_DIFFERENT},    [LW_GE] = {LW_IS_AT_MOST, true},
        [LW_ORDERED] = {LW_IS_ORDERED},
    };
    bool floats = lw_is_float(op->type);
    unsigned all = floats ? LW_ALWAYS : LW_ORDERED;
    unsigned condition = op->condition & all;
    bool negate = floats ? condition & LW_UNORDERED : __builtin_popcount(condition) > 1;
    if (negate)
        condition ^= all;
    if (condition == LW_NEVER)
        return false;
    lw_ir_type type = how->as_f32 ? LW_F32 : op->type;
    lw_relation relation = for_floats[condition].relation;
    how->run = (op->opcode == LW_TEST ? path->test : path->ballot)[relation][type];
    how->swap = for_floats[condition].swap;
    how->immediate = negate ? UINT32_MAX : 0;
    how->float_result = false;
    return how->run;
}

static bool choose_conversion(const lw_path *path, const lw_op *op, recipe *how) {
    lw_ir_type from = op->source_type;
    bool exact = from != op->type && lw_type_words(from) == 1 &&
                 (op->type == LW_F64 || (op->type == LW_F32 && lw_is_float(from)));
    unsigned natural = lw_is_float(op->type) ? LW_ROUND_NEAREST : LW_ROUND_ZERO;
    how->run = path->convert[op->type][from];
    how->input_type = from;
    how->float_inputs = lw_is_float(from);
    how->as_f32 = false;
    return how->run && (exact || (op->mode & LW_ROUNDING) == natural);
}

static bool choose_steps(const lw_path *path, const lw_op *op, recipe *how) {
    bool floats = lw_is_float(op->type) && op->opcode != LW_MOVE && op->opcode != LW_CHOOSE &&
                  op->opcode != LW_SELECT;
    *how = (recipe){.input_type = op->type,
                    .float_inputs = !floats                  ? 0
                                    : op->opcode == LW_SCALE ? 1
                                                             : 3,
                    .float_result = floats,
                    .as_f32 = op->type == LW_F16 && !path->plain[op->opcode][LW_F16]};
    lw_ir_type type = how->as_f32 ? LW_F32 : op->type;
    if (op->type == LW_F32 && op->mode == (LW_FLUSH_INPUTS | LW_FLUSH_RESULT | LW_PLAIN_NAN) &&
        op->opcode <= LW_MAD && path->plain_single[op->opcode]) {
        *how = (recipe){.run = path->plain_single[op->opcode]};
        return true;
    }
    switch (op->opcode) {
    case LW_TEST:
    case LW_BALLOT: return choose_comparison(path, op, how);
    case LW_CONVERT: return choose_conversion(path, op, how);
    case LW_ROUND: how->run = path->round[op->mode & LW_ROUNDING][type]; return how->run;
    default:
        how->run = path->plain[op->opcode][type];
        return how->run && (!floats || !(op->mode & LW_ROUNDING));
    }
}

static bool is_mask_source(const lw_op *op, unsigned index) {
    return op->opcode == LW_SELECT ? index == 0 : op->opcode >= LW_ADD_CARRY && index == 2;
}

static void lower_vector_pass(lw_lowering *lowering, const lw_op *op, const recipe *how,
                              const place *uniforms, unsigned pass) {
    const lw_path *path = lowering->path;
    place sources[3];
    for (unsigned i = 0; i < 3; i++) {
        lw_value value = op->sources[i];
        place *source = &sources[how->swap && i < 2 ? 1 - i : i];
        *source = is_mask_source(op, i)     ? (place){{scalar_word(lowering, value, pass)}}
                  : value.kind == LW_VECTOR ? vector_place(lowering, value, pass)
                                            : uniforms[i];
        if (i >= how->float_inputs || value.kind == LW_NOTHING)
            continue;
        if (op->mode & LW_FLUSH_INPUTS)
            *source = through(lowering, path->flush[how->input_type], *source,
                              lw_type_words(how->input_type));
        if (how->as_f32)
            *source = through(lowering, path->convert[LW_F32][LW_F16], *source, 1);
    }

    lw_step_function *chain[4] = {how->run};
    unsigned length = 1;
    if (how->float_result && how->as_f32)
        chain[length++] = path->convert[LW_F16][LW_F32];
    if (how->float_result && (op->mode & LW_FLUSH_RESULT))
        chain[length++] = path->flush[op->type];
    if (how->float_result && (op->mode & LW_PLAIN_NAN))
        chain[length++] = path->plain_nan[op->type];

    bool gives_mask = op->result.kind == LW_SCALAR;
    place between = length > 1 ? (place){{spare_vector(lowering), spare_vector(lowering)}} : zeros;
    place result = gives_mask ? (place){{(uint16_t)(op->result.slot + pass)}}
                              : result_place(lowering, op->result, pass);
    for (unsigned i = 0; i < length; i++) {
        bool last = i + 1 == length;
        lw_step *step = add_step(lowering, chain[i], last ? result : between,
                                 i ? &between : sources, i ? 1 : 3);
        step->immediate = how->immediate;
        step->first_lane = (uint8_t)(pass * LW_PASS_LANES);
        if (last)
            step->mask = gives_mask ? (uint16_t)(LW_SLOT_EXEC + pass) : write_mask(op, pass);
    }
}

static bool lower_vector(lw_lowering *lowering, const lw_op *op) {
    recipe how;
    bool by_lanes = op->result.kind == LW_VECTOR || !lw_is_lanewise(op->opcode);
    if (!by_lanes || !choose_steps(lowering->path, op, &how))
        return false;
    /* Scalars are spread first, since the first pass may write a mask over one. */
    place uniforms[3];
    for (unsigned i = 0; i < 3; i++) {
        bool spread = op->sources[i].kind != LW_VECTOR && !is_mask_source(op, i);
        uniforms[i] = spread ? vector_place(lowering, op->sources[i], 0) : zeros;
    }
    unsigned spares_kept = lowering->spare_vectors;
    for (unsigned pass = 0; pass * LW_PASS_LANES < lowering->lanes; pass++) {
        lowering->spare_vectors = spares_kept;
        lower_vector_pass(lowering, op, &how, uniforms, pass);
    }
    return true;
}

static void lower_memory_pass(lw_lowering *lowering, const lw_op *op, unsigned pass) {
    lw_value base = op->sources[LW_BASE];
    lw_value data = op->sources[LW_DATA];
    place lanes[2] = {{{(uint16_t)(LW_SLOT_EXEC + pass)}}};
    if (op->sources[LW_ONLY].kind != LW_NOTHING) {
        lanes[1].words[0] = scalar_word(lowering, op->sources[LW_ONLY], pass);
        place both = {{spare_scalar(lowering)}};
        add_step(lowering, lw_find_scalar_step(&(lw_op){.opcode = LW_AND}), both, lanes, 2);
        lanes[0] = both;
    }
    place sources[3];
    sources[LW_STEP_BASE] =
        base.kind == LW_VECTOR ? vector_place(lowering, base, pass) : scalar_place(lowering, base);
    sources[LW_STEP_OFFSET_AND_LANES] =
        (place){{vector_word(lowering, op->sources[LW_OFFSET], 0, pass), lanes[0].words[0]}};
    sources[LW_STEP_DATA] = (place){{vector_word(lowering, data, 0, pass)}};
    place result = {{vector_word(lowering, op->result, 0, pass)}};

    const lw_path *path = lowering->path;
    lw_step *step =
        add_step(lowering, (op->opcode == LW_LOAD ? path->load : path->store)[op->access.space],
                 result, sources, 3);
    step->mask = write_mask(op, pass);
    step->first_lane = (uint8_t)(pass * LW_PASS_LANES);
    step->window = lowering->next_window;
    step->bytes = op->access.bytes;
    step->immediate = (uint32_t)op->access.displacement;
}

static bool lower_memory(lw_lowering *lowering, const lw_op *op) {
    lw_value data = op->sources[LW_DATA];
    bool two_vectors =
        op->sources[LW_BASE].kind == LW_VECTOR && op->sources[LW_OFFSET].kind != LW_NOTHING;
    bool whole_data =
        data.words * 4 >= op->access.bytes && (data.kind == LW_VECTOR || data.words == 1);
    bool regular = !op->access.scalar && !two_vectors &&
                   op->access.bytes <= LW_WIDEST_VECTOR_ACCESS &&
                   (op->opcode == LW_LOAD || (op->opcode == LW_STORE && whole_data));
    for (unsigned pass = 0; regular && pass * LW_PASS_LANES < lowering->lanes; pass++)
        lower_memory_pass(lowering, op, pass);
    return regular;
}

static void lower_scalar(lw_lowering *lowering, const lw_op *op, lw_step_function *run) {
    place sources[3];
    for (unsigned i = 0; i < 3; i++)
        sources[i] =
            op->opcode == LW_BRANCH && i == 0 ? zeros : scalar_place(lowering, op->sources[i]);
    uint16_t slot = op->result.slot;
    place result = {{slot, op->result.words > 1 ? (uint16_t)(slot + 1) : spare_scalar(lowering)}};
    lw_step *step = add_step(lowering, run, result, sources, 3);
    step->window = lowering->next_window;
    step->immediate = op->condition;
}

static bool lower_special(lw_lowering *lowering, const lw_op *op) {
    const lw_value *sources = op->sources;
    bool one_word = op->result.kind == LW_VECTOR && op->result.words == 1;
    if (op->opcode == LW_MOVE && one_word && sources[0].kind == LW_SCALAR) {
        place scalar = scalar_place(lowering, sources[0]);
        for (unsigned pass = 0; pass * LW_PASS_LANES < lowering->lanes; pass++)
            add_step(lowering, lowering->path->splat, vector_place(lowering, op->result, pass),
                     &scalar, 1)
                ->mask = write_mask(op, pass);
        return true;
    }
    if (op->opcode == LW_SHUFFLE && one_word && lowering->lanes == LW_PASS_LANES) {
        place both[] = {vector_place(lowering, sources[0], 0),
                        vector_place(lowering, sources[1], 0)};
        add_step(lowering, lowering->path->shuffle, vector_place(lowering, op->result, 0), both, 2)
            ->mask = write_mask(op, 0);
        return true;
    }
    return false;
}

static lw_step_function *scalar_step_for(const lw_op *op) {
    if (lw_is_control(op->opcode))
        return lw_find_exit_step(op);
    if (op->opcode == LW_LOAD && op->access.scalar && op->access.space == LW_GLOBAL &&
        op->access.bytes >= 4 && op->sources[LW_ONLY].kind == LW_NOTHING &&
        op->sources[LW_BASE].kind != LW_VECTOR && op->sources[LW_OFFSET].kind != LW_VECTOR)
        return lw_step_scalar_load;
    return op->result.kind == LW_SCALAR && lw_is_lanewise(op->opcode) ? lw_find_scalar_step(op)
                                                                      : NULL;
}

void lw_lower_op(lw_lowering *lowering) {
    const lw_op *op = lowering->origin->op;
    lowering->spare_scalars = lowering->spare_vectors = 0;
    lowering->next_window = (uint8_t)(lowering->next_window + lw_is_memory(op->opcode));

    lw_step_function *scalar = scalar_step_for(op);
    if (scalar) {
        lower_scalar(lowering, op, scalar);
        return;
    }
    if (lw_is_memory(op->opcode) ? lower_memory(lowering, op)
                                 : lower_special(lowering, op) || lower_vector(lowering, op))
        return;
    add_step(lowering, lowering->path->any, zeros, NULL, 0)->window = lowering->next_window;
}
