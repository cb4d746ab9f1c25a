/* What the story's forms and the UI's forms share. */
#pragma once

#include "lang/syntax/parser.h"

/* A path into std that no name of the game can shadow. `names` ends with SYM_NONE. */
Path form_std_path(Parser *p, Span span, const Symbol *names);
/* Calls a function of std on one argument; more can be added. */
Expr *form_std_call(Parser *p, Span span, const Symbol *names, Expr *argument);
/* Whether `name =` comes next. */
bool form_at_attribute(const Parser *p);

typedef struct UiForm UiForm;

/* The form that `search` looks for. If there is none, it is offered every name. */
const UiForm *ui_form_find(NearMiss *search);
char ui_form_opener(const UiForm *form);
/* From the opening delimiter on. `name` is the span of `name!`. */
Expr *parse_ui_form(Parser *p, const UiForm *form, Span name);
