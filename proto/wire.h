#pragma once

// The record that libcrashfold writes to the spool and sends to a socket. This header is C.
//
//   record:  magic[4]  version:u32  size:u32  field…     `size` counts the whole record
//   field:   tag:u16   length:u16   value[length]
//
// Numbers are little-endian, and text has no terminator. Readers skip tags that they don't know,
// so the version changes only if an older reader would misread a record.

#define CRASHFOLD_WIRE_MAGIC \
  "\xff"                     \
  "CFR"  // No UTF-8 text begins so.

enum {
  kWireVersion = 1,
  kWireMagicSize = 4,
  kWireHeaderSize = 12,
  kWireFieldHeaderSize = 4,
  kWireMaxRecordSize = 32 << 10,
  kWireMaxFrames = 256,
  kWireMaxModules = 64,
  kWireFrameSize = 10,
  kWireNone = 0xff,  // In place of a module's or a descriptor's position.
};

enum WireTag {
  // 16 bytes: nanoseconds since 1970, most significant first (8), a hash of the user and the
  // program (4), and random bytes (4). The only field that a record must have.
  kWireKey = 1,

  // A u64 each.
  kWireTime = 2,  // Seconds since 1970.
  kWirePid = 3,
  kWireSignal = 4,
  kWireSignalCode = 5,  // `si_code`, sign-extended.
  kWireFaultAddress = 6,

  // Text.
  kWireHost = 16,
  kWireProgram = 17,
  kWireThread = 18,
  kWireFault = 19,      // "stack-overflow", "non-fatal" or "MPI_Abort".
  kWireException = 20,  // As `std::type_info::name` spells it.
  kWireMessage = 21,
  kWireRank = 22,
  kWireJob = 23,
  kWireProject = 24,
  kWireRelease = 25,
  kWireLabel = 26,  // "KEY=VALUE", once for each tag.
  kWireStep = 27,
  kWireUser = 28,
  kWireTest = 29,
  kWireCommand = 30,
  kWireSystem = 31,
  kWireVariable = 40,       // "NAME=VALUE", once for each variable that the site asks for.
  kWireScriptProblem = 41,  // Why Python's frames are missing.
  kWireScriptException = 42,

  // bias:u64  descriptor:u8  id_size:u8  build_id[id_size]  path
  // Once for each module, before the frames. `descriptor` is a position among those that were
  // passed with the record.
  kWireModule = 32,
  // For each frame, innermost first:  address:u64  module:u8  pc:u8
  kWireFrames = 33,
  // Empty. The stack goes on past its last frame.
  kWireTailMissing = 34,
  // before:u16  line:u32  function  0  file  [0  statement]
  // Once for each of Python's frames, innermost first. `before` is a native frame's position.
  kWireScriptFrame = 35,
};

// What a frame's address points at.
enum WirePc { kWireReturned = 0, kWireInterrupted = 1, kWireAdjusted = 2 };

// A spool is a folder with one record a file, named by its key in hex and this suffix. Names that
// begin with a dot are not records. A writer must be able to list the folder to keep it bounded,
// and files are readable by their group, so a shared spool has mode 3777 and its reader's group.
#define CRASHFOLD_SPOOL_SUFFIX ".crash"
// A writer that finds no room leaves this empty file.
#define CRASHFOLD_SPOOL_FULL_MARK ".full"
// A program adds a file only while it has fewer there than are still free. So one crash loop takes
// at most half of the spool, and a second one half of the rest.
enum { kSpoolMaxFiles = 8192 };
