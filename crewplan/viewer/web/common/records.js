// Unpacks the scripts that crewplan.viewer.scripts writes.
import { data } from "common/data.js";
import { html } from "common/dom.js";

export async function loadRecord(key) {
  if (!key) throw new Error("its record is not in the run's folder.");
  if (!globalThis.records?.[key]) await loadScript(key);
  const [packed, explanation] = globalThis.records[key];
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const record = await new Response(stream).json().catch(() => null);
  if (record?.version > data.format) {
    throw new Error(
      `its record has format ${record.version}, and this page reads ${data.format}. Upgrade crewplan.`,
    );
  }
  if (!record?.result || !record.start?.tracks || !record.steps) throw new Error("its record is damaged.");
  record.result.failure = explanation?.failure;
  return { record, explanation };
}

function loadScript(key) {
  const lost = `the folder ${data.folder} must stay beside this page. Run crewplan view again.`;
  return new Promise((resolve, reject) => {
    const src = `${encodeURIComponent(data.folder)}/${key}.js`;
    document.head.append(html("script", { src, onload: resolve, onerror: () => reject(new Error(lost)) }));
  });
}
