// Colours. Each is a number whose bytes in memory are red, green, blue and 255, as in a picture.

export interface Theme {
  foreground: number;
  background: number;
  /** The 16 named colours. */
  palette: number[];
}

/** As in a cast's header: `#rrggbb`, and 8 or 16 of those joined by colons. */
interface WrittenTheme {
  fg: string;
  bg: string;
  palette: string;
}

export function rgb(red: number, green: number, blue: number): number {
  return (0xff000000 | (blue << 16) | (green << 8) | red) >>> 0;
}

export function fromHex(value: number): number {
  return rgb((value >> 16) & 0xff, (value >> 8) & 0xff, value & 0xff);
}

/** `over` on top of `under`, with an opacity from 0 to 255. */
export function blend(under: number, over: number, alpha: number): number {
  const channel = (shift: number) =>
    ((((under >> shift) & 0xff) * (255 - alpha) + ((over >> shift) & 0xff) * alpha + 127) / 255) | 0;
  return rgb(channel(0), channel(8), channel(16));
}

/** Dark, as sessions tell the programs that ask. Each colour is legible as text, and behind black text. */
export const DARK: Theme = {
  foreground: fromHex(0xdcdfe4),
  background: fromHex(0x14161b),
  palette: [
    0x23262e, 0xe5605e, 0x5fbf6e, 0xd9b34f, 0x4d84e0, 0xbd77dd, 0x45b8c4, 0xc9ccd3, 0x6b7280, 0xff7f7a, 0x86e092,
    0xf5d574, 0x7fb0ff, 0xdb9cf5, 0x74dde6, 0xffffff,
  ].map(fromHex),
};

/** One of xterm's 256 colours: the theme's, a 6x6x6 cube, then greys. */
export function indexed(theme: Theme, index: number): number {
  if (index < 16) return theme.palette[index] ?? theme.foreground;
  const grey = 8 + (index - 232) * 10;
  if (index >= 232) return rgb(grey, grey, grey);
  const level = (step: number) => (step % 6 === 0 ? 0 : 55 + (step % 6) * 40);
  return rgb(level(Math.floor((index - 16) / 36)), level(Math.floor((index - 16) / 6)), level(index - 16));
}

export function parseTheme({ fg, bg, palette }: WrittenTheme): Theme | undefined {
  const written = [fg, bg, ...palette.split(":", 17)];
  if (![10, 18].includes(written.length) || !written.every((text) => /^#[\da-f]{6}$/i.test(text))) return undefined;
  const [foreground = 0, background = 0, ...named] = written.map((text) => fromHex(Number.parseInt(text.slice(1), 16)));
  return { foreground, background, palette: [...named, ...named].slice(0, 16) };
}

export function formatTheme({ foreground, background, palette }: Theme): WrittenTheme {
  const hex = (colour: number) => `#${Buffer.of(colour, colour >> 8, colour >> 16).toString("hex")}`;
  return { fg: hex(foreground), bg: hex(background), palette: palette.map(hex).join(":") };
}
