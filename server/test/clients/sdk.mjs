// The official TypeScript clients behind one shape, so that each test runs on all of them.

import { EventEmitter, once } from "node:events";
import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import * as v1 from "@modelcontextprotocol/sdk/client/index.js";
import * as v1Stdio from "@modelcontextprotocol/sdk/client/stdio.js";
import * as v1Http from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { binary, serveHttp, token } from "./harness.mjs";

/** How long a test waits for a notification. It is no speed target. */
export const timeout = 20_000;

const version2 = { ...v2, ...v2Stdio, rootsRequest: "roots/list" };

export const clients = {
  "1.x": { ...v1, ...v1Stdio, ...v1Http, rootsRequest: ListRootsRequestSchema },
  "2.x legacy": version2,
  "2.x modern": { ...version2, modern: true },
};

export const transports = {
  stdio: (t, sdk, { dir, env }, flags) =>
    new sdk.StdioClientTransport({ command: binary, args: ["serve", ...flags], cwd: dir, env }),
  http: async (t, sdk, place, flags) =>
    new sdk.StreamableHTTPClientTransport(new URL(await serveHttp(t, place, ...flags)), {
      requestInit: { headers: { Authorization: `Bearer ${token}` } },
    }),
};

/** Connects a client until the test ends. `roots`, if given, returns the URIs that the client offers. */
export async function connect(t, sdk, transport, place, { flags = [], roots } = {}) {
  const client = new sdk.Client(
    { name: "test", version: "1" },
    {
      capabilities: roots ? { roots: { listChanged: true } } : {},
      ...(sdk.modern && { versionNegotiation: { mode: "auto" } }),
    },
  );
  if (roots) client.setRequestHandler(sdk.rootsRequest, () => ({ roots: roots().map((uri) => ({ uri })) }));
  const notices = new EventEmitter();
  client.fallbackNotificationHandler = async ({ method, params }) => void notices.emit(method, params);
  t.after(() => client.close());
  await client.connect(await transport(t, sdk, place, flags));

  const next = (method) => once(notices, `notifications/resources/${method}`, { signal: AbortSignal.timeout(timeout) });
  return {
    client,
    notices,
    call: async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text,
    subscribe: (uri) =>
      sdk.modern
        ? client.listen({ resourcesListChanged: true, resourceSubscriptions: [uri] })
        : client.subscribeResource({ uri }),
    /** Resolves to the updated URI once both notifications have come. */
    bothNotices: async () => (await Promise.all([next("updated"), next("list_changed")]))[0][0].uri,
  };
}
