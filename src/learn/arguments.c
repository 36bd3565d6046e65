/* The data of a launch. Puzzles keep to numbers that their types hold exactly, sums in any order
 * included, so answers are compared with no tolerance. */
#include <math.h>

#include "base/float_format.h"
#include "learn/puzzle.h"

/* In each half: a NaN as an f16 or an f32, and far from any integer that a puzzle wants. */
enum { UNWRITTEN = 0x7fbd };

double lw_puzzle_element(lw_type type, const void *data, size_t index) {
    if (type == LW_TYPE_F16)
        return lw_f16_to_double(((const uint16_t *)data)[index]);
    uint32_t bits = ((const uint32_t *)data)[index];
    if (type == LW_TYPE_F32)
        return lw_f32_from_bits(bits);
    return type == LW_TYPE_I32 ? (double)(int32_t)bits : (double)bits;
}

bool lw_puzzle_is_unwritten(lw_type type, const void *data, size_t index) {
    if (type == LW_TYPE_F16)
        return ((const uint16_t *)data)[index] == UNWRITTEN;
    return ((const uint32_t *)data)[index] == UNWRITTEN * 0x10001U;
}

static void set_element(lw_type type, void *data, size_t index, double value) {
    if (type == LW_TYPE_F16)
        ((uint16_t *)data)[index] = lw_f16_from_double(value);
    else if (type == LW_TYPE_F32)
        ((uint32_t *)data)[index] = lw_f32_bits((float)value);
    else
        ((uint32_t *)data)[index] = (uint32_t)(int64_t)value;
}

static const void *fill(const lw_graded_argument *argument, const lw_formula *formula,
                        lw_scope *scope, lw_arena *arena) {
    size_t size = argument->count * lw_type_size(argument->type);
    void *data = lw_arena_allocate(arena, size);
    for (size_t i = 0; !formula && i < size / 2; i++)
        ((uint16_t *)data)[i] = UNWRITTEN;
    for (size_t i = 0; formula && i < argument->count; i++) {
        size_t row = i / argument->shape[1];
        scope->bindings[LW_NAME_I].number = (double)row;
        scope->bindings[LW_NAME_J].number = (double)(i % argument->shape[1]);
        set_element(argument->type, data, i, lw_formula_value(formula, scope));
    }
    return data;
}

static lw_graded_argument make_argument(const lw_puzzle_parameter *parameter, lw_scope *scope,
                                        lw_arena *arena) {
    lw_graded_argument argument = {parameter->name, parameter->type, parameter->rank,
                                   .shape = {1, 1}};
    for (size_t axis = 0; axis < parameter->rank; axis++)
        argument.shape[axis] = (size_t)lw_formula_value(parameter->shape[axis], scope);
    argument.count = argument.shape[0] * argument.shape[1];

    lw_named_value *binding = &scope->bindings[parameter->binding];
    if (!parameter->rank && !parameter->given) {
        void *value = lw_arena_allocate(arena, sizeof(uint32_t));
        set_element(argument.type, value, 0, binding->number);
        argument.given = value;
        return argument;
    }
    argument.given = fill(&argument, parameter->given, scope, arena);
    double *elements = lw_arena_allocate(arena, (argument.count + 1) * sizeof(double));
    for (size_t i = 0; i < argument.count; i++)
        elements[i] = lw_puzzle_element(argument.type, argument.given, i);
    *binding = (lw_named_value){elements[0], elements, argument.shape[0], argument.shape[1]};
    return argument;
}

lw_graded_argument *lw_puzzle_arguments(const lw_puzzle_rules *rules, size_t launch, uint64_t seed,
                                        lw_arena *arena) {
    lw_scope scope = rules->launches[launch];
    scope.random_state = (seed * LW_MAX_PUZZLE_ITEMS + launch + 1) * 0x9e3779b97f4a7c15;
    lw_graded_argument *arguments =
        lw_arena_allocate(arena, rules->parameter_count * sizeof *arguments);
    for (size_t i = 0; i < rules->parameter_count; i++)
        arguments[i] = make_argument(&rules->parameters[i], &scope, arena);
    for (size_t i = 0; i < rules->parameter_count; i++) {
        const lw_formula *wanted = rules->parameters[i].wanted;
        if (arguments[i].rank)
            arguments[i].wanted =
                wanted ? fill(&arguments[i], wanted, &scope, arena) : arguments[i].given;
    }
    return arguments;
}

uint64_t lw_puzzle_allowance(const lw_puzzle_budget *budget, lw_scope launch) {
    return (uint64_t)ceil(lw_formula_value(budget->allowed, &launch));
}

void lw_puzzle_signature(const lw_puzzle_rules *rules, lw_bytes *out) {
    lw_bytes_printf(out, ".kernel %s", rules->puzzle.name);
    for (size_t i = 0; i < rules->parameter_count; i++) {
        const lw_puzzle_parameter *parameter = &rules->parameters[i];
        lw_bytes_printf(out, ", %s: %s%s", parameter->name, lw_type_name(parameter->type),
                        parameter->rank ? "*" : "");
    }
}
