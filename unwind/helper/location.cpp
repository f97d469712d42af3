#include "unwind/helper/location.h"

#include <dwarf.h>

#include "unwind/bytes.h"

namespace crashfold::unwind {
namespace {

constexpr unsigned kFirstVector = 17;
constexpr size_t kLongestPiece = 4096;

using Operations = std::span<const Dwarf_Op>;

Operations operations_at(Dwarf_Attribute& attribute, Address pc) {
  Dwarf_Op* operations = nullptr;
  size_t count = 0;
  if (dwarf_getlocation_addr(&attribute, pc, &operations, &count, 1) != 1) return {};
  return {operations, count};
}

std::string bytes_of(Address number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::optional<Address> combine(std::uint8_t atom, Address a, Address b) {
  const auto x = static_cast<std::int64_t>(a);
  const auto y = static_cast<std::int64_t>(b);
  switch (atom) {
    case DW_OP_plus:
      return a + b;
    case DW_OP_minus:
      return a - b;
    case DW_OP_mul:
      return a * b;
    case DW_OP_div:
      return y > 0 ? std::optional<Address>(x / y) : std::nullopt;
    case DW_OP_and:
      return a & b;
    case DW_OP_or:
      return a | b;
    case DW_OP_xor:
      return a ^ b;
    case DW_OP_shl:
      return b < 64 ? a << b : 0;
    case DW_OP_shr:
      return b < 64 ? a >> b : 0;
    case DW_OP_shra:
      return x >> std::min<Address>(b, 63);
    case DW_OP_eq:
      return x == y;
    case DW_OP_ne:
      return x != y;
    case DW_OP_lt:
      return x < y;
    case DW_OP_le:
      return x <= y;
    case DW_OP_gt:
      return x > y;
    case DW_OP_ge:
      return x >= y;
    default:
      return std::nullopt;
  }
}

/// DWARF's stack machine. It gives up at anything that it doesn't know, so it is never wrong.
class Machine {
 public:
  Machine(const Activation& frame, Dwarf_Attribute& attribute, bool has_base = true)
      : frame_(frame), attribute_(attribute), has_base_(has_base) {}

  std::optional<Address> run(Operations operations) {
    stack_.clear();
    for (const Dwarf_Op& operation : operations) {
      const std::optional<Address> result = step(operation);
      if (!result) return std::nullopt;
      stack_.push_back(*result);
    }
    return pop();
  }

  std::optional<Whereabouts> locate(Operations operations) {
    if (operations.empty()) return std::nullopt;
    const Dwarf_Op& last = operations.back();
    std::string bytes;
    if (const auto number = register_named(operations)) {
      bytes = *number >= kFirstVector && Registers::kCount == kFirstVector
                  ? std::string(
                        slice(frame_.registers.vectors, size_t{16} * (*number - kFirstVector), 16))
              : in_register(*number) ? bytes_of(*in_register(*number))
                                     : "";
    } else if (Dwarf_Block block;
               last.atom == DW_OP_implicit_value &&
               dwarf_getlocation_implicit_value(&attribute_, &last, &block) == 0) {
      bytes.assign(reinterpret_cast<const char*>(block.data), block.length);
    } else if (last.atom != DW_OP_stack_value) {
      const std::optional<Address> address = run(operations);
      return address ? std::optional(Whereabouts{address}) : std::nullopt;
    } else if (const std::optional<Address> value = run(operations.first(operations.size() - 1))) {
      bytes = bytes_of(*value);
    }
    if (bytes.empty()) return std::nullopt;
    return Whereabouts{std::nullopt, bytes, std::vector(bytes.size(), true)};
  }

 private:
  std::optional<Address> pop() {
    if (stack_.empty()) return std::nullopt;
    const Address top = stack_.back();
    stack_.pop_back();
    return top;
  }

  [[nodiscard]] std::optional<Address> in_register(Dwarf_Word number) const {
    return number < Registers::kCount ? frame_.registers.general[number] : std::nullopt;
  }

  static std::optional<Address> plus(std::optional<Address> base, Address offset) {
    return base ? std::optional(*base + offset) : std::nullopt;
  }

  [[nodiscard]] std::optional<Address> frame_base() const {
    Dwarf_Attribute base;
    if (!has_base_ || dwarf_attr_integrate(frame_.function, DW_AT_frame_base, &base) == nullptr)
      return std::nullopt;
    const Operations operations = operations_at(base, frame_.pc);
    const auto number = register_named(operations);
    return number ? in_register(*number) : Machine(frame_, base, false).run(operations);
  }

  std::optional<Address> from_table(const Dwarf_Op& operation) {
    Dwarf_Attribute entry;
    Dwarf_Addr address = 0;
    if (dwarf_getlocation_attr(&attribute_, &operation, &entry) != 0 ||
        dwarf_formaddr(&entry, &address) != 0)
      return std::nullopt;
    return frame_.bias + address;
  }

  std::optional<Address> at_entry(const Dwarf_Op& operation) {
    Dwarf_Attribute inner;
    if (!frame_.entry_value || dwarf_getlocation_attr(&attribute_, &operation, &inner) != 0)
      return std::nullopt;
    const auto number = register_named(operations_at(inner, frame_.pc));
    return number ? frame_.entry_value(*number) : std::nullopt;
  }

  std::optional<Address> load(size_t size) {
    Address value = 0;
    const std::optional<Address> address = pop();
    return address && size <= sizeof value && frame_.process.copy(*address, &value, size)
               ? std::optional(value)
               : std::nullopt;
  }

  /// Pops its operands, and returns what to push.
  std::optional<Address> step(const Dwarf_Op& operation) {
    const std::uint8_t atom = operation.atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) return atom - DW_OP_lit0;
    if (atom >= DW_OP_const1u && atom <= DW_OP_consts) return operation.number;
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
      return plus(in_register(atom - DW_OP_breg0), operation.number);
    switch (atom) {
      case DW_OP_addr:
        return frame_.bias + operation.number;
      case DW_OP_addrx:
        return from_table(operation);
      case DW_OP_bregx:
        return plus(in_register(operation.number), operation.number2);
      case DW_OP_fbreg:
        return plus(frame_base(), operation.number);
      case DW_OP_call_frame_cfa:
        return frame_.stack_top;
      case DW_OP_entry_value:
      case DW_OP_GNU_entry_value:
        return at_entry(operation);
      case DW_OP_deref:
        return load(sizeof(Address));
      case DW_OP_deref_size:
        return load(operation.number);
      case DW_OP_plus_uconst:
        return plus(pop(), operation.number);
      case DW_OP_dup:
        return stack_.empty() ? std::nullopt : std::optional(stack_.back());
      case DW_OP_neg:
      case DW_OP_not: {
        const std::optional<Address> value = pop();
        return value ? std::optional(~*value + (atom == DW_OP_neg ? 1 : 0)) : std::nullopt;
      }
      default: {
        const std::optional<Address> b = pop();
        const std::optional<Address> a = pop();
        return a && b ? combine(atom, *a, *b) : std::nullopt;
      }
    }
  }

  const Activation& frame_;
  Dwarf_Attribute& attribute_;
  bool has_base_;
  std::vector<Address> stack_;
};

}  // namespace

std::optional<unsigned> register_named(std::span<const Dwarf_Op> operations) {
  if (operations.size() != 1) return std::nullopt;
  const Dwarf_Op& only = operations.front();
  if (only.atom >= DW_OP_reg0 && only.atom <= DW_OP_reg31) return only.atom - DW_OP_reg0;
  return only.atom == DW_OP_regx ? std::optional<unsigned>(only.number) : std::nullopt;
}

std::optional<Whereabouts> locate(const Activation& frame, Dwarf_Attribute& location) {
  Machine machine(frame, location);
  const Operations operations = operations_at(location, frame.pc);
  if (operations.empty() || operations.back().atom != DW_OP_piece)
    return machine.locate(operations);
  Whereabouts whole;
  for (size_t first = 0, at = 0; at < operations.size(); ++at) {
    if (operations[at].atom != DW_OP_piece) continue;
    const size_t size = std::min<size_t>(operations[at].number, kLongestPiece);
    const std::optional<Whereabouts> piece = machine.locate(operations.subspan(first, at - first));
    std::string bytes = !piece           ? ""
                        : piece->address ? frame.process.bytes_at(*piece->address, size)
                                         : piece->bytes;
    whole.is_known.insert(whole.is_known.end(), size, bytes.size() >= size);
    bytes.resize(size);
    whole.bytes += bytes;
    first = at + 1;
  }
  return whole;
}

std::optional<Address> evaluate(const Activation& frame, Dwarf_Attribute& expression) {
  return Machine(frame, expression).run(operations_at(expression, frame.pc));
}

}  // namespace crashfold::unwind
