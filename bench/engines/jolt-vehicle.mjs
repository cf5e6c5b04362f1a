// Jolt's wheeled vehicle, with its default engine, gearbox, springs and tyres.

const maxSteering = 0.6;
/** How far a wheel hangs below the top of its strut with the car at rest, on Jolt's default springs. */
const strutLength = 0.35;

export function addVehicle(Jolt, system, layer, { wheels, radius, width, castsShapes }, body) {
  const settings = new Jolt.VehicleConstraintSettings();
  for (const [i, [x, y, z]] of wheels.entries()) {
    const wheel = new Jolt.WheelSettingsWV();
    wheel.mPosition.Set(x, y + strutLength, z);
    Object.assign(wheel, { mRadius: radius, mWidth: width, mMaxSteerAngle: i < 2 ? maxSteering : 0 });
    wheel.mSuspensionMinLength = 0.1;
    settings.mWheels.push_back(wheel);
  }
  const drivetrain = new Jolt.WheeledVehicleControllerSettings();
  for (let left = 0; left < wheels.length; left += 2) {
    const sides = { mLeftWheel: left, mRightWheel: left + 1 };
    const share = { mEngineTorqueRatio: 2 / wheels.length };
    drivetrain.mDifferentials.push_back(Object.assign(new Jolt.VehicleDifferentialSettings(), sides, share));
  }
  settings.mController = drivetrain;

  const car = new Jolt.VehicleConstraint(body, settings);
  const Tester = castsShapes ? Jolt.VehicleCollisionTesterCastCylinder : Jolt.VehicleCollisionTesterRay;
  car.SetVehicleCollisionTester(new Tester(layer));
  system.AddConstraint(car);
  system.AddStepListener(new Jolt.VehicleConstraintStepListener(car));
  const controller = Jolt.castObject(car.GetController(), Jolt.WheeledVehicleController);
  return {
    speed: () => body.GetLinearVelocity().Length(),
    drive: (throttle, steering) => controller.SetDriverInput(throttle, -steering / maxSteering, 0, 0),
  };
}
