/* Matching --set to the knobs of variants. */
#include <strings.h>

#include "driver/job.h"
#include "driver/status.h"

/* The knob that one number of a value goes to, or -1. `block=32x8` sets block_x and block_y. */
static int knob_for(const struct variant *variant, const char *name, int dims, int axis)
{
    const struct label full = dims == 1 ? label("%s", name) : label("%s_%c", name, "xyz"[axis]);
    for (int i = 0; i < knob_count(variant); i++)
        if (!strcasecmp(variant->knobs[i].name, full.text))
            return i;
    return -1;
}

bool has_setting(const struct variant *variant, const struct setting *setting)
{
    return knob_for(variant, setting->name, 1, X) >= 0 ||
           knob_for(variant, setting->name, 2, X) >= 0;
}

/* What a value means for a knob along one axis, or -1. */
static int64_t number_for(const struct knob *knob, const struct value *value, int axis)
{
    if (value->shape.dims)
        return value->shape.size[axis];
    for (int i = 0; knob->names && i <= knob->max; i++)
        if (!strcasecmp(knob->names[i], value->text))
            return i;
    return -1;
}

int job_set_knob(struct job *job, const char *name, const struct value *value, bool *already)
{
    const struct variant *variant = job->variant;
    const int dims = value->shape.dims ? value->shape.dims : 1; /* a word has none */
    for (int axis = 0; axis < dims; axis++) {
        const int i = knob_for(variant, name, dims, axis);
        if (i < 0)
            return fail(BAD_INPUT, "--set %s=%s does not fit the knobs of %s: %s", name,
                        value->text, variant->name, knobs_label(variant, job->task.knob).text);
        const struct knob *knob = &variant->knobs[i];
        const int64_t number = number_for(knob, value, axis);
        if (number < knob->min || number > knob->max)
            return fail(BAD_INPUT, "--set %s=%s: %s takes %s from %s", name, value->text,
                        variant->name, knob->name, knob_range_label(knob).text);
        if (already[i])
            return fail(BAD_INPUT, "--set gives %s twice; list its values with commas", knob->name);
        already[i] = true;
        job->task.knob[i] = (int)number;
    }
    return DONE;
}

int check_settings(const struct options *options, const struct choice *chosen)
{
    for (int i = 0; i < options->setting_count; i++) {
        struct label knobs = {""};
        bool found = false;
        for (int v = 0; v < chosen->count; v++) {
            const struct variant *variant = chosen->entry[v]->variant;
            found |= has_setting(variant, &options->settings[i]);
            for (int k = 0; k < knob_count(variant); k++)
                label_append(&knobs, ", ",
                             label("%s (%s)", variant->knobs[k].name, variant->name).text);
        }
        if (!found)
            return fail(BAD_INPUT, "--set: no chosen variant has a knob '%s'; they have %s",
                        options->settings[i].name, knobs.text[0] ? knobs.text : "none");
    }
    return DONE;
}
