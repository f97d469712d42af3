#include "cpython/lines.h"

enum { kLongestTable = 1 << 20 };

/// Past the end, or at a bad address, the table is empty.
static uint8_t next_byte(struct LineTable* table) {
  uint8_t byte = 0;
  if (table->size == 0) return 0;
  const bool is_read = table->target->read(table->target->context, table->address++, &byte, 1);
  table->size = is_read ? table->size - 1 : 0;
  return byte;
}

static uint64_t next_varint(struct LineTable* table) {
  uint64_t value = 0;
  uint8_t byte = 64;
  for (int shift = 0; (byte & 64) != 0 && shift < 36; shift += 6) {
    byte = next_byte(table);
    value |= (uint64_t)(byte & 63) << shift;
  }
  return value;
}

/// Pairs of a step in the code and a step in the source. From 3.10 the second applies first.
static int64_t line_by_pairs(struct LineTable* table, int minor, int64_t offset) {
  int64_t line = table->first_line;
  for (int64_t end = 0; table->size > 0;) {
    end += next_byte(table);
    const uint8_t step = next_byte(table);
    if (minor == 9 && end > offset) break;
    if (minor == 9 || step != 128) line += step < 128 ? step : step - 256;
    if (end > offset) break;
  }
  return line;
}

/// From 3.11, an entry's first byte has its form and its number of instructions.
static int64_t line_by_entries(struct LineTable* table, int64_t offset) {
  enum { kOneLine = 10, kNoColumns = 13, kLong = 14, kNoLocation = 15 };
  int64_t line = table->first_line;
  for (int64_t end = 0; table->size > 0 && end <= offset;) {
    const uint8_t first = next_byte(table);
    const int form = first >> 3 & 15;
    end += INT64_C(2) * ((first & 7) + 1);
    if (form == kNoColumns || form == kLong) {
      const uint64_t step = next_varint(table);
      line += (step & 1) != 0 ? -(int64_t)(step >> 1) : (int64_t)(step >> 1);
      for (int rest = form == kLong ? 3 : 0; rest > 0; --rest) next_varint(table);
    } else if (form != kNoLocation) {
      if (form >= kOneLine) line += form - kOneLine;
      for (int columns = form >= kOneLine ? 2 : 1; columns > 0; --columns) next_byte(table);
    }
  }
  return line;
}

uint32_t python_line(struct LineTable table, int minor, int64_t offset) {
  if (table.size > kLongestTable) return 0;
  const int64_t line =
      minor <= 10 ? line_by_pairs(&table, minor, offset) : line_by_entries(&table, offset);
  return line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
}
