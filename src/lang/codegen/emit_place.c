/* Places: reading them, changing them and borrowing them. Whatever a place computes (indexes, the
 * reference at its root) is evaluated first, so nothing runs between finding it and using it. */
#include "lang/codegen/emitter.h"

typedef enum { ROOT_NONE, ROOT_REGISTER, ROOT_REFERENCE, ROOT_GLOBAL } RootKind;

/* One link of a place: its root, or a field or an index of the link before. */
typedef struct {
    const Ir *ir;
    RootKind root;
    uint32_t reg; /* The root's value or reference, or the index. */
} Link;

typedef LIST(Link) Place;

bool is_place(const Emitter *e, const Ir *ir) {
    if (ir->kind == IR_LOCAL) return !ir->local->has_value;
    if (e->is_story && ir_is_constant(ir)) return false;
    return ir->kind == IR_GLOBAL || ir->kind == IR_DEREF || ir_is_projection(ir);
}

static void prepare(Emitter *e, Ir *ir, bool is_exposed, Place *place) {
    Link link = {.ir = ir, .root = ROOT_REGISTER};
    if (!is_place(e, ir)) {
        link.reg = emit_temporary(e, ir);
    } else if (ir->kind == IR_LOCAL) {
        e->lacks_a_value |= ir->local->emitter != e;
        link.reg = ir->local->reg;
        if (ir->local->is_boxed) link.root = ROOT_REFERENCE;
    } else if (ir->kind == IR_GLOBAL) {
        link.root = ROOT_GLOBAL;
    } else if (ir->kind == IR_DEREF) {
        link = (Link){ir, ROOT_REFERENCE, emit_operand(e, ir->operands[0], is_exposed)};
    } else {
        bool index_has_effects = ir->kind == IR_INDEX && ir->operands[1]->flags & IR_HAS_EFFECTS;
        prepare(e, ir->operands[0], is_exposed || index_has_effects, place);
        link = (Link){ir, ROOT_NONE,
                      ir->kind == IR_INDEX ? emit_operand(e, ir->operands[1], is_exposed) : 0};
    }
    LIST_PUSH(*place, link);
}

static bool may_be_unset(const Ir *ir) {
    return ir->kind == IR_LOCAL && ir->local->may_be_unset;
}

/* The instructions that do one thing to each sort of link. */
typedef struct {
    Opcode reference, global, field, index;
} Access;

static const Access READ = {OP_LOAD, OP_GLOBAL, OP_FIELD, OP_INDEX};
static const Access OWN = {OP_OWN, OP_OWN_GLOBAL, OP_OWN_FIELD, OP_OWN_INDEX};

/* Follows the first `count` links. Returns the register of the value, which is `target` if given.
 */
static uint32_t follow(Emitter *e, const Place *place, uint32_t count, Access access,
                       uint32_t target) {
    uint32_t held = NO_REGISTER;
    uint32_t spare = NO_REGISTER;
    for (uint32_t i = 0; i < count; i++) {
        Link link = place->items[i];
        const Ir *ir = link.ir;
        bool is_last = i + 1 == count && target != NO_REGISTER;
        if (link.root == ROOT_REGISTER && !is_last) {
            held = link.reg;
        } else {
            if (!is_last && spare == NO_REGISTER) spare = register_take(e);
            Operands operands = {.rep = type_rep(ir->type),
                                 .a = is_last ? target : spare,
                                 .b = link.root ? link.reg : held};
            if (link.root == ROOT_GLOBAL)
                operands.x = (int32_t)ir->item.def->index;
            else if (!link.root && ir->kind == IR_FIELD)
                operands.x = (int32_t)ir->index;
            else if (!link.root)
                operands.c = link.reg;
            const Opcode by_root[] = {ir->kind == IR_FIELD ? access.field : access.index, OP_MOVE,
                                      access.reference, access.global};
            emit(e, ir->span, by_root[link.root], operands);
            held = operands.a;
        }
        if (may_be_unset(ir)) EMIT(e, ir->span, OP_CHECK_SET, .a = held);
    }
    return held;
}

/* `list[i]` through a reference is common enough in loops to have instructions of its own. */
static bool is_indexed_reference(const Place *place) {
    return place->count == 2 && place->items[0].root == ROOT_REFERENCE &&
           place->items[1].ir->kind == IR_INDEX && !may_be_unset(place->items[0].ir);
}

static uint32_t load(Emitter *e, const Place *place, uint32_t target) {
    if (!is_indexed_reference(place)) return follow(e, place, place->count, READ, target);
    Link item = place->items[1];
    if (target == NO_REGISTER) target = register_take(e);
    EMIT(e, item.ir->span, OP_LOAD_INDEX, .rep = type_rep(item.ir->type), .a = target,
         .b = place->items[0].reg, .c = item.reg);
    return target;
}

