// The MCP App: draws what list-todos found, and ticks the file. It speaks JSON-RPC to its host over postMessage.
// The file's text only ever enters the page as text nodes.

/**
 * @import {Checklist, ChecklistRow} from "../../../../shared/types"
 * @typedef {{content: {text?: string}[], isError?: boolean, _meta?: {"ticklist/checklist"?: Checklist}}} ToolResult
 * @typedef {{theme?: string, styles?: {variables?: Record<string, string | undefined>}}} HostContext
 * @typedef {{id?: number | string, method?: string, params?: unknown, result?: unknown, error?: {message: string}}} Message
 */

/** @type {Map<Message["id"], (reply: Message) => void>} */
const waiting = new Map();
let lastId = 0;

/** @param {Message | {id: Message["id"], error: {code: number, message: string}}} message */
function post(message) {
  // A sandboxed frame cannot learn its host's origin.
  window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

/**
 * @param {string} method
 * @param {object} params
 * @returns {Promise<unknown>}
 */
function request(method, params) {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, (reply) => (reply.error ? reject(new Error(reply.error.message)) : resolve(reply.result)));
    post({ id: lastId, method, params });
  });
}

/** @param {HostContext} context */
function applyTheme({ theme, styles }) {
  const { style } = document.documentElement;
  if (theme) style.colorScheme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) style.setProperty(name, value ?? null);
}

/**
 * Shakes hands with the host, and from then on passes its notifications to notified.
 * @param {(method: string, params: unknown) => void} notified
 */
async function connect(notified) {
  window.addEventListener("message", (/** @type {MessageEvent<Message | null>} */ { source, data }) => {
    if (source !== window.parent || !data) return;
    const { id, method, params } = data;
    if (method === undefined) {
      waiting.get(id)?.(data);
      waiting.delete(id);
    } else if (method === "ping" || method === "ui/resource-teardown") {
      post({ id, result: {} });
    } else if (id !== undefined) {
      post({ id, error: { code: -32601, message: `Unknown method ${method}` } });
    } else if (method === "ui/notifications/host-context-changed") {
      applyTheme(/** @type {HostContext} */ (params));
    } else {
      notified(method, params);
    }
  });
  const { hostContext } = /** @type {{hostContext?: HostContext}} */ (
    await request("ui/initialize", {
      protocolVersion: "2026-01-26",
      appInfo: { name: "ticklist-checklist", version: "1" },
      appCapabilities: { availableDisplayModes: ["inline"] },
    })
  );
  applyTheme(hostContext ?? {});
  post({ method: "ui/notifications/initialized", params: {} });
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    post({ method: "ui/notifications/size-changed", params: { height } });
  }).observe(document.body);
}

const rows = part("rows");
/** The arguments of the call being shown, which Refresh and Show more repeat. */
let listing = {};

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {...(string | Node)} children
 */
function element(tag, ...children) {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}

/** @param {ToolResult} result */
function textOf(result) {
  return result.content.map((block) => block.text).join("\n");
}

/**
 * Calls a tool and returns its checklist, or shows why there is none.
 * @param {string} name
 * @param {object} args
 */
async function call(name, args) {
  try {
    const result = /** @type {ToolResult} */ (await request("tools/call", { name, arguments: args }));
    const checklist = result._meta?.["ticklist/checklist"];
    part("error").textContent = checklist ? "" : textOf(result);
    return checklist;
  } catch (error) {
    part("error").textContent =
      `Ticklist did not answer: ${error instanceof Error ? error.message : "no reason given"}`;
    return undefined;
  }
}

/** @param {Checklist} checklist */
function drawTotals({ name, totals, done, total, message }) {
  part("header").hidden = false;
  part("name").textContent = name;
  part("totals").textContent = totals;
  part("message").textContent = message;
  Object.assign(part("progress"), { value: done, max: Math.max(total, 1) });
}

/**
 * @param {ChecklistRow} row
 * @param {Checklist} checklist
 */
function drawRow(row, { file, readOnly }) {
  if (!row.id) return element(row.heading ? "h2" : "p", element("bdi", row.text));
  const box = Object.assign(document.createElement("input"), {
    type: "checkbox",
    checked: row.done,
    disabled: readOnly,
  });
  const badge = element("small", row.badge);
  let saved = row.done;
  box.addEventListener("change", async () => {
    // The wanted state is sent, not a flip, so a checklist that is out of date does no harm.
    const after = await call("checklist-tick", { file, id: row.id, done: box.checked });
    const ticked = after?.rows[0];
    if (ticked) {
      saved = ticked.done;
      badge.textContent = ticked.badge;
      drawTotals(after);
    }
    box.checked = saved;
  });
  const label = element("label", box, element("span", element("bdi", row.text), badge));
  label.style.setProperty("--depth", String(Math.min(row.depth, 8)));
  return label;
}

/**
 * Adds a page to the rows.
 * @param {Checklist} checklist
 */
function drawPage(checklist) {
  drawTotals(checklist);
  rows.append(...checklist.rows.map((row) => drawRow(row, checklist)));
  const more = part("more");
  more.hidden = !checklist.cursor;
  more.onclick = async () => {
    const shown = boxes().length;
    const page = await call("list-todos", { ...listing, cursor: checklist.cursor });
    // A second click while the first was under way must not add the page twice.
    if (!page || boxes().length !== shown) return;
    drawPage(page);
    boxes()[shown]?.focus();
  };
}

function boxes() {
  return [...rows.querySelectorAll("input")];
}

part("refresh").addEventListener("click", async () => {
  const page = await call("list-todos", { ...listing, cursor: "" });
  if (!page) return;
  rows.replaceChildren();
  drawPage(page);
});

rows.addEventListener("keydown", (event) => {
  const all = boxes();
  const at = all.findIndex((box) => box === event.target);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  all[to]?.focus();
});

void connect((method, params) => {
  if (method === "ui/notifications/tool-input") {
    listing = /** @type {{arguments?: object}} */ (params).arguments ?? {};
  } else if (method === "ui/notifications/tool-cancelled") {
    part("message").textContent = "The list was not read.";
  } else if (method === "ui/notifications/tool-result") {
    const result = /** @type {ToolResult} */ (params);
    const checklist = result._meta?.["ticklist/checklist"];
    rows.replaceChildren();
    if (checklist) drawPage(checklist);
    else part("message").textContent = textOf(result);
  }
});
