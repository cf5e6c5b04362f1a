// The enums, constants and structs from the rest of the engine that TypeScript also needs. The build writes each one
// that is named here into packages/core/src/generated/abi.ts, with the values and offsets that the compiler gave it.
// It does the same for every struct in engine::abi whose name ends in Record.
#pragma once

#include "abi/export.h"
#include "abi/records.h"
#include "model/subsystem.h"
#include "particles/render_buffer.h"
#include "render/debug_draw.h"
#include "render/instance_pose.h"
#include "replication/update.h"
#include "saving/caches.h"
#include "world/world.h"

namespace engine::abi::shared {

using engine::greatestAngularSpeed;
using engine::maxGears;
using engine::maxHullCorners;
using engine::maxLinearSpeed;
using engine::maxTorquePoints;
using engine::maxWheels;
using engine::maxWorkers;
using engine::noId;

using abi::BodyQuantity;
using abi::ExportKind;
using engine::BodyType;
using engine::CacheFault;
using engine::CombineRule;
using engine::DebugColor;
using engine::DebugLayer;
using engine::EventType;
using engine::InstanceKind;
using engine::JointCoordinate;
using engine::Method;
using engine::ShapeType;
using engine::Stage;
using engine::UpdateKind;
using engine::VehicleControl;
using particles::RenderFormat;

// The offsets of these structs count words of four bytes.
using engine::Motion;
using engine::VelocityState;

}  // namespace engine::abi::shared
