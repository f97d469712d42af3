#include "symbolizer/refute.h"

#include <fmt/format.h>

#include <algorithm>

#include "proto/text.h"
#include "symbolizer/control_flow.h"
#include "symbolizer/demangle.h"
#include "symbolizer/names.h"

namespace crashfold {
namespace {

constexpr Address kPageSize = 4096;  // The smallest. A load bias is a multiple of it.

std::string without_blanks(std::string_view text) {
  std::string packed(text);
  std::erase_if(packed, is_blank);
  return packed;
}

/// The exported symbols that a frame's `symbol+offset` may mean. One name can have several
/// versions, and a constructor's variants demangle alike.
std::vector<const Symbol*> symbols_meant(const Image& image, const Frame& frame) {
  const std::string_view printed = without_version(frame.symbol);
  const std::string packed = without_blanks(printed);
  const bool is_demangled = printed.find_first_of("(:") != std::string_view::npos;
  std::vector<const Symbol*> meant;
  for (const Symbol& symbol : image.exports()) {
    // Comparing page offsets first spares demangling all but a few.
    const Address offset = symbol.address + *frame.symbol_offset;
    if (frame.address && (*frame.address - offset) % kPageSize != 0) continue;
    if (is_demangled ? without_blanks(demangle(symbol.name).value_or("")) == packed
                     : symbol.name == packed) {
      meant.push_back(&symbol);
    }
  }
  return meant;
}

std::optional<Address> printed_offset(const Image& image, const Frame& frame) {
  const Identity& identity = image.identity();
  if (identity.is_pie) return frame.offset;
  if (!frame.offset) return frame.address;
  // Some printers count from the start of the mapping.
  const bool is_relative = frame.address ? *frame.address - *frame.offset == identity.base
                                         : *frame.offset < identity.base;
  return *frame.offset + (is_relative ? identity.base : 0);
}

bool is_exported(const Image& image, Address address) {
  const std::span<const Symbol> exports = image.exports();
  const auto after = std::ranges::upper_bound(exports, address, {}, &Symbol::address);
  return after != exports.begin() && address - after[-1].address < after[-1].size;
}

/// Checks one module's frames in turn. Each check returns its objection, or nothing.
class Examiner {
 public:
  Examiner(const Image& image, const Crash& crash)
      : image_(image),
        crash_(crash),
        from_dladdr_(crash.dynamic_symbols),
        may_start_exact_(!crash.signal.empty() &&
                         std::ranges::count(crash.frames, Pc::interrupted, &Frame::pc) == 0) {}

  BinaryVerdict examine(std::span<Sighting> sightings) {
    std::optional<size_t> false_trampoline;
    for (Sighting& sighting : sightings) {
      const Frame& frame = *sighting.frame;
      if (sighting.stack != stack_) bias_.reset();  // It may be another process's.
      stack_ = sighting.stack;
      std::string_view objection = locate(sighting);
      if (objection.empty() && sighting.offset) objection = check_bias(sighting);
      if (objection.empty() && sighting.offset) objection = check_code(sighting);
      if (objection.empty() && sighting.offset && &sighting != sightings.data())
        objection = check_call(sighting, *(&sighting - 1));
      if (!objection.empty() && !frame.uncertain) return {describe(sighting, objection)};
      if (!objection.empty()) sighting.offset.reset();
      if (!sighting.offset) continue;
      if (frame.pc == Pc::trampoline && sighting.is_exact) false_trampoline = sighting.index;
    }
    if (false_trampoline && support_ == 0) {
      return {fmt::format("frame {} isn't a signal trampoline", *false_trampoline)};
    }
    return {.support = support_};
  }

  std::string_view locate(Sighting& sighting) {
    const Frame& frame = *sighting.frame;
    sighting.offset = printed_offset(image_, frame);
    if (frame.symbol.empty() || !frame.symbol_offset) {
      const bool lacks_name = from_dladdr_ && frame.symbol.empty() && sighting.offset &&
                              is_exported(image_, *sighting.offset);
      return lacks_name ? "would have had a name" : "";
    }
    std::vector<const Symbol*> meant = symbols_meant(image_, frame);
    // Other printers may have had more names than the exported ones.
    if (meant.empty()) return from_dladdr_ ? "names a function that isn't at its address" : "";
    const auto offset_by = [&](const Symbol* symbol) {
      return symbol->address + *frame.symbol_offset;
    };
    std::optional<Address> expected = sighting.offset;
    if (!expected && bias_ && frame.address) expected = *frame.address - *bias_;
    if (expected) {
      std::erase_if(meant, [&](const Symbol* symbol) { return offset_by(symbol) != *expected; });
      if (meant.empty()) return "names a function that isn't at its address";
    }
    if (meant.front()->address != meant.back()->address) return {};  // No telling which.
    const Symbol* symbol = meant.back();
    sighting.offset = offset_by(symbol);
    sighting.symbol = symbol->name;
    const bool is_inside = *frame.symbol_offset < std::max<Address>(symbol->size, 1);
    return from_dladdr_ && !is_inside ? "lies past the end of its function" : "";
  }

