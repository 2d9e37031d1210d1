#include "tests/cli/program.h"
#include "tests/support/builds.h"

namespace warpdesk::test {

/// The real PyTorch and CUTLASS wheels, in the Python that WARPDESK_TEST_PYTHON names.
class WheelsTest : public QObject {
    Q_OBJECT

    static Reply compileWithWheels(const QString& source) {
        return cliJson({"compile", source, "--arch", "sm_90", "--timeout", "540", "--python",
                        qEnvironmentVariable("WARPDESK_TEST_PYTHON")});
    }

private Q_SLOTS:
    void initTestCase() {
        if (qEnvironmentVariableIsEmpty("WARPDESK_TEST_PYTHON"))
            QSKIP("WARPDESK_TEST_PYTHON does not name a Python that has torch and nvidia-cutlass.");
    }

    /// The sum of two halves compiles only with the script's -U, and the module only with the builder's name for it.
    void anExtensionBuildsAsItsScriptSays() {
        const Files files;
        files.write("twice.py", R"(from torch.utils.cpp_extension import load
load(name="doubler", sources=["twice.cu"], extra_cuda_cflags=["-U__CUDA_NO_HALF_OPERATORS__"])
)");
        const Reply reply = compileWithWheels(files.write("twice.cu", R"(#include <cuda_fp16.h>
#include <torch/extension.h>
static_assert(__CUDA_NO_HALF2_OPERATORS__ && sizeof(C10_STRINGIZE(TORCH_EXTENSION_NAME)) == sizeof("doubler"));
__global__ void twice(__half* p) { p[threadIdx.x] = p[threadIdx.x] + p[threadIdx.x]; }
void launch(torch::Tensor x) { twice<<<1, x.numel()>>>(static_cast<__half*>(x.data_ptr())); }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("twice", &launch); }
)"));
        WD_COMPARE_EXIT(reply, 0);
        WD_VERIFY_CONTAINS(reply["builds"][0]["ptx"].toString(), "add.f16");
        QVERIFY(reply["builds"][0]["kernels"][0]["registers"].toInt() > 0);
    }

    void aCuteKernelBuilds() {
        const Files files;
        const Reply reply = compileWithWheels(files.write("layout.cu", R"(#include <cute/layout.hpp>
#include <cutlass/util/helper_cuda.hpp>
__global__ void count(int* p) { *p = cute::size(cute::make_layout(cute::Shape<cute::Int<37>, cute::Int<101>>())); }
)"));
        WD_COMPARE_EXIT(reply, 0);
        WD_VERIFY_CONTAINS(reply["builds"][0]["ptx"].toString(), "3737");
    }
};

WD_REGISTER_TEST(WheelsTest)

} // namespace warpdesk::test

#include "wheels_test.moc"
