#include "store/record/samples.h"

#include <zstd.h>

#include "proto/error.h"
#include "proto/json.h"
#include "store/query/frame_search.h"

namespace crashfold::store {
namespace {

/// More than any request holds. Only a damaged header claims it.
constexpr size_t kMaxSampleBytes = 1 << 30;

/// What most samples say, which then costs each of them nothing. Stored samples need these very
/// bytes, so they never change.
constexpr std::string_view kCommonText =
    R"(std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> > const&, )"
    R"(std::vector<double, std::allocator<double> >&, unsigned long, unsigned int, bool, void*))"
    R"( operator() std::shared_ptr<std::unique_ptr<(anonymous namespace)::/usr/include/c++/)"
    R"(__pthread_kill_implementation ./nptl/pthread_kill.c ../sysdeps/posix/raise.c ./stdlib/abort.c)"
    R"( start_thread ../sysdeps/unix/sysv/linux/x86_64/clone3.S __restore_rt ucs_handle_error)"
    R"({"source":"","host":"","pid":,"rank":,"job":"","time":"","project":"","release":"","tags":{)"
    R"(},"key":"","format":"crashfold","signal":"SIGABRT","exception":"","assertion":"","message":")"
    R"(","message_file":"","message_line":,"program":"","thread":"","other_stacks":[{"label":")"
    R"(],"text":"Caught signal 11 (Segmentation fault: address not mapped to object at address )"
    R"((nil))\n==== backtrace (tid: ) ====\n 0  /usr/lib64/libucs.so.0(+0x) [0x7f]\n)"
    R"({"format":"ucx","signal":"SIGSEGV","fault_address":"0x0","frames":[{"module":"/lib/)"
    R"(x86_64-linux-gnu/libc.so.6","offset":"0x","address":"0x7f","binary":"consistent","build_id":)"
    R"("","symbol":"_ZN","symbol_offset":"0x","function":"main","name":"main","file":".cpp","line":)"
    R"(,"inlined":[{"function":"__libc_start_call_main","name":"__libc_start_call_main","file":")"
    R"(../sysdeps/nptl/libc_start_call_main.h","line":58}],"pc":"interrupted"},{"module":"","binary":)"
    R"("verified","function":"__libc_start_main","name":"__libc_start_main","file":"../csu/)"
    R"(libc-start.c","line":,"noreturn":true},{"binary":"missing","unresolved":"binary_missing"},)"
    R"({"function":"_start","name":"_start","unresolved":"no_debug_info"}]})";

using Compressor = std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)>;

Compressor new_compressor() {
  constexpr int kLevel = 2;
  Compressor compressor(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(compressor.get(), ZSTD_c_compressionLevel, kLevel);
  ZSTD_CCtx_setParameter(compressor.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_loadDictionary(compressor.get(), kCommonText.data(), kCommonText.size());
  return compressor;
}

/// Two lines of JSON.
std::string unpacked(Connection& db, Id stack) {
  const std::string packed =
      db.value<std::string>("SELECT packed FROM packed_samples WHERE stack = $1", stack)
          .value_or("");
  const size_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  std::string json(size <= kMaxSampleBytes ? size : 0, '\0');
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                                ZSTD_freeDCtx);
  if (json.empty() ||
      ZSTD_decompress_usingDict(context.get(), json.data(), size, packed.data(), packed.size(),
                                kCommonText.data(), kCommonText.size()) != size) {
    fail("{}: the sample of stack {} is missing or damaged. See: crashfold db check", db.path(),
         stack);
  }
  return json;
}

}  // namespace

std::string pack_sample(std::string_view received, std::string_view symbolized) {
  thread_local const Compressor context = new_compressor();
  const std::string json = fmt::format("{}\n{}", received, symbolized);
  std::string packed(ZSTD_compressBound(json.size()), '\0');
  const size_t size =
      ZSTD_compress2(context.get(), packed.data(), packed.size(), json.data(), json.size());
  if (ZSTD_isError(size) != 0) fail("can't compress a sample: {}", ZSTD_getErrorName(size));
  packed.resize(size);
  return packed;
}

Sample sample_of(Connection& db, Id stack, size_t* bytes) {
  const std::string json = unpacked(db, stack);
  if (bytes != nullptr) *bytes += json.size();
  const size_t end = json.find('\n');
  return {from_json<Crash>(json.substr(0, end)), from_json<Crash>(json.substr(end + 1))};
}

Crash symbolized_of(Connection& db, Id stack) {
  const std::string json = unpacked(db, stack);
  return from_json<Crash>(json.substr(json.find('\n') + 1));
}

void add_sample(Connection& db, Id stack, const Sample& sample) {
  db.run(R"(INSERT INTO packed_samples (stack, packed) VALUES ($1, $2)
            ON CONFLICT (stack) DO UPDATE SET packed = excluded.packed)",
         stack, Blob{pack_sample(to_json(sample.received), to_json(sample.symbolized))});
}

void replace_sample(Connection& db, Id stack, const Sample& sample) {
  unindex_names(db, stack, names_in(symbolized_of(db, stack)));
  add_sample(db, stack, sample);
  index_names(db, stack, names_in(sample.symbolized));
}

}  // namespace crashfold::store
