/* parlab_mpm() and parlab_mpm3d(). */
#include "mpm_calls.h"

int main(void)
{
    test_mpm(2, parlab_mpm);
    test_mpm(3, parlab_mpm3d);
    return 0;
}
