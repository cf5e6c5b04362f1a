// Every function that the module exports begins with one of three marks, which says what kind of call it is and what it
// reads. The build generates TypeScript's types and a worker world's routes from the marks, and fails on an export that
// has none. Arguments and results are numbers, pointers and enums. A bool result arrives in TypeScript as 0 or 1.
//
// A worker world is two instances of the module: one that steps, in the worker, and a replica on the main thread.
#pragma once

#include <cstdint>

#include "base/id.h"

/// Changes the simulation. In a worker world it runs on the replica at once, and is then repeated in the worker with
/// its arguments, the part of the argument buffer that it reads and the borrowed blocks that it points to. A command
/// that returns a value must change nothing if it runs out of memory, because the worker then skips it.
#define ENGINE_COMMAND(...) ENGINE_EXPORT_AS(engine::abi::ExportKind::command, (__VA_ARGS__))

/// Reads the simulation and changes nothing in it. In a worker world it runs on the replica alone.
#define ENGINE_QUERY(...) ENGINE_EXPORT_AS(engine::abi::ExportKind::query, (__VA_ARGS__))

/// Manages the instance that it is called on: its memory, its threads, its snapshots or what it draws.
#define ENGINE_LOCAL(...) ENGINE_EXPORT_AS(engine::abi::ExportKind::local, (__VA_ARGS__))

#ifdef __wasm__
#define ENGINE_EXPORT_AS(kind, access) \
  extern "C" [[gnu::used, gnu::visibility("default"), clang::annotate("export", int(kind), access)]]
#else
#define ENGINE_EXPORT_AS(kind, access) extern "C"
#endif

namespace engine::abi {

enum class ExportKind : uint8_t { command, query, local };

/// The type of each parameter that names a body. It is the body's index in Model::bodies.
using BodyIndex = Id;

/// A mark takes any of these, joined by `|`.
namespace reads {

/// The call needs only its parameters, and state that a replica always has.
constexpr uint32_t nothing = 0;

/// The argument buffer's vector, point and quaternion.
constexpr uint32_t vectors = 1 << 0;
/// All of the argument buffer before its bulk area.
constexpr uint32_t records = 1 << 1;

/// The pose or the velocity of the body in each parameter of the type BodyIndex. A replica applies those bodies' latest
/// motions first. A body with joints is always up to date there, so a call that names a joint does not need this.
constexpr uint32_t motion = 1 << 2;
/// The same, for every body in the world.
constexpr uint32_t allMotions = 1 << 3;
/// Masses and sizes that are derived from colliders on demand. Deriving them can take indices for geometry, so the
/// worker must be told to do it at the same point among the commands.
constexpr uint32_t derivedData = 1 << 4;
/// Contacts or the broad phase. A replica has no contacts, and its broad phase knows only where bodies were put, so the
/// call runs in the worker alone, even if it is a command. On the main thread it returns 0, and @engine/worker needs
/// code of its own to wait for the answer.
constexpr uint32_t contacts = 1 << 5;

/// As `motion`, for the bodies whose indices begin the records in the bulk area.
constexpr uint32_t listedMotions = 1 << 8;

/// The size in bytes of a record in the bulk area is kept above the flags.
constexpr uint32_t recordSizeShift = 9;

/// The argument buffer, with one record of this type in its bulk area.
template <class Record>
constexpr uint32_t one = records | sizeof(Record) << recordSizeShift;

/// The same, with as many records as the parameter named `count` says.
constexpr uint32_t counted = 1 << 6;
template <class Record>
constexpr uint32_t bulk = counted | one<Record>;

/// A list that another query has left behind. The call copies a run of it to the bulk area, as records of this type.
constexpr uint32_t anyList = 1 << 7;
template <class Record>
constexpr uint32_t list = anyList | sizeof(Record) << recordSizeShift;

}  // namespace reads

}  // namespace engine::abi