 private:
  static std::string describe(const Sighting& sighting, std::string_view objection) {
    return fmt::format("frame {}{} {}", sighting.index,
                       sighting.stack == 0 ? "" : " of another stack", objection);
  }

  std::string_view check_bias(const Sighting& sighting) {
    const Frame& frame = *sighting.frame;
    if (!frame.address) return {};
    const Address bias = *frame.address - *sighting.offset;
    const Identity& identity = image_.identity();
    // A prelinked library is loaded where it was linked, but nothing is loaded at 0.
    const bool is_possible =
        identity.is_pie
            ? bias % kPageSize == 0 && (bias != 0 || identity.base != 0 || !from_dladdr_)
            : bias == 0;
    if (!is_possible) return "implies a load address that it can't have";
    if (bias_ && bias != *bias_) return "implies another load address than the frames before it";
    if (!frame.uncertain) bias_ = bias;
    return {};
  }

  std::string_view check_code(Sighting& sighting) {
    const Address offset = *sighting.offset;
    const Pc pc = sighting.frame->pc;
    if (pc == Pc::adjusted) {
      // A sanitizer steps back into the call: by one byte, or by one instruction of four.
      const bool is_in_call = image_.follows_call(offset + 1) || image_.follows_call(offset + 4);
      support_ += is_in_call ? 1 : 0;
      return image_.is_code(offset) || sighting.index == 0 ? "" : "lies outside its code";
    }
    if (pc == Pc::interrupted) return check_interruption(sighting);
    if (image_.follows_call(offset) || image_.is_trampoline(offset)) {
      ++support_;
      return {};
    }
    if (!image_.is_code(offset)) return "lies outside its code";
    // A guessed trampoline or a handler's first frame may be the interrupted one, and makecontext
    // has its coroutines "return" to the entry of a function.
    sighting.is_exact = pc == Pc::trampoline || (sighting.index == 0 && may_start_exact_) ||
                        (sighting.is_outermost && image_.starts_unwind_rule(offset));
    return sighting.is_exact ? "" : "doesn't follow a call";
  }

  /// A wild jump can land anywhere, but hardly in a function's midst.
  [[nodiscard]] std::string_view check_interruption(const Sighting& sighting) const {
    // A signal that was sent, or raised again by a handler, finds any instruction.
    const bool is_fault = sighting.stack == 0 && crash_.fault_address &&
                          !contains(crash_.message, "kill") &&
                          std::ranges::count(crash_.frames, Pc::interrupted, &Frame::pc) == 1;
    return may_be_interrupted(image_, *sighting.offset, is_fault ? crash_.signal : "")
               ? ""
               : "isn't an instruction that could have failed";
  }

  /// Only `backtrace` is known to leave no frame out.
  std::string_view check_call(const Sighting& sighting, const Sighting& above) {
    const bool are_neighbours = above.offset && above.stack == sighting.stack &&
                                above.index + 1 == sighting.index && !above.frame->uncertain;
    if (!from_dladdr_ || !are_neighbours || sighting.is_exact ||
        sighting.frame->pc != Pc::returned || above.frame->pc == Pc::trampoline)
      return {};
    const bool is_exact = above.is_exact || above.frame->pc != Pc::returned;
    if (!may_lead_to(image_, *sighting.offset, *above.offset - (is_exact ? 0 : 1)))
      return "doesn't call the function above it";
    return {};
  }

  const Image& image_;
  const Crash& crash_;
  bool from_dladdr_;
  bool may_start_exact_;  ///< A signal came, and no frame is known to be where.
  size_t stack_ = 0;
  std::optional<Address> bias_;
  int support_ = 0;
};

}  // namespace

BinaryVerdict examine(const Image& image, const Crash& crash, std::span<Sighting> sightings) {
  return Examiner(image, crash).examine(sightings);
}

void place(const Image& image, std::span<Sighting> sightings) {
  const Crash none;
  Examiner examiner(image, none);
  for (Sighting& sighting : sightings) examiner.locate(sighting);
}

}  // namespace crashfold
