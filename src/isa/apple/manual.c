/* `explain` for G13. Apple publishes none of this, so each entry says how it is known. */
#include "isa/manual.h"
#include "isa/apple/lift/lift.h"

#define BOTH "From Mesa, whose compiler passes conformance with it, and from applegpu's emulator."
#define MESA "From Mesa, whose compiler passes conformance with it."
#define APPLEGPU "From applegpu, whose authors tested it on an M1. Mesa does not emit it."

/* The first entry that has the form's job, and a part of its name if it gives one, is the form's.
 */
static const struct entry {
    lw_apple_job job;
    const char *part, *does, *known;
} entries[] = {
    {LW_APPLE_MOVE, "",
     "Puts a constant in a register. A float is written at the register's width.", BOTH},
    {LW_APPLE_GET_SR, "",
     "Reads a special register, such as the thread's position in the grid (sr80 to sr82) or in its "
     "group (sr48 to sr50), the group's position (sr0 to sr2) or the lane (sr52).",
     MESA},
    {LW_APPLE_IADD, "",
     "Adds (iadd) or subtracts (isub) the second source, shifted left by up to 4. Sources are "
     "zero-extended unless marked .sx. With .sat an unshifted result of 16 or 32 bits is clamped, "
     "as signed if any source has .sx.",
     BOTH},
    {LW_APPLE_IMADD, "",
     "Multiplies the first two sources, then adds (imadd) or subtracts (imsub) the third, shifted "
     "left by up to 4. A pair of registers gets all 64 bits. .sx and .sat are as for iadd.",
     BOTH},
    {LW_APPLE_BITFIELD, "bfi",
     "Replaces a field of the first source with the masked second, shifted left by the third. With "
     "0 first and no mask, it is a left shift.",
     BOTH},
    {LW_APPLE_BITFIELD, "bfeil",
     "Shifts the second source right by the third, and puts the masked part over the low bits of "
     "the first. With 0 first and no mask, it is a logical right shift.",
     BOTH},
    {LW_APPLE_BITFIELD, "extr",
     "Shifts the 64 bits whose low word is the first source and whose high word is the second "
     "right by the third, and masks them.",
     BOTH},
    {LW_APPLE_BITFIELD, "",
     "Inserts into the first source the bits that a left (shlhi) or right (shrhi) shift of the "
     "second pushes into the neighbouring word.",
     APPLEGPU},
    {LW_APPLE_ASR, "asrh",
     "Gives the bits that an arithmetic right shift pushes into the word below.", APPLEGPU},
    {LW_APPLE_ASR, "",
     "Shifts right, copying the sign. The count is the low seven bits of the second source.", BOTH},
    {LW_APPLE_BITOP, "",
     "Combines two sources bit by bit. The table's digits are the results where neither, only the "
     "first, only the second and both have a one; the common tables have names. Tables 0011 and "
     "1100 copy the first source.",
     BOTH},
    {LW_APPLE_BITS, "bitrev", "Reverses the 32 bits.", BOTH},
    {LW_APPLE_BITS, "popcount", "Counts the ones.", BOTH},
    {LW_APPLE_BITS, "ffs", "Gives the position of the highest one, or -1 if there is none.", BOTH},
    {LW_APPLE_BITS, "",
     "Interleaves the low 16 bits of two sources, the first in the even positions.", MESA},
    {LW_APPLE_CONVERT, "",
     "Converts between an integer and a float, towards zero (rtz) or to the nearest (rte). A "
     "float's width is its register's.",
     MESA " That floats out of range are clamped, and that NaN gives 0, is inferred."},
    {LW_APPLE_FMADD, "",
     "Multiplies two floats and adds a third, rounding once. Singles flush subnormals to zero, and "
     ".sat clamps to between 0 and 1.",
     BOTH},
    {LW_APPLE_FADD, "",
     "Adds two floats. Singles flush subnormals to zero, and .sat clamps to between 0 and 1.",
     BOTH},
    {LW_APPLE_FMUL, "",
     "Multiplies two floats. Singles flush subnormals to zero, and .sat clamps to between 0 and 1.",
     BOTH},
    {LW_APPLE_FUNARY, "sin_pt",
     "sin_pt_1 folds an angle of 0 to 4 quadrants into -1 to 1. sin_pt_2 gives the sine of that "
     "over itself, so that their product is the sine.",
     MESA " The last bit, and angles out of range, are inferred."},
    {LW_APPLE_FUNARY, "special",
     "Is rsqrt, except that the result times the source is the square root of 0 and of infinity "
     "too.",
     MESA " That it gives 1 for those two is inferred."},
    {LW_APPLE_FUNARY, "",
     "Applies the function that it names to a float. rcp is 1/x, rsqrt is 1/sqrt(x), and rint "
     "rounds ties to even.",
     MESA " The last bit of rcp, rsqrt, log2 and exp2 is inferred."},
    {LW_APPLE_SELECT, "",
     "Compares the first two sources, and gives the third if the condition holds and the fourth if "
     "not. ltn and gtn also hold where only the second is NaN.",
     BOTH},
    {LW_APPLE_BALLOT, "",
     "Gives every lane a bit for each active lane of its wave or quad where the condition holds.",
     MESA},
    {LW_APPLE_NEST, "if_",
     "Opens a branch. r0l counts the levels that keep a lane off, and a lane runs where it is 0. "
     "Lanes that fail the test get 1; those already off go deeper by the last operand.",
     BOTH},
    {LW_APPLE_NEST, "else_",
     "Switches the running lanes off, by as many levels as the last operand, and switches on those "
     "at level 1 that pass the test.",
     BOTH},
    {LW_APPLE_NEST, "while_",
     "Ends a turn of a loop. Of the lanes whose r0l is below the last operand, those that pass the "
     "test run again, and the others stay off at that level.",
     BOTH},
    {LW_APPLE_NEST, "pop_",
     "Closes levels: lowers every lane's r0l, to no less than 0, and runs the lanes where it is 0.",
     BOTH},
    {LW_APPLE_NEST, "",
     "Runs the lanes whose r0l is 0. push_exec also takes the others deeper, as a loop needs at "
     "its start.",
     BOTH},
    {LW_APPLE_JUMP, "",
     "Jumps if any lane is active (jmp_exec_any), or if none is (jmp_exec_none).", MESA},
    {LW_APPLE_CALL, "", "Puts the next instruction's address in r1, and jumps.",
     "From applegpu's notes. That it is skipped when no lane is active is inferred."},
    {LW_APPLE_RETURN, "", "Jumps to the address in a register.",
     "From applegpu's notes. That the first active lane decides is inferred."},
    {LW_APPLE_STOP, "", "Ends the wave.", MESA},
    {LW_APPLE_FAULT, "", "Pads the end of the code. Reaching it ends the launch.",
     "Mesa pads with it. That it faults is inferred."},
    {LW_APPLE_SHUFFLE, "quad",
     "Takes the first source from another lane of the quad, which the second gives by number, "
     "distance or XOR.",
     MESA " That a lane keeps its value when it asks outside the quad is inferred."},
    {LW_APPLE_SHUFFLE, "",
     "Takes the first source from another lane, which the second gives by number, distance or XOR. "
     "Its low two bits must agree within each quad, in inactive lanes too. A lane that asks "
     "outside the wave keeps its value.",
     BOTH},
    {LW_APPLE_REDUCE, "",
     "Combines the source over the active lanes of the wave or quad. A prefix takes only the lanes "
     "below each one.",
     MESA " The order in which floats are combined is inferred."},
    {LW_APPLE_MATRIX, "",
     "Multiplies two 8 by 8 matrices and adds a third. Each lane holds two neighbours of a row.",
     "The encoding is from applegpu. The layout is inferred from Metal programs, and so is the "
     "rounding."},
    {LW_APPLE_WAIT, "", "Waits for every access to device or stack memory in wait group 0 or 1.",
     MESA},
    {LW_APPLE_BARRIER, "", "Waits for the group's other waves.", MESA},
    {LW_APPLE_FENCE, "", "Orders accesses to device memory; 1, 2, 9 is the usual fence.",
     "Mesa emits it. What each operand does is not known."},
    {LW_APPLE_DEVICE, "",
     "Loads or stores the elements that the mask picks, at the base plus the index, counted in "
     "elements and shifted left. The first operand is the group to wait on.",
     BOTH " How normalized stores round, and the last bit of sRGB loads, is inferred."},
    {LW_APPLE_THREADGROUP, "",
     "Loads or stores threadgroup memory, at a base in bytes plus an index in elements. It needs "
     "no wait.",
     MESA " The index's unit is from applegpu's notes."},
    {LW_APPLE_STACK, "",
     "Loads or stores the thread's stack, at an offset in bytes. The last operand is the group to "
     "wait on.",
     MESA},
    {LW_APPLE_STACK_ADJUST, "", "Takes this many words for the thread's stack, or gives them back.",
     MESA " How frames nest is inferred."},
    {LW_APPLE_ATOMIC, "",
     "Updates a word of device memory in one step, and gives its old value unless the result is "
     "None. cmpxchg takes a pair: the new value, then the expected one. Mesa ends it with 1, 0, 1, "
     "4, 2.",
     MESA},
    {LW_APPLE_THREADGROUP_ATOMIC, "",
     "Updates a word of threadgroup memory in one step, as atomic does. Mesa ends it with 0, 2, "
     "128, 0.",
     MESA},
    {LW_APPLE_UNIFORM_STORE, "",
     "Copies halves into the uniforms, from the half that the index numbers.",
     MESA " That it affects only this wave is the emulator's limit."},
};

