/* `#[allow(CODE, "reason")]`: checks one, and tells the diagnostics what it covers. */
#include "lang/names/names.h"

static DiagCode named_code(const Names *names, const Attribute *attribute) {
    return diag_code_named(str_from(symbol_text(&names->symbols, attribute->subject.symbol)));
}

static bool is_blank(Str text) {
    for (size_t i = 0; i < text.size; i++) {
        if ((unsigned char)text.data[i] > ' ') return false;
    }
    return true;
}

/* NULL if nothing is wrong with the arguments. */
static const char *find_problem(const Names *names, const Attribute *attribute) {
    DiagCode code = named_code(names, attribute);
    if (!code) return "`#[allow]` needs the code of a warning";
    if (diag_is_error(code)) return "an error cannot be waived";
    if (code == W5016) return "W5016 cannot be waived; remove the waiver that it reports";
    return is_blank(attribute->reason) ? "`#[allow]` needs one code, and then a reason" : NULL;
}

static void add_waiver(Names *names, const Attribute *attribute, Span extent) {
    DiagCode code = named_code(names, attribute);
    bool is_dormant = (code == W5011 && !names->project->keyframe_check) ||
                      (code == W5014 && !names->project->saturation_check);
    LIST_ADD(&names->diags->arena, names->diags->waivers,
             (Waiver){code, extent, attribute->span, is_dormant});
}

bool attribute_is_allow(const Names *names, const Attribute *attribute) {
    return strcmp(symbol_text(&names->symbols, attribute->name.symbol), "allow") == 0;
}

void apply_allow(Names *names, const Def *def, const Attribute *attribute) {
    const char *problem = find_problem(names, attribute);
    ItemKind kind = def->item->kind;
    if (problem) {
        diag_help(diag_report(names->diags, E1007, attribute->span, "%s", problem),
                  "a waiver looks like `#[allow(W5009, \"cut content\")]`");
    } else if (kind == ITEM_FUNCTION || kind == ITEM_STATIC || kind == ITEM_CONST ||
               kind == ITEM_MODULE) {
        add_waiver(names, attribute, def->item->span);
    } else {
        diag_report(names->diags, E3018, attribute->span,
                    "`#[allow]` belongs on a function, a static, a constant or a module");
    }
}

void extend_waivers(Names *names, const Def *module, const Source *file) {
    if (!module->item) return;
    extend_waivers(names, module->parent, file);
    LIST_EACH (attribute, module->item->attributes) {
        if (attribute_is_allow(names, attribute) && !find_problem(names, attribute))
            add_waiver(names, attribute,
                       (Span){file->base, file->base + (uint32_t)file->text.size});
    }
}
