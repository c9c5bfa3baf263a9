/* A drop of ink spreads, and none is lost while it is far from the edges.
 *
 *     cc diffusion.c $(pkg-config --cflags --libs parlab) && ./a.out */
#include <parlab.h>
#include <stdio.h>

enum { NX = 300, NY = 200, STEPS = 50 };
static float field[NY][NX];

int main(void)
{
    field[NY / 2][NX / 2] = 1;

    parlab_options options = PARLAB_OPTIONS_INIT;
    options.threads = 2;
    const parlab_status status = parlab_diffusion(&field[0][0], NX, NY, STEPS, &options);
    if (status != PARLAB_OK) {
        fprintf(stderr, "parlab_diffusion: %s\n", parlab_status_text(status));
        return 1;
    }

    double total = 0;
    for (int y = 0; y < NY; y++)
        for (int x = 0; x < NX; x++)
            total += field[y][x];
    printf("centre %.6f, total %.4f\n", field[NY / 2][NX / 2], total);
    return 0;
}
