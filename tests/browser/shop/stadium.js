// A plan of 100,000 seats in eight sections, such as S3-120-25.

export function stadiumCsv() {
  const lines = ["section,row,seat,x,y"];
  for (let seat = 0; seat < 100_000; seat += 1) {
    const [x, y] = [seat % 400, Math.floor(seat / 400)];
    lines.push([`S${Math.floor(x / 50)}`, y + 1, (x % 50) + 1, x + 3 * Math.floor(x / 50), y]);
  }
  return lines.join("\n");
}
