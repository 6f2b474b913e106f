#include "diff/caption.h"

#include <math.h>
#include <string.h>

/* Strokes through points, each a digit for x from 0 to 6 and one for y from 0 down to 8. A space
 * lifts the pen. */
static const char *const GLYPHS['Z' + 1] = {
    ['A'] = "083068 1656",
    ['B'] = "0444535140000848676544",
    ['C'] = "615040201103051728485867",
    ['D'] = "000838576563513000",
    ['E'] = "50000858 0444",
    ['F'] = "500008 0444",
    ['G'] = "61504020110305172848676444",
    ['H'] = "0008 6068 0464",
    ['I'] = "3038 1050 1858",
    ['L'] = "000858",
    ['M'] = "0800356068",
    ['N'] = "08006860",
    ['O'] = "20110305172848576563514020",
    ['R'] = "08004051534404 3458",
    ['T'] = "0060 3038",
    ['U'] = "0005172848576560",
    ['V'] = "003860",
};

/* In the units of the glyphs. */
static const float ADVANCE = 9, GLYPH_WIDTH = 6, GLYPH_HEIGHT = 8, PEN_RADIUS = 0.72f;
static const float PILL_RADIUS = 9, PILL_GAP = 4, CANVAS_HEIGHT = 28;

void canvas_blend(const Canvas *canvas, size_t x, size_t y, const uint8_t rgb[3], float opacity) {
    uint8_t *pixel = canvas->pixels + y * canvas->stride + x * canvas->pixel_size;
    if (opacity <= 0)
        return;
    float below = (1 - opacity) * (canvas->pixel_size == 4 ? (float)pixel[3] / 255 : 1);
    for (int i = 0; i < 3; i++)
        pixel[i] =
            (uint8_t)(((float)rgb[i] * opacity + (float)pixel[i] * below) / (opacity + below) +
                      0.5f);
    if (canvas->pixel_size == 4)
        pixel[3] = (uint8_t)((opacity + below) * 255 + 0.5f);
}

/* From the segment that runs from the origin to (dx, dy). */
static float segment_distance(float x, float y, float dx, float dy) {
    float along = fminf(fmaxf((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1);
    return hypotf(x - along * dx, y - along * dy);
}

static float glyph_distance(char letter, float x, float y) {
    float least = INFINITY;
    for (const char *p = GLYPHS[(int)letter]; p[2]; p += p[2] == ' ' ? 3 : 2)
        if (p[2] != ' ')
            least = fminf(least, segment_distance(x - (float)(p[0] - '0'), y - (float)(p[1] - '0'),
                                                  (float)(p[2] - p[0]), (float)(p[3] - p[1])));
    return least;
}

static float text_width(const char *text) {
    return (float)(strlen(text) - 1) * ADVANCE + GLYPH_WIDTH;
}

static float coverage(float inside, float pixels_a_unit) {
    return fminf(fmaxf(inside * pixels_a_unit + 0.5f, 0), 1);
}

/* The text starts at `left`, in pixels. */
static void draw_label(const Canvas *canvas, const Label *label, float left, float scale) {
    static const uint8_t WHITE[3] = {255, 255, 255};
    float width = text_width(label->text);
    size_t first = (size_t)fmaxf(left - PILL_RADIUS * scale - 1, 0);
    size_t end = (size_t)fminf(left + (width + PILL_RADIUS) * scale + 2, (float)canvas->width);
    for (size_t row = 0; row < canvas->height; row++) {
        for (size_t column = first; column < end; column++) {
            float x = ((float)column + 0.5f - left) / scale;
            float y = ((float)row + 0.5f - (float)canvas->height / 2) / scale;
            canvas_blend(canvas, column, row, label->rgb,
                         coverage(PILL_RADIUS - segment_distance(x, y, width, 0), scale));
            float letter = floorf((x + (ADVANCE - GLYPH_WIDTH) / 2) / ADVANCE);
            if (letter < 0 || letter >= (float)strlen(label->text) || fabsf(y) > GLYPH_HEIGHT)
                continue;
            float distance = glyph_distance(label->text[(int)letter], x - letter * ADVANCE,
                                            y + GLYPH_HEIGHT / 2);
            canvas_blend(canvas, column, row, WHITE, coverage(PEN_RADIUS - distance, scale));
        }
    }
}

void caption_draw(const Canvas *canvas, const Label *labels, size_t count) {
    float total = 0, margin = 2 * PILL_RADIUS + PILL_GAP;
    for (size_t i = 0; i < count; i++)
        total += text_width(labels[i].text) + margin;
    float scale = fminf((float)canvas->height / CANVAS_HEIGHT, (float)canvas->width / total);
    float left = ((float)canvas->width - (total - margin) * scale) / 2;
    for (size_t i = 0; i < count; i++) {
        draw_label(canvas, &labels[i], left, scale);
        left += (text_width(labels[i].text) + margin) * scale;
    }
}
