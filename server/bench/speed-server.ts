// The least MCP client that will do, so that a measurement is the server's time and not a library's.

import assert from "node:assert/strict";
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";

type Reply = { id?: number; result?: { isError?: boolean; content?: { text: string }[] } };

export class Server {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private lastId = 0;
  private waiting?: { resolve: (reply: Reply) => void; reject: (error: Error) => void };

  private constructor(command: string, args: string[], env: NodeJS.ProcessEnv) {
    this.child = spawn(command, args, { env, stdio: ["pipe", "pipe", "ignore"] });
    this.child.on("close", () => this.waiting?.reject(new Error(`${command} ended before it replied`)));
    createInterface({ input: this.child.stdout }).on("line", (line) => {
      const message = JSON.parse(line) as Reply;
      if (message.id === this.lastId) this.waiting?.resolve(message);
    });
  }

  /** Spawns a server and goes as far as its reply to tools/list. */
  static async start(command: string, args: string[], env: NodeJS.ProcessEnv): Promise<Server> {
    const server = new Server(command, args, env);
    const clientInfo = { name: "speed-benchmark", version: "1" };
    await server.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    server.send({ method: "notifications/initialized" });
    await server.request("tools/list", {});
    return server;
  }

  private send(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  private async request(method: string, params: object): Promise<NonNullable<Reply["result"]>> {
    const reply = await new Promise<Reply>((resolve, reject) => {
      this.waiting = { resolve, reject };
      this.send({ id: ++this.lastId, method, params });
    });
    if (!reply.result || reply.result.isError) assert.fail(JSON.stringify(reply));
    return reply.result;
  }

  async call(name: string, args: object): Promise<string> {
    return (await this.request("tools/call", { name, arguments: args })).content?.[0]?.text ?? "";
  }

  /** Resident memory in MB: VmRSS now, or VmHWM at its peak. */
  memory(field: "VmRSS" | "VmHWM"): number {
    const status = readFileSync(`/proc/${this.child.pid}/status`, "utf8");
    return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) * 1024) / 1e6;
  }

  /** The milliseconds that all its threads have spent on a processor. */
  processorTime(): number {
    const threads = `/proc/${this.child.pid}/task`;
    const nanoseconds = readdirSync(threads).map((id) => parseInt(readFileSync(`${threads}/${id}/schedstat`, "utf8")));
    return nanoseconds.reduce((sum, part) => sum + part) / 1e6;
  }

  async stop(): Promise<void> {
    this.child.stdin.end();
    await once(this.child, "close");
  }
}
