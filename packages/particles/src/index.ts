export { addCloth, addRope, type Cloth } from './cloth.ts';
export type { ClothOptions } from './cloth-options.ts';
export { addFluid, type Fluid, type Region } from './fluid.ts';
export type { FluidOptions } from './fluid-options.ts';
