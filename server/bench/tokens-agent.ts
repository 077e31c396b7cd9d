// An MCP client that counts what a model would pay for: each call's arguments and its reply.

import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export class Agent {
  calls = 0;
  tokens = 0;

  private constructor(private readonly client: Client) {}

  /** Starts a server on root, with its journal under home. */
  static async start(command: string, root: string, home: string): Promise<Agent> {
    const client = new Client({ name: "token-benchmark", version: "1" });
    const env = { HOME: home, XDG_STATE_HOME: home, LOCALAPPDATA: home };
    await client.connect(new StdioClientTransport({ command, args: ["--root", root, "serve"], env }));
    return new Agent(client);
  }

  /** The whole result of tools/list, as JSON. */
  async definitions(): Promise<string> {
    return JSON.stringify(await this.client.listTools());
  }

  async call(name: string, args: Record<string, unknown>): Promise<string> {
    const { content, isError } = CallToolResultSchema.parse(await this.client.callTool({ name, arguments: args }));
    const reply = content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
    assert.ok(!isError, reply);
    this.calls++;
    this.tokens += countTokens(JSON.stringify(args)) + countTokens(reply);
    if (process.argv.includes("--transcript")) console.log(`> ${name} ${JSON.stringify(args)}\n${reply}\n`);
    return reply;
  }

  stop(): Promise<void> {
    return this.client.close();
  }
}

/** The ids of the tasks that a reply shows with one of the marks. */
export function idsIn(reply: string, marks = "❎🔄✅"): string[] {
  return reply.match(new RegExp(`(?<=^ *[${marks}] )\\S+`, "gmu")) ?? [];
}

export function cursorIn(reply: string): string | undefined {
  return /cursor "(\w+)"/.exec(reply)?.[1];
}
