// The part of the address after "#", which names an episode, a moment or a filter.

export const readLink = () => new URLSearchParams(location.hash.slice(1));

/** A page inside a notebook has no address of its own. */
export const hasAddress = location.protocol !== "about:";

export function writeLink(link) {
  if (hasAddress) history.replaceState(null, "", `#${link}`);
}
