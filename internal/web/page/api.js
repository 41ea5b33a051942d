// Talks to the binary. The session is in this variable alone: cookies reach other ports, and storage reaches the disk.

let session = "";

export const isLoggedIn = () => session !== "";

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} [body]
 * @returns {Promise<Answers[Name]>}
 */
export async function ask(name, body = {}) {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    credentials: "omit",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${session}` },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error("Cikada does not answer. Is `cikada ui` still running?");
  });
  if (response.status === 401) session = "";
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {string} code */
export async function logIn(code) {
  ({ session } = await ask("login", { code }));
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
