#include "cli/plot.h"

#include <math.h>

enum { WIDTH = 720, HEIGHT = 400, LEFT = 70, RIGHT = 690, TOP = 40, BOTTOM = 350, ROUGH_TICKS = 6 };

typedef struct {
    double low, high, step;
    double start, end; /* In the picture. */
} Axis;

/* It ends on round numbers. */
static Axis axis_over(double low, double high, double start, double end) {
    double rough =
        (high - low > fabs(high) * 1e-9 ? high - low : fmax(fabs(high), 1)) / ROUGH_TICKS;
    double power = pow(10, floor(log10(rough)));
    double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
    low = floor(low / step) * step;
    return (Axis){low, fmax(ceil(high / step) * step, low + step), step, start, end};
}

static double place(const Axis *axis, double value) {
    return axis->start + (value - axis->low) / (axis->high - axis->low) * (axis->end - axis->start);
}

static void draw_grid(const Axis *axis, bool is_time, Buffer *out) {
    for (int i = 0; i <= lround((axis->high - axis->low) / axis->step); i++) {
        double value = (round(axis->low / axis->step) + i) * axis->step + 0.0;
        double at = place(axis, value);
        if (is_time)
            buffer_format(out,
                          "<path d=\"M%.1f %dV%d\" stroke=\"#ddd\"/><text x=\"%.1f\" y=\"%d\" "
                          "text-anchor=\"middle\">%g s</text>\n",
                          at, TOP, BOTTOM, at, BOTTOM + 20, value);
        else
            buffer_format(out,
                          "<path d=\"M%d %.1fH%d\" stroke=\"#ddd\"/><text x=\"%d\" y=\"%.1f\" "
                          "text-anchor=\"end\">%g</text>\n",
                          LEFT, at, RIGHT, LEFT - 8, at + 4, value);
    }
}

ExitStatus plot_write(const char *path, double dt, Samples inputs, Samples outputs) {
    const struct {
        const char *name, *color;
        Samples samples;
    } series[] = {{"input", "#999", inputs}, {"output", "#1c64d8", outputs}};
    double low = INFINITY;
    double high = -INFINITY;
    for (uint32_t i = 0; i < inputs.count; i++) {
        low = fmin(low, fmin(inputs.items[i], outputs.items[i]));
        high = fmax(high, fmax(inputs.items[i], outputs.items[i]));
    }
    Axis time = axis_over(0, dt * (inputs.count - 1), LEFT, RIGHT);
    Axis level = axis_over(low, high, BOTTOM, TOP);
    Buffer out = {0};
    buffer_format(&out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" "
                  "font-family=\"sans-serif\" font-size=\"13\">\n<rect width=\"100%%\" "
                  "height=\"100%%\" fill=\"#fff\"/>\n",
                  WIDTH, HEIGHT);
    draw_grid(&time, true, &out);
    draw_grid(&level, false, &out);
    for (int s = 0; s < 2; s++) {
        buffer_format(&out,
                      "<text x=\"%d\" y=\"%d\" fill=\"%s\">%s</text>\n<polyline fill=\"none\" "
                      "stroke=\"%s\" stroke-width=\"2\" points=\"",
                      LEFT + 60 * s, TOP - 14, series[s].color, series[s].name, series[s].color);
        for (uint32_t i = 0; i < inputs.count; i++)
            buffer_format(&out, "%.1f,%.1f ", place(&time, dt * i),
                          place(&level, series[s].samples.items[i]));
        buffer_add(&out, str_from("\"/>\n"));
    }
    buffer_add(&out, str_from("</svg>\n"));
    const char *problem = file_replace(path, buffer_str(&out));
    buffer_free(&out);
    return problem ? usage_error("cannot write %s: %s", path, problem) : EXIT_OK;
}
