#include "story/route.h"

#include <inttypes.h>

#include "actor/schedule.h"
#include "base/fields.h"
#include "base/map.h"

Route route_copy(const Route *route) {
    Route copy = *route;
    copy.decisions.items = NULL;
    copy.decisions.count = copy.decisions.capacity = 0;
    LIST_EACH (decision, route->decisions) LIST_PUSH(copy.decisions, *decision);
    return copy;
}

void route_free(Route *route) {
    LIST_FREE(route->decisions);
}

uint32_t route_digest(const Route *route) {
    uint64_t hash = 0;
    LIST_EACH (decision, route->decisions) hash = hash_mix(hash, decision->site);
    return (uint32_t)(hash % 999999) + 1;
}

void route_format(const Program *program, const Route *route, Buffer *out) {
    buffer_format(out, "r1/%s/%" PRIu64 "/", program->functions.items[route->entry->function]->name,
                  route->arguments);
    for (uint32_t i = 0; i < route->decisions.count; i++)
        buffer_format(out, "%s%" PRIu64, i ? "." : "", route->decisions.items[i].answer);
    if (route->site == ROUTE_OPEN)
        buffer_add(out, str_from("/end"));
    else
        buffer_format(out, "/%u-%u", route->site, route->visits);
    buffer_format(out, "/%u",
                  route->expected_digest ? route->expected_digest : route_digest(route));
}

static bool take_number(Str *text, char separator, uint64_t most, uint64_t *number) {
    return str_to_unsigned(str_take_field(text, separator), number) && *number <= most;
}

const char *route_parse(const Program *program, Str text, Route *route) {
    static const char malformed[] = "it is damaged, or not a route";
    *route = (Route){.site = ROUTE_OPEN};
    text = str_take_field(&text, SCHEDULE_MARK);
    if (!str_is(str_take_field(&text, '/'), "r1")) return malformed;
    Str name = str_take_field(&text, '/');
    LIST_EACH (entry, program->entries) {
        if (str_is(name, program->functions.items[entry->function]->name)) route->entry = entry;
    }
    if (!take_number(&text, '/', UINT64_MAX, &route->arguments)) return malformed;
    uint64_t number;
    for (Str answers = str_take_field(&text, '/'); answers.size;) {
        if (!take_number(&answers, '.', UINT64_MAX, &number)) return malformed;
        LIST_PUSH(route->decisions, (Decision){ANY_SITE, number});
    }
    Str step = str_take_field(&text, '/');
    if (!str_is(step, "end")) {
        if (!take_number(&step, '-', ROUTE_OPEN - 1, &number)) return malformed;
        route->site = (uint32_t)number;
        if (!take_number(&step, '/', UINT32_MAX, &number) || !number) return malformed;
        route->visits = (uint32_t)number;
    }
    if (!str_to_unsigned(text, &number) || !number || number > UINT32_MAX) return malformed;
    route->expected_digest = (uint32_t)number;
    const Shape *arguments = route->entry ? route->entry->arguments : NULL;
    bool fits = arguments && arguments->size != SHAPE_UNLISTABLE &&
                route->arguments < arguments->size &&
                (route->site == ROUTE_OPEN || route->site < program->sites.count);
    return fits ? NULL : "it was made for another game, or another version of this one";
}
