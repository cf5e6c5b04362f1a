export { addCloth, addRope, type Cloth, clothsOf } from './cloth.ts';
export type { ClothOptions } from './cloth-options.ts';
export { addFluid, type Fluid, fluidsOf, type Region } from './fluid.ts';
export type { FluidOptions } from './fluid-options.ts';
