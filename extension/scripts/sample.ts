// A folder with a list to try things on, for `npm start` and the development host.

import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { dist } from "./compile";

const list = `# Weather app

## Now

- [x] Fetch the forecast for a city id:forecast
- [/] Show the next seven days #ui
  - [x] Draw the temperature curve
  - [ ] Mark the days with rain
- [ ] Cache the forecast for ten minutes id:cache needs:forecast
  The free plan allows 1,000 calls a day.
- [ ] Work offline needs:cache

## Later

- [ ] Find the city from the device's location
- [ ] Add a dark theme #ui
`;

/** Writes the sample list afresh and returns its path. */
export async function writeSample(): Promise<string> {
  const file = path.join(dist, "sample", "TODO.md");
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, list);
  return file;
}
