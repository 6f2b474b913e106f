/** Writes a zip archive without compression (PKWARE's APPNOTE, section 4.3). */

const VERSION = 20;
const UTF8_NAMES = 0x800;
const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = ~0;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** @param {number} value */
const u16 = (value) => [value & 255, (value >>> 8) & 255];
/** @param {number} value */
const u32 = (value) => [...u16(value), ...u16(value >>> 16)];

/** @param {Date} date */
function dosTime(date) {
  const time = (date.getHours() << 11) | (date.getMinutes() << 5) | (date.getSeconds() >> 1);
  const day = ((date.getFullYear() - 1980) << 9) | ((date.getMonth() + 1) << 5) | date.getDate();
  return [...u16(time), ...u16(day)];
}

/** @param {{name: string, blob: Blob}[]} files */
export async function zip(files) {
  const now = dosTime(new Date());
  const body = [];
  const records = [];
  let offset = 0;
  for (const { name, blob } of files) {
    const path = new TextEncoder().encode(name);
    const crc = crc32(new Uint8Array(await blob.arrayBuffer()));
    const shared = [u16(VERSION), u16(UTF8_NAMES), u16(0), now, u32(crc), u32(blob.size),
      u32(blob.size), u16(path.length), u16(0)].flat();
    const header = Uint8Array.of(...u32(0x04034b50), ...shared, ...path);
    const unused = new Uint8Array(10); // a comment's length, the disk, and attributes
    body.push(header, blob);
    records.push(
      Uint8Array.of(...u32(0x02014b50), ...u16(VERSION), ...shared, ...unused, ...u32(offset)),
      path,
    );
    offset += header.length + blob.size;
  }
  if (offset >= 2 ** 32 || files.length >= 2 ** 16) throw new RangeError("too much for one zip");
  const directory = new Blob(records);
  const count = u16(files.length);
  const end = [u32(0x06054b50), u32(0), count, count, u32(directory.size), u32(offset), u16(0)];
  return new Blob([...body, directory, Uint8Array.from(end.flat())], { type: "application/zip" });
}
