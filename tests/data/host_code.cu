// Device code among host code of many kinds, for the preview, which leaves the host code out.
#include <cfloat>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>
#include "stdio.h"
#include <cuda_runtime.h>

using namespace std;
using namespace std::chrono;
using Clock = steady_clock;
typedef float (*Operation)(float);

#define BOTH __host__ __device__
#define CHECK(call) /* { */ \
    if ((call) != cudaSuccess) { cerr << "failed: //" << endl; }
#define KERNEL(name) __global__ void name(int* out)
#define TILE 16

static vector<string> names{"a}", R"x(" __global__ { )x"};
const string greeting = "hello";
int launches = 1'000;
constexpr int small = 8, hostOnly = 9;
enum { First = 1, Second };
constexpr int twice(int x) { return 2 * x; }

class Timer {
    Clock::time_point start_;

public:
    Timer() : start_{Clock::now()} {}
};

struct Span {
    float* data;
    int size = 0;
    Span() = default;
    explicit Span(vector<float>& host) : data{host.data()}, size(int(host.size())) {}
    friend ostream& operator<<(ostream& out, const Span& span) { return out << span.size << '}'; }
    BOTH float& operator[](int index) const { return data[index]; }

private:
    void print() const;
};

void Span::print() const { cout << *this; }
__constant__ float weights[twice(Second)] = {1, 2};

namespace inner {
__global__ void __launch_bounds__(128) scale(Span span, uint32_t n, Operation) {
    span[n] = std::sqrt(weights[n]) + FLT_MAX;
}
auto launch(Span span) -> decltype(span.size) {
    scale<<<1, 1>>>(span, 0, nullptr);
    return 0;
}
} // namespace inner

extern "C" {
int fromC(void) { return puts("{"); }
__global__ void unmangled(int* out) { *out = __LINE__; }
}

KERNEL(byMacro) { *out = 1; }

template <typename T, int Tile = small>
__global__ void tiled(T* out) { *out = Tile; }

int main() {
#ifdef VERBOSE
    cout << greeting;
#endif
    tiled<float, TILE><<<1, 1>>>(nullptr);
    tiled<unsigned int, small><<<1, 1>>>(nullptr);
    CHECK(cudaDeviceSynchronize())
    return launches + hostOnly;
}
