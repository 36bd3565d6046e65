/* Operators on numbers. Integers are worked in 64 bits. A register has no type, so it takes after
 * the other operand: beside a float it is a float, and beside a negative number it is signed. */
#include "cli/debug/expression.h"

#include <math.h>

cli_value cli_integer_value(uint64_t bits) {
    return (cli_value){.layout = {.type = LW_TYPE_I64, .count = 1}, .bits = bits};
}

static bool is_float(const cli_value *value) {
    return !value->layout.rank && cli_is_float(value->layout.type);
}

static unsigned width_of(const cli_value *value) {
    return 8 * (unsigned)cli_layout_size(&value->layout);
}

static double real_of(const cli_value *value) {
    return value->layout.rank ? (double)value->bits
                              : cli_element_value(value->layout.type, value->bits);
}

int64_t cli_value_integer(const cli_value *value) {
    if (is_float(value)) {
        double real = real_of(value);
        return fabs(real) < 0x1p63 ? (int64_t)real : real > 0 ? INT64_MAX : INT64_MIN;
    }
    bool is_signed = !value->layout.rank && cli_is_signed(value->layout.type);
    return is_signed ? lw_sign_extend(value->bits, width_of(value)) : (int64_t)value->bits;
}

bool cli_value_is_true(const cli_value *value) {
    return is_float(value) ? real_of(value) != 0 : value->bits != 0;
}

static cli_value real_value(lw_type type, double real) {
    return (cli_value){.layout = cli_scalar_layout(type),
                       .bits = cli_element_from_double(type, real)};
}

cli_value cli_value_cast(const cli_value *value, lw_type type) {
    bool reinterpret = value->raw || value->layout.rank;
    if (cli_is_float(type) && !reinterpret)
        return real_value(type, real_of(value));
    uint64_t bits = reinterpret ? value->bits : (uint64_t)cli_value_integer(value);
    return (cli_value){.layout = cli_scalar_layout(type),
                       .bits = bits & lw_low_bits(8 * (unsigned)lw_type_size(type))};
}

cli_value cli_apply_unary(int operation, const cli_value *operand) {
    uint64_t integer = (uint64_t)cli_value_integer(operand);
    cli_value result = cli_integer_value(integer);
    if (operation == '!')
        result.bits = !cli_value_is_true(operand);
    else if (operation == '~')
        result.bits = ~integer & (operand->raw ? lw_low_bits(width_of(operand)) : UINT64_MAX);
    else if (is_float(operand))
        result = real_value(operand->layout.type, (operation == '-' ? -1 : 1) * real_of(operand));
    else if (operation == '-')
        result.bits = -integer;
    return result;
}

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

/* The relations under which a comparison holds; 0 for any other operator. */
static unsigned relations_of(int operation) {
    switch (operation) {
    case '<': return LESS;
    case '>': return GREATER;
    case CLI_PAIR('<', '='): return LESS | EQUAL;
    case CLI_PAIR('>', '='): return GREATER | EQUAL;
    case CLI_PAIR('=', '='): return EQUAL;
    case CLI_PAIR('!', '='): return LESS | GREATER | UNORDERED;
    default: return 0;
    }
}

/* In the narrower type, so that `v1 == 0.1` can hold. */
static cli_value apply_to_reals(int operation, cli_value left, cli_value right) {
    if (left.raw)
        left = cli_value_cast(&left, cli_float_type(width_of(&left) / 8));
    if (right.raw)
        right = cli_value_cast(&right, cli_float_type(width_of(&right) / 8));
    bool left_rules = is_float(&left) && (!is_float(&right) || width_of(&left) < width_of(&right));
    lw_type type = left_rules ? left.layout.type : right.layout.type;
    double a = cli_element_value(type, cli_element_from_double(type, real_of(&left)));
    double b = cli_element_value(type, cli_element_from_double(type, real_of(&right)));
    switch (operation) {
    case '+': return real_value(type, a + b);
    case '-': return real_value(type, a - b);
    case '*': return real_value(type, a * b);
    case '/': return real_value(type, a / b);
    case '%': return real_value(type, fmod(a, b));
    default: break;
    }
    unsigned relation = a < b ? LESS : a > b ? GREATER : a == b ? EQUAL : UNORDERED;
    return cli_integer_value((relations_of(operation) & relation) != 0);
}

static bool is_negative(const cli_value *value) {
    return cli_is_signed(value->layout.type) && cli_value_integer(value) < 0;
}

static uint64_t integer_of(const cli_value *value, bool as_signed) {
    if (value->raw && as_signed)
        return (uint64_t)lw_sign_extend(value->bits, width_of(value));
    return is_float(value) ? value->bits : (uint64_t)cli_value_integer(value);
}

static uint64_t divide(int operation, uint64_t a, uint64_t b, bool is_unsigned) {
    if (is_unsigned)
        return operation == '/' ? a / b : a % b;
    if (b == UINT64_MAX)
        return operation == '/' ? -a : 0;
    return (uint64_t)(operation == '/' ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b);
}

static uint64_t apply_to_integers(int operation, uint64_t a, uint64_t b, bool is_unsigned) {
    switch (operation) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/':
    case '%': return divide(operation, a, b, is_unsigned);
    case '&': return a & b;
    case '|': return a | b;
    case '^': return a ^ b;
    case CLI_PAIR('<', '<'): return b < 64 ? a << b : 0;
    case CLI_PAIR('>', '>'):
        return is_unsigned ? (b < 64 ? a >> b : 0) : (uint64_t)((int64_t)a >> LW_MIN(b, 63));
    default: break;
    }
    bool less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    return (relations_of(operation) & (less ? LESS : a == b ? EQUAL : GREATER)) != 0;
}

bool cli_apply_binary(int operation, cli_value left, cli_value right, cli_value *result) {
    unsigned relations = relations_of(operation);
    bool divides = operation == '/' || operation == '%';
    bool adds = operation == '+' || operation == '-';
    if ((is_float(&left) || is_float(&right)) &&
        (relations || divides || adds || operation == '*')) {
        *result = apply_to_reals(operation, left, right);
        return true;
    }
    bool tests_sign =
        !right.raw && !right.bits && (relations == LESS || relations == (GREATER | EQUAL));
    bool as_signed = tests_sign || is_negative(&left) || is_negative(&right);
    bool is_unsigned =
        !as_signed && (left.layout.type == LW_TYPE_U64 || right.layout.type == LW_TYPE_U64);
    uint64_t a = integer_of(&left, as_signed), b = integer_of(&right, as_signed);
    if (divides && !b)
        return false;
    *result = cli_integer_value(apply_to_integers(operation, a, b, is_unsigned));
    if (is_unsigned && !relations)
        result->layout.type = LW_TYPE_U64;
    if (adds && left.is_address != right.is_address) {
        result->is_address = true;
        result->location = left.is_address ? left.location : right.location;
    }
    return true;
}
