/* Turns the staging that waits for a step into a render. Equal ones are written once, so that the
 * checker runs each once on a screen. */
#include "lang/screenplay/production.h"

static void staging_begin_text(Staging *staging) {
    if (staging->pending.text.size && !staging->marks)
        output_line(&staging->pending, (Span){0}, "s.begin_text();");
}

void staging_at_mark(Staging *staging, Span origin) {
    staging_begin_text(staging);
    staging->pending.depth = 2;
    output_line(&staging->pending, origin, "s.at_mark(play::Mark(%u));", staging->marks++);
}

static const char *add_render(Production *p, Staging *staging) {
    Output *renders = &staging->renders;
    /* With a digit, it is no keyword and no character. */
    const char *name = str_format(&p->arena, "%s_%u", identifier_for(&p->arena, staging->title),
                                  staging->by_body.count + 1);
    Span origin = staging->pending.links.items->origin;
    output_line(renders, origin, "pub const fn %s(mut s: play::Screen) -> play::Screen {", name);
    output_append(renders, &staging->pending);
    output_line(renders, origin, "s");
    output_line(renders, origin, "}");
    return name;
}

void write_render(Production *p, Staging *staging, Output *out) {
    staging_begin_text(staging);
    uint64_t key = hash_bytes(buffer_str(&staging->pending.text));
    const char *name = map_get_pointer(&staging->by_body, key);
    if (!name) map_put_pointer(&staging->by_body, key, name = add_render(p, staging));
    /* The render stands for all its commands, the first foremost. */
    output_link(out, staging->pending.links.items->origin);
    output_add(out, "staged::");
    LIST_EACH (link, staging->pending.links) output_link(out, link->origin);
    output_add(out, name);
    output_clear(&staging->pending);
    staging->marks = 0;
    staging->title = (Str){0};
}

void staging_finish(Staging *staging, Output *out) {
    if (staging->renders.text.size) {
        output_add(out, "\n");
        output_line(out, (Span){0}, "mod staged {");
        output_line(out, (Span){0}, "use super::*;");
        size_t start = out->text.size;
        output_append(out, &staging->renders);
        output_reword(
            out, start,
            (Rewording){W5016, .message = "this never varies here", .help = "remove the line"});
        output_line(out, (Span){0}, "}");
    }
    output_free(&staging->pending);
    output_free(&staging->renders);
    map_free(&staging->by_body);
    map_free(&staging->statements);
}
