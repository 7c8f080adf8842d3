import { PNG } from 'pngjs';

const COLOURS = { red: [255, 0, 0], blue: [0, 0, 255] };

/** The middle of a patch of colour, found as a model would: in the picture. */
export function find({ picture }, colour) {
  const { data, width } = PNG.sync.read(Buffer.from(picture.png));
  const hits = [];
  for (let at = 0; at < data.length; at += 4)
    if (COLOURS[colour].every((value, index) => data[at + index] === value)) hits.push(at / 4);
  const mean = (of) => Math.round(hits.reduce((sum, hit) => sum + of(hit), 0) / hits.length);
  return hits.length > 0
    ? { x: mean((hit) => hit % width), y: mean((hit) => Math.floor(hit / width)) }
    : undefined;
}
