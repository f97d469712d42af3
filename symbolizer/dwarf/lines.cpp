#include "symbolizer/dwarf/lines.h"

#include <climits>

namespace crashfold::dwarf {
namespace {

/// The parameters of the state machine.
struct Header {
  Encoding encoding;
  std::uint8_t instruction_size = 0;
  std::int8_t line_base = 0;
  std::uint8_t line_range = 0;
  std::uint8_t opcode_base = 0;
  std::array<std::uint8_t, 256> operand_counts{};
};

struct PathEntry {
  std::string_view name;
  std::uint64_t folder = 0;
};

using Sequence = std::vector<Lines::Row>;

std::string join(std::string_view folder, std::string_view name) {
  if (folder.size() > PATH_MAX || name.size() > PATH_MAX) fail("a source path is too long");
  std::string path;
  if (!folder.empty() && !name.starts_with('/')) {
    path.reserve(folder.size() + 1 + name.size());
    path = folder;
    if (!folder.ends_with('/')) path += '/';
  }
  path += name;
  return path;
}

/// DWARF 5's list of folders or files, which describes its own columns.
std::vector<PathEntry> read_described(Cursor& cursor, const Unit& unit, Encoding encoding) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> columns(cursor.byte());
  for (auto& [content, form] : columns) {
    content = cursor.uleb();
    form = cursor.uleb();
  }
  const std::uint64_t count = cursor.uleb();
  if (count > cursor.left()) fail("a list of source files is cut short");
  std::vector<PathEntry> entries(count);
  for (PathEntry& entry : entries) {
    for (const auto& [content, form] : columns) {
      if (content == DW_LNCT_path) {
        entry.name = form == DW_FORM_string ? cursor.string()
                                            : unit.string(read_value(cursor, form, encoding));
      } else if (const Value value = read_value(cursor, form, encoding);
                 content == DW_LNCT_directory_index) {
        entry.folder = value.raw;
      }
    }
  }
  return entries;
}

/// The older lists, which leave out entry 0.
std::vector<PathEntry> read_terminated(Cursor& cursor, std::string_view first, bool of_files) {
  std::vector<PathEntry> entries{{first}};
  for (std::string_view name; !(name = cursor.string()).empty();) {
    entries.push_back({name, of_files ? cursor.uleb() : 0});
    for (int unused = of_files ? 2 : 0; unused > 0; --unused) cursor.uleb();  // Time and size.
  }
  return entries;
}

std::vector<std::string> read_files(Cursor& cursor, const Unit& unit, Encoding encoding) {
  const std::string_view root = unit.string(unit.root[Attribute::comp_dir]);
  const bool described = encoding.version >= 5;
  std::vector<std::string> folders;
  for (const PathEntry& folder :
       described ? read_described(cursor, unit, encoding) : read_terminated(cursor, root, false)) {
    // Folder 0 is the compiler's working folder itself, even where it is relative.
    folders.push_back(join(folders.empty() && folder.name == root ? "" : root, folder.name));
  }
  std::vector<std::string> files;
  for (const PathEntry& file :
       described ? read_described(cursor, unit, encoding) : read_terminated(cursor, "", true)) {
    const bool has_folder = !file.name.empty() && file.folder < folders.size();
    files.push_back(join(has_folder ? std::string_view(folders[file.folder]) : "", file.name));
  }
  return files;
}

void read_parameters(Cursor& cursor, Header& header) {
  header.instruction_size = cursor.byte();
  cursor.skip(header.encoding.version >= 4 ? 2 : 1);  // Operations an instruction, and is_stmt.
  header.line_base = static_cast<std::int8_t>(cursor.byte());
  header.line_range = cursor.byte();
  header.opcode_base = cursor.byte();
  if (header.line_range == 0) fail("a line program has no line range");
  for (size_t opcode = 1; opcode < header.opcode_base; ++opcode) {
    header.operand_counts[opcode] = cursor.byte();
  }
}

/// Runs the program up to the end of one sequence. Empty if the program ends first.
Sequence run_sequence(Cursor& program, const Header& header) {
  Sequence rows;
  Lines::Row row{.address = 0, .file = 1, .line = 1};
  const auto emit = [&] {
    // Of several rows at one address, the last describes the instruction.
    if (rows.empty() || row.address > rows.back().address) return rows.push_back(row);
    rows.back() = {rows.back().address, row.file, row.line};
  };
  const auto advance = [&](std::uint64_t count) { row.address += count * header.instruction_size; };
  while (!program.done()) {
    const unsigned opcode = program.byte();
    if (opcode >= header.opcode_base) {
      const unsigned step = opcode - header.opcode_base;
      advance(step / header.line_range);
      row.line += header.line_base + step % header.line_range;
      emit();
      continue;
    }
    switch (opcode) {
      case 0: {
        Cursor extended = program.take(program.uleb());
        const std::uint8_t operation = extended.done() ? 0 : extended.byte();
        if (operation == DW_LNE_set_address) row.address = extended.fixed(extended.left());
        if (operation != DW_LNE_end_sequence) break;
        row = {row.address, kNone, 0};
        emit();
        return rows;
      }
        // clang-format off
      case DW_LNS_copy: emit(); break;
      case DW_LNS_advance_pc: advance(program.uleb()); break;
      case DW_LNS_advance_line: row.line += static_cast<std::uint32_t>(program.sleb()); break;
      case DW_LNS_set_file: row.file = static_cast<std::uint32_t>(program.uleb()); break;
      case DW_LNS_const_add_pc: advance((255U - header.opcode_base) / header.line_range); break;
      case DW_LNS_fixed_advance_pc: row.address += program.fixed(2); break;
        // clang-format on
      default:
        for (int left = header.operand_counts[opcode]; left > 0; --left) program.uleb();
    }
  }
  return {};
}

std::vector<Lines::Row> joined(const std::map<Address, Sequence>& sequences) {
  std::vector<Lines::Row> rows;
  for (const auto& [start, sequence] : sequences) {
    if (!rows.empty()) {
      if (start < rows.back().address) continue;  // Folded into identical code.
      if (start == rows.back().address) rows.pop_back();
    }
    rows.insert(rows.end(), sequence.begin(), sequence.end());
  }
  return rows;
}

}  // namespace

Lines read_lines(const Unit& unit) {
  const Value start = unit.root[Attribute::stmt_list];
  if (!start) return {};
  Header header{.encoding = unit.encoding};
  Encoding& encoding = header.encoding;
  Cursor program = Cursor(unit.sections->line, start.raw).take_sized(encoding.offset_size);
  encoding.version = static_cast<std::uint16_t>(program.fixed(2));
  if (encoding.version < 2 || encoding.version > 5) fail("line table version {}", encoding.version);
  if (encoding.version == 5) program.skip(2);  // The sizes of addresses and segments.
  Cursor prologue = program.take(program.fixed(encoding.offset_size));
  read_parameters(prologue, header);

  std::map<Address, Sequence> sequences;
  while (!program.done()) {
    Sequence rows = run_sequence(program, header);
    if (rows.size() > 1 && unit.sections->is_kept(rows[0].address)) {
      const Address first = rows[0].address;
      sequences.try_emplace(first, std::move(rows));
    }
  }
  return {read_files(prologue, unit, encoding), joined(sequences)};
}

}  // namespace crashfold::dwarf
