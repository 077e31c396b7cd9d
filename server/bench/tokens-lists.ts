// The lists and the plan that the token benchmark works on.

import { createHash } from "node:crypto";

export const handWritten = `# Bakery shop

Things to do before the spring launch. Ask about anything unclear.

## Now

- [ ] Fix the checkout total when a coupon expires #bug
- [ ] Show allergens on every product page
  - [x] Collect the data from the kitchen
  - [ ] Design the icons
- [x] Move the images to the CDN
- [ ] Answer the accessibility audit due:2027-02-01
  The report is in the shared drive.

## Later

- [ ] Gift cards
- [ ] Let customers pick a delivery slot
- [ ] Translate the shop into Portuguese

## Done

- [x] Choose a payment provider
- [x] Register the domain
`;

export const plan = [
  "Add the reset token table",
  "Write the token generator",
  "Add the request endpoint",
  "Send the reset email",
  "Add the confirm endpoint",
  "Expire tokens after one hour",
  "Rate-limit reset requests",
  "Build the request form",
  "Write the email template",
  "Build the new password form",
  "Add end-to-end tests",
  "Update the API docs",
];

export const note = "Reuses the mailer from sign-up";

/** Lists of open tasks, in the kinds of text that tokenise differently. */
export function bigLists(tasks: number): Record<string, string> {
  const list = (line: (i: number) => string) => Array.from({ length: tasks }, (_, i) => line(i)).join("");
  const step = (i: number) => `${plan[i % plan.length]} for service ${i}`;
  const digest = (i: number) => createHash("sha256").update(String(i)).digest();
  const hash = (i: number) => digest(i).toString("hex", 0, 8);
  const letters = (i: number) => String.fromCharCode(...digest(i).map((byte) => 97 + (byte % 26))).slice(0, 6);
  return {
    flat: list((i) => `- [ ] ${step(i)}\n`),
    nested: list((i) => {
      const heading = i % 20 === 0 ? `\n## Milestone ${i / 20}\n\n` : "";
      return heading + (i % 4 === 0 ? `- [ ] ${step(i)} #api\n  ${note}\n` : `  - [ ] ${step(i)}\n`);
    }),
    twins: list(() => "- [ ] Retry\n"),
    links: list((i) => `- [ ] Review https://example.com/c/${hash(i)} (\`src/v${i}.ts:${i % 300}\`)\n`),
    gibberish: list((i) => `- [ ] ${[1, 2, 3, 4, 5].map((n) => letters(i * 5 + n)).join(" ")}\n`),
    Chinese: list((i) => `- [ ] 修复第${i}个服务的登录超时问题并补充回归测试\n`),
  };
}

/** The same tasks, with some in progress and some answered. */
export function inTeamUse(list: string): string {
  let count = 0;
  return list.replaceAll(/^( *)- \[ \] (.*)$/gm, (line, indent: string, text: string) => {
    const owner = `@agent-${++count}`;
    if (count % 4 === 2) return `${indent}- [/] ${text} ${owner}`;
    return count % 4 === 3 ? `${line} ${owner}\n${indent}  ${text}` : line;
  });
}
