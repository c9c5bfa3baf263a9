/* The tensor cores' product of doubles: a warp adds A (16 x 8) times B (8 x 8) to C (16 x 8).
 *
 * With g = lane / 4 and t = lane % 4, the instruction gives a lane rows g and g + 8, terms t and
 * t + 4, column g of B, and columns 2t and 2t + 1 of C. */
#ifndef PARLAB_MMA_CUH
#define PARLAB_MMA_CUH

constexpr int MMA_ROWS = 16, MMA_COLUMNS = 8, MMA_TERMS = 8;

/* A lane's two rows of its two terms of A, or of its two columns of C. */
struct Fragment {
    double2 first, second;
};

/* `b` is the lane's two terms. Compute capability 8 has only a shape a quarter the size.
 * Older GPUs have none, and there the lanes trade their operands by shuffles. */
static __device__ __forceinline__ void multiply_add(Fragment &c, const Fragment &a, double2 b)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+d"(c.first.x), "+d"(c.second.x), "+d"(c.first.y), "+d"(c.second.y)
                 : "d"(a.first.x), "d"(a.first.y), "d"(a.second.x), "d"(a.second.y), "d"(b.x),
                   "d"(b.y));
#elif __CUDA_ARCH__ >= 800
    const auto quarter = [](double &first, double &second, double a, double b) {
        asm volatile(
            "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(first), "+d"(second)
            : "d"(a), "d"(b));
    };
    quarter(c.first.x, c.second.x, a.first.x, b.x);
    quarter(c.first.y, c.second.y, a.first.y, b.x);
    quarter(c.first.x, c.second.x, a.second.x, b.y);
    quarter(c.first.y, c.second.y, a.second.y, b.y);
#else
    const int g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
    for (int l = 0; l < MMA_TERMS; l++) {
        const double2 of_a = l < 4 ? a.first : a.second;
        const double of_b = l < 4 ? b.x : b.y;
        const double upper = __shfl_sync(~0u, of_a.x, 4 * g + l % 4);
        const double lower = __shfl_sync(~0u, of_a.y, 4 * g + l % 4);
        const double left = __shfl_sync(~0u, of_b, 8 * t + l % 4);
        const double right = __shfl_sync(~0u, of_b, 8 * t + 4 + l % 4);
        c.first.x += upper * left, c.second.x += upper * right;
        c.first.y += lower * left, c.second.y += lower * right;
    }
#endif
}

#endif
