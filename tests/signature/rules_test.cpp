#include "signature/rules.h"

#include "proto/error.h"
#include "signature/learn.h"
#include "signature/signature.h"
#include "tests/support/sandbox.h"

namespace crashfold::test {
namespace {

Crash stack(const Cause& cause, std::initializer_list<std::string_view> functions) {
  Crash crash{cause};
  crash.format = "glibc";
  crash.unwinder = Unwinder::backtrace;
  crash.program = "app";
  for (const std::string_view function : functions) {
    Frame& frame = crash.frames.emplace_back();
    frame.function = function;
    frame.name = function.substr(0, function.find('('));
  }
  return crash;
}

Crash aborted(std::initializer_list<std::string_view> functions) {
  return stack({.signal = "SIGABRT"}, functions);
}

Rules with(const std::string& user, const std::string& learnt = "") {
  return Rules::from({std::string(built_in_rule_text()), user, "my.toml", learnt});
}

std::string signed_as(const Crash& crash, const Rules& rules = Rules::built_in()) {
  return sign(crash, rules).text;
}

std::string rule(const std::string& action, const std::string& condition) {
  return "[[rule]]\naction = '" + action + "'\n" + condition + "\n";
}

}  // namespace

TEST_CASE("a helper that never returns is learnt, for traces that only name it") {
  const Crash bare = aborted({"abort", "give_up", "bad_state", "load", "main"});
  Crash proven = bare;
  proven.frames[1].noreturn = proven.frames[2].noreturn = true;
  CHECK(signed_as(proven) == "load [abort]");
  CHECK(signed_as(bare) == "give_up [abort]");
  const Rules learnt = with("", learn(proven, Rules::built_in()));
  CHECK(signed_as(bare, learnt) == "load [abort]");
  CHECK(learn(proven, learnt).empty());
  CHECK(signed_as(proven, with(rule("own", "function = 'give_up'"))) == "give_up [abort]");
}

TEST_CASE("a loop, a thread's entry and a failing callee's caller are no helpers") {
  for (Crash crash :
       {aborted({"abort", "Server::run", "main"}), aborted({"abort", "pump", "start_thread"}),
        aborted({"std::__throw_length_error", "pump", "main"}),
        aborted({"free", "pump", "main"})}) {
    crash.frames[1].noreturn = true;
    CHECK(sign(crash, Rules::built_in()).culprit.name == crash.frames[1].name);
    CHECK(learn(crash, Rules::built_in()).empty());
  }
}

TEST_CASE("a helper is told by its parameters, and not by a verb in its name") {
  CHECK(signed_as(aborted({"abort", "insist(bool, char const*)", "load"})) == "load [abort]");
  CHECK(signed_as(aborted({"abort", "open_log(char const*)", "load"})) == "open_log [abort]");
  for (const std::string name : {"txn_abort", "abort_job", "throw_dice"}) {
    CHECK(signed_as(aborted({"abort", name, "load"})) == name + " [abort]");
  }
}

TEST_CASE("a signal handler is learnt, and its namesake under a signal is still blamed") {
  Crash shown = stack({}, {"last_words", "", "load"});
  shown.frames[1].pc = Pc::trampoline;
  const Rules learnt = with("", learn(shown, Rules::built_in()));
  CHECK(learn(shown, learnt).empty());
  CHECK(signed_as(stack({}, {"last_words", "load"}), learnt) == "load");
  Crash namesake = stack({}, {"", "parse", "last_words", "load"});
  namesake.frames[0].pc = Pc::trampoline;
  CHECK(signed_as(namesake, learnt) == "parse");
}

TEST_CASE("the user's rules skip, look deeper and name groups") {
  const Crash crash =
      stack({.signal = "SIGSEGV", .message = "out of memory on GPU 3"}, {"get", "load", "advance"});
  CHECK(signed_as(crash, with(rule("skip", "function = 'get'"))) == "load");
  CHECK(signed_as(crash, with(rule("skip", "function = '*'\nexcept = 'advance'"))) == "advance");
  CHECK(signed_as(crash, with(rule("deeper", "function = 'get'"))) == "get < load");
  CHECK(signed_as(crash, with(rule("group", "name = 'OOM'\nmessage = 'memory on GPU \\d'"))) ==
        "OOM");
  CHECK(signed_as(crash, with(rule("group", "name = 'Steps'\nfunction = 'advance'"))) == "Steps");
  CHECK(
      signed_as(crash, with(rule("group", "name = 'No'\nfunction = 'advance'\nexception = '*'"))) ==
      "get");
}

TEST_CASE("a bad rule is refused with its file and line") {
  for (const std::string condition :
       {"functoin = 'f'", "function = []", "message = '('", "file = 3", "file ="}) {
    CHECK_THROWS_WITH_AS(with(rule("skip", condition)), doctest::Contains("my.toml:3: "), Error);
  }
  CHECK_THROWS_WITH_AS(with(rule("group", "function = 'f'")), doctest::Contains("my.toml:1: "),
                       Error);
}

TEST_CASE("a general library's container or error handler is not the culprit") {
  CHECK(signed_as(stack({}, {"g_str_hash", "g_hash_table_lookup", "load"})) == "load");
  CHECK(signed_as(stack({}, {"g_log", "on_error", "_XError", "_XReply", "XQueryTree"})) ==
        "XQueryTree [X error]");
}

TEST_CASE("a Java root cause in the class library is blamed on the exception around it") {
  Crash crash = stack({.exception = "java.io.IOException"}, {"java.io.File.open"});
  crash.other_stacks = {
      {"java.lang.Error", stack({}, {"mesh.Grid.load"}).frames, StackRole::cause}};
  for_each_frame(crash, [](Frame& frame) { frame.language = Language::java; });
  CHECK(signed_as(crash) == "mesh.Grid.load [exception: java.io.IOException]");
}

}  // namespace crashfold::test
