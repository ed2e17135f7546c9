import { execFile } from "node:child_process";

const HOOK = {};

function runHook(event) {
  const [program, ...words] = HOOK.words;
  return new Promise((resolve, reject) => {
    const child = execFile(program, words, { timeout: HOOK.timeout }, (error, output) =>
      error ? reject(error) : resolve(output),
    );
    child.stdin?.on("error", () => {}); // the callback hears of it too
    child.stdin?.end(event);
  });
}

// An agent's template calls this. The reply has a `reason` for a refusal, a `warning`, or neither.
async function ask(call) {
  if (!new RegExp(`^(${HOOK.tools})$`).test(call.tool_name)) return {};
  const event = JSON.stringify(call);
  try {
    return JSON.parse((await runHook(event)) || "{}");
  } catch {
    return new RegExp(HOOK.commitEvent, "i").test(event) ? { reason: HOOK.cannotRun } : {};
  }
}
