// The talk's server. Paths are relative to the page's address, which holds the secret.

const RETRY_MS = 1000;

/** Throws an Error with the server's reason if it refuses. */
export async function send(path, body) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error("crewplan chat does not answer");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Hand each piece of news to `onNews`, until the server has been silent for a few tries. */
export async function listen(onNews) {
  let cursor = {};
  for (let misses = 0; misses < 3; ) {
    const news = await send("news", { cursor }).catch(() => null);
    misses = news ? 0 : misses + 1;
    if (news) {
      ({ cursor } = news);
      onNews(news);
    } else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