static void explain_meaning(const lw_apple_form *form, lw_bytes *out) {
    for (size_t i = 0; i < LW_COUNT(entries); i++) {
        if (entries[i].job == form->job && strstr(form->name, entries[i].part)) {
            lw_put_paragraph(out, "Does", entries[i].does);
            lw_put_paragraph(out, "Known", entries[i].known);
            return;
        }
    }
    lw_bytes text = {0};
    lw_bytes_printf(&text, "It assembles, but does not run: %s.", lw_apple_refusal(form->job));
    lw_put_paragraph(out, "Does", lw_bytes_text(&text));
    lw_put_paragraph(out, "Known", "The encoding is from applegpu.");
    lw_bytes_free(&text);
}

static void explain_operands(const lw_apple_form *form, lw_bytes *out) {
    lw_bytes text = {0};
    for (unsigned i = 0; form->slots[i].readings; i++) {
        lw_bytes_truncate(&text, 0);
        lw_bytes_printf(&text, "%u: ", i + 1);
        size_t before = text.size;
        lw_apple_describe_slot(&form->slots[i], &text);
        if (text.size > before)
            lw_put_paragraph(out, i ? "" : "Takes", lw_bytes_text(&text));
    }
    lw_bytes_free(&text);
}

static bool explain_name(lw_target target, lw_span name, lw_bytes *out) {
    (void)target;
    bool found = false;
    for (const lw_apple_form *form = lw_apple_forms; form->name; form++) {
        if (!lw_span_is(name, form->name))
            continue;
        lw_bytes_printf(out, "%s%s\n\n", found ? "\n" : "", form->name);
        explain_meaning(form, out);
        explain_operands(form, out);
        found = true;
    }
    return found;
}

