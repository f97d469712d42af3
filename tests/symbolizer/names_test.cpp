#include "symbolizer/names.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>

#include "symbolizer/demangle.h"

namespace crashfold {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

void check_names(const Cases& cases) {
  for (const auto& [symbol, name] : cases) {
    Place place;
    name_after(place, symbol);
    CHECK(place.name == name);
  }
}

/// Each level is a pair of the one before, so the demangled name doubles.
std::string doubling_types(int levels) {
  constexpr std::string_view kDigits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  std::string types = "1pIiiE";
  for (int level = 0; level < levels; ++level) {
    types += fmt::format("S_IS{0}_S{0}_E", kDigits.at(level));
  }
  return types;
}

TEST_CASE("a name leaves out types, arguments, tags and clone suffixes") {
  check_names({
      {"_ZN4mesh4Grid6refineEm", "mesh::Grid::refine"},
      {"_ZN4mesh4Grid6refineEm.isra.0.cold", "mesh::Grid::refine"},
      {"_ZThn8_N4mesh4Grid6refineEm", "mesh::Grid::refine"},
      {"_ZN1a4nameB5cxx11Ev@plt", "a::name"},
      {"std::map<int, a<b> > const& n::f<int, (1>2)>(int) const &", "n::f"},
      {"void (*n::pick<int>(int))(char)", "n::pick"},
      {"decltype (f({parm#1})) n::call<int>(int)", "n::call"},
      {"char* (anonymous namespace)::A::~A() [clone .cold]", "(anonymous namespace)::A::~A"},
      {"a::b<>::c<>()", "a::b::c"},
      {"a::run (this=0x0)", "a::run"},
      {"a::run<std::vector<in", "a::run"},
      {"parse.part.0.constprop.0", "parse"},
      {"parse.llvm.123", "parse"},
      {"memcpy@@GLIBC_2.14", "memcpy"},
      {"-[View draw:in:]", "-[View draw:in:]"},
  });
}

TEST_CASE("operators keep their signs") {
  check_names({
      {"void F::operator()<int>(int) const", "F::operator()"},
      {"bool n::operator< <int>(A, A)", "n::operator<"},
      {"bool n::operator<<int>(A, A)", "n::operator<"},
      {"S& n::operator<< <int>(S&, A)", "n::operator<<"},
      {"n::operator/(A, A)", "n::operator/"},
      {"P::operator->() const", "P::operator->"},
      {"operator new[](unsigned long)", "operator new[]"},
      {"A<int>::operator B<int>() const", "A::operator B"},
      {"A::operator char const*() const", "A::operator char const*"},
      {"void f<&A::operator> >(int)", "f"},
      {"n::operator_count()", "n::operator_count"},
  });
}

TEST_CASE("every compiler's lambda has one name") {
  for (const char* lambda : {"{lambda(int)#1}", "'lambda'(int)", "'lambda0'(int)", "$_12",
                             "<lambda(std::pair<int, int>)>"}) {
    check_names({{fmt::format("auto a::f(int) const::{}::operator()<int>(int) const", lambda),
                  "a::f::{lambda}::operator()"}});
  }
}

TEST_CASE("both of Rust's manglings are read") {
  check_names({
      {"_ZN4mesh4grid6refine17h0123456789abcdefE", "mesh::grid::refine"},
      {"_RNvNtCs1234_4mesh4grid6refine", "mesh::grid::refine"},
      {"mesh::run::{{closure}}::h0123456789abcdef", "mesh::run::{{closure}}"},
      {"<a::Vec<T> as b::Drop>::drop", "<a::Vec as b::Drop>::drop"},
      {"core::ptr::drop_in_place::<a::B>", "core::ptr::drop_in_place"},
  });
}

TEST_CASE("a clipped mangled name gives what it starts with") {
  check_names({{"_ZNK4mesh4Grid6refineERKSt6vec", "mesh::Grid::refine"},
               {"_ZN4mesh4Grid6ref", "mesh::Grid::ref"}});
}

TEST_CASE("a name that explodes or spins is given up, and the next is still demangled") {
  CHECK(demangle("_Z1f" + doubling_types(3)));
  CHECK_FALSE(demangle("_Z1f" + doubling_types(30)));
  // A pack expansion searches its whole pattern for a pack before it prints anything.
  std::string pattern = "1pIiiE";
  for (int level = 0; level < 35; ++level) {
    pattern = fmt::format("S_I{}S{}_E", pattern, "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[level]);
  }
  CHECK_FALSE(demangle("_Z1f1qDp" + pattern));
  CHECK(demangle("_Z1fi") == "f(int)");
}

TEST_CASE("any text gets a name") {
  const std::vector<std::string> parts{"<", ">", "(", ")",  "operator", "::", " ",       "a",
                                       "{", "[", "*", "$_", "decltype", "@",  "'lambda", "."};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (auto count = random() % 10; count > 0; --count) text += parts[random() % parts.size()];
    REQUIRE_FALSE(plain_name(text + "z").empty());
  }
}

}  // namespace
}  // namespace crashfold
