// The frames of `cargo xtask bench --only bindings`.

import { Content, Town } from "townclock";

const COUNT = 3600;

function frame(town) {
  town.advanceMinutes(1 / 60);
  town.takeEvents();
  town.puppets();
  const { positions } = town;
  let sum = 0;
  for (let index = 0; index < positions.length; index += 3) sum += positions[index];
  return sum;
}

const content = await Content.open(process.argv[2]);
let [best, sum] = [Infinity, 0];
for (let run = 0; run < 6; run++) {
  const town = new Town(content);
  town.jump("1 08:00");
  town.observe("camera", "square");
  frame(town);
  const start = performance.now();
  for (let count = 0; count < COUNT; count++) sum = frame(town);
  best = Math.min(best, (performance.now() - start) / 1000 / COUNT);
  town.free();
}
console.log(`${best} ${sum}`);
