// The part of the npm package `wavefunctioncollapse` that the benchmark calls. It comes with no types.

declare module "wavefunctioncollapse" {
  export interface Model {
    /** How many tiles or patterns it has. */
    T: number;
    /** One attempt. False after a contradiction. */
    generate(): boolean;
  }

  const models: {
    OverlappingModel: new (
      rgba: number[],
      sampleWidth: number,
      sampleHeight: number,
      patternSize: number,
      width: number,
      height: number,
      periodicInput: boolean,
      periodic: boolean,
      symmetry: number,
    ) => Model;
    SimpleTiledModel: new (tileset: object, subset: null, width: number, height: number, periodic: boolean) => Model;
  };
  export default models;
}
