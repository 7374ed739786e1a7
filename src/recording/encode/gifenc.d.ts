// The part of gifenc that is used; the package has no types.

declare module "gifenc/dist/gifenc.esm.js" {
  export function quantize(rgba: Uint8Array, mostColours: number): number[][];
  export function GIFEncoder(options: { auto: false }): {
    writeHeader(): void;
    writeFrame(
      indexes: Uint8Array,
      width: number,
      height: number,
      options: { first: boolean; palette: number[][]; colorDepth: number; transparent: boolean; dispose: number },
    ): void;
    bytes(): Uint8Array;
  };
}
