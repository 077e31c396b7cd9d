// npm run package: writes the .vsix for this machine.

import { main } from "./run";
import { hostTarget } from "./targets";
import { packageExtension } from "./vsix";

main(async () => {
  await packageExtension(hostTarget());
});
