#pragma once

#include "handler/files.h"
#include "handler/report.h"

enum { kKeySize = 16, kKeyOwnerStart = 8, kKeyOwnerSize = 4 };

typedef struct {
  uint8_t key[kKeySize];
  uint8_t bytes[kWireMaxRecordSize];
  size_t size;
} Record;

/// Encodes `report` under a new key. What doesn't fit is left out, the frames last of all.
void encode_record(const Report* report, const char* program, const Descriptors* descriptors,
                   Record* record);
