/* Whether each text fits where it is shown, in every language: W8501 and W8502. It uses the
 * player's fonts, game view and layout. */
#pragma once

#include "check/find_route.h"
#include "story/catalog.h"

/* Both run the story of a program that has no errors, so no other may be running. */

void check_text_fit(const RouteSearch *search, Diagnostics *diags);

typedef struct TextFit TextFit;

/* NULL if the default font cannot be loaded. */
TextFit *text_fit_create(const RouteSearch *search);
/* Accepts NULL. */
void text_fit_destroy(TextFit *fit);

/* In design pixels. */
typedef struct {
    float width; /* Of the text set on one line. */
    float limit; /* What all the lines of its box hold together; 0 if it has no known box. */
    /* By its real line breaks, so it can be true of a text that is under the limit. */
    bool overflows;
} TextMeasure;

/* Of a catalog's text in the Locale's language of that index, with the widest value in each blank.
 * If it is shown in several boxes, this is for the tightest. */
TextMeasure text_fit_measure(TextFit *fit, uint32_t language, const CatalogEntry *entry);