static void name_field(lw_bit_roles *roles, lw_apple_field field, const char *name,
                       const char *value) {
    for (size_t i = 0; i < LW_COUNT(field.runs); i++)
        lw_name_bits(roles, field.runs[i].first, field.runs[i].count, name, value);
}

static void draw(const lw_apple_instruction *instruction, const uint8_t *code, lw_bytes *out) {
    const lw_apple_form *form = instruction->form;
    lw_bit_roles roles = {0};
    lw_arena arena = {0};
    lw_bytes text = {0};
    const char *names[LW_APPLE_MOST_OPERANDS];
    for (unsigned i = 0; i < instruction->count; i++) {
        lw_bytes_truncate(&text, 0);
        lw_apple_print_operand(&form->slots[i], &instruction->operands[i], &text);
        names[i] = lw_arena_printf(&arena, "operand %u", i + 1);
        name_field(&roles, form->slots[i].value, names[i],
                   text.size ? lw_arena_string(&arena, lw_bytes_text(&text)) : NULL);
    }
    for (unsigned i = 0; i < instruction->count; i++) {
        name_field(&roles, form->slots[i].type, names[i], "its kind");
        name_field(&roles, form->slots[i].modifiers, names[i], "its modifiers");
    }
    lw_name_bits(&roles, form->long_bit, form->long_size != 0, "long form", NULL);
    lw_name_bits(&roles, LW_APPLE_SATURATE_BIT, form->saturates, "saturate", NULL);
    lw_name_bits(&roles, 0, 8 * instruction->size, "fixed", NULL);
    lw_draw_bits(out, code, instruction->size, &roles);
    lw_bytes_free(&text);
    lw_arena_free(&arena);
}

static uint32_t explain_code(lw_target target, const uint8_t *code, size_t available,
                             lw_bytes *out) {
    lw_apple_instruction instruction;
    if (!lw_apple_decode(code, available, &instruction))
        return 0;
    lw_apple_disassemble(target, code, available, &(lw_printing){.as_vendor = true}, out);
    lw_bytes_puts(out, "\n\n");
    explain_meaning(instruction.form, out);
    draw(&instruction, code, out);
    return instruction.size;
}

const lw_isa_manual lw_apple_manual = {explain_name, explain_code};