static void store(Emitter *e, const Place *place, uint32_t value) {
    Link last = LIST_LAST(*place);
    const Ir *ir = last.ir;
    if (last.root == ROOT_REGISTER) {
        if (last.reg != value)
            EMIT(e, ir->span, OP_MOVE, .rep = type_rep(ir->type), .a = last.reg, .b = value);
    } else if (last.root == ROOT_REFERENCE) {
        EMIT(e, ir->span, OP_STORE, .a = last.reg, .b = value);
    } else if (last.root == ROOT_GLOBAL) {
        EMIT(e, ir->span, OP_SET_GLOBAL, .a = value, .x = (int32_t)ir->item.def->index);
    } else if (is_indexed_reference(place)) {
        EMIT(e, ir->span, OP_STORE_INDEX, .a = place->items[0].reg, .b = value, .c = last.reg);
    } else {
        uint32_t parent = follow(e, place, place->count - 1, OWN, NO_REGISTER);
        if (ir->kind == IR_FIELD)
            EMIT(e, ir->span, OP_SET_FIELD, .a = parent, .b = value, .x = (int32_t)ir->index);
        else
            EMIT(e, ir->span, OP_SET_INDEX, .a = parent, .b = value, .c = last.reg);
    }
}

uint32_t emit_place_read(Emitter *e, Ir *ir, uint32_t target) {
    Place place = {0};
    /* The node itself is a place even where, being constant, it could not be folded. */
    uint8_t flags = ir->flags;
    ir->flags &= (uint8_t)~IR_IS_CONSTANT;
    prepare(e, ir, false, &place);
    ir->flags = flags;
    uint32_t reg = load(e, &place, target);
    LIST_FREE(place);
    return reg;
}

void emit_place_owned(Emitter *e, Ir *ir, uint32_t target) {
    Place place = {0};
    prepare(e, ir, false, &place);
    Link root = place.items[0];
    /* A variable's own record is cloned, if it must be, by storing a field over itself. */
    if (place.count == 1 && root.root == ROOT_REGISTER) {
        EMIT(e, ir->span, OP_FIELD, .rep = REP_DATA, .a = target, .b = root.reg);
        EMIT(e, ir->span, OP_SET_FIELD, .a = root.reg, .b = target);
    }
    follow(e, &place, place.count, OWN, target);
    LIST_FREE(place);
}

void emit_borrow(Emitter *e, Ir *ir, uint32_t target) {
    Place place = {0};
    prepare(e, ir, false, &place);
    Link root = place.items[0];
    if (may_be_unset(root.ir)) follow(e, &place, 1, READ, NO_REGISTER);
    Operands operands = {.rep = REP_REFERENCE, .a = target, .b = root.reg};
    if (root.root == ROOT_GLOBAL) operands.x = (int32_t)root.ir->item.def->index;
    emit(e, ir->span,
         root.root == ROOT_REGISTER ? OP_BOX
         : root.root == ROOT_GLOBAL ? OP_REF_GLOBAL
                                    : OP_MOVE,
         operands);
    for (uint32_t i = 1; i < place.count; i++) {
        Link link = place.items[i];
        if (link.ir->kind == IR_FIELD)
            EMIT(e, link.ir->span, OP_REF_FIELD, .rep = REP_REFERENCE, .a = target, .b = target,
                 .x = (int32_t)link.ir->index);
        else
            EMIT(e, link.ir->span, OP_REF_INDEX, .rep = REP_REFERENCE, .a = target, .b = target,
                 .c = link.reg);
    }
    LIST_FREE(place);
}

/* These write their target with their last instruction and never use it as scratch space. */
static bool can_write_in_place(const Ir *value) {
    return value->kind == IR_OPERATOR || value->kind == IR_INTEGER || value->kind == IR_LOCAL ||
           ir_is_projection(value);
}

static void emit_compound(Emitter *e, const Ir *ir, const Place *place, uint32_t right) {
    Type *type = ir->operands[0]->type;
    uint32_t left = load(e, place, NO_REGISTER);
    emit_arithmetic(e, ir, type_rep(type), left, left, right);
    if (type->kind == TYPE_INT) emit_clamp(e, OP_COUNT, ir->span, type, left, left);
    store(e, place, left);
}

void emit_update(Emitter *e, Ir *ir) {
    Ir *destination = ir->operands[0];
    Ir *value = ir->operands[1];
    if (ir->kind == IR_ASSIGN && destination->kind == IR_LOCAL && !destination->local->is_boxed &&
        can_write_in_place(value)) {
        emit_expr(e, value, destination->local->reg);
        return;
    }
    bool is_exposed = destination->flags & IR_HAS_EFFECTS;
    /* A record that is stored gains an owner, which only a full copy records. */
    uint32_t source = ir->kind == IR_COMPOUND
                          ? emit_right_operand(e, ir, is_exposed)
                          : emit_operand(e, value, is_exposed || type_rep(value->type) == REP_DATA);
    Place place = {0};
    prepare(e, destination, false, &place);
    if (ir->kind == IR_COMPOUND) {
        emit_compound(e, ir, &place, source);
    } else if (ir->kind == IR_PUSH) {
        uint32_t list = follow(e, &place, place.count, OWN, NO_REGISTER);
        EMIT(e, ir->span, OP_PUSH, .a = list, .b = source);
        store(e, &place, list);
    } else {
        store(e, &place, source);
    }
    LIST_FREE(place);
}
